//! Search over packed states. Nothing here knows the language.

pub mod lattice;
mod space;

pub use space::*;
