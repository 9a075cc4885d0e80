//! The time, memory and cancellation of one run.
//!
//! No thread keeps watch. Every phase calls `poll`, which mostly reads two flags; now and then it reads the clock, and
//! the clock says when memory is due to be measured and the observer to be told.

use std::cell::Cell;
use std::fmt;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::audit::AuditTime;
use super::memory::Memory;
use super::progress::{Gauge, Observer, Progress};
use super::threads::{lock, most_threads, start_pool};
use crate::problem::{Cause, Kind, Problem, Result};

/// Polls that pass without reading the clock, while they come in quick succession.
const QUICK_POLLS: u32 = 15;
const QUICK_SUCCESSION: Duration = Duration::from_micros(500);
const OBSERVER_INTERVAL: Duration = Duration::from_millis(50);

thread_local! {
    static POLLS_TO_SKIP: Cell<u32> = const { Cell::new(0) };
    static LAST_CLOCK: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// Stops a run from another thread. Clones share one switch.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A switch that is not yet thrown.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends every run that holds this switch, within a fraction of a second.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// What a run is allowed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Allowance {
    pub time: Option<Duration>,
    /// Bytes for the whole process. By default, most of what the machine or its container allows.
    pub memory: Option<usize>,
    /// The most threads to use, or `None` for all cores.
    pub threads: Option<usize>,
    pub cancel: Cancel,
    pub observer: Option<Observer<Progress>>,
    pub on_warning: Option<Observer<Problem>>,
}

/// The time, memory and cancellation of one run. Clones share them, across threads.
#[derive(Clone)]
pub(crate) struct Budget(Arc<Share>);

/// One search's view of the run. It has cache lines of its own, as searches on other threads write theirs often.
#[repr(align(128))]
struct Share {
    run: Arc<Run>,
    gauge: Gauge,
    abandoned: AtomicBool,
    /// When the current attempt is over, in nanoseconds since the run began.
    deadline: AtomicU64,
}

struct Run {
    allowance: Allowance,
    started: Instant,
    memory: Memory,
    observer_due: Alarm,
    audit_time: AuditTime,
    /// The messages of the warnings so far.
    warned: Mutex<Vec<String>>,
}

impl Budget {
    /// Starts the clock.
    pub(crate) fn new(allowance: Allowance) -> Self {
        let memory = Memory::new(allowance.memory);
        let (observer_due, audit_time, warned) = (Alarm::at(OBSERVER_INTERVAL), AuditTime::default(), Mutex::default());
        let run = Run { allowance, started: Instant::now(), memory, observer_due, audit_time, warned };
        Self::share_of(Arc::new(run))
    }

    fn share_of(run: Arc<Run>) -> Self {
        Self(Arc::new(Share { run, gauge: Gauge::default(), abandoned: false.into(), deadline: u64::MAX.into() }))
    }

    /// The same limits, for a search that runs beside others: it has its own progress, and can be abandoned alone.
    pub(crate) fn fork(&self) -> Self {
        Self::share_of(self.0.run.clone())
    }

    /// Takes on the progress of a fork.
    pub(crate) fn follow(&self, fork: &Budget) {
        let Progress { phase, cost, states, .. } = fork.progress();
        self.enter(phase);
        self.0.gauge.set(cost, states);
    }

    /// Makes polls fail in this budget and its clones, but not in its forks or its parent.
    pub(crate) fn abandon(&self) {
        self.0.abandoned.store(true, Relaxed);
    }

    /// Runs `work`, and gives `None` if it is still polling this budget after `time`.
    pub(crate) fn attempt<T>(&self, time: Duration, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        self.0.deadline.store((self.0.run.started.elapsed() + time).as_nanos() as u64, Relaxed);
        POLLS_TO_SKIP.set(0);
        let result = work();
        self.0.deadline.store(u64::MAX, Relaxed);
        match result {
            // If the run itself was interrupted, this poll says so.
            Err(problem) if problem.kind == Kind::Interrupted => self.poll().map(|()| None),
            result => result.map(Some),
        }
    }

    /// Runs a run-time check, if checks have not had their share of the run or it is `forced`. It fails only for the
    /// fault that the check finds: a check that meets a limit is left unfinished.
    pub(crate) fn audit(&self, forced: bool, check: impl FnOnce(&Budget) -> Result<()>) -> Result<()> {
        let (run, began) = (&*self.0.run, Instant::now());
        let checked = if forced {
            check(self).map(Some)
        } else {
            let Some(time) = run.audit_time.claim(began - run.started) else { return Ok(()) };
            let fork = self.fork();
            let checked = fork.attempt(time, || check(&fork));
            run.audit_time.settle(time, began.elapsed(), matches!(checked, Ok(Some(()))));
            checked
        };
        checked.err().filter(|problem| matches!(problem.cause, Some(Cause::Fault(_)))).map_or(Ok(()), Err)
    }

    /// Fails once the run is cancelled, or out of time or memory. Call it every 10 µs to 10 ms of work.
    #[inline]
    pub(crate) fn poll(&self) -> Result<()> {
        if self.0.run.allowance.cancel.is_cancelled() || self.0.abandoned.load(Relaxed) {
            return Err(interrupted());
        }
        match POLLS_TO_SKIP.get() {
            0 => self.read_clock(),
            left => {
                POLLS_TO_SKIP.set(left - 1);
                Ok(())
            }
        }
    }

    #[cold]
    fn read_clock(&self) -> Result<()> {
        let (run, now) = (&*self.0.run, Instant::now());
        let elapsed = now - run.started;
        if let Some(limit) = run.allowance.time.filter(|&limit| elapsed >= limit) {
            return Err(out_of_time(limit));
        }
        let deadline = self.0.deadline.load(Relaxed);
        if elapsed.as_nanos() as u64 >= deadline {
            return Err(interrupted());
        }
        run.memory.check(elapsed)?;
        if let Some(observer) = &run.allowance.observer
            && run.observer_due.rings(elapsed, OBSERVER_INTERVAL)
        {
            observer.tell(&self.progress());
        }
        // An attempt may be over within microseconds, so none of its polls is skipped.
        if LAST_CLOCK.replace(Some(now)).is_some_and(|last| now - last < QUICK_SUCCESSION) && deadline == u64::MAX {
            POLLS_TO_SKIP.set(QUICK_POLLS);
        }
        Ok(())
    }

    /// The most threads that the run may use. Rayon may be used only if this is more than 1. It starts the pool, so
    /// ask only when there is work to share.
    pub(crate) fn threads(&self) -> usize {
        let threads = most_threads(self.0.run.allowance.threads);
        if threads > 1 && start_pool(rayon::ThreadPoolBuilder::new) { threads } else { 1 }
    }

    pub(crate) fn is_out_of_time(&self) -> bool {
        self.0.run.allowance.time.is_some_and(|limit| self.0.run.started.elapsed() >= limit)
    }

    /// Call before allocating and touching a large block. Fails if the process would then be over its memory.
    pub(crate) fn reserve(&self, bytes: usize) -> Result<()> {
        self.0.run.memory.reserve(bytes)
    }

    /// Whether `reserve` would succeed. For a modest size it costs nothing.
    pub(crate) fn affords(&self, bytes: usize) -> bool {
        self.0.run.memory.affords(bytes)
    }

    /// Names the phase that now runs, for whoever shows progress.
    pub(crate) fn enter(&self, phase: &'static str) {
        self.0.gauge.enter(phase);
    }

    /// Enters a phase in which nothing is proved yet.
    pub(crate) fn begin(&self, phase: &'static str) {
        self.enter(phase);
        self.0.gauge.set(0, 0);
    }

    /// Records that no solution costs less than `cost`, after `states` states. A limit's message repeats the highest.
    #[inline]
    pub(crate) fn proved(&self, cost: u64, states: u64) {
        let gauge = &self.0.gauge;
        gauge.set(cost.max(gauge.cost.load(Relaxed)), states.max(gauge.states.load(Relaxed)));
    }

    /// Tells the user of something that does not end the run, unless it was told before.
    pub(crate) fn warn(&self, mut warning: Problem) {
        let mut warned = lock(&self.0.run.warned);
        if !warned.contains(&warning.message) {
            if let Some(observer) = &self.0.run.allowance.on_warning {
                observer.tell(&warning);
            }
            warned.push(std::mem::take(&mut warning.message));
        }
    }

    pub(crate) fn progress(&self) -> Progress {
        self.0.gauge.read(self.0.run.memory.last_measured(), self.0.run.started.elapsed())
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(Allowance::default())
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.run.allowance.fmt(f)
    }
}

#[cold]
pub(crate) fn interrupted() -> Problem {
    Problem::new(Kind::Interrupted, "interrupted")
}

pub(crate) fn out_of_time(limit: Duration) -> Problem {
    Problem::limit(format!("the time limit of {} s was reached", limit.as_secs_f64()))
        .help("allow more with `--time-limit`, or make the state smaller: drop fields that don't affect later moves")
}

/// A time since the run began, at which one of the threads that ask is told to act.
pub(super) struct Alarm(AtomicU64);

impl Alarm {
    pub(super) fn at(time: Duration) -> Self {
        Self(AtomicU64::new(time.as_micros() as u64))
    }

    /// Whether the time has come. If so, it will come again after `interval`.
    pub(super) fn rings(&self, now: Duration, interval: Duration) -> bool {
        let next = |due| (now.as_micros() as u64 >= due).then_some((now + interval).as_micros() as u64);
        self.0.fetch_update(Relaxed, Relaxed, next).is_ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_failure(budget: &Budget) -> Option<Kind> {
        (0..=QUICK_POLLS).find_map(|_| budget.poll().err()).map(|problem| problem.kind)
    }

    #[test]
    fn cancelling_stops_forks_too() {
        let allowance = Allowance::default();
        let fork = Budget::new(allowance.clone()).fork();
        assert_eq!(first_failure(&fork), None);
        allowance.cancel.cancel();
        assert_eq!(first_failure(&fork), Some(Kind::Interrupted));
    }

    #[test]
    fn abandoning_a_fork_spares_its_parent() {
        let parent = Budget::default();
        let fork = parent.fork();
        fork.abandon();
        assert_eq!((first_failure(&parent), first_failure(&fork)), (None, Some(Kind::Interrupted)));
    }

    #[test]
    fn an_attempt_ends_without_ending_the_run() {
        let budget = Budget::default();
        assert_eq!(budget.attempt(Duration::ZERO, || budget.poll()), Ok(None));
        assert_eq!(first_failure(&budget), None);
    }

    #[test]
    fn no_time_is_a_limit() {
        let budget = Budget::new(Allowance { time: Some(Duration::ZERO), ..Allowance::default() });
        assert_eq!(first_failure(&budget), Some(Kind::Limit));
    }

    #[test]
    fn a_block_larger_than_the_memory_is_refused() {
        let budget = Budget::new(Allowance { memory: Some(1 << 40), ..Allowance::default() });
        assert!(budget.reserve(1 << 20).is_ok());
        assert!(!budget.affords(1 << 40));
        assert_eq!(budget.reserve(usize::MAX).unwrap_err().kind, Kind::Limit);
        assert_eq!(Budget::default().reserve(1 << 60).unwrap_err().kind, Kind::Limit);
    }
}
