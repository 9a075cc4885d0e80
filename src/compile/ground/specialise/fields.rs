//! Fields as symbolic values: decoding them from the state's variables, testing their domains, and encoding them again.

use std::rc::Rc;

use super::symbolic::{Bitset, Form, Sequence, Slots, Symbolic};
use super::{OrStop, Residual, Slot, Specialiser};
use crate::check::tree::FieldId;
use crate::compile::encoding::{Codec, Escape, MOST_MEMBERS, Placed};
use crate::compile::ir::{Binary, Node, Range, Write};

/// What encoding a value comes to.
pub(super) struct Encoded {
    /// Whether the value is inside its domain. If not, the codes mean nothing.
    pub inside: Node,
    pub writes: Vec<Write>,
    /// Whether to note what does not fit a guess at the values of a field with no domain.
    is_final: bool,
}

impl Encoded {
    fn new(is_final: bool) -> Self {
        Self { inside: Node::TRUE, writes: vec![], is_final }
    }
}

impl Specialiser<'_> {
    pub(super) fn variable(&mut self, number: usize) -> Node {
        self.graph.variable(number, self.encoding.layout.variables[number].range())
    }

    /// The value whose codes are in the variables from `first` on.
    pub(super) fn decode(&mut self, (codec, first): Placed) -> Residual {
        let items = |this: &mut Self, item: &Codec, first: usize, count: usize| {
            (0..count).map(|at| this.decode((item, first + at * item.variables()))).collect::<OrStop<_>>()
        };
        Ok(match codec {
            Codec::Span { .. } | Codec::Listed { .. } | Codec::Cell { .. } => {
                let code = self.variable(first);
                let value = self.decode_one(codec, code)?;
                if let Codec::Cell { set, .. } = codec {
                    let inside = self.contains(&Symbolic::Const(set.clone()), &value)?;
                    self.facts.assume(self.graph, inside);
                }
                value
            }
            Codec::Tuple(parts) => {
                Symbolic::tuple(Codec::placed(parts, first).map(|part| self.decode(part)).collect::<OrStop<_>>()?)
            }
            Codec::Array { axes, is_grid, count, item } => {
                let (len, items) = (self.graph.constant(*count as i64), items(self, item, first, *count)?);
                let first = if *is_grid { Node::ZERO } else { self.graph.constant(axes[0].first) };
                Sequence { axes: is_grid.then(|| axes[..].into()), first, ..Sequence::list(len, Slots::Each(items)) }
                    .into()
            }
            Codec::List { most, item, packed: true } => {
                let (len, word) = (self.variable(first), self.variable(first + 1));
                Sequence::list(len, Slots::Packed { word, most: *most, item: item.clone() }).into()
            }
            Codec::List { most, item, .. } => {
                // An unused slot holds zeros, which need not be inside the domain.
                let (len, mark) = (self.variable(first), self.facts.mark());
                let items = items(self, item, first + 1, *most)?;
                self.facts.forget_since(mark);
                Sequence::list(len, Slots::Each(items)).into()
            }
            Codec::Set { members, .. } => {
                let words = (first..first + codec.variables()).map(|number| self.variable(number)).collect();
                self.set(Bitset { universe: members.clone(), words, extras: vec![] })
            }
            Codec::Interned => unreachable!("such a field is never decoded"),
        })
    }

    /// The value of a code, for a codec of one variable.
    pub(super) fn decode_one(&mut self, codec: &Codec, code: Node) -> Residual {
        match codec {
            Codec::Span { range, .. } => {
                if range.len() < 1 << 62 {
                    self.facts.confine(self.graph, code, Range::starting(0, range.len() as usize));
                }
                let value = self.graph.offset(code, Codec::origin(*range));
                Ok(self.word(value))
            }
            Codec::Listed { members, .. } => self.choose(code, members),
            Codec::Cell { rows, columns, .. } => {
                let parts = [(Binary::Divide, rows), (Binary::Remainder, columns)].map(|(op, axis)| {
                    let position = self.graph.binary_with(op, code, columns.len as i64);
                    let index = self.graph.offset(position, axis.first);
                    self.word(index)
                });
                Ok(Symbolic::tuple(parts.into()))
            }
            _ => unreachable!("this codec has several variables"),
        }
    }

    /// The code of a value that is known to have one, for a codec of one variable.
    pub(super) fn certain_code(&mut self, codec: &Codec, value: &Symbolic) -> OrStop<Option<Node>> {
        let (fits, code) = self.code(codec, value)?;
        Ok((fits == Node::TRUE).then_some(code))
    }

    /// Whether a value has a code, and which.
    fn code(&mut self, codec: &Codec, value: &Symbolic) -> OrStop<(Node, Node)> {
        match codec {
            Codec::Span { range, .. } => {
                let value = self.node(value);
                let fits = self.graph.within(value, *range);
                Ok((self.known(fits), self.graph.offset(value, Codec::origin(*range).wrapping_neg())))
            }
            Codec::Listed { members, .. } => self.position(value, members),
            Codec::Cell { rows, columns, set } => {
                let (cell, width) = (self.nodes(value)?, columns.len as i64);
                let corner = rows.first.wrapping_mul(width).wrapping_add(columns.first);
                let code = self.graph.linear(&[(cell[0], width), (cell[1], 1)], corner.wrapping_neg());
                Ok((self.contains(&Symbolic::Const(set.clone()), value)?, code))
            }
            _ => unreachable!("this codec has several variables"),
        }
    }

    fn encode_field(&mut self, field: FieldId, out: &mut Encoded) -> Residual {
        let (value, old) = (self.slot(Slot::Field(field)).clone(), self.initial[field].clone());
        let encoded = self.encode(self.encoding.field(field), &value, Some(&old), out)?;
        if !out.is_final && value != old {
            let inside = self.is_in_case_domain(field, &value)?;
            let inside = self.known(inside);
            out.inside = self.graph.and(out.inside, inside);
        }
        Ok(encoded)
    }

    /// Makes the move illegal if it took the path `stored` and the field is now outside its domain.
    pub(super) fn check_field(&mut self, field: FieldId, stored: Node) -> OrStop<()> {
        let mut encoded = Encoded::new(false);
        let checked = self.encode_field(field, &mut encoded)?;
        let stored = if stored == self.path { Node::TRUE } else { self.known(stored) };
        let legal = self.graph.implies(stored, encoded.inside);
        self.guard(legal)?;
        if stored == Node::TRUE {
            *self.slot(Slot::Field(field)) = checked;
        }
        Ok(())
    }

    pub(super) fn unchecked_fields_are_inside(&mut self) -> OrStop<Node> {
        let mut encoded = Encoded::new(false);
        let fields: Vec<FieldId> = self.bodies.iter().flat_map(|body| &body.unchecked).map(|store| store.0).collect();
        fields.into_iter().try_for_each(|field| self.encode_field(field, &mut encoded).map(drop))?;
        Ok(encoded.inside)
    }

    /// What the move has changed. Every field is inside its domain by now.
    pub(super) fn writes(&mut self) -> OrStop<Vec<Write>> {
        let mut encoded = Encoded::new(true);
        (0..self.initial.len()).try_for_each(|field| self.encode_field(field, &mut encoded).map(drop))?;
        let mut writes = encoded.writes;
        writes.retain(|write| write.count > 1 || write.code != self.variable(write.first));
        writes.retain(|write| self.encoding.layout.variables[write.first].width > 0);
        Ok(writes)
    }

    /// Encodes what differs from `old`, and gives the value as decoding would: the form that is quickest to use.
    fn encode(&mut self, to: Placed, value: &Symbolic, old: Option<&Symbolic>, out: &mut Encoded) -> Residual {
        self.check_work()?;
        let (codec, first) = to;
        if old == Some(value) {
            return Ok(value.clone());
        }
        match codec {
            Codec::Span { .. } | Codec::Listed { .. } | Codec::Cell { .. } => {
                let (fits, code) = self.code(codec, value)?;
                out.writes.push(Write::to(first, code));
                match codec.guess() {
                    Some(guess) if out.is_final => {
                        let node = self.node(value);
                        let range = self.range(node);
                        self.found.escapes.push(Escape { guess, fits: fits == Node::TRUE, range, members: vec![] });
                    }
                    Some(_) => {}
                    None => out.inside = self.graph.and(out.inside, fits),
                }
                let is_listed = matches!(codec, Codec::Listed { guess: None, .. });
                if is_listed && value.form() != Form::Scalar { self.decode_one(codec, code) } else { Ok(value.clone()) }
            }
            Codec::Tuple(codecs) => {
                let (parts, old) = (self.parts(value)?, old.map(|old| self.parts(old)).transpose()?);
                let encode = |(at, to)| self.encode(to, &parts[at], old.as_ref().map(|old: &Vec<_>| &old[at]), out);
                Ok(Symbolic::tuple(Codec::placed(codecs, first).enumerate().map(encode).collect::<OrStop<_>>()?))
            }
            Codec::Array { .. } => self.encode_array(to, value, old, out),
            Codec::List { .. } => self.encode_list(to, value, out),
            Codec::Set { .. } => self.encode_set(to, value, out),
            Codec::Interned => unreachable!("such a field is never changed"),
        }
    }

    fn encode_array(&mut self, to: Placed, value: &Symbolic, old: Option<&Symbolic>, out: &mut Encoded) -> Residual {
        let (Codec::Array { axes, count, item, .. }, first) = to else { unreachable!() };
        let (mut sequence, stride) = (Rc::unwrap_or_clone(self.sequence(value)?), item.variables());
        if sequence.capacity() < *count || sequence.axes.as_ref().is_some_and(|own| own[..] != axes[..]) {
            out.inside = Node::FALSE;
            return Ok(value.clone());
        }
        let has_count = self.graph.is(sequence.len, *count as i64);
        out.inside = self.graph.and(out.inside, has_count);
        let old = if let Some(Symbolic::Sequence(old)) = old { Some(old.clone()) } else { None };
        if old.as_ref().is_some_and(|old| old.slots == sequence.slots) && *count > 1 {
            for at in 0..sequence.stores.len() {
                let ((position, stored), mut part) = (sequence.stores[at].clone(), Encoded::new(out.is_final));
                sequence.stores[at].1 = self.encode((item, first), &stored, None, &mut part)?;
                let stays = self.all(&sequence.stores[at + 1..], |this, later| {
                    let overwrites = this.graph.equal(later.0, position);
                    let stays = this.graph.not(overwrites);
                    Ok(this.known(stays))
                })?;
                let inside = self.graph.implies(stays, part.inside);
                out.inside = self.graph.and(out.inside, inside);
                for Write { first, mut code, .. } in part.writes {
                    // What is overwritten may be outside the domain, but must not spill into its neighbours.
                    if stays != Node::TRUE {
                        let bits = Range::of_bits(self.encoding.layout.variables[first].width).bits();
                        code = self.graph.masked(code, bits, 0);
                    }
                    out.writes.push(Write { first, stride, count: *count, index: position, code });
                }
            }
            return Ok(sequence.into());
        }
        let (items, old) = (self.slots_of(&sequence)?, old.map(|old| self.slots_of(&old)).transpose()?);
        let encode =
            |at: usize| self.encode((item, first + at * stride), &items[at], old.as_ref().map(|old| &old[at]), out);
        let items = (0..*count).map(encode).collect::<OrStop<_>>()?;
        Ok(Sequence { len: self.graph.constant(*count as i64), ..sequence.with_items(items) }.into())
    }

    fn encode_list(&mut self, (codec, first): Placed, value: &Symbolic, out: &mut Encoded) -> Residual {
        let Codec::List { most, item, packed } = codec else { unreachable!() };
        let sequence = self.sequence(value)?;
        let fits = self.graph.within(sequence.len, Range::new(0, *most as i64));
        let fits = self.known(fits);
        out.inside = self.graph.and(out.inside, fits);
        out.writes.push(Write::to(first, sequence.len));
        if let Slots::Packed { word, item: own, .. } = &sequence.slots
            && std::sync::Arc::ptr_eq(own, item)
        {
            out.writes.push(Write::to(first + 1, *word));
            return Ok(value.clone());
        }
        let (stride, items) = (item.variables(), self.guarded_items(&Symbolic::Sequence(sequence.clone()))?);
        let mut slots = vec![Node::ZERO; most * stride];
        for (at, (present, value)) in items.into_iter().take(*most).enumerate() {
            let (mut part, mark) = (Encoded::new(out.is_final), self.facts.mark());
            self.facts.assume(self.graph, present);
            let encoded = self.encode((item, first + 1 + at * stride), &value, None, &mut part);
            self.facts.forget_since(mark);
            encoded?;
            let inside = self.graph.implies(present, part.inside);
            out.inside = self.graph.and(out.inside, inside);
            for write in part.writes {
                slots[write.first - first - 1] = self.graph.select(present, write.code, Node::ZERO);
            }
        }
        if !packed {
            out.writes.extend((first + 1..).zip(slots).map(|(variable, code)| Write::to(variable, code)));
            return Ok(value.clone());
        }
        let terms: Vec<_> = slots.into_iter().enumerate().map(|(at, code)| (code, 1 << (at * item.bits()))).collect();
        let word = self.graph.linear(&terms, 0);
        out.writes.push(Write::to(first + 1, word));
        if item.guess().is_some() {
            return Ok(value.clone());
        }
        Ok(Sequence::list(sequence.len, Slots::Packed { word, most: *most, item: item.clone() }).into())
    }

    fn encode_set(&mut self, (codec, first): Placed, value: &Symbolic, out: &mut Encoded) -> Residual {
        let Codec::Set { members, guess } = codec else { unreachable!() };
        let (set, outside) = self.confined(value, members)?;
        out.writes.extend((first..).zip(&set.words).map(|(variable, &word)| Write::to(variable, word)));
        let Some(guess) = *guess else {
            let inside = self.is_empty(&outside)?;
            out.inside = self.graph.and(out.inside, inside);
            return Ok(self.set(set));
        };
        if out.is_final && self.is_empty(&outside)? != Node::TRUE {
            // The extras may have no value that is really outside, although their conditions don't show that.
            let (mut missing, mut is_listed) = (vec![], true);
            for (_, extra) in self.unordered_items(&outside)? {
                let values = self.enumerate(&[extra], MOST_MEMBERS as u64).map(|(_, values)| values);
                is_listed &= values.is_some();
                let values = values.into_iter().flatten().flatten();
                missing.extend(values.filter(|value| members.position(value).is_none()));
            }
            let fits = is_listed && missing.is_empty();
            self.found.escapes.push(Escape { guess, fits, range: Range::EMPTY, members: missing });
        }
        Ok(value.clone())
    }
}
