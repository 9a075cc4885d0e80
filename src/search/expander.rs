//! Calls `Space::expand`, and keeps its buffer large enough.

use std::ops::Range;

use super::graph::Nodes;
use super::job::Job;
use super::packed::nth;
use super::visited::Batch;
use super::{Stats, Successors};
use crate::problem::Result;

/// The most states in a batch.
pub(super) const BATCH: usize = 1024;
/// Words of successors in a batch: enough to hide the latency of memory, and few enough for the nearest cache.
const ROOM: usize = 2048;

#[derive(Default)]
pub(super) struct Expander {
    pub out: Successors,
    words: usize,
    uniform_cost: Option<u64>,
    /// How many states the last batch had.
    pub taken: usize,
}

impl Expander {
    pub(super) fn prepare(&mut self, job: &Job) -> Result<()> {
        self.uniform_cost = job.shape.uniform_cost();
        if self.words != job.words {
            self.words = job.words;
            self.out.ends.resize(BATCH, 0);
            self.resize(job, (ROOM / job.words.min(4)).min(32 * ROOM / job.words).max(1))?;
        }
        Ok(())
    }

    fn resize(&mut self, job: &Job, successors: usize) -> Result<()> {
        // The visited set makes two copies of a batch.
        job.budget.reserve(successors.saturating_mul(3 * size_of::<u64>() * (self.words + 1)))?;
        self.out.states.resize(successors * self.words, 0);
        self.out.costs.resize(successors, 0);
        Ok(())
    }

    /// Replaces the batch by the successors of one or more of the first `states`, and says how many states that was.
    #[inline]
    pub(super) fn expand(&mut self, job: &Job, states: &[u64]) -> Result<usize> {
        let states = &states[..states.len().min(BATCH * self.words)];
        loop {
            (self.out.len, self.out.failed) = (0, false);
            self.taken = job.space.expand(states, &mut self.out)?;
            if self.taken > 0 {
                return Ok(self.taken);
            }
            self.resize(job, 2 * self.out.costs.len())?;
        }
    }

    /// Expands all of `states`, and calls `visit` with each batch and the position of its first state.
    pub(super) fn each_batch(
        &mut self,
        job: &Job,
        states: &[u64],
        mut visit: impl FnMut(&mut Self, usize) -> Result<()>,
    ) -> Result<()> {
        let mut done = 0;
        while done * self.words < states.len() {
            job.budget.poll()?;
            let taken = self.expand(job, &states[done * self.words..])?;
            visit(self, done)?;
            done += taken;
        }
        Ok(())
    }

    /// Replaces `nodes` by the successors of `states`.
    pub(super) fn collect(&mut self, job: &Job, states: &[u64], nodes: &mut Nodes) -> Result<()> {
        nodes.reset(job.words);
        self.each_batch(job, states, |batch, _| {
            batch.successors().chunks_exact(job.words).try_for_each(|state| nodes.add(state, job.budget).map(drop))
        })
    }

    pub(super) fn successors(&self) -> &[u64] {
        &self.out.states[..self.out.len * self.words]
    }

    /// The successors and their costs, for the visited set to work on.
    #[inline]
    pub(super) fn batch(&mut self) -> Batch<'_> {
        Batch { states: &mut self.out.states[..self.out.len * self.words], costs: &mut self.out.costs[..self.out.len] }
    }

    /// Makes `states` the batch, as if they were successors. They must fit in the buffer.
    pub(super) fn replace(&mut self, states: &[u64]) -> Batch<'_> {
        self.out.len = states.len() / self.words;
        self.out.states[..states.len()].copy_from_slice(states);
        self.batch()
    }

    pub(super) fn successor(&self, index: usize) -> &[u64] {
        nth(&self.out.states, self.words, index)
    }

    pub(super) fn cost(&self, index: usize) -> u64 {
        self.uniform_cost.unwrap_or_else(|| self.out.costs[index])
    }

    /// The positions of the successors of the batch's nth state.
    #[inline]
    pub(super) fn children(&self, parent: usize) -> Range<usize> {
        let start = if parent == 0 { 0 } else { self.out.ends[parent - 1] };
        start as usize..self.out.ends[parent] as usize
    }

    /// The position in the batch of a successor's parent, which must not be before `earliest`.
    #[inline]
    pub(super) fn parent(&self, successor: usize, earliest: usize) -> usize {
        earliest + self.out.ends[earliest..self.taken].iter().take_while(|&&end| end as usize <= successor).count()
    }

    /// The position in the batch of the state in which a move failed, if one did.
    pub(super) fn failed(&self) -> Option<usize> {
        self.out.failed.then(|| self.taken - 1)
    }

    /// Adds the last batch's states, successors and dead ends to `counts`.
    #[inline]
    pub(super) fn count(&self, job: &Job, counts: &mut Stats) {
        counts.expanded += self.taken as u64;
        counts.successors += self.out.len as u64;
        if job.counts_dead_ends {
            counts.dead_ends += (0..self.taken).filter(|&parent| self.children(parent).is_empty()).count() as u64;
        }
    }
}
