//! The place of a syntax error, with queries about the tokens around it.

use std::ops::Range;

use crate::problem::{Problem, Span};
use crate::syntax::excerpt::excerpt;
use crate::syntax::grammar::Rule;
use crate::syntax::lexer::{Token, TokenKind};
use crate::syntax::words::DECLARATIONS;

pub(super) struct Site<'a> {
    pub text: &'a str,
    /// The file's tokens without comments, and with one more line end to stand for the end of the file.
    pub tokens: Vec<Token<'a>>,
    /// The position in `tokens` of the unexpected token.
    pub index: usize,
    /// The brackets that are open at the unexpected token, outermost first.
    pub open: Vec<usize>,
    expected: &'a [Rule],
}

impl<'a> Site<'a> {
    pub(super) fn new(text: &'a str, tokens: &[Token<'a>], offset: usize, expected: &'a [Rule]) -> Self {
        let code = |token: &&Token| token.kind != TokenKind::Comment && !token.text.is_empty();
        let mut tokens: Vec<_> = tokens.iter().filter(code).copied().collect();
        let mut index = tokens.partition_point(|token| token.span.end <= offset);
        // The grammar looks past line ends for an `else`, but one that is missing belongs before them.
        while expected == [Rule::ELSE] && index > 0 && tokens[index - 1].kind == TokenKind::Newline {
            index -= 1;
        }
        tokens.push(Token { kind: TokenKind::Newline, text: "", span: Span::new(text.len(), text.len()) });
        let mut open = vec![];
        for (index, token) in tokens[..index].iter().enumerate() {
            match token.kind {
                TokenKind::Open | TokenKind::Enter => open.push(index),
                TokenKind::Close | TokenKind::Leave => drop(open.pop()),
                _ => {}
            }
        }
        Self { text, tokens, index, open, expected }
    }

    pub(super) fn token(&self) -> Token<'a> {
        self.tokens[self.index]
    }

    /// The text of a token, or nothing if there is no such token.
    pub(super) fn text_at(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    /// The text of the token that is `steps` after the unexpected one.
    pub(super) fn near(&self, steps: isize) -> &'a str {
        self.text_at(self.index.wrapping_add_signed(steps))
    }

    pub(super) fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    pub(super) fn expects_value(&self) -> bool {
        [Rule::expr, Rule::test, Rule::integer, Rule::values, Rule::size].into_iter().any(|rule| self.expects(rule))
    }

    /// The innermost open bracket, or nothing.
    pub(super) fn bracket(&self) -> &'a str {
        self.open.last().map_or("", |&index| self.text_at(index))
    }

    /// The word that starts the declaration whose brackets are open here, or nothing.
    pub(super) fn declaration(&self) -> &'a str {
        self.open.first().map_or("", |&index| self.text_at(self.line(index).start))
    }

    pub(super) fn is_line_end(&self, index: usize) -> bool {
        self.tokens[index].kind == TokenKind::Newline
    }

    /// The tokens on the same line as the token at `index`, less the line end.
    pub(super) fn line(&self, index: usize) -> Range<usize> {
        let start = (0..index).rfind(|&index| self.is_line_end(index)).map_or(0, |end| end + 1);
        start..(index..self.tokens.len()).find(|&index| self.is_line_end(index)).expect("the last token is a line end")
    }

    /// The last token before `index` that is not a line end.
    pub(super) fn code_before(&self, index: usize) -> Option<usize> {
        (0..index).rfind(|&index| !self.is_line_end(index))
    }

    pub(super) fn code_from(&self, index: usize) -> Option<usize> {
        (index..self.tokens.len()).find(|&index| !self.is_line_end(index))
    }

    /// The first token of the statement, item or declaration, or of its part on this line.
    pub(super) fn statement(&self) -> usize {
        let brace =
            self.open.iter().rfind(|&&index| self.tokens[index].kind == TokenKind::Open && self.text_at(index) == "{");
        let start = self.line(self.index).start.max(brace.map_or(0, |brace| brace + 1));
        (start..self.index).rfind(|&index| self.text_at(index) == ";").map_or(start, |semicolon| semicolon + 1)
    }

    /// The first of `texts` from a token on, outside any further brackets; or else where its brackets or line end.
    pub(super) fn scan(&self, from: usize, texts: &[&str]) -> usize {
        let mut depth = 0;
        for (index, token) in self.tokens.iter().enumerate().skip(from) {
            match token.kind {
                TokenKind::Newline => return index,
                _ if depth == 0 && texts.contains(&token.text) => return index,
                TokenKind::Close | TokenKind::Leave if depth == 0 => return index,
                TokenKind::Close | TokenKind::Leave => depth -= 1,
                TokenKind::Open | TokenKind::Enter => depth += 1,
                _ => {}
            }
        }
        self.tokens.len() - 1
    }

    /// The blanks before the first token of a line, in bytes.
    pub(super) fn indentation(&self, first: usize) -> usize {
        self.tokens[first].span.start - first.checked_sub(1).map_or(0, |before| self.tokens[before].span.end)
    }

    /// Whether a token looks like the start of a declaration, whatever brackets are open.
    pub(super) fn starts_declaration(&self, index: usize) -> bool {
        let text = self.text_at(index);
        text != "let"
            && DECLARATIONS.contains(&text)
            && (index == 0 || self.is_line_end(index - 1))
            && (self.indentation(index) == 0 || self.tokens[index + 1].kind == TokenKind::Word)
            && self.tokens[index + 1].kind != TokenKind::Symbol
            && !["in", "if", "for", "and", "or"].contains(&self.text_at(index + 1))
    }

    /// Whether the line goes on past a line end after this token.
    pub(super) fn continues(&self, index: usize) -> bool {
        let token = self.tokens[index];
        token.kind == TokenKind::Symbol && ![",", ";", ":"].contains(&token.text)
            || ["and", "or", "in"].contains(&token.text)
    }

    /// The span of some tokens. An empty range gives the place just after the token before it.
    pub(super) fn span(&self, tokens: Range<usize>) -> Span {
        let end = tokens.end.checked_sub(1).map_or(0, |last| self.tokens[last].span.end);
        Span::new(if tokens.is_empty() { end } else { self.tokens[tokens.start].span.start }, end)
    }

    pub(super) fn source(&self, tokens: Range<usize>) -> &'a str {
        let span = self.span(tokens);
        &self.text[span.start..span.end]
    }

    /// A problem that points at the unexpected token or, if that is a line end, at the last token before it.
    pub(super) fn problem(&self, message: impl Into<String>, label: impl Into<String>) -> Problem {
        let index = self.code_before(self.index + 1).unwrap_or(self.index);
        Problem::puzzle(message).at(self.tokens[index].span, label)
    }

    /// Help that shows the line with some of its tokens replaced.
    pub(super) fn repaired(&self, tokens: Range<usize>, replacement: &str) -> String {
        self.edited(&[(self.span(tokens), replacement)])
    }

    /// Help that shows a line with some edits made. The edits must be in order.
    pub(super) fn edited(&self, edits: &[(Span, &str)]) -> String {
        const CONTEXT: usize = 60;
        let first = edits[0].0.start;
        let line = self.span(self.line(self.tokens.partition_point(|it| it.span.end <= first && !it.text.is_empty())));
        let mut done = self.text.ceil_char_boundary(line.start.max(first.saturating_sub(CONTEXT))).min(first);
        let mut repaired = String::from(if done > line.start { "…" } else { "" });
        for (span, replacement) in edits {
            for piece in [&self.text[done..span.start], replacement] {
                repaired += if repaired.ends_with(' ') { piece.trim_start_matches(' ') } else { piece };
            }
            done = span.end;
        }
        let rest = &self.text[done..line.end.max(done)];
        repaired += if repaired.ends_with(' ') { rest.trim_start() } else { rest };
        format!("write `{}`", excerpt(repaired.trim()))
    }

    /// Help that shows the line with the unexpected token replaced, and every later one like it.
    pub(super) fn replaced(&self, replacement: &str) -> String {
        let alike = self.tokens[self.index..self.line(self.index).end].iter().filter(|it| it.text == self.near(0));
        self.edited(&alike.map(|token| (token.span, replacement)).collect::<Vec<_>>())
    }
}
