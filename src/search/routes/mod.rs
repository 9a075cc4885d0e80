//! The states that lie on cheapest routes to the nearest targets.
//!
//! The search keeps no parents, since the first one met is not the one that the tie rule wants. It keeps the order in
//! which it expanded states, and a sweep backward over that order picks out those with a successor that was itself
//! picked. Whoever then follows picked states from a start never has to turn back.

mod corridor;
mod layered;
mod sieve;
mod sift;
mod wanted;
mod ways;
mod weighted;

pub use layered::Trail;
use num_bigint::BigUint;
pub use weighted::Settled;

use super::expander::Expander;
use super::job::Job;
use super::squeezed::Squeezed;
use super::{Distance, FastPath, FastPaths, Options, Space};
use crate::limits::Budget;
use crate::problem::{Problem, Result, Suspect};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Goal,
    /// A state in which a move fails.
    Failure,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Count {
    Finite(BigUint),
    /// Free moves can loop on a cheapest route.
    Infinite,
}

/// The fault of a walk that finds no way on.
pub fn lost_route() -> Problem {
    Problem::fault(Suspect::Compiler, "the route that the search found can't be followed")
}

/// One state of a route.
pub struct Step<'a> {
    pub state: &'a [u64],
    /// Its place among the starts, or among the successors of the state before.
    pub position: usize,
    pub distance: Distance,
}

#[derive(Default)]
pub struct Routes {
    pub(super) starts: Vec<u64>,
    /// What a search by levels leaves.
    pub(super) trail: Trail,
    /// What a cheapest-first search leaves.
    pub(super) settled: Settled,
    is_layered: bool,
    distance: Distance,
    expander: Expander,
}

impl Routes {
    pub(super) fn trace_levels(&mut self, job: &Job, target: Target, taken: &mut FastPaths) -> Result<()> {
        self.expander.prepare(job)?;
        if self.trail.trace(job, &self.starts, target, &mut self.expander)? {
            taken.insert(FastPath::Undo);
        }
        let moves = self.trail.moves();
        (self.is_layered, self.distance) = (true, Distance { cost: moves * job.shape.costs.0, moves });
        Ok(())
    }

    pub(super) fn trace_costs(&mut self, job: &Job, target: Target, cost: u64) -> Result<()> {
        self.expander.prepare(job)?;
        self.settled.trace(job, target, cost, &mut self.expander)?;
        let moves = self.starts.chunks_exact(job.words).filter_map(|start| self.settled.moves_left(start, 0)).min();
        (self.is_layered, self.distance) = (false, Distance { cost, moves: moves.unwrap_or(u64::MAX) });
        Ok(())
    }

    /// Turns traced routes through a squeezed space into those through the whole one.
    pub(super) fn widen(&mut self, space: &Squeezed, budget: &Budget) -> Result<()> {
        let words = space.whole_words();
        let widened = |states: &[u64]| {
            let mut whole = vec![];
            budget.reserve(size_of_val(states) / space.words() * words)?;
            space.widen(states, &mut whole);
            Ok(whole)
        };
        self.starts = widened(&self.starts)?;
        if self.is_layered {
            self.trail.widen(space.words(), words, widened)
        } else {
            self.settled.widen(words, widened, budget)
        }
    }

    /// How far the nearest targets are.
    pub fn distance(&self) -> Distance {
        self.distance
    }

    /// Whether a route that has `reached` this state can go on to be a cheapest one with the fewest moves.
    #[inline]
    pub fn is_best(&self, state: &[u64], reached: Distance) -> bool {
        if self.is_layered {
            self.trail.holds(state, reached.moves)
        } else {
            self.settled.moves_left(state, reached.cost).is_some_and(|left| reached.moves + left == self.distance.moves)
        }
    }

    /// Whether a route that has come to this state at this cost can go on to be a cheapest one. It needs
    /// `Want::CheapestRoutes`.
    pub fn is_cheapest(&mut self, state: &[u64], cost: u64, budget: &Budget) -> Result<bool> {
        if !self.is_layered {
            return Ok(self.settled.moves_left(state, cost).is_some());
        }
        let cost_a_move = self.distance.cost.checked_div(self.distance.moves);
        let moves = cost.checked_div(cost_a_move.unwrap_or(1)).unwrap_or(0);
        self.trail.holds_by_index(state, moves, budget)
    }

    /// Visits the first best route, from its start on: first by the order of the starts, and then of the successors.
    pub fn walk(
        &mut self,
        space: &dyn Space,
        budget: &Budget,
        visit: &mut dyn FnMut(Step) -> Result<()>,
    ) -> Result<()> {
        let job = Job::new(space, Options::default(), budget);
        self.expander.prepare(&job)?;
        let mut distance = Distance::default();
        let mut starts = self.starts.chunks_exact(job.words).enumerate();
        let (mut position, start) = starts.find(|(_, start)| self.is_best(start, distance)).ok_or_else(lost_route)?;
        let mut state = start.to_vec();
        loop {
            visit(Step { state: &state, position, distance })?;
            if self.is_layered {
                let mut last = None;
                for (position, state) in self.trail.follow(&state, distance.moves) {
                    distance = Distance { cost: distance.cost + job.shape.costs.0, moves: distance.moves + 1 };
                    visit(Step { state, position, distance })?;
                    last = Some(state);
                }
                last.inspect(|last| state.copy_from_slice(last));
            }
            if distance.moves == self.distance.moves {
                return Ok(());
            }
            if distance.moves % 64 == 63 {
                budget.poll()?;
            }
            self.expander.expand(&job, &state)?;
            let after = |nth| Distance {
                cost: distance.cost.saturating_add(self.expander.cost(nth)),
                moves: distance.moves + 1,
            };
            position = (0..self.expander.out.len)
                .find(|&nth| self.is_best(self.expander.successor(nth), after(nth)))
                .ok_or_else(lost_route)?;
            distance = after(position);
            state.iter_mut().zip(self.expander.successor(position)).for_each(|(word, next)| *word = *next);
        }
    }

    /// The number of cheapest routes. Each ends at its first goal, and equal starts or successors count separately.
    /// It needs `Want::CheapestRoutes`.
    pub fn count(&mut self, space: &dyn Space, budget: &Budget) -> Result<Count> {
        let job = Job::new(space, Options::default(), budget);
        self.expander.prepare(&job)?;
        if self.is_layered {
            self.trail.count(&job, &self.starts, &mut self.expander).map(Count::Finite)
        } else {
            self.settled.count(&job, &self.starts)
        }
    }
}
