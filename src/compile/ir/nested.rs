//! A column of collections, as columns of integers and one list of all their items.
//!
//! A range or a set of cells takes far less memory than a list of its items would. So where those have many items, the
//! ranges and rectangles are kept as their bounds, and the list is made only if it is asked for and of a fair size.

use std::sync::OnceLock;

use super::SMALL;
use super::column::{Bounds, Column, Listing, Nested};
use crate::value::{Axis, Items, Set, Value};

/// The most items that are listed although their collections don't store them.
const MOST_UNSTORED: usize = 1 << 22;

impl Column {
    /// The lengths and items of a column of collections.
    pub(crate) fn nested(&self) -> &Nested {
        self.nested.get_or_init(|| Nested::new(self))
    }
}

impl Nested {
    fn new(column: &Column) -> Self {
        let (mut lens, mut firsts, mut unstored) = (vec![], vec![], 0usize);
        for collection in column.iter() {
            lens.push(collection.len() as i64);
            firsts.push(if let Value::Array(array) = &collection { array.first } else { 0 });
            if is_unstored(&collection) {
                unstored = unstored.saturating_add(collection.len());
            }
        }
        let [lens, firsts] = [lens, firsts].map(Column::of_ints);
        let bounds = if unstored as u64 > SMALL { Bounds::new(column) } else { None };
        Self { lens, firsts, bounds, collections: Column::shared(column), unstored, listing: OnceLock::new() }
    }

    /// The length of the longest collection.
    pub(crate) fn longest(&self) -> usize {
        let lens = self.lens.range();
        if lens.low < 0 { usize::MAX } else { lens.high.max(0) as usize }
    }

    /// All the items, unless they are too many to list.
    pub(crate) fn listing(&self) -> Option<&Listing> {
        let list = || {
            let (mut starts, mut items) = (vec![], Items::default());
            for collection in self.collections.iter() {
                starts.push(items.len() as i64);
                items.extend(collection.iter());
            }
            Listing { starts: Column::of_ints(starts), items: Column::of_items(items) }
        };
        (self.unstored <= MOST_UNSTORED).then(|| self.listing.get_or_init(list))
    }
}

impl Bounds {
    fn new(column: &Column) -> Option<Self> {
        let count = column.iter().find_map(|collection| axes_of(&collection))?.len();
        let along = |axis: usize| {
            let axes = || column.iter().map(move |it| axes_of(&it).map_or(Axis::from_zero(0), |axes| axes[axis]));
            [Column::of_ints(axes().map(|axis| axis.first)), Column::of_ints(axes().map(Axis::end))]
        };
        let rest = Column::of_values(column.iter().map(|collection| match collection {
            Value::Range(..) => Value::array([]),
            _ if axes_of(&collection).is_some() => Value::set([]),
            _ => collection,
        }));
        let has_items = rest.iter().any(|collection| !collection.is_empty());
        Some(Self { axes: (0..count).map(along).collect(), rest: has_items.then_some(rest) })
    }
}

/// The one axis of a range, or the two of a whole rectangle of cells.
fn axes_of(collection: &Value) -> Option<Vec<Axis>> {
    match collection {
        Value::Range(start, end) => Some(vec![Axis::between(*start, *end)]),
        Value::Set(set) if let Set::Cells { rows, columns, bits: None } = **set => Some(vec![rows, columns]),
        _ => None,
    }
}

fn is_unstored(collection: &Value) -> bool {
    match collection {
        Value::Set(set) => matches!(**set, Set::Cells { .. }),
        _ => matches!(collection, Value::Range(..)),
    }
}
