//! The number of states at each distance, as a table with a histogram.

use std::fmt::Write;

use crate::problem::{Count, Grouped};
use crate::solver::Level;

/// Bars are scaled to the widest level, so rows are held back for them. With more rows than this, they are not.
const MOST_ROWS_WITH_BARS: usize = 500;
const LONGEST_BAR: u128 = 40;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

/// Takes levels one by one, and gives text as soon as it can.
#[derive(Default)]
pub(crate) struct CensusTable {
    held: Vec<Level>,
    rows: usize,
    total: Level,
}

impl CensusTable {
    pub(crate) fn add(&mut self, level: Level) -> String {
        self.total.absorb(level);
        self.held.push(level);
        self.rows += 1;
        if self.rows > MOST_ROWS_WITH_BARS { self.release(None) } else { String::new() }
    }

    /// The rows that are left, and the totals.
    pub(crate) fn finish(mut self, is_whole: bool) -> String {
        let rows = self.release(self.held.iter().map(|level| level.states).max());
        let Level { distance, states, goals, dead_ends } = self.total;
        let (states, goals, dead_ends) = (Count(states, "state"), Count(goals, "goal"), Count(dead_ends, "dead end"));
        match (self.rows, is_whole) {
            (0, true) => "0 states: no start is legal\n".into(),
            (0, false) => String::new(),
            (_, true) => format!("{rows}\n{states}, the farthest at distance {distance}; {goals}, {dead_ends}\n"),
            (_, false) => format!("{rows}\n{states} up to distance {distance}; {goals}, {dead_ends}\n"),
        }
    }

    fn release(&mut self, widest: Option<u64>) -> String {
        let mut text = String::new();
        if self.held.len() == self.rows {
            text += "distance         states\n";
        }
        for Level { distance, states, .. } in self.held.drain(..) {
            let bar = widest.map(|widest| bar(states, widest)).unwrap_or_default();
            writeln!(text, "{distance:>8} {:>14}{bar}", Grouped(states).to_string())
                .expect("a string accepts every write");
        }
        text
    }
}

fn bar(states: u64, widest: u64) -> String {
    let eighths = (u128::from(states) * LONGEST_BAR * 8).div_ceil(widest.into()) as usize;
    format!("  {}{}", "█".repeat(eighths / 8), EIGHTHS[eighths % 8])
}
