//! The entry points of the search over a lattice, and the choice of engine.

use super::buckets::Buckets;
use super::engine::{Census, End, Monitor};
use super::masks::all_hold;
use super::queue::Queue;
use super::rules::{self, Direction, Rules};
use super::windows::Windows;
use super::{Kind, Lattice, Query, Route, Site, Terms, Test};
use crate::{limits::Budget, problem::Result};

/// With at most this many states, and no step costlier than `MAX_STEP_COST`, a route's cost can't overflow.
const MOST_STATES: usize = 1 << 34;
const MAX_STEP_COST: u64 = 1 << 28;
const LONGEST_SIDE: usize = 1 << 29;
/// The work, for each step of each state, at which windows are no faster than the next best search: the queue if all
/// steps cost the same, and otherwise the buckets.
const MOST_WORK: u64 = 12;
const MOST_WORK_WITH_COSTS: u64 = 40;

/// Answers one query after another on one lattice.
pub(crate) struct Searcher {
    pub(super) lattice: Lattice,
    pub(super) exits: Vec<Vec<usize>>,
    pub(super) floor: Vec<Test>,
    /// The average number of moves from a plane. Steps that differ only in their tests and effects are one move.
    moves: u64,
    is_uniform: bool,
    has_cell_costs: bool,
    pub(super) terms: Terms,
    /// A window engine for each `Direction`.
    windows: [LazyEngine<Windows>; 3],
    queue: LazyEngine<Queue>,
    buckets: Buckets,
    stats: Stats,
}

/// An engine that is made when it is first needed, and is not made again once it has declined.
struct LazyEngine<T> {
    engine: Option<T>,
    is_tried: bool,
}

impl<T> LazyEngine<T> {
    const UNTRIED: Self = Self { engine: None, is_tried: false };

    fn get_or_make(&mut self, make: impl FnOnce() -> Option<T>) -> Option<&mut T> {
        if !std::mem::replace(&mut self.is_tried, true) {
            self.engine = make();
        }
        self.engine.as_mut()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome<T> {
    Solved(T),
    Unsolvable,
    /// Another kind of search would do better, or need less memory.
    Declined,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stats {
    pub kind: Kind,
    pub states: u64,
    pub bytes: usize,
    pub threads: usize,
}

impl Searcher {
    pub(crate) fn new(lattice: Lattice, terms: Terms) -> Option<Self> {
        let size = lattice.rows.checked_mul(lattice.columns)?.checked_mul(lattice.planes)?;
        let fits = (1..=MOST_STATES).contains(&size)
            && lattice.rows.max(lattice.columns) <= LONGEST_SIDE
            && lattice.steps.len() < u16::MAX.into()
            && lattice.steps.iter().all(|step| step.cost <= MAX_STEP_COST);
        fits.then(|| {
            let (exits, floor) = (rules::exits(&lattice), lattice.floor());
            let moves = lattice.steps.chunk_by(|a, b| (a.from, a.shift, a.tag) == (b.from, b.shift, b.tag)).count();
            let moves = moves.div_ceil(lattice.planes) as u64;
            let live = || exits.iter().flatten().map(|&position| &lattice.steps[position]);
            let has_cell_costs = live().any(|step| !step.cell_costs.is_empty());
            let is_uniform = !has_cell_costs && live().zip(live().skip(1)).all(|(a, b)| a.cost == b.cost);
            let (windows, queue) = ([LazyEngine::UNTRIED; 3], LazyEngine::UNTRIED);
            let (buckets, stats) = Default::default();
            Self { lattice, exits, floor, moves, is_uniform, has_cell_costs, terms, windows, queue, buckets, stats }
        })
    }

    /// The figures of the last search.
    pub(crate) fn stats(&self) -> Stats {
        self.stats
    }

    pub(crate) fn cost(&mut self, query: &Query, budget: &Budget) -> Result<Outcome<u64>> {
        Ok(match self.run(Direction::Forward, query, None, budget)? {
            End::Reached { cost, .. } => Outcome::Solved(cost),
            End::Exhausted => Outcome::Unsolvable,
            End::GaveUp => Outcome::Declined,
        })
    }

    pub(crate) fn route(&mut self, query: &Query, budget: &Budget) -> Result<Outcome<Route>> {
        let direction = if self.is_uniform { Direction::Backward } else { Direction::ForwardTraced };
        let (cost, moves, start) = match self.run(direction, query, None, budget)? {
            End::Reached { cost, moves, start } => (cost, moves, start),
            End::Exhausted => return Ok(Outcome::Unsolvable),
            End::GaveUp => return Ok(Outcome::Declined),
        };
        if cost == 0
            && let Some(start) = query.starts.iter().position(|&start| query.is_goal(start))
        {
            return Ok(Outcome::Solved(Route::new(cost, start, query.starts[start])));
        }
        let Self { lattice, exits, .. } = &*self;
        let route = match (self.stats.kind, &self.windows[direction as usize].engine, &self.queue.engine) {
            (Kind::Windows, Some(windows), _) if self.is_uniform => {
                let mut route = Route::new(cost, start, query.starts[start]);
                for _ in 0..moves {
                    let exits = &exits[route.end.plane];
                    let position = exits[windows.first_note(route.end).unwrap_or(exits.len() - 1)];
                    route.push(position, &lattice.steps[position], 1);
                }
                Some(route)
            }
            (Kind::Windows, Some(windows), _) => self.route_by_tight_edges(windows, query, cost, budget)?,
            (Kind::Queue, _, Some(queue)) => Some(queue.route(query, cost, exits, &lattice.steps)),
            _ => self.buckets.route(lattice, query, cost, budget)?,
        };
        Ok(route.map_or(Outcome::Declined, Outcome::Solved))
    }

    /// Reports each cost up to `depth` at which there are states, and their number. Gives false if the engines decline,
    /// which they may do after some reports.
    pub(crate) fn census(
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

    /// Tries windows first, as they soon show whether they pay. The other engines always search forward.
    fn run(&mut self, direction: Direction, query: &Query, census: Option<Census>, budget: &Budget) -> Result<End> {
        let Self { lattice, exits, floor, terms, moves, is_uniform, .. } = self;
        if !query.starts.iter().all(|start| all_hold(floor, start.row, start.column)) {
            return Ok(End::GaveUp);
        }
        let (mut monitor, is_traced) = (Monitor::new(budget, census), direction != Direction::Forward);
        let may_use = |kind| terms.only.unwrap_or(kind) == kind;
        let rules = |direction| Rules::new(lattice, exits, floor, direction);
        let slot = &mut self.windows[direction as usize];
        if may_use(Kind::Windows)
            && !self.has_cell_costs
            && let Some(windows) = slot.get_or_make(|| Windows::new(rules(direction), *terms, budget))
        {
            let each = if *is_uniform { MOST_WORK } else { MOST_WORK_WITH_COSTS };
            monitor.begin(terms.only.is_none().then_some(each * *moves));
            let end = windows.run(query, &mut monitor)?;
            self.stats =
                Stats { kind: Kind::Windows, states: monitor.states, bytes: windows.bytes(), threads: windows.threads };
            if !matches!(end, End::GaveUp) {
                return Ok(end);
            }
            slot.engine = None;
        }
        let (kind, end, bytes) = if !*is_uniform && monitor.census.is_none() && may_use(Kind::Buckets) {
            let end = self.buckets.run((lattice, exits, floor), query, is_traced, &mut monitor)?;
            (Kind::Buckets, end, self.buckets.bytes())
        } else if *is_uniform
            && may_use(Kind::Queue)
            && let Some(queue) = self.queue.get_or_make(|| Queue::new(rules(Direction::Forward), budget))
        {
            monitor.begin(None);
            (Kind::Queue, queue.run(query, is_traced, &mut monitor)?, queue.bytes())
        } else {
            return Ok(End::GaveUp);
        };
        self.stats = Stats { kind, states: monitor.states, bytes, threads: 1 };
        Ok(end)
    }
}
