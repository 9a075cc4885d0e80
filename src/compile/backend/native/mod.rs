//! Statements to machine code, through Cranelift. One call expands a batch of packed states.

mod arithmetic;
mod code_cache;
mod control;
mod expression;
mod fork;
mod kernel;
mod lower;
mod machine_code;
mod pack;

pub(crate) use code_cache::Backend;
pub(super) use control::KernelSpec;
pub(crate) use kernel::Kernel;
pub(super) use lower::{Lowered, lower, lower_nodes};
