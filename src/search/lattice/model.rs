//! A lattice as plain data.

use std::fmt::Debug;
use std::sync::Arc;

use crate::bitmap::Bitmap;

/// Rows down and columns to the right.
pub(crate) type Offset = (i32, i32);

/// A graph whose states are a cell of a rectangle and a plane. The plane numbers the rest of the puzzle's state.
#[derive(Clone, Debug)]
pub(crate) struct Lattice {
    pub rows: usize,
    pub columns: usize,
    pub planes: usize,
    /// Those that leave one plane are in written order.
    pub steps: Vec<Step>,
}

/// One way to move. It can't fail, and is illegal where it would leave the rectangle.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub from: usize,
    pub to: usize,
    pub shift: Offset,
    pub cost: u64,
    /// These add to the cost.
    pub tolls: Vec<Toll>,
    /// Names the move for the caller.
    pub tag: usize,
    /// All must hold.
    pub tests: Vec<Test>,
}

/// A multiple of the terrain's entry at `offset` from the step's source cell.
#[derive(Clone, Debug)]
pub(crate) struct Toll {
    pub terrain: Arc<dyn Terrain>,
    pub offset: Offset,
    pub factor: u64,
}

/// A grid of natural numbers. Its corner is the lattice's, and entries outside it count as zero.
pub(crate) trait Terrain: Debug + Send + Sync {
    /// No entry is greater.
    fn most(&self) -> u64;

    fn at(&self, row: usize, column: usize) -> u64;

    /// Copies as much of a row as there is, and as fits. It is only asked if `most` fits in 16 bits.
    fn read(&self, row: usize, entries: &mut [u16]);
}

/// Holds where the mask's bit at `offset` from the step's source cell equals `set`.
/// The mask's corner is the lattice's, and bits outside the mask count as clear.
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

/// One state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Site {
    pub plane: usize,
    pub row: usize,
    pub column: usize,
}

/// What changes from case to case on one lattice.
#[derive(Clone, Debug, Default)]
pub(crate) struct Query {
    /// In written order.
    pub starts: Vec<Site>,
    /// A state is a goal if any of these holds it.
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
