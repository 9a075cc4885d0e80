//! Types, and the plain values that the evaluator computes with.

mod types;

use std::sync::Arc;

pub use types::{Enum, Type};

use crate::bitmap::Bitmap;

/// Equality, order and hash are the language's: they ignore how a value is stored, and an array's first index.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// An integer, a bool (0 or 1), a char (its code point), a variant (its index) or a handle.
    Int(i64),
    /// A tuple of exactly two `Int`s is always stored so.
    Pair(i64, i64),
    Tuple(Arc<[Value]>),
    /// The array of the integers from the first up to, but not including, the second.
    Range(i64, i64),
    Array(Arc<Array>),
    Grid(Arc<Grid>),
    Set(Arc<Set>),
    Map(Arc<Map>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    pub first: i64,
    pub items: Items,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Axis {
    pub first: i64,
    pub len: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    pub axes: Vec<Axis>,
    /// Row after row.
    pub items: Items,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Set {
    /// Ascending, without repeats.
    Sorted(Items),
    /// Cells of a rectangle: those whose bit is set, or all of them.
    Cells { rows: Axis, columns: Axis, bits: Option<Arc<Bitmap>> },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Map {
    pub entries: Vec<(Value, Value)>,
}

/// A sequence of values of one type, stored as compactly as they allow.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Items {
    Bytes(Vec<u8>),
    Narrow(Vec<i32>),
    Wide(Vec<i64>),
    /// Tuples, as a column for each part.
    Columns(Vec<Items>),
    Values(Vec<Value>),
}
