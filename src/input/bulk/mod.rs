//! Reads the regular stretches of a large input at memory speed, on all threads.
//!
//! Nothing here reports a fault. Each function reads as far as the text is plain and stops at the end of an item,
//! and the ordinary reader goes on from there, so the result is the same without them.
//!
//! The results are on ordinary pages. Huge ones fill a little faster when warm, but several times slower in a virtual
//! machine whose host has taken them back.

mod numbers;
mod rows;
mod scan;

use rayon::prelude::*;

use super::reader::Reader;

pub use numbers::{number_lines, numbers};
pub use rows::rows;

/// Fewer items than this are quicker to read one by one.
pub const WORTHWHILE: usize = 64;

/// The text that one thread takes at a time, which fits in its cache along with what it makes of it.
const CHUNK: usize = 64 << 10;

/// The text between two looks at the budget. After each round, its memory is given back.
const ROUND: usize = 4 << 20;

/// Less text than this is not worth waking other threads for.
const WORTH_THREADS: usize = 1 << 20;

/// Ends a round that began at `start`.
fn release(reader: &Reader, start: usize) {
    // The system maps pages in groups, so reading this round may have brought back some of the last.
    if reader.cursor.at / ROUND > start / ROUND {
        reader.text.release(reader.cursor.at);
    }
}

/// Maps jobs that cover this many bytes of text, in order.
fn map_jobs<J: Send, R: Send>(jobs: Vec<J>, bytes: usize, run: impl Fn(J) -> R + Send + Sync) -> Vec<R> {
    if bytes < WORTH_THREADS { jobs.into_iter().map(run).collect() } else { jobs.into_par_iter().map(run).collect() }
}
