//! Search over packed states. Nothing here knows the language.
//!
//! A [`Searcher`] runs `levels` where all moves cost the same and `cheapest` where they don't. Both pass whole batches
//! from a [`Space`] to a `visited` set. `routes` afterwards picks out the states that a solution may pass through.
//! [`Turns`] runs the levels from both ends, and a `guided` search beside them.

mod both_ends;
mod census;
mod cheapest;
mod expander;
mod graph;
mod guided;
mod hardest;
mod job;
pub mod lattice;
mod levels;
mod options;
mod packed;
mod pages;
mod pruned;
mod reversed;
mod routes;
mod sampled;
mod searcher;
mod simd;
mod space;
mod squeezed;
mod team;
#[cfg(test)]
mod tests;
mod turns;
mod visited;

pub use census::{Census, Layer};
pub use guided::{Cells, Counter, Databases, Exchange, Guide, NO_ROUTE, Neighbours, Permutation, bounds};
pub use options::*;
pub use pruned::Pruned;
#[cfg(test)]
pub use routes::Step;
pub use routes::{Count, lost_route};
pub use sampled::{Sample, Sampled};
pub use searcher::Searcher;
pub use space::*;
pub use turns::Turns;
