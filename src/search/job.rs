//! One direction of a task, as the kernels of a search see it.

use super::{FastPath, Options, Shape, Space, Stats};
use crate::limits::Budget;
pub(super) use crate::limits::{MAX_COST, checked_total};
use crate::problem::Result;

/// No threads start before this many successors are made.
const LARGE_SEARCH: usize = 100_000;

#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub space: &'a dyn Space,
    pub shape: &'a Shape,
    pub words: usize,
    pub options: Options,
    pub budget: &'a Budget,
    /// The search pauses once it has made this many successors in all.
    pub pause_at: u64,
    pub counts_dead_ends: bool,
}

impl<'a> Job<'a> {
    pub(super) fn new(space: &'a dyn Space, options: Options, budget: &'a Budget) -> Self {
        Self {
            space,
            shape: space.shape(),
            words: space.words(),
            options,
            budget,
            pause_at: u64::MAX,
            counts_dead_ends: false,
        }
    }

    /// A copy of the job that pauses after `work` more successors, for a search that has made `done`.
    pub(super) fn pausing(&self, done: u64, work: u64) -> Self {
        Self { pause_at: done.saturating_add(work), ..*self }
    }

    pub(super) fn allows(&self, path: FastPath) -> bool {
        !self.options.forbidden.contains(path)
    }

    /// The size from which a fast path is taken: `usual`, or a tiny one in an eager search.
    pub(super) fn threshold(&self, usual: usize) -> usize {
        if self.options.eager { 3 } else { usual }
    }

    /// How many threads the search may use. This starts the pool, so ask only when there is work to share.
    pub(super) fn threads(&self) -> usize {
        let may_share = self.options.threads > 1 && self.allows(FastPath::Threads);
        if may_share && self.budget.threads() > 1 { self.options.threads } else { 1 }
    }

    /// Whether to share the expansion of `width` states, given the fewest successors that are worth it.
    #[inline]
    pub(super) fn threads_pay(&self, stats: &Stats, width: usize, fewest: usize) -> bool {
        stats.successors >= self.threshold(LARGE_SEARCH) as u64
            && width * stats.branching() >= self.threshold(fewest)
            && self.threads() > 1
    }

    /// Calls `visit` with the position of each goal among `states`.
    pub(super) fn each_goal(&self, states: &[u64], mut visit: impl FnMut(usize) -> Result<()>) -> Result<()> {
        let mut from = 0;
        while from * self.words < states.len()
            && let Some(offset) = self.space.find_goal(&states[from * self.words..])?
        {
            visit(from + offset)?;
            from += offset + 1;
        }
        Ok(())
    }
}
