//! Answers questions about one case: picks the engine and the methods, runs them, and turns what they find back into
//! the language's terms.

mod census;
mod context;
mod counting;
mod failure;
mod fallback;
#[cfg(feature = "cli")]
pub mod follow;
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
#[cfg(feature = "cli")]
pub mod survey;
mod tier_up;
mod tiers;
mod walk;

pub use census::Level;
pub use failure::describe_choice;
#[cfg(test)]
pub use failure::explain;
pub use graph::Graph;
pub use in_order::InOrder;
pub use job::Job;
pub use plan::{Method, Plan};
pub use pool::Pool;
pub use solve::Searched;
pub use stats::{Phases, Stats};
pub use tiers::Solver;
