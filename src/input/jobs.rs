//! Shares the work on a large text among threads.

use rayon::prelude::*;

use crate::limits::Budget;

/// Less text than this is not worth waking other threads for.
const WORTH_THREADS: usize = 1 << 20;

/// Runs the jobs, and gives their results in order. `bytes` is how much text they cover together.
pub(super) fn map_jobs<J: Send, R: Send>(
    jobs: Vec<J>,
    bytes: usize,
    budget: &Budget,
    run: impl Fn(J) -> R + Sync,
) -> Vec<R> {
    let threads = if bytes < WORTH_THREADS { 1 } else { budget.threads() };
    if threads == 1 {
        return jobs.into_iter().map(run).collect();
    }
    // A pool with more threads than the run may use gets only that many shares.
    let share = if threads < rayon::current_num_threads() { jobs.len().div_ceil(threads).max(1) } else { 1 };
    jobs.into_par_iter().chunks(share).flat_map_iter(|share| share.into_iter().map(&run)).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::thread;

    use super::*;
    use crate::limits::Allowance;

    #[test]
    fn jobs_keep_their_order_and_to_the_threads_allowed() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(6).build().unwrap();
        for threads in [1, 2, 6] {
            let budget = Budget::new(Allowance { threads: Some(threads), ..Allowance::default() });
            let run = |job| {
                thread::sleep(std::time::Duration::from_millis(1));
                (job, thread::current().id())
            };
            let done = pool.install(|| map_jobs((0..33).collect(), WORTH_THREADS, &budget, run));
            let (jobs, used): (Vec<_>, HashSet<_>) = done.into_iter().unzip();
            assert!(jobs.into_iter().eq(0..33) && used.len() <= threads);
        }
    }
}
