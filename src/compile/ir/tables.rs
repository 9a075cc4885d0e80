//! Look-up tables. Whatever is a function of one node with few values, its *pivot*, is worked out for each of
//! those values, so that a chain of steps becomes one look-up, a comparison or a constant.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Column, ConstantGrid, Graph, Node, Op, Range};
use crate::search::find_or_push;

/// A pivot with this few values gets a table even for plain arithmetic.
const TINY: u64 = 64;

impl Graph {
    pub(crate) fn table(&self, table: usize) -> &Arc<Column> {
        &self.tables[table]
    }

    pub(crate) fn grid(&self, grid: usize) -> &ConstantGrid {
        &self.grids[grid]
    }

    pub(crate) fn pivot(&self, node: Node) -> Option<Node> {
        self.entry(node).pivot
    }

    /// `column[index]`, for a column of integers that is not empty.
    pub(crate) fn load(&mut self, column: &Arc<Column>, index: Node) -> Node {
        if column.len() as u64 <= self.most_tabled {
            return self.look_up(index, column.widened());
        }
        let table = find_or_push(&mut self.tables, |known| Arc::ptr_eq(known, column), || column.clone());
        self.plain(Op::Load { table, first: 0 }, &[index])
    }

    /// `values[index]`.
    pub(crate) fn look_up(&mut self, index: Node, values: Arc<[i64]>) -> Node {
        let at = |index: i64| values[(index as usize).min(values.len() - 1)];
        if let Some(index) = self.value(index) {
            return self.constant(at(index));
        }
        if let Some(pivot) = self.pivot(index) {
            let values = self.values(index).iter().map(|&index| at(index)).collect();
            return self.function_of(pivot, values);
        }
        let table = self.table_of(values);
        self.plain(Op::Load { table, first: 0 }, &[index])
    }

    pub(crate) fn cell(&mut self, grid: &ConstantGrid, row: Node, column: Node) -> Node {
        let grid = find_or_push(&mut self.grids, |known| known.is(grid), || grid.clone());
        self.plain(Op::Cell(grid), &[row, column])
    }

    fn table_of(&mut self, values: Arc<[i64]>) -> usize {
        self.work += values.len() / 64;
        *self.small_tables.entry(values).or_insert_with_key(|values| {
            self.tables.push(Column::of_ints(values.to_vec()));
            self.tables.len() - 1
        })
    }

    /// The node that is `values[n]` where `pivot` has its nth value.
    pub(crate) fn function_of(&mut self, pivot: Node, values: Arc<[i64]>) -> Node {
        let first = self.range(pivot).low;
        let step = values[values.len().min(2) - 1].wrapping_sub(values[0]);
        if values.windows(2).all(|pair| pair[1].wrapping_sub(pair[0]) == step) {
            let scaled = match step {
                0 => return self.constant(values[0]),
                1 => pivot,
                -1 if self.range(pivot) == Range::BOOL && values[0] == 1 => return self.not(pivot),
                _ => self.intern(Op::Sum([step, 0, 0, 0]), &[pivot]),
            };
            let (base, earlier) = self.without_offset(scaled);
            return match values[0].wrapping_sub(first.wrapping_mul(step)).wrapping_add(earlier) {
                0 => base,
                by => self.intern(Op::Offset(by), &[base]),
            };
        }
        let ones = self.range(pivot).iter().zip(values.iter()).filter(|(_, value)| **value != 0);
        let ones = Range::spanning(ones.map(|(at, _)| at));
        if ones.iter().all(|at| values[(at - first) as usize] == 1) {
            return self.intern(Op::Within(ones), &[pivot]);
        }
        let table = self.table_of(values.clone());
        let node = self.intern(Op::Load { table, first }, &[pivot]);
        if self.pivot(node) == Some(pivot) {
            self.entry(node).values.get_or_init(|| values);
        }
        node
    }

    /// The value of `node`, which has a pivot, for each value of that pivot.
    pub(crate) fn values(&self, node: Node) -> &Arc<[i64]> {
        self.entry(node).values.get_or_init(|| {
            let pivot = self.pivot(node).expect("only a node with a pivot has a list of values");
            self.listed_bytes.0.fetch_add(self.range(pivot).len() as usize * size_of::<i64>(), Relaxed);
            if pivot == node {
                return self.range(pivot).iter().collect();
            }
            let list = |&operand: &Node| if self.value(operand).is_some() { &[] } else { &self.values(operand)[..] };
            let lists: SmallVec<[&[i64]; 4]> = self.operands(node).iter().map(list).collect();
            self.apply_to_all(node, &lists, self.range(pivot).len() as usize).into()
        })
    }

    pub(crate) fn listed_bytes(&self) -> usize {
        self.listed_bytes.0.load(Relaxed)
    }

    /// The value of `node` for each of `count` settings of some nodes, or nothing if it reads others too.
    pub(crate) fn evaluate(&self, node: Node, given: &[(Node, &[i64])], count: usize) -> Option<Vec<i64>> {
        if let Some(value) = self.value(node) {
            return Some(vec![value; count]);
        }
        let mut done = given.iter().map(|&(node, values)| (node, values.to_vec())).collect();
        self.evaluate_into(node, &mut done, count)?;
        done.remove(&node)
    }

    fn evaluate_into(&self, node: Node, done: &mut FxHashMap<Node, Vec<i64>>, count: usize) -> Option<()> {
        if done.contains_key(&node) {
            return Some(());
        }
        let values = match self.op(node) {
            Op::Const(_) => vec![],
            op if op.is_leaf() => return None,
            _ => {
                self.operands(node).iter().try_for_each(|&operand| self.evaluate_into(operand, done, count))?;
                let lists: Vec<&[i64]> = self.operands(node).iter().map(|operand| &done[operand][..]).collect();
                self.apply_to_all(node, &lists, count)
            }
        };
        done.insert(node, values);
        Some(())
    }

    /// Applies `node`'s operation `count` times. A constant operand's list is empty.
    fn apply_to_all(&self, node: Node, lists: &[&[i64]], count: usize) -> Vec<i64> {
        let op = self.op(node);
        let mut operands: SmallVec<[i64; 4]> =
            self.operands(node).iter().map(|&x| self.value(x).unwrap_or(0)).collect();
        // Naming the commonest operations takes the choice among them out of the loop.
        let each = |op| lists[0].iter().map(move |&x| self.apply(op, &[x]));
        match op {
            Op::Offset(by) => return each(Op::Offset(by)).collect(),
            Op::Within(range) => return each(Op::Within(range)).collect(),
            Op::Masked { keep, flip } => return each(Op::Masked { keep, flip }).collect(),
            _ => {}
        }
        let apply = |at: usize| {
            for (operand, list) in operands.iter_mut().zip(lists) {
                *operand = list.get(at).copied().unwrap_or(*operand);
            }
            self.apply(op, &operands)
        };
        (0..count).map(apply).collect()
    }

    pub(crate) fn shared_pivot(&self, operands: &[Node]) -> Option<Node> {
        let mut pivots = operands.iter().filter(|&&x| self.value(x).is_none()).map(|&x| self.pivot(x));
        let first = pivots.next()??;
        pivots.all(|pivot| pivot == Some(first)).then_some(first)
    }

    /// `node`, or a look-up that is quicker.
    pub(super) fn tabulated(&mut self, node: Node) -> Node {
        let Some(pivot) = self.pivot(node).filter(|&pivot| pivot != node) else { return node };
        let looks_up = |node| self.op(node).cost() == Op::LOOK_UP && self.pivot(node) != Some(node);
        let costly = self.entry(node).distance >= Op::LOOK_UP && self.range(pivot).len() <= TINY;
        if !(costly || looks_up(node) || self.operands(node).iter().any(|&operand| looks_up(operand))) {
            return node;
        }
        let values = self.values(node).clone();
        self.work += values.len() / 64;
        self.function_of(pivot, values)
    }
}
