//! Search where a state is one cell of a grid and a few small variables, and moves shift the cell under masks.

mod model;

pub use model::*;
