//! A survey of the rules, as `--why` prints it.

use super::Rules;
use crate::eval::{Domain, Refusal, describe_state};
use crate::limits::SURVEYED_VALUES;
use crate::problem::{Count, Grouped, Result};
use crate::solver::survey::{Extent, Seen, Survey, Tally, goal_parts};
use crate::solver::{Job, describe_choice};
use crate::value::{Type, Value};

/// Of a longer list of values, only the ends are shown.
const MOST_LISTED: usize = 12;

pub(crate) fn why(job: &Job, rules: Rules, survey: &Survey) -> Result<String> {
    let program = rules.program;
    let mut lines = vec![format!("Case {}: {}", job.number(), summary(survey))];
    if survey.starts.tried != 1 || survey.starts.taken != 1 {
        lines.extend([String::new(), "Starts".into(), format!("  {}", counts(&survey.starts, "kept"))]);
        add_refusals(job, rules, &survey.starts, &mut lines)?;
    }
    if survey.states == 0 {
        return Ok(lines.join("\n"));
    }
    lines.extend([String::new(), "Moves".into()]);
    for (written, tally) in program.moves.iter().zip(&survey.moves) {
        lines.push(format!("  {}: {}", written.name, counts(tally, "taken")));
        add_refusals(job, rules, tally, &mut lines)?;
    }
    lines.extend([String::new(), "Fields".into()]);
    for (id, (field, seen)) in program.fields.iter().zip(&survey.fields).enumerate() {
        let domain = &job.case.domains[id];
        lines.push(format!("  {}: {}", field.name, values(seen, &field.ty, domain)));
        let has_refused = |tally: &Tally| tally.refused.contains_key(&Refusal::Domain(id));
        if is_bound(domain) && survey.moves.iter().any(has_refused) {
            lines.push("    Its domain refused moves. If that bound is a guess and not a rule, widen it.".into());
        }
    }
    if !matches!(survey.extent, Extent::UpToGoal(_)) {
        lines.extend([String::new(), "Goal".into()]);
        for (part, &times) in goal_parts(program).into_iter().zip(&survey.goal) {
            let verdict = if times == 0 { "never true".into() } else { format!("true in {}", Count(times, "state")) };
            lines.push(format!("  {verdict}, {}: {}", rules.line(part.span), rules.quote(part.span)));
        }
        if survey.extent == Extent::Whole && !survey.goal.contains(&0) {
            lines.push("  Each part can be met, but not all of them at once.".into());
        }
    }
    Ok(lines.join("\n"))
}

fn summary(survey: &Survey) -> String {
    let states = Count(survey.states, "state");
    match survey.extent {
        Extent::UpToGoal(cost) => format!("solved at cost {cost}. This covers the {states} within that cost."),
        Extent::Whole if survey.states == 0 => "no solution, as there is no legal start.".into(),
        Extent::Whole => format!("no solution. This covers the {states} that can be reached."),
        Extent::Partial => format!("this covers only the {states} nearest to the start."),
    }
}

fn counts(tally: &Tally, accepted: &str) -> String {
    let failed =
        if tally.failed > 0 { format!(", {} failed with an error", Grouped(tally.failed)) } else { String::new() };
    format!("{} tried, {} {accepted}{failed}", Grouped(tally.tried), Grouped(tally.taken))
}

fn add_refusals(job: &Job, rules: Rules, tally: &Tally, lines: &mut Vec<String>) -> Result<()> {
    for (&refusal, refused) in &tally.refused {
        lines.push(format!("    {} refused by {}", Grouped(refused.times), rules.rule(refusal)));
        let example = match &refused.choice {
            Some(choice) => describe_choice(rules.program, choice),
            None => describe_state(rules.program, &refused.state),
        };
        let obstacle = job.machine().obstacle(&refused.state, refused.choice.as_ref())?;
        let reasons = obstacle.and_then(|obstacle| rules.reasons(&obstacle)).filter(|reasons| *reasons != example);
        lines.push(format!("      first {example}{}", reasons.map(|it| format!(", where {it}")).unwrap_or_default()));
    }
    Ok(())
}

/// Whether a domain holds a range of integers, which is the kind that people guess.
fn is_bound(domain: &Domain) -> bool {
    match domain {
        Domain::Members(members) => matches!(members, Value::Range(..)),
        Domain::Tuple(parts) => parts.iter().any(is_bound),
        _ => item_of(domain).is_some_and(is_bound),
    }
}

fn item_of(domain: &Domain) -> Option<&Domain> {
    match domain {
        Domain::Array { item, .. } | Domain::Grid { item, .. } | Domain::List { item, .. } | Domain::Set(item) => {
            Some(item)
        }
        _ => None,
    }
}

fn values(seen: &Seen, ty: &Type, domain: &Domain) -> String {
    let (Some(item), Some((fewest, most))) = (ty.item(), seen.lengths) else { return listed(seen, ty, Some(domain)) };
    let length = match most as u64 {
        0 => return "always empty".into(),
        _ if fewest == most => Count(most as u64, "item").to_string(),
        _ => format!("{fewest} to {}", Count(most as u64, "item")),
    };
    format!("{length}, among {}", listed(seen, item, item_of(domain)))
}

fn listed(seen: &Seen, ty: &Type, domain: Option<&Domain>) -> String {
    let Some((least, greatest)) = &seen.ends else { return "nothing".into() };
    let count = seen.values.len();
    let ends = format!("from {} to {}", least.quoted(ty), greatest.quoted(ty));
    let list = if count > SURVEYED_VALUES {
        return format!("more than {} values {ends}", Grouped(SURVEYED_VALUES as u64));
    } else if *ty == Type::Int && count > 2 && greatest.int().abs_diff(least.int()) == count as u64 - 1 {
        format!("{}..={}", least.int(), greatest.int())
    } else if count > MOST_LISTED {
        format!("{} {ends}", Count(count as u64, "value"))
    } else {
        let mut values: Vec<_> = seen.values.iter().collect();
        values.sort();
        values.iter().map(|value| value.quoted(ty)).collect::<Vec<_>>().join(", ")
    };
    match domain {
        Some(Domain::Members(members)) if members.len() == count => format!("{list} (all of its domain)"),
        Some(Domain::Members(members)) => {
            format!("{list} ({} of the {} in its domain)", Grouped(count as u64), Grouped(members.len() as u64))
        }
        _ => list,
    }
}
