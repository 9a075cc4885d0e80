//! Keeps the whole process within a number of bytes.
//!
//! What counts is the resident size that the system reports, so no allocation escapes. Asking takes a fraction of a
//! millisecond, so between measurements large blocks are added to the last figure, and short runs never ask at all.
//! Under a `ulimit`, what is mapped counts too.

use std::fmt;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::budget::Alarm;
use super::system::{self, Ulimits};
use crate::problem::{Bytes, Cause, Problem, Result};

/// Any machine is taken to have this much, so that a small run need not find out how much it has.
const SURELY_AVAILABLE: usize = 48 << 20;
/// No process fills memory faster than this many bytes a second, which says how soon to measure again.
const FASTEST_GROWTH: f64 = 4e9;
const SHORTEST_INTERVAL: Duration = Duration::from_millis(1);
const LONGEST_INTERVAL: Duration = Duration::from_millis(200);

const SMALLER_STATE: &str = "make the state smaller: give each field a domain, drop fields that don't affect later \
                             moves, and put interchangeable pieces in an `unordered` array";

pub(super) struct Memory {
    limit: OnceLock<usize>,
    ulimits: Ulimits,
    measured: AtomicUsize,
    /// The last measurement, plus what was reserved since.
    estimate: AtomicUsize,
    /// How far the estimate may rise, as of the last measurement.
    ceiling: AtomicUsize,
    measurement_due: Alarm,
}

impl Memory {
    pub(super) fn new(limit: Option<usize>) -> Self {
        let ulimits = Ulimits::get();
        // Much of a `ulimit` may be taken already, by the program's code and its stacks.
        let ceiling = limit.unwrap_or(SURELY_AVAILABLE).min(ulimits.least().map_or(usize::MAX, |least| least / 8));
        Self {
            limit: limit.map_or_else(OnceLock::new, OnceLock::from),
            ulimits,
            measured: AtomicUsize::new(0),
            estimate: AtomicUsize::new(0),
            ceiling: AtomicUsize::new(ceiling),
            measurement_due: Alarm::at(time_to_fill(ceiling.min(SURELY_AVAILABLE))),
        }
    }

    /// Fails if the process is over its limit. It measures only when that could have happened.
    pub(super) fn check(&self, now: Duration) -> Result<()> {
        let ceiling = self.ceiling.load(Relaxed);
        let spare = ceiling.saturating_sub(self.estimate.load(Relaxed));
        let overdue = self.last_measured() > 0 && self.last_measured() >= ceiling;
        if (overdue || self.measurement_due.rings(now, time_to_fill(spare))) && self.spare() == 0 {
            return Err(self.exhausted());
        }
        Ok(())
    }

    pub(super) fn affords(&self, bytes: usize) -> bool {
        self.estimate.load(Relaxed).saturating_add(bytes) <= self.ceiling.load(Relaxed) || bytes <= self.spare()
    }

    pub(super) fn reserve(&self, bytes: usize) -> Result<()> {
        if !self.affords(bytes) {
            return Err(self.exhausted());
        }
        self.estimate.fetch_add(bytes, Relaxed);
        Ok(())
    }

    fn spare(&self) -> usize {
        let resident = system::resident().unwrap_or(0);
        let ceiling = self.limit().min(self.ulimits.room().map_or(usize::MAX, |room| resident + room));
        self.measured.store(resident, Relaxed);
        self.estimate.store(resident, Relaxed);
        self.ceiling.store(ceiling, Relaxed);
        ceiling.saturating_sub(resident)
    }

    pub(super) fn last_measured(&self) -> usize {
        self.measured.load(Relaxed)
    }

    fn limit(&self) -> usize {
        *self.limit.get_or_init(|| default_limit().unwrap_or(usize::MAX))
    }

    fn exhausted(&self) -> Problem {
        if self.ceiling.load(Relaxed) < self.limit() {
            return refused();
        }
        Problem::limit(format!("the memory limit of {} was reached", Bytes(self.limit())))
            .help(format!("allow more with `--memory`, or {SMALLER_STATE}"))
            .caused_by(Cause::Memory)
    }
}

/// The words for memory that the system would not give. Writing them allocates nothing.
pub(crate) struct Refusal(pub Ulimits);

impl Refusal {
    pub(crate) fn help(&self) -> impl fmt::Display {
        let cure = if self.0.least().is_some() { "allow more with `ulimit`" } else { "close other programs" };
        fmt::from_fn(move |f| write!(f, "{cure}, or {SMALLER_STATE}"))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.least() {
            Some(limit) => write!(f, "the memory limit of {} was reached", Bytes(limit)),
            None => write!(f, "the memory limit of the system was reached"),
        }
    }
}

pub(super) fn refused() -> Problem {
    let refusal = Refusal(Ulimits::get());
    Problem::limit(refusal.to_string()).help(refusal.help().to_string()).caused_by(Cause::Memory)
}

fn time_to_fill(bytes: usize) -> Duration {
    Duration::from_secs_f64(bytes as f64 / FASTEST_GROWTH).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL)
}

/// Four fifths of what this process could have: the rest covers growth between two measurements.
fn default_limit() -> Option<usize> {
    let free = system::available()? + system::resident()? as u64;
    Some(usize::try_from(free / 5 * 4).unwrap_or(usize::MAX).max(SURELY_AVAILABLE))
}
