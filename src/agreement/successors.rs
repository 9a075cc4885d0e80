//! State by state: a table must give the evaluator's successors, costs, failures and goals.
//!
//! A whole search stops at its first goal or failure, so this sees much that it would not, and says just where.

use std::collections::HashSet;
use std::ops::ControlFlow::Continue;

use super::same;
use crate::compile::{Compiler, Engine, Table};
use crate::eval::{Case, Machine, Outcome, State, describe_state};
use crate::limits::Budget;
use crate::problem::{Problem, Result};
use crate::search::{Space, Successors};
use crate::solver::Plan;

/// A state's successors in written order with their costs, or `None` if one of its moves fails.
type Expansion = Option<Vec<(State, u64)>>;

/// `compiler` has seen the earlier cases, and may keep what it made for them.
pub fn check(
    case: &Case,
    states: &[State],
    plan: &Plan,
    compiler: &mut Compiler,
    budget: &Budget,
) -> Result<(), String> {
    let mut machine = case.machine(budget);
    let Ok(starts) = machine.starts(case) else { return Ok(()) };
    let table = compiler
        .template(case, &starts, plan.switches, budget)
        .transpose()
        .unwrap_or_else(|| compiler.table(case, &starts, plan.engine.unwrap_or(Engine::Native), plan.switches, budget));
    let table = table.map_err(|problem| problem.message.clone())?;
    let (shape, mut out, mut edges) = (table.shape(), Successors::default(), HashSet::new());
    let shown = |expansion: &Expansion| {
        let edge = |(state, cost): &(State, u64)| format!("{} for {cost}", describe_state(case.program, state));
        expansion.as_ref().map_or("a failure".into(), |edges| edges.iter().map(edge).collect::<Vec<_>>().join("; "))
    };
    for state in states {
        // A table sorts a bag in its own order, which is then the order of the successors.
        let packed = table.encode(state).map_err(|problem| problem.message.clone())?;
        let (sorted, state) = (machine.canonical(state.clone()), table.decode(&packed));
        let mut check_state = || {
            let failed = |problem: Problem| problem.message.clone();
            same("the decoded state", &machine.canonical(state.clone()), &sorted)?;
            same("being a goal", &table.find_goal(&packed).map(|goal| goal.is_some()), &machine.is_goal(&state))?;
            let expected = evaluated(&mut machine, &state).map_err(failed)?;
            let found = expanded(&table, &machine, &packed, &mut out).map_err(failed)?;
            if found != expected {
                same("the expansion", &shown(&found), &shown(&expected))?;
            }
            same("the chance of a failure", &(shape.can_fail || expected.is_some()), &true)?;
            for ((next, cost), words) in expected.iter().flatten().zip(out.states.chunks(table.words())) {
                same("a packed successor", &words, &&table.encode(next).map_err(failed)?[..])?;
                same("a cost, brought within the shape's", cost.clamp(&shape.costs.0, &shape.costs.1), cost)?;
                edges.insert((packed.clone(), words.to_vec()));
            }
            Ok(())
        };
        check_state().map_err(|fault: String| format!("at {}, {fault}", describe_state(case.program, &state)))?;
    }
    let is_reversible = || edges.iter().all(|(from, to)| edges.contains(&(to.clone(), from.clone())));
    same("being reversible", &shape.reversible, &(shape.reversible && (shape.can_fail || is_reversible())))
}

fn evaluated(machine: &mut Machine, state: &State) -> Result<Expansion> {
    let (mut successors, mut failed) = (Vec::new(), false);
    for move_index in 0..machine.program.moves.len() {
        _ = machine.attempts(state, move_index, |_, outcome| {
            failed |= matches!(outcome, Outcome::Failed(_));
            if let Outcome::Taken { state, cost, .. } = outcome {
                successors.push((state.clone(), cost));
            }
            Continue(())
        })?;
    }
    Ok((!failed).then(|| successors.into_iter().map(|(state, cost)| (machine.canonical(state), cost)).collect()))
}

fn expanded(table: &Table, machine: &Machine, packed: &[u64], out: &mut Successors) -> Result<Expansion> {
    out.ends.resize(1, 0);
    loop {
        (out.len, out.failed) = (0, false);
        if table.expand(packed, out)? == 1 {
            break;
        }
        out.costs.resize(2 * out.costs.len() + 1, 0);
        out.states.resize(out.costs.len() * table.words(), 0);
    }
    let (least, most) = table.shape().costs;
    let successors = out.states.chunks(table.words()).zip(&out.costs).take(out.len);
    let successors = successors
        .map(|(words, &cost)| (machine.canonical(table.decode(words)), if least == most { least } else { cost }));
    Ok((!out.failed).then(|| successors.collect()))
}
