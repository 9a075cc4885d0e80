//! Words a syntax error, and finds what to leave out so that the next one can be found.
//!
//! pest only says where it got stuck. The tokens around that place are tried against known mistakes, most particular
//! first, and most help is the user's own line with the repair made.

mod brackets;
mod expected;
mod flaws;
mod habits;
mod recovery;
mod site;
mod statements;

use super::grammar::Stuck;
use super::lexer::{Flaw, Token, TokenKind};
use crate::problem::{Problem, Span};
use site::Site;

pub(super) struct Mistake {
    pub problem: Problem,
    /// Without this text, the rest of the file has no error that follows from this one.
    pub spoiled: Span,
}

/// The first token that no puzzle can hold.
pub(super) fn first_flaw(text: &str, tokens: &[Token]) -> Option<Mistake> {
    tokens.iter().find_map(|token| {
        let TokenKind::Flawed(flaw) = token.kind else { return None };
        let site = Site::new(text, tokens, token.span.start, &[]);
        let spoiled = if flaw == Flaw::ForeignComment { token.span } else { recovery::spoiled(&site) };
        Some(Mistake { problem: flaws::explain(&site, flaw), spoiled })
    })
}

pub(super) fn explain(text: &str, tokens: &[Token], stuck: &Stuck) -> Mistake {
    let site = Site::new(text, tokens, stuck.offset, &stuck.expected);
    let problem = brackets::explain(&site)
        .or_else(|| statements::explain(&site))
        .or_else(|| habits::explain(&site))
        .unwrap_or_else(|| expected::explain(&site));
    Mistake { problem, spoiled: recovery::spoiled(&site) }
}
