//! `solve play`
//!
//! The game runs on this thread, hints included. Another reads the keys, so that Esc can cancel whatever is running.

mod direction;
mod game;
mod keys;
mod screen;
mod terminal;
#[cfg(test)]
mod tests;

use std::io::{self, IsTerminal};

use clap::Args;

use super::exit::{Ending, Verdict};
use super::one_case::OneCase;
use super::settings::{Settings, Subject};
use crate::limits::{Allowance, Budget};
use crate::problem::{Problem, Result};
use crate::report::Rules;
use crate::solver::{Job, Solver};
use game::Game;
use keys::Command;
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
pub(super) struct Arguments {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    case: OneCase,
    #[command(flatten)]
    settings: Settings,
}

pub(super) fn run(Arguments { subject, case, settings }: &Arguments) -> Ending {
    let (puzzle, options) = (subject.open_puzzle()?, settings.options());
    if !io::stdout().is_terminal() {
        let problem = Problem::usage("`solve play` needs a terminal, but its output is redirected");
        return Err(problem.help("to see a solution without one, use `--show` or `--html FILE`").into());
    }
    let input = settings.read_input(&puzzle, subject.input.as_deref(), &options)?;
    let rules = Rules { program: puzzle.program(), text: puzzle.text() };
    case.run(&puzzle, &input, &options, |solver, job| play(solver, job, rules, puzzle.name(), &options.allowance))?;
    Ok(Verdict::Answered)
}

fn play(solver: &mut Solver, job: &Job, rules: Rules, title: &str, allowance: &Allowance) -> Result<()> {
    let mut game = Game::new(job, rules)?;
    let mut terminal = Terminal::take()?;
    let keys = keys::listen()?;
    loop {
        terminal.draw(|frame| screen::draw(frame, title, &game))?;
        let Ok((command, cancel)) = keys.recv() else { return Err(Problem::usage("can't read the keyboard")) };
        if command == Command::Quit {
            return Ok(());
        }
        if command == Command::Hint {
            game.message = "Searching… Esc cancels.".into();
            terminal.draw(|frame| screen::draw(frame, title, &game))?;
        }
        let budget = Budget::new(Allowance { cancel, ..allowance.clone() });
        game.obey(command, solver, &Job { budget: &budget, ..*job })?;
    }
}
