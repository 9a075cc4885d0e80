//! How a state is written in the hash table.
//!
//! An entry has as many words of key as the state has. The first, its *head*, is the state's first word scrambled
//! with the others. That makes it a good hash, yet it can be undone, so whole states are compared and can be read
//! back. One word of value may follow, and zero there stands for no value.

use std::hint::select_unpredictable;

use crate::search::packed::{fold, hash, low_bits, mix, nth, unmix, unrolled};
use crate::search::simd::vectorised;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct EntryLayout {
    pub words: usize,
    pub rule: Rule,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Rule {
    /// Entries have no value.
    #[default]
    Plain,
    /// The key leaves out a few bits, and the value has a bit for each setting of them.
    Mask(Window),
    /// The value is the complement of the least cost.
    Cost,
}

/// Up to six neighbouring bits in one word of a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Window {
    pub word: usize,
    pub shift: usize,
    pub width: usize,
}

impl Window {
    /// The window's bits in the nth word of a state.
    #[inline(always)]
    pub(super) fn bits_in(self, nth: usize) -> u64 {
        if nth == self.word { low_bits(self.width) << self.shift } else { 0 }
    }
}

impl Rule {
    #[inline(always)]
    pub(super) fn merge(self, stored: u64, value: u64) -> u64 {
        if self == Self::Cost { stored.max(value) } else { stored | value }
    }

    /// What a value adds to the stored one, given that it adds something.
    #[inline(always)]
    pub(super) fn news(self, stored: u64, value: u64) -> u64 {
        if self == Self::Cost { value } else { value & !stored }
    }

    /// The part of `value` that the stored value already has: the shared bits of masks, or an equal cost.
    #[inline(always)]
    pub(super) fn common(self, stored: u64, value: u64) -> u64 {
        if self == Self::Cost && stored != value { 0 } else { stored & value }
    }
}

impl EntryLayout {
    #[inline(always)]
    pub(super) fn stride(self) -> usize {
        self.words + usize::from(!matches!(self.rule, Rule::Plain))
    }
}

/// Writes an entry for each state, or fewer where masks can be joined, and says how many.
pub(super) fn encode(
    EntryLayout { words, rule }: EntryLayout,
    states: &[u64],
    costs: &[u64],
    entries: &mut [u64],
) -> usize {
    match rule {
        Rule::Plain if words == 1 => map_words(states, entries, mix),
        Rule::Mask(window) => unrolled!(words, encode_masks(words, window, states, entries)),
        _ => unrolled!(words, {
            let copy = |entry: &mut [u64], state| {
                entry[..words].copy_from_slice(state);
                entry[0] = hash(state);
            };
            let each = states.chunks_exact(words);
            if rule == Rule::Plain {
                entries.chunks_exact_mut(words).zip(each).for_each(|(entry, state)| copy(entry, state));
            } else {
                for ((entry, state), cost) in entries.chunks_exact_mut(words + 1).zip(each).zip(costs) {
                    copy(entry, state);
                    entry[words] = !cost;
                }
            }
            states.len() / words
        }),
    }
}

/// Encodes states as masked entries, and joins most that have the same key, which saves looking each up. Joining also
/// brings them together in the next level, where their successors can be joined in turn.
#[inline(always)]
fn encode_masks(words: usize, window: Window, states: &[u64], entries: &mut [u64]) -> usize {
    let stride = words + 1;
    // For each top byte of a head, where the latest entry with it starts.
    let mut latest = [0u32; 256];
    let mut end = 0;
    for state in states.chunks_exact(words) {
        let (entry, mut inside) = (&mut entries[end..][..stride], 0);
        for nth in 0..words {
            entry[nth] = state[nth] & !window.bits_in(nth);
            inside |= state[nth] & window.bits_in(nth);
        }
        (entry[0], entry[words]) = (hash(&entry[..words]), 0);
        let recent = &mut latest[(entry[0] >> 56) as usize];
        let (entry, other) = (&entries[end..][..words], &entries[*recent as usize..][..words]);
        // Equal heads all but prove equal keys, so only that test is hard to predict.
        let mut at = select_unpredictable(entry[0] == other[0], *recent as usize, end);
        if entries[at + 1..at + words].iter().zip(&entry[1..]).any(|(a, b)| a != b) {
            at = end;
        }
        entries[at + words] |= 1 << (inside >> window.shift);
        *recent = at as u32;
        end += select_unpredictable(at == end, stride, 0);
    }
    end / stride
}

/// Writes the states of the entries, and says how many they are.
pub(super) fn decode(
    EntryLayout { words, rule }: EntryLayout,
    entries: &[u64],
    states: &mut [u64],
    costs: &mut [u64],
) -> usize {
    match rule {
        Rule::Plain if words == 1 => map_words(entries, states, unmix),
        Rule::Mask(window) => unrolled!(words, decode_masks(words, window, entries, states)),
        _ => unrolled!(words, {
            let states = states.chunks_exact_mut(words);
            if rule == Rule::Plain {
                entries.chunks_exact(words).zip(states).for_each(|(entry, state)| decode_key(entry, state));
                return entries.len() / words;
            }
            for ((entry, state), cost) in entries.chunks_exact(words + 1).zip(states).zip(costs) {
                decode_key(&entry[..words], state);
                *cost = !entry[words];
            }
            entries.len() / (words + 1)
        }),
    }
}

/// Decodes masked entries in one loop over all their bits, since how many an entry has can't be predicted.
#[inline(always)]
fn decode_masks(words: usize, window: Window, entries: &[u64], states: &mut [u64]) -> usize {
    let (mut index, mut taken, mut len) = (0, 0, 0);
    while index * (words + 1) < entries.len() {
        let (entry, state) = (nth(entries, words + 1, index), &mut states[len * words..][..words]);
        let mask = entry[words] & !taken;
        decode_key(&entry[..words], state);
        let inside = u64::from(mask.trailing_zeros()) << window.shift;
        state.iter_mut().enumerate().for_each(|(nth, word)| *word |= inside & window.bits_in(nth));
        (index, taken) = select_unpredictable(mask.is_power_of_two(), (index + 1, 0), (index, mask ^ (mask - 1)));
        len += 1;
    }
    len
}

#[inline(always)]
fn decode_key(key: &[u64], state: &mut [u64]) {
    state.copy_from_slice(key);
    state[0] = unmix(key[0]) ^ fold(&key[1..]);
}

/// Maps states of one word. Only those are worth vectorising: gathering longer states costs more than it saves.
fn map_words(from: &[u64], to: &mut [u64], map: impl Fn(u64) -> u64) -> usize {
    vectorised!(|_| to.iter_mut().zip(from).for_each(|(to, &from)| *to = map(from)));
    from.len()
}
