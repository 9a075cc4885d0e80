//! The searches of one case on one tier.

use std::time::{Duration, Instant};

use super::context::Context;
use super::grid::{GridSearch, Grids};
use super::portfolio::Portfolio;
use super::shortcuts::{PatternCache, Shortcuts};
use super::{Method, Stats, walk};
use crate::limits::Budget;
use crate::problem::{Cause, Problem, Result};
use crate::search::{self, Census, Layer, Routes, Sample, Sampled, Status, Task, Want, WithoutGoals, lost_route};

/// A template makes this many successors in about twice the time that compiling a case can take.
const TEMPLATE_WORK: u64 = 120_000;

/// What runs the moves. All but the last give up on a large search.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tier {
    /// Machine code that many small cases share.
    Template,
    /// The evaluator, for this long.
    Trial(Duration),
    /// A grid engine or the case's own machine code, as far as the plan and the puzzle allow.
    Final,
}

pub(super) struct Session<'a> {
    pub context: Context<'a>,
    pub tier: Tier,
    pub phase: &'static str,
    pub portfolio: Portfolio<'a>,
    pub grids: &'a mut Grids,
    pub patterns: &'a PatternCache,
    pub stats: &'a mut Stats,
    /// The start of the time that is not yet added to `stats`.
    pub clock: Instant,
    /// The most memory that a search has held, and whether shortcuts held more.
    pub bytes: u64,
    pub held_shortcuts: bool,
}

impl Session<'_> {
    /// Asks the grid engines. `None` if the case is no walk on a grid, or if the grid engines decline it.
    pub(super) fn on_grid<T>(&mut self, ask: impl FnOnce(&mut GridSearch) -> Result<Option<T>>) -> Result<Option<T>> {
        let job = self.context.job;
        let may_use = self.tier == Tier::Final && !job.plan.without_lattice;
        let Some(mut grid) = may_use.then(|| self.grids.search(self.context)).flatten() else { return Ok(None) };
        self.stats.seconds.compile += lap(&mut self.clock);
        job.budget.enter(self.phase);
        let found = ask(&mut grid);
        self.stats.seconds.search += lap(&mut self.clock);
        self.bytes = self.bytes.max(grid.bytes());
        let Some(found) = found? else { return Ok(None) };
        grid.record(self.stats);
        job.budget.audit(job.plan.eager, |budget| grid.audit(budget)).map(|()| Some(found))
    }

    /// The least cost of a solution, if there is one. A failing move is an error.
    pub(super) fn find(&mut self, want: Want) -> Result<Option<u64>> {
        let (context, patterns) = (self.context, self.patterns);
        let is_plain = matches!(context.job.plan.method, Method::Bfs | Method::Reference);
        let status = if is_plain || self.tier != Tier::Final || want == Want::CheapestRoutes {
            self.search(want, |session, task, work| session.portfolio.run_forward(task, work))?
        } else {
            self.search(want, |session, task, _| {
                let mut shortcuts = Shortcuts::new(context, patterns);
                let ended = session.portfolio.run(task, &mut shortcuts);
                shortcuts.record(session.portfolio.winner(), session.stats);
                session.held_shortcuts = shortcuts.holds_memory();
                ended
            })?
        };
        match status {
            Status::Goal(cost) => Ok(Some(cost)),
            Status::Failure if want == Want::Cost => self.find(Want::BestRoutes),
            Status::Failure => Err(walk::first_failure(context, self.routes(want)?)?),
            _ => Ok(None),
        }
    }

    /// The routes to what the last search ended at. Ask only once.
    pub(super) fn routes(&mut self, want: Want) -> Result<&mut dyn Routes> {
        self.context.job.budget.enter("tracing the solution");
        let (winner, task) = (self.portfolio.winner(), self.task(self.context.table, want));
        self.portfolio.searches.get(winner).routes(&task)
    }

    pub(super) fn explore(&mut self, census: Census, report: &mut dyn FnMut(Layer) -> Result<()>) -> Result<()> {
        self.search_all(|task, work| search::explore(task, census, work, report))
    }

    /// Runs a search that goes past goals. Should it meet a failing move, another finds the nearest, for the error.
    pub(super) fn search_all(&mut self, run: impl FnOnce(&Task, u64) -> Result<(Status, search::Stats)>) -> Result<()> {
        let status = self.search(Want::Cost, |session, task, work| {
            let (status, figures) = run(task, work)?;
            session.stats.record(session.context.table, &figures);
            Ok(status)
        })?;
        if status != Status::Failure {
            return Ok(());
        }
        let forward = |session: &mut Self, task: &Task, work| {
            session.portfolio.run_forward(&Task { forward: &WithoutGoals(task.forward), ..*task }, work)
        };
        match self.search(Want::BestRoutes, forward)? {
            Status::Failure => Err(walk::first_failure(self.context, self.routes(Want::BestRoutes)?)?),
            _ => Err(lost_route()),
        }
    }

    /// Gives `run` the task, with its run-time checks, and the work that the tier allows. If that or the tier's time
    /// runs out, the error has `Cause::TierUp`.
    fn search(&mut self, want: Want, run: impl FnOnce(&mut Self, &Task, u64) -> Result<Status>) -> Result<Status> {
        let Context { job, table, .. } = self.context;
        // This makes the machine code, whose time is not the search's.
        table.is_native();
        self.stats.seconds.compile += lap(&mut self.clock);
        job.budget.enter(self.phase);
        let check = &|sample: Sample, budget: &Budget| table.audit(sample, budget);
        let sampled = Sampled { space: table, check, budget: job.budget, eager: job.plan.eager };
        let task = &Task { forward: &sampled, ..self.task(table, want) };
        let status = match self.tier {
            Tier::Template => run(self, task, TEMPLATE_WORK),
            Tier::Trial(time) => {
                job.budget.attempt(time, || run(self, task, u64::MAX)).map(|it| it.unwrap_or(Status::Paused))
            }
            Tier::Final => run(self, task, u64::MAX),
        };
        self.stats.seconds.search += lap(&mut self.clock);
        match status? {
            Status::Paused => Err(Problem::limit("the search is too large for its tier").caused_by(Cause::TierUp)),
            status => Ok(status),
        }
    }

    fn task<'t>(&self, space: &'t dyn search::Space, want: Want) -> Task<'t>
    where
        Self: 't,
    {
        let mut task = self.context.task(space, want);
        task.options.threads = if self.tier == Tier::Final { self.context.job.plan.threads() } else { 1 };
        task
    }

    /// Brings the statistics up to date, however the session ended.
    pub(super) fn finish(&mut self) {
        self.stats.seconds.walk += lap(&mut self.clock);
        let stats = self.portfolio.stats();
        self.bytes = self.bytes.max(stats.bytes);
        if stats.threads > 0 {
            self.stats.record(self.context.table, &stats);
        }
    }
}

fn lap(clock: &mut Instant) -> Duration {
    let now = Instant::now();
    now - std::mem::replace(clock, now)
}
