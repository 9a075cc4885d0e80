//! The entry point of the search.

use super::cheapest::{Cheapest, Nearest};
use super::job::Job;
use super::levels::Levels;
use super::packed::append;
use super::routes::{Routes, Target};
use super::squeezed::Squeezed;
use super::{FastPath, FastPaths, Options, Outcome, Space, Stats, Want};
use crate::limits::Budget;
use crate::problem::Result;

/// Runs one search after another, and keeps its buffers in between.
#[derive(Default)]
pub struct Searcher {
    pub(super) levels: Levels,
    pub(super) cheapest: Cheapest,
    /// Which of the two ran last, and on what.
    by_levels: bool,
    words: usize,
    options: Options,
    pub(super) routes: Routes,
    /// What the routes are yet to be traced to, and its cost.
    pub(super) untraced: Option<(Target, u64)>,
    /// Those that neither of the two knows of.
    taken: FastPaths,
    /// Of the searches that took turns with the last one.
    pub(super) beside: Stats,
}

impl Searcher {
    /// Finds the least cost from any of `starts` to a goal.
    pub fn find(&mut self, space: &dyn Space, starts: &[u64], options: &Options, budget: &Budget) -> Result<Outcome> {
        let may_squeeze = options.work.is_none() && !options.forbidden.contains(FastPath::Lists);
        if let Some(squeezed) = may_squeeze.then(|| Squeezed::new(space, starts, options.eager)).flatten() {
            let outcome = self.find_squeezed(&squeezed, starts, options, budget);
            if !squeezed.has_overflowed() {
                return outcome;
            }
        }
        self.find_as_given(space, starts, options, budget)
    }

    /// Traces the routes at once, and leaves them as whole states.
    fn find_squeezed(
        &mut self,
        space: &Squeezed,
        starts: &[u64],
        options: &Options,
        budget: &Budget,
    ) -> Result<Outcome> {
        let outcome = self.find_as_given(space, &space.squeeze_all(starts)?, options, budget)?;
        self.taken.insert(FastPath::Lists);
        if self.untraced.is_some() {
            self.routes(space, budget)?.widen(space, budget)?;
        }
        Ok(outcome)
    }

    fn find_as_given(
        &mut self,
        space: &dyn Space,
        starts: &[u64],
        options: &Options,
        budget: &Budget,
    ) -> Result<Outcome> {
        let job = Job::new(space, *options, budget);
        // If all moves are free, a route of any length is a cheapest one, and levels would stop too soon.
        self.begin(&job, job.uniform_cost().is_some_and(|cost| cost > 0 || options.want != Want::CheapestRoutes));
        if options.want != Want::Cost {
            append(&mut self.routes.starts, starts, budget)?;
        }
        let outcome = match self.by_levels {
            true => self.levels.find(&job, starts, &mut self.routes.trail)?,
            false => self.find_cheapest(&job, starts)?,
        };
        match outcome {
            Outcome::Failure if options.want == Want::Cost => {
                return self.find_as_given(
                    space,
                    starts,
                    &Options { want: Want::BestRoutes, work: None, ..*options },
                    budget,
                );
            }
            Outcome::Failure => self.untraced = Some((Target::Failure, self.cheapest.nearest.failure.unwrap_or(0))),
            Outcome::Goal(cost) if options.want != Want::Cost => self.untraced = Some((Target::Goal, cost)),
            _ => {}
        }
        Ok(outcome)
    }

    pub(super) fn begin(&mut self, job: &Job, by_levels: bool) {
        (self.by_levels, self.words, self.options) = (by_levels, job.words, job.options);
        (self.untraced, self.taken, self.beside) = Default::default();
        self.routes.starts.clear();
        self.routes.trail.clear();
        self.routes.settled.clear();
    }

    /// Where only the cost is wanted, a failure may turn out to be none once routes are.
    fn find_cheapest(&mut self, job: &Job, starts: &[u64]) -> Result<Outcome> {
        let Some(Nearest { goal, failure }) = self.cheapest.find(job, starts, &mut self.routes.settled)? else {
            return Ok(Outcome::GaveUp);
        };
        let fails = match (goal, failure) {
            (Some(goal), Some(failure)) if goal == failure && job.options.want != Want::Cost => {
                let mut distance = |target| self.routes.trace_costs(job, target, goal).map(|()| self.routes.distance());
                distance(Target::Failure)? < distance(Target::Goal)?
            }
            (Some(goal), Some(failure)) => failure <= goal,
            (_, failure) => failure.is_some(),
        };
        Ok(if fails { Outcome::Failure } else { goal.map_or(Outcome::Exhausted, Outcome::Goal) })
    }

    /// The routes to what the last search ended at: a failure, or a goal if routes were wanted.
    pub fn routes(&mut self, space: &dyn Space, budget: &Budget) -> Result<&mut Routes> {
        let job = Job::new(space, self.options, budget);
        match self.untraced.take() {
            Some((target, _)) if self.by_levels => self.routes.trace_levels(&job, target, &mut self.taken)?,
            Some((target, cost)) => self.routes.trace_costs(&job, target, cost)?,
            None => {}
        }
        Ok(&mut self.routes)
    }

    /// Of the last search, also if it ended in an error.
    pub fn stats(&self) -> Stats {
        let mut stats = if self.by_levels { self.levels.stats(self.words) } else { self.cheapest.stats() };
        stats.bytes += (self.routes.trail.bytes() + self.routes.settled.bytes()) as u64;
        stats.add(self.beside);
        stats.add(Stats { fast_paths: self.taken, ..Stats::default() });
        stats
    }
}
