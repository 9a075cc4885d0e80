//! Evaluates a lattice's tests, for one cell or for 64 cells of a row at a time.

use super::{Goal, Lattice, Offset, Query, Site, Test};

impl Query {
    pub(crate) fn is_goal(&self, site: Site) -> bool {
        self.goals.iter().any(|goal| match goal {
            Goal::Site(goal) => *goal == site,
            Goal::Region { planes, tests } => planes.contains(&site.plane) && all_hold(tests, site.row, site.column),
        })
    }

    /// Calls `visit` with each state that is a goal.
    #[inline]
    pub(super) fn each_goal(&self, rectangle: Rectangle, mut visit: impl FnMut(Site)) {
        for goal in &self.goals {
            match goal {
                Goal::Site(site) => visit(*site),
                Goal::Region { planes, tests } => rectangle.each_row(tests, |row, words| {
                    for (index, mut cells) in words.iter().copied().enumerate() {
                        while cells != 0 {
                            let column = 64 * index + cells.trailing_zeros() as usize;
                            for &plane in planes {
                                visit(Site { plane, row, column });
                            }
                            cells &= cells - 1;
                        }
                    }
                }),
            }
        }
    }
}

impl Lattice {
    /// The successors of a state, in written order, with the cost of each step.
    pub(crate) fn exits(&self, site: Site) -> impl Iterator<Item = (Site, u64)> {
        self.steps.iter().filter(move |step| step.from == site.plane).filter_map(move |step| {
            let (row, column) = moved(site.row, site.column, step.shift);
            (row < self.rows && column < self.columns).then_some(())?;
            Some((Site { plane: step.to, row, column }, step.cost_at(site.row, site.column)?))
        })
    }
}

impl Test {
    /// This test, restated for the cell that lies `shift` further on.
    pub(super) fn seen_from(&self, shift: Offset) -> Self {
        Self { offset: (self.offset.0 - shift.0, self.offset.1 - shift.1), ..self.clone() }
    }

    pub(crate) fn holds(&self, row: usize, column: usize) -> bool {
        self.holds_from(row as isize, column as isize) & 1 == 1
    }

    /// A bit for each of the 64 cells from this one rightwards, which says whether the test holds there.
    #[inline(always)]
    pub(super) fn holds_from(&self, row: isize, column: isize) -> u64 {
        let (row, column) = ((row + self.offset.0 as isize) as usize, column + self.offset.1 as isize);
        let words = if row < self.mask.rows { self.mask.row(row) } else { &[] };
        let word = |index: isize| u128::from(words.get(index as usize).copied().unwrap_or(0));
        let bits = ((word((column >> 6) + 1) << 64 | word(column >> 6)) >> (column & 63)) as u64;
        if self.set { bits } else { !bits }
    }
}

#[inline]
pub(super) fn all_hold(tests: &[Test], row: usize, column: usize) -> bool {
    tests.iter().all(|test| test.holds(row, column))
}

/// The rows and columns of a lattice.
#[derive(Clone, Copy)]
pub(super) struct Rectangle {
    pub rows: usize,
    pub columns: usize,
}

impl Rectangle {
    pub(super) fn of(lattice: &Lattice) -> Self {
        Self { rows: lattice.rows, columns: lattice.columns }
    }

    /// Fills `words`, which are just enough for a row, with its cells where all the tests hold.
    pub(super) fn select_row(&self, tests: &[Test], row: usize, words: &mut [u64]) {
        words.fill(if row < self.rows { u64::MAX } else { 0 });
        words[words.len() - 1] >>= self.columns.wrapping_neg() % 64;
        for test in tests {
            for (index, cells) in words.iter_mut().enumerate() {
                *cells &= test.holds_from(row as isize, 64 * index as isize);
            }
        }
    }

    /// Calls `visit` with each row, and a bit for each of its cells where all the tests hold.
    #[inline]
    pub(super) fn each_row(&self, tests: &[Test], mut visit: impl FnMut(usize, &[u64])) {
        let mut cells = vec![0; self.columns.div_ceil(64)];
        for row in 0..self.rows {
            self.select_row(tests, row, &mut cells);
            visit(row, &cells);
        }
    }

    /// Fills `words` with the cells of a 64 by 64 square where all the tests hold, a word for each row. The square must
    /// overlap the rectangle, but may stick out.
    #[inline(always)]
    pub(super) fn select_square(&self, tests: &[Test], (top, left): (isize, isize), words: &mut [u64; 64]) {
        let inside = |first: isize, length: usize| (-first).max(0) as usize..(length as isize - first).min(64) as usize;
        let (rows, columns) = (inside(top, self.rows), inside(left, self.columns));
        *words = [0; 64];
        words[rows.clone()].fill(u64::MAX >> (64 - columns.len()) << columns.start);
        for test in tests {
            for row in rows.clone() {
                words[row] &= test.holds_from(top + row as isize, left);
            }
        }
    }
}

/// The cell at `shift` from another. A coordinate below zero wraps round, and so lies outside every rectangle.
pub(super) fn moved(row: usize, column: usize, shift: Offset) -> (usize, usize) {
    (row.wrapping_add_signed(shift.0 as isize), column.wrapping_add_signed(shift.1 as isize))
}
