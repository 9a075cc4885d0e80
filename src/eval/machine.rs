//! The evaluator's registers.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::evidence::Fact;
use super::{Constants, Domain, Refusal, Solution, State};
use crate::check::tree::{Expr, Pattern, Program};
use crate::limits::Budget;
use crate::problem::{Problem, Result, Span};
use crate::value::{Items, Value};

/// The result of one or more rounds of a loop: whether to go on.
pub(super) type Iteration = Result<ControlFlow<()>>;

/// Rounds of any loop between two polls of the budget.
const ROUNDS_A_POLL: u64 = 64;

/// The state of the evaluator for one program. A machine can be reused, even after a failure.
pub(crate) struct Machine<'a> {
    pub program: &'a Program,
    pub constants: Constants,
    pub locals: Vec<Value>,
    pub fields: State,
    pub cost: i64,
    pub(super) budget: Budget,
    /// Each field's domain. Only a machine that a case made has them, and can run moves.
    pub(super) domains: Option<Arc<[Domain]>>,
    /// Counts the stores into fields.
    pub(super) clock: u64,
    /// For each field that may be outside its domain, the `clock` of its last store. For the others, 0.
    pub(super) dirty_since: Vec<u64>,
    /// Rounds of every kind of loop since the machine was made.
    pub(super) rounds: u64,
    /// The total number of items in the results of built-ins, as a measure of their work.
    pub(super) built: u64,
    /// Rounds of `while` loops in this move or constant.
    pub while_rounds: u64,
    /// What the last `return` gave.
    pub(super) returned: Value,
    /// The reason for the last `Flow::Refused`.
    pub(super) refusal: Refusal,
    /// While `obstacle` runs: the values that made the last `require` or `always` false.
    pub(super) evidence: Option<Vec<Fact>>,
    /// The place of the last store into `cost`, to blame for a negative one.
    pub(super) cost_span: Span,
    /// The solution that `path` and `trace` read, while `output` runs.
    pub(super) solution: Option<&'a Solution>,
}

impl<'a> Machine<'a> {
    pub(crate) fn new(program: &'a Program, constants: &Constants, budget: &Budget) -> Self {
        Self {
            program,
            constants: constants.clone(),
            locals: vec![Value::default(); program.locals.len()],
            fields: vec![Value::default(); program.fields.len()],
            cost: 1,
            budget: budget.clone(),
            domains: None,
            clock: 0,
            dirty_since: Vec::new(),
            rounds: 0,
            built: 0,
            while_rounds: 0,
            returned: Value::default(),
            refusal: Refusal::Domain(0),
            evidence: None,
            cost_span: Span::default(),
            solution: None,
        }
    }

    pub(super) fn with_domains(self, domains: Option<Arc<[Domain]>>) -> Self {
        Self { domains, dirty_since: vec![0; self.fields.len()], ..self }
    }

    /// Another machine for the same case, whose locals and fields are its own.
    pub(super) fn fork(&self) -> Self {
        Self::new(self.program, &self.constants, &self.budget).with_domains(self.domains.clone())
    }

    /// A measure of the work done so far, which is the same on every run.
    pub(crate) fn work(&self) -> u64 {
        self.rounds + self.built
    }

    /// Evaluates an expression that stands alone, with a fresh allowance of `while` rounds.
    pub(crate) fn eval(&mut self, expr: &Expr) -> Result<Value> {
        self.while_rounds = 0;
        self.value(expr)
    }

    /// Puts a value, or its parts, in locals.
    #[inline]
    pub(crate) fn bind(&mut self, pattern: &Pattern, value: Value) {
        match pattern {
            Pattern::Slot(local) => self.locals[*local] = value,
            _ => destructure(pattern, value, &mut |local, part| self.locals[local] = part),
        }
    }

    /// Binds one of `items`, without first making a tuple of its columns.
    pub(super) fn bind_item(&mut self, pattern: &Pattern, items: &Items, position: usize) {
        match (pattern, items) {
            (Pattern::Tuple(parts), Items::Columns(columns)) => {
                parts.iter().zip(columns).for_each(|(part, column)| self.bind_item(part, column, position));
            }
            _ => self.bind(pattern, items.get(position)),
        }
    }

    /// Counts a round of a loop, or a call, and polls the budget now and then.
    #[inline]
    pub(super) fn tick(&mut self) -> Result<()> {
        self.rounds += 1;
        if self.rounds.is_multiple_of(ROUNDS_A_POLL) { self.budget.poll() } else { Ok(()) }
    }
}

/// Gives each slot of a pattern its part of a value.
pub(super) fn destructure(pattern: &Pattern, value: Value, put: &mut impl FnMut(usize, Value)) {
    match pattern {
        Pattern::Ignore => {}
        Pattern::Slot(slot) => put(*slot, value),
        Pattern::Tuple(parts) => {
            parts.iter().zip(value.parts()).for_each(|(part, value)| destructure(part, value, put));
        }
    }
}

pub(super) trait At {
    /// Points a failure at `span`, unless it has a place already.
    fn at(self, span: Span) -> Self;
}

impl<T> At for Result<T> {
    #[inline]
    fn at(self, span: Span) -> Self {
        self.map_err(|problem| placed(problem, span))
    }
}

#[cold]
fn placed(problem: Problem, span: Span) -> Problem {
    if problem.labels.is_empty() { problem.at(span, "here") } else { problem }
}
