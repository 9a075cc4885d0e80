//! Text to a tree with spans, and the formatter.

pub mod ast;

use crate::problem::Problem;

pub fn parse(_text: &str) -> Result<ast::File, Vec<Problem>> {
    Err(vec![Problem::puzzle("the parser is not written yet")])
}
