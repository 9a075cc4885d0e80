//! A checked puzzle and one case of input to a state encoding and a successor table.
//!
//! `ground` runs the moves on symbolic values, and leaves an immutable `model`: statements of the `ir` over an
//! `encoding`. `operators` reads those as plain data where it can, and `backend` makes machine code or a grid of them.
//! `engine` gives the search a table, and keeps what later cases can use. A folder imports only from those above it
//! here.

mod switches;

mod stack;

mod ir;

mod encoding;

mod operators;

mod model;

mod ground;

mod backend;

mod engine;

#[cfg(test)]
mod tests;

pub(crate) use backend::Grid;
pub(crate) use encoding::Variable;
pub(crate) use engine::{Compiler, Table};
pub(crate) use ir::SMALL;
pub(crate) use model::{Field, Outline, Size};
pub(crate) use operators::{NewCode, Operator, Operators, Tests, allows, pinned};
pub(crate) use stack::STACK;
pub(crate) use switches::{Engine, Switches};
