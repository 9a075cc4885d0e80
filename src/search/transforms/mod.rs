//! Spaces that are made from other spaces. Each works with every search.

mod overlooked;
mod packing;
mod pruned;
mod sampled;
mod sparse;

pub use overlooked::{WithoutFailures, WithoutGoals};
pub use pruned::Pruned;
pub use sampled::{Sample, Sampled};
pub use sparse::SparseSets;
