//! Expressions, by kind.

use super::symbolic::{Form, Symbolic};
use super::{OrStop, Residual, Slot, Specialiser, Stop, unsupported};
use crate::check::tree::{Expr, ExprKind, Operator, Pattern};
use crate::compile::ground::parameters::TemplateShape;
use crate::compile::ir::{Binary, Cells, Column, ConstantGrid, Node, Range};
use crate::value::{Axis, Type, Value};

impl<'a> Specialiser<'a> {
    pub(super) fn expr(&mut self, expr: &'a Expr) -> Residual {
        let outcome = match &expr.kind {
            _ if let Some(shape) = self.shape_of(expr) => self.memoised(expr, |this| this.parameter(shape, Node::ZERO)),
            ExprKind::Literal(value) => return Ok(Symbolic::Const(value.clone())),
            ExprKind::Constant(id) => return Ok(Symbolic::Const(self.machine.constants[*id].clone())),
            ExprKind::Field(field) if self.opaque.contains(field) => unsupported(super::OPAQUE),
            ExprKind::Field(field) => return Ok(self.slot(Slot::Field(*field)).clone()),
            ExprKind::Local(local) => return Ok(self.slot(Slot::Local(*local)).clone()),
            ExprKind::Cost => return Ok(self.slot(Slot::Cost).clone()),
            ExprKind::Not(_) | ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Part(..) => self.translate(expr),
            ExprKind::Binary(_, a, b) if a.ty == Type::Int && b.ty == Type::Int => self.translate(expr),
            ExprKind::Fold(_) | ExprKind::Call(..) if self.reads_no_state(expr) => self.tabulate(expr),
            ExprKind::Fold(_) | ExprKind::Call(..) => self.memoised(expr, |this| this.translate_or_tabulate(expr)),
            _ => self.translate_or_tabulate(expr),
        };
        outcome.map_err(|stop| stop.at(expr.span))
    }

    fn translate_or_tabulate(&mut self, expr: &'a Expr) -> Residual {
        match self.attempt(usize::MAX, |this| this.translate(expr)) {
            Err(reason @ Stop::Unsupported(..)) => self.tabulate(expr).map_err(|stop| stop.or(reason)),
            outcome => outcome,
        }
    }

    /// An integer or a condition.
    pub(super) fn scalar(&mut self, expr: &'a Expr) -> OrStop<Node> {
        let symbolic = self.expr(expr)?;
        Ok(self.node(&symbolic))
    }

    pub(super) fn exprs(&mut self, exprs: &'a [Expr]) -> OrStop<Vec<Symbolic>> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    fn translate(&mut self, expr: &'a Expr) -> Residual {
        self.check_work()?;
        match &expr.kind {
            ExprKind::Not(operand) => {
                let operand = self.scalar(operand)?;
                let not = self.graph.not(operand);
                Ok(self.word(not))
            }
            ExprKind::And(a, b) => {
                let a = self.scalar(a)?;
                self.branch(a, |this| this.expr(b), |_| Ok(Symbolic::FALSE))
            }
            ExprKind::Or(a, b) => {
                let a = self.scalar(a)?;
                self.branch(a, |_| Ok(Symbolic::TRUE), |this| this.expr(b))
            }
            ExprKind::If(condition, then, otherwise) => {
                let condition = self.scalar(condition)?;
                self.branch(condition, |this| this.expr(then), |this| this.expr(otherwise))
            }
            ExprKind::Let(pattern, value, body) => self.scoped(|this| {
                let value = this.expr(value)?;
                this.bind(pattern, value)?;
                this.expr(body)
            }),
            ExprKind::Binary(Operator::In, item, collection) => {
                let item = self.expr(item)?;
                let inside = self.is_in(&item, collection)?;
                Ok(self.word(inside))
            }
            ExprKind::Binary(operator, a, b) => {
                let (a, b) = (self.expr(a)?, self.expr(b)?);
                self.operate(*operator, &a, &b)
            }
            ExprKind::Tuple(parts) => Ok(Symbolic::tuple(self.exprs(parts)?)),
            ExprKind::Array(items) => {
                let items = self.exprs(items)?;
                Ok(self.array(items))
            }
            ExprKind::Set(items) => {
                let items = self.exprs(items)?.into_iter().map(|item| (Node::TRUE, item)).collect();
                self.set_of(items)
            }
            ExprKind::Text(parts) => parts.iter().try_fold(Symbolic::Const(Value::string("")), |text, part| {
                let value = self.expr(part)?;
                let printed = self.printed(value, &part.ty)?;
                self.operate(Operator::Join, &text, &printed)
            }),
            ExprKind::Range(start, end, inclusive) if start.ty == Type::Int => {
                let (start, mut end) = (self.expr(start)?, self.expr(end)?);
                if *inclusive {
                    end = self.operate(Operator::Add, &end, &Symbolic::Const(Value::Int(1)))?;
                }
                let (start, end) = (self.node(&start), self.node(&end));
                Ok(self.range_between(start, end))
            }
            ExprKind::Index(collection, index)
                if let Some(shape @ (TemplateShape::Grid { .. } | TemplateShape::Map(..))) =
                    self.shape_of(collection) =>
            {
                let index = self.expr(index)?;
                self.parameter_index(shape, &index)
            }
            ExprKind::Index(collection, index) => {
                let (collection, index) = (self.expr(collection)?, self.expr(index)?);
                self.index(&collection, &index)
            }
            ExprKind::Part(tuple, part) => {
                let tuple = self.expr(tuple)?;
                Ok(self.parts(&tuple)?.swap_remove(*part))
            }
            ExprKind::Slice(array, start, end) => {
                let (array, start, end) = (self.expr(array)?, self.scalar(start)?, self.scalar(end)?);
                self.slice(&array, start, end)
            }
            ExprKind::Fold(fold) => self.fold(fold),
            ExprKind::Builtin(builtin, arguments) => {
                let values = self.exprs(arguments)?;
                self.builtin(builtin, &values, expr)
            }
            ExprKind::Call(function, arguments) => self.call(*function, arguments),
            ExprKind::Range(..) => unsupported("a range of chars that depends on the state"),
            _ => unsupported("a map that depends on the state"),
        }
    }

    /// Tests a union, intersection or difference part by part, so that a large set need not become words.
    fn is_in(&mut self, item: &Symbolic, collection: &'a Expr) -> OrStop<Node> {
        if let Some(shape) = self.shape_of(collection) {
            return self.parameter_contains(shape, item);
        }
        let ExprKind::Binary(operator @ (Operator::Union | Operator::Intersection | Operator::Difference), a, b) =
            &collection.kind
        else {
            let collection = self.expr(collection)?;
            return self.contains(&collection, item);
        };
        let (a, b) = (self.is_in(item, a)?, self.is_in(item, b)?);
        Ok(match operator {
            Operator::Union => self.graph.or(a, b),
            Operator::Intersection => self.graph.and(a, b),
            _ => self.graph.and_not(a, b),
        })
    }

    pub(super) fn bind(&mut self, pattern: &Pattern, value: Symbolic) -> OrStop<()> {
        match pattern {
            Pattern::Ignore => {}
            Pattern::Slot(local) => self.slots.push((Slot::Local(*local), value)),
            Pattern::Tuple(patterns) => {
                for (pattern, part) in patterns.iter().zip(self.parts(&value)?) {
                    self.bind(pattern, part)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn index(&mut self, collection: &Symbolic, index: &Symbolic) -> Residual {
        match (collection, index) {
            (Symbolic::Const(collection), Symbolic::Const(index)) => {
                collection.get(index).map_or_else(|| self.fail(), |item| Ok(Symbolic::Const(item)))
            }
            (Symbolic::Const(map @ Value::Map(entries)), _) => {
                let keys = self.column(map)?;
                let (found, position) = self.position(index, &keys)?;
                self.fail_unless(found)?;
                let values =
                    self.cache.values.of(&[keys], || Column::of_values(entries.entries().map(|entry| entry.1)));
                self.choose(position, &values)
            }
            (Symbolic::Const(value @ Value::Grid(grid)), _)
                if grid.axes.len() == 2 && value.first().is_some_and(|item| Form::of(&item) == Form::Scalar) =>
            {
                self.grid_position(&grid.axes, index)?;
                let grid =
                    ConstantGrid { rows: grid.axes[0], columns: grid.axes[1], cells: Cells::Ints(self.column(value)?) };
                let cell = self.nodes(index)?;
                let item = self.graph.cell(&grid, cell[0], cell[1]);
                Ok(self.word(item))
            }
            _ => {
                let position = self.position_of_index(collection, index)?;
                self.item(collection, position)
            }
        }
    }

    /// How many items come before the one at `index`. The move fails if there is none.
    pub(super) fn position_of_index(&mut self, collection: &Symbolic, index: &Symbolic) -> OrStop<Node> {
        match (collection.form(), collection) {
            (Form::Grid, Symbolic::Const(grid)) => self.grid_position(&grid.as_grid().axes, index),
            (Form::Grid, _) => {
                let axes = self.sequence(collection)?.axes.clone().expect("a grid has axes");
                self.grid_position(&axes, index)
            }
            (Form::Array, _) => {
                let (index, first, len) = (self.node(index), self.first_index(collection), self.len(collection)?);
                let end = self.graph.add(first, len);
                let inside = self.contains(&Symbolic::Range(first, end), &Symbolic::Word(index))?;
                self.fail_unless(inside)?;
                Ok(self.graph.subtract(index, first))
            }
            _ => unsupported("a map that depends on the state"),
        }
    }

    fn grid_position(&mut self, axes: &[Axis], index: &Symbolic) -> OrStop<Node> {
        let mut position = Node::ZERO;
        for (axis, part) in axes.iter().zip(self.nodes(index)?) {
            let inside = self.graph.within(part, Range::starting(axis.first, axis.len));
            self.fail_unless(inside)?;
            position = self.graph.linear(&[(position, axis.len as i64), (part, 1)], axis.first.wrapping_neg());
        }
        Ok(position)
    }

    /// Where a slice starts among the items, and its length. The move fails unless it is all inside.
    pub(super) fn slice_bounds(&mut self, array: &Symbolic, start: Node, end: Node) -> OrStop<(Node, Node)> {
        let (first, len) = (self.first_index(array), self.len(array)?);
        let last = self.graph.add(first, len);
        for (low, high) in [(first, start), (start, last), (first, end), (end, last)] {
            let crossed = self.graph.less(high, low);
            self.fail_if(crossed)?;
        }
        let len = self.graph.subtract(end, start);
        Ok((self.graph.subtract(start, first), self.graph.binary(Binary::Max, len, Node::ZERO)))
    }

    pub(super) fn slice(&mut self, array: &Symbolic, start: Node, end: Node) -> Residual {
        let (skipped, len) = self.slice_bounds(array, start, end)?;
        let len = self.known(len);
        self.rearranged(array, len, |this, place| this.graph.add(skipped, place))
    }
}
