//! The parities of flags. If each operator flips a fixed set of them, a reachable state differs from a start by a sum
//! of those sets, modulo 2. Gaussian elimination tells which states do.

use rustc_hash::FxHashSet;

use super::Analysis;
use crate::compile::{NewCode, Operator};

pub(super) struct Flips {
    /// The flags on which every operator has a fixed effect.
    mask: Vec<u64>,
    /// Sums of the operators' flips, each with a word and a bit in it that no later one has.
    basis: Vec<(usize, u64, Vec<u64>)>,
    starts: FxHashSet<Vec<u64>>,
}

/// How an operator changes a one-bit slot, as -1, 0 or 1, if it tests what it overwrites.
pub(super) fn change(operator: &Operator, slot: usize) -> Option<i64> {
    match operator.writes.get(&slot) {
        None => Some(0),
        Some(NewCode::Constant(code)) => Some(*code as i64 - operator.pinned(slot)? as i64),
        Some(_) => None,
    }
}

fn flips(operator: &Operator, slot: usize) -> Option<bool> {
    match operator.writes.get(&slot) {
        Some(NewCode::Table(from, codes)) if *from == slot && codes[..] == [1, 0] => Some(true),
        _ => change(operator, slot).map(|change| change != 0),
    }
}

impl Analysis<'_> {
    /// The parities that the flags keep. None if they keep none.
    pub(super) fn flips(&self) -> Option<Flips> {
        self.without_bags().ok()?;
        let operators = &self.operators.list;
        let mut is_fixed: Vec<bool> = self.operators.slots.iter().map(|slot| slot.width == 1).collect();
        for operator in operators {
            operator.writes.keys().for_each(|&slot| is_fixed[slot] = is_fixed[slot] && flips(operator, slot).is_some());
        }
        let flags: Vec<usize> = (0..is_fixed.len()).filter(|&slot| is_fixed[slot]).collect();
        let mut found = Flips { mask: self.mask(flags.iter().copied()), basis: vec![], starts: FxHashSet::default() };
        for operator in operators {
            let flipped =
                operator.writes.keys().copied().filter(|&slot| is_fixed[slot] && flips(operator, slot) == Some(true));
            let rest = found.reduce(&self.mask(flipped));
            if let Some(word) = rest.iter().position(|&word| word != 0) {
                found.basis.push((word, 1 << rest[word].trailing_zeros(), rest));
            }
        }
        found.starts = self.each_start().map(|start| found.reduce(start)).collect();
        (found.basis.len() < flags.len()).then_some(found)
    }
}

impl Flips {
    /// A state's flags modulo the basis. Two states reduce alike exactly if their flags differ by a sum of flips.
    fn reduce(&self, state: &[u64]) -> Vec<u64> {
        let mut rest: Vec<u64> = state.iter().zip(&self.mask).map(|(word, mask)| word & mask).collect();
        for (word, bit, sum) in &self.basis {
            if rest[*word] & bit != 0 {
                rest.iter_mut().zip(sum).for_each(|(word, flip)| *word ^= flip);
            }
        }
        rest
    }

    pub(super) fn admits(&self, state: &[u64]) -> bool {
        self.starts.contains(&self.reduce(state))
    }
}
