//! A lattice's steps, restated for a search in one direction.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::masks::{Rectangle, all_hold, moved};
use super::{CellCost, Lattice, LatticeStep, Offset, Test};
use crate::search::find_or_push;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    /// Search from the starts, for the cost alone.
    Forward,
    /// Search from the goals, and note in each state the steps that begin its best routes.
    Backward,
    /// Search from the starts, and note in each state the step groups by which its cheapest routes arrive.
    ForwardTraced,
}

pub(super) struct Rules {
    pub direction: Direction,
    pub rectangle: Rectangle,
    pub planes: usize,
    pub floor: Vec<Test>,
    pub edges: Vec<Edge>,
    /// Conjunctions of tests, as seen from the cell that an edge leads to. Those of the floor are left out.
    pub masks: Vec<Vec<Test>>,
    /// How many ranks a state may have noted; see `Edge::rank`.
    pub ranks: usize,
}

/// A step, or in a backward search a step reversed.
pub(super) struct Edge {
    pub from: usize,
    pub to: usize,
    pub shift: Offset,
    pub cost: u64,
    pub mask: Option<usize>,
    /// The number that is noted in a state that this edge reaches. Going forward it is the rank of the step's group.
    /// Going backward it is the step's place among its plane's steps; the last step has none, and is the default.
    pub rank: Option<usize>,
}

impl Rules {
    pub(super) fn new(lattice: &Lattice, exits: &[Vec<usize>], floor: &[Test], direction: Direction) -> Self {
        let (mut edges, mut masks) = (vec![], vec![]);
        let mut group_ranks = step_groups(lattice, exits).flat_map(|group| group.steps.iter().map(move |_| group.rank));
        for exits in exits {
            for (rank, &position) in exits.iter().enumerate() {
                let step = &lattice.steps[position];
                let (from, to, shift, end) = match direction {
                    Direction::Backward => (step.to, step.from, (-step.shift.0, -step.shift.1), (0, 0)),
                    _ => (step.from, step.to, step.shift, step.shift),
                };
                let tests: Vec<_> = step.tests_beyond(floor).map(|test| test.seen_from(end)).collect();
                let mask = (!tests.is_empty()).then(|| find_or_push(&mut masks, |m| *m == tests, || tests.clone()));
                let rank = match direction {
                    Direction::Forward => None,
                    Direction::Backward => Some(rank).filter(|rank| rank + 1 < exits.len()),
                    Direction::ForwardTraced => group_ranks.next(),
                };
                edges.push(Edge { from, to, shift, cost: step.cost, mask, rank });
            }
        }
        let ranks = edges.iter().filter_map(|edge| edge.rank).max().map_or(0, |rank| rank + 1);
        let (rectangle, planes) = (Rectangle::of(lattice), lattice.planes);
        Self { direction, rectangle, planes, floor: floor.to_vec(), edges, masks, ranks }
    }
}

impl LatticeStep {
    /// The step's tests that can fail when it goes from floor to floor; see `Lattice::floor`.
    pub(super) fn tests_beyond(&self, floor: &[Test]) -> impl Iterator<Item = &Test> {
        self.tests.iter().filter(|test| !floor.contains(test) && !floor.contains(&test.seen_from(self.shift)))
    }

    /// What the step costs from a cell, if its tests hold there.
    pub(super) fn cost_at(&self, row: usize, column: usize) -> Option<u64> {
        let paid = |cell_cost: &CellCost| {
            let (row, column) = moved(row, column, cell_cost.offset);
            cell_cost.factor * cell_cost.terrain.at(row, column)
        };
        all_hold(&self.tests, row, column).then(|| self.cost + self.cell_costs.iter().map(paid).sum::<u64>())
    }

    /// The most that the step can cost, unless that overflows.
    pub(super) fn max_cost(&self) -> Option<u64> {
        self.cell_costs.iter().try_fold(self.cost, |sum, cell_cost| {
            sum.checked_add(cell_cost.factor.checked_mul(cell_cost.terrain.most())?)
        })
    }
}

impl Lattice {
    /// The tests that every step makes of a cell before entering it. The cells that pass them are the *floor*. A route
    /// that starts on the floor never leaves it, so a search can treat all other cells as seen and drop these tests.
    pub(crate) fn floor(&self) -> Vec<Test> {
        let mut moving = self.steps.iter().filter(|step| step.shift != (0, 0));
        let Some(first) = moving.next() else { return vec![] };
        let mut shared: Vec<Test> = first.tests.iter().map(|test| test.seen_from(first.shift)).collect();
        for step in moving {
            shared.retain(|shared| step.tests.iter().any(|test| test.seen_from(step.shift) == *shared));
        }
        shared
    }
}

/// For each plane, the positions of the steps that leave it, fit in the rectangle and need no bit of an empty mask.
pub(super) fn exits(lattice: &Lattice) -> Vec<Vec<usize>> {
    let (mut exits, mut blank) = (vec![vec![]; lattice.planes], FxHashMap::default());
    let mut never_holds =
        |test: &Test| test.set && *blank.entry(Arc::as_ptr(&test.mask)).or_insert_with(|| test.mask.last().is_none());
    for (position, step) in lattice.steps.iter().enumerate() {
        let (down, right) = (step.shift.0.unsigned_abs() as usize, step.shift.1.unsigned_abs() as usize);
        if down < lattice.rows && right < lattice.columns && !step.tests.iter().any(&mut never_holds) {
            exits[step.from].push(position);
        }
    }
    exits
}

/// Neighbouring steps of one move that differ only in their tests and costs.
#[derive(Clone, Copy)]
pub(super) struct StepGroup<'a> {
    /// The steps' positions in `Lattice::steps`.
    pub steps: &'a [usize],
    /// The group's place among the groups that enter the same plane.
    pub rank: usize,
}

/// All the groups of steps, in the order of `exits`.
pub(super) fn step_groups<'a>(lattice: &'a Lattice, exits: &'a [Vec<usize>]) -> impl Iterator<Item = StepGroup<'a>> {
    let key = |position: usize| &lattice.steps[position];
    let key = move |position| (key(position).to, key(position).shift, key(position).tag);
    let mut entering = vec![0; lattice.planes];
    exits.iter().flat_map(move |exits| exits.chunk_by(move |&a, &b| key(a) == key(b))).map(move |steps| {
        let count = &mut entering[key(steps[0]).0];
        StepGroup { steps, rank: std::mem::replace(count, *count + 1) }
    })
}
