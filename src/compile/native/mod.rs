//! Statements to machine code, through Cranelift. One call expands a batch of packed states.

mod arithmetic;
mod control;
mod expression;
mod fork;
mod kernel;
mod lower;
mod machine_code;
mod pack;

pub use kernel::Kernel;
pub use lower::{Lowered, lower, lower_nodes};
pub use machine_code::Backend;
