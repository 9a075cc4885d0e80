//! Shares short rounds of work among the pool's threads.
//!
//! A round may take 50 µs, and waking a thread as long. The pool lets a thread sleep almost as soon as it is idle, so
//! here it is kept awake for a moment after its share, and so is the caller while it waits for the others.

use std::cell::Cell;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::problem::Result;

const VIGIL: Duration = Duration::from_micros(300);

thread_local! {
    static IS_LEADING: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` on each worker and its number, and gives the first error in their order. A thread takes the same worker
/// each time if it can, since its cache has that worker's memory. It is quickest if the caller is a thread of the pool.
pub(super) fn share<W: Send>(workers: &mut [W], work: impl Fn(&mut W, usize) -> Result<()> + Sync) -> Result<()> {
    if let [only] = workers {
        return work(only, 0);
    }
    let (count, done) = (workers.len(), AtomicUsize::new(0));
    let tasks: Vec<_> = workers.iter_mut().map(|worker| Mutex::new((Some(worker), Ok(())))).collect();
    let take_tasks = || {
        for nth in (rayon::current_thread_index().unwrap_or(0)..).take(count).map(|nth| nth % count) {
            if let Ok(mut task) = tasks[nth].try_lock()
                && let Some(worker) = task.0.take()
            {
                task.1 = work(worker, nth);
                done.fetch_add(1, Relaxed);
            }
        }
    };
    let was_leading = IS_LEADING.replace(true);
    rayon::in_place_scope(|scope| {
        for _ in 1..count {
            scope.spawn(|_| {
                take_tasks();
                rayon::spawn(|| watch(|| IS_LEADING.get() || rayon::yield_now() == Some(rayon::Yield::Executed)));
            });
        }
        take_tasks();
        watch(|| done.load(Relaxed) == count);
    });
    IS_LEADING.set(was_leading);
    tasks.into_iter().try_for_each(|task| task.into_inner().unwrap_or_else(PoisonError::into_inner).1)
}

/// Stays awake until something is over, or for a moment at most.
fn watch(mut is_over: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_over() && began.elapsed() < VIGIL {
        std::thread::yield_now();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Problem;

    #[test]
    fn every_worker_runs_once_a_round_and_the_first_error_counts() {
        let mut rounds = [0; 5];
        for _ in 0..200 {
            let work = |rounds: &mut u32, nth| {
                *rounds += 1;
                if nth < 2 { Ok(()) } else { Err(Problem::limit(format!("worker {nth}"))) }
            };
            assert_eq!(rayon::scope(|_| share(&mut rounds, work)).unwrap_err().message, "worker 2");
        }
        assert_eq!(rounds, [200; 5]);
    }
}
