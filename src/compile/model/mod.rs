//! What grounding a case gives: plain data that never changes, and that every later pass reads.

mod choice;
mod goal;
mod invariants;
mod moves;
mod outline;

pub use choice::{Argument, Choice};
pub use goal::{Goal, GoalPattern, GoalTest};
pub use invariants::{Invariants, contents_of};
pub use moves::{Field, Model, Moves};
pub use outline::{Outline, Size};
