//! Grounds the moves of a case.

use super::passes::Passes;
use super::specialise::{Cache, Grounding, Stop};
use crate::check::tree::{FieldId, Root};
use crate::compile::encoding::Encoding;
use crate::compile::ir::{Graph, SMALL};
use crate::compile::model::{Model, contents_of};
use crate::compile::stack::{require_room, with_room};
use crate::compile::switches::Engine;
use crate::eval::{Case, Domain, State};
use crate::limits::Budget;
use crate::problem::{Kind, Problem, Result};
use crate::value::{Set, Value};

/// Makes the model of a case. `cache` only saves time: the model is the same without it.
pub(crate) fn ground(grounding: Grounding, engine: Engine, cache: &mut Cache) -> Result<Model> {
    let Grounding { case, starts, switches, budget, .. } = grounding;
    let contents =
        if engine == Engine::Native && !switches.without_invariants { contents(case, starts) } else { vec![] };
    let (mut uncompiled, mut compiled) = (None, None);
    if engine == Engine::Native {
        require_room()?;
        cache.next_case();
        let mut graph = Graph::default();
        graph.most_tabled = switches.most_tabled.unwrap_or_else(|| most_tabled(case));
        let arrays = contents.iter().filter(|(_, contents)| matches!(contents, Value::Array(_)));
        let exchanged = arrays.map(|entry| entry.0).collect();
        match with_room(|| Passes { grounding, exchanged, graph, cache }.run())? {
            Ok(found) => compiled = Some(found),
            Err(stop) => uncompiled = Some(explain(stop, budget)?),
        }
    }
    let program = case.program;
    let mut bodies = program.moves.iter().map(|declared| &declared.body).chain(&program.after);
    let costs = match &compiled {
        Some((_, _, costs)) if !costs.is_empty() => (costs.low as u64, costs.high as u64),
        None if bodies.any(|body| program.may_store(&body.statements, Root::Cost)) => (0, i64::MAX as u64),
        _ => (1, 1),
    };
    let (encoding, moves) = match compiled {
        Some((encoding, moves, _)) => (encoding, Some(moves)),
        None => (Encoding::new(case, None, 0, budget)?, None),
    };
    let field_names = program.fields.iter().map(|field| field.name.clone()).collect();
    let move_names = program.moves.iter().map(|declared| declared.name.clone()).collect();
    Ok(Model { encoding, field_names, move_names, moves, uncompiled, costs, contents })
}

/// A warning that names what has no native code. An error if it was the budget that stopped the specialiser.
pub(super) fn explain(stop: Stop, budget: &Budget) -> Result<Problem> {
    budget.poll()?;
    let (what, span) = match stop {
        Stop::Unsupported(what, span) => (what, span),
        _ => ("this is too large to compile", None),
    };
    let warning = Problem::new(Kind::Warning, "this can't be compiled, so the search will be far slower").help(
        "the answer is still right. To speed it up, give every field a domain, and compute what you can in constants",
    );
    Ok(match span {
        Some(span) => warning.at(span, what),
        None => warning.note(what),
    })
}

/// Functions of a variable with up to this many values become tables. Those make code quick, but take time to fill,
/// and differ so from one map to the next that no two cases share their machine code.
fn most_tabled(case: &Case) -> u64 {
    fn cells(domain: &Domain) -> usize {
        match domain {
            Domain::Members(Value::Set(set)) => matches!(**set, Set::Cells { .. }).into(),
            Domain::Tuple(parts) => parts.iter().map(cells).sum(),
            Domain::Array { axis, item, .. } => axis.len * cells(item),
            _ => 0,
        }
    }
    // Several pieces on one board make so many states that even large tables pay.
    match case.domains.iter().map(cells).sum() {
        0 | 1 => SMALL,
        _ => 8 * SMALL,
    }
}

fn contents(case: &Case, starts: &[State]) -> Vec<(FieldId, Value)> {
    let common = |(field, domain): (FieldId, &Domain)| {
        matches!(domain, Domain::Array { unordered: false, .. } | Domain::Grid { .. } | Domain::Set(_)).then_some(())?;
        let first = contents_of(&starts.first()?[field]);
        starts[1..].iter().all(|start| contents_of(&start[field]) == first).then_some((field, first))
    };
    case.domains.iter().enumerate().filter_map(common).collect()
}
