//! Cheapest-first search, for moves of different costs.
//!
//! Each turn takes the cheapest states from the queue, drops those that have got cheaper since they were queued, and
//! expands the rest as a batch. Where nearly all costs differ that would be one state a turn, each waiting for memory.
//! So a turn may take several costs at once, and a state that then gets cheaper is simply queued again. The answer
//! stands once nothing cheaper is left. The turns shrink when successors often fall among the costs just taken.

mod queue;

use std::ops::Range;

use queue::{Queue, Turn};

use super::expander::{BATCH, Expander};
use super::job::{DEAREST, Job, checked_total};
use super::packed::room;
use super::routes::Settled;
use super::simd::vectorised;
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

/// Turns the costs of moves into totals, and gives the greatest. They stop just past `DEAREST`, so they never wrap.
#[inline(always)]
fn add_base(costs: &mut [u64], base: u64) -> u64 {
    let mut dearest = 0;
    for cost in costs {
        *cost = base + (*cost).min(DEAREST + 1 - base);
        dearest = dearest.max(*cost);
    }
    dearest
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
    turn: Turn,
    /// The costs of the batch of the turn that is being expanded.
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
                let taken = self.turn.states.len() / job.words;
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
            self.queue.take(slack, &mut self.turn, job.budget)?;
            let Some(&least) = self.turn.costs.iter().min() else { return Ok(None) };
            (self.ceiling, self.early) = (self.turn.costs.iter().fold(least, |most, &cost| most.max(cost)), 0);
            // A cost that overflows is an error only if it is some state's least.
            if least <= DEAREST
                || self.batches(job).try_fold(0, |sum, from| self.load(job, from).map(|len| sum + len))? > 0
            {
                return Ok(Some(least));
            }
        }
    }

    /// Where in the turn's states each batch starts.
    fn batches(&self, job: &Job) -> impl Iterator<Item = usize> + use<> {
        let (len, step) = (self.turn.states.len(), BATCH * job.words);
        std::iter::successors(Some(0), move |from| Some(from + step).filter(|&from| from < len))
    }

    /// Shows `visit` the turn's states and their costs, a batch at a time, and expands them unless it says no.
    /// Says whether it got to the end, which it also does not once the work is spent.
    pub fn expand_turn(&mut self, job: &Job, mut visit: impl FnMut(&[u64], &[u64]) -> Result<bool>) -> Result<bool> {
        for from in self.batches(job) {
            let len = self.load(job, from)?;
            if !visit(&self.turn.states[from..][..len * job.words], &self.costs[..len])? {
                return Ok(false);
            }
            let mut done = 0;
            while done < len {
                job.budget.poll()?;
                if job.has_spent(self.stats.successors) {
                    return Ok(false);
                }
                done += self.expand_batch(job, from, done..len)?;
            }
        }
        Ok(true)
    }

    /// Keeps those of a batch that are still at their least cost, and counts them.
    fn load(&mut self, job: &Job, from: usize) -> Result<usize> {
        let states = &mut self.turn.states[from..];
        let len = if job.words == 1 { states.len() } else { states.len() / job.words }.min(BATCH);
        let costs = room(&mut self.costs, len);
        match self.turn.costs[..] {
            [cost] => costs.fill(cost),
            _ => costs.copy_from_slice(&self.turn.costs),
        }
        self.visited.keep_known(Batch { states: &mut states[..len * job.words], costs }, &mut self.scratch)
    }

    /// Expands one or more of the states that are `left` of the batch, and says how many.
    fn expand_batch(&mut self, job: &Job, from: usize, left: Range<usize>) -> Result<usize> {
        let taken =
            self.expander.expand(job, &self.turn.states[from..][left.start * job.words..left.end * job.words])?;
        let costs = &self.costs[left.start..][..taken];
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
        let dearest = vectorised(
            #[inline(always)]
            |_| match self.turn.costs[..] {
                [base] => add_base(&mut out.costs[..out.len], base),
                _ => {
                    let (mut start, mut dearest) = (0, 0);
                    for (&end, &base) in out.ends.iter().zip(costs) {
                        dearest = dearest.max(add_base(&mut out.costs[start..end as usize], base));
                        start = end as usize;
                    }
                    dearest
                }
            },
        );
        self.visited.admit(job, dearest)?;
        self.offer(job)?;
        Ok(taken)
    }

    /// Queues those of the expander's states whose total is their least so far.
    fn offer(&mut self, job: &Job) -> Result<()> {
        let out = &mut self.expander.out;
        let (states, costs) = (&mut out.states[..out.len * job.words], &mut out.costs[..out.len]);
        let kept = self.visited.insert(job, Batch { states, costs }, &mut self.scratch)?;
        let costs = &costs[..kept.len];
        if self.turn.costs.len() > 1 {
            self.early += costs.iter().filter(|&&cost| cost < self.ceiling).count();
        }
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
