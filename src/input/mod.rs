//! Text, JSON and TOML to the constants of each case.
//!
//! `Cases` runs the puzzle's input items in order. For each one that reads, its domain becomes a `Form`, and a
//! `Reader` takes a value of that form from the text, or a `Document` finds it by name.

mod advice;
mod alphabet;
mod blame;
mod bulk;
mod cases;
mod cursor;
mod document;
mod fault;
mod form;
mod form_cache;
mod grid;
mod jobs;
mod node;
mod params;
mod reader;
mod scalar;
mod sequence;
#[cfg(test)]
mod tests;
mod text;

use std::path::Path;

pub(crate) use cases::Cases;
pub(crate) use text::Text;

use crate::check::tree::{ConstantId, Program, Step};

/// How an input is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    /// The items in order, as a judge gives them.
    #[default]
    Text,
    /// An object with a member for each item.
    Json,
    /// A line `name = value` for each item.
    Toml,
}

impl Format {
    /// The format that a file's extension names, or else text.
    pub fn of(path: &Path) -> Self {
        match path.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("json") => Self::Json,
            Some(extension) if extension.eq_ignore_ascii_case("toml") => Self::Toml,
            _ => Self::Text,
        }
    }
}

/// Whether the puzzle has any input.
pub(crate) fn is_read(program: &Program) -> bool {
    steps(program).any(reads) || program.repeat.as_ref().is_some_and(|repeat| repeat.count.is_none())
}

fn reads(step: &Step) -> bool {
    matches!(step, Step::Read(..) | Step::Skip(..))
}

/// The steps that make the constants: those run once, and then those of each case.
pub(crate) fn steps(program: &Program) -> impl DoubleEndedIterator<Item = &Step> {
    program.once.iter().chain(program.repeat.iter().flat_map(|repeat| &repeat.steps))
}

/// The constants that are read, in order, and their names.
pub(crate) fn items(program: &Program) -> impl Iterator<Item = (ConstantId, &str)> {
    steps(program).filter_map(|step| match *step {
        Step::Read(id, _) => Some((id, program.constants[id].name.as_str())),
        _ => None,
    })
}

/// Names for a message: `a`, `b`, `c`.
fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}
