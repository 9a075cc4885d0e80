//! Traces the route from the costs that the bucket engine settled.
//!
//! A step is *tight* if it costs just the difference between its ends. A breadth-first search back from the nearest
//! goals, over tight steps alone, meets only states on cheapest routes, in the order of the moves that they have left.

use rustc_hash::FxHashMap;

use super::{Buckets, MAX_BUCKET_STEP};
use crate::search::lattice::masks::moved;
use crate::search::lattice::{Lattice, Query, Route, Site};
use crate::search::pages::Pages;
use crate::{limits::Budget, problem::Result};

/// The mark of a goal. Any other state's mark is one more than the position of the first step of its route.
const ARRIVED: u16 = u16::MAX;
const STATES_A_POLL: usize = 1024;

impl Buckets {
    /// The route of the last search, which must have been traced and have reached a goal that is no start, at `cost`.
    /// Gives None if there is too little memory.
    pub(crate) fn route(&self, lattice: &Lattice, query: &Query, cost: u64, budget: &Budget) -> Result<Option<Route>> {
        let plan = self.plan.as_ref().expect("a search has run");
        let (mut marks, states) = (Pages::<u16>::default(), lattice.rows * lattice.columns * lattice.planes);
        if !budget.affords(states * size_of::<u16>()) {
            return Ok(None);
        }
        marks.reset(states, true, budget)?;
        let number = |site: Site| (site.row * lattice.columns + site.column) * lattice.planes + site.plane;
        let starts: FxHashMap<Site, usize> =
            query.starts.iter().copied().enumerate().rev().map(|(n, s)| (s, n)).collect();

        // For each plane, the states that have the same number of moves left, with their costs.
        let (mut level, mut next) = (vec![vec![]; lattice.planes], vec![vec![]; lattice.planes]);
        for &reached in &self.reached {
            let (row, column) = plan.layout.place(reached as usize);
            for site in (0..lattice.planes).map(|plane| Site { plane, row, column }) {
                if plan.slot(site) == Some(reached as usize) && query.is_goal(site) {
                    marks[number(site)] = ARRIVED;
                    level[site.plane].push((site, cost));
                }
            }
        }
        let mut first_start = None;
        while first_start.is_none() {
            assert!(level.iter().any(|states| !states.is_empty()), "a settled state has a tight step into it");
            // Steps go in written order, so the first to mark a state is the one to take.
            for (mark, step) in (1..).zip(&lattice.steps) {
                for (nth, &(end, cost)) in level[step.to].iter().enumerate() {
                    if nth % STATES_A_POLL == 0 {
                        budget.poll()?;
                    }
                    let (row, column) = moved(end.row, end.column, (-step.shift.0, -step.shift.1));
                    let site = Site { plane: step.from, row, column };
                    if row >= lattice.rows || column >= lattice.columns {
                        continue;
                    }
                    let start = (cost <= MAX_BUCKET_STEP).then(|| starts.get(&site).copied()).flatten();
                    let settled = || u64::from(self.costs[plan.slot(site)?]).checked_sub(1);
                    let Some(before) = start.map(|_| 0).or_else(settled).filter(|&before| before <= cost) else {
                        continue;
                    };
                    if step.cost_at(row, column) == Some(cost - before) && marks[number(site)] == 0 {
                        marks[number(site)] = mark;
                        next[site.plane].push((site, before));
                        first_start = first_start.into_iter().chain(start).min();
                    }
                }
            }
            std::mem::swap(&mut level, &mut next);
            next.iter_mut().for_each(Vec::clear);
        }
        Ok(first_start.map(|start| {
            let mut route = Route::new(cost, start, query.starts[start]);
            while marks[number(route.end)] != ARRIVED {
                let position = usize::from(marks[number(route.end)]) - 1;
                route.push(position, &lattice.steps[position], 1);
            }
            route
        }))
    }
}
