//! The part of a space that is a permutation to be sorted.

/// In every reachable state the cells hold the codes of `goal`, once each. Each move of the space is one of `moves`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Permutation {
    pub cells: Cells,
    /// The code in each cell of every goal.
    pub goal: Vec<u8>,
    /// The codes that some move needs in a certain cell, such as the blank of a sliding puzzle.
    pub anchors: Vec<u8>,
    pub moves: Vec<Exchange>,
}

/// `count` neighbouring variables of `width` bits, which is at most 8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cells {
    pub offset: usize,
    pub width: usize,
    pub count: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Exchange {
    /// The move's conditions: cells, and the anchor that each must hold.
    pub needs: Vec<(u8, u8)>,
    /// For each cell, the cell whose code the move puts there.
    pub sources: Vec<u8>,
}

impl Cells {
    #[inline(always)]
    pub(crate) fn read(&self, state: &[u64], cell: usize) -> usize {
        let (bit, last) = (self.offset + cell * self.width, state.len() - 1);
        let (low, high) = (state[(bit / 64).min(last)], state[(bit / 64 + 1).min(last)]);
        ((u128::from(high) << 64 | u128::from(low)) >> (bit % 64)) as usize & ((1 << self.width) - 1)
    }

    /// Calls `visit` with each cell's code in turn.
    #[inline(always)]
    pub(crate) fn each(&self, state: &[u64], mut visit: impl FnMut(usize, usize)) {
        if let [word] = *state {
            let mut rest = word >> self.offset;
            for cell in 0..self.count {
                visit(cell, rest as usize & ((1 << self.width) - 1));
                rest >>= self.width;
            }
        } else {
            (0..self.count).for_each(|cell| visit(cell, self.read(state, cell)));
        }
    }
}

impl Exchange {
    /// The cell whose code is charged for the move: the first that changes and need not hold an anchor.
    pub(super) fn payer(&self) -> Option<u8> {
        let is_needed = |cell: u8| self.needs.iter().any(|need| need.0 == cell);
        (0..self.sources.len() as u8).find(|&cell| self.sources[usize::from(cell)] != cell && !is_needed(cell))
    }
}
