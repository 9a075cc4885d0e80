//! Search where a state is one cell of a grid and a few small variables, and moves shift the cell under masks.
//!
//! There are three engines. `windows` holds states as bits and moves thousands at once with a shift and an AND, which
//! pays wherever the frontier is wide. `queue` takes one state at a time, which is the faster where the frontier is
//! narrow. `buckets` takes the costs that those two can't, such as those that are read from a grid.

mod buckets;
mod engine;
mod masks;
mod model;
mod queue;
mod route;
mod rules;
mod searcher;
#[cfg(test)]
mod tests;
mod tight_edges;
mod windows;

pub(crate) use buckets::MAX_BUCKET_STEP;
pub(crate) use engine::{Kind, Terms};
pub(crate) use model::*;
pub(crate) use route::*;
pub(crate) use searcher::*;
