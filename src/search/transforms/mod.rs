//! Spaces that are made from other spaces. Each works with every search.

mod packing;
mod pruned;
mod sampled;
mod sparse;
mod without;

pub(crate) use pruned::Pruned;
pub(crate) use sampled::{Sample, Sampled};
pub(super) use sparse::SparseSets;
pub(crate) use without::{WithoutFailures, WithoutGoals};
