//! The input of the grid engines, as plain data: a lattice, and a query on it.

use std::fmt::Debug;
use std::sync::Arc;

use crate::bitmap::Bitmap;

/// Rows down and columns to the right.
pub(crate) type Offset = (i32, i32);

/// A graph whose states are a cell of a rectangle and a *plane*, which is a number for the rest of the puzzle's state.
#[derive(Clone, Debug)]
pub(crate) struct Lattice {
    pub rows: usize,
    pub columns: usize,
    pub planes: usize,
    /// The steps that leave one plane are in written order.
    pub steps: Vec<LatticeStep>,
}

/// One way to move. It can't fail, and is illegal where it would leave the rectangle.
#[derive(Clone, Debug)]
pub(crate) struct LatticeStep {
    pub from: usize,
    pub to: usize,
    pub shift: Offset,
    pub cost: u64,
    /// Costs that are read from grids, and added to `cost`.
    pub cell_costs: Vec<CellCost>,
    /// A number by which the caller knows the move.
    pub tag: usize,
    /// The step is legal where all these tests hold.
    pub tests: Vec<Test>,
}

/// A part of a step's cost: `factor` times the terrain's entry at `offset` from the step's source cell.
#[derive(Clone, Debug)]
pub(crate) struct CellCost {
    pub terrain: Arc<dyn Terrain>,
    pub offset: Offset,
    pub factor: u64,
}

/// A grid of natural numbers. Its corner is the lattice's, and entries outside it count as zero.
pub(crate) trait Terrain: Debug + Send + Sync {
    /// An upper bound on the entries.
    fn most(&self) -> u64;

    fn at(&self, row: usize, column: usize) -> u64;

    /// Copies as much of a row as exists and fits in `entries`. The search calls this only if `most` fits in 16 bits.
    fn read(&self, row: usize, entries: &mut [u16]);
}

/// A condition on a cell: the mask's bit at `offset` from it equals `set`. The mask's corner is the lattice's, and bits
/// outside the mask count as clear.
#[derive(Clone, Debug)]
pub(crate) struct Test {
    pub mask: Arc<Bitmap>,
    pub offset: Offset,
    pub set: bool,
}

/// Masks are compared by address, as they may be huge.
impl PartialEq for Test {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.mask, &other.mask) && (self.offset, self.set) == (other.offset, other.set)
    }
}

/// One state of a lattice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Site {
    pub plane: usize,
    pub row: usize,
    pub column: usize,
}

/// What changes from case to case on one lattice.
#[derive(Clone, Debug, Default)]
pub(crate) struct Query {
    /// The starts, in written order.
    pub starts: Vec<Site>,
    /// A state is a goal if it is in any of these.
    pub goals: Vec<Goal>,
}

#[derive(Clone, Debug)]
pub(crate) enum Goal {
    Site(Site),
    /// The cells where all the tests hold, in each of the planes.
    Region {
        planes: Vec<usize>,
        tests: Vec<Test>,
    },
}
