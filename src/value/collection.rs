//! What every collection can do: count, iterate, index and test for a member.

use std::borrow::Cow;
use std::collections::{btree_map, btree_set};
use std::ops::Range;
use std::sync::Arc;

use super::{Array, Axis, ByteSet, Items, Set, Value};
use crate::bitmap::Ones;
use crate::limits::{Budget, COLLECTION_ITEMS};
use crate::problem::{Problem, Result};

/// Refuses a collection of `len` items if the limit or the memory forbids it. Call it before making one.
#[inline]
pub(crate) fn check_len(len: usize, item_size: usize, budget: &Budget) -> Result<()> {
    if len < 1 << 16 {
        Ok(())
    } else if len <= COLLECTION_ITEMS {
        budget.poll()?;
        budget.reserve(len * item_size)
    } else {
        let count = if len == usize::MAX { "too many".to_string() } else { len.to_string() };
        Err(Problem::limit(format!("this would have {count} items, and the limit is {COLLECTION_ITEMS}"))
            .help("compute each item where it is needed, with a function, instead of listing them all"))
    }
}

impl Value {
    /// How many items a collection has, or `usize::MAX` if that is more.
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Range(start, end) => Axis::between(*start, *end).len,
            Self::Array(array) => array.items.len(),
            Self::Grid(grid) => grid.items.len(),
            Self::Set(set) => set.len(),
            Self::Map(map) => map.len(),
            _ => self.wrong_type("collection"),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    /// How many scalars the value is made of, an empty collection counting as one. Past `most`, gives `usize::MAX`.
    pub(crate) fn weight(&self, most: usize) -> usize {
        fn total(values: impl Iterator<Item = Value>, most: usize) -> usize {
            let mut values = values.map(|value| value.weight(most));
            let passed =
                values.try_fold(0usize, |sum, weight| Some(sum.saturating_add(weight)).filter(|&sum| sum <= most));
            passed.unwrap_or(usize::MAX)
        }
        match self {
            Self::Int(_) => 1,
            Self::Pair(..) | Self::Tuple(_) => total(self.parts(), most),
            Self::Map(map) => total(map.entries().flat_map(<[Value; 2]>::from), most),
            _ => match self.first() {
                None => 1,
                Some(Self::Int(_)) => self.len(),
                Some(Self::Pair(..)) => self.len().saturating_mul(2),
                Some(_) => total(self.iter(), most),
            },
        }
    }

    /// An array's items, a grid's row after row, or a set's members or a map's keys in ascending order.
    #[inline]
    pub(crate) fn iter(&self) -> Iter<'_> {
        match self {
            Self::Range(start, end) => Iter::Range(*start..*end),
            Self::Array(array) => array.items.iter(),
            Self::Grid(grid) => grid.items.iter(),
            Self::Set(set) => set.iter(),
            Self::Map(map) => map.keys(),
            _ => self.wrong_type("collection"),
        }
    }

    pub(crate) fn first(&self) -> Option<Value> {
        self.iter().next()
    }

    pub(crate) fn last(&self) -> Option<Value> {
        match self {
            Self::Set(set) => set.last(),
            Self::Map(map) => map.last_key(),
            _ => self.len().checked_sub(1).map(|position| self.item(position)),
        }
    }

    /// The stored items, if the collection is kept as a list of them.
    #[inline]
    pub(crate) fn stored_items(&self) -> Option<&Items> {
        match self {
            Self::Array(array) => Some(&array.items),
            Self::Grid(grid) => Some(&grid.items),
            Self::Set(set) => match &**set {
                Set::Sorted(items) => Some(items),
                _ => None,
            },
            _ => None,
        }
    }

    /// A collection's items, listed now if they are not stored.
    pub(crate) fn items(&self, budget: &Budget) -> Result<Cow<'_, Items>> {
        if let Some(items) = self.stored_items() {
            return Ok(Cow::Borrowed(items));
        }
        check_len(self.len(), size_of::<i64>(), budget)?;
        Ok(Cow::Owned(self.iter().polled(budget).collect::<Result<_>>()?))
    }

    /// An array, to change in place. It is copied first if it is shared or a range.
    pub(crate) fn array_mut(&mut self, budget: &Budget) -> Result<&mut Array> {
        if let Self::Range(..) = self {
            *self = self.items(budget)?.into_owned().into();
        }
        match self {
            Self::Array(array) => Ok(Arc::make_mut(array)),
            _ => self.wrong_type("array"),
        }
    }

    /// The items of an array or grid, to change in place.
    pub(crate) fn items_mut(&mut self, budget: &Budget) -> Result<&mut Items> {
        match self {
            Self::Grid(grid) => Ok(&mut Arc::make_mut(grid).items),
            _ => Ok(&mut self.array_mut(budget)?.items),
        }
    }

    pub(crate) fn to_set(&self, budget: &Budget) -> Result<Value> {
        Ok(match (self, self.stored_items()) {
            (Self::Set(_), _) => self.clone(),
            (_, Some(Items::Bytes(bytes))) if bytes.len() > 256 => {
                Set::Sorted(Items::Bytes(ByteSet::of(bytes).iter().collect())).into()
            }
            _ => Set::within(self.items(budget)?.into_owned(), Some(budget))?.into(),
        })
    }

    /// The indices of an array.
    #[inline]
    pub(crate) fn axis(&self) -> Axis {
        match self {
            Self::Array(array) => Axis { first: array.first, len: array.items.len() },
            _ => Axis::from_zero(self.len()),
        }
    }

    /// The integers that an array holds, if each is one more than the last.
    pub(crate) fn as_axis(&self) -> Option<Axis> {
        let axis = Axis { first: self.first().map_or(0, |first| first.int()), len: self.len() };
        (*self == axis.range()).then_some(axis)
    }

    /// The item of an array or grid at a position counted from 0, whatever its indices are.
    #[inline]
    pub(crate) fn item(&self, position: usize) -> Value {
        match self {
            Self::Range(start, _) => Self::Int(start.wrapping_add(position as i64)),
            Self::Array(array) => array.items.get(position),
            Self::Grid(grid) => grid.items.get(position),
            _ => self.wrong_type("array"),
        }
    }

    /// The item of an array, grid or map at one of its own indices.
    #[inline]
    pub(crate) fn get(&self, index: &Value) -> Option<Value> {
        match self {
            Self::Grid(grid) => Some(grid.items.get(grid.position(index)?)),
            Self::Map(map) => map.get(index),
            _ => Some(self.item(self.axis().position(index.int())?)),
        }
    }

    /// Whether iterating over a collection gives `member`.
    #[inline]
    pub(crate) fn contains(&self, member: &Value) -> bool {
        match self {
            Self::Range(start, end) => (*start..*end).contains(&member.int()),
            Self::Array(array) => array.items.position(member).is_some(),
            Self::Grid(grid) => grid.items.position(member).is_some(),
            Self::Set(set) => set.contains(member),
            Self::Map(map) => map.get(member).is_some(),
            _ => self.wrong_type("collection"),
        }
    }
}

/// The items of any collection.
#[derive(Clone)]
pub(crate) enum Iter<'a> {
    Range(Range<i64>),
    Items(&'a Items, Range<usize>),
    /// The cells of a rectangle. `rest` has the columns that remain of the first of `rows`.
    Rectangle {
        rows: Range<i64>,
        columns: Range<i64>,
        rest: Range<i64>,
    },
    /// The cells of a bitmap: its top left corner, and its set bits.
    Bits((i64, i64), Ones<'a>),
    Tree(btree_set::Iter<'a, Value>),
    Keys(btree_map::Keys<'a, Value, Value>),
}

impl Iter<'_> {
    /// The next items, at most `most` of them, unless there are none.
    pub(crate) fn block(&mut self, most: usize) -> Option<Items> {
        let block = match self {
            Self::Range(ints) => Items::Wide(ints.take(most).collect()),
            Self::Items(items, positions) => {
                let taken = positions.start..positions.end.min(positions.start + most);
                positions.start = taken.end;
                items.slice(taken)
            }
            Self::Rectangle { .. } | Self::Bits(..) => {
                let mut columns = (Vec::with_capacity(most), Vec::with_capacity(most));
                columns.extend(self.take(most).map(|cell| cell.pair()));
                Items::Columns(vec![Items::Wide(columns.0), Items::Wide(columns.1)])
            }
            Self::Tree(_) | Self::Keys(_) => self.take(most).collect(),
        };
        (!block.is_empty()).then_some(block)
    }

    /// Gives the items, and fails when the budget runs out.
    pub(crate) fn polled(self, budget: &Budget) -> impl Iterator<Item = Result<Value>> {
        self.enumerate().map(|(count, item)| if count % 4096 == 4095 { budget.poll().map(|()| item) } else { Ok(item) })
    }
}

impl Iterator for Iter<'_> {
    type Item = Value;

    #[inline]
    fn next(&mut self) -> Option<Value> {
        match self {
            Self::Range(ints) => ints.next().map(Value::Int),
            Self::Items(items, positions) => positions.next().map(|position| items.get(position)),
            Self::Rectangle { rows, columns, rest } => {
                if rest.is_empty() {
                    rows.next()?;
                    *rest = columns.clone();
                }
                rest.next().filter(|_| !rows.is_empty()).map(|column| Value::Pair(rows.start, column))
            }
            Self::Bits((top, left), ones) => {
                ones.next().map(|(row, column)| Value::Pair(*top + row as i64, *left + column as i64))
            }
            Self::Tree(members) => members.next().cloned(),
            Self::Keys(keys) => keys.next().cloned(),
        }
    }

    fn nth(&mut self, skipped: usize) -> Option<Value> {
        match self {
            Self::Range(ints) => ints.nth(skipped).map(Value::Int),
            Self::Items(items, positions) => positions.nth(skipped).map(|position| items.get(position)),
            _ => (0..=skipped).try_fold(Value::default(), |_, _| self.next()),
        }
    }
}
