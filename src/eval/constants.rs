//! The constants of one case, and the steps that compute them.

use std::sync::Arc;

use super::Machine;
use super::machine::destructure;
use crate::check::tree::{ConstantId, Expr, Pattern, Program};
use crate::problem::{Kind, Problem, Result};
use crate::value::Value;

/// The values of `Program::constants`. Clones share them until one is changed.
#[derive(Clone, Debug)]
pub(crate) struct Constants {
    values: Arc<[Value]>,
    /// The number of the case, from 1.
    pub case: i64,
}

impl Constants {
    /// The constants of the first case, before any is computed.
    pub(crate) fn new(program: &Program) -> Self {
        Self { values: program.constants.iter().map(|_| Value::default()).collect(), case: 1 }
    }

    pub(crate) fn set(&mut self, constant: ConstantId, value: Value) {
        Arc::make_mut(&mut self.values)[constant] = value;
    }
}

impl std::ops::Deref for Constants {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.values
    }
}

impl Machine<'_> {
    /// Computes the constants of a `let` or `param`.
    pub(crate) fn define(&mut self, pattern: &Pattern, expr: &Expr) -> Result<()> {
        let from_input = |slot: Option<ConstantId>| slot.is_some_and(|id| self.program.constants[id].from_input);
        let value = self.eval(expr).map_err(|problem| blame(problem, pattern.any(&from_input)))?;
        destructure(pattern, value, &mut |constant, part| self.constants.set(constant, part));
        Ok(())
    }

    /// Runs a `require` of an `input` block.
    pub(crate) fn require(&mut self, condition: &Expr, message: Option<&Expr>) -> Result<()> {
        if self.eval(condition).map_err(|problem| blame(problem, true))?.is_true() {
            return Ok(());
        }
        let message = match message {
            Some(message) => self.eval(message)?.display(&message.ty).to_string(),
            None => "the input does not meet a requirement of the puzzle".into(),
        };
        Err(Problem::input(message).at(condition.span, "this is false"))
    }
}

/// The failure of a constant that depends on the input is the input's error.
pub(super) fn blame(mut problem: Problem, from_input: bool) -> Problem {
    if from_input && problem.kind == Kind::Puzzle {
        problem.kind = Kind::Input;
    }
    problem
}
