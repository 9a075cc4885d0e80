//! The successor table that the search sees, and the cache of what was compiled for earlier cases.

mod cache;
mod compiled;
mod describe;
mod evaluated;
mod table;
mod template;

pub(crate) use cache::Compiler;
pub(crate) use table::Table;
