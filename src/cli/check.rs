//! `solve check`

use clap::Args;

use super::exit::{Ending, Verdict};
use super::settings::{Settings, Subject};
use super::stderr;
use super::stdout::Stdout;
use crate::check::tree::{Constant, Step};
use crate::eval::describe_state;
use crate::problem::{Count, Kind, Problem, Result};
use crate::report::{Source, printable};
use crate::solver::{Job, Solver};
use crate::value::{Type, Value};
use crate::{Error, input};

/// A grid with no more cells than this is shown whole, in rows.
const LARGEST_GRID_SHOWN: usize = 2500;

#[derive(Args)]
#[command(after_help = "Examples:\n  solve check maze.puzzle\n  solve check maze.puzzle maze/sample.in")]
#[command(mut_arg("input", |it| it.help("An input file, or - for standard input: show how its first case is read and compiled")))]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(Arguments { subject, settings }: &Arguments) -> Ending {
    let options = settings.start();
    let puzzle = subject.open_puzzle()?;
    let mut warnings = puzzle.warnings().to_vec();
    let mut cases = 0;
    let checked = subject.input.as_deref().map_or(Ok(()), |path| {
        let input = settings.read_input(&puzzle, Some(path), &options)?;
        puzzle.in_turn(&input, &options, |solver, job| {
            cases += 1;
            // Of the other cases it is enough to know that they can be read and started.
            let problems =
                if cases == 1 { describe(solver, job)? } else { job.each_start(|_| Ok(())).map(|()| vec![])? };
            warnings.extend(problems.iter().map(|problem| Error::new(problem, puzzle.source(), Source::default())));
            Ok(())
        })
    });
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

/// Gives warnings.
fn describe(solver: &mut Solver, job: &Job) -> Result<Vec<Problem>> {
    let program = job.case.program;
    let steps = program.once.iter().chain(program.repeat.iter().flat_map(|repeat| &repeat.steps));
    let given = steps.filter_map(|step| match *step {
        Step::Read(id, _) | Step::Param(id, _) => Some(describe_value(&program.constants[id], &job.case.constants[id])),
        _ => None,
    });
    section("Values", &given.collect::<Vec<_>>().join("\n"))?;

    let (mut first, mut starts) = (None, 0);
    job.each_start(|start| {
        first.get_or_insert_with(|| describe_state(program, start));
        starts += 1;
        Ok(())
    })?;
    let heading = if starts > 1 { format!("The first of {}", Count(starts, "start")) } else { "Start".into() };
    section(&heading, first.as_deref().unwrap_or("none, so there is no solution"))?;

    let (description, mut uncompiled) = solver.describe(job)?;
    writeln!(Stdout, "{}\n", printable(description.trim_end()))?;
    uncompiled.iter_mut().for_each(|problem| problem.kind = Kind::Warning);
    Ok(uncompiled)
}

fn describe_value(Constant { name, ty, .. }: &Constant, value: &Value) -> String {
    let Type::Grid(..) = ty else { return format!("{name} = {}", value.quoted(ty)) };
    let size: Vec<_> = value.as_grid().axes.iter().map(|axis| axis.len.to_string()).collect();
    let items = if value.len() <= LARGEST_GRID_SHOWN { value.display(ty).to_string() } else { value.quoted(ty) };
    format!("{name} = a grid of {}\n{}", size.join(" × "), indented(&items))
}

fn section(heading: &str, body: &str) -> Result<()> {
    if body.is_empty() { Ok(()) } else { writeln!(Stdout, "{heading}\n{}\n", printable(&indented(body))) }
}

fn indented(text: &str) -> String {
    format!("  {}", text.replace('\n', "\n  "))
}
