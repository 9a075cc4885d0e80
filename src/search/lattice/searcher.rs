//! The entry points of the search over a lattice, and the choice of engine.

use super::buckets::Buckets;
use super::engine::{Census, End, Watch};
use super::queue::Queue;
use super::rules::{self, Direction, Rules};
use super::windows::Windows;
use super::{Lattice, Query, Route, Site, Test};
use crate::{limits::Budget, problem::Result};

/// With no more states than this, and no dearer steps, a route's cost can't overflow.
const MOST_STATES: usize = 1 << 34;
const DEAREST_STEP: u64 = 1 << 28;
const LONGEST_SIDE: usize = 1 << 29;
/// The work, for each step of each state, at which windows are no faster than the next best search: the queue if all
/// steps cost the same, and otherwise one that knows nothing of grids.
const PATIENCE: u64 = 12;
const PATIENCE_WITH_COSTS: u64 = 60;

/// Answers one query after another on one lattice.
pub struct Searcher {
    lattice: Lattice,
    exits: Vec<Vec<usize>>,
    floor: Vec<Test>,
    /// From a plane, on average. Steps that differ only in their tests and effects are one move.
    moves: u64,
    is_uniform: bool,
    /// The only engine to use, whether or not it pays.
    only: Option<Kind>,
    /// For each direction. An engine is made when it is first needed, and is None once it has declined.
    windows: [Option<Option<Windows>>; 2],
    queue: Option<Option<Queue>>,
    /// The only engine for a lattice with tolls, and for no other.
    buckets: Option<Buckets>,
    stats: Stats,
}

/// An engine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Windows,
    Queue,
    Buckets,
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
    pub kind: Kind,
    pub states: u64,
    pub bytes: usize,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Windows => "grid windows",
            Self::Queue => "grid queue",
            Self::Buckets => "grid buckets",
        }
    }
}

impl Searcher {
    pub fn new(lattice: Lattice, only: Option<Kind>) -> Option<Self> {
        let states = lattice.rows.checked_mul(lattice.columns)?.checked_mul(lattice.planes)?;
        let fits = (1..=MOST_STATES).contains(&states)
            && lattice.rows.max(lattice.columns) <= LONGEST_SIDE
            && u16::try_from(lattice.steps.len()).is_ok()
            && lattice.steps.iter().all(|step| step.cost <= DEAREST_STEP);
        fits.then(|| {
            let (exits, floor) = (rules::exits(&lattice), lattice.floor());
            let moves = lattice.steps.chunk_by(|a, b| (a.from, a.shift, a.tag) == (b.from, b.shift, b.tag)).count();
            let moves = moves.div_ceil(lattice.planes) as u64;
            let is_uniform = lattice.steps.iter().all(|step| step.cost == lattice.steps[0].cost);
            let buckets = lattice.steps.iter().any(|step| !step.tolls.is_empty()).then(Buckets::default);
            Self {
                lattice,
                exits,
                floor,
                moves,
                is_uniform,
                only,
                windows: [None, None],
                queue: None,
                buckets,
                stats: Stats::default(),
            }
        })
    }

    /// Of the last search.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    pub fn cost(&mut self, query: &Query, budget: &Budget) -> Result<Outcome<u64>> {
        Ok(match self.run(Direction::Forward, query, None, budget)? {
            End::Reached { cost, .. } => Outcome::Solved(cost),
            End::Exhausted => Outcome::Unsolvable,
            End::GaveUp => Outcome::Declined,
        })
    }

    pub fn route(&mut self, query: &Query, budget: &Budget) -> Result<Outcome<Route>> {
        let (cost, moves, start) = match self.run(Direction::Backward, query, None, budget)? {
            End::Reached { cost, moves, start } => (cost, moves, start),
            End::Exhausted => return Ok(Outcome::Unsolvable),
            End::GaveUp => return Ok(Outcome::Declined),
        };
        let (exits, steps) = (&self.exits, &self.lattice.steps);
        Ok(Outcome::Solved(match (&self.windows[Direction::Backward as usize], &self.queue) {
            (Some(Some(windows)), _) => {
                let mut route = Route::new(cost, start, query.starts[start]);
                for _ in 0..moves {
                    let exits = &exits[route.end.plane];
                    let position = exits[windows.first_note(route.end).unwrap_or(exits.len() - 1)];
                    route.push(position, &steps[position], 1);
                }
                route
            }
            (_, Some(Some(queue))) => queue.route(query, cost, exits, steps),
            _ => unreachable!("an engine reached the goal"),
        }))
    }

    /// Reports each cost up to `depth` at which there are states, and their number. False if it declines,
    /// which it may do after some reports.
    pub fn census(
        &mut self,
        starts: &[Site],
        depth: u64,
        budget: &Budget,
        report: &mut dyn FnMut(u64, u64) -> Result<()>,
    ) -> Result<bool> {
        // With free steps, several levels have one cost. An engine that takes over repeats the levels before it.
        let (mut unreported, mut levels): (Option<(u64, u64)>, u64) = (None, 0);
        let mut add_up = |level, cost, count| {
            if level == levels {
                levels += 1;
                if let Some((cost, count)) = unreported.take_if(|&mut (earlier, _)| earlier != cost) {
                    report(cost, count)?;
                }
                unreported.get_or_insert((cost, 0)).1 += count;
            }
            Ok(cost <= depth)
        };
        let query = Query { starts: starts.to_vec(), goals: vec![] };
        if let End::GaveUp = self.run(Direction::Forward, &query, Some(&mut add_up), budget)? {
            return Ok(false);
        }
        if let Some((cost, count)) = unreported.filter(|&(cost, _)| cost <= depth) {
            report(cost, count)?;
        }
        Ok(true)
    }

    /// Windows go first, as they soon show whether they pay. They search backward for a route, and the queue never does.
    fn run(&mut self, direction: Direction, query: &Query, census: Option<Census>, budget: &Budget) -> Result<End> {
        let Self { lattice, exits, floor, only, moves, is_uniform, .. } = self;
        if !query.starts.iter().all(|start| floor.iter().all(|test| test.holds(start.row, start.column))) {
            return Ok(End::GaveUp);
        }
        let mut watch = Watch::new(budget, census);
        if let Some(buckets) = &mut self.buckets {
            if direction == Direction::Backward || watch.census.is_some() {
                return Ok(End::GaveUp);
            }
            let end = buckets.run((lattice, exits, floor), query, &mut watch)?;
            self.stats = Stats { kind: Kind::Buckets, states: watch.states, bytes: buckets.bytes() };
            return Ok(end);
        }
        let rules =
            |kind, direction| (only.unwrap_or(kind) == kind).then(|| Rules::new(lattice, exits, floor, direction));
        let slot = &mut self.windows[direction as usize];
        if let Some(windows) = slot.get_or_insert_with(|| Windows::new(rules(Kind::Windows, direction)?, budget)) {
            let each = if *is_uniform { PATIENCE } else { PATIENCE_WITH_COSTS };
            watch.begin(only.is_none().then_some(each * *moves));
            let end = windows.run(query, &mut watch)?;
            self.stats = Stats { kind: Kind::Windows, states: watch.states, bytes: windows.bytes() };
            if !matches!(end, End::GaveUp) {
                return Ok(end);
            }
            *slot = Some(None);
        }
        let queue = self.queue.get_or_insert_with(|| Queue::new(rules(Kind::Queue, Direction::Forward)?, budget));
        let Some(queue) = queue else { return Ok(End::GaveUp) };
        watch.begin(None);
        let end = queue.run(query, direction == Direction::Backward, &mut watch)?;
        self.stats = Stats { kind: Kind::Queue, states: watch.states, bytes: queue.bytes() };
        Ok(end)
    }
}
