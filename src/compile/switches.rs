//! How a case is to be compiled.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Engine {
    /// Decodes each state, runs the moves on the evaluator, and encodes what they give.
    Evaluator,
    /// Machine code, as far as the puzzle and the host allow.
    Native,
}

/// Lets tests do without each of the compiler's fast paths, or take it however little it pays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Switches {
    /// Whether to look up which operators apply, in place of testing each move. `None` where it pays.
    pub dispatch: Option<bool>,
    /// Whether to split a move whose `if` has a costly side. `None` where it pays.
    pub fork: Option<bool>,
    /// Keep every loop a loop, however short.
    pub roll: bool,
    pub without_invariants: bool,
    /// The most values of a variable whose functions become tables.
    pub most_tabled: Option<u64>,
    /// Whether cases share a template from the first on. `None` where it pays.
    pub template: Option<bool>,
    /// Act as on a host that Cranelift does not support.
    pub without_machine_code: bool,
}
