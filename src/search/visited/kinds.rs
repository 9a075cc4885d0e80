//! Ranks for pieces that move about and also turn, as the corners of a cube do.
//!
//! A variable's value says both which piece it holds, its *kind*, and how that is turned, its *place* in the kind.
//! Tables take a few variables at a time apart into a nibble for each kind, and one number for all the places.

use super::numbering::{LANES, Lanes, arrangement};
use crate::search::Factor;
use crate::search::packed::low_bits;

/// The most bits that index a table.
const STRETCH: usize = 12;
/// How many low bits of a table entry hold the nibbles. The places lie above them.
const NIBBLES: usize = 40;

pub(super) struct KindRanker {
    pub kinds: u64,
    /// How many settings all the places have.
    pub places: u64,
    count: usize,
    /// The bits that index each table.
    bits: usize,
    /// The tables, one after another, each of `1 << STRETCH` entries.
    tables: Vec<u64>,
}

impl KindRanker {
    /// Gives None if the kinds or the places are too many for a table entry.
    pub(super) fn new(&Factor { width, count, values, .. }: &Factor, kind_of: &[u8]) -> Option<Self> {
        let kind_of = kind_of.get(..values as usize)?;
        #[expect(clippy::naive_bytecount, reason = "there are at most 64 bytes")]
        let place_of = |value: usize| kind_of[..value].iter().filter(|&&kind| kind == kind_of[value]).count() as u64;
        let (kinds, radix) = (u64::from(*kind_of.iter().max()?) + 1, (0..kind_of.len()).map(place_of).max()? + 1);
        let places = radix.checked_pow(count as u32)?;
        (4 * count <= NIBBLES && (count as u64..=16).contains(&kinds) && places <= 1 << (64 - NIBBLES)).then_some(())?;
        let together = STRETCH / width;
        let mut tables = vec![0; count.div_ceil(together) << STRETCH];
        for (table, first) in tables.chunks_exact_mut(1 << STRETCH).zip((0..count).step_by(together)) {
            let mut len = 1;
            for nth in first..count.min(first + together) {
                for (value, &kind) in kind_of.iter().enumerate().rev() {
                    let entry = u64::from(kind) << (4 * nth) | (place_of(value) * radix.pow(nth as u32)) << NIBBLES;
                    (0..len).for_each(|lower| table[value * len + lower] = table[lower] + entry);
                }
                len <<= width;
            }
        }
        Some(Self { kinds, places, count, bits: together * width, tables })
    }

    #[inline(always)]
    pub(super) fn rank(&self, mut fields: Lanes) -> Lanes {
        let (mut parts, mask) = ([0u64; LANES], low_bits(self.bits) as usize % (1 << STRETCH));
        for table in self.tables.as_chunks::<{ 1 << STRETCH }>().0 {
            let mut entries = [0; LANES];
            for (entry, &field) in entries.iter_mut().zip(&fields) {
                *entry = table[field as usize & mask];
            }
            for lane in 0..LANES {
                (parts[lane], fields[lane]) = (parts[lane].wrapping_add(entries[lane]), fields[lane] >> self.bits);
            }
        }
        let mut ranks = arrangement(parts, 4, self.count, self.kinds);
        for (rank, part) in ranks.iter_mut().zip(&parts) {
            *rank = rank.wrapping_mul(self.places).wrapping_add(part >> NIBBLES);
        }
        ranks
    }
}
