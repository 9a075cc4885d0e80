//! A place in a text, and the moves over blanks, words and lines that every input form shares.

use crate::problem::Span;

/// Whether a comma separates items, as it does unless the item being read may be a comma.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Commas {
    Separate,
    Literal,
}

/// A position in a text. A line ends at LF, CRLF or a lone CR.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    /// The input from its start to the end of what may be read, which may be just the end of a line.
    text: &'a str,
    pub at: usize,
    /// What the text is, for a message about its end.
    pub extent: &'static str,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, at: 0, extent: "input" }
    }

    /// A cursor that sees only this line.
    pub(super) fn on(&self, line: Span) -> Self {
        Self { text: &self.text[..line.end], at: line.start, extent: "line" }
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub(super) fn rest_bytes(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    pub(super) fn slice(&self, span: Span) -> &'a str {
        &self.text[span.start..span.end]
    }

    pub(super) fn since(&self, start: usize) -> Span {
        Span::new(start, self.at)
    }

    pub(super) fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.at == self.text.len()
    }

    pub(super) fn is_at_line_start(&self) -> bool {
        self.at == 0 || matches!(self.text.as_bytes()[self.at - 1], b'\n' | b'\r')
    }

    /// Passes over `wanted` if it comes next.
    pub(super) fn eat(&mut self, wanted: char) -> bool {
        let found = self.peek() == Some(wanted);
        self.at += if found { wanted.len_utf8() } else { 0 };
        found
    }

    pub(super) fn eat_text(&mut self, wanted: &str) -> bool {
        let found = self.rest().starts_with(wanted);
        self.at += if found { wanted.len() } else { 0 };
        found
    }

    /// Passes over the blanks and commas between items.
    #[inline]
    pub(super) fn skip_gap(&mut self, commas: Commas) {
        while let Some(&byte) = self.text.as_bytes().get(self.at) {
            self.at += match byte {
                b' ' | b'\t'..=b'\r' => 1,
                b',' if commas == Commas::Separate => 1,
                ..0x80 => return,
                _ => match self.peek() {
                    Some(blank) if blank.is_whitespace() => blank.len_utf8(),
                    _ => return,
                },
            };
        }
    }

    /// A cursor at the start of the next item.
    pub(super) fn after_gap(mut self, commas: Commas) -> Self {
        self.skip_gap(commas);
        self
    }

    pub(super) fn has_more(&self, commas: Commas) -> bool {
        !self.after_gap(commas).is_at_end()
    }

    /// Whether another item starts before this line ends.
    pub(super) fn has_more_on_line(&self, commas: Commas) -> bool {
        let is_gap = |c: char| c.is_whitespace() || c == ',' && commas == Commas::Separate;
        self.rest().chars().find(|&c| is_line_end(c) || !is_gap(c)).is_some_and(|c| !is_line_end(c))
    }

    /// The span up to the next blank or closing bracket, without the commas at its end unless it has others.
    pub(super) fn word_before(&self, closer: Option<char>) -> Span {
        let rest = self.rest();
        let word = &rest[..rest.find(|c: char| c.is_whitespace() || Some(c) == closer).unwrap_or(rest.len())];
        let bare = word.trim_end_matches(',');
        Span::new(self.at, self.at + if bare.contains(',') { word.len() } else { bare.len() })
    }

    /// The span up to the next blank or comma. A comma at its start belongs to it.
    pub(super) fn token(&self) -> Span {
        let is_end = |&(at, c): &(usize, char)| c.is_whitespace() || c == ',' && at > 0;
        let length = self.rest().char_indices().find(is_end).map_or(self.rest().len(), |(at, _)| at);
        Span::new(self.at, self.at + length)
    }

    /// Passes over `wanted` if it is the whole of the next word.
    pub(super) fn eat_word(&mut self, wanted: &str, commas: Commas) -> bool {
        let next = self.after_gap(commas);
        let ends_a_word = |c: char| c.is_whitespace() || c == ',';
        let found = next.rest().strip_prefix(wanted).is_some_and(|rest| rest.chars().next().is_none_or(ends_a_word));
        if found {
            self.at = next.at + wanted.len();
        }
        found
    }

    /// The span up to the end of the line.
    pub(super) fn line(&self) -> Span {
        let rest = self.rest_bytes();
        Span::new(self.at, self.at + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()))
    }

    /// Gives the rest of the line, and moves to the start of the next.
    pub(super) fn take_line(&mut self) -> Span {
        let line = self.line();
        self.at = line.end;
        self.eat('\r');
        self.eat('\n');
        line
    }

    /// Moves to the next line if something was read on this one, and nothing is left on it.
    pub(super) fn leave_finished_line(&mut self, commas: Commas) {
        if !self.is_at_line_start() && !self.has_more_on_line(commas) {
            self.take_line();
        }
    }

    /// Moves over lines that have no item on them.
    pub(super) fn skip_empty_lines(&mut self, commas: Commas) {
        while !self.is_at_end() && !self.has_more_on_line(commas) {
            self.take_line();
        }
    }

    /// The place just after the last thing written before the cursor, where a missing item belongs.
    pub(super) fn after_last_item(&self) -> Span {
        let end = self.text[..self.at].trim_end().len();
        Span::new(end, end)
    }

    /// The whole line that this place is on.
    pub(super) fn whole_line(&self) -> Span {
        let start = self.text[..self.at].rfind(is_line_end).map_or(0, |end| end + 1);
        Span::new(start, self.line().end)
    }
}

pub(super) fn is_line_end(c: char) -> bool {
    matches!(c, '\n' | '\r')
}
