//! States as text.

use super::printable;
use crate::eval::{Machine, State};
use crate::problem::Result;

/// The puzzle's drawing of a state, or else its fields. It has no control characters, and no last newline.
pub(crate) fn picture(machine: &mut Machine, state: &State) -> Result<String> {
    Ok(printable(machine.draw(state)?.trim_end_matches('\n')).into_owned())
}
