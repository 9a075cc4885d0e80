//! Proves by its sign that a permutation can't be sorted.
//!
//! If every move is even, the sign never changes. Otherwise the cells may have two colours such that an anchor changes
//! colour in just the odd moves, and then the sign and the anchor's colour only change together.

use super::{Analysis, Obstacle};
use crate::problem::Bug;
use crate::search::{Exchange, Permutation};

impl Analysis<'_> {
    /// Whether every start differs from the goal in a parity. It is an obstacle if the moves keep none.
    pub(crate) fn has_other_sign(&self, permutation: &Permutation) -> Result<bool, Obstacle> {
        self.each_start().try_fold(true, |all, start| Ok(all & has_other_sign(permutation, start)?))
    }

    pub(crate) fn keeps_parity_of_flags(&self) -> bool {
        self.flips().is_some()
    }
}

/// Whether a state differs from the goal in a parity.
pub(super) fn has_other_sign(permutation: &Permutation, state: &[u64]) -> Result<bool, Obstacle> {
    let Permutation { cells, goal, anchors, moves } = permutation;
    let home = |code: u8| goal.iter().position(|&other| other == code).expect("the goal has every code");
    let odd: Vec<bool> = moves.iter().map(|it| is_odd(&it.sources) && !Bug::FalseParity.is_planted()).collect();
    let homes: Vec<u8> = (0..cells.count).map(|cell| home(cells.read(state, cell) as u8) as u8).collect();
    let by_anchor = |&anchor: &u8| {
        let first = homes.iter().position(|&cell| usize::from(cell) == home(anchor))?;
        Some(colours(permutation, &odd, anchor, first)?[home(anchor)] != Some(is_odd(&homes)))
    };
    let by_sign = (!odd.contains(&true)).then(|| is_odd(&homes));
    anchors.iter().filter_map(by_anchor).chain(by_sign).reduce(|a, b| a || b).ok_or(Obstacle::NoParity)
}

/// For each cell that an anchor can get to from `first`, whether the moves that take it there are odd all together.
/// None if that depends on the route.
fn colours(permutation: &Permutation, odd: &[bool], anchor: u8, first: usize) -> Option<Vec<Option<bool>>> {
    let mut colours = vec![None; permutation.cells.count];
    colours[first] = Some(false);
    let mut waiting = vec![(first, false)];
    while let Some((cell, colour)) = waiting.pop() {
        let may_apply = |exchange: &Exchange| {
            exchange.needs.iter().all(|&(at, code)| (usize::from(at) == cell) == (code == anchor))
        };
        for (exchange, &odd) in permutation.moves.iter().zip(odd).filter(|(exchange, _)| may_apply(exchange)) {
            let next = exchange.sources.iter().position(|&source| usize::from(source) == cell)?;
            match colours[next].replace(colour ^ odd) {
                None => waiting.push((next, colour ^ odd)),
                Some(known) if known != colour ^ odd => return None,
                Some(_) => {}
            }
        }
    }
    Some(colours)
}

fn is_odd(permutation: &[u8]) -> bool {
    let (mut sorted, mut is_odd) = (permutation.to_vec(), false);
    for cell in 0..sorted.len() {
        while usize::from(sorted[cell]) != cell {
            let home = sorted[cell].into();
            sorted.swap(cell, home);
            is_odd = !is_odd;
        }
    }
    is_odd
}
