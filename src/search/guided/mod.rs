//! A*: search forward, first where the moves made and a lower bound on those left add up to least.
//!
//! A bound falls by at most one in a move, so a state is first taken up by a shortest route. Only then is it looked up
//! and marked as seen, and no distances need be kept: a waiting state's bucket says how far it has come. Among equal
//! sums the deepest states go first, which ends the last sum early.

mod counter;
mod databases;
mod descent;
mod neighbours;
mod pattern;
mod permutation;

pub use counter::Counter;
pub use databases::Databases;
pub use descent::first_route;
pub use neighbours::Neighbours;
pub use permutation::{Cells, Exchange, Permutation};

use super::Stats;
use super::expander::Expander;
use super::job::Job;
use super::packed::{make_room, room, unrolled};
use super::visited::{Batch, Scratch, Visited};
use crate::problem::{Bug, Result};

/// The bound of a state from which no goal can be reached.
pub const NO_ROUTE: u32 = u32::MAX;

/// The states that are taken up together. More would hide the latency of memory better, but go less deep.
const BATCH: usize = 256;

/// A lower bound on the moves to a goal. It is 0 for a goal, and no move lowers it by more than 1.
pub trait Guide: Sync {
    /// Raises each state's bound to this guide's.
    fn raise(&self, states: &[u64], words: usize, bounds: &mut [u32]);
}

/// The highest of the guides' bounds for each state.
pub fn bounds<'a>(guides: &[&dyn Guide], states: &[u64], words: usize, buffer: &'a mut Vec<u32>) -> &'a [u32] {
    let bounds = room(buffer, states.len() / words);
    bounds.fill(0);
    guides.iter().for_each(|guide| guide.raise(states, words, bounds));
    if Bug::Overestimate.is_planted() {
        bounds.iter_mut().for_each(|bound| *bound = bound.saturating_mul(3));
    }
    bounds
}

#[derive(Default)]
pub struct Guided {
    /// No solution has fewer moves. It outlasts a restart.
    pub proved: usize,
    /// The waiting states, by their sum and then by the moves made.
    waiting: Vec<Vec<Vec<u64>>>,
    /// No lower sum has any, and no deeper bucket of this sum.
    sum: usize,
    depth: usize,
    visited: Visited,
    seen: u64,
    stats: Stats,
    expander: Expander,
    scratch: Scratch,
}

impl Guided {
    pub fn start(&mut self, job: &Job, guides: &[&dyn Guide], starts: &[u64]) -> Result<()> {
        (self.sum, self.depth, self.seen) = (0, 0, 0);
        self.waiting.clear();
        self.visited.reset(job, false, 0)?;
        self.expander.prepare(job)?;
        file(&mut self.waiting, job, starts, bounds(guides, starts, job.words, &mut vec![]), 0)
    }

    /// Nothing if `work` successors are made first. Otherwise the fewest moves, if there is a solution.
    pub fn go(&mut self, job: &Job, guides: &[&dyn Guide], work: u64) -> Result<Option<Option<usize>>> {
        let (mut batch, mut buffer) = (vec![], vec![]);
        while self.stats.successors < work {
            if !self.take(job, &mut batch) {
                return Ok(Some(None));
            }
            self.visited.review(job, self.seen)?;
            let new = self.visited.insert(job, Batch::of(&mut batch), &mut self.scratch)?.len;
            let states = &batch[..new * job.words];
            self.seen += new as u64;
            self.stats.expanded += new as u64;
            if new > 0 && self.depth == self.sum && job.space.find_goal(states)?.is_some() {
                return Ok(Some(Some(self.depth)));
            }
            self.depth += 1;
            self.expander.each_batch(job, states, |batch, _| {
                self.stats.successors += batch.out.len as u64;
                let bounds = bounds(guides, batch.successors(), job.words, &mut buffer);
                file(&mut self.waiting, job, batch.successors(), bounds, self.depth)
            })?;
        }
        Ok(None)
    }

    /// Moves on to the next bucket that has states, and takes its latest. Says whether there were any.
    fn take(&mut self, job: &Job, batch: &mut Vec<u64>) -> bool {
        while let Some(buckets) = self.waiting.get_mut(self.sum) {
            if let Some(depth) = buckets.iter().take(self.depth + 1).rposition(|bucket| !bucket.is_empty()) {
                let bucket = &mut buckets[depth];
                let rest = bucket.len().saturating_sub(job.threshold(BATCH) * job.words);
                bucket[rest..].clone_into(batch);
                bucket.truncate(rest);
                (self.depth, self.proved) = (depth, self.proved.max(self.sum));
                return true;
            }
            *buckets = vec![];
            self.sum += 1;
            self.depth = self.sum;
        }
        false
    }

    pub fn successors(&self) -> u64 {
        self.stats.successors
    }

    pub fn stats(&self) -> Stats {
        let mut stats = Stats { stored: self.seen, ..self.stats };
        if self.seen > 0 {
            stats.bytes = self.waiting.iter().flatten().map(|bucket| size_of_val(&bucket[..]) as u64).sum();
            self.visited.describe(&mut stats);
        }
        stats
    }
}

/// Puts states that have come `depth` moves in their buckets.
fn file(waiting: &mut Vec<Vec<Vec<u64>>>, job: &Job, states: &[u64], bounds: &[u32], depth: usize) -> Result<()> {
    let words = job.words;
    unrolled!(
        words,
        for (state, &bound) in states.chunks_exact(words).zip(bounds).filter(|(_, bound)| **bound != NO_ROUTE) {
            let sum = depth + bound as usize;
            let buckets = &mut room(waiting, sum + 1)[sum];
            let bucket = &mut room(buckets, depth + 1)[depth];
            make_room(bucket, words, job.budget)?;
            bucket.extend_from_slice(state);
        },
        1,
        2
    );
    Ok(())
}
