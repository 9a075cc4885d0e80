//! Counts the reachable states at each cost.

use super::job::{Job, checked_total};
use super::levels::{Aim, Stop};
use super::packed::append;
use super::{Options, Outcome, Searcher, Shape, Space, Successors, Want};
use crate::limits::Budget;
use crate::problem::Result;

/// What `explore` reports besides the number of states.
#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    /// The greatest cost to report.
    pub depth: Option<u64>,
    /// Whether to count goals and dead ends.
    pub ends: bool,
    /// Whether to hand over the states.
    pub states: bool,
    /// Whether a failing move ends nothing. Its state then counts, but has no successors.
    pub lenient: bool,
}

impl Census {
    /// Unless its dead ends are wanted, a state at the greatest cost is only expanded for its free moves.
    fn overlooks_failures_at(self, cost: u64) -> bool {
        self.lenient || !self.ends && self.depth == Some(cost)
    }
}

/// The states at one cost.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layer {
    pub cost: u64,
    pub count: u64,
    pub goals: u64,
    /// States in which no move is legal.
    pub dead_ends: u64,
    /// In no particular order.
    pub states: Vec<u64>,
}

type Report<'a> = &'a mut dyn FnMut(&Layer) -> Result<()>;

impl Layer {
    fn add(&mut self, job: &Job, census: Census, states: &[u64]) -> Result<()> {
        self.count += (states.len() / job.words) as u64;
        if census.ends {
            job.budget.poll()?;
            job.each_goal(states, |_| {
                self.goals += 1;
                Ok(())
            })?;
        }
        if census.states { append(&mut self.states, states, job.budget) } else { Ok(()) }
    }

    fn report(mut self, dead_ends: &mut Option<u64>, report: Report) -> Result<()> {
        self.dead_ends = dead_ends.as_mut().map_or(0, std::mem::take);
        if self.count > 0 { report(&self) } else { Ok(()) }
    }
}

impl Searcher {
    /// Reports each cost that some state has, in ascending order, as soon as it is done. Goals end nothing.
    /// A failing move ends the census, after the costs below its state's.
    pub fn explore(
        &mut self,
        space: &dyn Space,
        starts: &[u64],
        census: Census,
        options: &Options,
        budget: &Budget,
        report: Report,
    ) -> Result<Outcome> {
        let job = Job::new(space, *options, budget);
        let cost = job.uniform_cost().filter(|&cost| cost > 0);
        self.begin(&job, cost.is_some());
        let stop = match cost {
            Some(cost) => self.explore_levels(&job, starts, cost, census, report)?,
            None => self.explore_costs(&job, starts, census, report)?,
        };
        match stop {
            Some(Stop::Failure) => self.find_failure(&job, starts),
            Some(_) => Ok(Outcome::GaveUp),
            None => Ok(Outcome::Exhausted),
        }
    }

    /// Searches again for a failure that was met, so that the routes lead to it.
    pub(super) fn find_failure(&mut self, job: &Job, starts: &[u64]) -> Result<Outcome> {
        let options = Options { want: Want::BestRoutes, work: None, ..job.options };
        self.find(&WithoutGoals(job.space), starts, &options, job.budget)
    }

    fn explore_levels(
        &mut self,
        job: &Job,
        starts: &[u64],
        cost: u64,
        census: Census,
        report: Report,
    ) -> Result<Option<Stop>> {
        let levels = &mut self.levels;
        levels.start(job, starts)?;
        levels.dead_ends = census.ends.then_some(0);
        let mut stored = 0;
        while levels.width(job) > 0 {
            let mut layer = Layer { cost: checked_total(levels.depth.saturating_mul(cost))?, ..Layer::default() };
            levels.blocks().try_for_each(|states| layer.add(job, census, states))?;
            stored += layer.count;
            job.budget.proved(layer.cost, stored);
            let is_last = census.depth.is_some_and(|depth| layer.cost.saturating_add(cost) > depth);
            let overlooks = census.overlooks_failures_at(layer.cost);
            let lenient = Job { space: &WithoutFailures(job.space), ..*job };
            let job = if overlooks { &lenient } else { job };
            let may_end_here = job.shape.can_fail && !overlooks;
            // A level waits for its expansion only if that can change what is reported.
            if !census.ends && !may_end_here {
                std::mem::take(&mut layer).report(&mut levels.dead_ends, report)?;
                if is_last {
                    return Ok(None);
                }
            }
            let stop = levels.advance(job, if is_last { Aim::Look } else { Aim::All })?;
            if stop.is_none() {
                layer.report(&mut levels.dead_ends, report)?;
            }
            if stop.is_some() || is_last {
                return Ok(stop);
            }
        }
        Ok(None)
    }

    fn explore_costs(&mut self, job: &Job, starts: &[u64], census: Census, report: Report) -> Result<Option<Stop>> {
        let cheapest = &mut self.cheapest;
        cheapest.start(job, starts)?;
        cheapest.dead_ends = census.ends.then_some(0);
        let (mut layer, mut stored) = (Layer::default(), 0);
        while let Some(cost) = cheapest.take(job, 1)?.filter(|&cost| census.depth.is_none_or(|depth| cost <= depth)) {
            if cost != layer.cost {
                stored += layer.count;
                std::mem::replace(&mut layer, Layer { cost, ..Layer::default() })
                    .report(&mut cheapest.dead_ends, report)?;
                job.budget.proved(checked_total(cost)?, stored);
            }
            let lenient = Job { space: &WithoutFailures(job.space), ..*job };
            let job = if census.overlooks_failures_at(cost) { &lenient } else { job };
            if !cheapest.expand_turn(job, |states, _| layer.add(job, census, states).map(|()| true))? {
                return Ok(Some(Stop::Spent));
            }
            if cheapest.nearest.failure.is_some() {
                return Ok(Some(Stop::Failure));
            }
        }
        layer.report(&mut cheapest.dead_ends, report).map(|()| None)
    }
}

struct WithoutGoals<'a>(&'a dyn Space);

impl Space for WithoutGoals<'_> {
    fn shape(&self) -> &Shape {
        self.0.shape()
    }

    fn expand(&self, states: &[u64], out: &mut Successors) -> Result<usize> {
        self.0.expand(states, out)
    }

    fn find_goal(&self, _: &[u64]) -> Result<Option<usize>> {
        Ok(None)
    }
}

/// A space in which a state with a failing move has no successors.
struct WithoutFailures<'a>(&'a dyn Space);

impl Space for WithoutFailures<'_> {
    fn shape(&self) -> &Shape {
        self.0.shape()
    }

    fn expand(&self, states: &[u64], out: &mut Successors) -> Result<usize> {
        let first = out.len as u32;
        let expanded = self.0.expand(states, out)?;
        if std::mem::take(&mut out.failed) {
            out.ends[expanded - 1] = if expanded > 1 { out.ends[expanded - 2] } else { first };
            out.len = out.ends[expanded - 1] as usize;
        }
        Ok(expanded)
    }

    fn find_goal(&self, states: &[u64]) -> Result<Option<usize>> {
        self.0.find_goal(states)
    }
}
