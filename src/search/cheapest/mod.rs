//! Cheapest-first search, for moves of different costs.
//!
//! Each turn takes the cheapest states from the queue, drops those that have got cheaper since they were queued, and
//! expands the rest as a batch. Where nearly all costs differ that would be one state a turn, each waiting for memory.
//! So a turn may take several costs at once, and a state that then gets cheaper is simply queued again. The answer
//! stands once nothing cheaper is left. The turns shrink when successors often fall among the costs just taken.

mod queue;

use queue::Queue;

use super::expander::{BATCH, Expander};
use super::job::{DEAREST, Job, checked_total};
use super::packed::{room, unrolled};
use super::routes::Settled;
use super::visited::{Batch, Scratch, Visited};
use super::{FastPath, Stats, Want};
use crate::problem::Result;

/// The most states of different costs in one turn.
const MOST_SLACK: usize = 256;

/// The least costs of a goal and of a state in which a move fails. Only the lesser is sure to be right.
#[derive(Clone, Copy, Default)]
pub struct Nearest {
    pub goal: Option<u64>,
    pub failure: Option<u64>,
}

impl Nearest {
    fn cost(self) -> Option<u64> {
        self.goal.into_iter().chain(self.failure).min()
    }
}

fn lower(least: &mut Option<u64>, cost: u64) {
    *least = Some(least.map_or(cost, |least| least.min(cost)));
}

#[derive(Default)]
pub struct Cheapest {
    /// Dead ends among the states expanded, if they are counted.
    pub dead_ends: Option<u64>,
    pub nearest: Nearest,
    visited: Visited,
    queue: Queue,
    expander: Expander,
    scratch: Scratch,
    /// This turn's items from the queue.
    items: Vec<u64>,
    states: Vec<u64>,
    costs: Vec<u64>,
    /// The greatest cost in this turn, and how many states were queued below it.
    ceiling: u64,
    early: usize,
    stats: Stats,
}

impl Cheapest {
    /// Gives nothing if the work ran out. If routes are wanted, `settled` gets every state that may be on one.
    pub fn find(&mut self, job: &Job, starts: &[u64], settled: &mut Settled) -> Result<Option<Nearest>> {
        let want = job.options.want;
        let ties_matter = want != Want::Cost || job.shape.can_fail;
        let relaxed = job.allows(FastPath::RelaxedOrder) && !(ties_matter && job.shape.costs.0 == 0);
        self.start(job, starts)?;
        let (mut slack, mut turn) = (1, 0u64);
        // The turn in which the present cost came up, and the last one that can still matter.
        let (mut plateau, mut last_turn) = ((0, 0), None);
        while let Some(least) = self.take(job, slack)? {
            if self.nearest.cost().is_some_and(|best| least > best || least == best && !ties_matter) {
                break;
            }
            job.budget.proved(checked_total(least)?, self.stats.stored);
            if job.has_spent(self.stats.successors) {
                return Ok(None);
            }
            if least != self.ceiling {
                self.stats.fast_paths.insert(FastPath::RelaxedOrder);
            }
            let mut goal = None;
            let finished = self.expand_turn(job, |states, costs| {
                job.each_goal(states, |position| {
                    lower(&mut goal, costs[position]);
                    Ok(())
                })?;
                if want != Want::Cost {
                    settled.push(states, costs, job.budget)?;
                }
                Ok(ties_matter || goal != Some(least))
            })?;
            goal.into_iter().for_each(|cost| lower(&mut self.nearest.goal, cost));
            if !finished {
                return Ok(Some(self.nearest).filter(|nearest| !ties_matter && nearest.goal == Some(least)));
            }

            // Free moves may go on for ever. But a target met in turn t is at most t moves away, and every state
            // within t free moves of where this cost was entered is met in its first t turns.
            if least != plateau.0 {
                plateau = (least, turn);
            }
            let counting = want == Want::CheapestRoutes && self.nearest.goal.is_some();
            if !relaxed
                && self.nearest.cost().is_some()
                && !counting
                && turn >= *last_turn.get_or_insert(plateau.1 + turn)
            {
                break;
            }
            turn += 1;
            if relaxed {
                let taken = self.items.len() / (job.words + 1);
                slack = if self.early * 4 > taken { slack.div_ceil(2) } else { (slack + 1).min(MOST_SLACK) };
            }
        }
        self.nearest.cost().map(checked_total).transpose()?;
        Ok(Some(self.nearest))
    }

    pub fn start(&mut self, job: &Job, starts: &[u64]) -> Result<()> {
        (self.dead_ends, self.nearest) = (None, Nearest::default());
        self.stats = Stats { threads: 1, ..Stats::default() };
        self.visited.reset(job, true)?;
        self.queue.reset(job.words);
        self.expander.prepare(job)?;
        for starts in starts.chunks(self.expander.out.states.len()) {
            job.budget.poll()?;
            let out = &mut self.expander.out;
            out.len = starts.len() / job.words;
            out.states[..starts.len()].copy_from_slice(starts);
            out.costs[..out.len].fill(0);
            self.offer(job)?;
        }
        Ok(())
    }

    /// Begins a turn of at most `slack` states, or of all at one cost, and gives its least cost.
    pub fn take(&mut self, job: &Job, slack: usize) -> Result<Option<u64>> {
        loop {
            self.queue.take(slack, &mut self.items, job.budget)?;
            let costs = self.items.iter().step_by(job.words + 1).take(slack).copied();
            let Some(least) = costs.clone().min() else { return Ok(None) };
            (self.ceiling, self.early) = (costs.fold(least, u64::max), 0);
            // A cost that overflows is an error only if it is some state's least.
            let mut batches = (0..self.items.len() / (job.words + 1)).step_by(BATCH);
            if least <= DEAREST || batches.try_fold(0, |sum, from| self.load(job, from).map(|len| sum + len))? > 0 {
                return Ok(Some(least));
            }
        }
    }

    /// Shows `visit` the turn's states and their costs, a batch at a time, and expands them unless it says no.
    /// Says whether it got to the end, which it also does not once the work is spent.
    pub fn expand_turn(&mut self, job: &Job, mut visit: impl FnMut(&[u64], &[u64]) -> Result<bool>) -> Result<bool> {
        for from in (0..self.items.len() / (job.words + 1)).step_by(BATCH) {
            let len = self.load(job, from)?;
            if !visit(&self.states[..len * job.words], &self.costs[..len])? {
                return Ok(false);
            }
            let mut done = 0;
            while done < len {
                job.budget.poll()?;
                if job.has_spent(self.stats.successors) {
                    return Ok(false);
                }
                done += self.expand_batch(job, done, len)?;
            }
        }
        Ok(true)
    }

    /// Unpacks a batch of the turn's items, keeps those that are still at their state's least cost, and counts them.
    fn load(&mut self, job: &Job, from: usize) -> Result<usize> {
        let words = job.words;
        let items = &self.items[from * (words + 1)..];
        let len = BATCH.min(items.len() / (words + 1));
        let (states, costs) = (room(&mut self.states, len * words), room(&mut self.costs, len));
        unrolled!(words, {
            for ((item, state), cost) in
                items.chunks_exact(words + 1).zip(states.chunks_exact_mut(words)).zip(&mut *costs)
            {
                *cost = item[0];
                state.copy_from_slice(&item[1..]);
            }
        });
        self.visited.keep_known(Batch { states, costs }, &mut self.scratch)
    }

    fn expand_batch(&mut self, job: &Job, from: usize, to: usize) -> Result<usize> {
        let taken = self.expander.expand(job, &self.states[from * job.words..to * job.words])?;
        let costs = &self.costs[from..from + taken];
        self.stats.expanded += taken as u64;
        self.stats.successors += self.expander.out.len as u64;
        self.dead_ends = self.dead_ends.map(|before| before + self.expander.dead_ends());
        if let Some(failed) = self.expander.failed() {
            lower(&mut self.nearest.failure, costs[failed]);
        }
        let out = &mut self.expander.out;
        if let Some(cost) = job.uniform_cost() {
            out.costs[..out.len].fill(cost);
        }
        // Totals stop just past the dearest allowed, so they never wrap.
        let add = |totals: &mut [u64], base: u64| {
            totals.iter_mut().for_each(|total| *total = base.wrapping_add((*total).min(DEAREST + 1 - base)));
        };
        if costs.iter().all(|&cost| cost == costs[0]) {
            add(&mut out.costs[..out.len], costs[0]);
        } else {
            let mut start = 0;
            for (&end, &cost) in out.ends.iter().zip(costs) {
                add(&mut out.costs[start..end as usize], cost);
                start = end as usize;
            }
        }
        self.offer(job)?;
        Ok(taken)
    }

    /// Queues those of the expander's states whose total is their least so far.
    fn offer(&mut self, job: &Job) -> Result<()> {
        let out = &mut self.expander.out;
        let (states, costs) = (&mut out.states[..out.len * job.words], &mut out.costs[..out.len]);
        self.visited.admit(job, costs.iter().fold(0, |bits, cost| bits | cost))?;
        let kept = self.visited.insert(job, Batch { states, costs }, &mut self.scratch)?;
        let costs = &costs[..kept.len];
        self.early += costs.iter().filter(|&&cost| cost < self.ceiling).count();
        self.queue.push(states, costs, job.budget)?;
        self.stats.stored += kept.new as u64;
        self.visited.review(job, self.stats.stored)
    }

    pub fn stats(&self) -> Stats {
        let mut stats = Stats { bytes: self.queue.bytes() as u64, ..self.stats };
        self.visited.describe(&mut stats);
        stats
    }
}
