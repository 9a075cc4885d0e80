//! A line of progress, on a terminal, for runs that last.

use std::io::{self, Write};
use std::sync::OnceLock;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::Progress;
use crate::report::{Bytes, Count, Grouped};

const PATIENCE: Duration = Duration::from_millis(500);

/// indicatif hides the bar when standard error is no terminal.
static BAR: OnceLock<ProgressBar> = OnceLock::new();

pub(super) fn show(progress: &Progress) {
    if progress.elapsed >= PATIENCE {
        let style = || ProgressStyle::with_template("{spinner} {wide_msg}").expect("the template is valid");
        let bar = BAR.get_or_init(|| ProgressBar::new_spinner().with_style(style()));
        if !bar.is_finished() {
            bar.set_position(progress.states);
            bar.set_message(describe(progress, bar.per_sec() as u64));
            return_cursor(bar);
        }
    }
}

/// indicatif leaves the cursor at the margin, where an echoed `^C` would move it off the line that is to be cleared.
fn return_cursor(bar: &ProgressBar) {
    if !bar.is_hidden() && !bar.is_finished() {
        io::stderr().write_all(b"\r").ok();
    }
}

fn describe(&Progress { phase, cost, states, memory, elapsed }: &Progress, rate: u64) -> String {
    let search = match states {
        0 => String::new(),
        _ => format!("cost {}, {}, {}/s, ", Grouped(cost), Count(states, "state"), Grouped(rate)),
    };
    format!("{phase}: {search}{}, {} s", Bytes(memory), elapsed.as_secs())
}

/// Takes the line away while `write` writes to the terminal.
pub(super) fn suspend<T>(write: impl FnOnce() -> T) -> T {
    match BAR.get() {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// Takes the line away for good.
pub(super) fn clear() {
    BAR.get_or_init(ProgressBar::hidden).finish_and_clear();
}
