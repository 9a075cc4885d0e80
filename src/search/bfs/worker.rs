//! One thread's share of a BFS level.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard};

use super::levels::{Stop, Storing};
use crate::limits::lock;
use crate::problem::Result;
use crate::search::Stats;
use crate::search::expander::Expander;
use crate::search::job::Job;
use crate::search::visited::{Batch, Scratch, Visited};

/// The words in a block, rounded down to whole states.
const BLOCK: usize = 2048;
/// The most empty blocks that a worker keeps.
const SPARE_BLOCKS: usize = 256;

/// The work on a level until it ends or pauses, or the visited set is due for a review.
pub(super) struct Round<'a> {
    pub job: &'a Job<'a>,
    pub visited: &'a Visited,
    pub storing: Storing,
    pub progress: Mutex<Progress<'a>>,
}

pub(super) struct Progress<'a> {
    pub blocks: &'a mut VecDeque<Vec<u64>>,
    pub stats: &'a mut Stats,
    pub stop: Option<Stop>,
}

impl<'a> Round<'a> {
    pub(super) fn progress(&self) -> MutexGuard<'_, Progress<'a>> {
        lock(&self.progress)
    }
}

/// A failure in this level is nearer than a goal in the next, so where one may be, a goal does not end the level.
pub(super) fn ends_level(job: &Job, stop: Option<Stop>) -> bool {
    stop.is_some_and(|stop| stop != Stop::Goal || !job.shape.can_fail)
}

#[derive(Default)]
#[repr(align(128))]
pub(super) struct Worker {
    pub expander: Expander,
    pub scratch: Scratch,
    pub next: Blocks,
}

impl Worker {
    pub(super) fn prepare(&mut self, job: &Job, used: impl Iterator<Item = Vec<u64>>) -> Result<()> {
        used.for_each(|block| self.next.recycle(block));
        while let Some(block) = self.next.filled.pop() {
            self.next.recycle(block);
        }
        self.expander.prepare(job)
    }

    /// Expands blocks until the round is over.
    pub(super) fn work(&mut self, round: &Round, nth: usize) -> Result<()> {
        let (mut counts, mut stop) = (Stats::default(), None);
        loop {
            let mut progress = round.progress();
            progress.stats.take_counts(&mut counts);
            stop = stop.max(progress.stop);
            progress.stop = stop;
            let Stats { stored, successors, .. } = *progress.stats;
            if ends_level(round.job, stop) || stored >= round.visited.next_review() || successors >= round.job.pause_at
            {
                return Ok(());
            }
            // Workers take blocks from opposite ends, near those that they filled, which are still in their caches.
            let block = if nth.is_multiple_of(2) { progress.blocks.pop_front() } else { progress.blocks.pop_back() };
            let Some(block) = block else { return Ok(()) };
            drop(progress);
            self.expand_block(round, &block, &mut counts, &mut stop)
                .inspect_err(|_| round.progress().blocks.clear())?;
            self.next.recycle(block);
        }
    }

    fn expand_block(
        &mut self,
        round: &Round,
        mut states: &[u64],
        counts: &mut Stats,
        stop: &mut Option<Stop>,
    ) -> Result<()> {
        let job = round.job;
        while !states.is_empty() && !ends_level(job, *stop) {
            job.budget.poll()?;
            let taken = self.expander.expand(job, states)?;
            states = &states[taken * job.words..];
            self.expander.count(job, counts);
            if self.expander.out.failed {
                *stop = Some(Stop::Failure);
            } else if stop.is_none() && round.storing != Storing::Nothing {
                let new = round.visited.insert(job, Batch::of(self.expander.batch().states), &mut self.scratch)?.len;
                counts.stored += new as u64;
                let new = &self.expander.successors()[..new * job.words];
                if round.storing == Storing::UntilGoal && !new.is_empty() && job.space.find_goal(new)?.is_some() {
                    *stop = Some(Stop::Goal);
                }
                self.next.push(job, new)?;
            }
        }
        Ok(())
    }
}

/// A growing run of states that never moves in memory.
#[derive(Default)]
pub(super) struct Blocks {
    /// The blocks in use, none of which is empty.
    pub filled: Vec<Vec<u64>>,
    spare: Vec<Vec<u64>>,
}

impl Blocks {
    pub(super) fn push(&mut self, job: &Job, mut states: &[u64]) -> Result<()> {
        let size = (job.threshold(BLOCK) / job.words).max(1) * job.words;
        while !states.is_empty() {
            let block = match self.filled.last_mut() {
                Some(block) if block.len() < size => block,
                _ if let Some(spare) = self.spare.pop() => self.filled.push_mut(spare),
                _ => {
                    job.budget.reserve(size * size_of::<u64>())?;
                    self.filled.push_mut(Vec::with_capacity(size))
                }
            };
            let (now, later) = states.split_at(states.len().min(size - block.len()));
            block.extend_from_slice(now);
            states = later;
        }
        Ok(())
    }

    pub(super) fn recycle(&mut self, mut block: Vec<u64>) {
        if self.spare.len() < SPARE_BLOCKS {
            block.clear();
            self.spare.push(block);
        }
    }
}
