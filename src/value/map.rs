//! Maps: a tree of entries, or a number for each of some cells.

use std::collections::BTreeMap;

use super::set::place;
use super::{Axis, Iter, Value};
use crate::bitmap::Bitmap;

#[derive(Clone, Debug)]
pub(crate) enum Map {
    Tree(BTreeMap<Value, Value>),
    /// `numbers` has an item for every cell of the rectangle, row after row. Only the cells in `keys` are entries.
    Cells {
        rows: Axis,
        columns: Axis,
        keys: Bitmap,
        numbers: Vec<u32>,
    },
}

impl Map {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Tree(entries) => entries.len(),
            Self::Cells { keys, .. } => keys.count(),
        }
    }

    pub(crate) fn get(&self, key: &Value) -> Option<Value> {
        match self {
            Self::Tree(entries) => entries.get(key).cloned(),
            Self::Cells { rows, columns, keys, numbers } => {
                let (row, column) = place(key, *rows, *columns)?;
                keys.get(row, column).then(|| Value::Int(numbers[row * columns.len + column].into()))
            }
        }
    }

    pub(crate) fn keys(&self) -> Iter<'_> {
        match self {
            Self::Tree(entries) => Iter::Keys(entries.keys()),
            Self::Cells { rows, columns, keys, .. } => Iter::Bits((rows.first, columns.first), keys.ones()),
        }
    }

    pub(crate) fn last_key(&self) -> Option<Value> {
        match self {
            Self::Tree(entries) => entries.keys().next_back().cloned(),
            Self::Cells { rows, columns, keys, .. } => {
                keys.last().map(|(row, column)| Value::Pair(rows.index(row), columns.index(column)))
            }
        }
    }

    /// Each key and its value, in ascending order.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (Value, Value)> {
        self.keys().filter_map(|key| self.get(&key).map(|value| (key, value)))
    }

    /// The entries, to change in place. A map of cells becomes a tree first.
    pub(crate) fn entries_mut(&mut self) -> &mut BTreeMap<Value, Value> {
        if let Self::Cells { .. } = self {
            *self = self.entries().collect();
        }
        match self {
            Self::Tree(entries) => entries,
            Self::Cells { .. } => unreachable!("it has just become a tree"),
        }
    }
}

impl FromIterator<(Value, Value)> for Map {
    fn from_iter<I: IntoIterator<Item = (Value, Value)>>(entries: I) -> Self {
        let mut tree = BTreeMap::new();
        tree.extend(entries);
        Self::Tree(tree)
    }
}
