//! A*: search forward, first where the moves made and a lower bound on those left add up to least.
//!
//! A bound falls by at most one in a move, so a state is first taken up by a shortest route. Only then is it looked up
//! and marked as seen, and no distances need be kept: a waiting state's bucket says how far it has come. Among equal
//! sums the deepest states go first, which ends the last sum early.

mod first_route;

use super::expander::Expander;
use super::heuristics::{NO_ROUTE, bounds};
use super::job::Job;
use super::packed::{make_room, room, unrolled};
use super::routes::{Routes, Target, Trail};
use super::visited::{Batch, Scratch, Visited};
use super::{Search, Stats, Status, Task, Want};
use crate::problem::Result;

/// The states that are taken up together. More would hide the latency of memory better, but go less deep.
const BATCH: usize = 256;

#[derive(Default)]
pub(super) struct AStar {
    /// The waiting states, by their sum and then by the moves made.
    waiting: Vec<Vec<Vec<u64>>>,
    /// No lower sum has any, and no deeper bucket of this sum.
    sum: usize,
    depth: usize,
    /// Of every move.
    cost: u64,
    visited: Visited,
    stats: Stats,
    expander: Expander,
    scratch: Scratch,
    trail: Trail,
}

impl Search for AStar {
    fn start(&mut self, task: &Task) -> Result<()> {
        let job = task.job();
        *self = Self { cost: job.shape.costs.0, stats: Stats { threads: 1, ..Stats::default() }, ..Self::default() };
        self.visited.reset(&job, false, 0)?;
        self.expander.prepare(&job)?;
        file(&mut self.waiting, &job, task.starts, bounds(task.heuristics, task.starts, job.words, &mut vec![]), 0)
    }

    fn run(&mut self, task: &Task, work: u64) -> Result<Status> {
        let job = &task.job().pausing(self.stats.successors, work);
        let (mut batch, mut buffer) = (vec![], vec![]);
        while self.stats.successors < job.pause_at {
            if !self.take(job, &mut batch) {
                return Ok(Status::Exhausted);
            }
            job.budget.proved(self.lower_bound(), self.stats.stored);
            self.visited.review(job, self.stats.stored)?;
            let new = self.visited.insert(job, Batch::of(&mut batch), &mut self.scratch)?.len;
            let states = &batch[..new * job.words];
            self.stats.stored += new as u64;
            self.stats.expanded += new as u64;
            if new > 0 && self.depth == self.sum && job.space.find_goal(states)?.is_some() {
                if job.options.want != Want::Cost {
                    let route = first_route::first_route(task, self.sum)?;
                    self.trail.clear();
                    route
                        .chunks_exact(job.words)
                        .try_for_each(|it| self.trail.push_level([it].into_iter(), job.budget))?;
                }
                return Ok(Status::Goal(self.lower_bound()));
            }
            self.depth += 1;
            self.expander.each_batch(job, states, |batch, _| {
                self.stats.successors += batch.out.len as u64;
                let bounds = bounds(task.heuristics, batch.successors(), job.words, &mut buffer);
                file(&mut self.waiting, job, batch.successors(), bounds, self.depth)
            })?;
        }
        Ok(Status::Paused)
    }

    fn lower_bound(&self) -> u64 {
        self.sum as u64 * self.cost
    }

    fn stats(&self) -> Stats {
        let bytes = self.waiting.iter().flatten().map(|bucket| size_of_val(&bucket[..]) as u64).sum();
        let mut stats = Stats { bytes, ..self.stats };
        self.visited.describe(&mut stats);
        stats
    }

    /// Only the first of the best routes.
    fn routes(&mut self, task: &Task) -> Result<&mut dyn Routes> {
        self.trail.trace(&task.job(), task.starts, Target::Goal, &mut self.expander)?;
        Ok(&mut self.trail)
    }
}

impl AStar {
    /// Moves on to the next bucket that has states, and takes its latest. Says whether there were any.
    fn take(&mut self, job: &Job, batch: &mut Vec<u64>) -> bool {
        while let Some(buckets) = self.waiting.get_mut(self.sum) {
            if let Some(depth) = buckets.iter().take(self.depth + 1).rposition(|bucket| !bucket.is_empty()) {
                let bucket = &mut buckets[depth];
                let rest = bucket.len().saturating_sub(job.threshold(BATCH) * job.words);
                bucket[rest..].clone_into(batch);
                bucket.truncate(rest);
                self.depth = depth;
                return true;
            }
            *buckets = vec![];
            self.sum += 1;
            self.depth = self.sum;
        }
        false
    }
}

/// Puts states that have come `depth` moves in their buckets.
fn file(waiting: &mut Vec<Vec<Vec<u64>>>, job: &Job, states: &[u64], bounds: &[u32], depth: usize) -> Result<()> {
    let words = job.words;
    unrolled!(words, [1, 2], {
        for (state, &bound) in states.chunks_exact(words).zip(bounds).filter(|(_, bound)| **bound != NO_ROUTE) {
            let sum = depth + bound as usize;
            let buckets = &mut room(waiting, sum + 1)[sum];
            let bucket = &mut room(buckets, depth + 1)[depth];
            make_room(bucket, words, job.budget)?;
            bucket.extend_from_slice(state);
        }
    });
    Ok(())
}
