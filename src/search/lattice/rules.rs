//! A lattice's steps, restated for a search in one direction.

use super::engine::position_or_push;
use super::masks::Rectangle;
use super::{Lattice, Offset, Site, Step, Test};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// From the starts, for the cost alone.
    Forward,
    /// From the goals, noting in each state the steps that begin its best routes.
    Backward,
}

pub struct Rules {
    pub direction: Direction,
    pub rectangle: Rectangle,
    pub planes: usize,
    pub floor: Vec<Test>,
    pub edges: Vec<Edge>,
    /// Conjunctions of tests, as seen from the cell that an edge leads to. Those of the floor are left out.
    pub masks: Vec<Vec<Test>>,
    /// How many ranks are noted.
    pub ranks: usize,
}

/// A step, or a step undone.
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub shift: Offset,
    pub cost: u64,
    pub mask: Option<usize>,
    /// The step's place among those of its plane, where it is to be noted. The last needs no note.
    pub rank: Option<usize>,
}

impl Rules {
    pub fn new(lattice: &Lattice, exits: &[Vec<usize>], floor: &[Test], direction: Direction) -> Self {
        let (mut edges, mut masks) = (vec![], vec![]);
        for exits in exits {
            for (rank, &position) in exits.iter().enumerate() {
                let step = &lattice.steps[position];
                let (from, to, shift, end) = match direction {
                    Direction::Forward => (step.from, step.to, step.shift, step.shift),
                    Direction::Backward => (step.to, step.from, (-step.shift.0, -step.shift.1), (0, 0)),
                };
                let tests: Vec<_> = step.tests_beyond(floor).map(|test| test.seen_from(end)).collect();
                let mask = (!tests.is_empty()).then(|| position_or_push(&mut masks, |m| *m == tests, || tests.clone()));
                let rank = (direction == Direction::Backward && rank + 1 < exits.len()).then_some(rank);
                edges.push(Edge { from, to, shift, cost: step.cost, mask, rank });
            }
        }
        let ranks = edges.iter().filter_map(|edge| edge.rank).max().map_or(0, |rank| rank + 1);
        let (rectangle, planes) = (Rectangle::of(lattice), lattice.planes);
        Self { direction, rectangle, planes, floor: floor.to_vec(), edges, masks, ranks }
    }

    pub fn is_floor(&self, site: Site) -> bool {
        self.floor.iter().all(|test| test.holds(site.row, site.column))
    }
}

impl Step {
    /// The tests that can fail on a way from floor to floor.
    pub(super) fn tests_beyond(&self, floor: &[Test]) -> impl Iterator<Item = &Test> {
        self.tests.iter().filter(|test| !floor.contains(test) && !floor.contains(&test.seen_from(self.shift)))
    }

    /// The most that it can cost, unless that overflows.
    pub(super) fn dearest(&self) -> Option<u64> {
        self.tolls
            .iter()
            .try_fold(self.cost, |sum, toll| sum.checked_add(toll.factor.checked_mul(toll.terrain.most())?))
    }
}

impl Lattice {
    /// The tests that every step makes of a cell before entering it. A walker that starts on the floor never leaves it,
    /// so a search can treat all other cells as already seen and drop these tests.
    pub fn floor(&self) -> Vec<Test> {
        let mut moving = self.steps.iter().filter(|step| step.shift != (0, 0));
        let Some(first) = moving.next() else { return vec![] };
        let mut shared: Vec<Test> = first.tests.iter().map(|test| test.seen_from(first.shift)).collect();
        for step in moving {
            shared.retain(|shared| step.tests.iter().any(|test| test.seen_from(step.shift) == *shared));
        }
        shared
    }
}

/// For each plane, the positions of the steps that leave it and fit in the rectangle.
pub fn exits(lattice: &Lattice) -> Vec<Vec<usize>> {
    let mut exits = vec![vec![]; lattice.planes];
    for (position, step) in lattice.steps.iter().enumerate() {
        let (down, right) = step.shift;
        if (down.unsigned_abs() as usize) < lattice.rows && (right.unsigned_abs() as usize) < lattice.columns {
            exits[step.from].push(position);
        }
    }
    exits
}
