//! Keeps the whole process within a number of bytes.
//!
//! What counts is the resident size that the system reports, so no allocation escapes. Asking takes a fraction of a
//! millisecond, so between measurements large blocks are added to the last figure, and short runs never ask at all.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use sysinfo::{MemoryRefreshKind, Process, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};

use super::budget::Alarm;
use crate::problem::{Bytes, Cause, Problem, Result};

/// Any machine is taken to have this much, so that a small run need not find out how much it has.
const SURELY_AVAILABLE: usize = 48 << 20;
/// No process fills memory faster than this many bytes a second, which says how soon to measure again.
const FASTEST_GROWTH: f64 = 4e9;
const SHORTEST_INTERVAL: Duration = Duration::from_millis(1);
const LONGEST_INTERVAL: Duration = Duration::from_millis(200);

pub struct Memory {
    limit: OnceLock<usize>,
    measured: AtomicUsize,
    /// The last measurement, plus what was reserved since.
    estimate: AtomicUsize,
    measurement_due: Alarm,
}

impl Memory {
    pub fn new(limit: Option<usize>) -> Self {
        Self {
            limit: limit.map_or_else(OnceLock::new, OnceLock::from),
            measured: AtomicUsize::new(0),
            estimate: AtomicUsize::new(0),
            measurement_due: Alarm::at(time_to_fill(limit.unwrap_or(SURELY_AVAILABLE).min(SURELY_AVAILABLE))),
        }
    }

    /// Fails if the process is over its limit. It measures only when that could have happened.
    pub fn check(&self, now: Duration) -> Result<()> {
        let spare = self.known_limit().saturating_sub(self.estimate.load(Relaxed));
        let overdue = self.last_measured() > self.known_limit();
        if (overdue || self.measurement_due.rings(now, time_to_fill(spare))) && self.spare() == 0 {
            return Err(self.exhausted());
        }
        Ok(())
    }

    pub fn affords(&self, bytes: usize) -> bool {
        self.estimate.load(Relaxed).saturating_add(bytes) <= self.known_limit() || bytes <= self.spare()
    }

    pub fn reserve(&self, bytes: usize) -> Result<()> {
        if !self.affords(bytes) {
            return Err(self.exhausted());
        }
        self.estimate.fetch_add(bytes, Relaxed);
        Ok(())
    }

    fn spare(&self) -> usize {
        let resident = with_own_process(|process| process.memory() as usize).unwrap_or(0);
        self.measured.store(resident, Relaxed);
        self.estimate.store(resident, Relaxed);
        self.limit().saturating_sub(resident)
    }

    pub fn last_measured(&self) -> usize {
        self.measured.load(Relaxed)
    }

    fn known_limit(&self) -> usize {
        self.limit.get().copied().unwrap_or(SURELY_AVAILABLE)
    }

    fn limit(&self) -> usize {
        *self.limit.get_or_init(|| default_limit().unwrap_or(usize::MAX))
    }

    fn exhausted(&self) -> Problem {
        Problem::limit(format!("the memory limit of {} was reached", Bytes(self.limit())))
            .help(
                "allow more with `--memory`, or make the state smaller: give each field a domain, drop fields that \
             don't affect later moves, and put interchangeable pieces in an `unordered` array",
            )
            .caused_by(Cause::Memory)
    }
}

fn time_to_fill(bytes: usize) -> Duration {
    Duration::from_secs_f64(bytes as f64 / FASTEST_GROWTH).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL)
}

/// Four fifths of what this process could have: the rest covers growth between two measurements.
fn default_limit() -> Option<usize> {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram())).ok()?;
    let free = with_own_process(|process| {
        let in_container = process.cgroup_limits().map(|group| group.total_memory.saturating_sub(group.rss));
        system.available_memory().min(in_container.unwrap_or(u64::MAX)) + process.memory()
    })?;
    Some(usize::try_from(free / 5 * 4).unwrap_or(usize::MAX).max(SURELY_AVAILABLE))
}

fn with_own_process<T>(read: impl FnOnce(&Process) -> T) -> Option<T> {
    let (mut system, pid) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    let memory_only = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory_only);
    system.process(pid).map(read)
}
