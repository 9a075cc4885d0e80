//! A route from a start, and what `output` makes of it.

use super::{Indices, Machine, Outcome, State};
use crate::check::tree::Expr;
use crate::limits::checked_total;
use crate::problem::Result;
use crate::value::{Items, Value};

/// A move with its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Choice {
    pub move_index: usize,
    pub arguments: Vec<Value>,
}

/// A route can have tens of millions of moves, so the states between its ends are replayed when they are wanted.
#[derive(Clone, Debug, Default)]
pub(crate) struct Solution {
    pub start: State,
    pub end: State,
    pub cost: u64,
    /// The moves in order, as indices into `choices`.
    pub moves: Indices,
    /// The distinct moves, in the order in which they are first made.
    pub choices: Vec<Choice>,
}

impl Solution {
    pub(crate) fn steps(&self) -> impl ExactSizeIterator<Item = &Choice> {
        self.moves.iter().map(|choice| &self.choices[choice])
    }
}

impl Machine<'_> {
    /// What to print for a case, without the newline.
    pub(crate) fn output(&mut self, solution: Option<&Solution>) -> Result<String> {
        match (solution, &self.program.solved, &self.program.unsolved) {
            (Some(solution), Some(solved), _) => {
                let mut machine = Machine { solution: Some(solution), ..self.fork() };
                machine.enter(&solution.end);
                machine.cost = checked_total(solution.cost)? as i64;
                machine.text(solved)
            }
            (Some(solution), None, _) => Ok(solution.cost.to_string()),
            (None, _, Some(unsolved)) => {
                self.while_rounds = 0;
                self.text(unsolved)
            }
            (None, _, None) => Ok("-1".into()),
        }
    }

    /// Visits the start, and then each move with the state and the total cost that it leads to.
    pub(crate) fn replay(
        &mut self,
        solution: &Solution,
        mut visit: impl FnMut(Option<&Choice>, &State, u64) -> Result<()>,
    ) -> Result<()> {
        let (mut current, mut total) = (solution.start.clone(), 0u64);
        visit(None, &current, total)?;
        for choice in solution.steps() {
            self.tick()?;
            match self.apply(&current, choice.move_index, &choice.arguments)? {
                Outcome::Taken { state, cost, .. } => {
                    current.clone_from(state);
                    total = total.saturating_add(cost);
                }
                other => unreachable!("a move of a solution is legal, but this is {other:?}"),
            }
            visit(Some(choice), &current, total)?;
        }
        Ok(())
    }

    pub(super) fn trace(&mut self, traced: &Expr) -> Result<Value> {
        let (mut values, end, total) = (Items::default(), self.fields.clone(), self.cost);
        if let Some(solution) = self.solution {
            self.fork().replay(solution, |_, state, cost| {
                self.enter(state);
                self.cost = checked_total(cost)? as i64;
                values.push(self.value(traced)?);
                Ok(())
            })?;
        }
        (self.fields, self.cost) = (end, total);
        Ok(values.into())
    }
}
