//! Describe a shortest-solution puzzle in a few lines, and get an optimal answer at native speed.
//!
//! Parse a [`Puzzle`] once, and solve any number of inputs with it:
//!
//! ```
//! use puzzle_dsl::Puzzle;
//!
//! let puzzle = Puzzle::parse(
//!     "input { target: int }
//!      state { n: 1..=target = 1 }
//!      move double { n *= 2 }
//!      move add { n += 1 }
//!      goal n == target",
//! )?;
//! let answer = puzzle.solve("10")?;
//! assert_eq!(answer.cost(), Some(4));
//! assert!(answer.route().unwrap().moves().eq(["double", "double", "add", "double"]));
//! # Ok::<(), puzzle_dsl::Error>(())
//! ```
//!
//! A [`Case`] answers the other questions: it counts, lists, explores, verifies and explains. [`Options`] sets params
//! and limits, and can cancel a solve. Every [`Error`] is a [`miette::Diagnostic`], whose [`Kind`] says what can fail.
//! The library prints nothing and installs no handler. The `solve` command is behind the default feature `cli`.
#![warn(missing_docs)]
#![allow(clippy::missing_errors_doc, reason = "every call fails in the same ways, which `Kind` lists")]
// Only the command line plays, writes pages and serves an editor.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(not(target_pointer_width = "64"))]
compile_error!("solve needs a 64-bit target, as it numbers states and addresses tables with 64-bit words");

// The pipeline, in order: a module imports only from those above it.
mod problem;

mod limits;

mod bitmap;

mod syntax;

mod value;

mod builtins;

mod check;

mod eval;

mod input;

mod search;

mod compile;

mod analyse;

mod solver;

mod report;

mod api;

#[cfg(feature = "cli")]
mod lsp;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

pub use api::{
    Answer, Case, Description, Hardest, Input, Options, Puzzle, Route, Solutions, Step, Value, Verification,
};
pub use input::Format;
pub use limits::{Cancel, Progress};
pub use problem::Kind;
pub use report::Error;
pub use solver::{Level, Method, Phases, Stats};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct ManualExamples;
#[cfg(test)]
mod agreement;
#[cfg(test)]
mod planted;
