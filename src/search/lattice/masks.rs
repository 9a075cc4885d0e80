//! Evaluates tests, for one cell or for a row of cells at a time.

use super::{Offset, Test};

impl Test {
    /// The same test, for someone who stands `shift` further on.
    pub(super) fn seen_from(&self, shift: Offset) -> Self {
        Self { offset: (self.offset.0 - shift.0, self.offset.1 - shift.1), ..self.clone() }
    }

    pub(super) fn holds(&self, row: usize, column: usize) -> bool {
        let (row, column) = moved(row, column, self.offset);
        (row < self.mask.rows && column < self.mask.columns && self.mask.get(row, column)) == self.set
    }

    /// Clears the cells of a row where the test fails.
    fn restrict(&self, row: usize, cells: &mut [u64]) {
        let (row, _) = moved(row, 0, self.offset);
        let mask = if row < self.mask.rows { self.mask.row(row) } else { &[] };
        let word = |index: usize| mask.get(index).copied().unwrap_or(0);
        let (words, bits) = (self.offset.1 as isize >> 6, self.offset.1 & 63);
        let flip = if self.set { 0 } else { u64::MAX };
        for (index, cells) in cells.iter_mut().enumerate() {
            let index = index.wrapping_add_signed(words);
            let pair = u128::from(word(index.wrapping_add(1))) << 64 | u128::from(word(index));
            *cells &= (pair >> bits) as u64 ^ flip;
        }
    }
}

/// A coordinate that falls below zero wraps round, and so lies outside every rectangle.
pub fn moved(row: usize, column: usize, shift: Offset) -> (usize, usize) {
    (row.wrapping_add_signed(shift.0 as isize), column.wrapping_add_signed(shift.1 as isize))
}

/// Fills `cells`, which are just enough for `columns`, with those of a row where all the tests hold.
pub fn select(tests: &[Test], row: usize, columns: usize, cells: &mut [u64]) {
    cells.fill(u64::MAX);
    cells[cells.len() - 1] >>= columns.wrapping_neg() % 64;
    for test in tests {
        test.restrict(row, cells);
    }
}
