//! What a move does to one word of a packed state, gathered so that all its writes there take a few operations.

use std::collections::BTreeMap;

use crate::compile::encoding::Variable;
use crate::compile::ir::Node;

/// The new word is `old & !cleared ^ flipped`, joined with the copied bits, plus what is added and inserted.
#[derive(Clone, Default)]
pub(super) struct WordUpdate {
    pub cleared: i64,
    pub flipped: i64,
    /// Bits taken over from the old state, by the word that they come from and how far they move up.
    pub copied: BTreeMap<(usize, u32), i64>,
    pub added: i64,
    pub inserted: Vec<Node>,
}

impl WordUpdate {
    /// Records, among the updates of all a state's words, that one variable is copied to another.
    pub(super) fn copy(updates: &mut [Self], from: &Variable, to: &Variable) {
        for (from, to) in from.copy_to(to) {
            let distance = to.shift.wrapping_sub(from.shift) % 64;
            *updates[to.word].copied.entry((from.word, distance)).or_default() |= from.mask();
        }
    }
}
