//! Describe a shortest-solution puzzle in a few lines, and get an optimal answer at native speed.
#![allow(dead_code, unused_imports)]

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
