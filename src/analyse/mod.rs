//! Facts about a table's operators, from which the exact shortcuts follow. `docs/shortcuts.md` has the proofs.
//!
//! Every fact holds for the states that can be reached from the starts, and none depends on how a puzzle is worded.

mod audit;
mod counter;
mod dead_cells;
mod flips;
mod goals;
mod implied;
mod inverse;
mod obstacle;
mod parity;
mod permutation;

use std::sync::Arc;

pub(crate) use audit::{audit_dead_cells, audit_heuristics, audit_inverse};
pub(crate) use goals::Goals;
pub(crate) use inverse::Inverse;
pub(crate) use obstacle::Obstacle;

use self::implied::Implied;
use crate::compile::{Field, Operators, Outline, SMALL, Table};
use crate::search::Space;

/// Beyond this cost of a move, a total might overflow in one order of search and not in another.
const MOST_MOVE_COST: u64 = 1 << 20;

pub(crate) struct Analysis<'a> {
    table: &'a Table<'a>,
    starts: &'a [u64],
    /// The table's operators, with tests added for the codes that are implied in a reachable state.
    operators: Arc<Operators>,
    implied: Option<Implied>,
    fields: Vec<Field<'a>>,
    goal: Outline,
}

/// Checks that the order in which a table's states are searched can't change the answer.
pub(crate) fn is_fit(table: &Table) -> Result<(), Obstacle> {
    if table.model().moves.is_none() {
        return Err(Obstacle::Evaluated);
    }
    if table.shape().costs.1 > MOST_MOVE_COST {
        return Err(Obstacle::Costly);
    }
    if table.shape().can_fail {
        return Err(Obstacle::CanFail);
    }
    Ok(())
}

/// The operators of a table that is fit, if `work` is enough to find them.
pub(crate) fn find_operators(table: &Table, work: usize) -> Result<Arc<Operators>, Obstacle> {
    let operators = table.operators(work).ok_or(Obstacle::NoOperators)?;
    let is_large = |field: &Field| operators.slots[field.slots.clone()].iter().any(|slot| slot.values > SMALL);
    match table.model().fields(&operators).into_iter().find(is_large) {
        Some(field) => Err(Obstacle::LargeField(field.name.into())),
        None => Ok(operators),
    }
}

impl<'a> Analysis<'a> {
    pub(crate) fn new(table: &'a Table<'a>, starts: &'a [u64], operators: Arc<Operators>) -> Self {
        let (fields, goal) = (table.model().fields(&operators), table.outline(&operators));
        let implied =
            table.model().keeps_order().then(|| Implied::new(&operators, starts.chunks_exact(table.words()))).flatten();
        let operators =
            implied.as_ref().map(|implied| implied.with_implied_tests(&operators).into()).unwrap_or(operators);
        Self { table, starts, operators, implied, fields, goal }
    }

    fn each_start(&self) -> impl Iterator<Item = &'a [u64]> + use<'a> {
        self.starts.chunks_exact(self.table.words())
    }

    /// Sorting a bag moves codes from slot to slot behind the operators' back.
    fn without_bags(&self) -> Result<(), Obstacle> {
        if self.table.model().keeps_order() { Ok(()) } else { Err(Obstacle::Unordered) }
    }

    pub(crate) fn with_equal_costs(&self) -> Result<(), Obstacle> {
        let (least, most) = self.table.shape().costs;
        if least == most { Ok(()) } else { Err(Obstacle::UnequalCosts) }
    }

    /// The sorted codes that a field holds in every reachable state, if they are always the same.
    fn contents(&self, field: &Field) -> Option<Vec<u64>> {
        let mut each = self.each_start().map(|start| self.sorted_codes(field, start));
        let first = self.operators.only_exchange(field.bits.clone()).then(|| each.next())??;
        each.all(|codes| codes == first).then_some(first)
    }

    fn sorted_codes(&self, field: &Field, state: &[u64]) -> Vec<u64> {
        let mut codes: Vec<u64> =
            self.operators.slots[field.slots.clone()].iter().map(|slot| slot.read(state)).collect();
        codes.sort_unstable();
        codes
    }

    /// Whether a field is a set or an array of flags: a slot of one bit for each member.
    fn is_set(&self, field: &Field) -> bool {
        field.slots.len() > 1 && self.operators.slots[field.slots.clone()].iter().all(|slot| slot.width == 1)
    }

    /// A state with just these slots' bits set.
    fn mask(&self, slots: impl IntoIterator<Item = usize>) -> Vec<u64> {
        let mut mask = vec![0; self.table.words()];
        slots.into_iter().for_each(|slot| self.operators.slots[slot].write(&mut mask, u64::MAX));
        mask
    }
}
