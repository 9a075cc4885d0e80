//! Room on the stack for the stages that recurse over a puzzle, whatever thread they are called on.

use super::INLINED_DEPTH;

/// Generous for any stage, even in a build without optimisation.
const BYTES_A_LEVEL: usize = 32 << 10;
/// For what does not recurse: the search, and the code generator.
const BASE: usize = 512 << 10;

/// The bytes of stack that are enough for a program of this depth.
pub fn stack_for(depth: usize) -> usize {
    BASE + depth * BYTES_A_LEVEL
}

/// Runs `work` on a new stack if this one is too short for a program of this depth, which an ordinary one never is.
pub fn with_stack<T>(depth: usize, work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(stack_for(depth), 2 * stack_for(depth), work)
}

/// For a puzzle whose depth is not known yet.
pub fn with_deepest_stack<T>(work: impl FnOnce() -> T) -> T {
    with_stack(INLINED_DEPTH, work)
}
