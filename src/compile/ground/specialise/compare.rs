//! Equality, order and membership.

use std::sync::Arc;

use super::symbolic::{Form, Guarded, Slots, Symbolic};
use super::{OrStop, Specialiser, unsupported};
use crate::compile::ir::{Bounds, Cells, ConstantGrid, Node, Range};
use crate::value::{Set, Value};

/// A collection with more items than this is searched by a loop, rather than by comparing with each.
const MOST_COMPARED: usize = 64;

impl Specialiser<'_> {
    pub(super) fn equal(&mut self, a: &Symbolic, b: &Symbolic) -> OrStop<Node> {
        self.check_work()?;
        let equal = match (a, b) {
            (Symbolic::Const(a), Symbolic::Const(b)) => self.graph.constant((a == b).into()),
            _ if a == b => Node::TRUE,
            _ if let Some(equal) = self.equal_by_position(a, b)? => equal,
            _ if let Some(equal) = self.equal_by_position(b, a)? => equal,
            _ => self.equal_by_parts(a, b)?,
        };
        Ok(self.known(equal))
    }

    /// Compares positions in a list of constants, where finding the other's position takes one look-up at most.
    fn equal_by_position(&mut self, chosen: &Symbolic, other: &Symbolic) -> OrStop<Option<Node>> {
        let Symbolic::Choice(position, column) = chosen else { return Ok(None) };
        let is_easy = match other {
            Symbolic::Choice(_, own) => Arc::ptr_eq(own, column),
            Symbolic::Const(_) => true,
            _ => other.form() == Form::Tuple && self.only_pivot(other).is_some(),
        };
        if !is_easy || column.len() as u64 > self.graph.most_tabled || !column.is_distinct() {
            return Ok(None);
        }
        let (found, other) = self.position(other, column)?;
        let same = self.graph.equal(*position, other);
        Ok(Some(self.graph.and(found, same)))
    }

    fn equal_by_parts(&mut self, a: &Symbolic, b: &Symbolic) -> OrStop<Node> {
        match a.form() {
            Form::Scalar => {
                let (a, b) = (self.node(a), self.node(b));
                Ok(self.graph.equal(a, b))
            }
            Form::Tuple => {
                let (a, b) = (self.parts(a)?, self.parts(b)?);
                if a.iter().all(|part| part.form() == Form::Scalar) {
                    let [xs, ys] = [&a, &b].map(|parts| parts.iter().map(|part| self.node(part)).collect::<Vec<_>>());
                    let separate = |nodes: &[Node]| {
                        nodes.iter().all(|&node| self.graph.op(self.graph.without_offset(node).0).is_leaf())
                    };
                    if !(separate(&xs) && separate(&ys))
                        && let Some((x, y)) = self.graph.tuple_keys(&xs, &ys)
                    {
                        return Ok(self.graph.equal(x, y));
                    }
                }
                self.all(a.iter().zip(&b), |this, (a, b)| this.equal(a, b))
            }
            Form::Array | Form::Grid => self.sequences_are_equal(a, b),
            Form::Set => self.sets_are_equal(a, b),
            Form::Map => unsupported("comparing maps that depend on the state"),
        }
    }

    fn sequences_are_equal(&mut self, a: &Symbolic, b: &Symbolic) -> OrStop<Node> {
        let (x, y) = (self.sequence(a)?, self.sequence(b)?);
        if let (Some(x), Some(y)) = (&x.axes, &y.axes)
            && x != y
        {
            return unsupported("comparing grids of different shapes");
        }
        let same_len = self.graph.equal(x.len, y.len);
        let same_items = match (&x.slots, &y.slots) {
            _ if x.capacity().min(y.capacity()) == 0 => Node::TRUE,
            (Slots::Packed { word: x, item: own, .. }, Slots::Packed { word: y, item, .. })
                if Arc::ptr_eq(own, item) =>
            {
                self.graph.equal(*x, *y)
            }
            _ => {
                // The lengths are equal, so the one that is better known says which slots count.
                let (x, y) = if self.graph.value(x.len).is_some() { (x, y) } else { (y, x) };
                let pairs = self.guarded_items(&Symbolic::Sequence(x))?.into_iter().zip(self.slots_of(&y)?);
                self.all(pairs, |this, ((present, a), b)| {
                    let equal = this.equal(&a, &b)?;
                    Ok(this.graph.implies(present, equal))
                })?
            }
        };
        Ok(self.graph.and(same_len, same_items))
    }

    pub(super) fn all<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut test: impl FnMut(&mut Self, T) -> OrStop<Node>,
    ) -> OrStop<Node> {
        items.into_iter().try_fold(Node::TRUE, |all, item| {
            let holds = test(self, item)?;
            Ok(self.graph.and(all, holds))
        })
    }

    pub(super) fn less(&mut self, a: &Symbolic, b: &Symbolic) -> OrStop<Node> {
        let present = |parts: Vec<Symbolic>| parts.into_iter().map(|part| (Node::TRUE, part)).collect::<Vec<_>>();
        let (xs, ys, mut less) = match (a.form(), a, b) {
            (_, Symbolic::Const(a), Symbolic::Const(b)) => return Ok(self.graph.constant((a < b).into())),
            (Form::Scalar, ..) => {
                let (a, b) = (self.node(a), self.node(b));
                let less = self.graph.less(a, b);
                return Ok(self.known(less));
            }
            (Form::Tuple, ..) => (present(self.parts(a)?), present(self.parts(b)?), Node::FALSE),
            (Form::Array | Form::Set, ..) => {
                let (x, y) = (self.sequence(a)?, self.sequence(b)?);
                let shorter = self.graph.less(x.len, y.len);
                (self.guarded_items(&Symbolic::Sequence(x))?, self.guarded_items(&Symbolic::Sequence(y))?, shorter)
            }
            (Form::Grid | Form::Map, ..) => return unsupported("ordering grids or maps that depend on the state"),
        };
        for ((has_x, x), (has_y, y)) in xs.iter().zip(&ys).rev() {
            let (both, equal, here) = (self.graph.and(*has_x, *has_y), self.equal(x, y)?, self.less(x, y)?);
            let decides = self.graph.and_not(both, equal);
            less = self.graph.select(decides, here, less);
        }
        Ok(less)
    }

    pub(super) fn contains(&mut self, collection: &Symbolic, item: &Symbolic) -> OrStop<Node> {
        let inside = match (collection, item) {
            (Symbolic::Const(all), Symbolic::Const(item)) => self.graph.constant(all.contains(item).into()),
            (Symbolic::Range(..) | Symbolic::Const(Value::Range(..)), _) => {
                let ((start, end), item) = (self.as_range(collection).expect("it is a range"), self.node(item));
                let (before, below) = (self.graph.less(item, start), self.graph.less(item, end));
                self.graph.and_not(below, before)
            }
            (Symbolic::Const(collection), _) => self.constant_contains(collection, item)?,
            (Symbolic::Choice(chosen, column), _) if let Some(bounds) = &column.nested().bounds => {
                self.bounds_contain(bounds, *chosen, item)?
            }
            (Symbolic::Set(_), _) => self.set_contains(collection, item)?,
            (Symbolic::Filtered(items), _) => self.is_among(item, items)?,
            _ => {
                let len = self.len(collection)?;
                if self.most(collection, len) <= MOST_COMPARED {
                    let items = self.guarded_items(collection)?;
                    self.is_among(item, &items)?
                } else {
                    self.search(collection, item)?
                }
            }
        };
        Ok(self.known(inside))
    }

    /// Whether the `chosen` one of some collections has `item`, where the ranges or rectangles are kept as bounds.
    fn bounds_contain(&mut self, bounds: &Bounds, chosen: Node, item: &Symbolic) -> OrStop<Node> {
        let coordinates = if item.form() == Form::Tuple { self.parts(item)? } else { vec![item.clone()] };
        let inside = self.all(bounds.axes.iter().zip(&coordinates), |this, (axis, coordinate)| {
            let [start, end] = axis.each_ref().map(|bound| this.graph.load(bound, chosen));
            this.contains(&Symbolic::Range(start, end), coordinate)
        })?;
        let Some(rest) = &bounds.rest else { return Ok(inside) };
        let listed = self.contains(&Symbolic::Choice(chosen, rest.clone()), item)?;
        Ok(self.graph.or(inside, listed))
    }

    fn constant_contains(&mut self, collection: &Value, item: &Symbolic) -> OrStop<Node> {
        if let Value::Set(set) = collection
            && let Set::Cells { rows, columns, bits } = &**set
        {
            let [row, column] = &self.nodes(item)?[..] else { unreachable!("a cell has two parts") };
            return Ok(if let Some(bits) = bits.clone().filter(|bits| !bits.words.is_empty()) {
                let grid = ConstantGrid { rows: *rows, columns: *columns, cells: Cells::Bits(bits) };
                self.graph.cell(&grid, *row, *column)
            } else {
                let [row, column] = [(row, rows), (column, columns)].map(|(&x, axis)| {
                    let inside = self.graph.within(x, Range::starting(axis.first, axis.len));
                    self.known(inside)
                });
                self.graph.and(row, column)
            });
        }
        let members = self.column(collection)?;
        let members = if matches!(collection, Value::Grid(_)) { members.distinct() } else { members };
        Ok(self.position(item, &members)?.0)
    }

    pub(super) fn is_among(&mut self, item: &Symbolic, items: &[Guarded]) -> OrStop<Node> {
        let absent = self.all(items, |this, (present, other)| {
            let equal = this.equal(item, other)?;
            let here = this.graph.and(*present, equal);
            Ok(this.graph.not(here))
        })?;
        Ok(self.graph.not(absent))
    }
}
