//! Errors and warnings as data. Every stage makes them; only the edge draws them.

mod fault;
mod nearest;
mod wording;

#[cfg(test)]
pub(crate) use fault::PLANTED;
pub(crate) use fault::{Bug, Suspect};
pub(crate) use nearest::nearest;
pub(crate) use wording::{Bytes, Count, Grouped};

/// A range of bytes in the puzzle's text or the input's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Self {
        Self::new(self.start, last.end)
    }
}

/// Whose fault a problem is, which decides the exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Not a fault, but probably not what was meant.
    Warning,
    /// A wrong option, or a file that can't be read or written.
    Usage,
    /// An error in the puzzle, found before or during the search.
    Puzzle,
    /// An error in the input.
    Input,
    /// A limit of memory, time or size was reached.
    Limit,
    /// The run was cancelled.
    Interrupted,
}

/// What ended a search that another might finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Memory,
    /// The search is too large for an engine that is only meant for small ones.
    TierUp,
    /// A sparse set has outgrown its list.
    Overflow,
    Fault(Suspect),
}

/// The text that a label points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Puzzle,
    Input,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub origin: Origin,
    pub span: Span,
    pub text: String,
}

/// An error or a warning. It is boxed, so that a `Result` on the evaluator's hot path stays small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Details {
    pub kind: Kind,
    /// The cause, in the user's words.
    pub message: String,
    /// The places to show. The first is the main one.
    pub labels: Vec<Label>,
    /// Facts that help: the state, the moves that led there, what is proved so far.
    pub notes: Vec<String>,
    /// What to do.
    pub help: Option<String>,
    pub cause: Option<Cause>,
}

pub(crate) type Result<T, E = Problem> = std::result::Result<T, E>;

impl Problem {
    pub fn new(kind: Kind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            labels: vec![],
            notes: vec![],
            help: None,
            cause: None,
        }))
    }

    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(Kind::Usage, message)
    }

    pub fn puzzle(message: impl Into<String>) -> Self {
        Self::new(Kind::Puzzle, message)
    }

    pub fn input(message: impl Into<String>) -> Self {
        Self::new(Kind::Input, message)
    }

    pub fn limit(message: impl Into<String>) -> Self {
        Self::new(Kind::Limit, message)
    }

    /// Points at a place in the puzzle.
    pub fn at(self, span: Span, text: impl Into<String>) -> Self {
        self.labelled(Origin::Puzzle, span, text.into())
    }

    /// Points at a place in the input.
    pub fn at_input(self, span: Span, text: impl Into<String>) -> Self {
        self.labelled(Origin::Input, span, text.into())
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub fn caused_by(mut self, cause: Cause) -> Self {
        self.cause = Some(cause);
        self
    }

    /// Whether this ends the run wherever it happens, unlike a failure that the language gives a meaning.
    pub fn stops_the_run(&self) -> bool {
        matches!(self.kind, Kind::Limit | Kind::Interrupted)
    }

    fn labelled(mut self, origin: Origin, span: Span, text: String) -> Self {
        self.labels.push(Label { origin, span, text });
        self
    }
}

impl std::ops::Deref for Problem {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl std::ops::DerefMut for Problem {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}
