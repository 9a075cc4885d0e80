//! The states that lie on cheapest routes to the nearest targets.
//!
//! The search keeps no parents, since the first one met is not the one that the tie rule wants. It keeps the order in
//! which it expanded states, and a sweep backward over that order picks out those with a successor that was itself
//! picked. Whoever then follows picked states from a start never has to turn back.

mod bloom;
mod filtered_set;
mod layered;
mod narrow;
mod parents;
mod weighted;

pub(super) use layered::LevelHistory;
use num_bigint::BigUint;
pub(super) use weighted::Settled;

use super::expander::Expander;
use super::{Distance, Task};
use crate::limits::Budget;
use crate::problem::{Problem, Result, Suspect};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Goal,
    /// A state in which a move fails.
    Failure,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Count {
    Finite(BigUint),
    /// Free moves can loop on a cheapest route.
    Infinite,
}

/// The internal fault of a walk along traced routes that finds no next step.
pub(crate) fn lost_route() -> Problem {
    Problem::fault(Suspect::Compiler, "the route that the search found can't be followed")
}

/// One state of a route.
pub(crate) struct RouteStep<'a> {
    pub state: &'a [u64],
    /// The state's place among the starts, or among the successors of the state before.
    pub position: usize,
    pub distance: Distance,
}

pub(super) type Visit<'a> = &'a mut dyn FnMut(RouteStep) -> Result<()>;

/// The traced routes of a search that has ended.
pub(crate) trait Routes {
    /// How far the nearest targets are.
    fn distance(&self) -> Distance;

    /// Whether a route that has `reached` this state can go on to be a cheapest one with the fewest moves.
    fn is_best(&self, state: &[u64], reached: Distance) -> bool;

    /// Whether a route that has come to this state at this cost can go on to be a cheapest one. The search must have
    /// had `Want::CheapestRoutes`, as for `count`.
    fn is_cheapest(&mut self, state: &[u64], cost: u64, budget: &Budget) -> Result<bool>;

    /// The number of cheapest routes. Each ends at its first goal, and equal starts or successors count separately.
    fn count(&self, task: &Task) -> Result<Count>;

    /// Replaces the states, of `old` words each, by those of `new` words that `recode` gives for them.
    fn recode(&mut self, old: usize, new: usize, recode: &dyn Fn(&[u64]) -> Vec<u64>, budget: &Budget) -> Result<()>;

    /// Moves `state` along the first best route as far as links are stored, without expanding it, and visits each step.
    fn follow(&self, _state: &mut [u64], _reached: &mut Distance, _visit: Visit) -> Result<()> {
        Ok(())
    }
}

/// Visits the first best route, from its start on: first by the order of the starts, and then of the successors.
pub(crate) fn walk(routes: &dyn Routes, task: &Task, visit: Visit) -> Result<()> {
    let (job, mut expander, mut distance) = (task.job(), Expander::default(), Distance::default());
    expander.prepare(&job)?;
    let mut starts = task.starts.chunks_exact(job.words).enumerate();
    let (mut position, start) = starts.find(|(_, start)| routes.is_best(start, distance)).ok_or_else(lost_route)?;
    let (mut state, moves) = (start.to_vec(), routes.distance().moves);
    loop {
        visit(RouteStep { state: &state, position, distance })?;
        routes.follow(&mut state, &mut distance, visit)?;
        if distance.moves == moves {
            return Ok(());
        }
        if distance.moves % 64 == 63 {
            job.budget.poll()?;
        }
        expander.expand(&job, &state)?;
        let after =
            |nth| Distance { cost: distance.cost.saturating_add(expander.cost(nth)), moves: distance.moves + 1 };
        position = (0..expander.out.len)
            .find(|&nth| routes.is_best(expander.successor(nth), after(nth)))
            .ok_or_else(lost_route)?;
        distance = after(position);
        state.iter_mut().zip(expander.successor(position)).for_each(|(word, next)| *word = *next);
    }
}
