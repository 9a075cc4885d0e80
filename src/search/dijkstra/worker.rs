//! One thread's share of a phase of Dijkstra's algorithm.
//!
//! Threads only read the costs. Each gathers the few successors that look cheaper, and one thread then queues them.

use super::{Store, lesser};
use crate::problem::Result;
use crate::search::Stats;
use crate::search::expander::Expander;
use crate::search::job::{Job, MAX_COST};
use crate::search::packed::append;
use crate::search::simd::vectorised;
use crate::search::visited::{Batch, Scratch, Visited};

#[derive(Default)]
#[repr(align(128))]
pub(super) struct Worker {
    pub expander: Expander,
    pub counts: Stats,
    /// The least cost of a state in which a move failed.
    pub failure: Option<u64>,
    scratch: Scratch,
    /// The gathered successors and their costs, none of which exceeds `max_cost`.
    states: Vec<u64>,
    costs: Vec<u64>,
    max_cost: u64,
}

impl Worker {
    pub(super) fn prepare(&mut self, job: &Job) -> Result<()> {
        (self.counts, self.failure, self.max_cost) = (Stats::default(), None, 0);
        self.states.clear();
        self.costs.clear();
        self.expander.prepare(job)
    }

    /// Takes one or more states off the front, and leaves their successors in the expander, with total costs. Gives the
    /// greatest of those costs.
    pub(super) fn expand(&mut self, job: &Job, states: &mut &[u64], costs: &mut &[u64]) -> Result<u64> {
        job.budget.poll()?;
        let taken = self.expander.expand(job, states)?;
        let bases = &costs[..taken];
        (*states, *costs) = (&states[taken * job.words..], &costs[taken..]);
        self.expander.count(job, &mut self.counts);
        self.failure = lesser(self.failure, self.expander.failed().map(|parent| bases[parent]));
        let out = &mut self.expander.out;
        let totals = &mut out.costs[..out.len];
        if let Some(cost) = job.shape.uniform_cost() {
            totals.fill(cost);
        }
        Ok(vectorised!(|_| {
            if bases.iter().fold(true, |equal, &base| equal & (base == bases[0])) {
                return add_base(totals, bases[0]);
            }
            let (mut start, mut max_cost) = (0, 0);
            for (&end, &base) in out.ends.iter().zip(bases) {
                max_cost = max_cost.max(add_base(&mut totals[start..end as usize], base));
                start = end as usize;
            }
            max_cost
        }))
    }

    pub(super) fn gather<'a>(
        &mut self,
        job: &Job,
        pieces: impl Iterator<Item = (&'a [u64], &'a [u64])>,
        visited: &Visited,
    ) -> Result<()> {
        for (mut states, mut costs) in pieces {
            while !costs.is_empty() {
                let max_cost = self.expand(job, &mut states, &mut costs)?;
                self.max_cost = self.max_cost.max(max_cost);
                let len = visited.drop_costlier(self.expander.batch(), max_cost, &mut self.scratch);
                append(&mut self.states, &self.expander.out.states[..len * job.words], job.budget)?;
                append(&mut self.costs, &self.expander.out.costs[..len], job.budget)?;
            }
        }
        Ok(())
    }

    pub(super) fn hand_over(&mut self, job: &Job, store: &mut Store) -> Result<()> {
        const PIECE: usize = 2048;
        for (states, costs) in self.states.chunks_mut(PIECE * job.words).zip(self.costs.chunks_mut(PIECE)) {
            store.relax(job, Batch { states, costs }, self.max_cost)?;
        }
        self.states.clear();
        self.costs.clear();
        Ok(())
    }
}

/// Turns the costs of moves into totals, and gives the greatest. Totals stop just past `MAX_COST`, so they never wrap.
#[inline(always)]
fn add_base(costs: &mut [u64], base: u64) -> u64 {
    let mut max_cost = 0;
    for cost in costs {
        *cost = base + (*cost).min(MAX_COST + 1 - base);
        max_cost = max_cost.max(*cost);
    }
    max_cost
}
