//! Error recovery: how much text to skip after a syntax error.

use std::ops::Range;

use super::site::Site;
use crate::problem::Span;
use crate::syntax::lexer::TokenKind;

/// The lines of the wrong statement or, if its declaration's brackets don't pair up, that whole declaration.
pub(super) fn skipped(site: &Site) -> Span {
    let Some(anchor) = site.code_before(site.index + 1) else { return Span::default() };
    let declaration = declaration(site, anchor);
    if unpaired(site, declaration.clone()) != (0, 0) {
        return site.span(declaration);
    }
    let mut lines = site.line(anchor);
    let in_round_or_square = site.open.iter().find(|&&bracket| site.text_at(bracket) != "{");
    lines.start = in_round_or_square.map_or(lines.start, |&bracket| site.line(bracket.min(anchor)).start);
    // A line such as `} else {` belongs to the lines that opened what it closes.
    if unpaired(site, lines.clone()).0 > 0 {
        lines.start = opener_line(site, lines.clone());
    }
    while let Some(before) = site.code_before(lines.start).filter(|&before| site.continues(before)) {
        lines.start = site.line(before).start;
    }
    site.span(lines.start..statement_end(site, lines))
}

/// The tokens from the start of the declaration that is open at a token, up to what looks like the next one.
pub(super) fn declaration(site: &Site, index: usize) -> Range<usize> {
    let inside = site.open.first().map_or(index, |&outermost| outermost.min(index));
    let start = site.line(inside).start;
    start..(inside + 1..site.tokens.len()).find(|&it| site.starts_declaration(it)).unwrap_or(site.tokens.len())
}

/// How many closing brackets, and how many opening ones, have no partner among some tokens.
fn unpaired(site: &Site, tokens: Range<usize>) -> (usize, usize) {
    site.tokens[tokens].iter().fold((0, 0), |(closing, opening), token| match token.kind {
        TokenKind::Open => (closing, opening + 1),
        TokenKind::Close if opening == 0 => (closing + 1, 0),
        TokenKind::Close => (closing, opening - 1),
        _ => (closing, opening),
    })
}

/// The start of the line that opens the outermost bracket that `lines` close.
fn opener_line(site: &Site, lines: Range<usize>) -> usize {
    let mut wanted = unpaired(site, lines.clone()).0;
    let opener = (0..lines.start).rfind(|&index| {
        match site.tokens[index].kind {
            TokenKind::Open => wanted -= 1,
            TokenKind::Close => wanted += 1,
            _ => {}
        }
        wanted == 0
    });
    site.line(opener.unwrap_or(0)).start
}

/// The end of the first line that leaves no bracket open, and that the next does not go on from.
fn statement_end(site: &Site, lines: Range<usize>) -> usize {
    let mut end = lines.end;
    let mut open = unpaired(site, lines.clone()).1;
    while let Some(next) = site.code_from(end) {
        let indented = site.indentation(next) > site.indentation(lines.start);
        let attached = ["else", "elif", "{"].contains(&site.text_at(next)) || site.continues(end - 1);
        if open == 0 && !indented && !attached {
            break;
        }
        let line = site.line(next);
        let (closing, opening) = unpaired(site, line.clone());
        let Some(still_open) = open.checked_sub(closing) else { break };
        (open, end) = (still_open + opening, line.end);
    }
    end
}
