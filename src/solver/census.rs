//! Searches of the whole reachable space.

use serde::Serialize;

use super::{Job, Searched, Solver, Stats, order};
use crate::eval::State;
use crate::limits::EXPLORING;
use crate::problem::Result;
use crate::search::{self, Census, Layer, Space, Status};

/// The states at one cost from the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Level {
    /// The least cost of reaching each of the states.
    pub distance: u64,
    /// How many states there are.
    pub states: u64,
    /// How many of the states are goals.
    pub goals: u64,
    /// In how many of the states no move is legal.
    pub dead_ends: u64,
}

impl Level {
    /// Adds a farther level to a running total.
    pub(crate) fn absorb(&mut self, farther: Level) {
        self.distance = farther.distance;
        self.states += farther.states;
        self.goals += farther.goals;
        self.dead_ends += farther.dead_ends;
    }
}

impl Solver {
    /// Reports each level once, as soon as it is done. Goals end nothing.
    pub(crate) fn explore(
        &mut self,
        job: &Job,
        census: Census,
        mut report: impl FnMut(Level) -> Result<()>,
    ) -> Result<Stats> {
        // A search that starts again on another engine goes over the first levels twice.
        let mut reported = None;
        let mut report = |Layer { cost, count, goals, dead_ends, .. }| {
            if reported >= Some(cost) {
                return Ok(());
            }
            reported = Some(cost);
            report(Level { distance: cost, states: count, goals, dead_ends })
        };
        let ((), stats) = self.ask(job, EXPLORING, |session| {
            let only_counts = !census.ends && !census.states;
            if only_counts && session.on_grid(|grid| grid.census(census.depth, &mut report))?.is_some() {
                return Ok(());
            }
            session.explore(census, &mut report)
        })?;
        Ok(stats)
    }

    /// Up to `most` reachable states with their least cost to a goal, the farthest first, and then in ascending order.
    pub(crate) fn hardest(&mut self, job: &Job, most: usize) -> Result<Searched<Vec<(u64, State)>>> {
        let (found, stats) = self.ask(job, EXPLORING, |session| {
            let (table, machine, mut layers, mut found) = (session.context.table, job.machine(), vec![], vec![]);
            session.search_all(|task, _| {
                let Some((farthest, stats)) = search::hardest(task, most)? else {
                    return Ok((Status::Failure, search::Stats::default()));
                };
                layers = farthest;
                Ok((Status::Exhausted, stats))
            })?;
            for Layer { cost, states, .. } in layers {
                let states = order::ascending(job, table, &states)?;
                let states = states.chunks_exact(table.words()).take(most - found.len());
                found.extend(states.map(|state| (cost, machine.canonical(table.decode(state)))));
            }
            Ok(found)
        })?;
        Ok(Searched { cost: None, found, stats })
    }
}
