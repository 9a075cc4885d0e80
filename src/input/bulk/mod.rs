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

pub(super) use numbers::{number_lines, numbers};
pub(super) use rows::rows;

/// Fewer items than this are quicker to read one by one.
pub(super) const WORTHWHILE: usize = 64;

/// The bytes that one thread takes at a time, which fit in its cache along with what it makes of them.
const CHUNK: usize = 64 << 10;

/// The bytes that are read between two polls of the budget.
const ROUND: usize = 4 << 20;
