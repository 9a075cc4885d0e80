//! Brackets that don't pair up.

use super::recovery;
use super::site::Site;
use crate::problem::Problem;
use crate::syntax::lexer::{TokenKind, closer};

pub(super) fn explain(site: &Site) -> Option<Problem> {
    let token = site.token();
    let unclosed = site.open.iter().rev().find_map(|&opener| unclosed(site, opener));
    if token.kind == TokenKind::Close && closer(site.bracket()) != token.text {
        let Some(opener) = unclosed else { return Some(stray(site)) };
        let closes_outer = site.open.iter().any(|&outer| closer(site.text_at(outer)) == token.text);
        if !closes_outer {
            return Some(mismatched(site, opener));
        }
    }
    unclosed.map(|opener| never_closed(site, opener))
}

/// If `opener` is not closed within its declaration, finds the bracket that most likely lacks a partner. That may be
/// an inner bracket, which was paired with the closer that is indented like `opener`.
fn unclosed(site: &Site, opener: usize) -> Option<usize> {
    let (open, close) = (site.text_at(opener), closer(site.text_at(opener)));
    let mut waiting = vec![];
    let mut mispaired = None;
    for index in opener..recovery::declaration(site, opener).end.max(opener + 1) {
        let token = site.tokens[index];
        if token.text == open && matches!(token.kind, TokenKind::Open | TokenKind::Enter) {
            waiting.push(index);
        } else if token.text == close && matches!(token.kind, TokenKind::Close | TokenKind::Leave) {
            let inner = waiting.pop().filter(|_| !waiting.is_empty())?;
            if mispaired.is_none() && site.is_line_end(index - 1) {
                mispaired = (site.indentation(index) < site.indentation(site.line(inner).start)).then_some(inner);
            }
        }
    }
    mispaired.or(waiting.pop())
}

fn stray(site: &Site) -> Problem {
    let bracket = site.near(0);
    site.problem(format!("this `{bracket}` closes nothing"), "no bracket of its kind is open here")
        .help("remove it, or add the opening bracket that it was meant to close")
}

fn mismatched(site: &Site, opener: usize) -> Problem {
    let (open, close) = (site.text_at(opener), closer(site.text_at(opener)));
    site.problem(format!("`{open}` is closed by `{}`", site.near(0)), format!("this should be `{close}`"))
        .at(site.tokens[opener].span, "opened here")
        .help(site.repaired(site.index..site.index + 1, close))
}

fn never_closed(site: &Site, opener: usize) -> Problem {
    let (open, close) = (site.text_at(opener), closer(site.text_at(opener)));
    let line = site.line(opener);
    let help = if opener + 1 == line.end || site.text_at(line.end - 1) == "," {
        format!("add a `{close}` after the last line that belongs inside it")
    } else {
        let end = if open == "{" || site.index <= opener { line.end } else { site.index.min(line.end) };
        let spaced = open == "{" && site.tokens[opener + 1].span.start > site.tokens[opener].span.end;
        format!("if it ends on this line, {}", site.repaired(end..end, if spaced { " }" } else { close }))
    };
    Problem::puzzle(format!("this `{open}` is never closed"))
        .at(site.tokens[opener].span, format!("it needs a `{close}`"))
        .help(help)
}
