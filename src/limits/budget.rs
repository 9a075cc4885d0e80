use crate::problem::Result;

/// The time, memory and cancellation of one run. Clones share them, across threads.
#[derive(Clone, Debug, Default)]
pub struct Budget {}

impl Budget {
    /// Fails once the run is cancelled, or out of time or memory. Call it every 10 µs to 10 ms of work.
    pub fn poll(&self) -> Result<()> {
        Ok(())
    }

    /// Call before allocating and touching a large block. Fails if the process would then be over its memory.
    pub fn reserve(&self, _bytes: usize) -> Result<()> {
        Ok(())
    }

    /// How many more bytes the process may use.
    pub fn spare_memory(&self) -> usize {
        usize::MAX
    }

    /// Names the phase that now runs, for whoever shows progress.
    pub fn enter(&self, _phase: &'static str) {}

    /// Records that no solution costs less than `cost`, after `states` states. A limit's message repeats it.
    pub fn proved(&self, _cost: u64, _states: u64) {}
}
