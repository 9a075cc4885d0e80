//! The BFS fast path that expands many narrow levels in one loop.
//!
//! Where a level has a handful of states, its overhead is all that counts. So a stretch of levels is written into one
//! queue, and the goal test, the budget and the bookkeeping wait until the stretch ends. It may run past a goal, by at
//! most an eighth of the depth, and whatever it meets out there is ignored.

use std::sync::atomic::AtomicU64;

use super::levels::{Levels, Stop};
use crate::problem::Result;
use crate::search::FastPath;
use crate::search::job::Job;
use crate::search::packed::room;
use crate::search::routes::LevelHistory;
use crate::search::visited::Batch;

/// The most words in a narrow level.
const NARROW: usize = 128;
const LONGEST_STRETCH: u64 = 256;
const MOST_SUCCESSORS: u64 = 1 << 14;
/// Up to this many successors, branching on each beats the batched insert.
const FEW: usize = 24;

#[derive(Default)]
pub(super) struct Stretch {
    queue: Vec<u64>,
    /// Where in the queue each level starts, and the last one ends.
    bounds: Vec<usize>,
}

impl Levels {
    pub(super) fn is_narrow(&self, job: &Job) -> bool {
        !self.is_open()
            && self.frontier.len() == 1
            && self.frontier[0].len() <= NARROW
            && job.allows(FastPath::NarrowLevels)
    }

    /// Has the effect of one or more calls of `advance`, and adds the levels that they expand to the history.
    pub(super) fn run_narrow(&mut self, job: &Job, history: Option<&mut LevelHistory>) -> Result<Option<Stop>> {
        job.budget.poll()?;
        self.visited.review(job, self.stats.stored)?;
        self.visited.share(job, 1)?;
        self.stats.fast_paths.insert(FastPath::NarrowLevels);
        let ending = self.fill_stretch(job);

        let Stretch { queue, bounds } = &self.stretch;
        let (mut levels, found) = (bounds.len() - 2, &queue[bounds[1]..bounds[bounds.len() - 1]]);
        let goal = if found.is_empty() { None } else { job.space.find_goal(found)? };
        let stop = match goal {
            Some(position) => {
                levels = bounds.partition_point(|&bound| bound <= bounds[1] + position * job.words) - 2;
                Some(Stop::Goal)
            }
            None => ending?,
        };
        self.depth += levels as u64;
        self.stats.expanded += (bounds[levels] / job.words) as u64;
        self.stats.stored += (found.len() / job.words) as u64;
        if let Some(history) = history {
            history.push_levels(queue, &bounds[..=levels + usize::from(stop.is_some())], job.budget)?;
        }
        let next = &mut self.workers[0].next;
        self.frontier.drain(..).for_each(|block| next.recycle(block));
        next.push(job, &queue[bounds[levels]..bounds[levels + 1]])?;
        self.take_next_level(job);
        Ok(stop)
    }

    /// Expands levels into the stretch. On a stop or an error, the last level in `bounds` is the one that met it.
    fn fill_stretch(&mut self, job: &Job) -> Result<Option<Stop>> {
        let (Stretch { queue, bounds }, worker) = (&mut self.stretch, &mut self.workers[0]);
        let (mut head, mut tail) = (0, self.frontier[0].len());
        room(queue, tail).copy_from_slice(&self.frontier[0]);
        let enough = self.stats.successors + MOST_SUCCESSORS;
        bounds.clear();
        bounds.extend([head, tail]);
        for _ in 0..job.threshold(1).max((self.depth / 8).min(LONGEST_STRETCH) as usize) {
            let end = tail;
            while head < end {
                head += worker.expander.expand(job, &queue[head..end])? * job.words;
                if worker.expander.out.failed {
                    return Ok(Some(Stop::Failure));
                }
                self.stats.successors += worker.expander.out.len as u64;
                let successors = worker.expander.successors();
                let free = &mut room(queue, tail + successors.len())[tail..];
                tail += match self.visited.bits_of_states() {
                    Some(bits) if successors.len() <= FEW => copy_new(bits, successors, free),
                    _ => {
                        free.copy_from_slice(successors);
                        self.visited.insert(job, Batch::of(free), &mut worker.scratch)?.len * job.words
                    }
                };
                if head < end {
                    job.budget.poll()?;
                    job.budget.reserve(size_of_val(successors))?;
                }
            }
            bounds.push(tail);
            if !(1..=NARROW).contains(&(tail - end)) || self.stats.successors > enough {
                break;
            }
        }
        Ok(None)
    }
}

#[inline(always)]
fn copy_new(bits: &mut [AtomicU64], states: &[u64], free: &mut [u64]) -> usize {
    let mut len = 0;
    for &state in states {
        let (word, bit) = (bits[state as usize / 64].get_mut(), 1 << (state % 64));
        if *word & bit == 0 {
            *word |= bit;
            free[len] = state;
            len += 1;
        }
    }
    len
}
