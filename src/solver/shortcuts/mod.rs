//! The exact shortcuts of one search: when each is derived, and what is said about them.

mod earn;
mod heuristics;
mod pattern_cache;
mod report;

pub(super) use earn::{Earned, Shortcuts};
pub(super) use pattern_cache::PatternCache;
pub(super) use report::describe;
