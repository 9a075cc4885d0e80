//! `solve verify`

use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::exit::{Ending, Verdict};
use super::files;
use super::one_case::OneCase;
use super::settings::Settings;
use super::stdout::Stdout;
use crate::input::Text;
use crate::problem::{Count, Origin, Problem, Result};
use crate::report::{self, Rules};
use crate::solver::follow::{Followed, Snag, follow};
use crate::solver::{Job, Solver};
use crate::{Answer, Puzzle};

const EXAMPLES: &str = "\
Examples:
  solve verify maze.puzzle maze.txt moves.txt
  solve maze.puzzle maze.txt --path | solve verify maze.puzzle maze.txt -

It exits with 0 if the moves are a cheapest solution, and with 1 if not.";

#[derive(Args)]
#[command(after_help = EXAMPLES, allow_missing_positional = true)]
pub(super) struct Arguments {
    /// A .puzzle file, or the name of a built-in puzzle
    #[arg(value_hint = ValueHint::FilePath)]
    puzzle: PathBuf,
    /// The input file [default: standard input]
    #[arg(value_hint = ValueHint::FilePath)]
    input: Option<PathBuf>,
    /// A file of labels, one a line, as `--path` prints them; `-` is standard input
    #[arg(value_hint = ValueHint::FilePath)]
    moves: PathBuf,
    #[command(flatten)]
    case: OneCase,
    #[command(flatten)]
    settings: Settings,
}

pub(super) fn run(Arguments { puzzle, input, moves, case, settings }: &Arguments) -> Ending {
    let options = settings.start();
    let puzzle = files::open_puzzle(puzzle)?;
    puzzle.require_goal()?;
    let moves = Some(moves.as_path()).filter(|path| path.as_os_str() != "-");
    let input_is_piped = input.as_ref().is_none_or(|path| path.as_os_str() == "-");
    if moves.is_none() && input_is_piped && crate::input::is_read(puzzle.program()) {
        let problem = Problem::usage("the input and the moves can't both come from standard input");
        return Err(problem.help("put one of them in a file").into());
    }
    let input = settings.read_input(&puzzle, input.as_deref(), &options)?;
    let text = Text::read(moves, &options.budget())?;
    let not_text = |_| Problem::usage("the moves are not text").help("save them as UTF-8, one label a line");
    text.verify(Origin::Input).map_err(not_text)?;
    let labels: Vec<_> = text.lines().map(str::trim).collect();
    case.run(&puzzle, &input, &options, |solver, job| judge(&puzzle, solver, job, &labels))
}

fn judge(puzzle: &Puzzle, solver: &mut Solver, job: &Job, lines: &[&str]) -> Result<Verdict> {
    let (mut followed, mut skipped, mut least) = (follow(job, lines)?, 0, None);
    // `--path` prints the puzzle's output before the labels. Only solving tells what that is, so it must be likely.
    let may_begin_with_output = match followed {
        Followed::Solved(_) | Followed::NoStart => false,
        Followed::Stuck(0, _, Snag::Unknown(_) | Snag::PastGoal) => true,
        _ => !lines.is_empty() && matches!(follow(job, &lines[1..]), Ok(Followed::Solved(_))),
    };
    if may_begin_with_output {
        let answer = Answer::find(puzzle, solver, job, false)?;
        let output: Vec<_> = answer.output().lines().map(str::trim).collect();
        if lines.starts_with(&output) {
            (followed, skipped) = (follow(job, &lines[output.len()..])?, output.len());
        }
        least = answer.cost();
    }
    let Followed::Solved(route) = followed else {
        let rules = Rules { program: puzzle.program(), text: puzzle.text() };
        Stdout.line(&report::not_a_solution(job, rules, &followed, lines, skipped)?)?;
        return Ok(Verdict::Failed);
    };
    writeln!(Stdout, "Solved in {}, at cost {}.", Count(route.moves, "move"), route.cost)?;
    if least.is_none() {
        Stdout.flush()?;
        least = solver.solve(job, false)?.cost;
    }
    match least.filter(|&least| least < route.cost) {
        Some(least) => writeln!(Stdout, "Not optimal: the least cost is {least}.").map(|()| Verdict::Failed),
        None => writeln!(Stdout, "Optimal.").map(|()| Verdict::Answered),
    }
}
