//! Text to a tree with spans, and the formatter.

pub mod ast;
mod build;
mod excerpt;
mod grammar;

use crate::problem::{Problem, Span};

pub fn parse(text: &str) -> Result<ast::File, Vec<Problem>> {
    let pair = grammar::recognise(text).map_err(|stuck| {
        vec![Problem::puzzle("this can't be read").at(Span::new(stuck.offset, stuck.offset), "from here")]
    })?;
    let (file, problems) = build::build(text, pair);
    if problems.is_empty() { Ok(file) } else { Err(problems) }
}
