//! From the packed states that lie on best routes to the one solution, or the one error, that the language picks.
//!
//! The walk tries moves on the evaluator, in written order, and takes the first that stays on a best route. It
//! carries each state as the moves left it, so a bag's pieces keep their own indices although the search sorted them.
//! Without bags the search can walk its packed states instead, and native code names each move.

use std::ops::ControlFlow::{self, Break, Continue};

use rustc_hash::FxHashMap;

use super::context::Context;
use super::{Job, failure};
use crate::compile::Table;
use crate::eval::reference::Failure;
use crate::eval::{Choice, Indices, Machine, Outcome, Solution, State};
use crate::problem::{Problem, Result};
use crate::search::{self, Distance, Routes, Space, Successors, Want, lost_route};
use crate::value::Value;

/// Moves are named this many at a time.
const STRETCH: usize = 256;

/// The first best route to what the search ended at.
pub(super) fn first_route(context: Context, routes: &dyn Routes) -> Result<Solution> {
    let (budget, table) = (context.job.budget, context.table);
    budget.reserve(routes.distance().moves as usize * size_of::<u32>())?;
    if !table.is_native() || !table.model().keeps_order() {
        return by_evaluator(context, routes);
    }
    // Naming moves takes more machine code, which a short route does not repay.
    let quick =
        context.evaluator_time.map(|time| budget.attempt(time, || by_evaluator(context, routes))).transpose()?;
    quick.flatten().map_or_else(|| by_table(context, routes), Ok)
}

fn by_evaluator(context: Context, routes: &dyn Routes) -> Result<Solution> {
    let (job, table) = (context.job, context.table);
    let mut packed = Vec::new();
    let mut is_best = |state: &State, distance| {
        packed.clear();
        table.encode_into(state, &mut packed).is_ok() && routes.is_best(&packed, distance)
    };

    let mut reached = Distance::default();
    let start = context.start_states.iter().find(|start| is_best(start, reached)).ok_or_else(lost_route)?;
    let (mut machine, mut moves, mut end) = (job.machine(), Moves::default(), start.clone());
    while reached.moves < routes.distance().moves {
        let next = try_moves(&mut machine, &end, |choice, outcome| {
            let Outcome::Taken { state, cost, .. } = outcome else { return Ok(Continue(())) };
            let after = Distance { cost: reached.cost.saturating_add(cost), moves: reached.moves + 1 };
            Ok(if is_best(state, after) { Break((choice.to_owned(), state.clone(), after)) } else { Continue(()) })
        })?;
        let choice;
        (choice, end, reached) = next.ok_or_else(lost_route)?;
        moves.push(&choice);
    }
    Ok(moves.between(start.clone(), end, reached.cost))
}

fn by_table(context: Context, routes: &dyn Routes) -> Result<Solution> {
    let (job, table) = (context.job, context.table);
    let (mut start, mut stretch, mut namer) = (0, Stretch::default(), Namer::new(job, table));
    search::walk(routes, &context.task(table, Want::BestRoutes), &mut |step| {
        match step.distance.moves {
            0 => start = step.position,
            _ => stretch.positions.push(step.position),
        }
        stretch.states.extend(step.state.iter().copied());
        stretch.costs.push(step.distance.cost);
        if stretch.positions.len() == STRETCH { namer.name(&mut stretch) } else { Ok(()) }
    })?;
    namer.name(&mut stretch)?;
    Ok(namer.moves.between(context.start_states[start].clone(), table.decode(&stretch.states), stretch.costs[0]))
}

/// Some moves of a route: the states before and after each, their costs, and each one's place among the successors.
#[derive(Default)]
struct Stretch {
    states: Vec<u64>,
    costs: Vec<u64>,
    positions: Vec<usize>,
}

/// Finds the choices that make a route's moves.
struct Namer<'a> {
    job: &'a Job<'a>,
    table: &'a Table<'a>,
    machine: Machine<'a>,
    moves: Moves,
    /// The number of the choice that each of native code's tags stands for.
    numbers: FxHashMap<Box<[u64]>, u32>,
    scratch: Successors,
}

impl<'a> Namer<'a> {
    fn new(job: &'a Job<'a>, table: &'a Table<'a>) -> Self {
        let (moves, numbers, scratch) = Default::default();
        Self { job, table, machine: job.machine(), moves, numbers, scratch }
    }

    /// Takes all the moves out of the stretch, and leaves its last state.
    fn name(&mut self, Stretch { states, costs, positions }: &mut Stretch) -> Result<()> {
        self.job.budget.poll()?;
        let Self { table, machine, moves, numbers, scratch, .. } = self;
        let words = table.words();
        table.tags(&states[..positions.len() * words], positions, scratch, |nth, tag| {
            if let Some(&number) = tag.and_then(|tag| numbers.get(tag)) {
                moves.order.push(number);
            } else if let Some((tag, choice)) = tag.and_then(|tag| Some((tag, table.choice(tag)?))) {
                numbers.insert(tag.into(), moves.push(&choice));
            } else {
                let (from, to) = states[nth * words..][..2 * words].split_at(words);
                let found = try_moves(machine, &table.decode(from), |choice, outcome| match outcome {
                    Outcome::Taken { state, cost, .. }
                        if costs[nth] + cost == costs[nth + 1] && table.encode(state)? == to =>
                    {
                        Ok(Break(choice.to_owned()))
                    }
                    _ => Ok(Continue(())),
                })?;
                moves.push(&found.ok_or_else(lost_route)?);
            }
            Ok(())
        })?;
        states.drain(..positions.len() * words);
        costs.drain(..positions.len());
        positions.clear();
        Ok(())
    }
}

/// The error of a search that ended at a failing move.
pub(super) fn first_failure(context: Context, routes: &dyn Routes) -> Result<Problem> {
    let route = first_route(context, routes)?;
    let failed = try_moves(&mut context.job.machine(), &route.end, |choice, outcome| match outcome {
        Outcome::Failed(problem) => Ok(Break((choice.to_owned(), problem))),
        _ => Ok(Continue(())),
    })?;
    let (choice, problem) = failed.ok_or_else(lost_route)?;
    failure::explain(context.job, Failure { problem, route, choice })
}

/// A choice that is only being looked at.
#[derive(Clone, Copy)]
pub(super) struct Tried<'a> {
    move_index: usize,
    arguments: &'a [Value],
}

impl Tried<'_> {
    pub(super) fn to_owned(self) -> Choice {
        Choice { move_index: self.move_index, arguments: self.arguments.to_vec() }
    }
}

/// Tries every move in written order, until `judge` breaks off with a value.
pub(super) fn try_moves<T>(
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

/// The moves of a solution so far. Each choice is listed once, however often it is made.
#[derive(Default)]
struct Moves {
    order: Indices,
    choices: Vec<Choice>,
    numbers: FxHashMap<Choice, u32>,
}

impl Moves {
    /// Gives the choice's number.
    fn push(&mut self, choice: &Choice) -> u32 {
        let number = self.numbers.get(choice).copied().unwrap_or_else(|| {
            let number = self.choices.len() as u32;
            self.choices.push(choice.clone());
            self.numbers.insert(choice.clone(), number);
            number
        });
        self.order.push(number);
        number
    }

    fn between(self, start: State, end: State, cost: u64) -> Solution {
        Solution { start, end, cost, moves: self.order, choices: self.choices }
    }
}
