//! How far a run has come.

use std::fmt;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::lock;
use crate::problem::{Count, Grouped, Problem};

/// The phase in which a cost is proved.
pub(crate) const SEARCHING: &str = "searching";
/// The phase that ignores the goal, and so proves nothing about it.
pub(crate) const EXPLORING: &str = "exploring";

/// How far a run has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What it is doing, such as `"searching"`.
    pub phase: &'static str,
    /// No solution of the current case costs less than this.
    pub cost: u64,
    /// The states seen in the current case.
    pub states: u64,
    /// The bytes that the process held when they were last measured.
    pub memory: usize,
    /// The time since the run began.
    pub elapsed: Duration,
}

impl Progress {
    /// Adds what was achieved to a problem that cut the run short.
    pub(crate) fn explain(&self, problem: Problem) -> Problem {
        let (cost, states) = (Grouped(self.cost), Count(self.states, "state"));
        match self.phase {
            _ if !problem.stops_the_run() => problem,
            EXPLORING if self.states > 0 => problem.note(format!("stopped at distance {cost}, after {states}")),
            SEARCHING if self.states > 0 => {
                problem.note(format!("no solution costs less than {}; {states} seen", self.cost))
            }
            "" => problem,
            phase if self.cost > 0 => {
                problem.note(format!("stopped while {phase}; no solution costs less than {}", self.cost))
            }
            phase => problem.note(format!("stopped while {phase}")),
        }
    }
}

/// A callback for progress or for warnings. It runs on whichever thread is working.
pub(crate) struct Observer<T>(pub Arc<dyn Fn(&T) + Send + Sync>);

impl<T> Observer<T> {
    pub(super) fn tell(&self, news: &T) {
        (self.0)(news);
    }
}

impl<T> Clone for Observer<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> fmt::Debug for Observer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Observer")
    }
}

/// Where one search writes its progress.
#[derive(Default)]
pub(super) struct Gauge {
    phase: Mutex<&'static str>,
    pub cost: AtomicU64,
    pub states: AtomicU64,
}

impl Gauge {
    pub(super) fn enter(&self, phase: &'static str) {
        *lock(&self.phase) = phase;
    }

    #[inline]
    pub(super) fn set(&self, cost: u64, states: u64) {
        self.cost.store(cost, Relaxed);
        self.states.store(states, Relaxed);
    }

    pub(super) fn read(&self, memory: usize, elapsed: Duration) -> Progress {
        let phase = *lock(&self.phase);
        Progress { phase, cost: self.cost.load(Relaxed), states: self.states.load(Relaxed), memory, elapsed }
    }
}
