//! How a state is written in the hash table.
//!
//! An entry has as many words of key as the state has. The first, its *head*, is the state's first word scrambled
//! with the others. That makes it a good hash, yet it can be undone, so whole states are compared and can be read
//! back. One word of value may follow, and zero there stands for no value.

use multiversion::multiversion;

use crate::search::packed::{hash, low_bits, mix, unmix, unrolled};

#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    pub words: usize,
    pub rule: Rule,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rule {
    /// No value.
    #[default]
    Plain,
    /// The key leaves out a few bits, and the value has a bit for each setting of them.
    Mask(Window),
    /// The value is the complement of the least cost.
    Cost,
}

/// Up to six neighbouring bits in one word of a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub word: usize,
    pub shift: usize,
    pub width: usize,
}

impl Window {
    /// The window's bits in the nth word of a state.
    #[inline(always)]
    pub fn bits_in(self, nth: usize) -> u64 {
        if nth == self.word { low_bits(self.width) << self.shift } else { 0 }
    }
}

impl Rule {
    #[inline(always)]
    pub fn merge(self, stored: u64, value: u64) -> u64 {
        if self == Self::Cost { stored.max(value) } else { stored | value }
    }

    #[inline(always)]
    pub fn tells(self, stored: u64, value: u64) -> bool {
        if self == Self::Cost { stored == value } else { stored & value != 0 }
    }
}

impl Layout {
    #[inline(always)]
    pub fn stride(self) -> usize {
        self.words + usize::from(!matches!(self.rule, Rule::Plain))
    }
}

#[multiversion(targets = "simd")]
pub fn encode(layout: Layout, states: &[u64], costs: &[u64], entries: &mut [u64]) {
    let words = layout.words;
    unrolled!(words, {
        let states = states.chunks_exact(words);
        match layout.rule {
            Rule::Plain => {
                for (entry, state) in entries.chunks_exact_mut(words).zip(states) {
                    entry.copy_from_slice(state);
                    scramble(entry);
                }
            }
            Rule::Mask(window) => {
                for (entry, state) in entries.chunks_exact_mut(words + 1).zip(states) {
                    let mut inside = 0;
                    for nth in 0..words {
                        entry[nth] = state[nth] & !window.bits_in(nth);
                        inside |= state[nth] & window.bits_in(nth);
                    }
                    entry[words] = 1 << (inside >> window.shift);
                    scramble(&mut entry[..words]);
                }
            }
            Rule::Cost => {
                for ((entry, state), cost) in entries.chunks_exact_mut(words + 1).zip(states).zip(costs) {
                    entry[..words].copy_from_slice(state);
                    entry[words] = !cost;
                    scramble(&mut entry[..words]);
                }
            }
        }
    });
}

/// Of a mask, only the lowest bit is read.
#[multiversion(targets = "simd")]
pub fn decode(layout: Layout, entries: &[u64], states: &mut [u64], costs: &mut [u64]) {
    let words = layout.words;
    unrolled!(words, {
        let states = states.chunks_exact_mut(words);
        match layout.rule {
            Rule::Plain => {
                entries.chunks_exact(words).zip(states).for_each(|(entry, state)| unscramble(entry, state));
            }
            Rule::Mask(window) => {
                for (entry, state) in entries.chunks_exact(words + 1).zip(states) {
                    unscramble(&entry[..words], state);
                    let inside = u64::from(entry[words].trailing_zeros()) << window.shift;
                    state.iter_mut().enumerate().for_each(|(nth, word)| *word |= inside & window.bits_in(nth));
                }
            }
            Rule::Cost => {
                for ((entry, state), cost) in entries.chunks_exact(words + 1).zip(states).zip(costs) {
                    unscramble(&entry[..words], state);
                    *cost = !entry[words];
                }
            }
        }
    });
}

#[inline(always)]
fn scramble(key: &mut [u64]) {
    key[0] = mix(key[0] ^ hash(&key[1..]));
}

#[inline(always)]
fn unscramble(key: &[u64], state: &mut [u64]) {
    state.copy_from_slice(key);
    state[0] = unmix(key[0]) ^ hash(&key[1..]);
}
