//! The successor table as data. A *plain row* allows some values for each slot that it tests, and gives each slot that
//! it writes a constant, a copy or a look-up. Not every puzzle has plain rows; the analyses read those that do.

mod dispatch;
mod keyed;
mod laws;
mod row;
mod split;

pub use dispatch::{dispatch, dispatch_cost, unrolled};
pub use keyed::keyed;
pub use laws::slots_in;
pub use row::{Row, Rows, Source, Tests, allows, pinned};
pub use split::{KnownRows, SPLITTING, Wanted, split};
