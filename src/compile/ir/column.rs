//! A constant list of values that native code can index. A column shares the constant's own storage.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::{Range, SMALL};
use crate::bitmap::Bitmap;
use crate::value::{ByteSet, Items, Set, Value};

#[derive(Debug)]
pub(crate) struct Column {
    backing: Backing,
    range: OnceLock<Range>,
    /// Where each value first is.
    positions: OnceLock<FxHashMap<Value, usize>>,
    parts: OnceLock<Vec<Arc<Column>>>,
    pub(super) nested: OnceLock<Nested>,
    distinct: OnceLock<Arc<Column>>,
}

#[derive(Clone, Debug)]
enum Backing {
    /// A collection with stored items, and which part of which part of them is meant.
    Stored(Value, Vec<usize>),
    Words(Arc<Bitmap>),
}

/// What is inside a column of collections. `nested.rs` works it out.
#[derive(Debug)]
pub(crate) struct Nested {
    /// Each collection's length, which is negative if it overflows an int.
    pub lens: Arc<Column>,
    /// Each array's first index.
    pub firsts: Arc<Column>,
    pub bounds: Option<Bounds>,
    pub(super) collections: Arc<Column>,
    /// How many items are in ranges and sets of cells, which don't store them one by one.
    pub(super) unstored: usize,
    pub(super) listing: OnceLock<Listing>,
}

/// The ranges or rectangles among some collections.
#[derive(Debug)]
pub(crate) struct Bounds {
    /// For each axis, where each collection starts and ends. Any other kind of collection has empty bounds.
    pub axes: Vec<[Arc<Column>; 2]>,
    /// The collections with the ranges and rectangles emptied, unless no item is then left.
    pub rest: Option<Arc<Column>>,
}

/// The items of some collections, end to end.
#[derive(Debug)]
pub(crate) struct Listing {
    /// Where each collection's items start.
    pub starts: Arc<Column>,
    pub items: Arc<Column>,
}

pub(crate) enum Ints<'a> {
    Bytes(&'a [u8]),
    Narrow(&'a [i32]),
    Wide(&'a [i64]),
}

impl Column {
    fn new(backing: Backing) -> Arc<Self> {
        let (range, positions, parts, nested, distinct) = Default::default();
        Arc::new(Self { backing, range, positions, parts, nested, distinct })
    }

    /// The items of a collection, in its order.
    pub(crate) fn of(collection: &Value) -> Arc<Self> {
        match (collection.stored_items(), collection) {
            (Some(Items::Values(_)), _) if matches!(collection.first(), None | Some(Value::Int(_))) => {
                Self::of_values(collection.iter())
            }
            (Some(_), _) => Self::new(Backing::Stored(collection.clone(), vec![])),
            (None, Value::Set(_) | Value::Map(_)) => Self::of(&Set::Sorted(collection.iter().collect()).into()),
            (None, _) => Self::of_values(collection.iter()),
        }
    }

    /// Another column of the same items, which the first can own without owning itself.
    pub(crate) fn shared(column: &Self) -> Arc<Self> {
        Self::new(column.backing.clone())
    }

    pub(crate) fn of_values(values: impl IntoIterator<Item = Value>) -> Arc<Self> {
        Self::of_items(values.into_iter().collect())
    }

    pub(crate) fn of_items(items: Items) -> Arc<Self> {
        Self::new(Backing::Stored(items.into(), vec![]))
    }

    pub(crate) fn of_ints(ints: impl IntoIterator<Item = i64>) -> Arc<Self> {
        let ints: Vec<_> = ints.into_iter().collect();
        Self::of_items(Items::narrowest(&ints, &ints))
    }

    pub(crate) fn of_words(bitmap: Arc<Bitmap>) -> Arc<Self> {
        Self::new(Backing::Words(bitmap))
    }

    pub(crate) fn items(&self) -> &Items {
        let Backing::Stored(collection, path) = &self.backing else { unreachable!("a bitmap's words are only loaded") };
        path.iter().fold(collection.stored_items().expect("only stored items are shared"), |items, &part| match items {
            Items::Columns(columns) => &columns[part],
            _ => unreachable!("a path leads through columns"),
        })
    }

    /// The storage of a column of integers.
    pub(crate) fn ints(&self) -> Ints<'_> {
        if let Backing::Words(bitmap) = &self.backing {
            return Ints::Wide(bytemuck::cast_slice(&bitmap.words));
        }
        match self.items() {
            Items::Bytes(bytes) => Ints::Bytes(bytes),
            Items::Narrow(ints) => Ints::Narrow(ints),
            Items::Wide(ints) => Ints::Wide(ints),
            Items::Columns(_) | Items::Values(_) => unreachable!("integers are always stored flat"),
        }
    }

    pub(crate) fn len(&self) -> usize {
        match &self.backing {
            Backing::Words(bitmap) => bitmap.words.len(),
            Backing::Stored(..) => self.items().len(),
        }
    }

    pub(crate) fn get(&self, position: usize) -> Value {
        self.items().get(position)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Value> {
        self.items().iter()
    }

    pub(crate) fn int(&self, position: usize) -> i64 {
        match self.ints() {
            Ints::Bytes(bytes) => bytes[position].into(),
            Ints::Narrow(ints) => ints[position].into(),
            Ints::Wide(ints) => ints[position],
        }
    }

    pub(crate) fn widened(&self) -> Arc<[i64]> {
        match self.ints() {
            Ints::Bytes(bytes) => bytes.iter().map(|&byte| byte.into()).collect(),
            Ints::Narrow(ints) => ints.iter().map(|&int| int.into()).collect(),
            Ints::Wide(ints) => ints.into(),
        }
    }

    pub(crate) fn range(&self) -> Range {
        *self.range.get_or_init(|| match self.ints() {
            _ if matches!(self.backing, Backing::Words(_)) => Range::FULL,
            Ints::Bytes(bytes) => extremes(bytes),
            Ints::Narrow(ints) => extremes(ints),
            Ints::Wide(ints) => extremes(ints),
        })
    }

    fn positions(&self) -> &FxHashMap<Value, usize> {
        self.positions.get_or_init(|| (0..self.len()).rev().map(|position| (self.get(position), position)).collect())
    }

    pub(crate) fn position(&self, value: &Value) -> Option<usize> {
        match self.len() {
            ..=16 => self.items().position(value),
            // A few searches of a long list are quicker than hashing all of it.
            len if len as u64 > SMALL && self.is_set() => self.items().search(value).ok(),
            _ => self.positions().get(value).copied(),
        }
    }

    /// The column's different values, ascending.
    pub(crate) fn distinct(&self) -> Arc<Self> {
        let distinct = self.distinct.get_or_init(|| match self.items() {
            Items::Bytes(bytes) => Self::of_items(Items::Bytes(ByteSet::of(bytes).iter().collect())),
            items => Self::of(&Set::new(items.clone()).into()),
        });
        distinct.clone()
    }

    /// For a column of sets: for each 64 members of a universe, which of them each set has.
    pub(crate) fn as_bits(&self, universe: &Self) -> Vec<Arc<Self>> {
        let all: Vec<Vec<i64>> = self.iter().map(|set| universe.bits_of(&set)).collect();
        (0..universe.len().div_ceil(64)).map(|word| Self::of_ints(all.iter().map(|words| words[word]))).collect()
    }

    /// A bit for each of the column's items, which says whether a set has it.
    pub(crate) fn bits_of(&self, set: &Value) -> Vec<i64> {
        let mut words = vec![0; self.len().div_ceil(64)];
        let mut mark = |position: usize| words[position / 64] |= 1 << (position % 64);
        if set.len() < self.len() {
            set.iter().filter_map(|member| self.position(&member)).for_each(&mut mark);
        } else {
            (0..self.len()).filter(|&position| set.contains(&self.get(position))).for_each(&mut mark);
        }
        words
    }

    /// The set of the items whose bits are set.
    pub(crate) fn set_of(&self, words: &[i64]) -> Value {
        let positions = (0..self.len()).filter(|position| words[position / 64] >> (position % 64) & 1 == 1);
        Value::set(positions.map(|position| self.get(position)))
    }

    /// Whether the items are a set's, and so ascend.
    fn is_set(&self) -> bool {
        matches!(&self.backing, Backing::Stored(Value::Set(_), path) if path.is_empty())
    }

    pub(crate) fn is_distinct(&self) -> bool {
        self.is_set() || self.positions().len() == self.len()
    }

    /// The columns of a column of tuples, which is not empty.
    pub(crate) fn parts(&self) -> &[Arc<Column>] {
        self.parts.get_or_init(|| {
            let part = |part| match (&self.backing, self.items()) {
                (Backing::Stored(collection, path), Items::Columns(_)) => {
                    Self::new(Backing::Stored(collection.clone(), [&path[..], &[part]].concat()))
                }
                _ => Self::of_values(self.iter().map(|tuple| tuple.part(part))),
            };
            (0..self.get(0).arity()).map(part).collect()
        })
    }
}

#[multiversion::multiversion(targets("x86_64+avx2", "aarch64+neon"))]
fn extremes<T: Copy + Ord + Into<i64>>(ints: &[T]) -> Range {
    let Some(&first) = ints.first() else { return Range::EMPTY };
    let (mut low, mut high) = (first, first);
    for &int in ints {
        (low, high) = (low.min(int), high.max(int));
    }
    Range::new(low.into(), high.into())
}
