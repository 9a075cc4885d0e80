//! Numbers a lattice's states for the queue engine, so that a step is one addition.

use crate::search::lattice::masks::Rectangle;
use crate::search::lattice::rules::{Edge, Rules};
use crate::search::lattice::{Site, Test};

/// Cells are numbered row after row, inside a margin that no step can cross. A state is its cell, then its plane.
#[derive(Clone, Copy)]
pub(super) struct QueueLayout {
    pub rectangle: Rectangle,
    /// Words for a row of cells and the margin beside it.
    stride: usize,
    /// Words before the first row, and after the last.
    pub margin: usize,
    pub plane_bits: u32,
}

impl QueueLayout {
    /// Gives None if states would not fit in 32 bits.
    pub(super) fn new(rules: &Rules) -> Option<Self> {
        let longest = |part: fn(&Edge) -> i32| rules.edges.iter().map(|edge| part(edge).unsigned_abs()).max();
        let (down, right) = (longest(|edge| edge.shift.0)? as usize, longest(|edge| edge.shift.1)? as usize);
        let stride = (rules.rectangle.columns + right).div_ceil(64);
        let plane_bits = if rules.planes == 1 { 0 } else { rules.planes.next_power_of_two().ilog2().max(3) };
        let layout = Self { rectangle: rules.rectangle, stride, margin: (down + 1) * stride, plane_bits };
        u32::try_from(layout.cell_words().checked_mul(64 << plane_bits)?).is_ok().then_some(layout)
    }

    /// The words in a bitmap of the cells, margins included.
    pub(super) fn cell_words(&self) -> usize {
        self.rectangle.rows * self.stride + 2 * self.margin
    }

    fn first_word(&self, row: usize) -> usize {
        self.margin + row * self.stride
    }

    pub(super) fn state(&self, site: Site) -> u32 {
        ((self.first_word(site.row) * 64 + site.column) << self.plane_bits | site.plane) as u32
    }

    /// What an edge adds to a state, wrapping round.
    pub(super) fn delta(&self, edge: &Edge) -> u32 {
        let cells = i64::from(edge.shift.0) * 64 * self.stride as i64 + i64::from(edge.shift.1);
        ((cells << self.plane_bits) + edge.to as i64 - edge.from as i64) as u32
    }

    /// Writes a bit for each cell outside the margin, which says whether all the tests hold there.
    pub(super) fn fill_cells(&self, tests: &[Test], bits: &mut [u64]) {
        self.rectangle.each_row(tests, |row, cells| bits[self.first_word(row)..][..cells.len()].copy_from_slice(cells));
    }

    /// Writes a bit for each state outside the margin, which says whether all the tests hold in its cell.
    pub(super) fn fill(&self, tests: &[Test], states: &mut [u64]) {
        let planes = 1 << self.plane_bits;
        if planes == 1 {
            return self.fill_cells(tests, states);
        }
        // With several planes there are at least eight bits for each cell, so cells take whole bytes.
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(states);
        self.rectangle.each_row(tests, |row, cells| {
            let row = &mut bytes[self.first_word(row) * 8 * planes..][..cells.len() * 8 * planes];
            match planes / 8 {
                1 => spread(cells, row, 1),
                2 => spread(cells, row, 2),
                4 => spread(cells, row, 4),
                size => spread(cells, row, size),
            }
        });
        for word in states {
            *word = u64::from_le(*word);
        }
    }
}

#[inline(always)]
fn spread(cells: &[u64], bytes: &mut [u8], size: usize) {
    for (cells, bytes) in cells.iter().zip(bytes.chunks_exact_mut(64 * size)) {
        for (nth, cell) in bytes.chunks_exact_mut(size).enumerate() {
            cell.fill(((cells >> nth & 1) as u8).wrapping_neg());
        }
    }
}
