//! Plays a case by hand, with undo and optimal hints. Keys and screens are the command line's part.

mod direction;
mod game;

pub(crate) use direction::Direction;
pub(crate) use game::{Command, Game, Offer};

pub(crate) use crate::eval::frame_diff::FrameDiff;
pub(crate) use crate::eval::glyphs::{Glyph, Role};

use super::Case;
use crate::limits::{Allowance, Budget, Cancel};
use crate::report::Error;
use crate::solver::Job;

impl<'a> Case<'a> {
    pub(crate) fn play(&self) -> Result<Game<'a>, Error> {
        Game::new(&self.job, self.rules()).map_err(self.locate)
    }

    /// Each command has the whole time limit, and `cancel` stops that command alone.
    pub(crate) fn obey(&mut self, game: &mut Game, command: Command, cancel: Cancel) -> Result<(), Error> {
        let budget = &Budget::new(Allowance { cancel, ..self.options.allowance.clone() });
        game.obey(command, self.solver, &Job { budget, ..self.job }).map_err(self.locate)
    }
}
