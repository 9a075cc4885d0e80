//! When one value can stand for another.

use std::sync::Arc;

use super::Value;

/// Whether two values are equal, and also have the same indices throughout, which `==` ignores.
pub(crate) fn interchangeable(a: &Value, b: &Value) -> bool {
    let inside = || a.has_flat_items() || a.iter().zip(b.iter()).all(|(a, b)| interchangeable(&a, &b));
    match a {
        _ if a.address().is_some() && a.address() == b.address() => true,
        _ if a != b => false,
        Value::Int(_) | Value::Pair(..) => true,
        Value::Tuple(_) => a.parts().zip(b.parts()).all(|(a, b)| interchangeable(&a, &b)),
        Value::Range(..) | Value::Array(_) => a.axis() == b.axis() && inside(),
        Value::Grid(grid) => grid.axes == b.as_grid().axes && inside(),
        Value::Set(_) => inside(),
        Value::Map(_) => a.iter().all(|key| a.get(&key).zip(b.get(&key)).is_some_and(|(a, b)| interchangeable(&a, &b))),
    }
}

impl Value {
    /// Whether a collection's items have no collection in them, and so no indices.
    pub(crate) fn has_flat_items(&self) -> bool {
        fn is_flat(value: &Value) -> bool {
            matches!(value, Value::Int(_)) || value.arity() > 0 && value.parts().all(|part| is_flat(&part))
        }
        self.first().as_ref().is_none_or(is_flat)
    }

    /// The address of a collection's storage, which identifies the collection for as long as it is alive.
    pub(crate) fn address(&self) -> Option<usize> {
        match self {
            Self::Array(array) => Some(Arc::as_ptr(array) as usize),
            Self::Grid(grid) => Some(Arc::as_ptr(grid) as usize),
            Self::Set(set) => Some(Arc::as_ptr(set) as usize),
            Self::Map(map) => Some(Arc::as_ptr(map) as usize),
            _ => None,
        }
    }
}
