//! The puzzles of `puzzles/`, which `build.rs` embeds.

pub(crate) struct BuiltIn {
    pub name: &'static str,
    pub text: &'static str,
    /// An input, for `solve new`.
    pub sample: Option<&'static str>,
}

/// The built-in puzzles, in order of name.
pub(crate) const BUILT_IN: &[BuiltIn] = include!(concat!(env!("OUT_DIR"), "/puzzles.rs"));

impl BuiltIn {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        BUILT_IN.iter().find(|puzzle| puzzle.name == name)
    }
}
