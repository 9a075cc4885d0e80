//! Cheapest-first search, for moves of different costs.
//!
//! Each turn takes the cheapest states from the queue, drops those that have got cheaper since they were queued, and
//! expands the rest as a batch. Where nearly all costs differ that would be one state a turn, each waiting for memory.
//! So a turn may take several costs at once, and a state that then gets cheaper is simply queued again. The answer
//! stands once nothing cheaper is left. The turns shrink when successors often fall among the costs just taken.

mod queue;
mod turn;
mod worker;

use queue::{Queue, Turn};
use worker::Worker;

use super::expander::BATCH;
use super::job::{Job, checked_total};
use super::routes::Settled;
use super::visited::{Batch, Scratch, Visited};
use super::{FastPath, Stats, Want};
use crate::problem::Result;

/// The most states of different costs in one turn, which is then expanded as one part.
const MOST_SLACK: usize = BATCH;

/// The least costs of a goal and of a state in which a move fails. Only the lesser is sure to be right.
#[derive(Clone, Copy, Default)]
pub struct Nearest {
    pub goal: Option<u64>,
    pub failure: Option<u64>,
}

impl Nearest {
    fn cost(self) -> Option<u64> {
        lesser(self.goal, self.failure)
    }
}

fn lesser(a: Option<u64>, b: Option<u64>) -> Option<u64> {
    a.into_iter().chain(b).min()
}

#[derive(Default)]
pub struct Cheapest {
    /// Dead ends among the states expanded, if they are counted.
    pub dead_ends: Option<u64>,
    pub nearest: Nearest,
    store: Store,
    turn: Turn,
    /// The costs of the part of the turn that is being expanded.
    costs: Vec<u64>,
    workers: Vec<Worker>,
    pace: Pace,
}

/// Where successors go.
#[derive(Default)]
struct Store {
    visited: Visited,
    scratch: Scratch,
    queue: Queue,
    stats: Stats,
    /// The greatest cost in a turn of several, and how many states were queued below it.
    ceiling: Option<u64>,
    early: usize,
}

impl Store {
    /// Queues the states whose cost is their least so far. None costs more than `dearest`.
    fn offer(&mut self, job: &Job, Batch { states, costs }: Batch, dearest: u64) -> Result<()> {
        self.visited.admit(job, dearest)?;
        let kept = self.visited.insert(job, Batch { states, costs }, &mut self.scratch)?;
        let costs = &costs[..kept.len];
        if let Some(ceiling) = self.ceiling {
            self.early += costs.iter().filter(|&&cost| cost < ceiling).count();
        }
        self.queue.push(states, costs, job.budget)?;
        self.stats.stored += kept.new as u64;
        self.visited.review(job, self.stats.stored)
    }
}

/// What `find` carries from turn to turn.
#[derive(Default)]
struct Pace {
    slack: usize,
    turns: u64,
    /// The least cost of the last turn, and the turn in which it first was.
    plateau: (u64, u64),
    /// The last turn that can matter, once a target is met.
    last_turn: Option<u64>,
}

impl Cheapest {
    /// Gives nothing if the work ran out. If routes are wanted, `settled` gets every state that may be on one.
    pub fn find(&mut self, job: &Job, starts: &[u64], settled: &mut Settled) -> Result<Option<Nearest>> {
        self.start(job, starts)?;
        self.pace = Pace { slack: 1, ..Pace::default() };
        let finished = job.repeat(|| Ok((self.find_in_turn(job, settled)?, self.workers.len() > 1)))?;
        if finished {
            self.nearest.cost().map(checked_total).transpose()?;
        }
        Ok(finished.then_some(self.nearest))
    }

    /// If the search is over, says whether that is because it has its answer.
    fn find_in_turn(&mut self, job: &Job, settled: &mut Settled) -> Result<Option<bool>> {
        let want = job.options.want;
        let ties_matter = want != Want::Cost || job.shape.can_fail;
        let Some(least) = self.take(job, self.pace.slack)? else { return Ok(Some(true)) };
        if self.nearest.cost().is_some_and(|best| least > best || least == best && !ties_matter) {
            return Ok(Some(true));
        }
        job.budget.proved(checked_total(least)?, self.store.stats.stored);
        let mut goal = self.nearest.goal;
        let is_settled = |goal| !ties_matter && goal == Some(least);
        let whole = self.expand_turn(job, |states, costs| {
            job.each_goal(states, |position| {
                goal = lesser(goal, Some(costs[position]));
                Ok(())
            })?;
            if want != Want::Cost {
                settled.push(states, costs, job.budget)?;
            }
            Ok(!is_settled(goal))
        })?;
        self.nearest.goal = goal;
        if !whole {
            return Ok(Some(is_settled(goal)));
        }

        // Free moves may go on for ever. But a target met in turn t is at most t moves away, and every state within
        // t free moves of where its cost was entered is met in that cost's first t turns.
        let pace = &mut self.pace;
        if least != pace.plateau.0 {
            pace.plateau = (least, pace.turns);
        }
        let needs_all = want == Want::CheapestRoutes && goal == Some(least);
        if self.nearest.cost() == Some(least)
            && pace.turns >= *pace.last_turn.get_or_insert(pace.plateau.1 + pace.turns)
            && !needs_all
        {
            return Ok(Some(true));
        }
        pace.turns += 1;
        if job.allows(FastPath::RelaxedOrder) {
            let too_early = 4 * self.store.early * job.words > self.turn.states.len();
            pace.slack = if too_early { pace.slack.div_ceil(2) } else { (pace.slack + 1).min(MOST_SLACK) };
        }
        Ok(None)
    }

    pub fn start(&mut self, job: &Job, starts: &[u64]) -> Result<()> {
        (self.dead_ends, self.nearest) = (None, Nearest::default());
        let before = std::mem::replace(&mut self.store.stats, Stats { threads: 1, ..Stats::default() });
        self.store.visited.reset(job, true, before.stored)?;
        self.store.queue.reset(job.words);
        self.workers.resize_with(1, Worker::default);
        self.workers[0].prepare(job)?;
        let expander = &mut self.workers[0].expander;
        for starts in starts.chunks(expander.out.states.len()) {
            job.budget.poll()?;
            let batch = expander.replace(starts);
            batch.costs.fill(0);
            self.store.offer(job, batch, 0)?;
        }
        Ok(())
    }

    pub fn stats(&self) -> Stats {
        let mut stats = Stats { bytes: self.store.queue.bytes() as u64, ..self.store.stats };
        self.store.visited.describe(&mut stats);
        stats
    }
}
