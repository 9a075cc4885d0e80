//! A checked puzzle and one case of input to a state encoding and a successor table.
//!
//! `specialise` runs the moves on symbols and leaves statements of the `ir`, over an `encoding`. `rows` reads those
//! as plain data where it can, and `native` makes machine code of them. What can't be compiled runs on the evaluator.

mod compiler;
mod describe;
mod encoding;
mod evaluated;
mod executable;
mod goal;
mod ir;
mod lattice;
mod native;
mod outline;
mod plain;
mod rows;
mod rules;
mod specialise;
mod table;

pub use compiler::{Compiler, Engine, Switches};
pub use encoding::Variable;
pub use ir::SMALL;
pub use lattice::Grid;
pub use outline::{Outline, Size};
pub use plain::Field;
pub use rows::{Row, Rows, Source, Tests, pinned};
pub use table::Table;
