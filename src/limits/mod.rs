//! The stated limits of the language, and the budget of time and memory that every phase polls.

mod audit;
mod budget;
mod cgroup;
mod cost;
pub(crate) mod mapping;
mod memory;
mod progress;
mod stack;
mod system;
mod threads;

pub use budget::Cancel;
pub(crate) use budget::{Allowance, Budget, interrupted, out_of_time};
pub(crate) use cost::{MAX_COST, checked_total};
pub use progress::Progress;
pub(crate) use progress::{EXPLORING, Observer, SEARCHING};
pub(crate) use stack::{granted_stack, spawn_watcher, stack_for, with_stack};
pub(crate) use threads::{lock, most_threads, start_pool};
pub(crate) use {memory::Refusal, system::Ulimits};

/// Rounds that the `while` loops of one move, `setup` or constant may run in all.
pub(crate) const WHILE_ROUNDS: u64 = 10_000_000;

/// Items in a computed collection or string, and rounds of a comprehension that can't stop early.
pub(crate) const COLLECTION_ITEMS: usize = 250_000_000;

/// Cells in the rectangle around a set of cells that has gaps.
pub(crate) const SET_CELLS: usize = 4_000_000_000;

/// Items in all of the sets or arrays that one `subsets` or `product` gives.
pub(crate) const CHOICE_ITEMS: usize = 50_000_000;

/// Numbers, chars and other single values in one state.
pub(crate) const STATE_ITEMS: usize = 1_000_000;

/// Starts of one case.
pub(crate) const STARTS: usize = 20_000_000;

/// Expressions and statements in a puzzle, with each call counted as the whole body of its function.
pub(crate) const INLINED_SIZE: usize = 2_000_000;

/// Levels of nesting in a puzzle, counted through calls.
pub(crate) const INLINED_DEPTH: usize = 1_000;

/// Parts of one type: `array of (int, int)` has four.
pub(crate) const TYPE_SIZE: usize = 500;

/// Errors and warnings that checking reports in one run.
pub(crate) const REPORTED_PROBLEMS: usize = 20;

/// Bytes in a puzzle file.
pub(crate) const PUZZLE_BYTES: usize = 1 << 20;

/// Brackets, blocks, strings and `of` domains that may be open at once.
pub(crate) const NESTING: usize = 64;

/// Levels in a syntax tree. Each operator in a row is one, as is each `else if`, `for` clause and move parameter.
pub(crate) const TREE_DEPTH: usize = 900;

/// States in the graph that `explore --dot` prints.
pub(crate) const GRAPH_STATES: usize = 5_000;

/// Moves in the graph that `explore --dot` prints.
pub(crate) const GRAPH_MOVES: usize = 50_000;

/// Moves that `--why` tries in one case. Past them it reports on the nearest states, and says so.
pub(crate) const SURVEYED_MOVES: u64 = 100_000_000;

/// Values of one field that `--why` counts.
pub(crate) const SURVEYED_VALUES: usize = 1_000_000;

/// Moves of one solution on a page. A browser can't scroll a much longer list.
pub(crate) const PAGE_MOVES: usize = 500_000;

/// Bytes in a page, roughly.
pub(crate) const PAGE_BYTES: usize = 200 << 20;

/// Starts, and legal moves in one position, that `solve play` offers. A hint can still give any move.
pub(crate) const PLAYED_CHOICES: usize = 10_000;
