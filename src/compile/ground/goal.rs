//! Grounds the goal of a case, over the encoding of its moves.

use smallvec::{SmallVec, smallvec};

use super::moves::explain;
use super::specialise::{Cache, Grounding, Specialiser};
use crate::check::tree::{Expr, ExprKind, Operator};
use crate::compile::encoding::{Interner, Variable, require_bits};
use crate::compile::ir::{Graph, Op, Statement};
use crate::compile::model::{Goal, GoalPattern, GoalTest, Model};
use crate::compile::stack::with_room;
use crate::eval::{Case, Machine};
use crate::limits::Budget;
use crate::problem::Result;

pub(crate) fn ground_goal(grounding: Grounding, model: &Model, cache: &mut Cache) -> Result<Goal> {
    let Grounding { case, parameters, budget, .. } = grounding;
    if case.program.goal.is_empty() {
        return Ok(Goal::Never);
    }
    if let Some(goal) = parameters.is_none().then(|| of_equations(case, model, budget)).flatten() {
        return Ok(goal);
    }
    let Some(moves) = &model.moves else { return Ok(Goal::Evaluated(None)) };
    let mut graph = Graph::default();
    graph.most_tabled = moves.graph.most_tabled;
    cache.next_case();
    Ok(match with_room(|| Specialiser::new(grounding, &model.encoding, &[], &mut graph, cache)?.goal()) {
        Ok(statements) if statements.is_empty() => Goal::Never,
        Ok(statements) => {
            pattern(&graph, model, &statements).unwrap_or_else(|| Goal::Compiled(GoalTest { graph, statements }.into()))
        }
        Err(stop) => Goal::Evaluated(Some(explain(stop, budget)?)),
    })
}

/// The usual goal, `field == constant and …`, takes no compiling, which counts where there are many tiny cases.
fn of_equations(case: &Case, model: &Model, budget: &Budget) -> Option<Goal> {
    fn is_constant(expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Literal(_) | ExprKind::Constant(_) => true,
            ExprKind::Binary(_, a, b) => is_constant(a) && is_constant(b),
            ExprKind::Tuple(parts) | ExprKind::Array(parts) | ExprKind::Builtin(_, parts) => {
                parts.iter().all(is_constant)
            }
            _ => false,
        }
    }
    let (encoding, mut machine, mut possible) = (&model.encoding, None::<Machine>, true);
    let mut pattern: GoalPattern = smallvec![(0, 0); encoding.layout.words()];
    let mut waiting: SmallVec<[&Expr; 4]> = case.program.goal.iter().collect();
    while let Some(condition) = waiting.pop() {
        let (a, b) = match &condition.kind {
            ExprKind::And(a, b) => {
                waiting.extend([&**a, b]);
                continue;
            }
            ExprKind::Binary(Operator::Equal, a, b) if is_constant(a) => (b, a),
            ExprKind::Binary(Operator::Equal, a, b) => (a, b),
            _ => return None,
        };
        let (ExprKind::Field(field), true) = (&a.kind, is_constant(b)) else { return None };
        let value = match b.kind {
            ExprKind::Constant(id) => case.constants[id].clone(),
            _ => machine.get_or_insert_with(|| case.machine(budget)).eval(b).ok()?,
        };
        // Interning the value could give a state the wrong indices.
        if encoding.field(*field).0.is_opaque() {
            return None;
        }
        let mut words: SmallVec<[u64; 2]> = smallvec![0; pattern.len()];
        possible &= encoding.encode_field(*field, &value, &mut words, &Interner::default());
        for piece in Variable::runs(encoding.bits_of(*field)).flat_map(|run| run.pieces()) {
            let mask = piece.mask() as u64;
            possible &= require_bits(&mut pattern[piece.word], mask, words[piece.word] & mask);
        }
    }
    Some(if possible { Goal::Bits(pattern) } else { Goal::Never })
}

/// The goal as bits, if it only tests bits.
fn pattern(graph: &Graph, model: &Model, statements: &[Statement]) -> Option<Goal> {
    let layout = &model.encoding.layout;
    let (mut pattern, mut possible): (GoalPattern, _) = (smallvec![(0, 0); layout.words()], true);
    let [Statement::Scope(body)] = statements else { return None };
    let [guards @ .., Statement::Emit(_)] = &body[..] else { return None };
    for guard in guards {
        let Statement::Guard(condition) = guard else { return None };
        for test in graph.conjuncts(*condition) {
            let (variable, mask, value) = graph.as_bit_test(test)?;
            let Op::Variable(number, _) = graph.op(variable) else { return None };
            for piece in layout.variables[number].pieces() {
                possible &= require_bits(&mut pattern[piece.word], piece.place(mask) as u64, piece.place(value) as u64);
            }
        }
    }
    Some(if possible { Goal::Bits(pattern) } else { Goal::Never })
}
