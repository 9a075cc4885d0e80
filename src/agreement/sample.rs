//! A random puzzle with its input, whose space is small and whose goal is often several moves away.

use std::collections::HashSet;
use std::ops::ControlFlow::{Break, Continue};

use super::grammar::{Derivation, Dice, Grammar};
use crate::check::tree::Program;
use crate::eval::{Case, Outcome, State};
use crate::input::{Cases, Format, Text};
use crate::limits::Budget;
use crate::problem::{Kind, Problem, Result};
use crate::value::{Type, Value};

const MOST_STATES: usize = 1500;

/// Stands in a grammar for a condition that holds in some far state which can really be reached.
const TARGET: &str = "TARGET";

/// A puzzle that has passed the checker, and its input.
pub struct Sample {
    input: String,
    pub program: Program,
}

impl Sample {
    /// `text` is the puzzle, a line `---`, and the input.
    pub fn new(text: &str) -> Result<Self, Vec<Problem>> {
        let (puzzle, input) = text.split_once("---\n").ok_or(vec![])?;
        let checked = crate::check::check(&crate::syntax::parse(puzzle)?);
        Ok(Self { input: input.into(), program: checked.program.ok_or(checked.problems)? })
    }

    pub fn cases(&self, budget: &Budget) -> Result<Vec<Case<'_>>> {
        let text = Text::from(&*self.input);
        Cases::new(&self.program, &[], &text, Format::Text, budget)?
            .map(|constants| Case::new(&self.program, constants?, budget))
            .collect()
    }

    /// Each case's states in breadth-first order, unless there are too many or the case can't be set up.
    pub fn spaces(&self) -> Option<Vec<Vec<State>>> {
        let budget = Budget::default();
        self.cases(&budget).ok()?.iter().map(|case| self.space(case, &budget)).collect()
    }

    fn space(&self, case: &Case, budget: &Budget) -> Option<Vec<State>> {
        let mut machine = case.machine(budget);
        let mut found = machine.starts(case).unwrap_or_default();
        let (mut states, mut seen) = (Vec::new(), HashSet::new());
        for next in 0..MOST_STATES {
            states.extend(found.drain(..).filter(|state| seen.insert(machine.canonical(state.clone()))));
            let Some(state) = states.get(next) else { return Some(states) };
            for move_index in 0..self.program.moves.len() {
                let tried = machine.attempts(state, move_index, |_, outcome| {
                    if let Outcome::Taken { state, .. } = outcome {
                        found.push(state.clone());
                    }
                    if found.len() > MOST_STATES { Break(()) } else { Continue(()) }
                });
                tried.ok()?.continue_value()?;
            }
        }
        None
    }

    /// A condition that holds in `state`, on all of its fields or only some.
    fn condition(&self, state: &State, dice: &mut Dice) -> String {
        let pinned = if dice.below(3) == 0 { 1 + dice.below(state.len()) } else { state.len() };
        let tests = self.program.fields.iter().zip(state).take(pinned).map(|(field, value)| {
            let listed = |item: &Type| Value::array(value.iter()).quoted(&Type::Array(item.clone().into()));
            match &field.ty {
                Type::Bag(item) => format!("sorted({}) == sorted({})", field.name, listed(item)),
                Type::Grid(item, _) => format!("[item for item in {}] == {}", field.name, listed(item)),
                ty => format!("{} == {}", field.name, value.quoted(ty)),
            }
        });
        tests.collect::<Vec<_>>().join(" and ")
    }
}

pub fn generate(grammar: &Grammar, seed: u64) -> Derivation {
    let mut dice = Dice::new(seed);
    loop {
        let mut derived = grammar.derive("puzzle", &mut dice);
        let draft = derived.text.replace(TARGET, "false");
        let sample = Sample::new(&draft).unwrap_or_else(|problems| panic!("{}", misfit(&draft, &problems)));
        let Some(spaces) = sample.spaces() else { continue };
        let states = &spaces[0];
        // Most puzzles that get nowhere are passed over.
        if states.len() < 5 && dice.below(10) > 0 {
            continue;
        }
        while let Some(start) = derived.text.find(TARGET) {
            let far = states.get(states.len().saturating_sub(1 + dice.below(states.len() / 3 + 1)));
            let condition = far.map_or("false".into(), |state| sample.condition(state, &mut dice));
            derived.replace(start..start + TARGET.len(), &condition);
        }
        return derived;
    }
}

fn misfit(text: &str, problems: &[Problem]) -> String {
    let errors = problems.iter().filter(|problem| problem.kind != Kind::Warning);
    let errors = errors
        .map(|error| format!("{}: `{}`\n", error.message, &text[error.labels[0].span.start..error.labels[0].span.end]));
    format!("the grammar made a puzzle that is refused:\n{text}\n{}", errors.collect::<String>())
}
