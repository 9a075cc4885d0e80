//! The `solve` command: one file a subcommand, and a few for what they share.

mod check;
mod completions;
mod exit;
mod explore;
mod files;
mod fmt;
mod list;
mod lsp;
mod new;
mod out_of_memory;
mod page;
mod play;
mod progress;
mod save;
mod settings;
#[cfg(unix)]
mod signals;
mod solve;
mod stderr;
mod stdout;
mod test;
mod verify;

use std::ffi::OsString;
use std::path::Path;

use clap::error::ErrorKind;
use clap::{Parser, Subcommand};

use exit::{Ending, exit};
pub use out_of_memory::Allocator;

const EXAMPLES: &str = "\
Examples:
  solve list                            See the built-in puzzles
  echo 4 3 5 | solve jugs --path        Solve one, and print the moves
  solve new maze                        Start your own: maze.puzzle, with a test case
  solve maze.puzzle maze/sample.in      Solve it; add --show to see each step
  solve check maze.puzzle               Look for mistakes without solving
  solve test maze.puzzle                Compare every case in maze/ with its answer
  echo 3 5 | solve explore hanoi        Count the states at each distance

Exit codes:
  0 answered, even with \"no solution\"   1 a difference was found   2 wrong usage
  3 error in the puzzle   4 error in the input   5 a limit was reached   130 interrupted";

/// Finds the cheapest solution of a puzzle that a .puzzle file describes.
#[derive(Parser)]
#[command(name = "solve", version, after_help = EXAMPLES, arg_required_else_help = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    solve: solve::SolveArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Report errors and warnings; with an input, show how it is read and compiled
    Check(check::CheckArgs),
    /// Count the reachable states at each distance, ignoring the goal
    Explore(explore::ExploreArgs),
    /// Check a route of your own: is it legal, a solution, and optimal?
    Verify(verify::VerifyArgs),
    /// Play in the terminal, with undo and an optimal hint
    Play(play::PlayArgs),
    /// Compare each CASE.in in a folder with its CASE.out
    Test(test::TestArgs),
    /// List the built-in puzzles
    List,
    /// Write a starter puzzle, with a test case
    New(new::NewArgs),
    /// Lay out puzzle files in the standard style
    Fmt(fmt::FmtArgs),
    /// Serve an editor: errors as you type, hover, completion and more
    Lsp(lsp::LspArgs),
    /// Print a script that completes commands and options in a shell
    Completions(completions::CompletionsArgs),
}

/// Runs the command line, and exits.
pub fn main() -> ! {
    // Standard output allocates when it is first used, which may be when memory has run out.
    let _ = std::io::stdout();
    out_of_memory::guard(|| exit(run(Cli::try_parse().unwrap_or_else(|error| refuse(&error)))))
}

fn run(cli: Cli) -> Ending {
    match cli.command {
        None => solve::run(&cli.solve),
        Some(Command::Check(arguments)) => check::run(&arguments),
        Some(Command::Explore(arguments)) => explore::run(&arguments),
        Some(Command::Verify(arguments)) => verify::run(&arguments),
        Some(Command::Play(arguments)) => play::run(&arguments),
        Some(Command::Test(arguments)) => test::run(&arguments),
        Some(Command::List) => list::run(),
        Some(Command::New(arguments)) => new::run(&arguments),
        Some(Command::Fmt(arguments)) => fmt::run(&arguments),
        Some(Command::Lsp(_)) => lsp::run(),
        Some(Command::Completions(arguments)) => completions::run(&arguments),
    }
}

/// clap takes a misspelt or misplaced subcommand for the puzzle, and then complains of the arguments after it.
fn refuse(error: &clap::Error) -> ! {
    let is_command = |word: &str| files::nearest_command(word).is_some() && !files::is_file(Path::new(word));
    let first_word = std::env::args_os().skip(1).flat_map(OsString::into_string).find(|word| !word.starts_with('-'));
    let is_in_place =
        |word: &str| std::env::args_os().nth(1).is_some_and(|first| first == word) && Command::has_subcommand(word);
    match (error.kind(), first_word) {
        (ErrorKind::UnknownArgument | ErrorKind::ArgumentConflict, Some(word))
            if is_command(&word) && !is_in_place(&word) =>
        {
            exit(Err(files::no_such_puzzle(Path::new(&word))))
        }
        _ => error.exit(),
    }
}
