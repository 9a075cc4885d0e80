//! Text to a tree with spans, and the formatter.

pub mod ast;
mod build;
mod errors;
mod excerpt;
#[cfg(any(feature = "cli", test))]
mod format;
mod grammar;
mod guard;
pub mod lexer;
mod parser;
pub mod words;

#[cfg(any(feature = "cli", test))]
pub use format::format;
pub use parser::parse;
#[cfg(feature = "cli")]
pub use parser::parse_leniently;

#[cfg(test)]
mod tests;
