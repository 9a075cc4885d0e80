//! The intermediate form: hash-consed, pure expressions on 64-bit words, under a few statements.
//!
//! Every expression is total, so it may be computed anywhere, even where its guard is false; its value is then
//! meaningless but harmless. Nodes are simplified as they are built, and each knows the range of its values.

mod arithmetic;
mod column;
mod constant_grid;
mod facts;
mod graph;
pub(super) mod keys;
mod logic;
mod nested;
mod op;
mod print;
mod range;
mod rewrite;
mod semantics;
mod statement;
mod tables;

pub(super) use column::{Bounds, Column, Ints};
pub(super) use constant_grid::{Cells, ConstantGrid};
pub(super) use facts::{Facts, Mark};
pub(super) use graph::{Graph, Node};
pub(super) use op::{Binary, Op};
pub(super) use print::Printer;
pub(crate) use range::{Range, SMALL};
pub(super) use rewrite::Rewriter;
pub(super) use statement::{Carried, Emit, Statement, Write};
