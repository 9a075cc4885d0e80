//! The values that a case read and the state that it starts in, as `solve check` shows them.

use crate::check::tree::{Constant, Step};
use crate::eval::describe_state;
use crate::input;
use crate::problem::{Count, Result};
use crate::solver::Job;
use crate::value::{Type, Value};

/// A grid with no more cells than this is shown whole, in rows.
const LARGEST_GRID_SHOWN: usize = 2500;

pub(crate) fn values_and_start(job: &Job) -> Result<String> {
    let (program, (first, starts)) = (job.case.program, job.first_starts(1)?);
    let given = input::steps(program).filter_map(|step| match *step {
        Step::Read(id, _) | Step::Param(id, _) => Some(describe_value(&program.constants[id], &job.case.constants[id])),
        _ => None,
    });
    let heading = if starts > 1 { format!("The first of {}", Count(starts, "start")) } else { "Start".into() };
    let start = first.first().map_or("none, so there is no solution".into(), |start| describe_state(program, start));
    Ok(section("Values", &given.collect::<Vec<_>>().join("\n")) + &section(&heading, &start))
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
