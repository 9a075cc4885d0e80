//! Consistent lower bounds on the moves to a goal.

mod counter;
mod databases;
mod gaps;
mod pattern;
mod permutation;

pub(crate) use counter::Counter;
pub(crate) use databases::Databases;
pub(crate) use gaps::Gaps;
pub(crate) use permutation::{Cells, Exchange, Permutation};

use super::packed::room;
use crate::problem::Bug;

/// The bound of a state from which no goal can be reached.
pub(crate) const NO_ROUTE: u32 = u32::MAX;

/// A lower bound on the moves to a goal. It is 0 for a goal, and no move lowers it by more than 1.
pub(crate) trait Heuristic: Sync {
    /// Raises each state's bound to this heuristic's.
    fn raise(&self, states: &[u64], words: usize, bounds: &mut [u32]);
}

/// The highest of the heuristics' bounds for each state.
pub(crate) fn bounds<'a>(
    heuristics: &[&dyn Heuristic],
    states: &[u64],
    words: usize,
    buffer: &'a mut Vec<u32>,
) -> &'a [u32] {
    let bounds = room(buffer, states.len() / words);
    bounds.fill(0);
    for heuristic in heuristics {
        heuristic.raise(states, words, bounds);
    }
    if Bug::Overestimate.is_planted() {
        for bound in &mut *bounds {
            *bound = bound.saturating_mul(3);
        }
    }
    bounds
}
