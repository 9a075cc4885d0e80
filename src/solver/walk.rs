//! From the packed states that lie on best routes to the one solution, or the one error, that the language picks.
//!
//! The walk tries moves on the evaluator, in written order, and takes the first that stays on a best route. It
//! carries each state as the moves left it, so a bag's pieces keep their own indices although the search sorted them.

use std::ops::ControlFlow::{self, Break, Continue};

use rustc_hash::FxHashMap;

use super::failure;
use super::strategy::Search;
use crate::eval::reference::Failure;
use crate::eval::{Choice, Machine, Outcome, Solution, State};
use crate::problem::{Problem, Result};
use crate::search::Distance;
use crate::value::Value;

const TRACED: &str = "the search and the evaluator agree on every move";

/// The first best route to what the search ended at.
pub fn first_route(search: &mut Search) -> Result<Solution> {
    let (job, table) = (search.job, search.table);
    let routes = search.searcher.routes(table, job.budget)?;
    let is_best = |state: &State, distance| routes.is_best(&table.encode(state), distance);

    let mut reached = Distance::default();
    let mut start = None;
    job.each_start(|state| {
        if start.is_none() && is_best(state, reached) {
            start = Some(state.clone());
        }
        Ok(())
    })?;

    let mut route = Route::from(start.expect(TRACED));
    let mut machine = job.machine();
    job.budget.reserve(routes.distance().moves as usize * size_of::<u32>())?;
    while reached.moves < routes.distance().moves {
        let next = try_moves(&mut machine, &route.solution.end, |choice, outcome| {
            let Outcome::Taken { state, cost, .. } = outcome else { return Ok(Continue(())) };
            let after = Distance { cost: reached.cost.saturating_add(cost), moves: reached.moves + 1 };
            Ok(if is_best(state, after) { Break((choice.to_owned(), state.clone(), after)) } else { Continue(()) })
        })?;
        let choice;
        (choice, route.solution.end, reached) = next.expect(TRACED);
        route.push(choice);
    }
    Ok(Solution { cost: reached.cost, ..route.solution })
}

/// The error of a search that ended at a failing move.
pub fn first_failure(search: &mut Search) -> Result<Problem> {
    let route = first_route(search)?;
    let failed = try_moves(&mut search.job.machine(), &route.end, |choice, outcome| match outcome {
        Outcome::Failed(problem) => Ok(Break((choice.to_owned(), problem))),
        _ => Ok(Continue(())),
    })?;
    let (choice, problem) = failed.expect(TRACED);
    failure::explain(search.job, Failure { problem, route, choice })
}

/// A choice that is only being looked at.
#[derive(Clone, Copy)]
pub struct Tried<'a> {
    move_index: usize,
    arguments: &'a [Value],
}

impl Tried<'_> {
    pub fn to_owned(self) -> Choice {
        Choice { move_index: self.move_index, arguments: self.arguments.to_vec() }
    }
}

/// Tries every move in written order, until `judge` breaks off with a value.
pub fn try_moves<T>(
    machine: &mut Machine,
    state: &State,
    mut judge: impl FnMut(Tried, Outcome) -> Result<ControlFlow<T>>,
) -> Result<Option<T>> {
    let mut judged = Ok(Continue(()));
    for move_index in 0..machine.program.moves.len() {
        let flow = machine.attempts(state, move_index, |arguments, outcome| {
            judged = judge(Tried { move_index, arguments }, outcome);
            if matches!(judged, Ok(Continue(()))) { Continue(()) } else { Break(()) }
        })?;
        if flow.is_break() {
            break;
        }
    }
    judged.map(ControlFlow::break_value)
}

/// A solution being written, which lists each choice once however often it is made.
struct Route {
    solution: Solution,
    numbers: FxHashMap<Choice, u32>,
}

impl Route {
    fn from(start: State) -> Self {
        Self { solution: Solution { end: start.clone(), start, ..Solution::default() }, numbers: FxHashMap::default() }
    }

    fn push(&mut self, choice: Choice) {
        let Solution { moves, choices, .. } = &mut self.solution;
        moves.push(*self.numbers.entry(choice).or_insert_with_key(|choice| {
            choices.push(choice.clone());
            choices.len() as u32 - 1
        }));
    }
}
