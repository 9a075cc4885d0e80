//! Search over packed states. Nothing here knows the language.
//!
//! Each method is a [`Search`] of a [`Task`], and can be paused. All pass whole batches from a [`Space`] to a `visited`
//! set, and `routes` afterwards picks out the states that a solution may pass through. BFS and Dijkstra's algorithm
//! also give a space layer by layer, for the `census` and for `hardest`.

mod algorithm;
mod astar;
mod bfs;
mod census;
mod dijkstra;
mod expander;
mod graph;
mod hardest;
mod heuristics;
mod job;
pub(crate) mod lattice;
mod options;
mod packed;
mod pages;
mod parallel;
mod reversed;
mod routes;
mod simd;
mod space;
mod task;
#[cfg(test)]
mod tests;
mod transforms;
mod visited;

pub(crate) use algorithm::{Algorithm, Searches};
pub(crate) use census::{Census, Layer, explore};
pub(crate) use hardest::hardest;
pub(crate) use heuristics::{Cells, Counter, Databases, Exchange, Gaps, Heuristic, NO_ROUTE, Permutation, bounds};
pub(crate) use options::{Distance, FastPath, FastPaths, Options, Stats, Want};
pub(crate) use packed::find_or_push;
pub(crate) use routes::{Count, Routes, lost_route, walk};
pub(crate) use space::{Factor, Invariant, Shape, Space, Successors};
pub(crate) use task::{Backward, Search, Status, Task};
pub(crate) use transforms::{Pruned, Sample, Sampled, WithoutGoals};
