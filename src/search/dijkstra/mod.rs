//! Dijkstra's algorithm, for moves of different costs.
//!
//! Each *phase* takes the cheapest states from the queue, drops those that have got cheaper since they were queued, and
//! expands the rest as a batch. Where nearly all costs differ that would be one state a phase, each waiting for memory.
//! So, as in Δ-stepping, a phase may take several costs at once, up to a *quota* of states, and a state that then gets
//! cheaper is queued again. The answer stands once nothing cheaper is left. The quota shrinks when successors often
//! fall among the costs just taken.

mod phase;
mod queue;
mod worker;

use queue::{Phase, Queue};
use worker::Worker;

use super::census::Layers;
use super::expander::BATCH;
use super::job::{Job, checked_total};
use super::parallel::repeat;
use super::routes::{Routes, Settled, Target};
use super::visited::{Batch, Scratch, Visited};
use super::{FastPath, Search, Stats, Status, Task, Want};
use crate::problem::Result;

/// The largest quota. A phase of several costs must fit in one batch.
const MOST_QUOTA: usize = BATCH;

/// The least costs of a goal and of a state in which a move fails. Only the lesser is sure to be right.
#[derive(Clone, Copy, Default)]
struct Nearest {
    goal: Option<u64>,
    failure: Option<u64>,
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
pub(super) struct Dijkstra {
    nearest: Nearest,
    store: Store,
    phase: Phase,
    /// While a phase is unfinished: its least cost, and how many of its states are expanded.
    open: Option<(u64, usize)>,
    /// If routes are wanted, every state that may be on one.
    settled: Settled,
    /// The costs of the part of the phase that is being expanded.
    costs: Vec<u64>,
    workers: Vec<Worker>,
    schedule: Schedule,
}

/// The visited set and the queue, which take the successors that workers make.
#[derive(Default)]
struct Store {
    visited: Visited,
    scratch: Scratch,
    queue: Queue,
    stats: Stats,
    /// The greatest cost in a phase of several costs. `early` counts the successors that were queued below it.
    ceiling: Option<u64>,
    early: usize,
}

impl Store {
    /// Queues the states whose cost is their least so far. No cost in the batch may exceed `max_cost`.
    fn relax(&mut self, job: &Job, Batch { states, costs }: Batch, max_cost: u64) -> Result<()> {
        self.visited.admit(job, max_cost)?;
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

/// What a search for a goal carries from phase to phase.
#[derive(Default)]
struct Schedule {
    quota: usize,
    phases: u64,
    /// The least cost of the last phase, and the number of the first phase that had this least cost.
    plateau: (u64, u64),
    /// The last phase that can matter, once a target is met.
    last_phase: Option<u64>,
}

impl Dijkstra {
    /// Runs one phase. Gives `Paused` if the work is used up, or `Exhausted` once no state left can change `nearest`.
    fn run_phase(&mut self, job: &Job) -> Result<Option<Status>> {
        let want = job.options.want;
        let ties_matter = want != Want::Cost || job.shape.can_fail;
        let Some(least) = self.take(job, self.schedule.quota)? else { return Ok(Some(Status::Exhausted)) };
        if self.nearest.cost().is_some_and(|best| least > best || least == best && !ties_matter) {
            return Ok(Some(Status::Exhausted));
        }
        job.budget.proved(checked_total(least)?, self.store.stats.stored);
        let mut settled = std::mem::take(&mut self.settled);
        let mut goal = self.nearest.goal;
        let is_settled = |goal| !ties_matter && goal == Some(least);
        let whole = self.expand_phase(job, |states, costs| {
            job.each_goal(states, |position| {
                goal = lesser(goal, Some(costs[position]));
                Ok(())
            })?;
            if want != Want::Cost {
                settled.push(states, costs, job.budget)?;
            }
            Ok(!is_settled(goal))
        });
        (self.nearest.goal, self.settled) = (goal, settled);
        if !whole? {
            return Ok(Some(if is_settled(goal) { Status::Exhausted } else { Status::Paused }));
        }

        // Free moves may go on for ever. But a target met in phase t is at most t moves away, and every state within
        // t free moves of where its cost was entered is met in that cost's first t phases.
        let schedule = &mut self.schedule;
        if least != schedule.plateau.0 {
            schedule.plateau = (least, schedule.phases);
        }
        let needs_all = want == Want::CheapestRoutes && goal == Some(least);
        if self.nearest.cost() == Some(least)
            && schedule.phases >= *schedule.last_phase.get_or_insert(schedule.plateau.1 + schedule.phases)
            && !needs_all
        {
            return Ok(Some(Status::Exhausted));
        }
        schedule.phases += 1;
        if job.allows(FastPath::DeltaStepping) {
            let too_early = 4 * self.store.early * job.words > self.phase.states.len();
            schedule.quota = if too_early { schedule.quota.div_ceil(2) } else { (schedule.quota + 1).min(MOST_QUOTA) };
        }
        Ok(None)
    }

    /// Whether a failure is nearer than every goal. At equal costs, only routes can tell.
    fn ends_in_failure(&mut self, task: &Task) -> Result<bool> {
        Ok(match self.nearest {
            Nearest { goal: Some(goal), failure } if failure == Some(goal) && task.options.want != Want::Cost => {
                let mut distance = |target| self.trace(task, target, goal).map(|routes| routes.distance());
                distance(Target::Failure)? < distance(Target::Goal)?
            }
            Nearest { goal, failure } => failure.is_some_and(|failure| goal.is_none_or(|goal| failure <= goal)),
        })
    }

    fn trace(&mut self, task: &Task, target: Target, cost: u64) -> Result<&mut dyn Routes> {
        self.settled.trace(&task.job(), task.starts, target, cost, &mut self.workers[0].expander)?;
        Ok(&mut self.settled)
    }
}

impl Search for Dijkstra {
    fn start(&mut self, task: &Task) -> Result<()> {
        self.schedule = Schedule { quota: 1, ..Schedule::default() };
        self.settled.clear();
        Layers::start(self, &task.job(), task.starts)
    }

    fn run(&mut self, task: &Task, work: u64) -> Result<Status> {
        let job = task.job().pausing(self.store.stats.successors, work);
        if repeat(|| Ok((self.run_phase(&job)?, self.workers.len() > 1)))? == Status::Paused {
            return Ok(Status::Paused);
        }
        self.nearest.cost().map(checked_total).transpose()?;
        if self.ends_in_failure(task)? {
            self.nearest.goal = None;
            return Ok(Status::Failure);
        }
        Ok(self.nearest.goal.map_or(Status::Exhausted, Status::Goal))
    }

    fn lower_bound(&self) -> u64 {
        self.open.map_or(self.schedule.plateau.0, |(least, _)| least).min(self.nearest.cost().unwrap_or(u64::MAX))
    }

    fn stats(&self) -> Stats {
        let stats = Layers::stats(self);
        Stats { bytes: stats.bytes + self.settled.bytes() as u64, ..stats }
    }

    fn routes(&mut self, task: &Task) -> Result<&mut dyn Routes> {
        let target = if self.nearest.goal.is_some() { Target::Goal } else { Target::Failure };
        self.trace(task, target, self.nearest.cost().unwrap_or(0))
    }
}

impl Layers for Dijkstra {
    fn start(&mut self, job: &Job, starts: &[u64]) -> Result<()> {
        (self.nearest, self.open) = (Nearest::default(), None);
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
            self.store.relax(job, batch, 0)?;
        }
        Ok(())
    }

    fn next_cost(&mut self, job: &Job) -> Result<Option<u64>> {
        self.take(job, 1)
    }

    /// Free moves add to a layer while it is expanded, so scanning it expands it.
    fn scan(&mut self, job: &Job, visit: &mut dyn FnMut(&[u64]) -> Result<()>) -> Result<()> {
        let cost = self.take(job, 1)?;
        while self.expand_phase(job, |states, _| visit(states).map(|()| true))?
            && self.nearest.failure.is_none()
            && self.take(job, 1)? == cost
        {}
        Ok(())
    }

    fn close(&mut self, job: &Job, _: bool) -> Result<Result<u64, Status>> {
        Ok(match self.nearest.failure {
            Some(_) => Err(Status::Failure),
            None if self.store.stats.successors >= job.pause_at => Err(Status::Paused),
            None => Ok(std::mem::take(&mut self.store.stats.dead_ends)),
        })
    }

    fn stats(&self) -> Stats {
        let mut stats = Stats { bytes: self.store.queue.bytes() as u64, ..self.store.stats };
        self.store.visited.describe(&mut stats);
        stats
    }
}
