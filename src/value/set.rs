//! Sets: a sorted list, a rectangle of cells, or a tree.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Axis, Items, Iter, Value};
use crate::bitmap::Bitmap;
use crate::limits::Budget;
use crate::problem::Result;

/// From this size on, a list gives way to a bitmap where that is no larger, and to a tree when a member is changed.
pub(super) const LARGE: usize = 1024;

#[derive(Clone, Debug)]
pub(crate) enum Set {
    /// The members in ascending order, without repeats.
    Sorted(Items),
    /// Cells of a rectangle: those whose bit is set, or all of them.
    Cells { rows: Axis, columns: Axis, bits: Option<Arc<Bitmap>> },
    /// A large set that is changed a member at a time.
    Tree(BTreeSet<Value>),
}

impl Set {
    /// A set of these members, which may come in any order and more than once.
    pub(crate) fn new(members: Items) -> Self {
        Self::within(members, None).expect("only a budget stops a sort")
    }

    /// Like `new`, but polls a budget, for members that may be very many.
    pub(crate) fn within(mut members: Items, budget: Option<&Budget>) -> Result<Self> {
        if let Some(cells) = Self::dense_cells(&members) {
            return Ok(cells);
        }
        members.sort_within(budget)?;
        members.dedup();
        Ok(Self::Sorted(members))
    }

    pub(crate) fn cells(rows: Axis, columns: Axis, bits: Bitmap) -> Self {
        Self::Cells { rows, columns, bits: Some(Arc::new(bits)) }
    }

    fn dense_cells(members: &Items) -> Option<Self> {
        if members.len() < LARGE || !matches!(members.get(0), Value::Pair(..)) {
            return None;
        }
        let (rows, columns) = bounds(members.iter())?;
        (rows.len.saturating_mul(columns.len.div_ceil(64)) <= members.len())
            .then(|| Self::cells(rows, columns, rasterise(members.iter(), rows, columns)))
    }

    /// The number of members, or `usize::MAX` if there are more than that.
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Sorted(items) => items.len(),
            Self::Cells { bits: Some(bits), .. } => bits.count(),
            Self::Cells { rows, columns, bits: None } => rows.len.saturating_mul(columns.len),
            Self::Tree(members) => members.len(),
        }
    }

    pub(crate) fn iter(&self) -> Iter<'_> {
        match self {
            Self::Sorted(items) => items.iter(),
            Self::Cells { rows, columns, bits: Some(bits) } => Iter::Bits((rows.first, columns.first), bits.ones()),
            Self::Cells { rows, columns, bits: None } => {
                let columns = columns.first..columns.end();
                Iter::Rectangle { rows: rows.first..rows.end(), rest: columns.clone(), columns }
            }
            Self::Tree(members) => Iter::Tree(members.iter()),
        }
    }

    pub(crate) fn last(&self) -> Option<Value> {
        match self {
            Self::Sorted(items) => items.len().checked_sub(1).map(|position| items.get(position)),
            Self::Cells { rows, columns, bits } => {
                let (row, column) = match bits {
                    Some(bits) => bits.last()?,
                    None => (rows.len.checked_sub(1)?, columns.len.checked_sub(1)?),
                };
                Some(Value::Pair(rows.index(row), columns.index(column)))
            }
            Self::Tree(members) => members.last().cloned(),
        }
    }

    #[inline]
    pub(crate) fn contains(&self, member: &Value) -> bool {
        match self {
            Self::Sorted(items) => items.search(member).is_ok(),
            Self::Cells { rows, columns, bits } => place(member, *rows, *columns)
                .is_some_and(|(row, column)| bits.as_ref().is_none_or(|bits| bits.get(row, column))),
            Self::Tree(members) => members.contains(member),
        }
    }

    /// The least rectangle that is known to hold every member of a set of cells.
    pub(crate) fn rectangle(&self) -> Option<(Axis, Axis)> {
        match self {
            Self::Cells { rows, columns, .. } => Some((*rows, *columns)),
            _ => bounds(self.iter()),
        }
    }
}

/// The row and column of a cell within a rectangle, counted from its corner.
#[inline]
pub(crate) fn place(cell: &Value, rows: Axis, columns: Axis) -> Option<(usize, usize)> {
    let (row, column) = cell.pair();
    Some((rows.position(row)?, columns.position(column)?))
}

/// A bit for each cell of a rectangle that is among `cells`.
pub(super) fn rasterise(cells: Iter, rows: Axis, columns: Axis) -> Bitmap {
    let mut bits = Bitmap::empty(rows.len, columns.len);
    cells.filter_map(|cell| place(&cell, rows, columns)).for_each(|(row, column)| bits.set(row, column));
    bits
}

/// The rectangle around some cells, unless there are none or an axis can't express it.
pub(crate) fn bounds(cells: Iter) -> Option<(Axis, Axis)> {
    let corners = cells.map(|cell| (cell.pair(), cell.pair()));
    let ((top, left), (bottom, right)) = corners.reduce(|(low, high), ((row, column), _)| {
        ((low.0.min(row), low.1.min(column)), (high.0.max(row), high.1.max(column)))
    })?;
    Some((Axis::between(top, bottom.checked_add(1)?), Axis::between(left, right.checked_add(1)?)))
}
