//! Results and errors, as text for people and for other programs.

#[cfg(feature = "cli")]
mod census;
#[cfg(feature = "cli")]
mod dot;
mod error;
mod excerpts;
#[cfg(feature = "cli")]
pub mod json;
mod picture;
mod printable;

pub use error::Error;
pub use excerpts::Source;
pub use picture::picture;
pub use printable::printable;
#[cfg(feature = "cli")]
pub use {census::CensusTable, dot::dot, picture::pictures};
