//! A solution on a lattice, run-length encoded so that hundreds of millions of moves fit in memory.

use super::masks::moved;
use super::{LatticeStep, Site};

/// The best solution: the cheapest, then the one with the fewest moves, then the first in written order.
#[derive(Clone, Debug)]
pub(crate) struct Route {
    pub cost: u64,
    /// The position of the route's start among the query's starts.
    pub start: usize,
    pub runs: Vec<Run>,
    pub end: Site,
}

/// One step, taken some times in a row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    /// The step's position in `Lattice::steps`.
    pub step: u16,
    pub times: u16,
}

impl Route {
    pub(super) fn new(cost: u64, start: usize, site: Site) -> Self {
        Self { cost, start, runs: vec![], end: site }
    }

    #[inline]
    pub(super) fn push(&mut self, position: usize, step: &LatticeStep, times: u16) {
        let shift = (step.shift.0 * i32::from(times), step.shift.1 * i32::from(times));
        let (row, column) = moved(self.end.row, self.end.column, shift);
        self.end = Site { plane: step.to, row, column };
        self.runs.push(Run { step: position as u16, times });
    }
}
