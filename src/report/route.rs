//! Why someone's route is not a solution.

use super::Rules;
use crate::eval::describe_state;
use crate::problem::{Count, Grouped, Result, nearest};
use crate::solver::follow::{Followed, Reading, Snag};
use crate::solver::survey::goal_parts;
use crate::solver::{Job, describe_choice};

/// The route's labels are the `lines` after the first `skipped`.
pub(crate) fn not_a_solution(
    job: &Job,
    rules: Rules,
    ending: &Followed,
    lines: &[&str],
    skipped: usize,
) -> Result<String> {
    let text = match ending {
        Followed::Solved(_) => Vec::new(),
        Followed::NoStart => vec!["Not solved: there is no legal start. `--why` says which rule rejects it.".into()],
        Followed::Short(reading) => short(job, rules, reading)?,
        Followed::Stuck(index, reading, snag) => stuck(rules, reading, snag, lines[skipped + index], skipped + index),
    };
    Ok(text.join("\n  "))
}

fn short(job: &Job, rules: Rules, Reading { state, distance, .. }: &Reading) -> Result<Vec<String>> {
    let (mut machine, moves) = (job.machine(), Count(distance.moves, "legal move"));
    let mut text = vec![
        format!("Not solved: the goal is not reached after {moves}, at cost {}.", distance.cost),
        format!("in the state: {}", describe_state(rules.program, state)),
    ];
    for part in goal_parts(rules.program) {
        if !machine.meets(state, part)? {
            text.push(format!("not true, {}: {}", rules.line(part.span), rules.quote(part.span)));
            text.extend(rules.facts(&machine.facts(state, part)).map(|facts| format!("  where {facts}")));
        }
    }
    Ok(text)
}

fn stuck(
    rules: Rules,
    Reading { state, distance, .. }: &Reading,
    snag: &Snag,
    label: &str,
    line: usize,
) -> Vec<String> {
    let shown: String = label.chars().take(80).collect();
    let which = format!("Not solved: move {}, `{shown}` on line {},", Grouped(distance.moves + 1), line + 1);
    let state = format!("in the state: {}", describe_state(rules.program, state));
    match snag {
        Snag::PastGoal => {
            vec![format!("{which} comes after the goal, which was reached at cost {}.", distance.cost), state]
        }
        Snag::Refused(obstacles) => {
            let mut text = vec![format!("{which} is not legal."), state];
            for (choice, obstacle) in obstacles {
                text.push(format!(
                    "{} is refused by {}",
                    describe_choice(rules.program, choice),
                    rules.rule(obstacle.refusal)
                ));
                text.extend(rules.reasons(obstacle).map(|reasons| format!("  where {reasons}")));
            }
            text
        }
        Snag::Unknown(legal) => {
            let mut text = vec![format!("{which} is the label of no move."), state];
            text.push(if legal.is_empty() {
                "no move is legal there".into()
            } else {
                format!("the legal moves there: `{}`", legal.join("`, `"))
            });
            text.extend(nearest(label, legal.iter().map(String::as_str)).map(|it| format!("did you mean `{it}`?")));
            text
        }
    }
}
