//! The language's equality and order, and a hash that agrees with them.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Items, Set, Value};

/// Only this many items of a collection are hashed, so that a huge constant hashes quickly.
const HASHED_ITEMS: usize = 4096;

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(left), Self::Int(right)) => left == right,
            _ => self.cmp(other).is_eq(),
        }
    }
}

impl Eq for Value {}

impl PartialOrd for Value {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Value {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(left), Self::Int(right)) => left.cmp(right),
            (Self::Pair(a, b), Self::Pair(c, d)) => (a, b).cmp(&(c, d)),
            _ => self.compare_compound(other),
        }
    }
}

impl Value {
    fn compare_compound(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Array(left), Self::Array(right)) if Arc::ptr_eq(left, right) => Ordering::Equal,
            (Self::Grid(left), Self::Grid(right)) if Arc::ptr_eq(left, right) => Ordering::Equal,
            (Self::Set(left), Self::Set(right)) if Arc::ptr_eq(left, right) => Ordering::Equal,
            (Self::Map(left), Self::Map(right)) if Arc::ptr_eq(left, right) => Ordering::Equal,
            (Self::Tuple(left), Self::Tuple(right)) => left.cmp(right),
            (Self::Array(left), Self::Array(right)) => compare_items(&left.items, &right.items),
            (Self::Range(a, b), Self::Range(c, d)) if a < b && c < d => (a, b).cmp(&(c, d)),
            (Self::Range(..) | Self::Array(_), Self::Range(..) | Self::Array(_)) => self.iter().cmp(other.iter()),
            (Self::Grid(left), Self::Grid(right)) => compare_items(&left.items, &right.items)
                .then_with(|| left.axes.iter().map(|axis| axis.len).cmp(right.axes.iter().map(|axis| axis.len))),
            (Self::Set(left), Self::Set(right)) => compare_sets(left, right),
            (Self::Map(left), Self::Map(right)) => left.entries().cmp(right.entries()),
            (Self::Pair(..) | Self::Tuple(_), Self::Pair(..) | Self::Tuple(_)) => self.parts().cmp(other.parts()),
            // No puzzle compares values of two types, but a table keyed on values may.
            _ => self.kind().cmp(&other.kind()),
        }
    }

    fn kind(&self) -> u8 {
        match self {
            Self::Int(_) => 0,
            Self::Pair(..) | Self::Tuple(_) => 1,
            Self::Range(..) | Self::Array(_) => 2,
            Self::Grid(_) => 3,
            Self::Set(_) => 4,
            Self::Map(_) => 5,
        }
    }
}

fn compare_items(left: &Items, right: &Items) -> Ordering {
    match (left, right) {
        (Items::Bytes(left), Items::Bytes(right)) => left.cmp(right),
        (Items::Narrow(left), Items::Narrow(right)) => left.cmp(right),
        (Items::Values(left), Items::Values(right)) => left.cmp(right),
        _ => left.iter().cmp(right.iter()),
    }
}

fn compare_sets(left: &Set, right: &Set) -> Ordering {
    match (left, right) {
        (Set::Sorted(left), Set::Sorted(right)) => compare_items(left, right),
        (Set::Cells { rows, columns, bits }, Set::Cells { rows: down, columns: across, bits: others })
            if (rows, columns, bits) == (down, across, others) =>
        {
            Ordering::Equal
        }
        _ => left.iter().cmp(right.iter()),
    }
}

impl Hash for Value {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match self {
            Self::Int(int) => hasher.write_i64(*int),
            Self::Pair(..) | Self::Tuple(_) => self.parts().for_each(|part| part.hash(hasher)),
            Self::Map(map) => map.entries().take(HASHED_ITEMS).for_each(|entry| entry.hash(hasher)),
            _ => {
                let count = self.iter().take(HASHED_ITEMS).inspect(|item| item.hash(hasher)).count();
                hasher.write_usize(count);
            }
        }
    }
}
