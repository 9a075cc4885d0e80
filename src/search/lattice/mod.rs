//! Search where a state is one cell of a grid and a few small variables, and moves shift the cell under masks.
//!
//! A word holds a tile of 64 cells, so a step moves all of a tile's frontier with an AND and a rotation. A tile's
//! planes lie side by side, and move together in the lanes of a vector.

mod flood;
mod frontiers;
mod kernel;
mod masks;
mod model;
mod plan;
mod rules;
mod searcher;
#[cfg(test)]
mod tests;
mod tiling;

pub use model::*;
pub use searcher::*;
