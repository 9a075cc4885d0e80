//! Spaces that are made from other spaces. Each works with every search.

mod overlooked;
mod packing;
mod pruned;
mod sampled;
mod sparse;

pub(crate) use overlooked::{WithoutFailures, WithoutGoals};
pub(crate) use pruned::Pruned;
pub(crate) use sampled::{Sample, Sampled};
pub(super) use sparse::SparseSets;
