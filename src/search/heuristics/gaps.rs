//! The gap heuristic, for permutations whose moves keep most neighbours together, as reversing or shifting a run of
//! cells does.
//!
//! Each cell is linked to the next. A link is wrong if the goal does not link its two codes, and a move that makes at
//! most n new links puts at most n right.

use super::{Cells, Heuristic, Permutation};
use crate::search::packed::unrolled;

/// With moves that make more new links than this, the bound is too low to be worth its time.
const MOST_NEW_LINKS: usize = 2;

pub(crate) struct Gaps {
    cells: Cells,
    ends: Ends,
    /// For each two codes, 1 if the goal does not link them. The last code is the wall's.
    is_wrong: Vec<u8>,
    /// The bound for each number of wrong links.
    moves_left: Vec<u32>,
}

/// What the first and the last cell are linked to.
#[derive(Clone, Copy)]
enum Ends {
    /// Whether the first cell, and whether the last, is linked to a wall, which never moves.
    Walls(bool, bool),
    Ring,
}

impl Ends {
    /// The pairs of cells that are linked. The wall counts as the cell after the last.
    fn links(self, count: usize) -> Vec<(usize, usize)> {
        let ends = match self {
            Self::Walls(first, last) => [first.then_some((0, count)), last.then_some((count - 1, count))],
            Self::Ring => [Some((0, count - 1)), None],
        };
        (1..count).map(|cell| (cell - 1, cell)).chain(ends.into_iter().flatten()).collect()
    }
}

impl Gaps {
    pub(crate) fn new(Permutation { cells, goal, moves, .. }: &Permutation) -> Option<Self> {
        let most_new = |ends: Ends| {
            let links = ends.links(cells.count);
            let new_in = |sources: &[u8]| {
                let source = |cell: usize| sources.get(cell).map_or(cell, |&source| source.into());
                let moved = links.iter().map(|&(a, b)| (source(a).min(source(b)), source(a).max(source(b))));
                moved
                    .filter(|&(a, b)| !(b == a + 1 && b < cells.count || links[cells.count - 1..].contains(&(a, b))))
                    .count()
            };
            moves.iter().map(|exchange| new_in(&exchange.sources)).max().unwrap_or(0).max(1)
        };
        let walls = [(true, true), (true, false), (false, true), (false, false)].map(|(a, b)| Ends::Walls(a, b));
        let tried = [Ends::Ring].into_iter().chain(walls).map(|ends| (ends, most_new(ends)));
        let (ends, most) = tried.min_by_key(|&(_, most)| most).filter(|&(_, most)| most <= MOST_NEW_LINKS)?;

        let (wall, links) = (1 << cells.width, ends.links(cells.count));
        let mut is_wrong = vec![1; (wall + 1) * (wall + 1)];
        let code = |cell: usize| goal.get(cell).map_or(wall, |&code| code.into());
        for (a, b) in links.iter().flat_map(|&(a, b)| [(a, b), (b, a)]) {
            is_wrong[code(a) * (wall + 1) + code(b)] = 0;
        }
        let moves_left = (0..=links.len()).map(|wrong| wrong.div_ceil(most) as u32).collect();
        Some(Self { cells: *cells, ends, is_wrong, moves_left })
    }

    #[inline(always)]
    fn wrong_links(&self, state: &[u64]) -> usize {
        let wall = 1 << self.cells.width;
        let is_wrong = |a: usize, b: usize| usize::from(self.is_wrong[a * (wall + 1) + b]);
        let (first, mut last, mut wrong) = (self.cells.read(state, 0), 0, 0);
        self.cells.each(state, |cell, code| {
            wrong += if cell > 0 { is_wrong(last, code) } else { 0 };
            last = code;
        });
        match self.ends {
            Ends::Walls(a, b) => wrong + usize::from(a) * is_wrong(first, wall) + usize::from(b) * is_wrong(last, wall),
            Ends::Ring => wrong + is_wrong(first, last),
        }
    }
}

impl Heuristic for Gaps {
    fn raise(&self, states: &[u64], words: usize, bounds: &mut [u32]) {
        unrolled!(words, [1, 2], {
            for (state, bound) in states.chunks_exact(words).zip(bounds) {
                *bound = self.moves_left[self.wrong_links(state)].max(*bound);
            }
        });
    }
}
