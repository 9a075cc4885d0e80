//! An open file: its text, its places as an editor counts them, and what the front end makes of it.

use std::cell::OnceCell;

use gen_lsp_types::{Position, Range};

use crate::check::{self, Index};
use crate::problem::Span;
use crate::syntax;

pub(super) struct Document {
    pub text: String,
    pub version: i32,
    line_starts: Vec<usize>,
    index: OnceCell<Index>,
}

impl Document {
    pub(super) fn new(text: String, version: i32) -> Self {
        let line_ends = text.match_indices(['\n', '\r']).filter(|&(offset, _)| !text[offset..].starts_with("\r\n"));
        let line_starts = [0].into_iter().chain(line_ends.map(|(offset, _)| offset + 1)).collect();
        Self { text, version, line_starts, index: OnceCell::new() }
    }

    pub(super) fn index(&self) -> &Index {
        self.index.get_or_init(|| index(&self.text))
    }

    pub(super) fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) - 1
    }

    /// The text of a line, without its line end.
    pub(super) fn line(&self, number: usize) -> &str {
        let end = self.line_starts.get(number + 1).copied().unwrap_or(self.text.len());
        self.text[self.line_starts[number]..end].trim_end_matches(['\n', '\r'])
    }

    pub(super) fn position(&self, offset: usize) -> Position {
        let line = self.line_of(offset);
        Position { line: line as u32, character: columns(&self.text[self.line_starts[line]..offset]) }
    }

    pub(super) fn range(&self, span: Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }

    /// The byte offset of a position. One past the end of its line, or of the text, is at that end.
    pub(super) fn offset(&self, position: Position) -> usize {
        let Some(start) = self.line_starts.get(position.line as usize) else { return self.text.len() };
        let mut column = 0;
        let before = self.line(position.line as usize).chars().take_while(|character| {
            column += character.len_utf16();
            column <= position.character as usize
        });
        start + before.map(char::len_utf8).sum::<usize>()
    }
}

/// The width of a text in UTF-16 units, which is how the protocol counts columns.
pub(super) fn columns(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}

/// Indexes the names in all that parses. Syntax errors hide all other problems, which may only follow from them.
pub(super) fn index(text: &str) -> Index {
    let (file, problems) = syntax::parse_leniently(text);
    let index = check::index(&file);
    if problems.is_empty() { index } else { Index { problems, ..index } }
}
