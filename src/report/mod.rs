//! Results and errors, as text for people and for other programs.

#[cfg(feature = "cli")]
mod census;
#[cfg(feature = "cli")]
mod dot;
mod error;
mod excerpts;
#[cfg(feature = "cli")]
pub(crate) mod html;
#[cfg(feature = "cli")]
pub(crate) mod json;
mod picture;
mod printable;
#[cfg(feature = "cli")]
mod route;
#[cfg(feature = "cli")]
mod rules;
#[cfg(feature = "cli")]
mod why;

pub use error::Error;
pub(crate) use excerpts::Source;
pub(crate) use picture::picture;
pub(crate) use printable::{printable, visible};
#[cfg(feature = "cli")]
pub(crate) use {census::CensusTable, dot::dot, picture::pictures, route::not_a_solution, rules::Rules, why::why};
