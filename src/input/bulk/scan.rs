//! Finds the integers in a chunk of text, with few branches that depend on their lengths.
//!
//! A bitmap of the digits gives the place where each number ends. The eight bytes before that place are then loaded
//! as one word, which shows how many of them are digits and is converted with three multiplications.

use std::sync::LazyLock;

use multiversion::multiversion;

use crate::bitmap::Bitmap;
use crate::value::{ByteSet, Items};

static DIGITS: LazyLock<ByteSet> = LazyLock::new(|| ByteSet::new(|byte| byte.is_ascii_digit()));
static PLAIN: LazyLock<ByteSet> =
    LazyLock::new(|| ByteSet::new(|byte| byte.is_ascii_digit() || b" \t\n\r,-".contains(&byte)));

/// Of the plain bytes, only digits have this bit.
const DIGIT_BITS: u64 = 0x1010_1010_1010_1010;

/// Every nth integer of a chunk, where the tuples that are being read have n parts.
pub(super) struct Stripe {
    pub items: Items,
    /// The least and the greatest of the items, if there are any.
    pub bounds: Option<[i64; 2]>,
}

/// Splits a chunk's integers into `width` stripes. Fails if the chunk has anything else but blanks and commas or, with
/// `by_line`, if a line does not have `width` integers. The chunk must not end in a digit.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub fn stripes(text: &[u8], width: usize, by_line: bool) -> Option<Vec<Stripe>> {
    if PLAIN.first_outside(text).is_some() {
        return None;
    }
    let ends = ends(text);
    if by_line && !has_lines_of(width, text, &ends) {
        return None;
    }
    let mut unused_signs = memchr::memchr_iter(b'-', text).count();
    let (mut stripes, mut buffer) = (Vec::with_capacity(width), vec![0; ends.len().div_ceil(width)]);
    for stripe in 0..width {
        let integers = &mut buffer[..ends.len().saturating_sub(stripe).div_ceil(width)];
        for (row, integer) in integers.iter_mut().enumerate() {
            let before = &text[..ends[row * width + stripe] as usize];
            let (digits, magnitude) = match short_number(before) {
                Some(number) => number,
                None => long_number(before)?,
            };
            *integer = magnitude;
            if unused_signs > 0 && before[..before.len() - digits].last() == Some(&b'-') {
                unused_signs -= 1;
                *integer = -magnitude;
            }
        }
        stripes.push(narrowed(integers));
    }
    (unused_signs == 0).then_some(stripes)
}

#[inline(always)]
fn narrowed(integers: &[i64]) -> Stripe {
    let (mut least, mut greatest) = (i64::MAX, i64::MIN);
    for &integer in integers {
        (least, greatest) = (least.min(integer), greatest.max(integer));
    }
    let bounds = (least <= greatest).then_some([least, greatest]);
    Stripe { items: Items::narrowest(integers, bounds.as_slice().as_flattened()), bounds }
}

/// The offset just after the last digit of each number.
#[inline(always)]
fn ends(text: &[u8]) -> Vec<u32> {
    let mut digits = Bitmap::empty(1, text.len());
    DIGITS.mark(text, &mut digits);
    let (mut ends, mut carry) = (Vec::with_capacity(text.len() / 2 + 16), 0);
    for (index, digits) in digits.words.into_iter().enumerate() {
        let mut bits = !digits & (digits << 1 | carry);
        carry = digits >> 63;
        // Whole batches are written and the spare ones dropped, so that the loop's length is easy to predict.
        let len = ends.len() + bits.count_ones() as usize;
        while bits != 0 {
            let mut batch = [0; 12];
            for end in &mut batch {
                *end = index as u32 * 64 + bits.trailing_zeros();
                bits &= bits.wrapping_sub(1);
            }
            ends.extend_from_slice(&batch);
        }
        ends.truncate(len);
    }
    ends
}

/// Whether every `count`th number is at a line end, and no line end is anywhere else.
fn has_lines_of(count: usize, text: &[u8], ends: &[u32]) -> bool {
    let line_end = |row: &[u32]| match text[row[count - 1] as usize..] {
        [b'\n', ..] => Some(1),
        [b'\r', b'\n', ..] => Some(2),
        _ => None,
    };
    let present = text.iter().filter(|byte| matches!(byte, b'\n' | b'\r')).count();
    ends.len().is_multiple_of(count) && ends.chunks_exact(count).map(line_end).sum::<Option<usize>>() == Some(present)
}

/// The length and value of the digits that end `text`, if there are under 16 and the text is not shorter.
#[inline(always)]
fn short_number(text: &[u8]) -> Option<(usize, i64)> {
    let (words, _) = text.last_chunk::<16>()?.as_chunks::<8>();
    let (low_digits, low) = eight_digits(words[1]);
    if low_digits < 8 {
        return Some((low_digits, low));
    }
    let (high_digits, high) = eight_digits(words[0]);
    (high_digits < 8).then_some((8 + high_digits, high * 100_000_000 + low))
}

#[inline(always)]
fn eight_digits(bytes: [u8; 8]) -> (usize, i64) {
    let word = u64::from_le_bytes(bytes);
    let count = (!word & DIGIT_BITS).leading_zeros() / 8;
    let ones = word & 0x0F0F_0F0F_0F0F_0F0F_u64.unbounded_shl(64 - 8 * count);
    let tens = ones.wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF_00FF_00FF;
    let hundreds = tens.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_FFFF_0000_FFFF;
    (count as usize, (hundreds.wrapping_mul(10_000 << 32 | 1) >> 32) as i64)
}

#[cold]
fn long_number(text: &[u8]) -> Option<(usize, i64)> {
    let count = text.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let shift_in = |value: i64, digit: &u8| value.checked_mul(10)?.checked_add((digit - b'0').into());
    Some((count, text[text.len() - count..].iter().try_fold(0, shift_in)?))
}
