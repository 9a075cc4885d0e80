//! The share of a run's time that goes to its run-time checks.

use std::sync::Mutex;
use std::time::Duration;

use super::lock;

/// Checks get one part in this many. Builds with debug assertions, as for tests, check far more.
const SHARE: u32 = if cfg!(debug_assertions) { 10 } else { 100 };
/// No check is begun with less time than this.
const SHORTEST: Duration = Duration::from_micros(20);

#[derive(Default)]
pub(super) struct AuditTime(Mutex<Account>);

#[derive(Default)]
struct Account {
    spent: Duration,
    /// How often a check ran out of time. Each time doubles what the next must have saved up.
    overruns: u32,
}

impl AuditTime {
    /// The time that a check may take now, if that is enough to begin one. It counts as spent until `settle`.
    pub(super) fn claim(&self, elapsed: Duration) -> Option<Duration> {
        let mut account = self.0.try_lock().ok()?;
        let saved = (elapsed / SHARE).saturating_sub(account.spent);
        (saved >= SHORTEST * (1 << account.overruns.min(20))).then(|| {
            account.spent += saved;
            saved
        })
    }

    pub(super) fn settle(&self, claimed: Duration, taken: Duration, has_finished: bool) {
        let mut account = lock(&self.0);
        account.spent = account.spent.saturating_sub(claimed) + taken;
        account.overruns += u32::from(!has_finished);
    }
}
