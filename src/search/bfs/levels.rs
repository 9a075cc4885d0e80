//! One side of a breadth-first search, a level at a time.
//!
//! A level is a queue of blocks of states. Workers take blocks, expand them in batches, and fill the blocks of the
//! next level with the successors that the visited set calls new. A used block is refilled at once, so little more
//! than one level is ever held. The order within a level depends on the threads; its members never do.

use std::collections::VecDeque;
use std::sync::Mutex;

use super::narrow::Stretch;
use super::worker::{Progress, Round, Worker, ends_level};
use crate::problem::Result;
use crate::search::census::Layers;
use crate::search::expander::Expander;
use crate::search::job::Job;
use crate::search::parallel::{add_workers, share};
use crate::search::visited::{Batch, Visited};
use crate::search::{Stats, Status};

/// A level is shared among threads only if it has about this many successors.
const WIDE_LEVEL: usize = 16_000;

/// What becomes of a level's successors.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Storing {
    /// New successors are stored until one is a goal.
    UntilGoal,
    /// All new successors are stored.
    All,
    /// Successors are only counted.
    Nothing,
}

/// Why a level was left unfinished. If two reasons hold, the later variant wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stop {
    Paused,
    /// The next level holds a goal.
    Goal,
    /// A move fails in this level.
    Failure,
}

#[derive(Default)]
pub(crate) struct Levels {
    pub visited: Visited,
    /// The number of moves to the frontier.
    pub depth: u64,
    pub(super) frontier: VecDeque<Vec<u64>>,
    pub(super) workers: Vec<Worker>,
    pub(super) stretch: Stretch,
    /// `stats.width` counts the whole level, of which a pause may leave only a part in `frontier`.
    pub(super) stats: Stats,
    /// Set while a pause has left the level half expanded: `Goal` if one has turned up already, or else `Paused`.
    open: Option<Stop>,
    /// The size in words of the widest level so far.
    widest: usize,
}

impl Levels {
    /// Makes the blocks that the workers have filled the frontier.
    pub(super) fn take_next_level(&mut self, job: &Job) {
        self.frontier.extend(self.workers.iter_mut().flat_map(|worker| worker.next.filled.drain(..)));
        let words = self.blocks().map(<[u64]>::len).sum();
        (self.widest, self.stats.width) = (self.widest.max(words), words / job.words);
    }

    /// The frontier's states, a block at a time. There are none once the search is exhausted.
    pub(crate) fn blocks(&self) -> impl Iterator<Item = &[u64]> {
        self.frontier.iter().map(Vec::as_slice)
    }

    /// How many states the frontier's level has.
    pub(crate) fn width(&self) -> usize {
        self.stats.width
    }

    pub(crate) fn is_exhausted(&self) -> bool {
        self.width() == 0
    }

    /// Whether a pause has left the level half expanded.
    pub(crate) fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Replaces the frontier by the next level. After a stop `depth` is unchanged, and only a pause can be resumed.
    pub(crate) fn advance(&mut self, job: &Job, storing: Storing) -> Result<Option<Stop>> {
        let mut stop = self.open.take().filter(|&stop| stop != Stop::Paused);
        while !self.frontier.is_empty() && !ends_level(job, stop) {
            if self.stats.successors >= job.pause_at {
                self.open = stop.or(Some(Stop::Paused));
                return Ok(Some(Stop::Paused));
            }
            self.visited.review(job, self.stats.stored)?;
            let threads = self.prepare_workers(job)?;
            let progress = Mutex::new(Progress { blocks: &mut self.frontier, stats: &mut self.stats, stop });
            let round = Round { job, visited: &self.visited, storing, progress };
            share(&mut self.workers[..threads], |worker, nth| worker.work(&round, nth))?;
            stop = round.progress().stop;
        }
        if stop.is_none() {
            self.take_next_level(job);
            self.depth += 1;
        }
        Ok(stop)
    }

    /// Decides how many threads share the level, and gets them ready.
    fn prepare_workers(&mut self, job: &Job) -> Result<usize> {
        let threads = if job.threads_pay(&self.stats, self.width(), WIDE_LEVEL) {
            job.threads().min(self.frontier.len())
        } else {
            1
        };
        add_workers(&mut self.workers, threads, &mut self.stats, |worker| worker.prepare(job, std::iter::empty()))?;
        self.visited.share(job, if threads > 1 { job.threads() } else { 1 })?;
        Ok(threads)
    }

    /// Whether this side has begun to use threads.
    pub(crate) fn is_shared(&self) -> bool {
        self.workers.len() > 1
    }

    pub(crate) fn expander(&mut self) -> &mut Expander {
        &mut self.workers[0].expander
    }
}

impl Layers for Levels {
    fn start(&mut self, job: &Job, starts: &[u64]) -> Result<()> {
        (self.depth, self.open, self.widest) = (0, None, 0);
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
        self.take_next_level(job);
        Ok(())
    }

    fn next_cost(&mut self, job: &Job) -> Result<Option<u64>> {
        Ok((!self.is_exhausted()).then(|| self.depth.saturating_mul(job.shape.costs.0)))
    }

    fn scan(&mut self, _: &Job, visit: &mut dyn FnMut(&[u64]) -> Result<()>) -> Result<()> {
        self.blocks().try_for_each(visit)
    }

    fn close(&mut self, job: &Job, is_last: bool) -> Result<Result<u64, Status>> {
        Ok(match self.advance(job, if is_last { Storing::Nothing } else { Storing::All })? {
            None => Ok(std::mem::take(&mut self.stats.dead_ends)),
            Some(Stop::Paused) => Err(Status::Paused),
            Some(_) => Err(Status::Failure),
        })
    }

    fn stats(&self) -> Stats {
        let mut stats = Stats { bytes: (self.widest * size_of::<u64>()) as u64, ..self.stats };
        self.visited.describe(&mut stats);
        stats
    }
}
