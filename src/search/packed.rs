//! Helpers for runs of packed states, each a fixed number of words.

use crate::limits::Budget;
use crate::problem::Result;

/// Repeats `$body` with `$words` as each of the common constants, so that loops over a state's words unroll. The
/// constants are 1 to 4 unless they are listed.
macro_rules! unrolled {
    ($words:ident, [$($common:literal),+], $body:expr) => {
        match $words {
            $($common => {
                let $words: usize = $common;
                $body
            })+
            _ => $body,
        }
    };
    ($words:ident, $body:expr) => {
        $crate::search::packed::unrolled!($words, [1, 2, 3, 4], $body)
    };
}
pub(super) use unrolled;

#[inline(always)]
pub(super) fn nth(states: &[u64], words: usize, index: usize) -> &[u64] {
    &states[index * words..][..words]
}

/// Copies one state over another in the same run.
#[inline(always)]
pub(super) fn shift(states: &mut [u64], words: usize, from: usize, to: usize) {
    for word in 0..words {
        states[to * words + word] = states[from * words + word];
    }
}

/// Equality without a branch or a call to `memcmp`.
#[inline(always)]
pub(super) fn same(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).fold(0, |difference, (a, b)| difference | (a ^ b)) == 0
}

#[inline]
pub(super) fn contains(states: &[u64], state: &[u64]) -> bool {
    match state {
        [word] => states.contains(word),
        _ => states.chunks_exact(state.len()).any(|other| same(other, state)),
    }
}

pub(super) const fn low_bits(count: usize) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}

/// Up to 64 neighbouring bits of a state, which may straddle two words.
#[inline(always)]
pub(super) fn read_bits(state: &[u64], offset: usize, width: usize) -> u64 {
    let (word, shift) = (offset / 64, offset % 64);
    let above = if shift + width > 64 { state[word + 1] << (64 - shift) } else { 0 };
    (state[word] >> shift | above) & low_bits(width)
}

const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
const ODD_INVERSE: u64 = 0xF1DE_83E1_9937_733D;

/// Scrambles a word one to one, so that `unmix` can undo it.
#[inline(always)]
pub(super) fn mix(word: u64) -> u64 {
    let word = word.wrapping_mul(ODD);
    (word ^ word >> 32).wrapping_mul(ODD)
}

#[inline(always)]
pub(super) fn unmix(mixed: u64) -> u64 {
    let word = mixed.wrapping_mul(ODD_INVERSE);
    (word ^ word >> 32).wrapping_mul(ODD_INVERSE)
}

/// Folds words into one, such that different runs seldom fold alike.
#[inline(always)]
pub(super) fn fold(words: &[u64]) -> u64 {
    words.iter().fold(0, |folded, &word| (folded ^ word).wrapping_mul(ODD).rotate_left(29))
}

/// A state's hash, of which the high bits are the best. Given the other words, it is one to one in the first word.
#[inline(always)]
pub(super) fn hash(state: &[u64]) -> u64 {
    mix(state[0] ^ fold(&state[1..]))
}

/// Makes room for `more` items, within the budget. Large vectors grow in small steps, which cost them no copying.
#[inline]
pub(super) fn make_room<T>(items: &mut Vec<T>, more: usize, budget: &Budget) -> Result<()> {
    if items.capacity() - items.len() < more {
        let large = size_of_val(&items[..]) >= 32 << 20;
        let step = more.max(if large { items.len() / 8 } else { items.len() }).max(16);
        budget.reserve(step.saturating_mul(size_of::<T>()))?;
        items.reserve_exact(step);
    }
    Ok(())
}

#[inline]
pub(super) fn append<T: Copy>(items: &mut Vec<T>, more: &[T], budget: &Budget) -> Result<()> {
    make_room(items, more.len(), budget)?;
    items.extend_from_slice(more);
    Ok(())
}

/// The first `len` items of a buffer that never shrinks. Their values are left over from earlier uses.
#[inline]
pub(super) fn room<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len {
        buffer.resize(len, T::default());
    }
    &mut buffer[..len]
}

/// The position of the first item that `is_it` accepts. If there is none, `make` gives one to append.
pub(crate) fn find_or_push<T>(items: &mut Vec<T>, is_it: impl FnMut(&T) -> bool, make: impl FnOnce() -> T) -> usize {
    let position = items.iter().position(is_it).unwrap_or(items.len());
    items.extend((position == items.len()).then(make));
    position
}
