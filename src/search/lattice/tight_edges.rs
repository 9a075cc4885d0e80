//! Traces the window engine's route where steps differ in cost.
//!
//! The engine's levels are then costs, and say nothing of moves. But it notes the *tight* edges, by which each state is
//! reached at its least cost. These make a lattice of their own, on which every route from a start is a cheapest one.
//! That lattice's shortest route to a nearest goal is the solution.

use std::sync::Arc;

use super::rules::{StepGroup, step_groups};
use super::windows::Windows;
use super::{Goal, Kind, Lattice, LatticeStep, Outcome, Query, Route, Searcher, Terms, Test};
use crate::{limits::Budget, problem::Result};

impl Searcher {
    /// Traces the route after `windows` have run `ForwardTraced` to a goal at `cost`. Gives None if memory is short.
    pub(super) fn route_by_tight_edges(
        &self,
        windows: &Windows,
        query: &Query,
        cost: u64,
        budget: &Budget,
    ) -> Result<Option<Route>> {
        let Self { lattice, exits, terms, .. } = self;
        let groups: Vec<StepGroup> = step_groups(lattice, exits).collect();
        if !budget.affords(groups.len() * lattice.rows * lattice.columns.div_ceil(64) * size_of::<u64>()) {
            return Ok(None);
        }
        let tight = |group: &StepGroup| {
            let step = &lattice.steps[group.steps[0]];
            let test = Test { mask: Arc::new(windows.noted(step.to, group.rank)), offset: step.shift, set: true };
            budget.poll().map(|()| LatticeStep { cost: 1, tests: vec![test], ..step.clone() })
        };
        let tight = Lattice { steps: groups.iter().map(tight).collect::<Result<_>>()?, ..*lattice };
        let nearest = Query { starts: query.starts.clone(), goals: windows.reached().map(Goal::Site).collect() };
        let Some(mut searcher) = Self::new(tight, Terms { only: Some(Kind::Windows), ..*terms }) else {
            return Ok(None);
        };
        // No tight edge need lead into a start, so starts may fail the tests that all steps share.
        searcher.floor.clear();
        // This search counts moves, so what it proves is no bound on the cost.
        let Outcome::Solved(shortest) = searcher.route(&nearest, &budget.fork())? else { return Ok(None) };
        let mut route = Route::new(cost, shortest.start, query.starts[shortest.start]);
        for group in shortest.runs.iter().flat_map(|run| (0..run.times).map(|_| groups[usize::from(run.step)])) {
            let with_cost =
                |&position: &usize| Some((lattice.steps[position].cost_at(route.end.row, route.end.column)?, position));
            let (_, position) =
                group.steps.iter().filter_map(with_cost).min().expect("a group is noted only where it is legal");
            route.push(position, &lattice.steps[position], 1);
        }
        Ok(Some(route))
    }
}
