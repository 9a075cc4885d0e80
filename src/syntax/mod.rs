//! Text to a tree with spans, and the formatter.

pub(crate) mod ast;
mod build;
mod errors;
mod excerpt;
mod format;
mod grammar;
mod guard;
pub(crate) mod lexer;
mod parser;
pub(crate) mod words;

pub(crate) use format::format;
pub(crate) use parser::parse;
pub(crate) use parser::parse_leniently;

#[cfg(test)]
mod tests;
