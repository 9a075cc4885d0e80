//! A case to a model: chooses the encoding, and specialises the moves and the goal for the case's constants.

mod goal;
mod moves;
mod parameters;
mod passes;
mod specialise;

pub use goal::ground_goal;
pub use moves::{Grounding, ground};
pub use parameters::{Givens, Sources};
pub use specialise::Cache;
