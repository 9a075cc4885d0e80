//! What the engines share.

use crate::{limits::Budget, problem::Result};

/// Work, counted roughly in machine instructions, between two polls of the budget.
const POLL_INTERVAL: u64 = 1 << 19;
/// Work that is never judged wasteful.
const GRACE: u64 = 1 << 21;

/// How a lattice may be searched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Terms {
    /// The only engine to use, whether or not it pays.
    pub only: Option<Kind>,
    pub threads: usize,
    /// Uses the threads however small the search is.
    pub eager: bool,
}

/// An engine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    #[default]
    Windows,
    Queue,
    Buckets,
}

impl Kind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Windows => "grid windows",
            Self::Queue => "grid queue",
            Self::Buckets => "grid buckets",
        }
    }
}

pub(super) enum End {
    /// `moves` and `start`, the first of the starts that were reached, are known only to a backward search.
    Reached {
        cost: u64,
        moves: u64,
        start: usize,
    },
    /// Every state was seen, or as many as the census wanted.
    Exhausted,
    GaveUp,
}

/// Told the number, cost and size of each level that has states; says whether to go on.
pub(super) type Census<'a> = &'a mut dyn FnMut(u64, u64, u64) -> Result<bool>;

/// Follows the progress of a run.
pub(super) struct Watch<'a, 'c> {
    pub budget: &'a Budget,
    pub census: Option<Census<'c>>,
    pub states: u64,
    pub work: u64,
    /// The run gives up if a state takes more work than this, on average.
    patience: Option<u64>,
    levels: u64,
    next_poll: u64,
}

impl<'a, 'c> Watch<'a, 'c> {
    pub(super) fn new(budget: &'a Budget, census: Option<Census<'c>>) -> Self {
        Self { budget, census, states: 0, work: 0, patience: None, levels: 0, next_poll: 0 }
    }

    pub(super) fn begin(&mut self, patience: Option<u64>) {
        self.levels = 0;
        (self.states, self.work, self.patience, self.next_poll) = (0, 0, patience, POLL_INTERVAL);
    }

    /// Tells the census of a level, and says whether to go on.
    #[inline]
    pub(super) fn report(&mut self, cost: u64, count: u64) -> Result<bool> {
        let Some(census) = self.census.as_mut().filter(|_| count > 0) else { return Ok(true) };
        self.levels += 1;
        census(self.levels - 1, cost, count)
    }

    /// Whether to go on, now that no solution is known to cost less than `cost`.
    #[inline]
    pub(super) fn go_on(&mut self, cost: u64) -> Result<bool> {
        if self.work < self.next_poll {
            return Ok(true);
        }
        self.next_poll = self.work + POLL_INTERVAL;
        self.budget.proved(cost, self.states);
        self.budget.poll()?;
        Ok(self.patience.is_none_or(|patience| self.work <= self.states * patience + GRACE))
    }
}

pub(super) fn position_or_push<T>(items: &mut Vec<T>, wanted: impl Fn(&T) -> bool, make: impl FnOnce() -> T) -> usize {
    items.iter().position(wanted).unwrap_or_else(|| {
        items.push(make());
        items.len() - 1
    })
}
