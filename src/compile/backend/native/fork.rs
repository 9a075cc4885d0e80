//! Splits a move in two where one side of an `if` does far more than the other, as pushing a box beside walking.
//!
//! The specialiser merges both sides by selection, which is best for a few operations. Two scopes that exclude each
//! other mean the same, and the costly one then stands behind a branch.

use rustc_hash::FxHashMap;

use super::control::worth_a_branch;
use super::pack::packed;
use crate::compile::encoding::Layout;
use crate::compile::ir::{Graph, Node, Op, Rewriter, Statement};

/// The statements, with each `Emit` writing whole words. `wanted` is `None` to fork only where it pays.
pub(super) fn forked(
    graph: &mut Graph,
    layout: &Layout,
    statements: &[Statement],
    wanted: Option<bool>,
) -> Vec<Statement> {
    let mut all = vec![];
    for statement in statements {
        match statement {
            Statement::Scope(scope) if let Some(sides) = fork(graph, layout, scope, wanted) => all.extend(sides),
            Statement::Scope(body) => all.push(Statement::Scope(forked(graph, layout, body, wanted))),
            Statement::Loop(carried, body) => {
                all.push(Statement::Loop(carried.clone(), forked(graph, layout, body, wanted)));
            }
            _ => all.push(packed(graph, layout, statement)),
        }
    }
    all
}

fn fork(graph: &mut Graph, layout: &Layout, scope: &[Statement], wanted: Option<bool>) -> Option<[Statement; 2]> {
    let [tests @ .., Statement::Emit(emit)] = scope else { return None };
    tests.iter().all(|test| matches!(test, Statement::Guard(_) | Statement::Fail(_))).then_some(())?;
    let mut uses: FxHashMap<Node, usize> = FxHashMap::default();
    for write in emit.writes.iter().filter(|write| graph.op(write.code) == Op::Select) {
        *uses.entry(graph.operand(write.code)).or_default() += 1;
    }
    let commonest = uses.into_iter().map(|(condition, uses)| (uses, condition)).max();
    let (_, holds) = commonest.filter(|most| wanted.unwrap_or(most.0 > 1))?;
    let fails = graph.not(holds);
    let sides: [Vec<Statement>; 2] = [(holds, fails), (fails, holds)].map(|(given, opposite)| {
        let mut rewriter = Rewriter::replacing([(given, Node::TRUE), (opposite, Node::FALSE)]);
        let rest: Vec<_> =
            scope.iter().map(|statement| statement.map(&mut |node| rewriter.rewrite(graph, node))).collect();
        [Statement::Guard(given)].iter().chain(&rest).map(|statement| packed(graph, layout, statement)).collect()
    });
    let [a, b] = sides.each_ref().map(|side| graph.size_of(side));
    wanted.unwrap_or(a.abs_diff(b) > worth_a_branch(layout.words())).then(|| sides.map(Statement::Scope))
}
