//! State by state: a table must give the evaluator's successors, costs, failures and goals.
//!
//! A whole search stops at its first goal or failure, so this sees much that it would not, and says just where.

use std::collections::HashSet;
use std::ops::ControlFlow::Continue;

use super::product::Runner;
use super::same;
use crate::eval::reference::Space;
use crate::eval::{Case, Machine, Outcome, State, describe_state};
use crate::limits::Budget;
use crate::problem::{Problem, Result};

/// In a larger space, about this many states are checked, at even intervals.
const MOST_CHECKED: usize = 1500;

/// A state's successors in written order with their costs, or `None` if one of its moves fails.
type Expansion = Option<Vec<(State, u64)>>;

pub(super) fn check(case: &Case, space: &Space, runner: &mut Runner, budget: &Budget) -> Result<(), String> {
    let failed = |problem: Problem| problem.message.clone();
    let mut machine = case.machine(budget);
    let starts = machine.starts(case).map_err(failed)?;
    let Some(table) = runner.compile(case, &starts).map_err(failed)? else { return Ok(()) };
    let (promises, mut edges, canoniser) = (table.promises(), HashSet::new(), case.machine(budget));
    let sorted = |expansion: &Expansion| -> Expansion {
        Some(expansion.as_ref()?.iter().map(|(state, cost)| (canoniser.canonical(state.clone()), *cost)).collect())
    };
    let shown = |expansion: &Expansion| {
        let edge = |(state, cost): &(State, u64)| format!("{} for {cost}", describe_state(case.program, state));
        expansion.as_ref().map_or("a failure".into(), |edges| edges.iter().map(edge).collect::<Vec<_>>().join("; "))
    };
    let interval = space.len().div_ceil(MOST_CHECKED).max(1);
    for (original, _) in (0..space.len()).step_by(interval).map(|nth| space.nth(nth)) {
        // A table sorts a bag in its own order, which is then the order of the successors.
        let packed = table.encode(original).map_err(failed)?;
        let state = table.decode(&packed);
        let mut check_state = || {
            same("the decoded state", &canoniser.canonical(state.clone()), original)?;
            same("being a goal", &table.is_goal(&packed), &machine.is_goal(&state))?;
            let expected = evaluated(&mut machine, &state).map_err(failed)?;
            let found = table.expand(&packed).map_err(failed)?;
            let decoded =
                found.as_ref().map(|all| all.iter().map(|(words, cost)| (table.decode(words), *cost)).collect());
            if sorted(&decoded) != sorted(&expected) {
                return Err(format!("the expansion is\n  {}\nbut should be\n  {}", shown(&decoded), shown(&expected)));
            }
            same("the chance of a failure", &(promises.can_fail || expected.is_some()), &true)?;
            for ((next, cost), (words, _)) in expected.iter().flatten().zip(found.into_iter().flatten()) {
                same("a packed successor", &words, &table.encode(next).map_err(failed)?)?;
                same("a cost's being among those promised", &promises.costs.contains(cost), &true)?;
                edges.insert((packed.clone(), words));
            }
            Ok(())
        };
        check_state().map_err(|fault: String| format!("at {}, {fault}", describe_state(case.program, &state)))?;
    }
    let has_all_edges = interval == 1 && space.horizon.is_none() && !promises.can_fail;
    let is_one_way = || edges.iter().any(|(from, to)| !edges.contains(&(to.clone(), from.clone())));
    same("a false promise that moves can be undone", &(promises.is_reversible && has_all_edges && is_one_way()), &false)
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
    Ok((!failed).then_some(successors))
}
