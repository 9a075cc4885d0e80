//! A puzzle with its input, and the reference's spaces of its cases.

use super::grammar::Derivation;
use crate::check::tree::Program;
use crate::eval::Case;
use crate::eval::reference::{Effort, Space};
use crate::input::{Cases, Format, Text};
use crate::limits::{Budget, WHILE_ROUNDS};
use crate::problem::{Kind, Problem, Result};
use crate::syntax::ast::File;

/// The line between the puzzle and the input, in a sample's text.
pub(super) const DIVIDER: &str = "---\n";

/// Later cases of an input are left out.
const MOST_CASES: usize = 8;

/// A puzzle that has passed the checker, and its input.
pub(super) struct Sample {
    input: String,
    pub file: File,
    pub program: Program,
}

impl Sample {
    pub(super) fn new(text: &str) -> Result<Self, Vec<Problem>> {
        let (puzzle, input) = text.split_once(DIVIDER).ok_or(vec![])?;
        let file = crate::syntax::parse(puzzle)?;
        let checked = crate::check::check(&file);
        Ok(Self { input: input.into(), program: checked.program.ok_or(checked.problems)?, file })
    }

    /// Loads a text that the checker must accept.
    pub(super) fn sound(Derivation { text, .. }: &Derivation) -> Self {
        Self::new(text).unwrap_or_else(|problems| {
            let errors = problems.iter().filter(|problem| problem.kind != Kind::Warning).map(|error| {
                format!("{}: `{}`\n", error.message, &text[error.labels[0].span.start..error.labels[0].span.end])
            });
            panic!("this puzzle is refused:\n{text}\n{}", errors.collect::<String>())
        })
    }

    pub(super) fn cases(&self, budget: &Budget) -> Result<Vec<Case<'_>>> {
        let text = Text::from(&*self.input);
        Cases::new(&self.program, &[], &text, Format::Text, budget)?
            .take(MOST_CASES)
            .map(|constants| Case::new(&self.program, constants?, budget))
            .collect()
    }

    /// A space for each case, or the error of its starts. The cases share the rounds of `effort`. Gives None if a case
    /// can't be set up, reaches a limit, or has an endless loop, which every check would run again.
    pub(super) fn spaces(&self, effort: Effort) -> Option<Vec<Result<Space>>> {
        let budget = super::budget();
        let cases = self.cases(&budget).ok().filter(|cases| !cases.is_empty())?;
        let effort = Effort { rounds: effort.rounds / cases.len() as u64, ..effort };
        let suits = |space: &Result<Space>| match space {
            Ok(space) => space.rounds < WHILE_ROUNDS,
            Err(problem) => !problem.stops_the_run(),
        };
        cases.iter().map(|case| Some(Space::new(case, effort, &budget)).filter(suits)).collect()
    }
}
