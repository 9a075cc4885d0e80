//! A model to something that runs: machine code, or the steps of a grid.

mod dispatch;
mod executable;
mod grid;
mod keyed;
mod native;

pub use executable::{Executable, Generator, Sought};
pub use grid::Grid;
pub use native::{Backend, Kernel};
