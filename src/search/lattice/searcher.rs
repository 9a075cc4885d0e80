//! The entry points of the search over a lattice.

use super::flood::{Flood, Places};
use super::kernel::{Census, End, Watch};
use super::masks::moved;
use super::plan::Plan;
use super::rules::{self, Direction, cost_of};
use super::tiling::Tiling;
use super::{Lattice, Query, Site, Test};
use crate::{limits::Budget, problem::Result};

/// With no more states than this, and no dearer steps, neither a tile's number nor a route's cost can overflow.
const MOST_STATES: usize = 1 << 34;
const DEAREST_STEP: u64 = 1 << 28;
/// A search of one state at a time does about this much of our work for each step that it tries.
const WORK_OF_A_STEP: u64 = 12;

/// Answers one query after another on one lattice.
pub struct Searcher {
    lattice: Lattice,
    exits: Vec<Vec<usize>>,
    floor: Vec<Test>,
    tiling: Tiling,
    /// For each direction, once it has been used.
    floods: [Option<Flood>; 2],
    stats: Stats,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome<T> {
    Solved(T),
    Unsolvable,
    /// Another kind of search would do better, or need less memory.
    Declined,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Stats {
    pub states: u64,
    pub bytes: usize,
}

/// The cheapest solution; of those the shortest; of those the first. It gives each move's position among the steps.
#[derive(Clone)]
pub struct Route<'a> {
    pub cost: u64,
    /// Its position among the query's starts.
    pub start: usize,
    /// Where the moves given so far lead.
    pub site: Site,
    left: usize,
    searcher: &'a Searcher,
    flood: &'a Flood,
}

impl Searcher {
    pub fn new(lattice: Lattice) -> Option<Self> {
        let states = lattice.rows.checked_mul(lattice.columns)?.checked_mul(lattice.planes)?;
        if !(1..=MOST_STATES).contains(&states) || lattice.steps.iter().any(|step| step.cost > DEAREST_STEP) {
            return None;
        }
        let (exits, floor) = (rules::exits(&lattice), rules::floor(&lattice));
        let mut shifts: Vec<_> = exits.iter().flatten().map(|&position| lattice.steps[position].shift).collect();
        shifts.sort_unstable();
        shifts.dedup();
        let tiling = Tiling::new(&lattice, &shifts, &floor);
        u32::try_from(tiling.count).ok()?;
        Some(Self { lattice, exits, floor, tiling, floods: [None, None], stats: Stats::default() })
    }

    pub fn lattice(&self) -> &Lattice {
        &self.lattice
    }

    /// Of the last search.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    pub fn cost(&mut self, query: &Query, budget: &Budget) -> Result<Outcome<u64>> {
        Ok(match self.run(Direction::Forward, query, None, budget)? {
            End::Reached(time) => Outcome::Solved(cost_of(time)),
            End::Exhausted => Outcome::Unsolvable,
            End::GaveUp => Outcome::Declined,
        })
    }

    pub fn route(&mut self, query: &Query, budget: &Budget) -> Result<Outcome<Route<'_>>> {
        Ok(match self.run(Direction::Backward, query, None, budget)? {
            End::Reached(time) => {
                let flood = self.floods[Direction::Backward as usize].as_ref().expect("it has just run");
                let start = query.starts.iter().position(|&start| flood.has_seen(start)).expect("one was reached");
                let (cost, left) = (cost_of(time), time as u64 as usize);
                Outcome::Solved(Route { cost, start, site: query.starts[start], left, searcher: self, flood })
            }
            End::Exhausted => Outcome::Unsolvable,
            End::GaveUp => Outcome::Declined,
        })
    }

    /// Reports each cost up to `depth` at which there are states, and their number. False if it declines.
    pub fn census(
        &mut self,
        starts: &[Site],
        depth: u64,
        budget: &Budget,
        report: &mut dyn FnMut(u64, u64) -> Result<()>,
    ) -> Result<bool> {
        // Free steps make several levels of one cost.
        let mut unreported: Option<(u64, u64)> = None;
        let mut add_up = |cost, count| {
            if let Some((cost, count)) = unreported.take_if(|&mut (earlier, _)| earlier != cost) {
                report(cost, count)?;
            }
            unreported.get_or_insert((cost, 0)).1 += count;
            Ok(cost <= depth)
        };
        let query = Query { starts: starts.to_vec(), goals: vec![] };
        self.run(Direction::Forward, &query, Some(&mut add_up), budget)?;
        if let Some((cost, count)) = unreported.filter(|&(cost, _)| cost <= depth) {
            report(cost, count)?;
        }
        Ok(unreported.is_some())
    }

    fn run<'a>(
        &mut self,
        direction: Direction,
        query: &Query,
        census: Option<Census<'a>>,
        budget: &'a Budget,
    ) -> Result<End> {
        let Self { lattice, exits, floor, tiling, .. } = self;
        if !query.starts.iter().all(|start| floor.iter().all(|test| test.holds(start.row, start.column))) {
            return Ok(End::GaveUp);
        }
        let flood = match &mut self.floods[direction as usize] {
            Some(flood) => flood,
            unmade => {
                let plan = Plan::new(lattice.planes, &rules::edges(lattice, exits, floor, direction), tiling);
                if !budget.affords(Flood::bytes_needed(&plan, tiling)) {
                    return Ok(End::GaveUp);
                }
                unmade.insert(Flood::new(plan, *tiling, budget)?)
            }
        };
        let steps = exits.iter().map(Vec::len).max().unwrap_or(0) as u64;
        let patience = if census.is_some() { u64::MAX } else { WORK_OF_A_STEP * steps };
        let mut watch = Watch { budget, census, patience, states: 0 };
        let (starts, goals) = (Places::Starts(&query.starts), Places::Goals(&query.goals));
        let end = match direction {
            Direction::Forward => flood.run(floor, starts, goals, &mut watch),
            Direction::Backward => flood.run(floor, goals, starts, &mut watch),
        };
        let bytes = Flood::bytes_needed(&flood.plan, tiling) + flood.frontiers.bytes();
        self.stats = Stats { states: watch.states, bytes };
        end
    }
}

impl Iterator for Route<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        self.left = self.left.checked_sub(1)?;
        let exits = &self.searcher.exits[self.site.plane];
        let position = exits[self.flood.first_note(self.site).unwrap_or(exits.len() - 1)];
        let step = &self.searcher.lattice.steps[position];
        let (row, column) = moved(self.site.row, self.site.column, step.shift);
        self.site = Site { plane: step.to, row, column };
        Some(position)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for Route<'_> {}
