//! A heuristic that depends only on how many bits of a state are set under a mask.

use super::Heuristic;
use crate::search::simd::vectorised;

pub(crate) struct Counter {
    pub mask: Vec<u64>,
    /// The bound for each number of set bits.
    pub moves_left: Vec<u32>,
}

impl Heuristic for Counter {
    fn raise(&self, states: &[u64], words: usize, bounds: &mut [u32]) {
        vectorised!(|_| {
            for (state, bound) in states.chunks_exact(words).zip(bounds) {
                let count: u32 = state.iter().zip(&self.mask).map(|(word, mask)| (word & mask).count_ones()).sum();
                *bound = self.moves_left[count as usize].max(*bound);
            }
        });
    }
}
