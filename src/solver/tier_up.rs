//! How long the evaluator may work before compiling is due.
//!
//! Compiling costs more than most small searches and far less than any large one, and nothing tells them apart
//! beforehand. So the evaluator goes first, for as long as the last compilation took, summed over cases. Neither choice
//! can then cost much more than twice the better one. Where cases share their machine code, "compiling" is so quick
//! that the evaluator gets no turn at all. Where each needs its own, small ones are compiled more and more rarely; and
//! if they keep proving too large for the evaluator, it is the one that is tried more and more rarely.

use std::time::Duration;

/// About what a small puzzle takes to compile.
const FIRST_GUESS: Duration = Duration::from_micros(300);
/// In less time than this, the evaluator would hardly get started.
const TOO_SHORT: Duration = Duration::from_micros(20);
/// Cases may sum to at most this many compilations.
const MOST_PATIENCE: u32 = 8;
const LONGEST_BACKOFF: u32 = 32;

pub(super) struct TierUpBudget {
    compile_time: Duration,
    patience: u32,
    left: Duration,
    backoff: Backoff,
}

/// Makes tries rarer while they are in vain.
#[derive(Default)]
pub(super) struct Backoff {
    /// The chances to let pass before the next try, and how many there were after the last.
    left: u32,
    length: u32,
}

impl Backoff {
    pub(super) fn is_over(&self) -> bool {
        self.left == 0
    }

    pub(super) fn let_pass(&mut self) {
        self.left = self.left.saturating_sub(1);
    }

    pub(super) fn after_try(&mut self, in_vain: bool) {
        self.length = if in_vain { (2 * self.length + 1).min(LONGEST_BACKOFF) } else { self.length / 2 };
        self.left = if in_vain { self.length } else { 0 };
    }
}

impl Default for TierUpBudget {
    fn default() -> Self {
        Self { compile_time: FIRST_GUESS, patience: 1, left: FIRST_GUESS, backoff: Backoff::default() }
    }
}

impl TierUpBudget {
    /// The time for one piece of work, if there is enough to be worth starting.
    pub(super) fn allowance(&self) -> Option<Duration> {
        Some(self.left.min(self.compile_time)).filter(|&time| time >= TOO_SHORT && self.backoff.is_over())
    }

    pub(super) fn spend(&mut self, time: Duration, in_vain: bool) {
        self.backoff.after_try(in_vain);
        self.left = self.left.saturating_sub(time);
    }

    /// Records how long it took to get a native table, whether it was compiled or found.
    pub(super) fn renew(&mut self, compile_time: Duration) {
        self.backoff.let_pass();
        (self.compile_time, self.left) = (compile_time, compile_time * self.patience);
        self.patience = if compile_time < TOO_SHORT { 1 } else { MOST_PATIENCE.min(2 * self.patience) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CASE: Duration = Duration::from_micros(50);

    /// Of a thousand small cases, how many run on native code.
    fn compiled_cases(compile_time: impl Fn(usize) -> Duration) -> usize {
        let (mut budget, mut compiled) = (TierUpBudget::default(), 0);
        for _ in 0..1000 {
            if budget.allowance().is_some() {
                budget.spend(CASE, false);
            } else {
                budget.renew(compile_time(compiled));
                compiled += 1;
            }
        }
        compiled
    }

    #[test]
    fn small_cases_are_compiled_if_and_only_if_they_share_their_code() {
        assert!(compiled_cases(|earlier| if earlier == 0 { 20 * CASE } else { Duration::ZERO }) > 950);
        assert!(compiled_cases(|_| 20 * CASE) < 10);
    }
}
