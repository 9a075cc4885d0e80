//! Answers questions about one case: picks the engine and the methods, runs them, and turns what they find back into
//! the language's terms.

mod census;
mod context;
mod counting;
mod failure;
mod fallback;
pub(crate) mod follow;
mod graph;
mod grid;
mod in_order;
mod job;
mod order;
mod plan;
mod pool;
mod portfolio;
mod session;
mod shortcuts;
mod solve;
mod stats;
pub(crate) mod survey;
mod tier_up;
mod tiers;
mod walk;

pub use census::Level;
pub(crate) use failure::describe_choice;
#[cfg(test)]
pub(crate) use failure::explain;
pub(crate) use graph::Graph;
pub(crate) use in_order::InOrder;
pub(crate) use job::Job;
pub use plan::Method;
pub(crate) use plan::Plan;
pub(crate) use pool::Pool;
pub(crate) use solve::Searched;
pub use stats::{Phases, Stats};
pub(crate) use tiers::Solver;
