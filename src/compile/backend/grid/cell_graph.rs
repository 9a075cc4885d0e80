//! Expressions as functions of a row and a column, and the rectangles to which conditions confine those.

use super::axes::{Axes, Position};
use crate::compile::ir::{Binary, Graph, Node, Op, Range};
use crate::search::lattice::Offset;

/// Rows, and columns.
pub(super) type Area = (Range, Range);

pub(super) struct CellGraph<'a> {
    pub graph: Graph,
    pub axes: &'a Axes,
    pub row: Node,
    pub column: Node,
}

impl<'a> CellGraph<'a> {
    pub(super) fn new(mut graph: Graph, axes: &'a Axes) -> Self {
        let row = graph.register(Range::starting(0, axes.rows));
        let column = graph.register(Range::starting(0, axes.columns));
        Self { graph, axes, row, column }
    }

    pub(super) fn variable(&mut self, number: usize) -> Node {
        self.graph.variable(number, self.axes.variables[number].range())
    }

    /// What stands for each variable in a plane.
    pub(super) fn bindings(&mut self, plane: usize) -> Vec<(Node, Node)> {
        let axes = self.axes;
        let constant = |(number, code)| (self.variable(number), self.graph.constant(code as i64));
        let mut bindings: Vec<_> = axes.codes(plane).map(constant).collect();
        match axes.position {
            Position::Pair(row, column) => {
                bindings.extend([(self.variable(row), self.row), (self.variable(column), self.column)]);
            }
            Position::Cell(number) => {
                let (cell, width) = (self.variable(number), axes.columns as i64);
                bindings.push((cell, self.graph.linear(&[(self.row, width), (self.column, 1)], 0)));
                bindings.push((self.graph.binary_with(Binary::Divide, cell, width), self.row));
                bindings.push((self.graph.binary_with(Binary::Remainder, cell, width), self.column));
            }
        }
        bindings
    }

    /// A *probe* is a node that reads a constant grid at a fixed offset from the cell. Gives its grid, and that offset
    /// from the grid's corner.
    pub(super) fn probe(&self, node: Node) -> Option<(usize, Offset)> {
        let Op::Cell(number) = self.graph.op(node) else { return None };
        let (grid, operands) = (self.graph.grid(number), self.graph.operands(node));
        let offset = |operand: Node, axis: Node, first: i64| {
            let (base, by) = self.graph.without_offset(operand);
            by.checked_sub(first).filter(|by| base == axis && by.unsigned_abs() < 1 << 29).map(|by| by as i32)
        };
        let down = offset(operands[0], self.row, grid.rows.first)?;
        Some((number, (down, offset(operands[1], self.column, grid.columns.first)?)))
    }

    /// The cells from which a probe falls inside its grid.
    pub(super) fn reach(&self, (grid, (down, right)): (usize, Offset)) -> Area {
        let grid = self.graph.grid(grid);
        (Range::starting(-i64::from(down), grid.rows.len), Range::starting(-i64::from(right), grid.columns.len))
    }

    /// The cells from which a shift stays in the rectangle.
    pub(super) fn room(&self, (down, right): Offset) -> Area {
        let along = |by: i32, len: usize| Range::starting(-i64::from(by), len).meet(Range::starting(0, len));
        (along(down, self.axes.rows), along(right, self.axes.columns))
    }

    /// For a condition that bounds the row or the column, the cells where it holds.
    pub(super) fn bound(&self, condition: Node) -> Option<Area> {
        let (axis, range) = self.graph.as_range_test(condition);
        let rows = (axis == self.row).then_some((range, Range::FULL));
        rows.or((axis == self.column).then_some((Range::FULL, range)))
    }

    /// Cells outside which some of the conditions fail.
    pub(super) fn area(&self, conditions: &[Node]) -> Area {
        let areas =
            conditions.iter().filter_map(|&node| self.bound(node).or_else(|| Some(self.reach(self.probe(node)?))));
        areas.fold(self.room((0, 0)), |a, b| (a.0.meet(b.0), a.1.meet(b.1)))
    }
}

pub(super) fn covers(outer: Area, inner: Area) -> bool {
    outer.0.covers(inner.0) && outer.1.covers(inner.1)
}
