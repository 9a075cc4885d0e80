//! What the three grid engines share: their options, their results and the monitor of their progress.

use crate::{limits::Budget, problem::Result};

/// Work, counted roughly in machine instructions, between two polls of the budget.
const POLL_INTERVAL: u64 = 1 << 19;
/// A run may do this much work before its work for each state is judged.
const GRACE: u64 = 1 << 21;

/// The options of a search of a lattice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Terms {
    /// The only engine to use, whether or not it pays.
    pub only: Option<Kind>,
    pub threads: usize,
    /// Whether to use the threads however small the search is.
    pub eager: bool,
}

/// One of the three grid engines.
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
    /// A goal was reached. Only a backward search knows `moves`, and `start`, the first of the starts that it reached.
    Reached {
        cost: u64,
        moves: u64,
        start: usize,
    },
    /// Every state was seen, or as many as the census wanted.
    Exhausted,
    GaveUp,
}

/// A callback that gets the number, cost and size of each level that has states, and says whether to go on.
pub(super) type Census<'a> = &'a mut dyn FnMut(u64, u64, u64) -> Result<bool>;

/// Counts a run's states and work, polls the budget, and tells an engine when to give up.
pub(super) struct Monitor<'a, 'c> {
    pub budget: &'a Budget,
    pub census: Option<Census<'c>>,
    pub states: u64,
    pub work: u64,
    /// The run gives up if a state takes more work than this, on average.
    most_work: Option<u64>,
    levels: u64,
    next_poll: u64,
}

impl<'a, 'c> Monitor<'a, 'c> {
    pub(super) fn new(budget: &'a Budget, census: Option<Census<'c>>) -> Self {
        Self { budget, census, states: 0, work: 0, most_work: None, levels: 0, next_poll: 0 }
    }

    pub(super) fn begin(&mut self, most_work: Option<u64>) {
        self.levels = 0;
        (self.states, self.work, self.most_work, self.next_poll) = (0, 0, most_work, POLL_INTERVAL);
    }

    /// Tells the census of a level, and says whether to go on.
    #[inline]
    pub(super) fn report(&mut self, cost: u64, count: u64) -> Result<bool> {
        let Some(census) = self.census.as_mut().filter(|_| count > 0) else { return Ok(true) };
        self.levels += 1;
        census(self.levels - 1, cost, count)
    }

    /// Whether the engine should go on. `cost` is the lower bound that it has proved, for the progress display.
    #[inline]
    pub(super) fn go_on(&mut self, cost: u64) -> Result<bool> {
        if self.work < self.next_poll {
            return Ok(true);
        }
        self.next_poll = self.work + POLL_INTERVAL;
        self.budget.proved(cost, self.states);
        self.budget.poll()?;
        Ok(self.most_work.is_none_or(|most_work| self.work <= self.states * most_work + GRACE))
    }
}
