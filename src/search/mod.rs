//! Search over packed states. Nothing here knows the language.

pub mod lattice;
mod options;
mod searcher;
mod space;

pub use options::*;
pub use searcher::*;
pub use space::*;
