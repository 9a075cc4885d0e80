//! How the caller wants a case solved.

use crate::compile::{Engine, Switches};
use crate::limits::most_threads;
use crate::search::{FastPaths, lattice};

/// A way to search. All methods give the same cost, solution and error; one that can't apply gives way to `Bfs`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Method {
    /// Whichever suits the puzzle
    #[default]
    Auto,
    /// Forward from the start, cheapest first
    Bfs,
    /// From the start and the goal at once
    Bidirectional,
    /// Forward, guided by lower bounds derived from the puzzle
    Guided,
    /// A plain and slow search, with nothing compiled
    Reference,
}

impl Method {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Bfs => "bfs",
            Self::Bidirectional => "bidirectional",
            Self::Guided => "guided",
            Self::Reference => "reference",
        }
    }
}

/// Users set the method and the threads. The rest lets tests reach each engine and fast path on a small puzzle.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Plan {
    pub method: Method,
    /// The most threads to use, or `None` for all cores.
    pub threads: Option<usize>,
    /// Use this engine, whatever the size of the search.
    pub engine: Option<Engine>,
    /// Take each fast path as early as possible, and not only once it pays.
    pub eager: bool,
    /// The search's fast paths to do without.
    pub forbidden: FastPaths,
    pub switches: Switches,
    pub without_lattice: bool,
    /// The only engine that a lattice may use.
    pub lattice_engine: Option<lattice::Kind>,
}

impl Plan {
    pub(crate) fn threads(&self) -> usize {
        most_threads(self.threads)
    }
}
