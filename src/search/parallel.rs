//! Shares short rounds of work among the pool's threads.
//!
//! A round may take 50 µs, and waking a thread as long. The pool lets a thread sleep almost as soon as it is idle, so
//! here it is kept awake for a moment after its share, and so is the caller while it waits for the others.

use std::cell::Cell;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::{FastPath, Stats};
use crate::limits::lock;
use crate::problem::Result;

const SPIN_TIME: Duration = Duration::from_micros(300);

thread_local! {
    static IS_CALLER: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` on each worker and its number, and gives the first error in the workers' order. A thread takes the same
/// worker each time if it can, since its cache has that worker's memory. Call this from the pool for speed.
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
    let was_caller = IS_CALLER.replace(true);
    rayon::in_place_scope(|scope| {
        for _ in 1..count {
            scope.spawn(|_| {
                take_tasks();
                rayon::spawn(|| spin_until(|| IS_CALLER.get() || rayon::yield_now() == Some(rayon::Yield::Executed)));
            });
        }
        take_tasks();
        spin_until(|| done.load(Relaxed) == count);
    });
    IS_CALLER.set(was_caller);
    tasks.into_iter().try_for_each(|task| task.into_inner().unwrap_or_else(PoisonError::into_inner).1)
}

/// Adds workers until there is one for each of `threads`.
pub(super) fn add_workers<W: Default>(
    workers: &mut Vec<W>,
    threads: usize,
    stats: &mut Stats,
    prepare: impl Fn(&mut W) -> Result<()>,
) -> Result<()> {
    while workers.len() < threads {
        prepare(workers.push_mut(W::default()))?;
        stats.threads = workers.len();
        stats.fast_paths.insert(FastPath::Threads);
    }
    Ok(())
}

/// The driver of BFS, Dijkstra's algorithm and tracing: repeats `step` until it gives an answer. Once `step` says that
/// it uses threads, the loop moves to a thread of the pool, from where sharing work costs a microsecond, and not a
/// sleep and a wake-up.
pub(super) fn repeat<T: Send>(mut step: impl FnMut() -> Result<(Option<T>, bool)> + Send) -> Result<T> {
    loop {
        match step()? {
            (Some(answer), _) => return Ok(answer),
            (None, true) => break,
            (None, false) => {}
        }
    }
    rayon::scope(|_| {
        loop {
            if let (Some(answer), _) = step()? {
                return Ok(answer);
            }
        }
    })
}

/// A mutex with cache lines to itself, so that taking it slows no thread that reads its neighbours.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct PaddedMutex<T>(pub Mutex<T>);

impl<T> PaddedMutex<T> {
    pub(super) fn lock(&self) -> MutexGuard<'_, T> {
        lock(&self.0)
    }
}

/// Keeps the thread awake until `is_over`, or for `SPIN_TIME` at most.
fn spin_until(mut is_over: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_over() && began.elapsed() < SPIN_TIME {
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
