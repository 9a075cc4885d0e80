//! The stated limits of the language, and the budget of time and memory that every phase polls.

mod budget;

pub use budget::Budget;

/// Rounds that the `while` loops of one move, `setup` or constant may run in all.
pub const WHILE_ROUNDS: u64 = 10_000_000;
