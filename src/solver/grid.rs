//! Hands a case to the search over lattices, if its table is one.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use super::Stats;
use super::context::Context;
use super::walk::try_moves;
use crate::compile::Grid;
use crate::eval::{self, Solution};
use crate::limits::Budget;
use crate::problem::{Result, Suspect};
use crate::search::lattice::{Outcome, Query, Route, Searcher, Terms};
use crate::search::{FastPath, Layer};

const AUDITED_STEPS: usize = 16;

/// The searcher of the last lattice, which later cases are likely to share.
#[derive(Default)]
pub(super) struct Grids {
    last: Option<(Arc<Grid>, Option<Searcher>)>,
    terms: Terms,
    query: Query,
}

/// A case that is ready for the grid engines. Its methods give `None` where those decline it.
pub(super) struct GridSearch<'a> {
    context: Context<'a>,
    grid: &'a Grid,
    searcher: &'a mut Searcher,
    query: &'a Query,
}

impl Grids {
    pub(super) fn search<'a>(&'a mut self, context: Context<'a>) -> Option<GridSearch<'a>> {
        let Context { job, table, starts, .. } = context;
        let grid = table.grid(starts, &mut self.query, job.plan.eager)?;
        let threads = if job.plan.forbidden.contains(FastPath::Threads) { 1 } else { job.plan.threads() };
        let terms = Terms { only: job.plan.lattice_engine, threads, eager: job.plan.eager };
        // A searcher keeps to the terms that it was made for.
        let has_same_terms = std::mem::replace(&mut self.terms, terms) == terms;
        self.last.take_if(|(last, _)| !(has_same_terms && Arc::ptr_eq(last, grid)));
        let fresh = || (grid.clone(), Searcher::new(grid.lattice.clone(), terms));
        let searcher = self.last.get_or_insert_with(fresh).1.as_mut()?;
        Some(GridSearch { context, grid, searcher, query: &self.query })
    }
}

impl GridSearch<'_> {
    /// The least cost, and the solution if it is wanted.
    pub(super) fn solve(&mut self, wants_solution: bool) -> Result<Option<(Option<u64>, Option<Solution>)>> {
        if !wants_solution {
            return Ok(match self.searcher.cost(self.query, self.context.job.budget)? {
                Outcome::Solved(cost) => Some((Some(cost), None)),
                Outcome::Unsolvable => Some((None, None)),
                Outcome::Declined => None,
            });
        }
        let Some(choices) = &self.grid.choices else { return Ok(None) };
        let Route { cost, start, runs, end } = match self.searcher.route(self.query, self.context.job.budget)? {
            Outcome::Solved(route) => route,
            Outcome::Unsolvable => return Ok(Some((None, None))),
            Outcome::Declined => return Ok(None),
        };
        let (start, end) = (self.context.start_states[start].clone(), self.context.table.state_at(self.grid, end));
        let mut solution = Solution { start, end, cost, ..Solution::default() };
        let length = runs.iter().map(|run| usize::from(run.times)).sum();
        self.context.job.budget.reserve(length)?;
        let mut numbers = vec![None; choices.len()];
        for run in runs {
            let tag = self.grid.lattice.steps[usize::from(run.step)].tag;
            let number = *numbers[tag].get_or_insert_with(|| {
                solution.choices.push(choices[tag].clone());
                solution.choices.len() as u32 - 1
            });
            solution.moves.repeat(number, run.times.into());
        }
        Ok(Some((Some(cost), Some(solution))))
    }

    pub(super) fn census(
        &mut self,
        depth: Option<u64>,
        report: &mut dyn FnMut(Layer) -> Result<()>,
    ) -> Result<Option<()>> {
        let mut report = |cost, count| report(Layer { cost, count, ..Layer::default() });
        let done = self.searcher.census(
            &self.query.starts,
            depth.unwrap_or(u64::MAX),
            self.context.job.budget,
            &mut report,
        )?;
        Ok(done.then_some(()))
    }

    /// The run-time check of the lattice: on a walk from a start, it must agree with the evaluator.
    pub(super) fn audit(&self, budget: &Budget) -> Result<()> {
        let Some(&(mut site)) = self.query.starts.first() else { return Ok(()) };
        let mut machine = self.context.job.case.machine(budget);
        for step in 0..AUDITED_STEPS {
            let (state, mut expected) = (self.context.table.state_at(self.grid, site), vec![]);
            try_moves::<()>(&mut machine, &state, |_, outcome| {
                if let eval::Outcome::Taken { state, cost, .. } = outcome {
                    expected.push((state.clone(), cost));
                }
                Ok(Continue(()))
            })?;
            let exits: Vec<_> = self.grid.lattice.exits(site).collect();
            let found = exits.iter().map(|&(site, cost)| (self.context.table.state_at(self.grid, site), cost));
            let agrees = found.eq(expected) && self.query.is_goal(site) == machine.is_goal(&state)?;
            Suspect::GridEngines.unless(agrees, "the grid's steps differ from the evaluator's moves")?;
            let Some(next) = exits.get((step * step + site.row + site.column) % exits.len().max(1)) else { break };
            site = next.0;
            budget.poll()?;
        }
        Ok(())
    }

    pub(super) fn bytes(&self) -> u64 {
        self.searcher.stats().bytes as u64
    }

    pub(super) fn record(&self, stats: &mut Stats) {
        let search = self.searcher.stats();
        (stats.engine, stats.fast_paths) = ("native", vec![search.kind.name()]);
        stats.fast_paths.extend((search.threads > 1).then_some(FastPath::Threads.name()));
        stats.threads = search.threads;
        (stats.stored, stats.expanded) = (search.states, Some(search.states));
        stats.bytes_per_state = Some(search.bytes as f64 / search.states.max(1) as f64);
    }
}
