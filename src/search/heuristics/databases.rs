//! Additive pattern databases. The *codes*, the values that a permutation sorts, are cut into groups. Each move is paid
//! for by at most one group, and so the groups' distances add up to a lower bound.

use rayon::prelude::*;

use super::pattern::{LANES, Lanes, MOST_ENTRIES, PatternDatabase, add, distance};
use super::{Cells, Heuristic, Permutation};
use crate::limits::Budget;
use crate::problem::Result;
use crate::search::packed::unrolled;
use crate::search::simd::{prefetch, vectorised};

/// The states whose entries are fetched together.
const BATCH: usize = 64;
/// Smaller tables are not worth a thread each.
const WORTH_THREADS: u64 = 1 << 20;

pub(crate) struct Databases {
    /// The most codes in a group.
    pub size: usize,
    cells: Cells,
    banks: Vec<Bank>,
}

/// Pattern databases whose indices are worked out together, one in each SIMD lane.
struct Bank {
    patterns: Vec<PatternDatabase>,
    /// For each cell and each code in it, what that adds to each index.
    terms: Vec<Lanes>,
}

/// The memory and time that building the databases would take.
pub(crate) struct Price {
    pub bytes: u64,
    /// How many moves are tried to fill the tables.
    pub moves: u64,
}

impl Databases {
    /// Estimates the databases for groups of `size` codes. Gives None if such groups are too large to index, or are no
    /// larger than those of `size - 1`.
    pub(crate) fn price(permutation: &Permutation, size: usize) -> Option<Price> {
        let (count, anchors) = (permutation.cells.count as u64, permutation.anchors.len() as u32);
        if size + anchors as usize > count as usize {
            return None;
        }
        let share = |needs: usize| (count as f64).powi(-(needs as i32));
        let branching: f64 = permutation.moves.iter().map(|exchange| share(exchange.needs.len())).sum();
        let mut price = Price { bytes: 0, moves: 0 };
        for group in groups(permutation, size) {
            let pieces = anchors + group.len() as u32;
            price.bytes += count.checked_pow(pieces).filter(|&entries| entries <= MOST_ENTRIES)?;
            let placings: u64 = (0..u64::from(pieces)).map(|placed| count - placed).product();
            price.moves += (placings as f64 * branching) as u64 + count * count * permutation.moves.len() as u64;
        }
        Some(price)
    }

    /// Builds the databases for groups of `size` codes, for which `price` must give an estimate.
    pub(crate) fn new(permutation: &Permutation, size: usize, threads: usize, budget: &Budget) -> Result<Self> {
        let (groups, cells) = (groups(permutation, size), permutation.cells);
        let pattern = |group: &Vec<u8>| PatternDatabase::new(permutation, group, budget);
        let is_large = Self::price(permutation, size).is_some_and(|price| price.moves >= WORTH_THREADS);
        let mut patterns: Vec<PatternDatabase> = if threads > 1 && is_large && budget.threads() > 1 {
            groups.par_iter().map(pattern).collect::<Result<_>>()?
        } else {
            groups.iter().map(pattern).collect::<Result<_>>()?
        };
        let mut banks = vec![];
        while !patterns.is_empty() {
            banks.push(Bank::new(patterns.split_off(patterns.len().saturating_sub(LANES)), cells));
        }
        Ok(Self { size, cells, banks })
    }

    #[inline(always)]
    fn raise_batch(&self, states: &[u64], words: usize, bounds: &mut [u32]) {
        let (mut indices, mut sums) = ([[0; LANES]; BATCH], [0u32; BATCH]);
        for Bank { patterns, terms } in &self.banks {
            for (state, indices) in states.chunks_exact(words).zip(&mut indices) {
                let mut sum = [0; LANES];
                self.cells.each(
                    state,
                    #[inline(always)]
                    |cell, code| add(&mut sum, &terms[cell << self.cells.width | code]),
                );
                *indices = sum;
                patterns.iter().zip(sum).for_each(|(pattern, index)| prefetch(pattern.entries(), index as usize));
            }
            for (lane, entries) in patterns.iter().map(PatternDatabase::entries).enumerate() {
                for (sum, indices) in sums.iter_mut().zip(&indices[..bounds.len()]) {
                    *sum = sum.saturating_add(distance(entries[indices[lane] as usize]));
                }
            }
        }
        bounds.iter_mut().zip(sums).for_each(|(bound, sum)| *bound = sum.max(*bound));
    }
}

/// Cuts the codes other than anchors into groups, in the order of their goal cells. A short group lies at the end that
/// is nearer to the first anchor, so that the others keep to the rows of a board.
fn groups(Permutation { goal, anchors, .. }: &Permutation, size: usize) -> Vec<Vec<u8>> {
    let mut codes: Vec<u8> = goal.iter().copied().filter(|code| !anchors.contains(code)).collect();
    if goal.iter().position(|code| anchors.contains(code)).is_none_or(|cell| cell < goal.len() / 2) {
        codes.reverse();
    }
    codes.chunks(size).map(<[u8]>::to_vec).collect()
}

impl Bank {
    fn new(patterns: Vec<PatternDatabase>, cells: Cells) -> Self {
        let mut terms = vec![[0; LANES]; cells.count << cells.width];
        for (lane, pattern) in patterns.iter().enumerate() {
            for (digit, &code) in pattern.pieces.iter().enumerate() {
                for cell in 0..cells.count {
                    terms[cell << cells.width | usize::from(code)][lane] =
                        (cell * cells.count.pow(digit as u32)) as u32;
                }
            }
        }
        Self { patterns, terms }
    }
}

impl Heuristic for Databases {
    fn raise(&self, states: &[u64], words: usize, bounds: &mut [u32]) {
        vectorised!(|_| {
            for (states, bounds) in states.chunks(BATCH * words).zip(bounds.chunks_mut(BATCH)) {
                unrolled!(words, [1, 2], self.raise_batch(states, words, bounds));
            }
        });
    }
}
