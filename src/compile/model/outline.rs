//! What the goal asks of the slots, as far as that can be said plainly.

use std::ops::RangeInclusive;

use super::{Goal, GoalTest};
use crate::compile::encoding::{Layout, Variable};
use crate::compile::ir::{Emit, Graph, Node, Op, SMALL, Statement};
use crate::compile::operators::{Operators, Tests, slots_in, split};
use crate::compile::stack::with_room;

/// The work that taking a goal apart may cost.
const SPLITTING: usize = 20_000;

/// Every goal passes the tests of one of the cases, and has all the sizes. Other states may too.
pub(crate) struct Outline {
    pub cases: Vec<Tests>,
    pub sizes: Vec<Size>,
}

/// How many of some one-bit slots are set.
#[derive(Clone)]
pub(crate) struct Size {
    /// The slots that are counted, in ascending order.
    pub slots: Vec<usize>,
    pub allowed: RangeInclusive<i64>,
}

impl Goal {
    pub(crate) fn outline(&self, layout: &Layout, operators: &Operators) -> Outline {
        let cases = match self {
            Goal::Never => vec![],
            Goal::Bits(pattern) => vec![tests_of_bits(pattern, operators)],
            Goal::Compiled(goal) => return with_room(|| outline(goal, layout, operators)),
            Goal::Evaluated(_) => vec![Tests::new()],
        };
        Outline { cases, sizes: vec![] }
    }
}

fn tests_of_bits(pattern: &[(u64, u64)], operators: &Operators) -> Tests {
    let (masks, values): (Vec<u64>, Vec<u64>) = pattern.iter().copied().unzip();
    let tested = operators.slots.iter().enumerate().filter(|(_, slot)| slot.values <= SMALL && slot.read(&masks) != 0);
    let allowed = |slot: &Variable| {
        let (mask, value) = (slot.read(&masks), slot.read(&values));
        (0..slot.values).map(|code| code & mask == value).collect()
    };
    tested.map(|(number, slot)| (number, allowed(slot))).collect()
}

fn outline(goal: &GoalTest, layout: &Layout, operators: &Operators) -> Outline {
    let graph = &mut goal.graph.clone();
    let body = if let [Statement::Scope(body)] = &goal.statements[..] { &body[..] } else { &[] };
    let (_, conditions) = graph.leading_guards(body);
    let sizes = conditions.iter().filter_map(|&condition| size(graph, layout, operators, condition)).collect();

    let is_simple = |&condition: &Node| {
        let tested = graph.as_bit_test(condition).map(|test| test.0).into_iter().chain(graph.pivot(condition));
        tested.into_iter().any(|node| matches!(graph.op(node), Op::Variable(..)))
    };
    let mut simple: Vec<_> = conditions.into_iter().filter(is_simple).map(Statement::Guard).collect();
    simple.push(Statement::Emit(Emit::new(vec![], Node::ZERO)));
    let mut operators_of = |statements: &[Statement]| split(graph, layout, statements, SPLITTING, &mut |_, _| true);
    let found = operators_of(&goal.statements).or_else(|| operators_of(&[Statement::Scope(simple)]));
    let cases =
        found.map_or(vec![Tests::new()], |found| found.list.into_iter().map(|operator| operator.tests).collect());
    Outline { cases, sizes }
}

fn size(graph: &Graph, layout: &Layout, operators: &Operators, condition: Node) -> Option<Size> {
    let Op::Within(range) = graph.op(condition) else { return None };
    let (mut waiting, mut slots) = (vec![graph.operand(condition)], vec![]);
    while let Some(node) = waiting.pop() {
        let counted = match graph.op(node) {
            Op::Sum(factors) if factors[..graph.operands(node).len()].iter().all(|&factor| factor == 1) => {
                waiting.extend(graph.operands(node));
                continue;
            }
            Op::CountOnes => graph.operand(node),
            _ if graph.is_bool(node) => node,
            _ => return None,
        };
        let Op::Variable(number, _) = graph.op(counted) else { return None };
        let variable = layout.variables[number];
        slots.extend(slots_in(&operators.slots, variable.offset..variable.offset + variable.width));
        if slots.len() > operators.slots.len() {
            return None;
        }
    }
    slots.sort_unstable();
    let are_bits = slots.iter().all(|&slot| operators.slots[slot].width == 1);
    (are_bits && slots.is_sorted_by(|a, b| a < b)).then_some(Size { slots, allowed: range.iter() })
}
