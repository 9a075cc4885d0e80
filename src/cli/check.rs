//! `solve check`

use clap::Args;

use super::exit::{Ending, Verdict};
use super::settings::{Settings, Subject};
use super::stderr;
use super::stdout::Stdout;
use crate::Error;
use crate::report::{Count, printable};

#[derive(Args)]
#[command(after_help = "Examples:\n  solve check maze.puzzle\n  solve check maze.puzzle maze/sample.in")]
#[command(mut_arg("input", |it| it.help("An input file, or - for standard input: show how its first case is read and compiled")))]
pub(super) struct CheckArgs {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    settings: Settings,
}

pub(super) fn run(CheckArgs { subject, settings }: &CheckArgs) -> Ending {
    let options = settings.start();
    let puzzle = subject.open_puzzle()?;
    let mut warnings = puzzle.warnings().to_vec();
    let mut cases = 0;
    // A puzzle with no input can be started and compiled as it is.
    let can_start = subject.input.is_some() || puzzle.input_items().is_none();
    let check_cases = || {
        let input = settings.read_input(&puzzle, subject.input.as_deref(), &options)?;
        puzzle.each_case(input, &options, |case| {
            cases += 1;
            if cases > 1 {
                return case.starts().map(drop);
            }
            let description = case.describe()?;
            if subject.input.is_some() {
                writeln!(Stdout, "{}\n", description.text)?;
            }
            warnings.extend(description.warnings);
            Ok::<_, Error>(())
        })
    };
    let checked = can_start.then(check_cases).transpose();
    let count = warnings.len() as u64;
    if !warnings.is_empty() {
        stderr::report(warnings.remove(0).with_others(warnings));
    }
    checked?;

    write!(Stdout, "{}: no errors", printable(puzzle.name()))?;
    if count > 0 {
        write!(Stdout, ", {}", Count(count, "warning"))?;
    }
    if subject.input.is_some() && puzzle.input_items().is_some() {
        write!(Stdout, "; the input has {}", Count(cases, "case"))?;
    }
    writeln!(Stdout)?;
    Ok(Verdict::Answered)
}
