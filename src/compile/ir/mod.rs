//! The intermediate form: hash-consed, pure expressions on 64-bit words, under a few statements.
//!
//! Every expression is total, so it may be computed anywhere, even where its guard is false; its value is then
//! meaningless but harmless. Nodes are simplified as they are built, and each knows the range of its values.

mod arithmetic;
mod column;
mod facts;
mod graph;
pub mod keys;
mod logic;
mod nested;
mod op;
mod print;
mod range;
mod rewrite;
mod semantics;
mod sheet;
mod statement;
mod tables;

pub use column::{Column, Ints};
pub use facts::{Facts, Mark};
pub use graph::{Graph, Node};
pub use nested::Bounds;
pub use op::{Binary, Op, Unary};
pub use print::Printer;
pub use range::{Range, SMALL};
pub use rewrite::Rewriter;
pub use sheet::{Cells, Sheet};
pub use statement::{Carried, Emit, Statement, Write};
