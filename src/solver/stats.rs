//! What a search cost.

use std::fmt;
use std::time::Duration;

use serde::{Serialize, Serializer};

use crate::compile::Table;
use crate::problem::Grouped;
use crate::search;

/// How one case was solved, and what that cost. It prints as `solve --stats` does.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// The method that gave the answer.
    pub method: &'static str,
    /// Why the method that was asked for gave way, if it did.
    pub gave_way: Option<String>,
    /// The lower bounds, pruning or proof that the method had.
    pub shortcuts: Vec<&'static str>,
    /// Each method that `auto` would have tried on a search of this size, and why it could not.
    pub passed_over: Vec<String>,
    /// What ran the moves: `"evaluator"`, or `"native"` for generated code and the grid engines.
    pub engine: &'static str,
    /// The names of the fast paths that the search took.
    pub fast_paths: Vec<&'static str>,
    /// The states that were reached.
    pub stored: u64,
    /// The states whose moves were tried. The reference search does not count them.
    pub expanded: Option<u64>,
    /// The search's memory, divided by the states stored. The reference search does not measure it.
    pub bytes_per_state: Option<f64>,
    /// The threads that worked on this case.
    pub threads: usize,
    /// The time of each phase.
    pub seconds: Phases,
}

/// The time of each phase of one case.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Phases {
    /// Parsing and checking the puzzle, which is done once for all cases.
    #[serde(serialize_with = "in_seconds")]
    pub parse: Duration,
    /// Reading the case, and computing its constants.
    #[serde(serialize_with = "in_seconds")]
    pub read: Duration,
    /// Encoding the state, and compiling the moves.
    #[serde(serialize_with = "in_seconds")]
    pub compile: Duration,
    /// Searching, with any first try on the evaluator.
    #[serde(serialize_with = "in_seconds")]
    pub search: Duration,
    /// Picking the solution, and writing its labels and the output.
    #[serde(serialize_with = "in_seconds")]
    pub walk: Duration,
}

impl Stats {
    pub(super) fn record(&mut self, table: &Table, search: &search::Stats) {
        self.engine = if table.is_native() { "native" } else { "evaluator" };
        self.fast_paths = search.fast_paths.names().chain(table.fast_paths()).collect();
        (self.stored, self.expanded, self.bytes_per_state) =
            (search.stored, Some(search.expanded), Some(search.bytes_a_state()));
        self.threads = search.threads.max(1);
    }
}

fn in_seconds<S: Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(time.as_secs_f64())
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "method   {}", self.method)?;
        if !self.shortcuts.is_empty() {
            write!(f, ", with {}", self.shortcuts.join(" and "))?;
        }
        if let Some(reason) = &self.gave_way {
            write!(f, " ({reason})")?;
        }
        self.passed_over.iter().try_for_each(|reason| write!(f, "\n         not {reason}"))?;
        write!(f, "\nengine   {}", self.engine)?;
        if !self.fast_paths.is_empty() {
            write!(f, " ({})", self.fast_paths.join(", "))?;
        }
        write!(f, "\nstates   {} stored", Grouped(self.stored))?;
        if let Some((expanded, bytes)) = self.expanded.zip(self.bytes_per_state) {
            write!(f, ", {} expanded\nmemory   {bytes:.1} bytes a state", Grouped(expanded))?;
        }
        writeln!(f, "\nthreads  {}", self.threads)?;
        let Phases { parse, read, compile, search, walk } = self.seconds;
        write!(
            f,
            "time     parse {parse:.1?}, read {read:.1?}, compile {compile:.1?}, search {search:.1?}, walk {walk:.1?}"
        )
    }
}
