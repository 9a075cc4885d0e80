//! A*: expands states in order of f-value, the moves made plus the heuristic's bound on the moves left.
//!
//! The heuristic is consistent, so a state first leaves the open list by a shortest route. Only then is it looked up
//! and marked as visited, and no distances need be kept: an open state's bucket gives its depth. Among equal f-values
//! the deepest states go first, which ends the last f-value early.

mod first_route;

use super::expander::Expander;
use super::heuristics::{NO_ROUTE, bounds};
use super::job::Job;
use super::packed::{make_room, room, unrolled};
use super::routes::{LevelHistory, Routes, Target};
use super::visited::{Batch, Scratch, Visited};
use super::{Search, Stats, Status, Task, Want};
use crate::problem::Result;

/// The states that are expanded together. More would hide the latency of memory better, but go less deep.
const BATCH: usize = 256;

#[derive(Default)]
pub(super) struct AStar {
    /// The open list: buckets of states, by f-value and then by depth.
    open: Vec<Vec<Vec<u64>>>,
    /// With `depth`, the current bucket. Those of lower f-values are empty, as are the deeper ones of this one.
    f_value: usize,
    depth: usize,
    /// The cost of every move.
    cost: u64,
    visited: Visited,
    stats: Stats,
    expander: Expander,
    scratch: Scratch,
    history: LevelHistory,
}

impl Search for AStar {
    fn start(&mut self, task: &Task) -> Result<()> {
        let job = task.job();
        *self = Self { cost: job.shape.costs.0, stats: Stats { threads: 1, ..Stats::default() }, ..Self::default() };
        self.visited.reset(&job, false, 0)?;
        self.expander.prepare(&job)?;
        enqueue(&mut self.open, &job, task.starts, bounds(task.heuristics, task.starts, job.words, &mut vec![]), 0)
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
            if new > 0 && self.depth == self.f_value && job.space.find_goal(states)?.is_some() {
                if job.options.want != Want::Cost {
                    let route = first_route::first_route(task, self.f_value)?;
                    self.history.clear();
                    route
                        .chunks_exact(job.words)
                        .try_for_each(|it| self.history.push_level([it].into_iter(), job.budget))?;
                }
                return Ok(Status::Goal(self.lower_bound()));
            }
            self.depth += 1;
            self.expander.each_batch(job, states, |batch, _| {
                self.stats.successors += batch.out.len as u64;
                let bounds = bounds(task.heuristics, batch.successors(), job.words, &mut buffer);
                enqueue(&mut self.open, job, batch.successors(), bounds, self.depth)
            })?;
        }
        Ok(Status::Paused)
    }

    fn lower_bound(&self) -> u64 {
        self.f_value as u64 * self.cost
    }

    fn stats(&self) -> Stats {
        let bytes = self.open.iter().flatten().map(|bucket| size_of_val(&bucket[..]) as u64).sum();
        let mut stats = Stats { bytes, ..self.stats };
        self.visited.describe(&mut stats);
        stats
    }

    /// A* traces only the first of the best routes.
    fn routes(&mut self, task: &Task) -> Result<&mut dyn Routes> {
        self.history.trace(&task.job(), task.starts, Target::Goal, &mut self.expander)?;
        Ok(&mut self.history)
    }
}

impl AStar {
    /// Moves the latest states of the best bucket into `batch`. Gives false if the open list is empty.
    fn take(&mut self, job: &Job, batch: &mut Vec<u64>) -> bool {
        while let Some(buckets) = self.open.get_mut(self.f_value) {
            if let Some(depth) = buckets.iter().take(self.depth + 1).rposition(|bucket| !bucket.is_empty()) {
                let bucket = &mut buckets[depth];
                let rest = bucket.len().saturating_sub(job.threshold(BATCH) * job.words);
                bucket[rest..].clone_into(batch);
                bucket.truncate(rest);
                self.depth = depth;
                return true;
            }
            *buckets = vec![];
            self.f_value += 1;
            self.depth = self.f_value;
        }
        false
    }
}

/// Adds states at `depth` to the open list, except those that their bounds show to have no route.
fn enqueue(open: &mut Vec<Vec<Vec<u64>>>, job: &Job, states: &[u64], bounds: &[u32], depth: usize) -> Result<()> {
    let words = job.words;
    unrolled!(words, [1, 2], {
        for (state, &bound) in states.chunks_exact(words).zip(bounds).filter(|(_, bound)| **bound != NO_ROUTE) {
            let f_value = depth + bound as usize;
            let buckets = &mut room(open, f_value + 1)[f_value];
            let bucket = &mut room(buckets, depth + 1)[depth];
            make_room(bucket, words, job.budget)?;
            bucket.extend_from_slice(state);
        }
    });
    Ok(())
}
