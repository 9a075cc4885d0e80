//! The frontier that passes from one epoch of the window engine to the next, as frames for each block's window.

use super::geometry::{Blocks, CORE, CORE_COLUMNS, CORE_ROWS, Frame, HALO, SIDE};

/// What a worker knows of a block.
#[derive(Clone, Copy, Default)]
pub(super) struct Block {
    /// One more than the position of the block's record, or 0 until it has one.
    pub record: u32,
    /// How many states of the block's core are unseen.
    pub unseen: u32,
    /// Whether the block has nothing left to find or to hand on.
    pub closed: bool,
}

pub(super) struct Frontier {
    pub blocks: Vec<usize>,
    /// For each block, one more than its position in `blocks`, or 0 if it is not there.
    windows: Vec<u32>,
    /// For each window and each frame that is carried, one more than its position in `frames`, or 0 if it is empty.
    positions: Vec<u32>,
    frames: Vec<Frame>,
    carried: usize,
    stride: usize,
}

impl Frontier {
    pub(super) fn new(layout: Blocks, carried: usize) -> Self {
        let (windows, stride) = (vec![0; layout.count_with_margin()], layout.stride());
        Self { blocks: vec![], windows, positions: vec![], frames: vec![], carried, stride }
    }

    pub(super) fn clear(&mut self) {
        self.blocks.drain(..).for_each(|block| self.windows[block] = 0);
        self.positions.clear();
        self.frames.clear();
    }

    pub(super) fn bytes(&self) -> usize {
        self.frames.capacity() * size_of::<Frame>()
    }

    #[inline(always)]
    pub(super) fn has(&self, block: usize) -> bool {
        self.windows[block] != 0
    }

    /// Each frame that is carried into a block's window, oldest first, unless it is empty.
    #[inline(always)]
    pub(super) fn frames(&self, block: usize) -> impl Iterator<Item = Option<&Frame>> {
        let end = self.windows[block] as usize * self.carried;
        let positions = &self.positions[end.saturating_sub(self.carried)..end];
        positions.iter().map(|&position| self.frames.get((position as usize).wrapping_sub(1)))
    }

    /// Hands the core of a block's nth frame to each window that overlaps a state in it.
    #[inline(always)]
    pub(super) fn scatter(&mut self, blocks: &[Block], block: usize, nth: usize, frame: &[u64; SIDE]) {
        self.scatter_rows::<CORE>(blocks, block, nth, &frame[CORE_ROWS], HALO);
        self.scatter_rows::<HALO>(blocks, block - self.stride, nth, &frame[HALO..], HALO + CORE);
        self.scatter_rows::<HALO>(blocks, block + self.stride, nth, &frame[CORE..], 0);
    }

    /// Puts `N` rows into a block's window and those on either side, from row `top` down.
    #[inline(always)]
    fn scatter_rows<const N: usize>(&mut self, blocks: &[Block], block: usize, nth: usize, rows: &[u64], top: usize) {
        let rows: [u64; N] = std::array::from_fn(|row| rows[row] & CORE_COLUMNS);
        let columns = rows.iter().fold(0, |columns, row| columns | row);
        for (block, left, right) in [(block - 1, CORE, 0), (block, 0, 0), (block + 1, 0, CORE)] {
            if columns << left >> right != 0 && !blocks[block].closed {
                let frame = self.frame(block, nth);
                for (into, row) in frame[top..top + N].iter_mut().zip(&rows) {
                    *into |= row << left >> right;
                }
            }
        }
    }

    #[inline(always)]
    fn frame(&mut self, block: usize, nth: usize) -> &mut [u64; SIDE] {
        let window = &mut self.windows[block];
        if *window == 0 {
            self.blocks.push(block);
            self.positions.resize(self.blocks.len() * self.carried, 0);
            *window = self.blocks.len() as u32;
        }
        let position = &mut self.positions[(*window as usize - 1) * self.carried + nth];
        if *position == 0 {
            self.frames.push(Frame([0; SIDE]));
            *position = self.frames.len() as u32;
        }
        &mut self.frames[*position as usize - 1].0
    }
}
