//! Two-dimensional constants, which expressions read by row and column.

use std::sync::Arc;

use super::{Column, Ints, Range};
use crate::bitmap::Bitmap;
use crate::value::{Axis, Items};

/// A constant rectangle of integers, not empty, with zeros all around it: a grid, or a set of cells.
#[derive(Clone, Debug)]
pub(crate) struct ConstantGrid {
    pub rows: Axis,
    pub columns: Axis,
    pub cells: Cells,
}

#[derive(Clone, Debug)]
pub(crate) enum Cells {
    /// Integers, row after row.
    Ints(Arc<Column>),
    Bits(Arc<Bitmap>),
}

impl ConstantGrid {
    pub(crate) fn is(&self, other: &Self) -> bool {
        let same_cells = match (&self.cells, &other.cells) {
            (Cells::Ints(a), Cells::Ints(b)) => Arc::ptr_eq(a, b),
            (Cells::Bits(a), Cells::Bits(b)) => Arc::ptr_eq(a, b),
            _ => false,
        };
        same_cells && (self.rows, self.columns) == (other.rows, other.columns)
    }

    pub(crate) fn is_bitmap(&self) -> bool {
        matches!(self.cells, Cells::Bits(_))
    }

    pub(crate) fn bounds(&self) -> (Range, Range) {
        (Range::starting(self.rows.first, self.rows.len), Range::starting(self.columns.first, self.columns.len))
    }

    pub(crate) fn at(&self, row: i64, column: i64) -> i64 {
        let (Some(row), Some(column)) = (self.rows.position(row), self.columns.position(column)) else { return 0 };
        match &self.cells {
            Cells::Ints(ints) => ints.int(row * self.columns.len + column),
            Cells::Bits(bits) => bits.get(row, column).into(),
        }
    }

    /// A range that holds the grid's values in these rows and columns.
    pub(crate) fn range(&self, rows: Range, columns: Range) -> Range {
        let Cells::Ints(ints) = &self.cells else { return Range::BOOL };
        let inside = self.bounds().0.covers(rows) && self.bounds().1.covers(columns);
        if inside { ints.range() } else { ints.range().hull(Range::only(0)) }
    }

    /// The cells as they are stored, and how many cells, or bits, lie between one row and the next.
    pub(crate) fn storage(&self) -> (Arc<Column>, usize) {
        match &self.cells {
            Cells::Ints(ints) => (ints.clone(), self.columns.len),
            Cells::Bits(bits) => (Column::of_words(bits.clone()), 64 * bits.words_per_row()),
        }
    }

    /// The values in a rectangle that covers the grid, row after row.
    pub(crate) fn padded(&self, rows: Range, columns: Range) -> Arc<Column> {
        let width = self.columns.len;
        Column::of_items(match &self.cells {
            Cells::Bits(bits) => Items::Bytes(self.pad(rows, columns, |row, out| {
                for (out, word) in out.chunks_mut(64).zip(bits.row(row)) {
                    out.iter_mut().enumerate().for_each(|(bit, out)| *out = (word >> bit & 1) as u8);
                }
            })),
            Cells::Ints(ints) => match ints.ints() {
                Ints::Bytes(all) => Items::Bytes(self.pad(rows, columns, copy_row(all, width))),
                Ints::Narrow(all) => Items::Narrow(self.pad(rows, columns, copy_row(all, width))),
                Ints::Wide(all) => Items::Wide(self.pad(rows, columns, copy_row(all, width))),
            },
        })
    }

    fn pad<T: Copy + Default>(&self, rows: Range, columns: Range, fill: impl Fn(usize, &mut [T])) -> Vec<T> {
        let mut all = vec![T::default(); (rows.len() * columns.len()) as usize];
        let (top, left) = ((self.rows.first - rows.low) as usize, (self.columns.first - columns.low) as usize);
        for (row, out) in all.chunks_mut(columns.len() as usize).skip(top).take(self.rows.len).enumerate() {
            fill(row, &mut out[left..][..self.columns.len]);
        }
        all
    }
}

fn copy_row<T: Copy>(all: &[T], width: usize) -> impl Fn(usize, &mut [T]) {
    move |row, out| out.copy_from_slice(&all[row * width..][..width])
}
