//! The stated limits of the language, and the budget of time and memory that every phase polls.

mod audit;
mod budget;
mod cgroup;
mod cost;
pub mod mapping;
mod memory;
mod progress;
mod stack;
mod system;
mod threads;

pub use budget::{Allowance, Budget, Cancel, interrupted, out_of_time};
pub use cost::{DEAREST, checked_total};
pub use progress::{EXPLORING, Observer, Progress, SEARCHING};
pub use stack::{stack_for, with_stack};
pub use threads::{most_threads, start_pool};
#[cfg(feature = "cli")]
pub use {memory::Refusal, stack::spawn_watcher, system::Ulimits};

/// Rounds that the `while` loops of one move, `setup` or constant may run in all.
pub const WHILE_ROUNDS: u64 = 10_000_000;

/// Items in a computed collection or string, and rounds of a comprehension that can't stop early.
pub const COLLECTION_ITEMS: usize = 250_000_000;

/// Cells in the rectangle around a set of cells that has gaps.
pub const SET_CELLS: usize = 4_000_000_000;

/// Items in all of the sets or arrays that one `subsets` or `product` gives.
pub const CHOICE_ITEMS: usize = 50_000_000;

/// Numbers, chars and other single values in one state.
pub const STATE_ITEMS: usize = 1_000_000;

/// Starts of one case.
pub const STARTS: usize = 20_000_000;

/// Expressions and statements in a puzzle, with each call counted as the whole body of its function.
pub const INLINED_SIZE: usize = 2_000_000;

/// Levels of nesting in a puzzle, counted through calls.
pub const INLINED_DEPTH: usize = 1_000;

/// Parts of one type: `array of (int, int)` has four.
pub const TYPE_SIZE: usize = 500;

/// Errors and warnings that checking reports in one run.
pub const REPORTED_PROBLEMS: usize = 20;

/// Bytes in a puzzle file.
pub const PUZZLE_BYTES: usize = 1 << 20;

/// Brackets, blocks, strings and `of` domains that may be open at once.
pub const NESTING: usize = 64;

/// Levels in a syntax tree. Each operator in a row is one, as is each `else if`, `for` clause and move parameter.
pub const TREE_DEPTH: usize = 900;

/// States in the graph that `explore --dot` prints.
pub const GRAPH_STATES: usize = 5_000;

/// Moves in the graph that `explore --dot` prints.
pub const GRAPH_MOVES: usize = 50_000;

/// Moves that `--why` tries in one case. Past them it reports on the nearest states, and says so.
pub const SURVEYED_MOVES: u64 = 100_000_000;

/// Values of one field that `--why` counts.
pub const SURVEYED_VALUES: usize = 1_000_000;

/// Moves of one solution on a page. A browser can't scroll a much longer list.
pub const PAGE_MOVES: usize = 500_000;

/// Bytes in a page, roughly.
pub const PAGE_BYTES: usize = 200 << 20;

/// Starts, and legal moves in one position, that `solve play` offers. A hint can still give any move.
pub const PLAYED_CHOICES: usize = 10_000;
