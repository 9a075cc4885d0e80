//! The engine for narrow frontiers: breadth-first search, one state at a time, over a bit for each state.
//!
//! Walls and the margin count as seen, so a step is an addition and a test. The queue keeps the written order, so the
//! first arrival at a state is the end of its first route.

mod batch;
mod layout;
mod parents;

use self::batch::{Batch, Goals, Steps};
use self::layout::QueueLayout;
use self::parents::ParentBits;
use super::engine::{End, Monitor};
use super::rules::Rules;
use super::{Goal, LatticeStep, Query, Route, Test};
use crate::{limits::Budget, problem::Result};

/// The least room in the queue's buffer, and so about the fewest states between two polls of the budget.
const BATCH: usize = 1 << 12;
/// If levels keep their size for this many in a row, the processor can probably predict which steps succeed.
const REGULAR: u64 = 16;
const WORK_OF_A_STATE: u64 = 64;

pub(super) struct Queue {
    floor: Vec<Test>,
    layout: QueueLayout,
    /// Every step costs this much.
    cost: u64,
    steps: Steps,
    buffer: Vec<u32>,
    /// The position in the query of each start that is no repeat.
    starts: Vec<usize>,
    goals: Goals,
    parents: ParentBits,
    /// How many states came before the goal in the queue, and how many it has held.
    end: (u64, u64),
}

impl Queue {
    /// All steps must cost the same. Gives None if the lattice is too large, or a plane has more than 64 steps.
    pub(super) fn new(rules: Rules, budget: &Budget) -> Option<Self> {
        let (layout, cost) = (QueueLayout::new(&rules)?, rules.edges.first()?.cost);
        let exits = || rules.edges.chunk_by(|a, b| a.from == b.from);
        let (width, cells) = (exits().map(<[_]>::len).max()?, layout.cell_words());
        let mask_words = if rules.masks.is_empty() { 0 } else { (1 + rules.masks.len()) * cells };
        let bytes = ((cells << layout.plane_bits) + mask_words) * size_of::<u64>();
        if width > 64 || !budget.affords(bytes) {
            return None;
        }
        let (mut deltas, mut guards) = (vec![0; width << layout.plane_bits], vec![0; width << layout.plane_bits]);
        for (rank, edge) in exits().flat_map(|edges| edges.iter().enumerate()) {
            deltas[edge.from * width + rank] = layout.delta(edge);
            guards[edge.from * width + rank] = edge.mask.map_or(0, |mask| (1 + mask) * cells);
        }
        guards.retain(|_| mask_words > 0);
        let mut masks = vec![u64::MAX; mask_words];
        for (tests, mask) in rules.masks.iter().zip(masks.chunks_mut(cells).skip(1)) {
            layout.fill_cells(tests, mask);
        }
        let steps = Steps::new(deltas, layout.plane_bits, layout.margin << layout.plane_bits, guards, masks);
        let (buffer, starts, goals, parents, end) = Default::default();
        Some(Self { floor: rules.floor, layout, cost, steps, buffer, starts, goals, parents, end })
    }

    pub(super) fn bytes(&self) -> usize {
        self.steps.bytes() + size_of_val(&self.goals.bits[..]) + size_of_val(&self.buffer[..]) + self.parents.bytes()
    }

    pub(super) fn run(&mut self, query: &Query, traced: bool, monitor: &mut Monitor) -> Result<End> {
        self.begin(query, monitor.budget)?;
        let (mut size, mut done, mut moves, mut regular) = (self.starts.len(), 0, 0, false);
        while size > 0 && monitor.report(moves * self.cost, size as u64)? && monitor.go_on(moves * self.cost)? {
            let room = size * (1 + self.steps.width()) + BATCH;
            if self.buffer.len() < room {
                monitor.budget.reserve((room - self.buffer.len()) * size_of::<u32>())?;
                self.buffer.resize(room, 0);
            }
            let (parents, limit) =
                (traced.then_some(&mut self.parents), if monitor.census.is_some() { 0 } else { room - 1 });
            let mut batch = Batch { goals: &self.goals, parents, level: 0..size, limit, levels: 0, changes: 0 };
            let goal = batch::run(&mut self.steps, &mut self.buffer, &mut batch, regular);
            moves += batch.levels;
            monitor.states = done + batch.level.end as u64;
            monitor.work = monitor.states * WORK_OF_A_STATE;
            if let Some(goal) = goal {
                self.end = (done + goal as u64, monitor.states);
                return Ok(End::Reached { cost: moves * self.cost, moves, start: 0 });
            }
            (size, done) = (batch.level.len(), done + batch.level.start as u64);
            regular = batch.levels > REGULAR * (batch.changes + 1);
            self.buffer.copy_within(batch.level, 0);
        }
        Ok(End::Exhausted)
    }

    fn begin(&mut self, query: &Query, budget: &Budget) -> Result<()> {
        let words = self.layout.cell_words() << self.layout.plane_bits;
        self.steps.refill(words, budget, |unseen| self.layout.fill(&self.floor, unseen))?;
        self.mark_goals(query);
        self.parents.clear();
        self.starts.clear();
        self.buffer.resize(self.buffer.len().max(query.starts.len()), 0);
        for (position, &start) in query.starts.iter().enumerate() {
            let state = self.layout.state(start);
            if self.steps.see(state) {
                self.buffer[self.starts.len()] = state;
                self.starts.push(position);
            }
        }
        Ok(())
    }

    /// The route to the goal of the last run, which must have been traced.
    pub(super) fn route(&self, query: &Query, cost: u64, exits: &[Vec<usize>], steps: &[LatticeStep]) -> Route {
        let (mut ranks, (end, total)) = (Vec::new(), self.end);
        let (mut last, mut count) = (0, 0);
        let start = self.parents.trace(self.steps.width(), (self.starts.len() as u64, total), end, |rank| {
            if rank != last || count == u16::MAX {
                ranks.push((last as u8, count));
                (last, count) = (rank, 0);
            }
            count += 1;
        });
        ranks.push((last as u8, count));
        let start = self.starts[start as usize];
        let mut route = Route::new(cost, start, query.starts[start]);
        for &(rank, mut count) in ranks.iter().rev() {
            while count > 0 {
                let position = exits[route.end.plane][usize::from(rank)];
                let step = &steps[position];
                let times = if step.from == step.to { count } else { 1 };
                route.push(position, step, times);
                count -= times;
            }
        }
        route
    }

    fn mark_goals(&mut self, query: &Query) {
        let (goals, layout, bits) = (&query.goals, &self.layout, &mut self.goals.bits);
        let bounds = |goal: &Goal| match goal {
            Goal::Site(site) => [layout.state(*site); 2],
            Goal::Region { .. } => [0, ((layout.cell_words() * 64) << layout.plane_bits) as u32 - 1],
        };
        let first = goals.iter().flat_map(bounds).min().unwrap_or(0);
        let words = goals.iter().flat_map(bounds).max().map_or(0, |last| (last - first) as usize / 64 + 1);
        bits.clear();
        bits.resize(words, 0);
        query.each_goal(layout.rectangle, |site| {
            let bit = layout.state(site) - first;
            bits[bit as usize / 64] |= 1 << (bit % 64);
        });
        self.goals.first = first;
    }
}
