//! The library's public types.

mod answer;
mod built_in;
mod cases;
mod input;
mod options;
mod puzzle;
mod value;

pub use answer::{Answer, Route, Step};
pub(crate) use built_in::{BUILT_IN, BuiltIn};
pub use input::Input;
pub use options::Options;
pub use puzzle::Puzzle;
pub use value::Value;
