//! Codes that an operator does not test, but that hold wherever it applies.
//!
//! A puzzle may keep the place of its gap in a field of its own, and never test that the board has a gap there. The
//! slots that every operator pins form a *key*. For each key, this finds the codes that all reachable states with that
//! key share: those of the starts, less whatever some operator fails to keep up.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::compile::{NewCode, Operator, Operators};

/// The most operators times slots to look into.
const MOST_WORK: usize = 1 << 17;

type KeyCodes = Vec<u64>;
/// For each slot, its code if that is known.
type Known = Vec<Option<u64>>;

pub(super) struct Implied {
    key_slots: Vec<usize>,
    /// A key that is missing can't be reached.
    known: FxHashMap<KeyCodes, Known>,
}

impl Implied {
    /// Finds the implied codes. None if there is no key, or nothing beside it but flags.
    pub(super) fn new<'a>(operators: &Operators, starts: impl Iterator<Item = &'a [u64]>) -> Option<Self> {
        let is_settled =
            |operator: &Operator, slot| matches!(operator.writes.get(&slot), None | Some(NewCode::Constant(_)));
        let key_slots: Vec<usize> =
            operators.keys().filter(|&slot| operators.list.iter().all(|operator| is_settled(operator, slot))).collect();
        let is_of_use = |slot: usize| operators.slots[slot].width > 1 && !key_slots.contains(&slot);
        if key_slots.is_empty()
            || !(0..operators.slots.len()).any(is_of_use)
            || operators.list.len() * operators.slots.len() > MOST_WORK
        {
            return None;
        }
        let mut implied = Self { key_slots, known: FxHashMap::default() };
        let mut by_key: FxHashMap<KeyCodes, Vec<&Operator>> = FxHashMap::default();
        for operator in &operators.list {
            by_key.entry(implied.key(|slot| operator.pinned(slot))).or_default().push(operator);
        }
        let codes = |start| operators.slots.iter().map(|slot| Some(slot.read(start))).collect();
        let mut waiting: Vec<KeyCodes> = starts.filter_map(|start| implied.meet(codes(start))).collect();
        while let Some(key) = waiting.pop() {
            let before = implied.known[&key].clone();
            for operator in by_key.get(&key).into_iter().flatten().filter(|operator| may_apply(operator, &before)) {
                waiting.extend(implied.meet(after(operator, &before)));
            }
        }
        Some(implied)
    }

    fn key(&self, code: impl Fn(usize) -> Option<u64>) -> KeyCodes {
        self.key_slots.iter().map(|&slot| code(slot).expect("operators pin a key, and write constants to it")).collect()
    }

    /// Records that states with these codes can be reached. Gives their key, if less is known of it now.
    fn meet(&mut self, codes: Known) -> Option<KeyCodes> {
        let key = self.key(|slot| codes[slot]);
        match self.known.entry(key.clone()) {
            Entry::Vacant(entry) => drop(entry.insert(codes)),
            Entry::Occupied(entry) => {
                let differing = entry.into_mut().iter_mut().zip(codes).filter(|(known, code)| **known != *code);
                differing.filter_map(|(known, _)| known.take()).last()?;
            }
        }
        Some(key)
    }

    /// The operators that can apply, each testing for the codes that it is known to overwrite.
    pub(super) fn with_implied_tests(&self, operators: &Operators) -> Operators {
        let tested = |operator: &Operator| {
            let known =
                self.known.get(&self.key(|slot| operator.pinned(slot))).filter(|known| may_apply(operator, known))?;
            let unsaid = operator.writes.keys().filter_map(|&slot| Some((slot, known[slot]?)));
            Some(unsaid.fold(operator.clone(), |operator, (slot, code)| operators.narrowed(&operator, slot, code)))
        };
        Operators { slots: operators.slots.clone(), list: operators.list.iter().filter_map(tested).collect() }
    }

    /// Whether a state with these codes might be reached.
    pub(super) fn admits(&self, codes: &[u64]) -> bool {
        let agrees = |known: &Known| known.iter().zip(codes).all(|(known, code)| known.is_none_or(|it| it == *code));
        self.known.get(&self.key(|slot| Some(codes[slot]))).is_some_and(agrees)
    }
}

fn may_apply(operator: &Operator, known: &Known) -> bool {
    operator.tests.iter().all(|(&slot, allowed)| known[slot].is_none_or(|code| allowed[code as usize]))
}

fn after(operator: &Operator, before: &Known) -> Known {
    let mut after = before.clone();
    for (&slot, source) in &operator.writes {
        after[slot] = match source {
            NewCode::Constant(code) => Some(*code),
            NewCode::Copy(from) => before[*from],
            NewCode::Table(from, codes) => before[*from].map(|code| codes[code as usize]),
        };
    }
    after
}
