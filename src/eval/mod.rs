//! The evaluator: runs the typed tree on plain values. It is the language's meaning.
//!
//! A [`Machine`] holds the locals, fields and cost, and each file here adds one part of the language to it.

mod case;
mod constants;
mod domain;
mod evidence;
mod expression;
mod fold;
pub(crate) mod frame_diff;
pub(crate) mod glyphs;
mod indices;
mod labels;
mod machine;
mod moves;
mod operators;
mod place;
mod reduction;
pub(crate) mod reference;
mod resolve;
mod solution;
mod statement;
#[cfg(test)]
mod tests;
mod vectorised;

pub(crate) use case::{Case, State, describe_state};
pub(crate) use constants::Constants;
pub(crate) use domain::Domain;
pub(crate) use evidence::{Fact, Obstacle, conjuncts};
pub(crate) use indices::Indices;
pub(crate) use labels::Labels;
pub(crate) use machine::Machine;
pub(crate) use moves::{Outcome, Refusal};
pub(crate) use operators::binary;
pub(crate) use solution::{Choice, Solution};
