//! Starts, moves and goals.

use std::ops::ControlFlow::{self, Break, Continue};

use smallvec::{SmallVec, smallvec};

use super::expression::Values;
use super::machine::Iteration;
use super::statement::Flow;
use super::{Case, Machine, State, describe_state};
use crate::check::tree::{Body, FieldId, Move};
use crate::problem::{Problem, Result, Span};
use crate::value::{Type, Value};

/// What came of trying one move with one combination of parameters.
#[derive(Debug)]
pub(crate) enum Outcome<'m> {
    Taken { state: &'m State, cost: u64, goal: bool },
    Refused(Refusal),
    Failed(Problem),
}

/// Why a move is illegal, or a start is dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Refusal {
    /// The condition of a `require`.
    Require(Span),
    Domain(FieldId),
    /// A `push` onto a list that is full.
    FullList(Span),
    Always(Span),
}

type Report<'r> = &'r mut dyn FnMut(&[Value], Outcome) -> ControlFlow<()>;

impl Machine<'_> {
    /// The starts that `setup` and `always` accept, in written order. Some may be equal.
    pub(crate) fn starts(&mut self, case: &Case) -> Result<Vec<State>> {
        let mut starts = Vec::new();
        self.each_start(case, |start| starts.push(start.clone()))?;
        Ok(starts)
    }

    /// Visits the states that `starts` would list.
    pub(crate) fn each_start(&mut self, case: &Case, mut visit: impl FnMut(&State)) -> Result<()> {
        self.try_starts(case, |_, outcome| {
            if let Ok(start) = outcome {
                visit(start);
            }
        })
    }

    /// Gives each combination of initial values, with the start that it becomes or the reason that it is dropped.
    pub(crate) fn try_starts(
        &mut self,
        case: &Case,
        mut visit: impl FnMut(&[Value], Result<&State, Refusal>),
    ) -> Result<()> {
        if case.initials.iter().any(SmallVec::is_empty) {
            return Ok(());
        }
        let mut chosen: SmallVec<[usize; 8]> = smallvec![0; case.initials.len()];
        loop {
            self.tick()?;
            let initial: Values = case.initials.iter().zip(&chosen).map(|(values, &at)| values[at].clone()).collect();
            match self.set_up(&initial)? {
                Outcome::Taken { state, .. } => visit(&initial, Ok(state)),
                Outcome::Refused(refusal) => visit(&initial, Err(refusal)),
                Outcome::Failed(problem) if initial.is_empty() => return Err(problem),
                Outcome::Failed(problem) => {
                    return Err(problem.note(format!("at the start: {}", describe_state(case.program, &initial))));
                }
            }
            let Some(field) = (0..chosen.len()).rfind(|&field| chosen[field] + 1 < case.initials[field].len()) else {
                return Ok(());
            };
            chosen[field] += 1;
            chosen[field + 1..].fill(0);
        }
    }

    pub(super) fn set_up(&mut self, initial: &[Value]) -> Result<Outcome<'_>> {
        self.enter(initial);
        self.run_and_check(|machine| machine.run_bodies(&machine.program.setup), false)
    }

    /// Whether a state is a goal; with no `goal`, none is. The test can't fail for a start or a move's result.
    pub(crate) fn is_goal(&mut self, state: &[Value]) -> Result<bool> {
        self.enter(state);
        self.at_goal()
    }

    /// The one state that stands for all those that differ from `state` only in the order of their bags.
    pub(crate) fn canonical(&self, mut state: State) -> State {
        for (value, field) in state.iter_mut().zip(&self.program.fields) {
            if let (Type::Bag(_), Value::Array(array)) = (&field.ty, value)
                && !array.items.is_sorted()
            {
                std::sync::Arc::make_mut(array).items.sort();
            }
        }
        state
    }

    /// Tries a move with each combination of its parameters, in written order. An error is a limit or an interrupt.
    ///
    /// Where a parameter's collection fails, the failure comes with the arguments before that one.
    pub(crate) fn attempts(
        &mut self,
        state: &[Value],
        move_index: usize,
        mut report: impl FnMut(&[Value], Outcome) -> ControlFlow<()>,
    ) -> Iteration {
        self.enter(state);
        self.choose(state, &self.program.moves[move_index], &mut Values::new(), &mut report)
    }

    /// Tries a move with arguments that `attempts` gave.
    pub(crate) fn apply(&mut self, state: &[Value], move_index: usize, arguments: &[Value]) -> Result<Outcome<'_>> {
        let chosen = &self.program.moves[move_index];
        self.enter_with(state, chosen, arguments);
        self.attempt(chosen)
    }

    /// The label of a move that is made from `state`.
    pub(crate) fn label(&mut self, state: &[Value], move_index: usize, arguments: &[Value]) -> Result<String> {
        let chosen = &self.program.moves[move_index];
        self.enter_with(state, chosen, arguments);
        self.text(&chosen.label)
    }

    /// Makes ready to run a move in a state.
    #[inline]
    pub(super) fn enter(&mut self, state: &[Value]) {
        self.fields.iter_mut().zip(state).for_each(|(field, value)| field.clone_from(value));
        self.dirty_since.iter_mut().for_each(|since| *since = 0);
        (self.cost, self.while_rounds) = (1, 0);
    }

    fn enter_with(&mut self, state: &[Value], chosen: &Move, arguments: &[Value]) {
        self.enter(state);
        chosen.parameters.iter().zip(arguments).for_each(|((pattern, _), value)| self.bind(pattern, value.clone()));
    }

    /// Runs over the parameters that `arguments` has no values for yet.
    fn choose(&mut self, state: &[Value], chosen: &Move, arguments: &mut Values, report: Report) -> Iteration {
        let Some((pattern, collection)) = chosen.parameters.get(arguments.len()) else {
            let before = self.clock;
            self.tick()?;
            let flow = report(arguments, self.attempt(chosen)?);
            if self.clock != before {
                self.enter(state);
            }
            (self.cost, self.while_rounds) = (1, 0);
            return Ok(flow);
        };
        let collection = match self.value(collection) {
            Ok(collection) => collection,
            Err(problem) if problem.stops_the_run() => return Err(problem),
            Err(problem) => return Ok(report(arguments, Outcome::Failed(problem))),
        };
        self.while_rounds = 0;
        for argument in collection.iter() {
            self.tick()?;
            self.bind(pattern, argument.clone());
            arguments.push(argument);
            if self.choose(state, chosen, arguments, report)?.is_break() {
                return Ok(Break(()));
            }
            arguments.pop();
        }
        Ok(Continue(()))
    }

    #[inline]
    fn attempt(&mut self, chosen: &Move) -> Result<Outcome<'_>> {
        let run = |machine: &mut Self| {
            Ok(machine.run_body(&chosen.body)? != Flow::Refused && machine.run_bodies(&machine.program.after)?)
        };
        self.run_and_check(run, true)
    }

    /// Runs the bodies in turn, and gives `false` if one is refused.
    fn run_bodies(&mut self, bodies: &[Body]) -> Result<bool> {
        for body in bodies {
            if self.run_body(body)? == Flow::Refused {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Runs the statements of a move or of `setup`, and then checks the state that they leave.
    #[inline]
    fn run_and_check(&mut self, run: impl FnOnce(&mut Self) -> Result<bool>, has_cost: bool) -> Result<Outcome<'_>> {
        let checked =
            run(self).and_then(|legal| if legal { self.check_state(has_cost) } else { Ok(Err(self.refusal)) });
        Ok(match checked {
            Ok(Ok(goal)) => Outcome::Taken { state: &self.fields, cost: self.cost as u64, goal },
            Ok(Err(refusal)) => Outcome::Refused(refusal),
            Err(problem) if problem.stops_the_run() => return Err(problem),
            Err(problem) => match (0..self.fields.len()).find(|&field| !self.is_inside(field)) {
                Some(field) => Outcome::Refused(Refusal::Domain(field)),
                None => Outcome::Failed(problem),
            },
        })
    }

    /// Whether the state is a goal, or why it can't be entered.
    fn check_state(&mut self, has_cost: bool) -> Result<Result<bool, Refusal>> {
        for condition in &self.program.always {
            if !self.holds(condition)? {
                self.record_evidence(condition);
                return Ok(Err(Refusal::Always(condition.span)));
            }
        }
        if has_cost && self.cost < 0 {
            return Err(Problem::puzzle(format!("a move can't cost less than 0, but this one costs {}", self.cost))
                .at(self.cost_span, "the cost was last set here")
                .help("rule the move out with `require`, or keep its cost up with `max(0, …)`"));
        }
        self.at_goal().map(Ok)
    }

    fn at_goal(&mut self) -> Result<bool> {
        for condition in &self.program.goal {
            if !self.holds(condition)? {
                return Ok(false);
            }
        }
        Ok(!self.program.goal.is_empty())
    }
}
