//! Searches of the whole reachable space.

use std::cell::RefCell;

use serde::Serialize;

use super::lattice::{Case, OnLattice};
use super::strategy::Search;
use super::{Job, Searched, Solver, Stats, order};
use crate::eval::State;
use crate::limits::EXPLORING;
use crate::problem::Result;
use crate::search::{Census, Layer, Outcome, Space, Want};

/// The states at one cost from the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Level {
    pub distance: u64,
    pub states: u64,
    pub goals: u64,
    /// States in which no move is legal.
    pub dead_ends: u64,
}

impl Level {
    /// Adds a farther level to a running total.
    pub fn absorb(&mut self, farther: Level) {
        self.distance = farther.distance;
        self.states += farther.states;
        self.goals += farther.goals;
        self.dead_ends += farther.dead_ends;
    }
}

impl Solver {
    /// Reports each level once, as soon as it is done. Goals end nothing.
    pub fn explore(&mut self, job: &Job, census: Census, mut report: impl FnMut(Level) -> Result<()>) -> Result<Stats> {
        // A search that starts again on another engine goes over the first levels twice.
        let mut reported = None;
        let report = RefCell::new(|&Layer { cost, count, goals, dead_ends, .. }: &Layer| {
            if reported >= Some(cost) {
                return Ok(());
            }
            reported = Some(cost);
            report(Level { distance: cost, states: count, goals, dead_ends })
        });
        let run = |search: &mut Search| {
            let report = &mut *report.borrow_mut();
            search.searcher.explore(search.space, search.starts, census, &search.options, job.budget, report)
        };
        let mut count = |case: &mut Case| case.census(census.depth, &mut *report.borrow_mut());
        let on_lattice = (!census.ends && !census.states).then_some(&mut count as OnLattice<()>);
        Ok(self.search_any(job, EXPLORING, Want::Cost, on_lattice, run, |_, _| Ok(()))?.stats)
    }

    /// Up to `most` reachable states with their least cost to a goal, the farthest first, and then in ascending order.
    pub fn hardest(&mut self, job: &Job, most: usize) -> Result<Searched<Vec<(u64, State)>>> {
        let mut found = Vec::new();
        let run = |search: &mut Search| {
            let Search { table, space, starts, options, .. } = *search;
            let Some(layers) = search.searcher.hardest(space, starts, most, &options, job.budget)? else {
                return Ok(Outcome::Failure);
            };
            let machine = job.machine();
            found.clear();
            for (cost, states) in layers {
                let states = order::ascending(job, table, &states)?;
                let states = states.chunks_exact(table.words()).take(most - found.len());
                found.extend(states.map(|state| (cost, machine.canonical(table.decode(state)))));
            }
            Ok(Outcome::Exhausted)
        };
        let stats = self.search(job, EXPLORING, Want::Cost, run, |_, _| Ok(()))?.stats;
        Ok(Searched { cost: None, found, stats })
    }
}
