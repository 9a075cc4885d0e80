//! Reads template parameters: values that differ from case to case, in code that serves them all.

use super::symbolic::{Bitset, Sequence, Slots, Symbolic};
use super::{OrStop, Residual, Specialiser, unsupported};
use crate::check::tree::{Expr, FieldId};
use crate::compile::ground::parameters::{Members, Part, Point, TemplateShape};
use crate::compile::ir::{Column, Node, Op};
use crate::eval::Domain;
use crate::value::Value;

impl<'a> Specialiser<'a> {
    pub(super) fn shape_of(&self, expr: &Expr) -> Option<&'a TemplateShape> {
        self.grounding.parameters?.shape_of(expr)
    }

    fn part_at(&mut self, part: &Part, place: Node) -> Node {
        let buffer = self.graph.intern(Op::Buffer, &[]);
        let (start, count) = (part.start as u32, part.count as u32);
        self.graph.build(Op::Parameter { start, count, range: part.range }, &[place, buffer])
    }

    /// The value at a place among those that a shape has room for.
    pub(super) fn parameter(&mut self, shape: &TemplateShape, place: Node) -> Residual {
        self.check_work()?;
        Ok(match shape {
            TemplateShape::Scalar(part) => {
                let node = self.part_at(part, place);
                self.word(node)
            }
            TemplateShape::Tuple(parts) => {
                Symbolic::tuple(parts.iter().map(|part| self.parameter(part, place)).collect::<OrStop<_>>()?)
            }
            TemplateShape::Range(parts) => {
                let [start, end] = parts.map(|part| self.part_at(&part, place));
                self.range_between(start, end)
            }
            TemplateShape::Array { first, len, item } => {
                let item = |at: i64| {
                    let place = self.graph.linear(&[(place, len.most() as i64)], at);
                    self.parameter(item, place)
                };
                let items = (0..len.most() as i64).map(item).collect::<OrStop<_>>()?;
                let (first, len) = (self.part_at(first, place), self.part_at(len, place));
                Sequence { first, ..Sequence::list(len, Slots::Each(items)) }.into()
            }
            TemplateShape::Set(members @ Members { hull, flags, .. }) if members.is_word() => {
                let universe = Column::of(&Value::set(hull[0].range.iter().map(Value::Int)));
                let words = Vec::from_iter((universe.len() > 0).then(|| self.part_at(flags, place)));
                self.set(Bitset { universe, words, extras: vec![] })
            }
            TemplateShape::Set(_) | TemplateShape::Map(..) | TemplateShape::Grid { .. } => {
                return unsupported("a whole collection that differs between cases");
            }
        })
    }

    /// An item of a grid or a map. The move fails if there is none.
    pub(super) fn parameter_index(&mut self, shape: &TemplateShape, index: &Symbolic) -> Residual {
        match shape {
            TemplateShape::Grid { axes, items } => self.parameter_cell(axes, items, index),
            TemplateShape::Map(keys, item) => {
                let (found, place) = self.parameter_place(keys, index)?;
                self.fail_unless(found)?;
                self.parameter(item, place)
            }
            _ => unreachable!("any other collection is a symbolic value"),
        }
    }

    fn parameter_cell(&mut self, axes: &[[Part; 2]], items: &Part, index: &Symbolic) -> Residual {
        let mut place = Node::ZERO;
        for (axis, part) in axes.iter().zip(self.nodes(index)?) {
            let [first, len] = axis.map(|part| self.part_at(&part, Node::ZERO));
            let end = self.graph.add(first, len);
            let inside = self.contains(&Symbolic::Range(first, end), &self.word(part))?;
            self.fail_unless(inside)?;
            place = self.graph.linear(&[(place, axis[1].most() as i64), (part, 1), (first, -1)], 0);
        }
        let item = self.part_at(items, place);
        Ok(self.word(item))
    }

    pub(super) fn parameter_contains(&mut self, shape: &TemplateShape, item: &Symbolic) -> OrStop<Node> {
        if let TemplateShape::Set(members) | TemplateShape::Map(members, _) = shape {
            return Ok(self.parameter_place(members, item)?.0);
        }
        let collection = self.parameter(shape, Node::ZERO)?;
        self.contains(&collection, item)
    }

    /// Whether a value is a member, and if so its number among the points of the hull.
    fn parameter_place(&mut self, members: &Members, item: &Symbolic) -> OrStop<(Node, Node)> {
        let (mut place, mut inside) = (Node::ZERO, Node::TRUE);
        let coordinates = match members.form {
            Point::Scalar => vec![self.node(item)],
            Point::Tuple => self.nodes(item)?,
            Point::Array => {
                let sequence = self.sequence(item)?;
                let has_room = self.graph.constant((sequence.capacity() >= members.hull.len()).into());
                let has_len = self.graph.is(sequence.len, members.hull.len() as i64);
                inside = self.graph.and(has_room, has_len);
                self.slots_of(&sequence)?.iter().map(|slot| self.node(slot)).collect()
            }
        };
        for (axis, part) in members.hull.iter().zip(coordinates) {
            let within = self.graph.within(part, axis.range);
            let within = self.known(within);
            inside = self.graph.and(inside, within);
            place = self.graph.linear(&[(place, axis.range.len() as i64), (part, 1)], axis.range.low.wrapping_neg());
        }
        let flag = if members.is_word() {
            let word = self.part_at(&members.flags, Node::ZERO);
            self.graph.bit_field(word, place, 1)
        } else {
            self.part_at(&members.flags, place)
        };
        Ok((self.graph.and(inside, flag), place))
    }

    /// Whether a value of a field is in this case's domain, where the encoding has room for those of all cases.
    pub(super) fn is_in_case_domain(&mut self, field: FieldId, value: &Symbolic) -> OrStop<Node> {
        let Some(parameters) = self.grounding.parameters else { return Ok(Node::TRUE) };
        let (domain, mut shapes) = parameters.domain(self.program, field);
        self.is_in_domain(domain, &mut shapes, Some(value))
    }

    /// Whether a value is in a domain whose members have these shapes. Without a value it only passes over the shapes,
    /// and is true if there are none.
    fn is_in_domain<M>(&mut self, domain: &Domain, shapes: &mut M, value: Option<&Symbolic>) -> OrStop<Node>
    where
        M: Iterator<Item = Option<&'a TemplateShape>> + Clone,
    {
        match domain {
            Domain::Any(_) => Ok(Node::TRUE),
            Domain::Members(_) => match (shapes.next().flatten(), value) {
                (Some(shape), Some(value)) => self.parameter_contains(shape, value),
                (shape, _) => Ok(self.graph.constant(shape.is_none().into())),
            },
            Domain::Tuple(domains) => {
                let parts = value.map(|value| self.parts(value)).transpose()?;
                let part = |nth: usize| parts.as_ref().map(|parts| &parts[nth]);
                self.all(domains.iter().enumerate(), |this, (nth, domain)| this.is_in_domain(domain, shapes, part(nth)))
            }
            Domain::Array { item, .. } | Domain::Grid { item, .. } | Domain::List { item, .. } | Domain::Set(item) => {
                let own = shapes.clone();
                let is_fixed = self.is_in_domain(item, shapes, None)?;
                let Some(value) = value.filter(|_| is_fixed != Node::TRUE) else { return Ok(is_fixed) };
                if let (Domain::Set(_), Domain::Members(_), Some(Some(shape))) = (domain, &**item, own.clone().next())
                    && !matches!(shape, TemplateShape::Range(_))
                {
                    let members = self.parameter(shape, Node::ZERO)?;
                    return self.is_subset(value, &members);
                }
                let items = self.unordered_items(value)?;
                self.all(items, |this, (present, each)| {
                    let inside = this.is_in_domain(item, &mut own.clone(), Some(&each))?;
                    Ok(this.graph.implies(present, inside))
                })
            }
        }
    }
}
