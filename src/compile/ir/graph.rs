//! The graph of expressions. Each node is stored once, with what is known of it.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Binary, Column, ConstantGrid, Op, Range, SMALL};

/// An expression of a `Graph`. Equal expressions are one node, and operands are older than their users.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Node(u32);

impl Node {
    pub(crate) const ZERO: Node = Node(0);
    pub(crate) const ONE: Node = Node(1);
    pub(crate) const FALSE: Node = Node::ZERO;
    pub(crate) const TRUE: Node = Node::ONE;

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

pub(super) type Operands = SmallVec<[Node; 4]>;

#[derive(Clone)]
pub(super) struct NodeData {
    op: Op,
    operands: Operands,
    range: Range,
    /// The one node of few values that this node is a function of: perhaps itself.
    pub pivot: Option<Node>,
    /// What it costs to compute the node from its pivot.
    pub distance: u8,
    /// The node's value for each value of its pivot.
    pub values: OnceLock<Arc<[i64]>>,
    /// The newest register that the node reads, or 0.
    register: u32,
}

#[derive(Clone)]
pub(crate) struct Graph {
    entries: Vec<NodeData>,
    known: HashTable<Node>,
    pub(super) tables: Vec<Arc<Column>>,
    pub(super) small_tables: FxHashMap<Arc<[i64]>, usize>,
    pub(super) grids: Vec<ConstantGrid>,
    registers: u32,
    /// The most values of a pivot.
    pub most_tabled: u64,
    /// A measure of the time spent building, for those who must stop in time.
    pub work: usize,
    /// The memory that the nodes' lists of values take.
    pub(super) listed_bytes: ByteCount,
}

/// A count that grows behind a shared reference, as lists of values are filled in on demand.
#[derive(Debug, Default)]
pub(super) struct ByteCount(pub AtomicUsize);

impl Clone for ByteCount {
    fn clone(&self) -> Self {
        Self(self.0.load(Relaxed).into())
    }
}

impl Default for Graph {
    fn default() -> Self {
        let mut graph = Self {
            entries: Vec::with_capacity(32),
            known: HashTable::with_capacity(32),
            tables: vec![],
            small_tables: FxHashMap::default(),
            grids: vec![],
            registers: 0,
            most_tabled: SMALL,
            work: 0,
            listed_bytes: ByteCount::default(),
        };
        graph.constant(0);
        graph.constant(1);
        graph
    }
}

impl Graph {
    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn op(&self, node: Node) -> Op {
        self.entry(node).op
    }

    pub(crate) fn operands(&self, node: Node) -> &[Node] {
        &self.entry(node).operands
    }

    pub(crate) fn operand(&self, node: Node) -> Node {
        self.operands(node)[0]
    }

    pub(crate) fn range(&self, node: Node) -> Range {
        self.entry(node).range
    }

    pub(crate) fn value(&self, node: Node) -> Option<i64> {
        if let Op::Const(value) = self.op(node) { Some(value) } else { None }
    }

    pub(crate) fn is_bool(&self, node: Node) -> bool {
        Range::BOOL.covers(self.range(node))
    }

    pub(crate) fn constant(&mut self, value: i64) -> Node {
        self.intern(Op::Const(value), &[])
    }

    pub(crate) fn variable(&mut self, number: usize, range: Range) -> Node {
        self.plain(Op::Variable(number, range), &[])
    }

    /// A new value that nothing is known of but its range.
    pub(crate) fn register(&mut self, range: Range) -> Node {
        self.registers += 1;
        self.intern(Op::Register(self.registers, range), &[])
    }

    /// The number of the newest register so far.
    pub(crate) fn registers(&self) -> u32 {
        self.registers
    }

    /// The number of the newest register that `node` reads, or 0.
    pub(crate) fn newest_register(&self, node: Node) -> u32 {
        self.entry(node).register
    }

    /// `op` on `operands`, simplified.
    pub(crate) fn build(&mut self, op: Op, operands: &[Node]) -> Node {
        match op {
            Op::Offset(by) => self.offset(operands[0], by),
            Op::Sum(factors) => self.linear(&operands.iter().copied().zip(factors).collect::<Vec<_>>(), 0),
            Op::Masked { keep, flip } => self.masked(operands[0], keep, flip),
            Op::Within(range) => self.within(operands[0], range),
            Op::Binary(binary) => self.binary(binary, operands[0], operands[1]),
            Op::Select => self.select(operands[0], operands[1], operands[2]),
            Op::Pick => self.pick(operands[0], &operands[1..]),
            _ => self.plain(op, operands),
        }
    }

    /// `op` on `operands`, with only the simplifications that hold for every operation.
    pub(super) fn plain(&mut self, op: Op, operands: &[Node]) -> Node {
        let values: Option<SmallVec<[i64; 4]>> = operands.iter().map(|&node| self.value(node)).collect();
        if let Some(values) = values.filter(|values| !values.is_empty()) {
            return self.constant(self.apply(op, &values));
        }
        let node = self.intern(op, operands);
        match self.range(node).single() {
            Some(value) => self.constant(value),
            None => self.tabulated(node),
        }
    }

    /// `op` on `operands`, exactly as given.
    pub(crate) fn intern(&mut self, op: Op, operands: &[Node]) -> Node {
        self.work += 1;
        let hash = FxBuildHasher.hash_one((op, operands));
        if let Some(&node) = self.known.find(hash, |&node| self.op(node) == op && self.operands(node) == operands) {
            return node;
        }
        let node = Node(self.entries.len() as u32);
        let ranges: SmallVec<[Range; 4]> = operands.iter().map(|&operand| self.range(operand)).collect();
        let range = self.range_of(op, &ranges);
        // A few bits of a wide word are a pivot of their own, which makes for far smaller tables.
        let is_excerpt = |pivot: &Node| {
            matches!(op, Op::Masked { .. }) && range.len() > 2 && self.range(*pivot).len() / 64 > range.len()
        };
        let inherited = self.shared_pivot(operands).filter(|pivot| !is_excerpt(pivot));
        let distance = operands.iter().fold(op.cost(), |sum, &x| sum.saturating_add(self.entry(x).distance));
        self.entries.push(NodeData {
            op,
            operands: operands.into(),
            range,
            pivot: inherited.or((2..=self.most_tabled).contains(&range.len()).then_some(node)),
            distance: if inherited.is_some() { distance } else { 0 },
            values: OnceLock::new(),
            register: match op {
                Op::Register(number, _) => number,
                _ => operands.iter().map(|&operand| self.newest_register(operand)).max().unwrap_or(0),
            },
        });
        let entries = &self.entries;
        self.known.insert_unique(hash, node, |node| {
            let entry = &entries[node.index()];
            FxBuildHasher.hash_one((entry.op, &entry.operands[..]))
        });
        node
    }

    pub(super) fn entry(&self, node: Node) -> &NodeData {
        &self.entries[node.index()]
    }

    /// Every node that computing `roots` takes, constants aside, each after its operands.
    pub(crate) fn reachable(&self, roots: impl IntoIterator<Item = Node>) -> Vec<Node> {
        let (mut seen, mut found) = (FxHashSet::with_capacity_and_hasher(28, FxBuildHasher), Vec::with_capacity(28));
        let mut waiting: Vec<Node> = roots.into_iter().collect();
        while let Some(node) = waiting.pop() {
            if self.value(node).is_none() && seen.insert(node) {
                found.push(node);
                waiting.extend(self.operands(node));
            }
        }
        found.sort_unstable();
        found
    }

    /// The variables and registers that `node` reads.
    pub(crate) fn leaves(&self, node: Node) -> Vec<Node> {
        self.reachable([node]).into_iter().filter(|&node| self.op(node).is_leaf()).collect()
    }

    /// The conditions that must all hold for `condition` to hold.
    pub(crate) fn conjuncts(&self, condition: Node) -> Vec<Node> {
        let (mut waiting, mut found, mut seen) = (vec![condition], vec![], FxHashSet::default());
        while let Some(node) = waiting.pop() {
            if node == Node::TRUE || !seen.insert(node) {
                continue;
            }
            match self.op(node) {
                Op::Binary(Binary::And) if self.operands(node).iter().all(|&part| self.is_bool(part)) => {
                    waiting.extend(self.operands(node).iter().rev());
                }
                _ => found.push(node),
            }
        }
        found
    }
}
