//! The limits that must hold before the grammar runs, since it recurses.

use super::lexer::{Token, TokenKind};
use crate::limits::{NESTING, PUZZLE_BYTES, TREE_DEPTH, with_stack};
use crate::problem::{Bytes, Problem, Result};

pub(super) fn check_size(text: &str) -> Result<()> {
    if text.len() <= PUZZLE_BYTES {
        return Ok(());
    }
    Err(Problem::limit(format!("the puzzle file is larger than the limit of {}", Bytes(PUZZLE_BYTES)))
        .help("keep large data in an input file, and read it with `input { … }`"))
}

/// Runs the grammar on a stack that is deep enough for these tokens. `parse` is told how deeply they nest.
pub(super) fn with_parser_stack<T>(tokens: &[Token], parse: impl FnOnce(usize) -> T) -> Result<T> {
    /// A row of operators recurses in one small function, and a bracket through a dozen rules.
    const OPERATORS_A_BRACKET: usize = 8;
    let nesting = nesting(tokens)?;
    with_stack(nesting + tokens.len().min(TREE_DEPTH) / OPERATORS_A_BRACKET, || Ok(parse(nesting)))
}

fn nesting(tokens: &[Token]) -> Result<usize> {
    let mut deepest = 0;
    // An `of` is open until its item ends.
    let mut open: Vec<&str> = vec![];
    for token in tokens {
        let outside_domains = || open.iter().rposition(|text| *text != "of");
        match (token.kind, token.text) {
            (TokenKind::Open | TokenKind::Enter, _) | (TokenKind::Word, "of") => open.push(token.text),
            (TokenKind::Close | TokenKind::Leave, _) => open.truncate(outside_domains().unwrap_or(0)),
            (TokenKind::Newline, _) if outside_domains().is_some_and(|bracket| open[bracket] != "{") => {}
            (TokenKind::Newline, _) | (TokenKind::Symbol, "," | ";") => {
                open.truncate(outside_domains().map_or(0, |bracket| bracket + 1));
            }
            _ => {}
        }
        if open.len() > NESTING {
            return Err(Problem::limit(format!("this is nested more than {NESTING} deep"))
                .at(token.span, "the limit is passed here")
                .help("check that every bracket is closed, or name the inner parts with `let` or `fn`"));
        }
        deepest = deepest.max(open.len());
    }
    Ok(deepest)
}
