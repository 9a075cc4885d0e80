//! Says where a move failed: in which state, and after which moves.

use super::Job;
use crate::check::tree::Program;
use crate::eval::reference::Failure;
use crate::eval::{Choice, Solution, describe_state};
use crate::problem::{Count, Problem, Result};

/// Of a long route, this many moves are shown at each end.
const MOVES_SHOWN: usize = 8;

pub(crate) fn explain(job: &Job, Failure { problem, route, choice }: Failure) -> Result<Problem> {
    let program = job.case.program;
    let mut problem = problem.note(format!("in the move: {}", describe_choice(program, &choice)));
    if !route.end.is_empty() {
        problem = problem.note(format!("from the state: {}", describe_state(program, &route.end)));
    }
    Ok(match route.moves.len() {
        0 => problem.note("which is the start"),
        moves => problem.note(format!("reached by {}: {}", Count(moves as u64, "move"), describe_route(job, &route)?)),
    })
}

/// The move's name and its arguments, whatever its label is.
pub(crate) fn describe_choice(program: &Program, choice: &Choice) -> String {
    let chosen = &program.moves[choice.move_index];
    let types = chosen.parameters.iter().filter_map(|(_, collection)| collection.ty.item());
    let mut arguments: Vec<_> = choice.arguments.iter().zip(types).map(|(value, ty)| value.quoted(ty)).collect();
    if arguments.len() < chosen.parameters.len() {
        arguments.push("…".into());
    }
    if arguments.is_empty() { chosen.name.clone() } else { format!("{}({})", chosen.name, arguments.join(", ")) }
}

fn describe_route(job: &Job, route: &Solution) -> Result<String> {
    let (mut labeller, mut labels) = (job.machine(), Vec::new());
    let left_out = MOVES_SHOWN..route.moves.len().saturating_sub(MOVES_SHOWN);
    let mut steps = route.steps().enumerate();
    job.machine().replay(route, |_, state, _| {
        match steps.next() {
            Some((number, _)) if left_out.contains(&number) => {
                labels.extend((number == left_out.start).then(|| "…".into()));
            }
            // A label that fails must not hide the error that is being explained.
            Some((_, choice)) => labels.push(
                (labeller.label(state, choice.move_index, &choice.arguments))
                    .unwrap_or_else(|_| describe_choice(job.case.program, choice)),
            ),
            None => {}
        }
        Ok(())
    })?;
    Ok(labels.join(", "))
}
