//! Search over packed states. Nothing here knows the language.

mod space;

pub use space::*;
