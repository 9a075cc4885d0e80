//! Reading collections by position, and building and changing arrays.

use std::rc::Rc;
use std::sync::Arc;

use super::symbolic::{Form, Guarded, Sequence, Slots, Symbolic};
use super::{OrStop, Residual, Specialiser, Stop, unsupported};
use crate::compile::encoding::sorting_network;
use crate::compile::ir::{Binary, Bounds, Column, Node, Range};
use crate::value::Value;

/// The most items of an array that is taken apart into a symbolic value for each.
pub(super) const MOST_ITEMS: usize = 4096;

/// More stores than this are carried out on the slots.
const MOST_STORES: usize = 4;

const TOO_LONG: &str = "a collection of 2^63 items or more";

impl Specialiser<'_> {
    pub(super) fn choose(&mut self, position: Node, column: &Arc<Column>) -> Residual {
        let Some(last) = column.len().checked_sub(1) else { return Err(Stop::Unreachable) };
        Ok(match self.graph.value(position).or((last == 0).then_some(0)) {
            Some(position) => Symbolic::Const(column.get((position as usize).min(last))),
            None if Form::of(&column.get(0)) == Form::Scalar => {
                let node = self.graph.load(column, position);
                self.word(node)
            }
            None => Symbolic::Choice(position, column.clone()),
        })
    }

    pub(super) fn parts(&mut self, tuple: &Symbolic) -> OrStop<Vec<Symbolic>> {
        match tuple {
            Symbolic::Const(value) => Ok(value.parts().map(Symbolic::Const).collect()),
            Symbolic::Choice(position, column) => {
                column.parts().iter().map(|part| self.choose(*position, part)).collect()
            }
            Symbolic::Tuple(parts) => Ok(parts.to_vec()),
            _ => unreachable!("the checker let something else pass as a tuple"),
        }
    }

    pub(super) fn as_range(&mut self, symbolic: &Symbolic) -> Option<(Node, Node)> {
        match *symbolic {
            Symbolic::Range(start, end) => Some((start, end)),
            Symbolic::Const(Value::Range(start, end)) => Some((self.graph.constant(start), self.graph.constant(end))),
            Symbolic::Choice(chosen, ref column) if symbolic.form() == Form::Array => {
                let bounds = column.nested().bounds.as_ref().filter(|bounds| bounds.rest.is_none())?;
                Some(bounds.axes[0].each_ref().map(|bound| self.graph.load(bound, chosen)).into())
            }
            _ => None,
        }
    }

    pub(super) fn len(&mut self, collection: &Symbolic) -> OrStop<Node> {
        Ok(match collection {
            Symbolic::Const(value) if value.len() > i64::MAX as usize => return unsupported(TOO_LONG),
            Symbolic::Choice(_, column) if column.nested().longest() > i64::MAX as usize => {
                return unsupported(TOO_LONG);
            }
            Symbolic::Const(value) => self.graph.constant(value.len() as i64),
            Symbolic::Choice(position, column) => self.graph.load(&column.nested().lens, *position),
            Symbolic::Range(start, end) => {
                if Range::exact(self.range(*end).corners(self.range(*start), |a, b| a - b)).is_none() {
                    return unsupported("the length of a range between two unbounded integers");
                }
                let difference = self.graph.subtract(*end, *start);
                self.graph.binary(Binary::Max, difference, Node::ZERO)
            }
            Symbolic::Sequence(sequence) => sequence.len,
            Symbolic::Filtered(items) => self.graph.total(items.iter().map(|item| item.0), 0),
            Symbolic::Set(set) => self.set_len(set)?,
            Symbolic::Word(_) | Symbolic::Tuple(_) => unreachable!("the checker let this pass as a collection"),
        })
    }

    /// The most items that a collection of this length can have here.
    pub(super) fn most(&mut self, collection: &Symbolic, len: Node) -> usize {
        let most = self.range(len).high.max(0) as usize;
        match collection {
            Symbolic::Sequence(sequence) => most.min(sequence.capacity()),
            _ => most,
        }
    }

    pub(super) fn first_index(&mut self, array: &Symbolic) -> Node {
        match array {
            Symbolic::Const(value) => self.graph.constant(value.axis().first),
            Symbolic::Choice(position, column) => self.graph.load(&column.nested().firsts, *position),
            Symbolic::Sequence(sequence) => sequence.first,
            _ => Node::ZERO,
        }
    }

    /// A collection's item at a position, counted from 0, that is less than its length.
    pub(super) fn item(&mut self, collection: &Symbolic, position: Node) -> Residual {
        if let Some((start, _)) = self.as_range(collection) {
            let item = self.graph.add(start, position);
            return Ok(self.word(item));
        }
        match collection {
            Symbolic::Const(value) => {
                let column = self.column(value)?;
                self.choose(position, &column)
            }
            Symbolic::Choice(chosen, column) if let Some(bounds) = &column.nested().bounds => {
                self.item_in_bounds(bounds, *chosen, position)
            }
            Symbolic::Choice(chosen, column) => {
                let Some(listing) = column.nested().listing() else {
                    return unsupported("a set this large that depends on the state");
                };
                let start = self.graph.load(&listing.starts, *chosen);
                let position = self.graph.add(start, position);
                self.choose(position, &listing.items)
            }
            _ => {
                let sequence = self.sequence(collection)?;
                self.read(&sequence, position)
            }
        }
    }

    /// An item of the `chosen` one of some collections, where the ranges or rectangles are kept as bounds.
    fn item_in_bounds(&mut self, bounds: &Bounds, chosen: Node, position: Node) -> Residual {
        let axes: Vec<[Node; 2]> =
            bounds.axes.iter().map(|axis| axis.each_ref().map(|bound| self.graph.load(bound, chosen))).collect();
        let counted = if let [[top, _], [left, right]] = axes[..] {
            let width = self.graph.subtract(right, left);
            let parts = [(top, Binary::Divide), (left, Binary::Remainder)].map(|(first, op)| {
                let steps = self.graph.binary(op, position, width);
                let index = self.graph.add(first, steps);
                self.word(index)
            });
            Symbolic::tuple(parts.into())
        } else {
            let item = self.graph.add(axes[0][0], position);
            self.word(item)
        };
        let Some(rest) = &bounds.rest else { return Ok(counted) };
        let is_bounded = self.graph.less(axes[0][0], axes[0][1]);
        let listed = self.item(&Symbolic::Choice(chosen, rest.clone()), position)?;
        self.select(is_bounded, counted, listed)
    }

    pub(super) fn read(&mut self, sequence: &Sequence, position: Node) -> Residual {
        let position = self.known(position);
        let last_here = sequence.stores.iter().rposition(|store| store.0 == position);
        let mut item = match (last_here, &sequence.slots) {
            (Some(at), _) => sequence.stores[at].1.clone(),
            (_, Slots::Each(items)) => match self.graph.value(position) {
                _ if items.is_empty() => return Err(Stop::Unreachable),
                Some(position) => items[(position as usize).min(items.len() - 1)].clone(),
                None => self.zip(items, &mut |this, nodes, _| this.graph.pick(position, nodes))?,
            },
            (_, Slots::Packed { word, item, .. }) => {
                let shift = self.graph.scale(position, item.bits() as i64);
                let code = self.graph.bit_field(*word, shift, item.bits());
                self.decode_one(item, code)?
            }
        };
        for (stored, value) in &sequence.stores[last_here.map_or(0, |at| at + 1)..] {
            let here = self.graph.equal(*stored, position);
            item = self.select(here, value.clone(), item)?;
        }
        Ok(item)
    }

    /// What each slot holds, with the stores carried out.
    pub(super) fn slots_of(&mut self, sequence: &Sequence) -> OrStop<Vec<Symbolic>> {
        if let (Slots::Each(items), []) = (&sequence.slots, &sequence.stores[..]) {
            return Ok(items.to_vec());
        }
        let slot = |position| {
            let position = self.graph.constant(position as i64);
            self.read(sequence, position)
        };
        (0..sequence.capacity()).map(slot).collect()
    }

    /// A sequence with no store outstanding and nothing packed.
    pub(super) fn flattened(&mut self, sequence: &Sequence) -> OrStop<Sequence> {
        Ok(sequence.with_items(self.slots_of(sequence)?))
    }

    /// The sequence with `item` at `position`.
    pub(super) fn write(&mut self, sequence: &Sequence, position: Node, item: Symbolic) -> OrStop<Sequence> {
        let position = self.known(position);
        let plain = matches!(sequence.slots, Slots::Each(_)) && sequence.stores.len() <= MOST_STORES;
        let mut sequence = if plain { sequence.clone() } else { self.flattened(sequence)? };
        match (self.graph.value(position), &mut sequence.slots) {
            (Some(position), Slots::Each(items)) if sequence.stores.is_empty() => {
                self.graph.work += items.len() / 16;
                *Rc::make_mut(items).get_mut(position as usize).ok_or(Stop::Unreachable)? = item;
            }
            _ => {
                sequence.stores.retain(|store| store.0 != position);
                sequence.stores.push((position, item));
            }
        }
        Ok(sequence)
    }

    /// Any small collection, as a sequence of its items in order.
    pub(super) fn sequence(&mut self, collection: &Symbolic) -> OrStop<Rc<Sequence>> {
        match collection {
            Symbolic::Sequence(sequence) => return Ok(sequence.clone()),
            Symbolic::Filtered(_) | Symbolic::Set(_) => {
                let items = self.guarded_items(collection)?;
                return self.compacted(&items).map(Rc::new);
            }
            _ => {}
        }
        let len = self.len(collection)?;
        let items = self.guarded_items(collection)?.into_iter().map(|(_, item)| item).collect();
        let (mut first, mut axes) = (Node::ZERO, None);
        match (collection.form(), collection) {
            (Form::Array, _) => first = self.first_index(collection),
            (Form::Grid, Symbolic::Const(grid)) => axes = Some(grid.as_grid().axes[..].into()),
            (Form::Grid, Symbolic::Choice(_, grids)) => {
                let shape = grids.get(0).as_grid().axes.clone();
                if grids.iter().any(|grid| grid.as_grid().axes != shape) {
                    return unsupported("a grid whose shape depends on the state");
                }
                axes = Some(shape.into());
            }
            _ => {}
        }
        Ok(Rc::new(Sequence { axes, first, len, slots: Slots::Each(items), stores: vec![] }))
    }

    /// Every item that a small collection may have, in order, each with whether it is there.
    pub(super) fn guarded_items(&mut self, collection: &Symbolic) -> OrStop<Vec<Guarded>> {
        match collection {
            Symbolic::Filtered(items) => return Ok(items.to_vec()),
            Symbolic::Set(set) => return self.members(set, true),
            _ => {}
        }
        let len = self.len(collection)?;
        let most = self.most(collection, len);
        if most > MOST_ITEMS {
            return unsupported("a collection this large that depends on the state");
        }
        self.graph.work += most;
        if let Symbolic::Const(value) = collection {
            return Ok(value.iter().map(|item| (Node::TRUE, Symbolic::Const(item))).collect());
        }
        let item = |position| {
            let position = self.graph.constant(position as i64);
            let present = self.graph.less(position, len);
            Ok((self.known(present), self.item(collection, position)?))
        };
        (0..most).map(item).collect()
    }

    /// The array of the items that are there.
    pub(super) fn filtered(&mut self, mut items: Vec<Guarded>) -> Symbolic {
        items.retain(|item| item.0 != Node::FALSE);
        if items.iter().any(|item| item.0 != Node::TRUE) {
            return Symbolic::Filtered(items.into());
        }
        self.array(items.into_iter().map(|(_, item)| item).collect())
    }

    pub(super) fn array(&mut self, items: Vec<Symbolic>) -> Symbolic {
        if let Some(values) = Symbolic::constants(&items) {
            return Symbolic::Const(Value::array(values));
        }
        Sequence::list(self.graph.constant(items.len() as i64), Slots::Each(items.into())).into()
    }

    fn compacted(&mut self, items: &[Guarded]) -> OrStop<Sequence> {
        let mut sequence = Sequence::list(Node::ZERO, Slots::Each(Rc::default()));
        for (present, item) in items {
            let longer = self.appended(&sequence, item.clone(), usize::MAX)?;
            sequence = Sequence { len: self.graph.add(sequence.len, *present), ..longer };
        }
        Ok(sequence)
    }

    /// The sequence with one more item at its end. It must have fewer than `most` so far.
    pub(super) fn appended(&mut self, sequence: &Sequence, item: Symbolic, most: usize) -> OrStop<Sequence> {
        let (len, longer) = (sequence.len, self.graph.offset(sequence.len, 1));
        if let Slots::Packed { word, most: room, item: codec } = &sequence.slots
            && self.range(len).high < *room as i64
            && let Some(code) = self.certain_code(codec, &item)?
        {
            let shift = self.graph.scale(len, codec.bits() as i64);
            let placed = self.graph.binary(Binary::ShiftLeft, code, shift);
            let word = self.graph.or(*word, placed);
            let slots = Slots::Packed { word, most: *room, item: codec.clone() };
            return Ok(Sequence { len: longer, slots, ..sequence.clone() });
        }
        let (mut items, lens) = (self.slots_of(sequence)?, self.range(len));
        for (position, slot) in (0..).zip(&mut items).filter(|(position, _)| lens.contains(*position)) {
            let here = self.graph.is(len, position);
            *slot = self.select(here, item.clone(), slot.clone())?;
        }
        if lens.high >= items.len() as i64 && items.len() < most {
            items.push(item);
        }
        Ok(Sequence { len: longer, ..sequence.with_items(items) })
    }

    /// The sequence without its last item, which is there.
    pub(super) fn shortened(&mut self, sequence: &Sequence) -> Sequence {
        let mut shorter = Sequence { len: self.graph.offset(sequence.len, -1), ..sequence.clone() };
        if let Slots::Packed { word, item, .. } = &mut shorter.slots {
            let shift = self.graph.scale(shorter.len, item.bits() as i64);
            let above = self.graph.binary(Binary::ShiftLeft, Node::ONE, shift);
            let below = self.graph.offset(above, -1);
            *word = self.graph.and(*word, below);
        }
        shorter
    }

    /// A collection in a form whose items can be read by position without listing them each time.
    pub(super) fn indexable(&mut self, collection: &Symbolic) -> Residual {
        let is_sparse = matches!(collection, Symbolic::Filtered(_) | Symbolic::Set(_));
        Ok(if is_sparse { Symbolic::Sequence(self.sequence(collection)?) } else { collection.clone() })
    }

    /// The array of `len` items of `collection`, where `position` says which one goes to each place.
    pub(super) fn rearranged(
        &mut self,
        collection: &Symbolic,
        len: Node,
        mut position: impl FnMut(&mut Self, Node) -> Node,
    ) -> Residual {
        let source = self.indexable(collection)?;
        let all = self.len(&source)?;
        let most = self.most(&source, all).min(self.most(&source, len));
        if most > MOST_ITEMS {
            return unsupported("an array this long that depends on the state");
        }
        let item = |place| {
            let place = self.graph.constant(place as i64);
            let position = position(self, place);
            self.item(&source, position)
        };
        let items = (0..most).map(item).collect::<OrStop<_>>()?;
        Ok(Sequence::list(len, Slots::Each(items)).into())
    }

    pub(super) fn joined(&mut self, a: &Symbolic, b: &Symbolic) -> Residual {
        let items = [self.guarded_items(a)?, self.guarded_items(b)?].concat();
        Ok(self.filtered(items))
    }

    /// The items in ascending order, and those that are not there last.
    pub(super) fn sorted(&mut self, mut items: Vec<Guarded>) -> OrStop<Vec<Guarded>> {
        for (low, high) in sorting_network(items.len()) {
            let ((has_a, a), (has_b, b)) = (items[low].clone(), items[high].clone());
            let descends = self.less(&b, &a)?;
            let misplaced = self.graph.implies(has_a, descends);
            let swap = self.graph.and(has_b, misplaced);
            items[low] = (self.graph.or(has_a, has_b), self.select(swap, b.clone(), a.clone())?);
            items[high] = (self.graph.and(has_a, has_b), self.select(swap, a, b)?);
        }
        Ok(items)
    }
}
