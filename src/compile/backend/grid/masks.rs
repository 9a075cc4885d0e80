//! Turns conditions on the row and the column into tests of bitmaps.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cell_graph::{Area, CellGraph, covers};
use crate::bitmap::Bitmap;
use crate::compile::ir::{Binary, Cells, Ints, Node, Op, Range};
use crate::limits::Budget;
use crate::search::lattice::Test;
use crate::value::ByteSet;

/// Each mask takes a pass over the map, and room in every window.
const MOST_MASKS: usize = 48;

/// The masks made so far. Each method gives None for a condition that it can't put as a mask, or has no room for.
pub(super) struct Masks<'a> {
    budget: &'a Budget,
    tests: FxHashMap<Node, Test>,
    /// For a constant grid and some bytes, the cells that hold those bytes.
    marked: FxHashMap<(usize, Vec<u8>), Arc<Bitmap>>,
    made: usize,
}

impl<'a> Masks<'a> {
    pub(super) fn new(budget: &'a Budget) -> Self {
        Self { budget, tests: FxHashMap::default(), marked: FxHashMap::default(), made: 0 }
    }

    /// The tests for some conditions, less the bounds that hold all over `given`.
    pub(super) fn tests(&mut self, cell_graph: &CellGraph, conditions: &[Node], given: Area) -> Option<Vec<Test>> {
        let mut tests = vec![];
        let always_holds = |node| cell_graph.bound(node).is_some_and(|area| covers(area, given));
        for &condition in conditions.iter().filter(|&&node| !always_holds(node)) {
            let test = self.test(cell_graph, condition)?;
            if !tests.contains(&test) {
                tests.push(test);
            }
        }
        Some(tests)
    }

    fn test(&mut self, cell_graph: &CellGraph, condition: Node) -> Option<Test> {
        if !self.tests.contains_key(&condition) {
            let probe = cell_graph.graph.pivot(condition).filter(|&pivot| cell_graph.probe(pivot).is_some());
            let test = match probe {
                Some(probe) => self.of_grid(cell_graph, condition, probe)?,
                None => Test { mask: self.draw(cell_graph, condition)?.into(), offset: (0, 0), set: true },
            };
            self.tests.insert(condition, test);
        }
        self.tests.get(&condition).cloned()
    }

    /// The test for a function of one cell of a constant grid. Steps in all directions share its mask.
    fn of_grid(&mut self, cell_graph: &CellGraph, condition: Node, probe: Node) -> Option<Test> {
        let (graph, (number, offset)) = (&cell_graph.graph, cell_graph.probe(probe)?);
        let (grid, first) = (graph.grid(number), graph.range(probe).low);
        let holds = |value: i64| graph.values(condition).get((value - first) as usize).is_some_and(|&holds| holds != 0);
        // Off the grid the probe's value is 0, and a mask is clear.
        let set = !holds(0);
        let mask = match &grid.cells {
            Cells::Bits(bits) => (holds(1) == set).then(|| bits.clone())?,
            Cells::Ints(column) => {
                let Ints::Bytes(bytes) = column.ints() else { return None };
                let wanted = column.range().iter().filter(|&byte| holds(byte) == set).map(|byte| byte as u8);
                let key = (number, wanted.collect::<Vec<u8>>());
                if !self.marked.contains_key(&key) {
                    let mut mask = self.blank(grid.rows.len, grid.columns.len)?;
                    ByteSet::ascending(key.1.iter().copied()).mark(bytes, &mut mask);
                    self.marked.insert(key.clone(), mask.into());
                }
                self.marked[&key].clone()
            }
        };
        Some(Test { mask, offset, set })
    }

    fn draw(&mut self, cell_graph: &CellGraph, condition: Node) -> Option<Bitmap> {
        let CellGraph { graph, axes, row, column } = cell_graph;
        let (op, operands, mut mask) =
            (graph.op(condition), graph.operands(condition), self.blank(axes.rows, axes.columns)?);
        if let Op::Binary(Binary::And | Binary::Or | Binary::Xor | Binary::Equal) | Op::Within(_) = op
            && operands.iter().all(|&operand| graph.is_bool(operand))
        {
            // Each row of the truth table that gives 1 adds its cells.
            let tests: Vec<Test> =
                operands.iter().map(|&operand| self.test(cell_graph, operand)).collect::<Option<_>>()?;
            for bits in [[0, 0], [1, 0], [0, 1], [1, 1]].iter().take(1 << tests.len()) {
                if graph.apply(op, &bits[..tests.len()]) != 0 {
                    let mut cells = Bitmap::full(axes.rows, axes.columns);
                    for (test, &bit) in tests.iter().zip(bits) {
                        let seen =
                            test.mask.window((test.offset.0.into(), test.offset.1.into()), axes.rows, axes.columns);
                        let flip = if test.set == (bit == 1) { 0 } else { u64::MAX };
                        cells.combine(&seen, |cells, seen| cells & (seen ^ flip));
                    }
                    mask.combine(&cells, |mask, cells| mask | cells);
                }
            }
            return Some(mask);
        }
        let width = mask.words_per_row();
        let rows = (0..).zip(mask.words.chunks_mut(width));
        let along = |axis, len| graph.evaluate(condition, &[(axis, &(0..len as i64).collect::<Vec<_>>())], len);
        if let Some(holds) = along(*row, axes.rows) {
            rows.filter(|(row, _)| holds[*row] != 0)
                .for_each(|(_, words)| fill(words, Range::starting(0, axes.columns)));
        } else if let Some(holds) = along(*column, axes.columns) {
            let pattern: Vec<u64> =
                holds.chunks(64).map(|bits| bits.iter().rfold(0, |word, &bit| word << 1 | bit as u64)).collect();
            rows.for_each(|(_, words)| words.copy_from_slice(&pattern));
        } else {
            // Comparing the cell with a constant comes to a range of its number.
            let Op::Within(range) = op else { return None };
            let Op::Sum([factor @ 0..0x8000_0000, 1, 0, 0]) = graph.op(operands[0]) else { return None };
            (graph.operands(operands[0]) == [*row, *column]).then_some(())?;
            for (row, words) in rows {
                let (low, high) =
                    (range.low.checked_sub(factor * row as i64)?, range.high.checked_sub(factor * row as i64)?);
                fill(words, Range::new(low, high).meet(Range::starting(0, axes.columns)));
            }
        }
        Some(mask)
    }

    fn blank(&mut self, rows: usize, columns: usize) -> Option<Bitmap> {
        self.made += 1;
        let fits =
            self.made <= MOST_MASKS && self.budget.poll().is_ok() && self.budget.affords(rows * columns.div_ceil(8));
        fits.then(|| Bitmap::empty(rows, columns))
    }
}

fn fill(words: &mut [u64], columns: Range) {
    for word in if columns.is_empty() { 0..0 } else { columns.low / 64..columns.high / 64 + 1 } {
        let part = columns.meet(Range::starting(64 * word, 64));
        words[word as usize] |= u64::MAX >> (64 - part.len()) << (part.low % 64);
    }
}
