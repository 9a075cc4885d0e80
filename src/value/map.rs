//! Maps: a tree of entries, or a number for each of some cells.

use std::collections::BTreeMap;

use super::set::place;
use super::{Axis, Iter, Value};
use crate::bitmap::Bitmap;

#[derive(Clone, Debug)]
pub(crate) struct Map(Storage);

#[derive(Clone, Debug)]
enum Storage {
    Tree(BTreeMap<Value, Value>),
    Cells { rows: Axis, columns: Axis, keys: Bitmap, numbers: Vec<u32> },
}

impl Map {
    /// `numbers` has an item for every cell of the rectangle, row after row; those of the `keys` count.
    pub(crate) fn of_cells(rows: Axis, columns: Axis, keys: Bitmap, numbers: Vec<u32>) -> Self {
        Self(Storage::Cells { rows, columns, keys, numbers })
    }

    pub(crate) fn len(&self) -> usize {
        match &self.0 {
            Storage::Tree(entries) => entries.len(),
            Storage::Cells { keys, .. } => keys.count(),
        }
    }

    pub(crate) fn get(&self, key: &Value) -> Option<Value> {
        match &self.0 {
            Storage::Tree(entries) => entries.get(key).cloned(),
            Storage::Cells { rows, columns, keys, numbers } => {
                let (row, column) = place(key, *rows, *columns)?;
                keys.get(row, column).then(|| Value::Int(numbers[row * columns.len + column].into()))
            }
        }
    }

    pub(crate) fn keys(&self) -> Iter<'_> {
        match &self.0 {
            Storage::Tree(entries) => Iter::Keys(entries.keys()),
            Storage::Cells { rows, columns, keys, .. } => Iter::Bits((rows.first, columns.first), keys.ones()),
        }
    }

    pub(crate) fn last_key(&self) -> Option<Value> {
        match &self.0 {
            Storage::Tree(entries) => entries.keys().next_back().cloned(),
            Storage::Cells { rows, columns, keys, .. } => {
                keys.last().map(|(row, column)| Value::Pair(rows.index(row), columns.index(column)))
            }
        }
    }

    /// Each key and its value, in ascending order.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (Value, Value)> {
        self.keys().filter_map(|key| self.get(&key).map(|value| (key, value)))
    }

    /// The entries, to change in place.
    pub(crate) fn entries_mut(&mut self) -> &mut BTreeMap<Value, Value> {
        if let Storage::Cells { .. } = self.0 {
            *self = self.entries().collect();
        }
        match &mut self.0 {
            Storage::Tree(entries) => entries,
            Storage::Cells { .. } => unreachable!("it has just become a tree"),
        }
    }
}

impl FromIterator<(Value, Value)> for Map {
    fn from_iter<I: IntoIterator<Item = (Value, Value)>>(entries: I) -> Self {
        let mut tree = BTreeMap::new();
        tree.extend(entries);
        Self(Storage::Tree(tree))
    }
}
