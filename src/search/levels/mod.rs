//! Breadth-first search, one level at a time.
//!
//! A level is a queue of blocks of states. Workers take blocks, expand them in batches, and fill the blocks of the
//! next level with the successors that the visited set calls new. A used block is refilled at once, so little more
//! than one level is ever held. The order within a level depends on the threads; its members never do.

mod corridor;
mod worker;

use std::collections::VecDeque;
use std::sync::Mutex;

use worker::{Progress, Round, Worker};

use super::job::{DEAREST, Job, checked_total};
use super::routes::Trail;
use super::team::share;
use super::visited::{Batch, Visited};
use super::{Outcome, Stats, Want};
use crate::problem::Result;

/// The fewest successors of a level that is worth sharing.
const WIDE_LEVEL: usize = 16_000;

/// What becomes of a level's successors.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// The new ones are stored until one is a goal.
    Goal,
    /// The new ones are stored.
    All,
    /// They are dropped.
    Look,
}

/// Why a level was left unfinished. Of two reasons, the later one counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stop {
    Spent,
    /// The next level holds a goal.
    Goal,
    /// A move fails in this level.
    Failure,
}

#[derive(Default)]
pub struct Levels {
    pub visited: Visited,
    /// The number of moves to the frontier.
    pub depth: u64,
    /// Dead ends among the states expanded, if they are counted.
    pub dead_ends: Option<u64>,
    frontier: VecDeque<Vec<u64>>,
    workers: Vec<Worker>,
    stretch: corridor::Stretch,
    stats: Stats,
    widest: usize,
}

impl Levels {
    /// Searches until it meets a goal or a failure. If routes are wanted, `trail` gets the levels that it expanded.
    pub fn find(&mut self, job: &Job, starts: &[u64], trail: &mut Trail) -> Result<Outcome> {
        let mut trail = (job.options.want != Want::Cost).then_some(trail);
        self.start(job, starts)?;
        if !starts.is_empty() && job.space.find_goal(starts)?.is_some() {
            return Ok(Outcome::Goal(0));
        }
        job.repeat(|| Ok((self.find_in_level(job, trail.as_deref_mut())?, self.is_shared())))
    }

    /// Expands the frontier, or many levels if it is narrow. Gives the outcome if that ends the search.
    pub fn find_in_level(&mut self, job: &Job, trail: Option<&mut Trail>) -> Result<Option<Outcome>> {
        if self.frontier.is_empty() {
            return Ok(Some(Outcome::Exhausted));
        }
        let cost = job.shape.costs.0;
        let total = |moves: u64| checked_total(moves.saturating_mul(cost));
        job.budget.proved(total(self.depth)?.saturating_add(cost).min(DEAREST), self.stats.stored);
        let stop = if self.is_narrow(job) {
            self.run_corridor(job, trail)?
        } else {
            if let Some(trail) = trail {
                trail.push_level(self.blocks(), job.budget)?;
            }
            self.advance(job, Aim::Goal)?
        };
        let outcome = |stop| match stop {
            Stop::Goal => total(self.depth + 1).map(Outcome::Goal),
            Stop::Failure => total(self.depth).map(|_| Outcome::Failure),
            Stop::Spent => Ok(Outcome::GaveUp),
        };
        stop.map(outcome).transpose()
    }

    pub fn start(&mut self, job: &Job, starts: &[u64]) -> Result<()> {
        (self.depth, self.dead_ends, self.widest) = (0, None, 0);
        let before = std::mem::replace(&mut self.stats, Stats { threads: 1, ..Stats::default() });
        self.visited.reset(job, false, before.stored)?;
        self.workers.resize_with(1, Worker::default);
        let worker = &mut self.workers[0];
        worker.prepare(job, self.frontier.drain(..))?;
        for starts in starts.chunks(worker.expander.out.states.len()) {
            job.budget.poll()?;
            let batch = worker.expander.replace(starts).states;
            let new = self.visited.insert(job, Batch::of(batch), &mut worker.scratch)?.len;
            worker.next.push(job, &batch[..new * job.words])?;
            self.stats.stored += new as u64;
        }
        self.frontier.extend(worker.next.filled.drain(..));
        Ok(())
    }

    /// The frontier's states, in runs. There are none once the search is exhausted.
    pub fn blocks(&self) -> impl Iterator<Item = &[u64]> {
        self.frontier.iter().map(Vec::as_slice)
    }

    /// How many states the frontier has.
    pub fn width(&self, job: &Job) -> usize {
        self.blocks().map(<[u64]>::len).sum::<usize>() / job.words
    }

    /// Replaces the frontier by the next level. After a stop, `depth` is unchanged and the search can't go on.
    pub fn advance(&mut self, job: &Job, aim: Aim) -> Result<Option<Stop>> {
        let width = self.width(job);
        self.widest = self.widest.max(width);
        let mut stop = None;
        while !self.frontier.is_empty() && (stop.is_none() || stop == Some(Stop::Goal) && job.shape.can_fail) {
            self.visited.review(job, self.stats.stored)?;
            let threads = self.hire(job, width)?;
            let round = Round {
                job,
                visited: &self.visited,
                aim,
                count_dead_ends: self.dead_ends.is_some(),
                progress: Mutex::new(Progress {
                    blocks: &mut self.frontier,
                    stats: &mut self.stats,
                    stop,
                    dead_ends: 0,
                }),
            };
            share(&mut self.workers[..threads], |worker, nth| worker.work(&round, nth))?;
            let Progress { stop: stopped, dead_ends, .. } = *round.progress();
            (stop, self.dead_ends) = (stopped, self.dead_ends.map(|before| before + dead_ends));
        }
        if stop.is_none() {
            self.frontier.extend(self.workers.iter_mut().flat_map(|worker| worker.next.filled.drain(..)));
            self.depth += 1;
        }
        Ok(stop)
    }

    /// Decides how many threads share a level of this width, and gets them ready.
    fn hire(&mut self, job: &Job, width: usize) -> Result<usize> {
        let threads =
            if job.threads_pay(&self.stats, width, WIDE_LEVEL) { job.threads().min(self.frontier.len()) } else { 1 };
        job.hire(&mut self.workers, threads, &mut self.stats, |worker| worker.prepare(job, std::iter::empty()))?;
        self.visited.share(job, if threads > 1 { job.threads() } else { 1 })?;
        Ok(threads)
    }

    /// Whether it has begun to use threads.
    pub fn is_shared(&self) -> bool {
        self.workers.len() > 1
    }

    pub fn successors(&self) -> u64 {
        self.stats.successors
    }

    pub fn stored(&self) -> u64 {
        self.stats.stored
    }

    pub fn stats(&self, words: usize) -> Stats {
        let mut stats = Stats { bytes: (self.widest * words * size_of::<u64>()) as u64, ..self.stats };
        self.visited.describe(&mut stats);
        stats
    }
}
