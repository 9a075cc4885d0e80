//! `solve verify`

use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::exit::{Ending, Verdict};
use super::files;
use super::settings::{OneCase, Settings};
use super::stdout::Stdout;
use crate::report::Count;
use crate::{Case, Error, Input, Verification};

const EXAMPLES: &str = "\
Examples:
  solve verify maze.puzzle maze.txt moves.txt
  solve maze.puzzle maze.txt --path | solve verify maze.puzzle maze.txt -

It exits with 0 if the moves are a cheapest solution, and with 1 if not.";

#[derive(Args)]
#[command(after_help = EXAMPLES, allow_missing_positional = true)]
pub(super) struct VerifyArgs {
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

pub(super) fn run(VerifyArgs { puzzle, input, moves, case, settings }: &VerifyArgs) -> Ending {
    let options = settings.start();
    let puzzle = files::open_puzzle(puzzle)?;
    puzzle.require_goal()?;
    let moves = Some(moves.as_path()).filter(|path| path.as_os_str() != "-");
    let input_is_piped = input.as_ref().is_none_or(|path| path.as_os_str() == "-");
    if moves.is_none() && input_is_piped && puzzle.input_items().is_some() {
        let error = Error::usage("the input and the moves can't both come from standard input");
        return Err(error.with_help("put one of them in a file"));
    }
    let input = settings.read_input(&puzzle, input.as_deref(), &options)?;
    let moves = Input::read(moves, &options)?;
    puzzle.with_case(input, case.number.get(), &options, |case| judge(case, moves))
}

fn judge(case: &mut Case, moves: Input) -> Ending {
    let (moves, cost) = match case.verify(moves)? {
        Verification::Solved { moves, cost } => (moves, cost),
        Verification::Unsolved(reason) => return Stdout::line(&reason).map(|()| Verdict::Failed),
    };
    writeln!(Stdout, "Solved in {}, at cost {cost}.", Count(moves, "move"))?;
    Stdout::flush()?;
    match case.least_cost()?.filter(|&least| least < cost) {
        Some(least) => writeln!(Stdout, "Not optimal: the least cost is {least}.").map(|()| Verdict::Failed),
        None => writeln!(Stdout, "Optimal.").map(|()| Verdict::Answered),
    }
}
