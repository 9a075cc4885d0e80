//! The parities of flags. If each row flips a fixed set of them, a reachable state differs from a start by a sum of
//! those sets, modulo 2. Gaussian elimination tells which states do.

use rustc_hash::FxHashSet;

use super::Analysis;
use crate::compile::{Row, Source};

pub struct Flips {
    /// The flags on which every row has a fixed effect.
    mask: Vec<u64>,
    /// Sums of the rows' flips, each with a word and a bit in it that no later one has.
    basis: Vec<(usize, u64, Vec<u64>)>,
    starts: FxHashSet<Vec<u64>>,
}

/// How a row changes a one-bit slot, as -1, 0 or 1, if it tests what it overwrites.
pub fn change(row: &Row, slot: usize) -> Option<i64> {
    match row.writes.get(&slot) {
        None => Some(0),
        Some(Source::Constant(code)) => Some(*code as i64 - row.pinned(slot)? as i64),
        Some(_) => None,
    }
}

fn flips(row: &Row, slot: usize) -> Option<bool> {
    match row.writes.get(&slot) {
        Some(Source::Table(from, codes)) if *from == slot && codes[..] == [1, 0] => Some(true),
        _ => change(row, slot).map(|change| change != 0),
    }
}

impl Analysis<'_> {
    /// Nothing if the flags keep no parity.
    pub(super) fn flips(&self) -> Option<Flips> {
        self.without_bags().ok()?;
        let rows = &self.rows.rows;
        let mut is_fixed: Vec<bool> = self.rows.slots.iter().map(|slot| slot.width == 1).collect();
        for row in rows {
            row.writes.keys().for_each(|&slot| is_fixed[slot] = is_fixed[slot] && flips(row, slot).is_some());
        }
        let flags: Vec<usize> = (0..is_fixed.len()).filter(|&slot| is_fixed[slot]).collect();
        let mut found = Flips { mask: self.mask(flags.iter().copied()), basis: vec![], starts: FxHashSet::default() };
        for row in rows {
            let flipped = row.writes.keys().copied().filter(|&slot| is_fixed[slot] && flips(row, slot) == Some(true));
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
    /// Two states give the same exactly if their flags differ by a sum of flips.
    fn reduce(&self, state: &[u64]) -> Vec<u64> {
        let mut rest: Vec<u64> = state.iter().zip(&self.mask).map(|(word, mask)| word & mask).collect();
        for (word, bit, sum) in &self.basis {
            if rest[*word] & bit != 0 {
                rest.iter_mut().zip(sum).for_each(|(word, flip)| *word ^= flip);
            }
        }
        rest
    }

    pub fn admits(&self, state: &[u64]) -> bool {
        self.starts.contains(&self.reduce(state))
    }
}
