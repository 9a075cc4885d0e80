//! Internal faults: what the run-time checks report when two engines disagree.

use super::{Cause, Problem};

/// The part of `solve` that an internal fault is blamed on. A search can do without each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suspect {
    /// A method other than `bfs`, or a proof or pruning that the analysis derived.
    Shortcuts,
    GridEngines,
    /// Native code, the encoding that it inferred, and the fast paths of the search.
    Compiler,
}

impl Problem {
    pub fn fault(suspect: Suspect, what: &str) -> Self {
        Self::limit(format!("internal fault: {what}")).caused_by(Cause::Fault(suspect))
    }
}

impl Suspect {
    /// A run-time check: unless `holds`, this part has the fault that `what` describes.
    pub fn unless(self, holds: bool, what: &str) -> Result<(), Problem> {
        if holds { Ok(()) } else { Err(Problem::fault(self, what)) }
    }
}

/// Bugs that tests plant, to show that the run-time checks find them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bug {
    MiscompiledMove,
    MissingGridStep,
    UnlawfulGoal,
    MissingInverse,
    ExtraInverse,
    FalseMeeting,
    Overestimate,
    LiveDeadCell,
    FalseParity,
}

#[cfg(test)]
thread_local! {
    pub static PLANTED: std::cell::Cell<Option<Bug>> = const { std::cell::Cell::new(None) };
}

impl Bug {
    /// The bug that a test has planted on this thread. Outside tests there is never one.
    #[inline]
    pub(crate) fn planted() -> Option<Self> {
        #[cfg(test)]
        return PLANTED.get();
        #[cfg(not(test))]
        None
    }

    #[inline]
    pub(crate) fn is_planted(self) -> bool {
        Self::planted() == Some(self)
    }
}
