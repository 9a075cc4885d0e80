//! Reads the regular stretches of a large input at memory speed, on all threads.
//!
//! Nothing here reports a fault. Each function reads as far as the text is plain and stops at the end of an item,
//! and the ordinary reader goes on from there, so the result is the same without them.

mod numbers;
mod pages;
mod rows;
mod scan;

use rayon::prelude::*;

pub use numbers::{number_lines, numbers};
pub use pages::zeros;
pub use rows::rows;

/// Fewer items than this are quicker to read one by one.
pub const WORTHWHILE: usize = 512;

/// The text that one thread takes at a time, which fits in its cache along with what it makes of it.
const CHUNK: usize = 64 << 10;

/// The text between two looks at the budget. After each round, its memory is given back.
const ROUND: usize = 8 << 20;

/// Less text than this is not worth waking other threads for.
const WORTH_THREADS: usize = 1 << 20;

/// Maps jobs that cover this many bytes of text, in order.
fn map_jobs<J: Send, R: Send>(jobs: Vec<J>, bytes: usize, run: impl Fn(J) -> R + Send + Sync) -> Vec<R> {
    if bytes < WORTH_THREADS { jobs.into_iter().map(run).collect() } else { jobs.into_par_iter().map(run).collect() }
}
