//! Splits any text into tokens, however wrong it is.
//!
//! The grammar decides what a puzzle means. Tokens serve where it can't: before it runs, after it fails, and for the
//! comments and line ends that it skips. The symbols, escapes and chars of the language are looked up in the grammar.

use pest::unicode::{XID_CONTINUE, XID_START};

use super::grammar::{Rule, matched};
use crate::problem::Span;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Word,
    Number,
    Char,
    /// A piece of a string, with any quote that belongs to it.
    Text,
    /// The `{` and `}` around an expression in a string.
    Enter,
    Leave,
    Open,
    Close,
    Symbol,
    Comment,
    Newline,
    /// A token that no valid puzzle contains.
    Invalid(LexError),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LexError {
    UnclosedString,
    UnclosedInterpolation,
    UnknownEscape,
    SingleQuotes,
    ForeignComment,
    ForeignSymbol,
    Number,
    Character,
}

/// Operators from other languages. The first match wins, so each comes before any that is a prefix of it.
const FOREIGN_SYMBOLS: [&str; 17] =
    ["===", "!==", "<<=", ">>=", "**=", "//=", "...", "..<", "&&", "||", "++", "//", "->", "=>", "<>", "::", ":="];

pub(crate) fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut lexer = Lexer { text, offset: 0, tokens: vec![], strings: vec![] };
    while let Some(next) = lexer.rest().chars().next() {
        lexer.token(next);
    }
    lexer.abandon_strings(LexError::UnclosedInterpolation);
    lexer.tokens
}

/// The bracket that closes `opener`, or nothing if that is no bracket.
pub(crate) fn closer(opener: &str) -> &'static str {
    match opener {
        "(" => ")",
        "[" => "]",
        "{" => "}",
        _ => "",
    }
}

struct Lexer<'a> {
    text: &'a str,
    offset: usize,
    tokens: Vec<Token<'a>>,
    /// The strings that are open, outermost first.
    strings: Vec<OpenString>,
}

struct OpenString {
    first_token: usize,
    /// How many sets and maps are open in the string's current expression.
    braces: usize,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn push(&mut self, kind: TokenKind, length: usize) {
        let span = Span::new(self.offset, self.offset + length);
        self.tokens.push(Token { kind, text: &self.rest()[..length], span });
        self.offset = span.end;
    }

    fn token(&mut self, next: char) {
        let rest = self.rest();
        match next {
            '\n' | '\r' | '#' if !self.strings.is_empty() => self.abandon_strings(LexError::UnclosedInterpolation),
            '\n' | '\r' => self.push(TokenKind::Newline, if rest.starts_with("\r\n") { 2 } else { 1 }),
            '#' => self.push(TokenKind::Comment, line_length(rest)),
            _ if next.is_whitespace() || next == '\u{feff}' => self.offset += next.len_utf8(),
            '0'..='9' => self.number(),
            _ if next == '_' || XID_START(next) => self.push(TokenKind::Word, word_length(rest)),
            '"' | '/' if let Some(length) = self.foreign_comment() => {
                self.push(TokenKind::Invalid(LexError::ForeignComment), length);
            }
            '"' => {
                self.strings.push(OpenString { first_token: self.tokens.len(), braces: 0 });
                self.string_piece(1);
            }
            '\'' => self.character(),
            '(' | '[' => self.push(TokenKind::Open, 1),
            ')' | ']' => self.push(TokenKind::Close, 1),
            '{' | '}' => self.brace(next),
            _ if next.is_ascii_punctuation() => self.symbol(),
            _ => self.push(TokenKind::Invalid(LexError::Character), next.len_utf8()),
        }
    }

    fn symbol(&mut self) {
        let rest = self.rest();
        match FOREIGN_SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
            Some(symbol) => self.push(TokenKind::Invalid(LexError::ForeignSymbol), symbol.len()),
            None if !rest[1..].starts_with(|it: char| it.is_ascii_punctuation()) => self.push(TokenKind::Symbol, 1),
            None => self.push(TokenKind::Symbol, matched(Rule::any_symbol, rest)),
        }
    }

    fn number(&mut self) {
        let rest = self.rest();
        let mut length = word_length(rest);
        if let Some(fraction) = rest[length..].strip_prefix('.')
            && fraction.starts_with(|it: char| it.is_ascii_digit())
        {
            length += 1 + word_length(fraction);
        }
        let whole = rest[..length].bytes().all(|byte| byte.is_ascii_digit());
        self.push(if whole { TokenKind::Number } else { TokenKind::Invalid(LexError::Number) }, length);
    }

    fn character(&mut self) {
        let rest = self.rest();
        if let length @ 1.. = matched(Rule::any_quoted, rest) {
            return self.push(TokenKind::Char, length);
        }
        let end = rest[1..].find(['\'', '\n', '\r']).filter(|end| rest[1 + end..].starts_with('\''));
        self.push(TokenKind::Invalid(LexError::SingleQuotes), end.map_or(1, |end| end + 2));
    }

    fn brace(&mut self, brace: char) {
        match (brace, self.strings.last_mut()) {
            ('}', Some(OpenString { braces: 0, .. })) => {
                self.push(TokenKind::Leave, 1);
                return self.string_piece(0);
            }
            ('}', Some(string)) => string.braces -= 1,
            (_, Some(string)) => string.braces += 1,
            (_, None) => {}
        }
        self.push(if brace == '{' { TokenKind::Open } else { TokenKind::Close }, 1);
    }

    /// Reads text up to the string's end or its next expression. The first `length` bytes are known to be text.
    fn string_piece(&mut self, mut length: usize) {
        loop {
            let rest = &self.rest()[length..];
            let plain = rest.find(['"', '{', '\\', '\n', '\r']).unwrap_or(rest.len());
            length += plain;
            match rest[plain..].chars().next() {
                Some('\\') if matched(Rule::any_quoted, &rest[plain..]) > 0 => length += 2,
                Some('\\') => {
                    self.push(TokenKind::Text, std::mem::take(&mut length));
                    self.push(TokenKind::Invalid(LexError::UnknownEscape), 1);
                }
                Some('"') => {
                    self.strings.pop();
                    return self.push(TokenKind::Text, length + 1);
                }
                Some('{') => {
                    self.push(TokenKind::Text, length);
                    return self.push(TokenKind::Enter, 1);
                }
                _ => {
                    self.push(TokenKind::Text, length);
                    let error =
                        if self.strings.len() > 1 { LexError::UnclosedInterpolation } else { LexError::UnclosedString };
                    return self.abandon_strings(error);
                }
            }
        }
    }

    /// Makes one invalid token of the open strings, if there are any, and the rest of their line.
    fn abandon_strings(&mut self, error: LexError) {
        if let Some(outermost) = std::mem::take(&mut self.strings).first() {
            self.offset = self.tokens[outermost.first_token].span.start;
            self.tokens.truncate(outermost.first_token);
            self.push(TokenKind::Invalid(error), line_length(self.rest()));
        }
    }

    /// The length of the comment in another language's style that starts here.
    fn foreign_comment(&self) -> Option<usize> {
        let rest = self.rest();
        let enclosed = |open: &str, close: &str| {
            let inside = rest.strip_prefix(open)?;
            Some(open.len() + inside.find(close).map_or(inside.len(), |end| end + close.len()))
        };
        if !self.strings.is_empty() {
            return None;
        }
        enclosed("/*", "*/").or_else(|| enclosed("\"\"\"", "\"\"\"")).or_else(|| {
            let after = rest.strip_prefix("//")?;
            (!self.follows_operand() || reads_as_prose(after)).then(|| line_length(rest))
        })
    }

    fn follows_operand(&self) -> bool {
        self.tokens.last().is_some_and(|last| match last.kind {
            TokenKind::Word | TokenKind::Number => true,
            TokenKind::Close => last.text != "}",
            _ => false,
        })
    }
}

/// Tells `x // two words`, a comment, from `x // 2`, a division.
fn reads_as_prose(text: &str) -> bool {
    let mut words = text.split(' ').filter(|word| !word.is_empty());
    let is_plain =
        |word: &str| word.starts_with(char::is_alphabetic) && !["if", "else", "for", "and", "or", "in"].contains(&word);
    words.next().is_some_and(|word| word.chars().all(char::is_alphabetic)) && words.next().is_some_and(is_plain)
}

fn word_length(text: &str) -> usize {
    text.find(|it| !XID_CONTINUE(it)).unwrap_or(text.len())
}

fn line_length(text: &str) -> usize {
    text.find(['\n', '\r']).unwrap_or(text.len())
}
