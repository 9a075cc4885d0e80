//! Assigns blocks to the window engine's workers, as the search comes to them.
//!
//! A frontier that passes from one worker to another must pass between their caches, which on some machines takes
//! longer than running its window. So each worker has one stretch of the frontier: a block stays with the worker that
//! came to it, unless it lies next to one of the idlest worker. Borders thus drift until the work is even.

use super::frontier::Frontier;
use super::geometry::Blocks;

pub(super) struct Owners {
    /// For each block, one more than its worker's number, or 0 if it has none yet.
    workers: Vec<u8>,
    assigned: Vec<usize>,
    stride: usize,
}

impl Owners {
    pub(super) fn new(layout: Blocks) -> Self {
        Self { workers: vec![0; layout.count_with_margin()], assigned: vec![], stride: layout.stride() }
    }

    pub(super) fn clear(&mut self) {
        self.assigned.drain(..).for_each(|block| self.workers[block] = 0);
    }

    /// The number of a block's worker. The first worker has the blocks that were never assigned.
    #[inline(always)]
    pub(super) fn of(&self, block: usize) -> usize {
        self.workers[block].saturating_sub(1).into()
    }

    /// Gives a worker to each block of the frontiers that has none. `work` is each worker's in the last epoch.
    pub(super) fn assign(&mut self, frontiers: &[Frontier], work: impl Iterator<Item = u64> + Clone, is_shared: bool) {
        let (least, idlest) = work.clone().zip(1..).min().unwrap_or((0, 1));
        // A worker that is far behind may have no border that the frontier still crosses.
        let mut needs_a_start = is_shared && 3 * least <= work.max().unwrap_or(0);
        for (frontier, finder) in frontiers.iter().zip(1..) {
            for &block in &frontier.blocks {
                if self.workers[block] == 0 {
                    let rows = [block - self.stride, block, block + self.stride];
                    let is_beside = rows.iter().any(|&middle| self.workers[middle - 1..=middle + 1].contains(&idlest));
                    let is_taken = is_beside || finder != idlest && std::mem::take(&mut needs_a_start);
                    self.workers[block] = if is_taken { idlest } else { finder };
                    self.assigned.push(block);
                }
            }
        }
    }
}
