//! What has been worked out from constants, kept from one move, one pass and one case to the next.

use std::any::Any;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::index::Index;
use crate::compile::ir::Column;
use crate::compile::ir::keys::Keys;
use crate::value::Value;

#[derive(Default)]
pub(crate) struct Cache {
    columns: Memo<Arc<Column>>,
    /// A map's values, by its keys.
    pub values: Memo<Arc<Column>>,
    /// The words of each set of a column, by that column and a universe.
    pub words: Memo<Vec<Arc<Column>>>,
    /// An index, by the columns of its keys.
    pub indexes: Memo<Arc<Index>>,
    /// A column in an index's order, by that order and the column.
    pub gathered: Memo<Arc<Column>>,
    /// The table that finds a value in a column, by that column.
    pub keys: Memo<Option<Arc<Keys>>>,
    /// The constant inputs that an expression was last computed from, and its value, by the expression's address.
    pub results: FxHashMap<usize, (Vec<Value>, Value)>,
}

impl Cache {
    pub(crate) fn column(&mut self, collection: &Value) -> Arc<Column> {
        let Some(address) = collection.address() else { return Column::of(collection) };
        self.columns.at([address][..].into(), || (Box::new(collection.clone()), Column::of(collection)))
    }

    /// Forgets what holds for one case only, and whatever the last case did not use.
    pub(crate) fn next_case(&mut self) {
        self.results.clear();
        [&mut self.columns, &mut self.values, &mut self.gathered].into_iter().for_each(Memo::age);
        self.words.age();
        self.keys.age();
        self.indexes.age();
    }
}

type Addresses = SmallVec<[usize; 2]>;

/// What an entry was made from, which is kept so that its addresses are not reused, and what was made.
type Cached<T> = (Box<dyn Any + Send>, T);

/// Things made from shared values, by those values' addresses.
pub(crate) struct Memo<T> {
    young: FxHashMap<Addresses, Cached<T>>,
    old: FxHashMap<Addresses, Cached<T>>,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self { young: FxHashMap::default(), old: FxHashMap::default() }
    }
}

impl<T: Clone> Memo<T> {
    pub(crate) fn of(&mut self, columns: &[Arc<Column>], make: impl FnOnce() -> T) -> T {
        let addresses = columns.iter().map(|column| Arc::as_ptr(column) as usize).collect();
        self.at(addresses, || (Box::new(columns.to_vec()), make()))
    }

    fn at(&mut self, addresses: Addresses, make: impl FnOnce() -> Cached<T>) -> T {
        let old_or_new = |addresses: &Addresses| self.old.remove(addresses).unwrap_or_else(make);
        self.young.entry(addresses).or_insert_with_key(old_or_new).1.clone()
    }

    fn age(&mut self) {
        self.old = std::mem::take(&mut self.young);
    }
}
