//! The run-time checks of what the analysis has derived. Each must hold in every state that can be reached.

use super::{Analysis, Field};
use crate::problem::{Result, Suspect};
use crate::search::{Heuristic, NO_ROUTE, Permutation, Space, bounds};

/// The moves of the walk on which a proof is checked.
const WALK: usize = 6;

impl Analysis<'_> {
    /// Checks, on a short walk from a start, the invariants from which goals were ruled out.
    pub(crate) fn audit_invariants(&self, permutation: Option<&Permutation>) -> Result<()> {
        let Some(start) = self.each_start().next() else { return Ok(()) };
        let (flips, mut state) = (self.flips(), start.to_vec());
        let sign = |state: &[u64]| permutation.map(|it| super::parity::has_other_sign(it, state));
        let contents: Vec<_> = self.fields.iter().map(|field| self.contents(field)).collect();
        for step in 0..WALK {
            let successors = self.table.successors(&state)?;
            let Some(next) = successors.iter().nth((step * 7 + 1) % successors.len.max(1)) else { break };
            state = next.to_vec();
            let codes: Vec<u64> = self.operators.slots.iter().map(|slot| slot.read(&state)).collect();
            let keeps = |(field, contents): (&Field, &Option<Vec<u64>>)| {
                contents.as_ref().is_none_or(|contents| self.sorted_codes(field, &state) == *contents)
            };
            let holds = flips.as_ref().is_none_or(|flips| flips.admits(&state))
                && self.implied.as_ref().is_none_or(|implied| implied.admits(&codes))
                && self.fields.iter().zip(&contents).all(keeps)
                && (sign(start) != Some(Ok(true)) || sign(&state) != Some(Ok(false)));
            Suspect::Shortcuts.unless(holds, "a move breaks a parity or an invariant")?;
        }
        Ok(())
    }
}

/// Each move from a state must be a backward step, and each backward step to it a move.
pub(crate) fn audit_inverse(forward: &dyn Space, backward: &dyn Space, state: &[u64]) -> Result<()> {
    for (there, back) in [(forward, backward), (backward, forward)] {
        for neighbour in there.successors(state)?.iter() {
            let returns = back.successors(neighbour)?.iter().any(|other| other == state);
            Suspect::Shortcuts.unless(returns, "a backward step and a forward move do not undo each other")?;
        }
    }
    Ok(())
}

/// No move from a state may lower a heuristic by more than 1, and it must be 0 in a goal.
pub(crate) fn audit_heuristics(space: &dyn Space, heuristics: &[&dyn Heuristic], state: &[u64]) -> Result<()> {
    let own = bounds(heuristics, state, space.words(), &mut vec![])[0];
    let (successors, mut buffer) = (space.successors(state)?, vec![]);
    for next in successors.iter() {
        let bound = bounds(heuristics, next, space.words(), &mut buffer)[0];
        let is_consistent = (bound == NO_ROUTE || own <= bound + 1) && (bound == 0 || space.find_goal(next)?.is_none());
        Suspect::Shortcuts.unless(is_consistent, "a lower bound falls by more than a move's cost")?;
    }
    Ok(())
}

/// A successor with members on dead cells must be no goal, and no move may take one of them to a live cell. A reached
/// state has none of the cells that are `unreachable`.
pub(crate) fn audit_dead_cells(space: &dyn Space, [dead, unreachable]: &[Vec<u64>; 2], state: &[u64]) -> Result<()> {
    let count =
        |state: &[u64], mask: &[u64]| -> u32 { state.iter().zip(mask).map(|(a, b)| (a & b).count_ones()).sum() };
    Suspect::Shortcuts.unless(count(state, unreachable) == 0, "a cell that is out of reach was reached")?;
    for next in space.successors(state)?.iter().filter(|next| count(next, dead) > 0) {
        let stays = space.successors(next)?.iter().all(|later| count(later, dead) >= count(next, dead));
        Suspect::Shortcuts.unless(stays && space.find_goal(next)?.is_none(), "a dead cell has a way out")?;
    }
    Ok(())
}
