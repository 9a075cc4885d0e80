//! The library's public types. The command line is a client of these, and of `report`.

mod answer;
mod built_in;
mod case;
mod cases;
mod explain;
mod explore;
mod input;
mod options;
pub(crate) mod play;
mod puzzle;
mod relay;
mod value;
mod verify;

pub use answer::{Answer, Route, Step};
pub(crate) use built_in::{BUILT_IN, BuiltIn};
pub use case::{Case, Description, Solutions};
pub use explore::Hardest;
pub use input::Input;
pub use options::Options;
pub use puzzle::Puzzle;
pub use value::Value;
pub use verify::Verification;
