//! Sequences of values, in the narrowest storage that holds them.

use std::cmp::Ordering;
use std::ops::Range;

use super::{Iter, Value};

/// A sequence of values of one type, stored as compactly as they allow. The storage widens at need, and never narrows.
#[derive(Clone, Debug)]
pub(crate) enum Items {
    Bytes(Vec<u8>),
    Narrow(Vec<i32>),
    Wide(Vec<i64>),
    /// Tuples, as a column for each part.
    Columns(Vec<Items>),
    Values(Vec<Value>),
}

/// Evaluates `$flat` for whichever vector holds the items, or `$by_column` if they are tuples.
macro_rules! each_storage {
    ($items:expr, $vector:ident => $flat:expr, $columns:ident => $by_column:expr) => {
        match $items {
            Items::Bytes($vector) => $flat,
            Items::Narrow($vector) => $flat,
            Items::Wide($vector) => $flat,
            Items::Values($vector) => $flat,
            Items::Columns($columns) => $by_column,
        }
    };
}
pub(super) use each_storage;

impl Items {
    pub(crate) fn repeated(value: &Value, count: usize) -> Self {
        let mut items = Self::default();
        items.widen_for(value);
        match (&mut items, value) {
            (Self::Bytes(bytes), &Value::Int(int)) => *bytes = vec![int as u8; count],
            _ => items.extend(std::iter::repeat_n(value.clone(), count)),
        }
        items
    }

    /// Stores `ints` as narrowly as `extremes` allow. Those must include the least and the greatest of the ints.
    #[inline(always)]
    pub(crate) fn narrowest(ints: &[i64], extremes: &[i64]) -> Self {
        let spills = |fit: fn(i64) -> i64| extremes.iter().fold(0, |spilt, &int| spilt | int ^ fit(int)) != 0;
        if !spills(|int| (int as u8).into()) {
            Self::Bytes(ints.iter().map(|&int| int as u8).collect())
        } else if !spills(|int| (int as i32).into()) {
            Self::Narrow(ints.iter().map(|&int| int as i32).collect())
        } else {
            Self::Wide(ints.into())
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        each_storage!(self, vector => vector.len(), columns => columns[0].len())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// About how many bytes each item takes here, leaving out what it points to.
    pub(crate) fn item_size(&self) -> usize {
        fn size<T>(_: &[T]) -> usize {
            size_of::<T>()
        }
        each_storage!(self, vector => size(vector), columns => columns.iter().map(Self::item_size).sum())
    }

    #[inline]
    pub(crate) fn get(&self, position: usize) -> Value {
        match self {
            Self::Bytes(bytes) => Value::Int(bytes[position].into()),
            Self::Narrow(ints) => Value::Int(ints[position].into()),
            Self::Wide(ints) => Value::Int(ints[position]),
            Self::Values(values) => values[position].clone(),
            Self::Columns(columns) => Self::row(columns, position),
        }
    }

    /// The item at `position`, if the items are ints.
    #[inline]
    pub(crate) fn int(&self, position: usize) -> Option<i64> {
        match self {
            Self::Bytes(bytes) => Some(bytes[position].into()),
            Self::Narrow(ints) => Some(ints[position].into()),
            Self::Wide(ints) => Some(ints[position]),
            Self::Columns(_) | Self::Values(_) => None,
        }
    }

    fn row(columns: &[Items], position: usize) -> Value {
        if let [first, second] = columns
            && let (Some(first), Some(second)) = (first.int(position), second.int(position))
        {
            return Value::Pair(first, second);
        }
        Value::tuple(columns.iter().map(|column| column.get(position)))
    }

    pub(crate) fn iter(&self) -> Iter<'_> {
        Iter::Items(self, 0..self.len())
    }

    #[inline]
    pub(crate) fn push(&mut self, value: Value) {
        match (&mut *self, &value) {
            (Self::Bytes(bytes), &Value::Int(int @ 0..=255)) => bytes.push(int as u8),
            (Self::Narrow(ints), &Value::Int(int)) if int == i64::from(int as i32) => ints.push(int as i32),
            _ => self.insert(self.len(), value),
        }
    }

    pub(crate) fn insert(&mut self, position: usize, value: Value) {
        self.widen_for(&value);
        match self {
            Self::Bytes(bytes) => bytes.insert(position, value.int() as u8),
            Self::Narrow(ints) => ints.insert(position, value.int() as i32),
            Self::Wide(ints) => ints.insert(position, value.int()),
            Self::Values(values) => values.insert(position, value),
            Self::Columns(columns) => {
                columns.iter_mut().zip(value.parts()).for_each(|(column, part)| column.insert(position, part));
            }
        }
    }

    pub(crate) fn set(&mut self, position: usize, value: Value) {
        self.widen_for(&value);
        match self {
            Self::Bytes(bytes) => bytes[position] = value.int() as u8,
            Self::Narrow(ints) => ints[position] = value.int() as i32,
            Self::Wide(ints) => ints[position] = value.int(),
            Self::Values(values) => values[position] = value,
            Self::Columns(columns) => {
                columns.iter_mut().zip(value.parts()).for_each(|(column, part)| column.set(position, part));
            }
        }
    }

    /// Gives an item that the caller will `set` again, so that meanwhile it has one owner and changes in place.
    pub(crate) fn take(&mut self, position: usize) -> Value {
        match self {
            Self::Values(values) => std::mem::take(&mut values[position]),
            _ => self.get(position),
        }
    }

    pub(crate) fn remove(&mut self, position: usize) {
        each_storage!(self, vector => _ = vector.remove(position), columns => {
            for column in columns {
                column.remove(position);
            }
        });
    }

    pub(crate) fn pop(&mut self) -> Option<Value> {
        let position = self.len().checked_sub(1)?;
        let last = self.take(position);
        self.remove(position);
        Some(last)
    }

    pub(crate) fn append(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::Bytes(ours), Self::Bytes(theirs)) => ours.extend(theirs),
            (Self::Narrow(ours), Self::Narrow(theirs)) => ours.extend(theirs),
            (Self::Narrow(ours), Self::Bytes(theirs)) => ours.extend(theirs.iter().map(|&byte| i32::from(byte))),
            (Self::Wide(ours), Self::Wide(theirs)) => ours.extend(theirs),
            (Self::Columns(ours), Self::Columns(theirs)) => ours.iter_mut().zip(theirs).for_each(|(a, b)| a.append(b)),
            (ours, _) if ours.is_empty() => ours.clone_from(other),
            _ => self.extend(other.iter()),
        }
    }

    pub(crate) fn slice(&self, range: Range<usize>) -> Self {
        match self {
            Self::Bytes(bytes) => Self::Bytes(bytes[range].into()),
            Self::Narrow(ints) => Self::Narrow(ints[range].into()),
            Self::Wide(ints) => Self::Wide(ints[range].into()),
            Self::Values(values) => Self::Values(values[range].into()),
            Self::Columns(columns) => Self::Columns(columns.iter().map(|column| column.slice(range.clone())).collect()),
        }
    }

    pub(crate) fn reverse(&mut self) {
        each_storage!(self, vector => vector.reverse(), columns => columns.iter_mut().for_each(Self::reverse));
    }

    pub(crate) fn rotate_left(&mut self, by: usize) {
        each_storage!(self, vector => vector.rotate_left(by), columns => {
            for column in columns {
                column.rotate_left(by);
            }
        });
    }

    pub(crate) fn dedup(&mut self) {
        each_storage!(self, vector => vector.dedup(), columns => {
            let is_new = |&row: &usize| row == 0 || Self::compare_rows(columns, row - 1, row).is_ne();
            if !(0..columns[0].len()).all(|row| is_new(&row)) {
                let kept: Vec<usize> = (0..columns[0].len()).filter(is_new).collect();
                Self::keep_rows(columns, &kept);
            }
        });
    }

    pub(super) fn compare_rows(columns: &[Items], left: usize, right: usize) -> Ordering {
        let compare = |column: &Items| {
            each_storage!(column, vector => vector[left].cmp(&vector[right]), inner => {
                Self::compare_rows(inner, left, right)
            })
        };
        columns.iter().map(compare).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }

    pub(super) fn keep_rows(columns: &mut [Items], rows: &[usize]) {
        for column in columns {
            *column = rows.iter().map(|&row| column.get(row)).collect();
        }
    }

    /// How the item at `position` compares with `value`.
    #[inline]
    pub(crate) fn compare_at(&self, position: usize, value: &Value) -> Ordering {
        match self {
            Self::Values(values) => values[position].cmp(value),
            Self::Columns(columns) => {
                let mut orders =
                    columns.iter().zip(value.parts()).map(|(column, part)| column.compare_at(position, &part));
                orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
            }
            _ => self.int(position).cmp(&Some(value.int())),
        }
    }

    /// The position of the first item that equals `value`.
    pub(crate) fn position(&self, value: &Value) -> Option<usize> {
        match (self, value) {
            (Self::Bytes(bytes), &Value::Int(int)) => memchr::memchr(int.try_into().ok()?, bytes),
            (Self::Narrow(ints), &Value::Int(int)) => ints.iter().position(|&item| i64::from(item) == int),
            _ => (0..self.len()).find(|&position| self.compare_at(position, value).is_eq()),
        }
    }

    /// Binary search of ascending items: the position of `value`, or else where it belongs.
    pub(crate) fn search(&self, value: &Value) -> Result<usize, usize> {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            match self.compare_at(middle, value) {
                Ordering::Less => low = middle + 1,
                Ordering::Equal => return Ok(middle),
                Ordering::Greater => high = middle,
            }
        }
        Err(low)
    }

    /// Changes the storage, if need be, to one that can hold `value`.
    #[inline]
    fn widen_for(&mut self, value: &Value) {
        let fits = match (&*self, value) {
            (Self::Bytes(_), Value::Int(int)) => u8::try_from(*int).is_ok(),
            (Self::Narrow(_), Value::Int(int)) => i32::try_from(*int).is_ok(),
            (Self::Wide(_), Value::Int(_)) | (Self::Columns(_), Value::Pair(..) | Value::Tuple(_)) => true,
            (Self::Values(values), _) => !values.is_empty(),
            _ => false,
        };
        if !fits {
            *self = self.widened(value);
        }
    }

    fn widened(&self, value: &Value) -> Self {
        match *value {
            Value::Int(0..=255) if self.is_empty() => Self::default(),
            Value::Int(int) if i32::try_from(int).is_ok() => {
                Self::Narrow(self.iter().map(|item| item.int() as i32).collect())
            }
            Value::Int(_) => Self::Wide(self.iter().map(|item| item.int()).collect()),
            Value::Pair(..) | Value::Tuple(_) if self.is_empty() => Self::Columns(vec![Self::default(); value.arity()]),
            _ => Self::Values(self.iter().collect()),
        }
    }
}

impl Default for Items {
    fn default() -> Self {
        Self::Bytes(Vec::new())
    }
}

impl Extend<Value> for Items {
    fn extend<I: IntoIterator<Item = Value>>(&mut self, values: I) {
        values.into_iter().for_each(|value| self.push(value));
    }
}

impl FromIterator<Value> for Items {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let mut items = Self::default();
        items.extend(values);
        items
    }
}
