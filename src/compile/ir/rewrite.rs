//! Substitution in expressions.

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::graph::Operands;
use super::{Graph, Node, Op};

/// Builds expressions again with some nodes replaced, simplifying as it goes.
pub(crate) struct Rewriter {
    done: FxHashMap<Node, Node>,
}

impl Default for Rewriter {
    fn default() -> Self {
        Self { done: FxHashMap::with_capacity_and_hasher(100, FxBuildHasher) }
    }
}

impl Rewriter {
    /// A rewriter that replaces the first node of each pair by the second.
    pub(crate) fn replacing(pairs: impl IntoIterator<Item = (Node, Node)>) -> Self {
        let mut rewriter = Self::default();
        rewriter.done.extend(pairs);
        rewriter
    }

    pub(crate) fn replace(&mut self, old: Node, new: Node) {
        self.done.insert(old, new);
    }

    pub(crate) fn clear(&mut self) {
        self.done.clear();
    }

    pub(crate) fn rewrite(&mut self, graph: &mut Graph, node: Node) -> Node {
        self.rewrite_with(graph, node, &mut |_, _| None)
    }

    /// Rewrites `node`. `rule` sees each node before its operands, and may give another to rewrite in its place.
    pub(crate) fn rewrite_with(
        &mut self,
        graph: &mut Graph,
        node: Node,
        rule: &mut impl FnMut(&mut Graph, Node) -> Option<Node>,
    ) -> Node {
        if graph.value(node).is_some() {
            return node;
        }
        if let Some(&new) = self.done.get(&node) {
            return new;
        }
        graph.work += 1;
        let (op, old) = (graph.op(node), Operands::from(graph.operands(node)));
        let new = match rule(graph, node).filter(|&other| other != node) {
            Some(other) => self.rewrite_with(graph, other, rule),
            // What a known choice passes over is never built.
            None if matches!(op, Op::Select | Op::Pick)
                && let chooser = self.rewrite_with(graph, old[0], rule)
                && let Some(value) = graph.value(chooser) =>
            {
                let places: Vec<i64> = (0..old.len() as i64).map(|at| if at == 0 { value } else { at }).collect();
                self.rewrite_with(graph, old[graph.apply(op, &places) as usize], rule)
            }
            None => {
                let new: Operands = old.iter().map(|&operand| self.rewrite_with(graph, operand, rule)).collect();
                if new == old { node } else { graph.build(op, &new) }
            }
        };
        self.done.insert(node, new);
        new
    }
}
