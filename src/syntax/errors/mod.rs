//! Words a syntax error, and finds what to leave out so that the next one can be found.
//!
//! pest only says where it got stuck. The tokens around that place are tried against known mistakes, most particular
//! first, and most help is the user's own line with the repair made.

mod brackets;
mod expected;
mod foreign;
mod lexical;
mod recovery;
mod site;
mod statements;

use super::grammar::ParseFailure;
use super::lexer::{LexError, Token, TokenKind};
use crate::problem::{Problem, Span};
use site::Site;

pub(super) struct SyntaxError {
    pub problem: Problem,
    /// The text to blank out before parsing again, so that no later error merely follows from this one.
    pub skipped: Span,
}

/// Explains the first invalid token, if there is one.
pub(super) fn first_lex_error(text: &str, tokens: &[Token]) -> Option<SyntaxError> {
    tokens.iter().find_map(|token| {
        let TokenKind::Invalid(error) = token.kind else { return None };
        let site = Site::new(text, tokens, token.span.start, &[]);
        let skipped = if error == LexError::ForeignComment { token.span } else { recovery::skipped(&site) };
        Some(SyntaxError { problem: lexical::explain(&site, error), skipped })
    })
}

pub(super) fn explain(text: &str, tokens: &[Token], failure: &ParseFailure) -> SyntaxError {
    let site = Site::new(text, tokens, failure.offset, &failure.expected);
    let problem = brackets::explain(&site)
        .or_else(|| statements::explain(&site))
        .or_else(|| foreign::explain(&site))
        .unwrap_or_else(|| expected::explain(&site));
    SyntaxError { problem, skipped: recovery::skipped(&site) }
}
