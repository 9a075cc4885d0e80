//! Sorting an unordered array inside packed states, so that states that differ only in its order become one.
//!
//! A batch is turned on its side, with a column for each piece of the bag, and goes through a sorting network.
//! Every step is then the same for all states, and runs in SIMD lanes.

use smallvec::SmallVec;

use super::Variable;

const LANES: usize = 64;

/// Fewer states than this are quicker to sort one at a time.
const WORTH_LANES: usize = 4;

#[derive(Clone, Debug)]
pub(super) struct Bag {
    offset: usize,
    /// The bits of one piece.
    width: usize,
    count: usize,
    network: Vec<(usize, usize)>,
}

impl Bag {
    pub(super) fn new(offset: usize, width: usize, count: usize) -> Self {
        let network = if width <= 32 && count <= 256 { sorting_network(count) } else { vec![] };
        Self { offset, width, count, network }
    }

    pub(super) fn sort(&self, states: &mut [u64], words: usize) {
        if self.network.is_empty() || states.len() < WORTH_LANES * words {
            states.chunks_exact_mut(words).for_each(|state| self.sort_one(state));
        } else {
            sort_in_lanes(self, states, words);
        }
    }

    fn sort_one(&self, state: &mut [u64]) {
        let runs = |piece| Variable::runs(self.offset + piece * self.width..self.offset + (piece + 1) * self.width);
        let mut pieces: SmallVec<[SmallVec<[u64; 2]>; 16]> =
            (0..self.count).map(|piece| runs(piece).map(|run| run.read(state)).collect()).collect();
        pieces.sort_unstable();
        for (piece, codes) in pieces.iter().enumerate() {
            runs(piece).zip(codes).for_each(|(run, &code)| run.write(state, code));
        }
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw+avx512vl+avx512dq", "x86_64+avx2", "aarch64+neon"))]
fn sort_in_lanes(bag: &Bag, states: &mut [u64], words: usize) {
    let mut by_word: SmallVec<[[u64; LANES]; 4]> = SmallVec::from_elem([0; LANES], words);
    let mut by_piece: SmallVec<[[u32; LANES]; 16]> = SmallVec::from_elem([0; LANES], bag.count);
    let runs = |piece: usize| Variable::of_bits(bag.offset + piece * bag.width, bag.width).pieces();
    for batch in states.chunks_mut(LANES * words) {
        if words == 1 {
            by_word[0][..batch.len()].copy_from_slice(batch);
        } else {
            for (word, column) in by_word.iter_mut().enumerate() {
                column.iter_mut().zip(batch.chunks_exact(words)).for_each(|(lane, state)| *lane = state[word]);
            }
        }
        for (piece, codes) in by_piece.iter_mut().enumerate() {
            *codes = [0; LANES];
            for run in runs(piece) {
                let mask = run.mask() as u64;
                for (code, word) in codes.iter_mut().zip(&mut by_word[run.word]) {
                    *code |= ((*word & mask) >> run.shift << run.skipped) as u32;
                    *word &= !mask;
                }
            }
        }
        for &(low, high) in &bag.network {
            let (before, after) = by_piece.split_at_mut(high);
            for (low, high) in before[low].iter_mut().zip(&mut after[0]) {
                (*low, *high) = ((*low).min(*high), (*low).max(*high));
            }
        }
        for (piece, codes) in by_piece.iter().enumerate() {
            for run in runs(piece) {
                for (&code, word) in codes.iter().zip(&mut by_word[run.word]) {
                    *word |= u64::from(code) >> run.skipped << run.shift;
                }
            }
        }
        if words == 1 {
            batch.copy_from_slice(&by_word[0][..batch.len()]);
        } else {
            for (word, column) in by_word.iter().enumerate() {
                column.iter().zip(batch.chunks_exact_mut(words)).for_each(|(lane, state)| state[word] = *lane);
            }
        }
    }
}

/// Pairs of places to put in order, one after another, that sort any `count` items: Batcher's odd-even merge sort.
pub(crate) fn sorting_network(count: usize) -> Vec<(usize, usize)> {
    let mut network = vec![];
    for run in (0..).map(|power| 1 << power).take_while(|&run| run < count) {
        for gap in (0..).map(|power| run >> power).take_while(|&gap| gap > 0) {
            let lows =
                (gap % run..count - gap).step_by(2 * gap).flat_map(|start| start..(start + gap).min(count - gap));
            network.extend(lows.filter(|low| low / (2 * run) == (low + gap) / (2 * run)).map(|low| (low, low + gap)));
        }
    }
    network
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lanes_sort_as_one_state_at_a_time_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for (offset, width, count) in [(0, 5, 2), (3, 7, 23), (60, 32, 5), (9, 1, 70), (11, 19, 13)] {
            let (bag, words) = (Bag::new(offset, width, count), (offset + width * count).div_ceil(64));
            let mut states: Vec<u64> = (0..150 * words).map(|_| random.u64(..)).collect();
            let mut expected = states.clone();
            expected.chunks_mut(words).for_each(|state| bag.sort_one(state));
            bag.sort(&mut states, words);
            assert_eq!(states, expected, "{count} pieces of {width} bits");
        }
    }
}
