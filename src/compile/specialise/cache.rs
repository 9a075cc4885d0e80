//! What has been worked out from one case's constants, kept from one row and one pass to the next.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::compile::ir::Column;
use crate::value::Value;

#[derive(Default)]
pub struct Cache {
    /// By the collection's address, which stays its own for as long as it is kept here.
    columns: FxHashMap<usize, (Value, Arc<Column>)>,
    /// A column's different values.
    pub distinct: Derived,
    /// A map's values, by its keys.
    pub values: Derived,
    /// A column of sets and a universe, and each word of those sets in it.
    pub words: Vec<(Arc<Column>, Arc<Column>, Vec<Arc<Column>>)>,
    /// By an expression's address: the inputs that it was last computed from, and its value.
    pub results: FxHashMap<usize, (Vec<Value>, Value)>,
}

#[derive(Default)]
pub struct Derived(FxHashMap<usize, (Arc<Column>, Arc<Column>)>);

impl Derived {
    pub fn entry(&mut self, from: &Arc<Column>, derive: impl FnOnce() -> Arc<Column>) -> Arc<Column> {
        self.0.entry(Arc::as_ptr(from) as usize).or_insert_with(|| (from.clone(), derive())).1.clone()
    }
}

impl Cache {
    pub fn column(&mut self, collection: &Value) -> Arc<Column> {
        let Some(address) = collection.address() else { return Column::of(collection) };
        self.columns.entry(address).or_insert_with(|| (collection.clone(), Column::of(collection))).1.clone()
    }
}
