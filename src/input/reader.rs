//! Reads a value of some form from plain text.

use super::cursor::{Commas, Cursor};
use super::fault::{Fault, Read};
use super::form::{Form, Shape};
use crate::limits::Budget;
use crate::problem::Span;
use crate::value::Value;

pub(super) struct Reader<'a> {
    pub cursor: Cursor<'a>,
    pub budget: &'a Budget,
    /// The innermost open bracket's partner, which ends a word or an array.
    pub closer: Option<char>,
}

/// What ends an unsized grid, `lines` or picture.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    EmptyLine,
    EndOfInput,
}

impl<'a> Reader<'a> {
    pub(super) fn new(text: &'a str, budget: &'a Budget) -> Self {
        Self { cursor: Cursor::new(text), budget, closer: None }
    }

    /// Reads a part of something larger.
    #[inline]
    pub(super) fn item(&mut self, form: &Form) -> Read<Value> {
        self.value(form, Ending::EmptyLine)
    }

    pub(super) fn value(&mut self, form: &Form, ending: Ending) -> Read<Value> {
        let before = self.cursor;
        let value = match &form.shape {
            Shape::Int => self.int(form)?,
            Shape::Digit | Shape::Char(_) => self.char(form)?,
            Shape::Bool => self.bool(form)?,
            Shape::Variant(declared) => self.variant(form, &declared.variants)?,
            Shape::Word => self.word(form)?,
            Shape::Line => self.line(form)?,
            Shape::Tuple(parts) => self.tuple(parts, ending)?,
            Shape::Array { extent, item, until } => self.array(*extent, item, *until)?,
            Shape::Lines { item, until } => self.lines(item, *until, ending)?,
            Shape::Grid { extents, item } => self.grid(extents, item, ending)?,
            Shape::Picture { rows } => self.picture(*rows, ending)?,
            Shape::Set(array) => self.item(array)?.to_set(self.budget)?,
        };
        form.admit(value).ok_or_else(|| Fault::found(form, self.span_since(before, form), self.cursor))
    }

    /// Where the value that was just read stands.
    pub(super) fn span_since(&self, before: Cursor, form: &Form) -> Span {
        self.cursor.since(before.after_gap(form.commas()).at.min(self.cursor.at))
    }

    /// Passes over `wanted`, where any blanks match any others.
    pub(super) fn skip(&mut self, wanted: &str) -> Read<()> {
        let before = self.cursor;
        self.cursor.skip_gap(if wanted.trim_start().starts_with(',') { Commas::Literal } else { Commas::Separate });
        for word in wanted.split_whitespace() {
            self.cursor.skip_gap(Commas::Literal);
            if !self.cursor.eat_text(word) {
                return Err(Fault::expected(format_args!("`{wanted}`"), before));
            }
        }
        Ok(())
    }

    /// Reads a tuple. A bracket may be the tuple's own, its first part's, or a character to read, so each is tried.
    fn tuple(&mut self, parts: &[Form], ending: Ending) -> Read<Value> {
        let before = self.cursor;
        self.cursor.skip_gap(parts[0].commas());
        let closer = match self.cursor.rest_bytes().first() {
            Some(b'(') => ')',
            Some(b'[') => ']',
            _ => {
                self.cursor = before;
                return self.parts(parts, ending);
            }
        };
        self.budget.poll()?;
        self.bracketed(closer, |reader| reader.parts(parts, Ending::EmptyLine)).or_else(|bracketed| {
            self.cursor = before;
            self.parts(parts, ending).map_err(|bare| if bare.place() > bracketed.place() { bare } else { bracketed })
        })
    }

    /// At an opening bracket, reads what is inside it, and its partner.
    pub(super) fn bracketed<T>(&mut self, closer: char, inside: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        let opener = Span::new(self.cursor.at, self.cursor.at + 1);
        self.cursor.at = opener.end;
        let outer = self.closer.replace(closer);
        let value = inside(self);
        self.closer = outer;
        let value = value?;
        self.cursor.skip_gap(Commas::Separate);
        if self.cursor.eat(closer) {
            return Ok(value);
        }
        let fault = Fault::expected(format_args!("`{closer}`"), self.cursor).also_at(opener, "opened here");
        Err(fault.help("close the bracket after its last item, and put no more items in it"))
    }

    fn parts(&mut self, parts: &[Form], ending: Ending) -> Read<Value> {
        let mut read = |position: usize| {
            let ending = if position + 1 == parts.len() { ending } else { Ending::EmptyLine };
            self.value(&parts[position], ending).map_err(|fault| fault.inside("part", position))
        };
        match parts.len() {
            2 => match (read(0)?, read(1)?) {
                (Value::Int(first), Value::Int(second)) => Ok(Value::Pair(first, second)),
                (first, second) => Ok(Value::tuple([first, second])),
            },
            len => (0..len).map(read).collect::<Read<smallvec::SmallVec<[Value; 4]>>>().map(Value::tuple),
        }
    }
}
