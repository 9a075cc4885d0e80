//! Shares the work on a large text among threads.

use rayon::prelude::*;

use crate::limits::Budget;

/// Less text than this is not worth waking other threads for.
const WORTH_THREADS: usize = 1 << 20;

/// Maps jobs that cover this many bytes of text, in order.
pub fn map_jobs<J: Send, R: Send>(jobs: Vec<J>, bytes: usize, budget: &Budget, run: impl Fn(J) -> R + Sync) -> Vec<R> {
    let _ = budget;
    if bytes < WORTH_THREADS { jobs.into_iter().map(run).collect() } else { jobs.into_par_iter().map(&run).collect() }
}
