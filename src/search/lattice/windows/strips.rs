//! The starts and goals of a search, cut up by block.

use super::geometry::{Blocks, CORE_COLUMNS, CORE_ROWS, SIDE};
use crate::search::lattice::masks::all_hold;
use crate::search::lattice::rules::Rules;
use crate::search::lattice::{Goal, Site};
use crate::{limits::Budget, problem::Result};

/// Some states in one row of a block's window.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Strip {
    pub block: usize,
    pub plane: usize,
    pub row: usize,
    pub cells: u64,
    /// The position in the query of the start or goal that these states belong to.
    pub origin: usize,
}

impl Strip {
    pub(super) fn sites(self, layout: Blocks) -> impl Iterator<Item = Site> {
        let (top, left) = layout.corner(self.block);
        let (plane, row) = (self.plane, self.row.wrapping_add_signed(top));
        let bits = (0..SIDE).filter(move |bit| self.cells >> bit & 1 == 1);
        bits.map(move |bit| Site { plane, row, column: bit.wrapping_add_signed(left) })
    }
}

/// Replaces `strips` by the states of `places` that are on the floor, in ascending order.
pub(super) fn list_strips(
    places: &[Goal],
    rules: &Rules,
    layout: Blocks,
    strips: &mut Vec<Strip>,
    budget: &Budget,
) -> Result<()> {
    strips.clear();
    for (origin, place) in places.iter().enumerate() {
        match place {
            Goal::Site(site) if all_hold(&rules.floor, site.row, site.column) => {
                let (block, row, cells) = layout.place(site.row, site.column);
                strips.push(Strip { block, plane: site.plane, row, cells, origin });
            }
            Goal::Site(_) => {}
            Goal::Region { planes, tests } => {
                let (tests, mut frame) = ([&tests[..], &rules.floor].concat(), [0; SIDE]);
                for block in layout.all() {
                    budget.poll()?;
                    rules.rectangle.select_square(&tests, layout.corner(block), &mut frame);
                    for row in CORE_ROWS.filter(|&row| frame[row] & CORE_COLUMNS != 0) {
                        let cells = frame[row] & CORE_COLUMNS;
                        strips.extend(planes.iter().map(|&plane| Strip { block, plane, row, cells, origin }));
                    }
                }
            }
        }
    }
    strips.sort_unstable();
    Ok(())
}
