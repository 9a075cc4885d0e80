//! `solve check`

use clap::Args;

use super::exit::{Ending, Verdict};
use super::settings::{Settings, Subject};
use super::stderr;
use super::stdout::Stdout;
use crate::check::tree::{Constant, Step};
use crate::eval::describe_state;
use crate::problem::{Count, Kind, Result};
use crate::report::{Source, printable};
use crate::solver::Job;
use crate::value::{Type, Value};
use crate::{Error, input};

/// A grid with no more cells than this is shown whole, in rows.
const LARGEST_GRID_SHOWN: usize = 2500;

#[derive(Args)]
#[command(after_help = "Examples:\n  solve check maze.puzzle\n  solve check maze.puzzle maze/sample.in")]
#[command(mut_arg("input", |it| it.help("An input file, or - for standard input: show how its first case is read and compiled")))]
pub(super) struct Arguments {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    settings: Settings,
}

pub(super) fn run(Arguments { subject, settings }: &Arguments) -> Ending {
    let options = settings.start();
    let puzzle = subject.open_puzzle()?;
    let mut warnings = puzzle.warnings().to_vec();
    let mut cases = 0;
    // A puzzle with no input can be started and compiled as it is.
    let can_start = subject.input.is_some() || !input::is_read(puzzle.program());
    let check_cases = || {
        let input = settings.read_input(&puzzle, subject.input.as_deref(), &options)?;
        puzzle.in_turn(&input, &options, |solver, job| {
            cases += 1;
            let starts = describe_starts(job)?;
            if cases == 1 {
                let (table, uncompiled) = solver.describe(job)?;
                if subject.input.is_some() {
                    let values = section("Values", &describe_values(job));
                    writeln!(Stdout, "{}", printable(&format!("{values}{starts}{}\n", table.trim_end())))?;
                }
                warnings.extend(uncompiled.into_iter().map(|mut problem| {
                    problem.kind = Kind::Warning;
                    Error::new(&problem, puzzle.source(), Source::default())
                }));
            }
            Ok(())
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
    if subject.input.is_some() && input::is_read(puzzle.program()) {
        write!(Stdout, "; the input has {}", Count(cases, "case"))?;
    }
    writeln!(Stdout)?;
    Ok(Verdict::Answered)
}

fn describe_values(job: &Job) -> String {
    let program = job.case.program;
    let steps = program.once.iter().chain(program.repeat.iter().flat_map(|repeat| &repeat.steps));
    let given = steps.filter_map(|step| match *step {
        Step::Read(id, _) | Step::Param(id, _) => Some(describe_value(&program.constants[id], &job.case.constants[id])),
        _ => None,
    });
    given.collect::<Vec<_>>().join("\n")
}

fn describe_starts(job: &Job) -> Result<String> {
    let (mut first, mut starts) = (None, 0);
    job.each_start(|start| {
        first.get_or_insert_with(|| describe_state(job.case.program, start));
        starts += 1;
        Ok(())
    })?;
    let heading = if starts > 1 { format!("The first of {}", Count(starts, "start")) } else { "Start".into() };
    Ok(section(&heading, first.as_deref().unwrap_or("none, so there is no solution")))
}

fn describe_value(Constant { name, ty, .. }: &Constant, value: &Value) -> String {
    let Type::Grid(..) = ty else { return format!("{name} = {}", value.quoted(ty)) };
    let size: Vec<_> = value.as_grid().axes.iter().map(|axis| axis.len.to_string()).collect();
    let items = if value.len() <= LARGEST_GRID_SHOWN { value.display(ty).to_string() } else { value.quoted(ty) };
    format!("{name} = a grid of {}\n{}", size.join(" × "), indented(&items))
}

fn section(heading: &str, body: &str) -> String {
    if body.is_empty() { String::new() } else { format!("{heading}\n{}\n\n", indented(body)) }
}

fn indented(text: &str) -> String {
    format!("  {}", text.replace('\n', "\n  "))
}
