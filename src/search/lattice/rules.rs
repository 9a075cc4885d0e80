//! A lattice's steps, restated for a search in one direction.

use super::{Lattice, Offset, Test};

/// Cost in the high half, and in the low half the number of moves, if they are counted.
pub type Time = u128;

pub fn cost_of(time: Time) -> u64 {
    (time >> 64) as u64
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// From the starts, for the cost alone.
    Forward,
    /// From the goals, noting in each state the steps that begin its best routes.
    Backward,
}

/// A step, or a step undone.
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub shift: Offset,
    pub time: Time,
    /// Seen from the cell that the edge leads to. Those of the floor are left out.
    pub tests: Vec<Test>,
    /// The step's place among those of its plane, where it is to be noted. The last needs no note.
    pub rank: Option<usize>,
}

/// The tests that every step makes of a cell before entering it. A walker that starts on the floor never leaves it,
/// so a search can treat all other cells as already seen and drop these tests.
pub fn floor(lattice: &Lattice) -> Vec<Test> {
    let mut moving = lattice.steps.iter().filter(|step| step.shift != (0, 0));
    let Some(first) = moving.next() else { return vec![] };
    let mut shared: Vec<Test> = first.tests.iter().map(|test| test.seen_from(first.shift)).collect();
    for step in moving {
        shared.retain(|shared| step.tests.iter().any(|test| test.seen_from(step.shift) == *shared));
    }
    shared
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

pub fn edges(lattice: &Lattice, exits: &[Vec<usize>], floor: &[Test], direction: Direction) -> Vec<Edge> {
    let edge = |position: usize, rank: Option<usize>| {
        let step = &lattice.steps[position];
        let (from, to, shift, time) = (step.from, step.to, step.shift, Time::from(step.cost) << 64);
        let tests = step.tests.iter().filter(|test| !floor.contains(test) && !floor.contains(&test.seen_from(shift)));
        match direction {
            Direction::Forward => {
                Edge { from, to, shift, time, tests: tests.map(|test| test.seen_from(shift)).collect(), rank: None }
            }
            Direction::Backward => {
                let shift = (-shift.0, -shift.1);
                Edge { from: to, to: from, shift, time: time + 1, tests: tests.cloned().collect(), rank }
            }
        }
    };
    let ranked = exits.iter().flat_map(|exits| {
        exits.iter().enumerate().map(|(rank, &position)| (position, (rank + 1 < exits.len()).then_some(rank)))
    });
    ranked.map(|(position, rank)| edge(position, rank)).collect()
}
