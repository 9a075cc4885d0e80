//! The limits that must hold before the grammar runs, since it recurses.

use super::lexer::{Token, TokenKind};
use crate::limits::{NESTING, PUZZLE_BYTES};
use crate::problem::{Bytes, Problem, Result};

pub fn check_size(text: &str) -> Result<()> {
    if text.len() <= PUZZLE_BYTES {
        return Ok(());
    }
    Err(Problem::limit(format!("the puzzle file is larger than the limit of {}", Bytes(PUZZLE_BYTES)))
        .help("keep large data in an input file, and read it with `input { … }`"))
}

pub fn check_nesting(tokens: &[Token]) -> Result<()> {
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
    }
    Ok(())
}
