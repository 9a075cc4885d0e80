//! The stated limits of the language, and the budget of time and memory that every phase polls.

mod budget;
mod memory;
mod progress;

pub use budget::{Allowance, Budget, Cancel, interrupted, out_of_time};
pub use progress::{Observer, Progress};

/// Rounds that the `while` loops of one move, `setup` or constant may run in all.
pub const WHILE_ROUNDS: u64 = 10_000_000;
