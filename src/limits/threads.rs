//! How many threads a run may use, and how they share a lock.

use std::error::Error;
use std::sync::{LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};

/// More threads than this for each core only cost memory.
const MOST_THREADS_A_CORE: usize = 16;

/// The threads to use when `asked` for a number, or all cores. Counting those takes a system call, so it waits.
pub(crate) fn most_threads(asked: Option<usize>) -> usize {
    static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    match asked {
        Some(0 | 1) => 1,
        Some(threads) => threads.min(*CORES * MOST_THREADS_A_CORE),
        None => *CORES,
    }
}

/// Starts rayon's global pool unless there is a pool already, and says whether there is one now. Left to itself, rayon
/// panics if the system refuses a thread.
pub(crate) fn start_pool(pool: impl FnOnce() -> rayon::ThreadPoolBuilder) -> bool {
    static HAS_POOL: OnceLock<bool> = OnceLock::new();
    // Only a refused thread is an error with a source. The other error says that the pool was started before.
    let start = || pool().build_global().err().is_none_or(|error| error.source().is_none());
    rayon::current_thread_index().is_some() || *HAS_POOL.get_or_init(start)
}

/// Locks a mutex even if a holder has panicked, as that panic ends the run anyway.
#[inline]
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
