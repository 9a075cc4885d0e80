//! `solve play`
//!
//! The game runs on this thread, hints included. Another reads the keys, so that Esc can cancel whatever is running.

mod keys;
mod screen;
mod terminal;
#[cfg(test)]
mod tests;

use std::io::{self, IsTerminal};

use clap::Args;

use super::exit::{Ending, Verdict};
use super::settings::{OneCase, Settings, Subject};
use crate::api::play::Command;
use crate::{Case, Error};
use terminal::Terminal;

const KEYS: &str = "\
Keys:
  arrows      Make the move in that direction, or choose among several
  Tab, j, k   Choose a move; Enter makes it, and so do 1 to 9
  u, r        Undo; restart
  s           Begin from the next start, if there are several
  h           Hint: the next move of a cheapest solution. Esc cancels it.
  q           Quit

The time limit applies to each hint.";

#[derive(Args)]
#[command(after_help = KEYS)]
pub(super) struct PlayArgs {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    case: OneCase,
    #[command(flatten)]
    settings: Settings,
}

pub(super) fn run(PlayArgs { subject, case, settings }: &PlayArgs) -> Ending {
    let (puzzle, options) = (subject.open_puzzle()?, settings.options());
    if !io::stdout().is_terminal() {
        let error = Error::usage("`solve play` needs a terminal, but its output is redirected");
        return Err(error.with_help("to see a solution without one, use `--show` or `--html FILE`"));
    }
    let input = settings.read_input(&puzzle, subject.input.as_deref(), &options)?;
    puzzle.with_case(input, case.number.get(), &options, |case| play(case, puzzle.name()))
}

fn play(case: &mut Case, title: &str) -> Ending {
    let mut game = case.play()?;
    let mut terminal = Terminal::take()?;
    let keys = keys::listen()?;
    loop {
        terminal.draw(|frame| screen::draw(frame, title, &game))?;
        let (command, cancel) = keys.recv().map_err(|_| Error::usage("can't read the keyboard"))?;
        if command == Command::Quit {
            return Ok(Verdict::Answered);
        }
        if command == Command::Hint {
            game.message = "Searching… Esc cancels.".into();
            terminal.draw(|frame| screen::draw(frame, title, &game))?;
        }
        case.obey(&mut game, command, cancel)?;
    }
}
