//! Grids, and the indices along one dimension.

use super::{Items, Value};

/// Consecutive indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Axis {
    pub first: i64,
    pub len: usize,
}

impl Axis {
    pub(crate) fn from_zero(len: usize) -> Self {
        Self { first: 0, len }
    }

    /// From `first` up to, but not including, `end`.
    pub(crate) fn between(first: i64, end: i64) -> Self {
        Self { first, len: end.max(first).abs_diff(first) as usize }
    }

    /// One past the last index.
    pub(crate) fn end(self) -> i64 {
        self.first.saturating_add_unsigned(self.len as u64)
    }

    /// How far `index` is from the first, if it is one of these.
    #[inline]
    pub(crate) fn position(self, index: i64) -> Option<usize> {
        let position = index.wrapping_sub(self.first) as usize;
        (position < self.len).then_some(position)
    }

    #[inline]
    pub(crate) fn index(self, position: usize) -> i64 {
        self.first.wrapping_add(position as i64)
    }

    pub(crate) fn range(self) -> Value {
        Value::Range(self.first, self.end())
    }

    /// The least axis that covers both.
    pub(crate) fn hull(self, other: Self) -> Self {
        Self::between(self.first.min(other.first), self.end().max(other.end()))
    }

    /// The tuple that indexes the item at `position` of a grid with these axes.
    pub(crate) fn cell_at(axes: &[Axis], position: usize) -> Value {
        let mut stride: usize = axes.iter().map(|axis| axis.len).product();
        Value::tuple(axes.iter().map(|axis| {
            stride /= axis.len;
            Value::Int(axis.index(position / stride % axis.len))
        }))
    }
}

impl std::fmt::Display for Axis {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}..{}", self.first, self.end())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Grid {
    pub axes: Vec<Axis>,
    /// The items, row after row.
    pub items: Items,
}

impl Grid {
    /// Where among `items` the tuple `index` points.
    #[inline]
    pub(crate) fn position(&self, index: &Value) -> Option<usize> {
        if let (&Value::Pair(row, column), [rows, columns]) = (index, &self.axes[..]) {
            return Some(rows.position(row)? * columns.len + columns.position(column)?);
        }
        let mut parts = self.axes.iter().zip(index.parts());
        parts.try_fold(0, |outer, (axis, part)| Some(axis.position(part.int())? + outer * axis.len))
    }
}
