//! Room on the stack for the passes that recurse over a graph.

/// The specialiser and the passes after it recurse as deeply as their longest chain of nodes. On a thread with less
/// room than this, each case would have to map a stack of its own.
pub(crate) const STACK: usize = 6 << 20;

/// Runs a pass that may recurse deeply.
pub(super) fn with_room<T>(pass: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK, 16 * STACK, pass)
}
