//! Room on the stack for the passes that recurse over a graph.

use crate::limits::granted_stack;
use crate::problem::Result;

/// The specialiser and the passes after it recurse as deeply as their longest chain of nodes. On a thread with less
/// room than this, each case would have to map a stack of its own.
pub(crate) const STACK: usize = 6 << 20;

/// Runs a pass that may recurse deeply. Under a tight `ulimit -v`, a new stack is only as large as it must be.
pub(super) fn with_room<T>(pass: impl FnOnce() -> T) -> T {
    if has_room() { pass() } else { stacker::grow(granted_stack(16 * STACK).unwrap_or(STACK), pass) }
}

/// Fails if [`with_room`] could get no stack.
pub(super) fn require_room() -> Result<()> {
    if has_room() { Ok(()) } else { granted_stack(STACK).map(drop) }
}

fn has_room() -> bool {
    stacker::remaining_stack().is_some_and(|left| left >= STACK)
}
