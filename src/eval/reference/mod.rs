//! The plain search that defines the right answer, and that every faster one is tested against.
//!
//! The search is Dijkstra's algorithm on whole states, by cost and then by moves. Then a depth-first walk, in
//! written order, finds the first route that stays on least distances all the way to a goal or a failing move.
//!
//! For tests, a [`Space`] also keeps the moves, and an [`Oracle`] reads off it what the other commands must print.

#[cfg(test)]
mod oracle;
#[cfg(test)]
mod space;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow::Continue;

use rustc_hash::{FxHashMap, FxHashSet};

#[cfg(test)]
pub(crate) use self::{
    oracle::Oracle,
    space::{Effort, Space},
};
use super::{Case, Choice, Machine, Outcome, Solution, State};
use crate::limits::{Budget, checked_total};
use crate::problem::{Problem, Result};

/// A cost, and then a number of moves.
type Distance = (u64, u64);

#[derive(Debug)]
pub(crate) enum Verdict {
    Solved(Solution),
    Unsolvable,
    Failed(Box<Failure>),
}

/// A move that fails, in the state that `route` ends at.
#[derive(Debug)]
pub(crate) struct Failure {
    pub problem: Problem,
    pub route: Solution,
    /// The failing move. If a parameter's collection failed, only the arguments before that one are here.
    pub choice: Choice,
}

/// The verdict, and how many states were stored to reach it. An error is a failing start, a limit or an interrupt.
pub(crate) fn solve(case: &Case, budget: &Budget) -> Result<(Verdict, usize)> {
    let mut search = Search::new(case, budget)?;
    let verdict = match search.settle()? {
        Some(end) => search.walk(end)?,
        None => Verdict::Unsolvable,
    };
    Ok((verdict, search.distances.len()))
}

/// The distance at which a search ended, and whether it met a goal there or else a failing move.
#[derive(Clone, Copy)]
struct End {
    distance: Distance,
    at_goal: bool,
}

struct Successor {
    choice: Choice,
    state: State,
    distance: Distance,
}

/// A state's successors in written order, and its first failing move.
type Expansion = (Vec<Successor>, Option<(Choice, Problem)>);

struct Search<'a> {
    machine: Machine<'a>,
    budget: &'a Budget,
    starts: Vec<State>,
    /// The least distance known for each state, with its bags sorted.
    distances: FxHashMap<State, Distance>,
}

impl<'a> Search<'a> {
    fn new(case: &Case<'a>, budget: &'a Budget) -> Result<Self> {
        let mut machine = case.machine(budget);
        let starts = machine.starts(case)?;
        Ok(Self { machine, budget, starts, distances: FxHashMap::default() })
    }

    /// Finds distances until the nearest goal or failure. A goal wins over a failure that is just as near.
    fn settle(&mut self) -> Result<Option<End>> {
        let mut queue = BinaryHeap::new();
        for start in self.starts.clone() {
            queue.extend(self.improve(start, (0, 0))?);
        }
        let mut failure: Option<End> = None;
        while let Some(Reverse((distance, state))) = queue.pop() {
            if failure.is_some_and(|failure| failure.distance < distance) {
                break;
            }
            if self.distances[&state] < distance {
                continue;
            }
            self.budget.proved(checked_total(distance.0)?, self.distances.len() as u64);
            if self.machine.is_goal(&state)? {
                return Ok(Some(End { distance, at_goal: true }));
            }
            let (successors, failed) = self.expand(&state, distance)?;
            if failed.is_some() {
                failure = Some(End { distance, at_goal: false });
            }
            for next in successors {
                queue.extend(self.improve(next.state, next.distance)?);
            }
        }
        Ok(failure)
    }

    /// Records a distance if it is the state's least so far, and then gives its entry for the queue.
    fn improve(&mut self, state: State, distance: Distance) -> Result<Option<Reverse<(Distance, State)>>> {
        self.budget.poll()?;
        let state = self.machine.canonical(state);
        if self.distances.get(&state).is_some_and(|known| *known <= distance) {
            return Ok(None);
        }
        if self.distances.len() == self.distances.capacity() {
            self.budget.reserve(3 * self.distances.len() * size_of::<(State, Distance)>())?;
        }
        self.distances.insert(state.clone(), distance);
        Ok(Some(Reverse((distance, state))))
    }

    fn expand(&mut self, state: &State, (cost, moves): Distance) -> Result<Expansion> {
        let (mut successors, mut failed) = (Vec::new(), None);
        for move_index in 0..self.machine.program.moves.len() {
            _ = self.machine.attempts(state, move_index, |arguments, outcome| {
                let choice = || Choice { move_index, arguments: arguments.to_vec() };
                match outcome {
                    Outcome::Taken { state, cost: step_cost, .. } => {
                        let distance = (cost.saturating_add(step_cost), moves + 1);
                        successors.push(Successor { choice: choice(), state: state.clone(), distance });
                    }
                    Outcome::Failed(problem) if failed.is_none() => failed = Some((choice(), problem)),
                    Outcome::Failed(_) | Outcome::Refused(_) => {}
                }
                Continue(())
            })?;
        }
        Ok((successors, failed))
    }

    /// Finds the first route to `end`. States are carried with their bags as the moves left them, unsorted.
    fn walk(&mut self, end: End) -> Result<Verdict> {
        let mut entered = FxHashSet::default();
        for start in self.starts.clone() {
            let mut choices = Vec::new();
            // Each entry is a state, its distance, and the move that leads to it. The next to try is on top.
            let mut pending = vec![(start.clone(), (0, 0), None)];
            while let Some((state, distance, choice)) = pending.pop() {
                let sorted = self.machine.canonical(state.clone());
                if distance > end.distance || self.distances.get(&sorted) != Some(&distance) || !entered.insert(sorted)
                {
                    continue;
                }
                choices.truncate((distance.1 as usize).saturating_sub(1));
                choices.extend(choice);
                let route = |choices: Vec<Choice>, end: State| {
                    let moves = (0..choices.len() as u32).collect();
                    Solution { start: start.clone(), end, cost: distance.0, moves, choices }
                };
                if distance == end.distance && end.at_goal && self.machine.is_goal(&state)? {
                    return Ok(Verdict::Solved(route(choices, state)));
                }
                let (successors, failed) = self.expand(&state, distance)?;
                if let Some((choice, problem)) = failed.filter(|_| !end.at_goal) {
                    return Ok(Verdict::Failed(Box::new(Failure { problem, route: route(choices, state), choice })));
                }
                pending.extend(successors.into_iter().rev().map(|next| (next.state, next.distance, Some(next.choice))));
            }
        }
        unreachable!("the walk follows the distances that led the search to its end")
    }
}
