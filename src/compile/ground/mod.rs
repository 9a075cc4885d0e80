//! A case to a model: chooses the encoding, and specialises the moves and the goal for the case's constants.

mod goal;
mod moves;
mod parameters;
mod passes;
mod specialise;

pub(super) use goal::ground_goal;
pub(super) use moves::ground;
pub(super) use parameters::{ParameterExprs, TemplateParameters};
pub(super) use specialise::{Cache, Grounding};
