//! Room on the stack for the stages that recurse over a puzzle, whatever thread they are called on.

use memmap2::MmapMut;

use crate::problem::Result;

/// Generous for any stage, even in a build without optimisation.
const BYTES_A_LEVEL: usize = 32 << 10;
/// For what does not recurse: the search, and the code generator.
const BASE: usize = 512 << 10;

/// The bytes of stack that are enough for a program of this depth.
pub(crate) fn stack_for(depth: usize) -> usize {
    BASE + depth * BYTES_A_LEVEL
}

/// Runs `work` on a new stack if this one is too short for a program of this depth, which an ordinary one never is.
pub(crate) fn with_stack<T>(depth: usize, work: impl FnOnce() -> Result<T>) -> Result<T> {
    if stacker::remaining_stack().is_some_and(|left| left >= stack_for(depth)) {
        return work();
    }
    stacker::grow(granted_stack(2 * stack_for(depth))?, work)
}

/// Gives `bytes` back if the system would map such a stack and its guard pages. stacker panics where it would not.
pub(crate) fn granted_stack(bytes: usize) -> Result<usize> {
    MmapMut::map_anon(bytes + BASE).map(|_| bytes).map_err(|_| super::memory::refused())
}

/// Starts a thread that mostly waits, and never recurses far. Its stack is small, as `ulimit -v` counts all of it.
pub(crate) fn spawn_watcher(watch: impl FnOnce() + Send + 'static) -> Result<()> {
    let refused = |error| {
        crate::problem::Problem::limit(format!("the system refused to start a thread: {error}"))
            .help("its limit on processes, or its memory limit, was reached: see `ulimit -u` and `ulimit -v`")
    };
    std::thread::Builder::new().stack_size(BASE).spawn(watch).map(drop).map_err(refused)
}
