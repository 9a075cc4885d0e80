//! A set of states for lookups that mostly miss, behind a Bloom filter that rejects those cheaply.

use super::bloom::BloomFilter;
use crate::problem::Result;
use crate::search::expander::Expander;
use crate::search::graph::Nodes;
use crate::search::job::Job;
use crate::search::packed::{hash, nth, shift, unrolled};

#[derive(Default)]
pub(super) struct FilteredSet {
    pub nodes: Nodes,
    filter: BloomFilter,
}

impl FilteredSet {
    pub(super) fn assign(&mut self, job: &Job, states: &[u64]) -> Result<()> {
        self.nodes.assign(states, job.words, job.budget)?;
        self.fill_filter(job)
    }

    /// Replaces the members by the successors of `states`.
    pub(super) fn assign_neighbours(&mut self, job: &Job, states: &[u64], expander: &mut Expander) -> Result<()> {
        expander.collect(job, states, &mut self.nodes)?;
        self.fill_filter(job)
    }

    fn fill_filter(&mut self, job: &Job) -> Result<()> {
        self.filter.assign(self.nodes.states().chunks_exact(job.words).map(hash), job.budget)
    }

    #[inline(always)]
    pub(super) fn contains(&self, state: &[u64]) -> bool {
        self.filter.may_hold(hash(state)) && self.nodes.find(state).is_some()
    }

    /// Moves the members among `states` to the front, and says how many words they take.
    pub(super) fn keep_members(&self, job: &Job, states: &mut [u64]) -> Result<usize> {
        let (words, mut kept) = (job.words, 0);
        unrolled!(words, [1, 2], {
            for position in 0..states.len() / words {
                if position % (1 << 16) == 0 {
                    job.budget.poll()?;
                }
                if self.contains(nth(states, words, position)) {
                    shift(states, words, position, kept);
                    kept += 1;
                }
            }
        });
        Ok(kept * words)
    }
}
