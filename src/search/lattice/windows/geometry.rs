//! Cuts the rectangle into blocks, each the core of a window.

use std::ops::Range;

use crate::search::lattice::masks::Rectangle;

pub(super) const SIDE: usize = 64;
/// The border of a window, which overlaps the neighbouring blocks.
pub(super) const HALO: usize = 8;
pub(super) const CORE: usize = SIDE - 2 * HALO;
pub(super) const CORE_ROWS: Range<usize> = HALO..HALO + CORE;
pub(super) const CORE_COLUMNS: u64 = ((1 << CORE) - 1) << HALO;

/// A bit for each cell of a window, and a word for each row.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Frame(pub [u64; SIDE]);

/// Blocks are numbered row after row, with a margin of one around them.
#[derive(Clone, Copy)]
pub(super) struct Blocks {
    down: usize,
    across: usize,
}

impl Blocks {
    pub(super) fn new(rectangle: Rectangle) -> Self {
        Self { down: rectangle.rows.div_ceil(CORE), across: rectangle.columns.div_ceil(CORE) }
    }

    /// What to add to a block's number to get the block below.
    pub(super) fn stride(&self) -> usize {
        self.across + 1
    }

    pub(super) fn count(&self) -> usize {
        self.down * self.across
    }

    pub(super) fn count_with_margin(&self) -> usize {
        (self.down + 2) * self.stride() + 1
    }

    pub(super) fn all(&self) -> impl Iterator<Item = usize> {
        (1..=self.down).flat_map(|row| row * self.stride() + 1..=row * self.stride() + self.across)
    }

    /// A cell's block, and its row and bit in that block's window.
    #[inline]
    pub(super) fn place(&self, row: usize, column: usize) -> (usize, usize, u64) {
        ((row / CORE + 1) * self.stride() + column / CORE + 1, HALO + row % CORE, 1 << (HALO + column % CORE))
    }

    /// The first cell of a block's window.
    pub(super) fn corner(&self, block: usize) -> (isize, isize) {
        let first = |index: usize| ((index - 1) * CORE) as isize - HALO as isize;
        (first(block / self.stride()), first(block % self.stride()))
    }
}

#[inline(always)]
pub(super) fn count_core(frame: &[u64; SIDE]) -> u64 {
    frame[CORE_ROWS].iter().map(|row| u64::from((row & CORE_COLUMNS).count_ones())).sum()
}
