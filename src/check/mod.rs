//! Names, types and bags: a syntax tree to a small typed tree.

pub mod tree;
pub mod visit;
