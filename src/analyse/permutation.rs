//! Finds an array of distinct values that the operators only exchange and the goal fixes, and says what each operator
//! does to it.
//!
//! All else is left out: the other fields, and each test but those that pin an *anchor* to a cell. That only allows
//! more moves, so what can't be done in the permutation can't be done in the puzzle.

use std::collections::BTreeSet;

use super::{Analysis, Obstacle};
use crate::compile::{Field, NewCode, Operator, pinned};
use crate::search::{Cells, Exchange, Permutation};

const MOST_CELLS: usize = 128;
const WIDEST_CODE: usize = 8;
/// The most ways in which all the anchors may lie.
const MOST_ANCHORINGS: usize = 1024;

impl Analysis<'_> {
    /// The largest array that is such a permutation.
    pub(crate) fn permutation(&self) -> Result<Permutation, Obstacle> {
        self.without_bags()?;
        let is_array = |field: &&Field| {
            let slots = &self.operators.slots[field.slots.clone()];
            slots.len() > 2 && slots.iter().all(|slot| slot.width > 1 && slot.width == slots[0].width && !slot.is_set)
        };
        let mut arrays: Vec<&Field> = self.fields.iter().filter(is_array).collect();
        arrays.sort_by_key(|field| std::cmp::Reverse(field.slots.len()));
        let found = arrays.into_iter().map(|field| self.permutation_of(field));
        found.reduce(|first, next| first.or_else(|obstacle| next.or(Err(obstacle)))).unwrap_or(Err(Obstacle::NoArray))
    }

    fn permutation_of(&self, field: &Field) -> Result<Permutation, Obstacle> {
        let name = || field.name.to_owned();
        let (count, width) = (field.slots.len(), self.operators.slots[field.slots.start].width);
        if !self.operators.only_exchange(field.bits.clone()) {
            return Err(Obstacle::NotExchanged(name()));
        }
        let is_distinct = |codes: &Vec<u64>| codes.is_sorted_by(|a, b| a < b);
        let codes = self.contents(field).filter(is_distinct).ok_or_else(|| Obstacle::Repeats(name()))?;
        if count > MOST_CELLS || width > WIDEST_CODE {
            return Err(Obstacle::LargeArray(name()));
        }
        let goal = self.arrangement(field, &codes).ok_or_else(|| Obstacle::PartialGoal(name()))?;

        let pins = |operator: &Operator| -> Vec<(u8, u8)> {
            let tested = operator.tests.range(field.slots.clone()).map(|(&slot, _)| slot);
            tested.filter_map(|slot| Some(((slot - field.slots.start) as u8, operator.pinned(slot)? as u8))).collect()
        };
        // Splitting a test such as `a == 0 or b == 0` names every code, but an anchor more often than the others.
        let mut times_named = [0; 1 << WIDEST_CODE];
        self.operators.list.iter().flat_map(pins).for_each(|(_, code)| times_named[usize::from(code)] += 1);
        let times = |&code: &u8| times_named[usize::from(code)];
        let fewest = goal.iter().map(times).min();
        let mut anchors: BTreeSet<u8> = goal.iter().copied().filter(|code| Some(times(code)) > fewest).collect();
        if count.checked_pow(anchors.len() as u32).is_none_or(|ways| ways > MOST_ANCHORINGS) {
            anchors.clear();
        }
        let exchange = |operator: &Operator| {
            let mut needs = pins(operator);
            let sources = sources(operator, field, &needs)?;
            needs.retain(|(_, code)| anchors.contains(code));
            Some(Exchange { needs, sources })
        };
        let moves: BTreeSet<Exchange> = self.operators.list.iter().filter_map(exchange).collect();
        let cells = Cells { offset: field.bits.start, width, count };
        Ok(Permutation { cells, goal, anchors: anchors.into_iter().collect(), moves: moves.into_iter().collect() })
    }

    /// The code in each cell of every goal. One cell may be left unsaid, as only one code is left for it.
    fn arrangement(&self, field: &Field, codes: &[u64]) -> Option<Vec<u8>> {
        let mut each = self.goal.cases.iter().map(|tests| {
            let said: Vec<Option<u64>> = field.slots.clone().map(|slot| pinned(tests, slot)).collect();
            let mut unsaid = codes.iter().copied().filter(|&code| !said.contains(&Some(code)));
            let mut spare = unsaid.next();
            let all = said.iter().map(|code| code.or_else(|| spare.take()).map(|code| code as u8));
            all.collect::<Option<Vec<u8>>>().filter(|_| spare.is_none() && unsaid.next().is_none())
        });
        let first = each.next()??;
        each.all(|other| other.as_ref() == Some(&first)).then_some(first)
    }
}

/// For each cell, the cell whose value it gets. None if the operator asks for a value twice, and so never applies.
fn sources(operator: &Operator, field: &Field, pins: &[(u8, u8)]) -> Option<Vec<u8>> {
    let holder = |code: u64| pins.iter().find(|pin| u64::from(pin.1) == code).map(|pin| pin.0);
    if pins.iter().any(|&(cell, code)| holder(code.into()) != Some(cell)) {
        return None;
    }
    let source = |slot: usize| match operator.writes.get(&slot) {
        None => Some((slot - field.slots.start) as u8),
        Some(NewCode::Constant(code)) => holder(*code),
        Some(NewCode::Copy(from)) => {
            operator.pinned(*from).map_or_else(|| Some((from - field.slots.start) as u8), holder)
        }
        Some(NewCode::Table(..)) => None,
    };
    Some(field.slots.clone().map(|slot| source(slot).expect("the operator only exchanges the cells")).collect())
}
