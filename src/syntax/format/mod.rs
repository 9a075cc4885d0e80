//! The formatter.
//!
//! The formatter reprints the tokens, so comments stay and the meaning can't change. The author chooses where lines
//! break; the formatter chooses indentation, spaces and blank lines.

mod roles;

use super::lexer::{Token, TokenKind, tokens};
use super::{grammar, guard, parse};
use crate::problem::Problem;
use roles::Roles;

const INDENT: &str = "  ";

pub(crate) fn format(text: &str) -> Result<String, Vec<Problem>> {
    parse(text)?;
    let tokens = tokens(text);
    let roles = guard::with_parser_stack(&tokens, |_| grammar::recognise(text).ok().map(Roles::of));
    let roles = roles.map_err(|problem| vec![problem])?.expect("the text has just been parsed");
    let mut printer = Printer { roles, out: String::new(), open: vec![], indent: 0, last: None };
    let mut line_ends = 0;
    // For each token, the first from there on that is code: a comment is indented like the code below it.
    let mut code =
        tokens.iter().filter(|token| !matches!(token.kind, TokenKind::Comment | TokenKind::Newline)).peekable();
    for (index, token) in tokens.iter().enumerate() {
        while code.next_if(|code| code.span.start < token.span.start).is_some() {}
        if token.kind == TokenKind::Newline {
            line_ends += 1;
        } else if token.text != ";" || token.kind != TokenKind::Symbol || separates_items(&tokens, index) {
            printer.print(*token, std::mem::take(&mut line_ends), code.peek().copied());
        }
    }
    printer.out.extend(printer.last.map(|_| '\n'));
    // Git and editors on Windows choose CRLF, and would only put it back.
    let has_crlf = text.split_inclusive('\n').next().is_some_and(|line| line.ends_with("\r\n"));
    Ok(if has_crlf { printer.out.replace('\n', "\r\n") } else { printer.out })
}

/// Whether a semicolon is the first of those between two items on one line.
fn separates_items(tokens: &[Token], index: usize) -> bool {
    let follows_item = tokens[..index].last().is_some_and(|before| {
        !matches!((before.kind, before.text), (TokenKind::Newline | TokenKind::Open, _) | (TokenKind::Symbol, ";"))
    });
    follows_item
        && tokens[index..]
            .iter()
            .find(|after| after.text != ";")
            .is_some_and(|after| !matches!(after.kind, TokenKind::Newline | TokenKind::Comment | TokenKind::Close))
}

struct Printer<'a> {
    roles: Roles,
    out: String,
    open: Vec<Bracket>,
    /// The indentation of the current line.
    indent: usize,
    last: Option<Token<'a>>,
}

struct Bracket {
    /// The indentation of the line that closes the bracket.
    indent: usize,
    is_block: bool,
}

impl<'a> Printer<'a> {
    fn print(&mut self, token: Token<'a>, line_ends: usize, code: Option<&Token>) {
        match self.last.map(|last| (last, self.line_ends(last, token, line_ends))) {
            None => {}
            Some((last, 0)) => self.out += self.space(last, token),
            Some((_, line_ends)) => {
                self.indent = self.indent_of(token, code);
                self.out += &"\n".repeat(line_ends);
                self.out += &INDENT.repeat(self.indent);
            }
        }
        self.out += if token.kind == TokenKind::Comment { token.text.trim_end() } else { token.text };
        match token.kind {
            TokenKind::Open => {
                let is_block = self.roles.blocks.contains(&token.span.start);
                self.open.push(Bracket { indent: if is_block { self.inner_indent() } else { self.indent }, is_block });
            }
            TokenKind::Close => drop(self.open.pop()),
            _ => {}
        }
        self.last = Some(token);
    }

    fn line_ends(&self, last: Token, token: Token, written: usize) -> usize {
        let is_multiline = |brace: Token| self.roles.multiline_blocks.contains(&brace.span.start);
        match (last.kind, token.kind) {
            (TokenKind::Open, TokenKind::Comment) => written.min(1),
            (TokenKind::Open, _) if is_multiline(last) => 1,
            (_, TokenKind::Close) if is_multiline(token) => 1,
            (TokenKind::Close, TokenKind::Word) if is_multiline(last) && token.text == "else" => 0,
            (TokenKind::Open, _) | (_, TokenKind::Close) => written.min(1),
            _ => written.min(2),
        }
    }

    fn inner_indent(&self) -> usize {
        self.open.last().map_or(0, |bracket| bracket.indent + 1)
    }

    fn indent_of(&self, token: Token, code: Option<&Token>) -> usize {
        if token.kind == TokenKind::Close {
            return self.inner_indent() - 1;
        }
        let goes_on = |code: &Token| {
            code.kind != TokenKind::Close
                && ![";", ","].contains(&code.text)
                && !self.roles.items.contains(&code.span.start)
        };
        let in_block = self.open.last().is_none_or(|bracket| bracket.is_block);
        self.inner_indent() + usize::from(in_block && code.is_some_and(goes_on))
    }

    fn space(&self, last: Token, token: Token) -> &'static str {
        use TokenKind::{Close, Comment, Enter, Leave, Open, Symbol};
        let is_block = |brace: Token| self.roles.blocks.contains(&brace.span.start);
        let tight = match ((last.kind, last.text), (token.kind, token.text)) {
            (_, (Comment, _)) => return "  ",
            ((Enter | Leave, _) | (Symbol, "." | ".." | "..="), _)
            | (_, (Enter | Leave, _) | (Symbol, "," | ";" | ":" | "." | ".." | "..="))
            | ((Open, _), (Close, _)) => true,
            ((Open, _), _) => !is_block(last),
            (_, (Close, _)) => !is_block(token),
            _ => self.roles.signs.contains(&last.span.start) || self.roles.suffixes.contains(&token.span.start),
        };
        if tight { "" } else { " " }
    }
}
