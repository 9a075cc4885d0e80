//! Gives every state that a shape allows a small number of its own.
//!
//! The number has a digit for each factor, the lowest factor least significant, so that states which differ in their
//! low bits lie close together. Digits are worked out for many states at once, in plain loops over arrays that the
//! compiler turns into SIMD.

use std::array;

use super::kinds::KindRanker;
use crate::search::packed::{low_bits, read_bits};
use crate::search::simd::vectorised;
use crate::search::{Factor, Invariant, Shape};

pub(super) const LANES: usize = 32;
pub(super) type Lanes = [u64; LANES];

/// The most binomial coefficients to tabulate for one factor.
const LARGEST_TABLE: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Numbering {
    /// Every number is less than this.
    pub size: u64,
    /// The digits, the most significant first. With none, a state is its own number.
    digits: Vec<Digit>,
}

struct Digit {
    offset: usize,
    bits: usize,
    radix: u64,
    rank: Rank,
}

enum Rank {
    /// Neighbouring fields are joined in pairs until one is left.
    Radix(Vec<Join>),
    /// The Lehmer code of distinct values below 16.
    Arrangement { width: usize, count: usize, values: u64 },
    /// The arrangement of the variables' kinds, and a digit for each one's place in its kind.
    Kinds(KindRanker),
    /// The sum, over the variables, of a coefficient from each one's row.
    Ascending { width: usize, rows: Vec<Vec<u64>> },
    /// The sum of a coefficient for the position of each set bit, once `flip` has made set bits the fewer.
    Subset { flip: u64, rows: Vec<[u64; 65]> },
}

struct Join {
    width: usize,
    /// A mask of the lower field of each pair.
    lower: u64,
    radix: u64,
}

impl Numbering {
    /// The numbering in which a state is its own number.
    pub(super) fn packed(shape: &Shape) -> Option<Self> {
        let size = 1u64.checked_shl(u32::try_from(shape.bits).ok()?)?;
        let size = match shape.factors.last() {
            Some(top) if top.count > 0 && top.values < 1 << top.width => top.values << (shape.bits - top.width),
            _ => size,
        };
        Some(Self { size, digits: Vec::new() })
    }

    /// The numbering that skips the states which the factors rule out.
    pub(super) fn ranked(shape: &Shape) -> Option<Self> {
        let (mut size, mut digits) = (1u64, Vec::<Digit>::new());
        for factor in shape.factors.iter().filter(|factor| factor.width * factor.count > 0) {
            let digit = Digit::new(factor)?;
            size = size.checked_mul(digit.radix)?;
            match digits.last_mut() {
                Some(last) if last.is_raw() && last.is_full() && digit.is_raw() && last.bits + digit.bits < 64 => {
                    (last.bits, last.radix) = (last.bits + digit.bits, last.radix * digit.radix);
                }
                _ => digits.push(digit),
            }
        }
        digits.reverse();
        (!digits.is_empty()).then_some(Self { size, digits })
    }

    pub(super) fn is_packed(&self) -> bool {
        self.digits.is_empty()
    }

    /// Writes the number of each state.
    pub(super) fn number(&self, states: &[u64], words: usize, numbers: &mut [u64]) {
        if self.is_packed() { numbers.copy_from_slice(states) } else { self.rank(states, words, numbers) }
    }

    /// Writes the number of each state, in a numbering that is not packed.
    #[inline(never)]
    pub(super) fn rank(&self, states: &[u64], words: usize, numbers: &mut [u64]) {
        numbers.fill(0);
        vectorised!(|_| {
            for digit in &self.digits {
                digit.append(states, words, numbers);
            }
        });
    }
}

impl Digit {
    fn new(factor: &Factor) -> Option<Self> {
        let &Factor { offset, width, count, values, invariant } = factor;
        let bits = Some(width * count).filter(|&bits| bits <= 64)?;
        let (radix, rank) = match invariant {
            Invariant::Distinct if values <= 16 && width <= 4 && count as u64 <= values => {
                (arrangements(count, values), Rank::Arrangement { width, count, values })
            }
            Invariant::DistinctKinds(kinds) if let Some(kinds) = KindRanker::new(factor, &kinds) => {
                (arrangements(count, kinds.kinds) * kinds.places, Rank::Kinds(kinds))
            }
            Invariant::Sorted if values <= (LARGEST_TABLE / count) as u64 => {
                let rows = binomials(count, values as usize + count);
                let radix = rows[count - 1][values as usize + count - 1];
                let rows = rows.iter().enumerate().map(|(nth, row)| row[nth..].to_vec()).collect();
                (radix, Rank::Ascending { width, rows })
            }
            Invariant::Chosen(set) if set <= bits => {
                let (set, flip) = if 2 * set > bits { (bits - set, low_bits(bits)) } else { (set, 0) };
                let rows: Vec<[u64; 65]> = binomials(set, 65).iter().map(|row| array::from_fn(|n| row[n])).collect();
                (rows.last().map_or(1, |row| row[bits]), Rank::Subset { flip, rows })
            }
            _ => (values.checked_pow(count as u32)?, Rank::Radix(joins(width, bits, values))),
        };
        Some(Self { offset, bits, radix, rank })
    }

    fn is_raw(&self) -> bool {
        matches!(&self.rank, Rank::Radix(joins) if joins.is_empty())
    }

    fn is_full(&self) -> bool {
        self.radix.checked_sub(1) == Some(low_bits(self.bits))
    }

    /// Shifts each number up by a digit, and adds its state's.
    #[inline(always)]
    fn append(&self, states: &[u64], words: usize, numbers: &mut [u64]) {
        match self.rank {
            Rank::Radix(ref joins) => self.append_with(
                states,
                words,
                numbers,
                #[inline(always)]
                |fields| join(fields, joins),
            ),
            Rank::Arrangement { width, count, values } => self.append_with(
                states,
                words,
                numbers,
                #[inline(always)]
                |fields| arrangement(fields, width, count, values),
            ),
            Rank::Kinds(ref kinds) => self.append_with(
                states,
                words,
                numbers,
                #[inline(always)]
                |fields| kinds.rank(fields),
            ),
            Rank::Ascending { width, ref rows } => self.append_each(states, words, numbers, |field| {
                rows.iter().enumerate().map(|(nth, row)| row[(field >> (nth * width) & low_bits(width)) as usize]).sum()
            }),
            Rank::Subset { flip, ref rows } => self.append_each(states, words, numbers, |field| {
                let (mut left, mut rank) = (field ^ flip, 0);
                for row in rows {
                    rank += row[left.trailing_zeros() as usize];
                    left &= left.wrapping_sub(1);
                }
                rank
            }),
        }
    }

    /// Appends the digit one state at a time, for ranks that are read from tables, where SIMD is no help.
    #[inline(always)]
    fn append_each(&self, states: &[u64], words: usize, numbers: &mut [u64], rank: impl Fn(u64) -> u64) {
        for (nth, number) in numbers.iter_mut().enumerate() {
            *number = number.wrapping_mul(self.radix).wrapping_add(rank(self.field(&states[nth * words..])));
        }
    }

    #[inline(always)]
    fn append_with(&self, states: &[u64], words: usize, numbers: &mut [u64], rank: impl Fn(Lanes) -> Lanes) {
        let (whole, rest) = numbers.as_chunks_mut::<LANES>();
        let (shift, mask) = (self.offset % 64, low_bits(self.bits));
        let gather = |states: &[u64]| {
            let mut fields = [0; LANES];
            fields.iter_mut().zip(states.chunks_exact(words)).for_each(|(field, state)| *field = self.field(state));
            fields
        };
        for (nth, numbers) in whole.iter_mut().enumerate() {
            let states = &states[nth * LANES * words..][..LANES * words];
            let mut fields = <Lanes>::try_from(states).unwrap_or_else(|_| gather(states));
            if words == 1 {
                for field in &mut fields {
                    *field = *field >> shift & mask;
                }
            }
            self.add(numbers, rank(fields));
        }
        if !rest.is_empty() {
            self.add(rest, rank(gather(&states[whole.len() * LANES * words..])));
        }
    }

    #[inline(always)]
    fn add(&self, numbers: &mut [u64], ranks: Lanes) {
        let radix = self.radix;
        numbers
            .iter_mut()
            .zip(&ranks)
            .for_each(|(number, &rank)| *number = number.wrapping_mul(radix).wrapping_add(rank));
    }

    /// This digit's bits in a state.
    #[inline(always)]
    fn field(&self, state: &[u64]) -> u64 {
        read_bits(state, self.offset, self.bits)
    }
}

#[inline(always)]
fn join(mut fields: Lanes, joins: &[Join]) -> Lanes {
    for &Join { width, lower, radix } in joins {
        for field in &mut fields {
            *field = (*field >> width & lower).wrapping_mul(radix).wrapping_add(*field & lower);
        }
    }
    fields
}

fn arrangements(count: usize, values: u64) -> u64 {
    (0..count as u64).map(|taken| values - taken).product()
}

#[inline(always)]
pub(super) fn arrangement(mut fields: Lanes, width: usize, count: usize, values: u64) -> Lanes {
    let (mut ranks, nibbles) = ([0u64; LANES], low_bits(width.min(4)) * 4);
    for field in &mut fields {
        *field = field.rotate_left(2);
    }
    // Nibble v counts the values below v that are not yet taken.
    let mut free_below = [0xFEDC_BA98_7654_3210u64; LANES];
    for taken in 0..count.min(values as usize - 1) {
        let (shift, radix) = (((count - 1 - taken) * width) as u32, u64::from(values as u32 - taken as u32));
        for lane in 0..LANES {
            let nibble = fields[lane].rotate_right(shift) & nibbles;
            ranks[lane] = ranks[lane].wrapping_mul(radix).wrapping_add(free_below[lane] >> nibble & 15);
            free_below[lane] = free_below[lane].wrapping_sub(0x1111_1111_1111_1110 << nibble);
        }
    }
    ranks
}

/// The steps that turn `bits` of fields, each less than `values`, into one number in that base.
fn joins(mut width: usize, bits: usize, mut values: u64) -> Vec<Join> {
    let mut joins = Vec::new();
    while width < bits && values != 1 << width {
        let lower = (0..bits).step_by(2 * width).fold(0, |mask, at| mask | low_bits(width) << at);
        joins.push(Join { width, lower, radix: values });
        (width, values) = (2 * width, values.saturating_mul(values));
    }
    joins
}

/// Row k holds "n choose k + 1" for each n below `len`.
fn binomials(rows: usize, len: usize) -> Vec<Vec<u64>> {
    let sums_before = |row: &Vec<u64>| {
        Some(row.iter().scan(0u64, |sum, &item| Some(std::mem::replace(sum, sum.saturating_add(item)))).collect())
    };
    std::iter::successors(Some(vec![1; len]), sums_before).skip(1).take(rows).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_number_the_lawful_states_without_gaps() {
        let kinds = [
            (2, 5, 3, Invariant::Free),
            (2, 3, 4, Invariant::Free),
            (3, 1, 5, Invariant::Free),
            (3, 5, 5, Invariant::Distinct),
            (4, 3, 16, Invariant::Distinct),
            (4, 4, 12, Invariant::DistinctKinds(array::from_fn(|value| (value * 3 % 4) as u8))),
            (3, 3, 8, Invariant::DistinctKinds(array::from_fn(|value| (value / 2) as u8))),
            (3, 4, 6, Invariant::Sorted),
            (1, 9, 2, Invariant::Chosen(3)),
            (1, 9, 2, Invariant::Chosen(7)),
            (1, 4, 2, Invariant::Chosen(0)),
        ];
        // The second offset makes the factor straddle two words.
        for ((width, count, values, invariant), offset) in kinds.into_iter().flat_map(|kind| [(kind, 2), (kind, 61)]) {
            let below = Factor { offset: 0, width: offset, count: 1, values: 3, invariant: Invariant::Free };
            let factor = Factor { offset, width, count, values, invariant };
            let bits = offset + width * count;
            let (words, shape) = (bits.div_ceil(64), Shape { bits, factors: vec![below, factor], ..Shape::default() });
            let states: Vec<u64> = (0..1u128 << (width * count))
                .flat_map(|field| (0..3).map(move |low| field << offset | low))
                .filter(|&state| shape.admits(&[state as u64, (state >> 64) as u64]))
                .flat_map(|state| [state as u64, (state >> 64) as u64].into_iter().take(words))
                .collect();
            let numbering = Numbering::ranked(&shape).unwrap();
            let mut numbers = vec![0; states.len() / words];
            numbering.number(&states, words, &mut numbers);
            numbers.sort_unstable();
            assert!(numbers.into_iter().eq(0..numbering.size), "{invariant:?} of {count} at bit {offset}");
        }
    }
}
