//! What went wrong while reading one value, and in which part of it.

use std::fmt::{Display, Write};

use super::cursor::{Commas, Cursor};
use crate::problem::{Grouped, Problem, Span};

/// A longer piece of the input is cut short in a message.
const QUOTED_CHARS: usize = 30;

/// A problem on its way out of nested forms, each of which adds its part.
#[derive(Debug)]
pub(super) struct Fault(Box<Located>);

#[derive(Debug)]
struct Located {
    problem: Problem,
    /// The path to the faulty part, innermost first: `item 3 of row 2 of `.
    parts: String,
}

pub(super) type Read<T> = Result<T, Fault>;

impl Fault {
    pub(super) fn new(span: Span, cause: impl Into<String>, label: impl Into<String>) -> Self {
        Problem::input(cause).at_input(span, label).into()
    }

    /// The fault when something other than `wanted` comes next, or nothing does.
    #[cold]
    pub(super) fn expected(wanted: impl Display, cursor: Cursor) -> Self {
        let next = cursor.after_gap(Commas::Separate);
        if next.is_at_end() {
            let ends = cursor.extent;
            let cause = format!("expected {wanted}, but the {ends} ends");
            return Self::new(cursor.after_last_item(), cause, format!("the {ends} ends here"))
                .help("add what is missing, or correct any count or size that asks for it");
        }
        Self::found(wanted, next.token(), next)
    }

    /// The fault when the text at `span` is not `wanted`.
    #[cold]
    pub(super) fn found(wanted: impl Display, span: Span, cursor: Cursor) -> Self {
        let text = cursor.slice(span);
        let fault = Self::new(span, format!("expected {wanted}, but found {}", quote(text)), "found here");
        match text.chars().next() {
            Some(odd) if !odd.is_ascii() && !odd.is_alphabetic() || odd.is_control() => {
                let code = format!("U+{:04X}", u32::from(odd));
                fault.help(format!("this is the character {code}; if it was pasted in, delete it or type it again"))
            }
            _ => fault,
        }
    }

    pub(super) fn help(mut self, help: impl Into<String>) -> Self {
        self.0.problem.help = Some(help.into());
        self
    }

    pub(super) fn also_at(mut self, span: Span, label: impl Into<String>) -> Self {
        self.0.problem = self.0.problem.at_input(span, label);
        self
    }

    /// Says that the fault is inside the `noun` at this position, counted from 0.
    #[cold]
    pub(super) fn inside(mut self, noun: &str, position: usize) -> Self {
        _ = write!(self.0.parts, "{noun} {} of ", Grouped(position as u64 + 1));
        self
    }

    /// Changes the places, for a fault in a piece of text that was read apart from the input.
    pub(super) fn moved(mut self, to: impl Fn(Span) -> Span) -> Self {
        self.0.problem.labels.iter_mut().for_each(|label| label.span = to(label.span));
        self
    }

    pub(super) fn place(&self) -> Option<Span> {
        self.0.problem.labels.first().map(|label| label.span)
    }

    /// Words the fault as a problem that was met while reading `whole`.
    pub(super) fn reading(self, whole: &str) -> Problem {
        let Located { mut problem, parts } = *self.0;
        if !problem.stops_the_run() {
            problem.message = format!("can't read {parts}{whole}: {}", problem.message);
        }
        problem
    }
}

impl From<Problem> for Fault {
    fn from(problem: Problem) -> Self {
        Self(Box::new(Located { problem, parts: String::new() }))
    }
}

pub(super) fn quote(text: &str) -> String {
    match text.char_indices().nth(QUOTED_CHARS) {
        Some((cut, _)) => format!("`{}…`", &text[..cut]),
        None => format!("`{text}`"),
    }
}
