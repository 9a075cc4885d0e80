//! Search over packed states. Nothing here knows the language.
//!
//! A [`Searcher`] runs `levels` where all moves cost the same and `cheapest` where they don't. Both pass whole batches
//! from a [`Space`] to a `visited` set. `routes` afterwards picks out the states that a solution may pass through.

mod census;
mod cheapest;
mod expander;
mod graph;
mod hardest;
mod job;
pub mod lattice;
mod levels;
mod options;
mod packed;
mod pages;
mod reversed;
mod routes;
mod searcher;
mod simd;
mod space;
#[cfg(test)]
mod tests;
mod visited;

pub use census::{Census, Layer};
pub use options::*;
pub use routes::{Count, Routes, Step};
pub use searcher::Searcher;
pub use space::*;
