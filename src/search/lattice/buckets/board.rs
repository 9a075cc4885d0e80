//! One array of 16-bit slots, in which a cell has a cost for each node and then a value for each layer.

use std::sync::Arc;

use crate::search::lattice::masks::Rectangle;
use crate::search::lattice::{Lattice, Offset, Terrain, Test};
use crate::{limits::Budget, problem::Result};

/// The cost of a state that is settled or may not be entered, which no offer beats.
pub(super) const CLOSED: u16 = 0;
const UNSEEN: u16 = u16::MAX;
const MOST_SLOTS: usize = 1 << 30;
/// The slots that a stack aims for.
const STACK: usize = 24;
const FEWEST_BANDS: usize = 4;
/// A margin may have this many cells however small the rectangle is.
const FREE_MARGIN: usize = 1 << 16;

#[derive(Clone)]
pub(super) enum Layer {
    Tolls(Arc<dyn Terrain>),
    /// 1 where the test fails.
    Failures(Test),
}

impl Layer {
    pub(super) fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Tolls(a), Self::Tolls(b)) => Arc::ptr_eq(a, b),
            (Self::Failures(a), Self::Failures(b)) => a == b,
            _ => false,
        }
    }
}

/// Cells lie inside a margin that no hop can cross. Rows come in bands, each stored one stack of cells after another,
/// so that a frontier which crosses many rows touches few pages.
pub(super) struct Layout {
    pub rectangle: Rectangle,
    pub nodes: usize,
    layers: Vec<Layer>,
    /// Slots in a cell.
    pub depth: usize,
    /// Rows in a band.
    pub band: usize,
    /// Cells in a row, with both margins.
    width: usize,
    top: usize,
    left: usize,
    pub slots: usize,
}

impl Layout {
    pub(super) fn new(
        lattice: &Lattice,
        nodes: usize,
        layers: Vec<Layer>,
        offsets: impl Iterator<Item = Offset>,
    ) -> Option<Self> {
        let widen = |margin: usize, by: i32| margin.max(by.unsigned_abs() as usize);
        let (top, left) = offsets.fold((0, 0), |(top, left), (down, right)| (widen(top, down), widen(left, right)));
        let (rectangle, width, depth) = (Rectangle::of(lattice), lattice.columns + 2 * left, nodes + layers.len());
        let band = (STACK / depth).min(lattice.rows / FEWEST_BANDS).max(1);
        let top = top.next_multiple_of(band);
        let cells = width.checked_mul(lattice.rows.next_multiple_of(band) + 2 * top)?;
        let slots = cells.checked_mul(depth)?;
        let fits = slots <= MOST_SLOTS && cells <= 3 * lattice.rows * lattice.columns + FREE_MARGIN;
        fits.then_some(Self { rectangle, nodes, layers, depth, band, width, top, left, slots })
    }

    /// A cell's first slot.
    pub(super) fn cell(&self, row: usize, column: usize) -> usize {
        self.distance(self.top + row, (0, (self.left + column) as i32)) as usize
    }

    /// The row and column of a slot inside the rectangle.
    pub(super) fn place(&self, slot: usize) -> (usize, usize) {
        let (stack, row) = (slot / self.stack(), slot % self.stack() / self.depth);
        (stack / self.width * self.band + row - self.top, stack % self.width - self.left)
    }

    /// How far a slot of another cell is from the first of a stack, for the cell in this row of it. It wraps round.
    pub(super) fn slot(&self, row: usize, offset: Offset, slot: usize) -> u32 {
        (self.distance(row, offset) + slot as isize) as u32
    }

    fn distance(&self, row: usize, (down, right): Offset) -> isize {
        let (row, band) = (row as isize + down as isize, self.band as isize);
        let stack = row.div_euclid(band) * self.width as isize + right as isize;
        (stack * band + row.rem_euclid(band)) * self.depth as isize
    }

    /// Slots in a stack.
    pub(super) fn stack(&self) -> usize {
        self.band * self.depth
    }

    /// Writes the layers and opens the floor, on a board that is all zeros.
    pub(super) fn fill(&self, floor: &[Test], board: &mut [u16], budget: &Budget) -> Result<()> {
        let Rectangle { rows, columns } = self.rectangle;
        let (mut open, mut values) = (vec![0; columns.div_ceil(64)], vec![0; self.width]);
        for nth in 0..self.slots / (self.width * self.depth) {
            let (row, slots) = (nth as isize - self.top as isize, &mut board[self.distance(nth, (0, 0)) as usize..]);
            budget.poll()?;
            let mut write = |slot: usize, values: &[u16]| {
                slots[slot..].iter_mut().step_by(self.stack()).zip(values).for_each(|(slot, &value)| *slot = value);
            };
            if (row as usize) < rows {
                self.rectangle.select_row(floor, row as usize, &mut open);
                values.fill(CLOSED);
                spread(open.iter().copied(), UNSEEN, &mut values[self.left..][..columns]);
                (0..self.nodes).for_each(|node| write(node, &values));
            }
            for (slot, layer) in (self.nodes..).zip(&self.layers) {
                match layer {
                    Layer::Tolls(terrain) => {
                        values.fill(0);
                        terrain.read(row as usize, &mut values[self.left..]);
                    }
                    Layer::Failures(test) => {
                        let firsts = (-(self.left as isize)..).step_by(64);
                        spread(firsts.map(|column| !test.holds_from(row, column)), 1, &mut values);
                    }
                }
                write(slot, &values);
            }
        }
        Ok(())
    }
}

/// Writes `one` for each bit that is set, and zero for the others.
fn spread(words: impl Iterator<Item = u64>, one: u16, values: &mut [u16]) {
    for (values, word) in values.chunks_mut(64).zip(words) {
        match word {
            u64::MAX => values.fill(one),
            _ => values.iter_mut().enumerate().for_each(|(bit, value)| *value = (word >> bit & 1) as u16 * one),
        }
    }
}
