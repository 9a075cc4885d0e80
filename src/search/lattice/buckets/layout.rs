//! The bucket engine's table: one array of 16-bit slots, in which a cell has a cost for each node and then a value for
//! each cost layer.

use std::sync::Arc;

use crate::search::lattice::masks::Rectangle;
use crate::search::lattice::{Lattice, Offset, Terrain, Test};
use crate::{limits::Budget, problem::Result};

/// The stored cost of a state that is settled or may not be entered. No relaxation can lower it.
pub(super) const CLOSED: u16 = 0;
const UNSEEN: u16 = u16::MAX;
const MOST_SLOTS: usize = 1 << 30;
/// About how many slots a stack should have.
const STACK: usize = 24;
const FEWEST_BANDS: usize = 4;
/// A margin may have this many cells however small the rectangle is.
const FREE_MARGIN: usize = 1 << 16;

#[derive(Clone)]
pub(super) enum CostLayer {
    CellCosts(Arc<dyn Terrain>),
    /// A layer that holds 1 where the test fails, and 0 elsewhere.
    Failures(Test),
}

impl CostLayer {
    pub(super) fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::CellCosts(a), Self::CellCosts(b)) => Arc::ptr_eq(a, b),
            (Self::Failures(a), Self::Failures(b)) => a == b,
            _ => false,
        }
    }
}

/// Cells lie inside a margin that no step can cross. Rows come in *bands*, and a band's cells in one column are a
/// *stack*. Each band is stored stack after stack, so that a frontier which crosses many rows touches few pages.
pub(super) struct SlotLayout {
    pub rectangle: Rectangle,
    pub nodes: usize,
    layers: Vec<CostLayer>,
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

impl SlotLayout {
    pub(super) fn new(
        lattice: &Lattice,
        nodes: usize,
        layers: Vec<CostLayer>,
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

    /// The wrapping distance from a stack's first slot to `slot` of the cell at `offset` from its cell in `row`.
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

    /// Writes the layers and opens the floor, on a table that is all zeros.
    pub(super) fn fill(&self, floor: &[Test], table: &mut [u16], budget: &Budget) -> Result<()> {
        let Rectangle { rows, columns } = self.rectangle;
        let (mut open, mut values) = (vec![0; columns.div_ceil(64)], vec![0; self.width]);
        for nth in 0..self.slots / (self.width * self.depth) {
            let (row, slots) = (nth as isize - self.top as isize, &mut table[self.distance(nth, (0, 0)) as usize..]);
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
                    CostLayer::CellCosts(terrain) => {
                        values.fill(0);
                        terrain.read(row as usize, &mut values[self.left..]);
                    }
                    CostLayer::Failures(test) => {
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
