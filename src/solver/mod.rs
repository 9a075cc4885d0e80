//! Solves one case: picks the method, runs it, and turns what it finds back into the language's terms.

mod census;
mod counting;
mod credit;
mod failure;
mod fallback;
#[cfg(feature = "cli")]
pub mod follow;
mod graph;
mod guides;
mod in_order;
mod job;
mod lattice;
mod order;
mod plan;
mod policy;
mod pool;
mod shelf;
mod shortcuts;
mod stats;
mod strategy;
#[cfg(feature = "cli")]
pub mod survey;
mod walk;

pub use census::Level;
pub use failure::describe_choice;
pub use graph::Graph;
pub use in_order::InOrder;
pub use job::Job;
pub use plan::{Method, Plan};
pub use pool::Pool;
pub use stats::{Phases, Stats};
pub use strategy::{Searched, Solver};
