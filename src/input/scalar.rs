//! Reads single values: numbers, characters, names, words and lines.

use std::collections::HashSet;

use super::cursor::Commas;
use super::fault::{Fault, Read, quote};
use super::form::{Form, Shape};
use super::reader::Reader;
use crate::problem::Span;
use crate::value::Value;

impl Reader<'_> {
    #[inline]
    pub(super) fn int(&mut self, form: &Form) -> Read<Value> {
        self.cursor.skip_gap(Commas::Separate);
        let rest = self.cursor.rest_bytes();
        let sign = usize::from(matches!(rest.first(), Some(b'+' | b'-')));
        let end = sign + rest[sign..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        if end == sign {
            return Err(Fault::expected(form, self.cursor));
        }
        let span = Span::new(self.cursor.at, self.cursor.at + end);
        self.cursor.at = span.end;
        let written = self.cursor.slice(span);
        written.parse().map(Value::Int).map_err(|_| too_large(written, span))
    }

    pub(super) fn char(&mut self, form: &Form) -> Read<Value> {
        self.cursor.skip_gap(form.commas());
        let start = self.cursor.at;
        let char = self.cursor.peek().ok_or_else(|| Fault::expected(form, self.cursor))?;
        self.cursor.at += char.len_utf8();
        match (&form.shape, char.to_digit(10)) {
            (Shape::Digit, Some(digit)) => Ok(Value::Int(digit.into())),
            (Shape::Digit, None) => Err(Fault::found(form, self.cursor.since(start), self.cursor)),
            _ => Ok(char.into()),
        }
    }

    pub(super) fn bool(&mut self, form: &Form) -> Read<Value> {
        let position = self.name(form, &["false", "true", "0", "1"])?;
        Ok((position % 2 == 1).into())
    }

    pub(super) fn variant(&mut self, form: &Form, names: &[String]) -> Read<Value> {
        self.name(form, names).map(|position| Value::Int(position as i64))
    }

    /// Reads the longest name that fits, and gives its position. Case is ignored, unless that confuses two names.
    fn name(&mut self, form: &Form, names: &[impl AsRef<str>]) -> Read<usize> {
        self.cursor.skip_gap(Commas::Separate);
        let rest = self.cursor.rest();
        let names = || names.iter().map(AsRef::as_ref);
        let longest = |fit: fn(&str, &str) -> Option<usize>| {
            names().enumerate().filter_map(|(position, name)| Some((fit(rest, name)?, position))).max()
        };
        let exact = longest(|rest, name| rest.starts_with(name).then_some(name.len()));
        let loose = longest(fits_in_either_case);
        let are_distinct = || names().map(str::to_lowercase).collect::<HashSet<_>>().len() == names().count();
        let found = if loose == exact || are_distinct() { loose } else { exact };
        let (length, position) = found.ok_or_else(|| Fault::expected(form, self.cursor))?;
        self.cursor.at += length;
        Ok(position)
    }

    pub(super) fn word(&mut self, form: &Form) -> Read<Value> {
        self.cursor.skip_gap(Commas::Separate);
        let word = self.cursor.word_before(self.closer);
        if word.start == word.end {
            return Err(Fault::expected(form, self.cursor));
        }
        self.cursor.at = word.end;
        while self.cursor.eat(',') {}
        Ok(Value::string(self.cursor.slice(word)))
    }

    pub(super) fn line(&mut self, form: &Form) -> Read<Value> {
        self.cursor.leave_finished_line(Commas::Separate);
        self.cursor.skip_empty_lines(Commas::Literal);
        if self.cursor.is_at_end() {
            return Err(Fault::expected(form, self.cursor));
        }
        if !self.cursor.is_at_line_start() {
            self.cursor.skip_gap(Commas::Literal);
        }
        let line = self.cursor.take_line();
        Ok(Value::string(self.cursor.slice(line)))
    }
}

/// How many bytes of `text` spell `name`, whatever their case.
fn fits_in_either_case(text: &str, name: &str) -> Option<usize> {
    let mut letters = text.chars();
    let is_same = |a: char, b: char| a == b || a.to_lowercase().eq(b.to_lowercase());
    let fits = name.chars().all(|wanted| letters.next().is_some_and(|letter| is_same(letter, wanted)));
    fits.then(|| text.len() - letters.as_str().len())
}

#[cold]
pub(super) fn too_large(written: &str, span: Span) -> Fault {
    let help = format!("numbers run from {} to {}; is a space missing between two of them?", i64::MIN, i64::MAX);
    Fault::new(span, format!("{} does not fit in 64 bits", quote(written)), "this number").help(help)
}
