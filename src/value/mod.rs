//! Types, and the plain values that the evaluator computes with.

mod algebra;
mod bytes;
mod collection;
mod compare;
mod grid;
mod identity;
mod items;
mod map;
mod print;
mod set;
mod sorting;
#[cfg(test)]
mod tests;
mod types;

use std::sync::Arc;

pub(crate) use algebra::SetOperation;
pub(crate) use bytes::ByteSet;
pub(crate) use collection::{Iter, check_len};
pub(crate) use grid::{Axis, Grid};
pub(crate) use identity::interchangeable;
pub(crate) use items::Items;
pub(crate) use map::Map;
pub(crate) use set::{Set, bounds, place};
pub(crate) use types::{Enum, Type};

/// Equality, order and hash are the language's: they ignore how a value is stored, and an array's first index.
///
/// The checker has proved each value's type, so a method for another type's values panics.
#[derive(Clone, Debug)]
pub(crate) enum Value {
    /// An integer, a bool (0 or 1), a char (its code point), a variant (its index) or a handle.
    Int(i64),
    /// A tuple of exactly two `Int`s, which is never stored as a `Tuple`.
    Pair(i64, i64),
    Tuple(Arc<[Value]>),
    /// The array of the integers from the first up to, but not including, the second, which is no less.
    Range(i64, i64),
    Array(Arc<Array>),
    Grid(Arc<Grid>),
    Set(Arc<Set>),
    Map(Arc<Map>),
}

#[derive(Clone, Debug)]
pub(crate) struct Array {
    pub first: i64,
    pub items: Items,
}

impl Value {
    pub(crate) fn tuple(parts: impl IntoIterator<Item = Value>) -> Self {
        let parts: smallvec::SmallVec<[Value; 4]> = parts.into_iter().collect();
        match parts[..] {
            [Self::Int(first), Self::Int(second)] => Self::Pair(first, second),
            _ => Self::Tuple(parts.into_iter().collect()),
        }
    }

    /// An array that starts at index 0.
    pub(crate) fn array(items: impl IntoIterator<Item = Value>) -> Self {
        Items::from_iter(items).into()
    }

    pub(crate) fn array_from(first: i64, items: Items) -> Self {
        Self::Array(Arc::new(Array { first, items }))
    }

    pub(crate) fn range(start: i64, end: i64) -> Self {
        Self::Range(start, end.max(start))
    }

    pub(crate) fn grid(axes: Vec<Axis>, items: Items) -> Self {
        Self::Grid(Arc::new(Grid { axes, items }))
    }

    /// A set of these members, which may come in any order and more than once.
    pub(crate) fn set(members: impl IntoIterator<Item = Value>) -> Self {
        Set::new(Items::from_iter(members)).into()
    }

    /// A map of these entries. A later entry replaces an earlier one with the same key.
    pub(crate) fn map(entries: impl IntoIterator<Item = (Value, Value)>) -> Self {
        Map::from_iter(entries).into()
    }

    pub(crate) fn string(text: &str) -> Self {
        if text.is_ascii() { Items::Bytes(text.into()).into() } else { Self::array(text.chars().map(Self::from)) }
    }

    #[inline]
    pub(crate) fn int(&self) -> i64 {
        match self {
            Self::Int(int) => *int,
            _ => self.wrong_type("int"),
        }
    }

    #[inline]
    pub(crate) fn is_true(&self) -> bool {
        self.int() != 0
    }

    pub(crate) fn char(&self) -> char {
        char::from_u32(self.int() as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
    }

    /// A variant's place in its enum. Like `char`, it takes any int: the compiler fills its tables for every code that
    /// some bits can hold, and no state reads the entries of those that are no value.
    pub(crate) fn variant(&self, declared: &Enum) -> usize {
        (self.int() as usize).min(declared.variants.len() - 1)
    }

    pub(crate) fn pair(&self) -> (i64, i64) {
        match self {
            Self::Pair(first, second) => (*first, *second),
            _ => self.wrong_type("pair"),
        }
    }

    pub(crate) fn text(&self) -> String {
        self.iter().map(|item| item.char()).collect()
    }

    pub(crate) fn as_set(&self) -> &Set {
        match self {
            Self::Set(set) => set,
            _ => self.wrong_type("set"),
        }
    }

    pub(crate) fn as_grid(&self) -> &Grid {
        match self {
            Self::Grid(grid) => grid,
            _ => self.wrong_type("grid"),
        }
    }

    /// How many parts a tuple has. Any other value has none.
    #[inline]
    pub(crate) fn arity(&self) -> usize {
        match self {
            Self::Pair(..) => 2,
            Self::Tuple(parts) => parts.len(),
            _ => 0,
        }
    }

    #[inline]
    pub(crate) fn part(&self, index: usize) -> Value {
        match self {
            Self::Pair(first, second) => Self::Int(if index == 0 { *first } else { *second }),
            Self::Tuple(parts) => parts[index].clone(),
            _ => self.wrong_type("tuple"),
        }
    }

    pub(crate) fn parts(&self) -> impl ExactSizeIterator<Item = Value> + DoubleEndedIterator + Clone {
        (0..self.arity()).map(|index| self.part(index))
    }

    #[cold]
    fn wrong_type(&self, kind: &str) -> ! {
        unreachable!("the checker let {self:?} pass as a value of type {kind}")
    }
}

/// What an unset local holds.
impl Default for Value {
    fn default() -> Self {
        Self::Int(0)
    }
}

impl From<i64> for Value {
    fn from(int: i64) -> Self {
        Self::Int(int)
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Int(truth.into())
    }
}

impl From<char> for Value {
    fn from(char: char) -> Self {
        Self::Int(u32::from(char).into())
    }
}

/// An array that starts at index 0.
impl From<Items> for Value {
    fn from(items: Items) -> Self {
        Self::array_from(0, items)
    }
}

impl From<Set> for Value {
    fn from(set: Set) -> Self {
        Self::Set(Arc::new(set))
    }
}

impl From<Map> for Value {
    fn from(map: Map) -> Self {
        Self::Map(Arc::new(map))
    }
}
