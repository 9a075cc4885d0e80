//! A model to something that runs: machine code, or the steps of a grid.

mod dispatch;
mod executable;
mod grid;
mod keyed;
mod native;
mod word_update;

pub(super) use executable::{Executable, Generator, Sought};
pub(crate) use grid::Grid;
pub(super) use native::{Backend, Kernel};
