//! A checked puzzle and one case of input to a state encoding and a successor table.
//!
//! `specialise` runs the moves on symbols and leaves statements of the `ir`, over an `encoding`. `rows` reads those
//! as plain data where it can, and `native` makes machine code of them. What can't be compiled runs on the evaluator.
//! Where many small cases would each need that done anew, a `template` does it once, for a `mould` of their constants.

mod compiler;
mod describe;
mod encoding;
mod evaluated;
mod executable;
mod goal;
mod ir;
mod lattice;
mod mould;
mod native;
mod outline;
mod passes;
mod plain;
mod rows;
mod rules;
mod specialise;
mod table;
mod template;

pub use compiler::{Compiler, Engine, STACK, Switches};
pub use encoding::Variable;
pub use ir::SMALL;
pub use lattice::Grid;
pub use outline::{Outline, Size};
pub use plain::Field;
pub use rows::{Row, Rows, Source, Tests, allows, pinned};
pub use table::Table;
