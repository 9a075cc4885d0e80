//! What holds in every reachable state, by induction over the operators, and which operators can be undone.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{NewCode, Operator, Operators};
use crate::compile::encoding::Variable;
use crate::compile::ir::SMALL;
use crate::search::Invariant;

/// The slots that lie in these bits of the state.
pub(crate) fn slots_in(slots: &[Variable], bits: Range<usize>) -> Range<usize> {
    let before = |bit| slots.partition_point(|slot| slot.offset < bit);
    before(bits.start)..before(bits.end)
}

impl Operator {
    pub(crate) fn only_exchanges(&self, slots: Range<usize>) -> bool {
        let held = |slot| self.pinned(slot).ok_or(slot);
        let mut before: Vec<_> = self.writes.range(slots.clone()).map(|(&slot, _)| Some(held(slot))).collect();
        let after = self.writes.range(slots).map(|(_, source)| match *source {
            NewCode::Constant(code) => Some(Ok(code)),
            NewCode::Copy(slot) => Some(held(slot)),
            NewCode::Table(..) => None,
        });
        let mut after: Vec<_> = after.collect();
        before.sort_unstable();
        after.sort_unstable();
        before == after
    }
}

impl Operators {
    /// Whether every operator only exchanges the codes in these bits of the state.
    pub(crate) fn only_exchange(&self, bits: Range<usize>) -> bool {
        self.list.iter().all(|operator| operator.only_exchanges(slots_in(&self.slots, bits.clone())))
    }

    /// If every operator only moves the codes in these bits about, perhaps through tables: a kind for each code, which
    /// no table changes. Kinds are as small as they can be, and counted from 0.
    pub(crate) fn kinds(&self, bits: Range<usize>) -> Option<[u8; Invariant::MOST_KINDED]> {
        let slots = slots_in(&self.slots, bits);
        let values =
            Some(self.slots.get(slots.start)?.values as usize).filter(|&values| values <= Invariant::MOST_KINDED)?;
        let mut least: [usize; Invariant::MOST_KINDED] = std::array::from_fn(|code| code);
        for operator in &self.list {
            let mut sources = vec![];
            for (_, source) in operator.writes.range(slots.clone()) {
                let (NewCode::Copy(from) | NewCode::Table(from, _)) = source else { return None };
                sources.push(Some(from).filter(|from| slots.contains(from))?);
                let NewCode::Table(_, codes) = source else { continue };
                for (old, &new) in codes.iter().enumerate().filter(|&(code, _)| operator.allows(*from, code)) {
                    let (a, b) = (least[old], *least[..values].get(new as usize)?);
                    least.iter_mut().filter(|least| **least == a.max(b)).for_each(|least| *least = a.min(b));
                }
            }
            sources.sort_unstable();
            sources.into_iter().eq(operator.writes.range(slots.clone()).map(|write| write.0)).then_some(())?;
        }
        Some(least.map(|first| (0..first).filter(|&code| least[code] == code).count() as u8))
    }

    /// Whether every move can be undone by a move, as far as a quick look can tell.
    pub(crate) fn are_reversible(&self) -> bool {
        const FEW_SPLITS: usize = 64;
        matches!(self.inverses(FEW_SPLITS), Ok(None))
    }

    /// The operators that undo these, or `None` if these undo themselves. An operator that forgets a slot's code is
    /// split into one for each code that it allows there. If that fails, or adds more than `most_splits` operators, the
    /// operator and the slot.
    pub(crate) fn inverses(&self, most_splits: usize) -> Result<Option<Vec<Operator>>, (Operator, usize)> {
        let mut waiting: Vec<_> = self.list.iter().map(Cow::Borrowed).collect();
        let (mut parts, mut inverses) = (vec![], vec![]);
        while let Some(operator) = waiting.pop() {
            match self.inverse(&operator) {
                Ok(inverse) => {
                    inverses.push(inverse);
                    parts.push(operator);
                }
                Err(slot) if self.slots[slot].values > SMALL => return Err((operator.into_owned(), slot)),
                Err(slot) => {
                    let codes = (0..self.slots[slot].values).filter(|&code| operator.allows(slot, code as usize));
                    let (before, codes) = (waiting.len(), codes.take(most_splits + 2));
                    waiting.extend(codes.map(|code| Cow::Owned(self.narrowed(&operator, slot, code))));
                    if waiting.last() == Some(&operator) && waiting.len() == before + 1
                        || waiting.len() + parts.len() > self.list.len() + most_splits
                    {
                        return Err((operator.into_owned(), slot));
                    }
                }
            }
        }
        let forward: FxHashSet<_> = parts.iter().map(|operator| (&operator.tests, &operator.writes)).collect();
        let undo_themselves = inverses.iter().all(|operator| forward.contains(&(&operator.tests, &operator.writes)));
        Ok((!undo_themselves).then_some(inverses))
    }

    /// The operator that leads from a state to another exactly when `operator` leads from that other to it. If there is
    /// none, the slot whose old code can't be told from the new state.
    fn inverse(&self, operator: &Operator) -> Result<Operator, usize> {
        let kept = operator.tests.iter().filter(|(slot, _)| !operator.writes.contains_key(slot));
        let tests = kept.map(|(&slot, allowed)| (slot, allowed.clone())).collect();
        let mut inverse = Operator { tests, writes: BTreeMap::new(), ..*operator };
        let mut recovered = FxHashSet::default();
        for (&slot, source) in &operator.writes {
            let values = Some(self.slots[slot].values).filter(|&values| values <= SMALL).ok_or(slot)? as usize;
            let (from, new): (usize, &dyn Fn(usize) -> usize) = match source {
                NewCode::Constant(code) => {
                    inverse.test(slot, (0..values as u64).map(|other| other == *code).collect());
                    continue;
                }
                NewCode::Copy(from) => (*from, &|code| code),
                NewCode::Table(from, codes) => (*from, &|code| codes[code] as usize),
            };
            // A code that ends up in two slots would tie them together, which no test can say.
            if !operator.writes.contains_key(&from) || !recovered.insert(from) || self.slots[from].values > SMALL {
                return Err(from);
            }
            let mut old = vec![None; values];
            for code in (0..self.slots[from].values as usize).filter(|&code| operator.allows(from, code)) {
                if old.get_mut(new(code)).ok_or(from)?.replace(code as u64).is_some() {
                    return Err(from);
                }
            }
            inverse.test(slot, old.iter().map(Option::is_some).collect());
            inverse.write_table(from, slot, &old.iter().map(|code| code.unwrap_or(0)).collect::<Vec<_>>());
        }
        for &slot in operator.writes.keys().filter(|slot| !recovered.contains(slot)) {
            inverse.write(slot, NewCode::Constant(operator.pinned(slot).ok_or(slot)?));
        }
        Ok(inverse)
    }
}
