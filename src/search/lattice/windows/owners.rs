//! Deals blocks among crews, as the search comes to them.
//!
//! A frontier that passes from one crew to another must pass between their caches, which on some machines takes longer
//! than running its window. So each crew has one stretch of the frontier: a block stays with the crew that came to it,
//! unless it lies next to one of the idlest crew. Borders thus drift until the work is even.

use super::geometry::Blocks;
use super::wave::Wave;

pub(super) struct Owners {
    /// For each block, one more than its crew's number, or 0 if it has none yet.
    crews: Vec<u8>,
    dealt: Vec<usize>,
    stride: usize,
}

impl Owners {
    pub(super) fn new(layout: Blocks) -> Self {
        Self { crews: vec![0; layout.count_with_margin()], dealt: vec![], stride: layout.stride() }
    }

    pub(super) fn clear(&mut self) {
        self.dealt.drain(..).for_each(|block| self.crews[block] = 0);
    }

    /// The first crew has the blocks that were never dealt.
    #[inline(always)]
    pub(super) fn of(&self, block: usize) -> usize {
        self.crews[block].saturating_sub(1).into()
    }

    /// Gives a crew to each block of the waves that has none. `work` is each crew's in the last epoch.
    pub(super) fn deal(&mut self, waves: &[Wave], work: impl Iterator<Item = u64> + Clone, is_shared: bool) {
        let (least, idlest) = work.clone().zip(1..).min().unwrap_or((0, 1));
        // A crew that is far behind may have no border that the frontier still crosses.
        let mut needs_a_start = is_shared && 3 * least <= work.max().unwrap_or(0);
        for (wave, finder) in waves.iter().zip(1..) {
            for &block in &wave.blocks {
                if self.crews[block] == 0 {
                    let rows = [block - self.stride, block, block + self.stride];
                    let is_beside = rows.iter().any(|&middle| self.crews[middle - 1..=middle + 1].contains(&idlest));
                    let is_taken = is_beside || finder != idlest && std::mem::take(&mut needs_a_start);
                    self.crews[block] = if is_taken { idlest } else { finder };
                    self.dealt.push(block);
                }
            }
        }
    }
}
