//! Results and errors, as text for people and for other programs.

mod census;
mod dot;
mod error;
mod excerpts;
#[cfg(feature = "cli")]
pub(crate) mod html;
pub(crate) mod json;
mod picture;
mod printable;
mod route;
mod rules;
mod values;
mod why;

pub(crate) use census::CensusTable;
pub(crate) use dot::dot;
pub use error::Error;
pub(crate) use excerpts::Source;
pub(crate) use picture::picture;
pub(crate) use printable::{printable, visible};
pub(crate) use route::not_a_solution;
pub(crate) use rules::Rules;
pub(crate) use values::values_and_start;
pub(crate) use why::why;

// The command line words its own messages as the library does.
pub(crate) use crate::problem::{Bytes, Count, Grouped, nearest};
