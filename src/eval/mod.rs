//! The evaluator: runs the typed tree on plain values. It is the language's meaning.
//!
//! A [`Machine`] holds the locals, fields and cost, and each file here adds one part of the language to it.

mod case;
mod constants;
mod domain;
mod evidence;
mod expression;
mod fold;
pub mod frame_diff;
pub mod glyphs;
mod indices;
mod labels;
mod lanes;
mod machine;
mod moves;
mod operators;
mod place;
mod reduction;
pub mod reference;
mod resolve;
mod solution;
mod statement;
#[cfg(test)]
mod tests;

pub use case::{Case, State, describe_state};
pub use constants::Constants;
pub use domain::Domain;
#[cfg(feature = "cli")]
pub use evidence::{Fact, Obstacle, conjuncts};
pub use indices::Indices;
pub use labels::Labels;
pub use machine::Machine;
pub use moves::{Outcome, Refusal};
pub use operators::binary;
pub use solution::{Choice, Solution};
