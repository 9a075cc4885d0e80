//! What is known at one point of a move, from the guards passed and the branches taken.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Binary, Graph, Node, Op, Range};

/// How many nodes one question or one assumption may visit.
const EFFORT: u32 = 64;

/// How much of that may go into assuming a selection's condition, to bound one of its sides.
const SIDE_EFFORT: u32 = 6;

/// Up to this many values of a pivot are always tracked one by one.
const TRACKED: u64 = 256;

#[derive(Default)]
pub(crate) struct Facts {
    ranges: FxHashMap<Node, Range>,
    /// For a pivot, whether it may still have each of its values.
    possible: FxHashMap<Node, Arc<[bool]>>,
    /// How to undo each fact, with a serial number that tells it from facts that were since forgotten.
    undo: Vec<(u64, Undo)>,
    learnt: u64,
}

enum Undo {
    Range(Node, Option<Range>),
    Possible(Node, Option<Arc<[bool]>>),
}

/// A moment to which the facts can return.
#[derive(Clone, Copy)]
pub(crate) struct Mark(usize, Option<u64>);

impl Facts {
    pub(crate) fn mark(&self) -> Mark {
        Mark(self.undo.len(), self.undo.last().map(|last| last.0))
    }

    /// Whether all that was known at the mark still is.
    pub(crate) fn include(&self, Mark(len, last): Mark) -> bool {
        self.undo.get(..len).is_some_and(|then| then.last().map(|last| last.0) == last)
    }

    fn record(&mut self, undo: Undo) {
        self.learnt += 1;
        self.undo.push((self.learnt, undo));
    }

    pub(crate) fn forget_since(&mut self, mark: Mark) {
        for (_, undo) in self.undo.drain(mark.0..).rev() {
            match undo {
                Undo::Range(node, Some(range)) => drop(self.ranges.insert(node, range)),
                Undo::Range(node, None) => drop(self.ranges.remove(&node)),
                Undo::Possible(node, Some(values)) => drop(self.possible.insert(node, values)),
                Undo::Possible(node, None) => drop(self.possible.remove(&node)),
            }
        }
    }

    pub(crate) fn assume(&mut self, graph: &Graph, condition: Node) {
        self.confine(graph, condition, Range::only(1));
    }

    pub(crate) fn confine(&mut self, graph: &Graph, node: Node, range: Range) {
        self.learn(graph, node, range, &mut { EFFORT });
    }

    /// The range of `node` here. It is empty if the facts contradict each other.
    pub(crate) fn range(&mut self, graph: &Graph, node: Node) -> Range {
        self.measure(graph, node, &mut { EFFORT })
    }

    /// The range of `node` as far as it is known without reasoning from its operands.
    fn recorded(&self, graph: &Graph, node: Node) -> Range {
        let range = self.ranges.get(&node).copied().unwrap_or(Range::FULL).meet(graph.range(node));
        let Some(possible) = graph.pivot(node).and_then(|pivot| self.possible.get(&pivot)) else { return range };
        let left = graph.values(node).iter().zip(possible.iter()).filter(|(_, possible)| **possible);
        range.meet(Range::spanning(left.map(|(value, _)| *value)))
    }

    fn measure(&mut self, graph: &Graph, node: Node, effort: &mut u32) -> Range {
        let (op, recorded) = (graph.op(node), self.recorded(graph, node));
        if op.is_leaf() || recorded.len() <= 1 || *effort == 0 {
            return recorded;
        }
        *effort -= 1;
        let operands = graph.operands(node);
        if op == Op::Select {
            let condition = self.measure(graph, operands[0], effort);
            let sides = condition.iter().map(|side| {
                let mark = self.mark();
                let mut share = (*effort).min(SIDE_EFFORT);
                *effort -= share / 2;
                self.learn(graph, operands[0], Range::only(side), &mut share);
                let range = self.measure(graph, operands[2 - side as usize], effort);
                self.forget_since(mark);
                range
            });
            return recorded.meet(sides.fold(Range::EMPTY, Range::hull));
        }
        let ranges: SmallVec<[Range; 4]> =
            operands.iter().map(|&operand| self.measure(graph, operand, effort)).collect();
        recorded.meet(graph.range_of(op, &ranges))
    }

    fn learn(&mut self, graph: &Graph, node: Node, range: Range, effort: &mut u32) {
        let before = self.ranges.get(&node).copied().unwrap_or(graph.range(node));
        let range = range.meet(before);
        if range == before || *effort == 0 || graph.value(node).is_some() {
            return;
        }
        *effort -= 1;
        let old = self.ranges.insert(node, range);
        self.record(Undo::Range(node, old));
        self.rule_out(graph, node, range);
        if range.is_empty() {
            return;
        }
        let operands = graph.operands(node);
        let holds = range.low != 0;
        match graph.op(node) {
            Op::Offset(by) if graph.range(node) != Range::FULL => {
                self.learn(graph, operands[0], Range::new(range.low - by, range.high - by), effort);
            }
            Op::Within(inside) => {
                let left = if holds { inside } else { self.recorded(graph, operands[0]).without(inside) };
                self.learn(graph, operands[0], left, effort);
            }
            Op::Binary(op @ (Binary::And | Binary::Or))
                if holds == (op == Binary::And) && operands.iter().all(|&x| graph.is_bool(x)) =>
            {
                operands.iter().rev().for_each(|&operand| self.learn(graph, operand, range, effort));
            }
            Op::Binary(Binary::Equal) if holds => {
                let both = self.measure(graph, operands[0], effort).meet(self.measure(graph, operands[1], effort));
                self.learn(graph, operands[0], both, effort);
                self.learn(graph, operands[1], both, effort);
            }
            Op::Binary(Binary::Less) => {
                let (lesser, greater) = if holds { (operands[0], operands[1]) } else { (operands[1], operands[0]) };
                let (low, high) = (self.measure(graph, lesser, effort).low, self.measure(graph, greater, effort).high);
                self.learn(graph, lesser, Range::new(i64::MIN, high.saturating_sub(holds.into())), effort);
                self.learn(graph, greater, Range::new(low.saturating_add(holds.into()), i64::MAX), effort);
            }
            Op::Cell(grid) if !range.contains(0) => {
                let (rows, columns) = graph.grid(grid).bounds();
                self.learn(graph, operands[0], rows, effort);
                self.learn(graph, operands[1], columns, effort);
            }
            _ => {}
        }
    }

    /// Strikes out the values of `node`'s pivot that put it outside `range`.
    fn rule_out(&mut self, graph: &Graph, node: Node, range: Range) {
        let Some(pivot) = graph.pivot(node) else { return };
        let (size, before) = (graph.range(pivot).len(), self.possible.get(&pivot));
        let worth_it = size <= TRACKED || before.is_some() || matches!(graph.op(node), Op::Load { .. });
        if !worth_it || node == pivot && before.is_none() && range.len() > 1 {
            return;
        }
        let left = graph.values(node).iter().enumerate();
        let left = left.map(|(at, &value)| range.contains(value) && before.is_none_or(|before| before[at])).collect();
        let old = self.possible.insert(pivot, left);
        self.record(Undo::Possible(pivot, old));
    }
}
