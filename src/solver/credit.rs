//! How long the evaluator may work before compiling is due.
//!
//! Compiling costs more than most small searches and far less than any large one, and nothing tells them apart
//! beforehand. So the evaluator goes first, for as long as the last compilation took, summed over cases. Neither choice
//! can then cost much more than twice the better one. Where cases share their machine code, "compiling" is so quick that
//! the evaluator gets no turn at all. Where each needs its own, small ones are compiled more and more rarely.

use std::time::Duration;

/// About what a small puzzle takes to compile.
const FIRST_GUESS: Duration = Duration::from_micros(300);
/// In less time than this, the evaluator would hardly get started.
const TOO_SHORT: Duration = Duration::from_micros(20);
/// Cases may sum to at most this many compilations.
const MOST_PATIENCE: u32 = 8;

pub struct Credit {
    compile_time: Duration,
    patience: u32,
    left: Duration,
}

impl Default for Credit {
    fn default() -> Self {
        Self { compile_time: FIRST_GUESS, patience: 1, left: FIRST_GUESS }
    }
}

impl Credit {
    /// The time for one piece of work, if there is enough to be worth starting.
    pub fn allowance(&self) -> Option<Duration> {
        Some(self.left.min(self.compile_time)).filter(|&time| time >= TOO_SHORT)
    }

    pub fn spend(&mut self, time: Duration) {
        self.left = self.left.saturating_sub(time);
    }

    /// Records how long it took to get a native table, whether it was compiled or found.
    pub fn renew(&mut self, compile_time: Duration) {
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
        let (mut credit, mut compiled) = (Credit::default(), 0);
        for _ in 0..1000 {
            if credit.allowance().is_some() {
                credit.spend(CASE);
            } else {
                credit.renew(compile_time(compiled));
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
