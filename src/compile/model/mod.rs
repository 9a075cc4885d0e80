//! What grounding a case gives: plain data that never changes, and that every later pass reads.

mod choice;
mod goal;
mod invariants;
mod moves;
mod outline;

pub(super) use choice::{Argument, Choice};
pub(super) use goal::{Goal, GoalPattern, GoalTest};
pub(super) use invariants::{Invariants, contents_of};
pub(crate) use moves::{Field, Model, Moves};
pub(crate) use outline::{Outline, Size};
