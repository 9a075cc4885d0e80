//! Stores into locals, fields and their parts.

use std::rc::Rc;

use super::symbolic::{Form, Sequence, Slots, Symbolic};
use super::{OrStop, Residual, Specialiser, unsupported};
use crate::check::tree::{Access, Clause, Expr, Place, Root};
use crate::compile::ir::{Column, Node, SMALL};
use crate::eval::Domain;
use crate::value::{Axis, Value, interchangeable};

/// An `Access` whose expressions have been specialised.
enum Subscript {
    Index(Symbolic),
    Part(usize),
    Slice(Node, Node),
}

impl<'a> Specialiser<'a> {
    pub(super) fn assign(&mut self, pairs: &'a [(Place, Expr)]) -> OrStop<()> {
        let paths: Vec<_> = pairs.iter().map(|(place, _)| self.subscripts(place)).collect::<OrStop<_>>()?;
        let values: Vec<_> = pairs.iter().map(|(_, value)| self.expr(value)).collect::<OrStop<_>>()?;
        pairs.iter().zip(paths).zip(values).try_for_each(|(((place, _), path), value)| self.store(place, &path, value))
    }

    pub(super) fn cycle(&mut self, clauses: &'a [Clause], place: &'a Place) -> OrStop<()> {
        let places = self.collect(clauses, |this| this.subscripts(place))?;
        // Each place that is there takes the value of the last one before it that is there, going round.
        let mut values = vec![];
        for (present, subscripts) in &places {
            let load = |this: &mut Self| this.load(place, subscripts);
            values.push(self.branch(*present, load, |_| Ok(Symbolic::blank(&place.ty)))?);
        }
        let Some(mut carried) = values.first().cloned() else { return Ok(()) };
        for ((present, _), value) in places.iter().zip(&values) {
            carried = self.select(*present, value.clone(), carried)?;
        }
        for ((present, subscripts), value) in places.iter().zip(values) {
            self.when(*present, |this| this.store(place, subscripts, carried.clone()))?;
            carried = self.select(*present, value, carried)?;
        }
        Ok(())
    }

    pub(super) fn push(&mut self, list: &'a Place, item: &'a Expr) -> OrStop<()> {
        let (subscripts, item) = (self.subscripts(list)?, self.expr(item)?);
        let old = self.load(list, &subscripts)?;
        let (old, mut capacity) = (self.sequence(&old)?, usize::MAX);
        if let Some((&Domain::List { most, .. }, false)) = self.domain_at(list, &subscripts) {
            capacity = most;
            let most = self.graph.constant(most as i64);
            let has_room = self.graph.less(old.len, most);
            self.guard(has_room)?;
        }
        let new = self.appended(&old, item, capacity)?;
        self.store(list, &subscripts, new.into())
    }

    pub(super) fn pop(&mut self, list: &'a Place) -> Residual {
        let subscripts = self.subscripts(list)?;
        let old = self.load(list, &subscripts)?;
        let old = self.sequence(&old)?;
        let is_empty = self.graph.is(old.len, 0);
        self.fail_if(is_empty)?;
        let new = self.shortened(&old);
        let item = self.read(&old, new.len)?;
        self.store(list, &subscripts, new.into())?;
        Ok(item)
    }

    fn subscripts(&mut self, place: &'a Place) -> OrStop<Vec<Subscript>> {
        if matches!(place.root, Root::Field(field) if self.opaque.contains(&field)) {
            return unsupported(super::OPAQUE);
        }
        let subscript = |access: &'a Access| {
            Ok(match access {
                Access::Index(index) => Subscript::Index(self.expr(index)?),
                Access::Part(part) => Subscript::Part(*part),
                Access::Slice(start, end) => Subscript::Slice(self.scalar(start)?, self.scalar(end)?),
            })
        };
        place.path.iter().map(subscript).collect()
    }

    fn load(&mut self, place: &Place, subscripts: &[Subscript]) -> Residual {
        let whole = self.slot(place.root.into()).clone();
        subscripts.iter().try_fold(whole, |outer, subscript| self.part(&outer, subscript))
    }

    fn part(&mut self, whole: &Symbolic, subscript: &Subscript) -> Residual {
        match subscript {
            Subscript::Index(index) => self.index(whole, index),
            Subscript::Part(part) => Ok(self.parts(whole)?.swap_remove(*part)),
            Subscript::Slice(start, end) => self.slice(whole, *start, *end),
        }
    }

    /// The domain that names the indices of a field's part, and whether the part is only a slice of what it describes.
    fn domain_at(&self, place: &Place, subscripts: &[Subscript]) -> Option<(&'a Domain, bool)> {
        let Root::Field(field) = place.root else { return None };
        let whole = (&self.grounding.case.domains[field], false);
        Some(subscripts.iter().fold(whole, |(domain, _), subscript| match subscript {
            Subscript::Index(_) => (domain.inner(0), false),
            Subscript::Part(part) => (domain.inner(*part), false),
            Subscript::Slice(..) => (domain, true),
        }))
    }

    fn store(&mut self, place: &Place, subscripts: &[Subscript], mut value: Symbolic) -> OrStop<()> {
        if let (Root::Field(field), Some((domain, is_slice))) = (place.root, self.domain_at(place, subscripts)) {
            let keeps_shape = self.program.fields[field].domain.is_none();
            value = if is_slice {
                self.conform_items(domain, &value, keeps_shape)?.into()
            } else {
                self.conform(domain, value, keeps_shape)?
            };
        }
        let whole = self.slot(place.root.into()).clone();
        *self.slot(place.root.into()) = self.replaced(&whole, subscripts, value)?;
        if let Root::Field(field) = place.root {
            self.note_store(field);
        }
        Ok(())
    }

    /// `whole`, with `value` in the part that `keys` lead to.
    fn replaced(&mut self, whole: &Symbolic, subscripts: &[Subscript], mut value: Symbolic) -> Residual {
        let [subscript, rest @ ..] = subscripts else { return Ok(value) };
        if whole.form() == Form::Map {
            return unsupported("a map that a move changes");
        }
        if !rest.is_empty() {
            let part = self.part(whole, subscript)?;
            value = self.replaced(&part, rest, value)?;
        }
        match subscript {
            Subscript::Part(part) => {
                let mut parts = self.parts(whole)?;
                parts[*part] = value;
                Ok(Symbolic::tuple(parts))
            }
            Subscript::Index(index) => {
                let (position, whole) = (self.position_of_index(whole, index)?, self.sequence(whole)?);
                Ok(self.write(&whole, position, value)?.into())
            }
            Subscript::Slice(start, end) => self.with_slice(whole, *start, *end, &value),
        }
    }

    fn with_slice(&mut self, whole: &Symbolic, start: Node, end: Node, items: &Symbolic) -> Residual {
        let ((skipped, len), items) = (self.slice_bounds(whole, start, end)?, self.sequence(items)?);
        let keeps_len = self.graph.equal(len, items.len);
        self.fail_unless(keeps_len)?;
        let whole = self.sequence(whole)?;
        let mut slots = self.slots_of(&whole)?;
        for (position, slot) in (0..).zip(&mut slots).filter(|_| items.capacity() > 0) {
            let place = self.graph.linear(&[(skipped, -1)], position);
            let inside = self.contains(&Symbolic::Range(Node::ZERO, len), &Symbolic::Word(place))?;
            if inside != Node::FALSE {
                let item = self.read(&items, place)?;
                *slot = self.select(inside, item, slot.clone())?;
            }
        }
        Ok(whole.with_items(slots).into())
    }

    /// Gives a value that goes into a field the field's own indices. The move fails if it must keep a shape and does
    /// not.
    fn conform(&mut self, domain: &Domain, value: Symbolic, keeps_shape: bool) -> Residual {
        let reindexed = |this: &Self, mut value: Value| {
            domain.reindex(&mut value, this.budget).map_or_else(|_| unsupported("a value too large"), |()| Ok(value))
        };
        match (value.form(), &value) {
            (Form::Scalar, _) => Ok(value),
            (Form::Set, Symbolic::Const(constant)) => reindexed(self, constant.clone()).map(Symbolic::Const),
            (_, Symbolic::Const(constant)) if !keeps_shape => reindexed(self, constant.clone()).map(Symbolic::Const),
            (_, Symbolic::Choice(position, column)) if !keeps_shape && column.len() as u64 <= SMALL => {
                let values: Vec<Value> = column.iter().map(|value| reindexed(self, value)).collect::<OrStop<_>>()?;
                let unchanged = values.iter().zip(column.iter()).all(|(new, old)| interchangeable(new, &old));
                Ok(if unchanged { value } else { Symbolic::Choice(*position, Column::of_values(values)) })
            }
            (Form::Tuple, _) => {
                let parts = self.parts(&value)?.into_iter().enumerate();
                let parts = parts.map(|(at, part)| self.conform(domain.inner(at), part, keeps_shape));
                Ok(Symbolic::tuple(parts.collect::<OrStop<_>>()?))
            }
            (Form::Array | Form::Grid, _) => {
                let mut sequence = self.conform_items(domain, &value, keeps_shape)?;
                let same_shape = match (domain, &sequence.axes) {
                    (Domain::Array { axis, .. }, _) => self.graph.is(sequence.len, axis.len as i64),
                    (Domain::Grid { axes, .. }, Some(own)) => {
                        self.graph.constant(axes.iter().zip(own.iter()).all(|(a, b)| a.len == b.len).into())
                    }
                    _ => Node::TRUE,
                };
                if keeps_shape {
                    self.fail_unless(same_shape)?;
                }
                let moved = |(at, axis): (usize, &Axis)| Axis { first: domain.first_index(at), ..*axis };
                match &mut sequence.axes {
                    Some(axes) => *axes = axes.iter().enumerate().map(moved).collect(),
                    None => sequence.first = self.graph.constant(domain.first_index(0)),
                }
                Ok(sequence.into())
            }
            (Form::Set | Form::Map, _) => Ok(value),
        }
    }

    fn conform_items(&mut self, domain: &Domain, value: &Symbolic, keeps_shape: bool) -> OrStop<Sequence> {
        let sequence = self.sequence(value)?;
        let is_flat = match &sequence.slots {
            Slots::Each(items) => items.first().is_none_or(|item| item.form() == Form::Scalar),
            Slots::Packed { .. } => true,
        };
        if is_flat {
            return Ok(Rc::unwrap_or_clone(sequence));
        }
        let mut items = vec![];
        for (present, item) in self.guarded_items(&Symbolic::Sequence(sequence.clone()))? {
            let conform = |this: &mut Self| this.conform(domain.inner(0), item.clone(), keeps_shape);
            items.push(if keeps_shape { self.branch(present, conform, |_| Ok(item.clone()))? } else { conform(self)? });
        }
        Ok(sequence.with_items(items))
    }
}
