//! Sets as words. A member outside the universe is kept apart as an *extra*, never dropped or wrapped.

use std::rc::Rc;
use std::sync::Arc;

use super::symbolic::{Bitset, Form, Guarded, Symbolic};
use super::{OrStop, Residual, Specialiser, unsupported};
use crate::check::tree::Operator;
use crate::compile::encoding::MOST_MEMBERS;
use crate::compile::ir::{Binary, Column, Node, Range};
use crate::value::Value;

impl Specialiser<'_> {
    pub(super) fn set(&mut self, mut set: Bitset) -> Symbolic {
        set.extras.retain(|extra| extra.0 != Node::FALSE);
        let words: Option<Vec<i64>> = set.words.iter().map(|&word| self.graph.value(word)).collect();
        match words.filter(|_| set.extras.is_empty()) {
            Some(words) => Symbolic::Const(set.universe.set_of(&words)),
            None => Symbolic::Set(Rc::new(set)),
        }
    }

    /// The set of the items that are there.
    pub(super) fn set_of(&mut self, items: Vec<Guarded>) -> Residual {
        let constants = items.iter().filter_map(|(_, item)| item.constant().cloned());
        let universe = Column::of(&Value::set(constants));
        let empty = Bitset { words: vec![Node::ZERO; universe.len().div_ceil(64)], universe, extras: vec![] };
        let set = self.inserted(empty, items)?;
        Ok(self.set(set))
    }

    pub(super) fn as_set(&mut self, collection: &Symbolic) -> Residual {
        if collection.form() == Form::Set {
            return Ok(collection.clone());
        }
        let items = self.guarded_items(collection)?;
        self.set_of(items)
    }

    fn inserted(&mut self, mut set: Bitset, items: Vec<Guarded>) -> OrStop<Bitset> {
        for (present, item) in items {
            let (found, position) = self.position(&item, &set.universe)?;
            let (inside, outside) = (self.graph.and(present, found), self.graph.and_not(present, found));
            let bit = self.graph.binary(Binary::ShiftLeft, Node::ONE, position);
            let number = self.graph.binary_with(Binary::ShiftRight, position, 6);
            for at in self.graph.range(number).meet(Range::starting(0, set.words.len())).iter() {
                let here = self.graph.is(number, at);
                let here = self.graph.and(inside, here);
                let bit = self.graph.select(here, bit, Node::ZERO);
                set.words[at as usize] = self.graph.or(set.words[at as usize], bit);
            }
            let outside = self.known(outside);
            if outside != Node::FALSE {
                set.extras.push((outside, item));
            }
        }
        Ok(set)
    }

    /// The constants that a set is known to draw on.
    fn candidates(&mut self, set: &Symbolic) -> OrStop<Arc<Column>> {
        let candidates = match set {
            Symbolic::Const(value) if value.len() <= MOST_MEMBERS => Some(self.column(value)?),
            Symbolic::Choice(_, sets) if sets.nested().longest() <= MOST_MEMBERS => {
                sets.nested().listing().map(|listing| listing.items.distinct())
            }
            Symbolic::Set(set) => Some(set.universe.clone()),
            _ => None,
        };
        let candidates = candidates.filter(|candidates| candidates.len() <= MOST_MEMBERS);
        candidates.map_or(unsupported("a set this large that depends on the state"), Ok)
    }

    /// A universe for working on `sets` that has every candidate of the `complete` ones.
    /// The common universe begins as the largest universe among them, so that that set's words stay as they are.
    pub(super) fn universe(&mut self, sets: &[Symbolic], complete: &[Symbolic]) -> OrStop<Arc<Column>> {
        let rank = |set: &&Symbolic| match set {
            Symbolic::Set(set) => (if set.universe.len() > 0 { 3 } else { 0 }, set.universe.len()),
            Symbolic::Choice(..) => (2, 0),
            Symbolic::Const(value) if value.len() <= MOST_MEMBERS => (1, 0),
            _ => (-1, 0),
        };
        let mut universe = self.candidates(sets.iter().max_by_key(rank).expect("there are sets"))?;
        for set in complete {
            let candidates = self.candidates(set)?;
            if Arc::ptr_eq(&candidates, &universe) {
                continue;
            }
            self.graph.work += candidates.len() / 4;
            let new: Vec<Value> = candidates.iter().filter(|member| universe.position(member).is_none()).collect();
            if !new.is_empty() {
                universe = Column::of_values(universe.iter().chain(new));
            }
        }
        Ok(universe)
    }

    /// `set` over `universe`. A constant's members outside that universe are left out.
    pub(super) fn bitset(&mut self, set: &Symbolic, universe: &Arc<Column>) -> OrStop<Bitset> {
        let count = universe.len().div_ceil(64);
        let words = match set {
            Symbolic::Const(value) => {
                universe.bits_of(value).into_iter().map(|word| self.graph.constant(word)).collect()
            }
            Symbolic::Choice(position, sets) => {
                let tables = self.cache.words.of(&[sets.clone(), universe.clone()], || sets.as_bits(universe));
                tables.iter().map(|table| self.graph.load(table, *position)).collect()
            }
            Symbolic::Set(set) if Arc::ptr_eq(&set.universe, universe) => return Ok(Bitset::clone(set)),
            Symbolic::Set(set) => {
                let kept = set.universe.len() <= universe.len()
                    && set.universe.iter().zip(universe.iter()).all(|(a, b)| a == b);
                let (mut words, members) =
                    if kept { (set.words.clone(), set.extras.clone()) } else { (vec![], self.members(set, false)?) };
                words.resize(count, Node::ZERO);
                return self.inserted(Bitset { universe: universe.clone(), words, extras: vec![] }, members);
            }
            _ => unreachable!("the checker let something else pass as a set"),
        };
        Ok(Bitset { universe: universe.clone(), words, extras: vec![] })
    }

    /// The part of `set` that lies in `universe`, and the rest.
    pub(super) fn confined(&mut self, set: &Symbolic, universe: &Arc<Column>) -> OrStop<(Bitset, Symbolic)> {
        let mut inside = self.bitset(set, universe)?;
        let extras = std::mem::take(&mut inside.extras);
        let rest = match set {
            Symbolic::Set(_) => self.set_of(extras)?,
            _ => self.apply(std::slice::from_ref(set), |_, set| {
                Ok(Value::set(set[0].iter().filter(|member| universe.position(member).is_none())))
            })?,
        };
        Ok((inside, rest))
    }

    /// Every member that a set may have, in any order.
    pub(super) fn unordered_items(&mut self, set: &Symbolic) -> OrStop<Vec<Guarded>> {
        if let Symbolic::Set(set) = set { self.members(set, false) } else { self.guarded_items(set) }
    }

    pub(super) fn set_operation(&mut self, operator: Operator, a: &Symbolic, b: &Symbolic) -> Residual {
        let both = [a.clone(), b.clone()];
        let complete = match operator {
            Operator::Intersection => &both[..0],
            Operator::Difference => &both[..1],
            _ => &both[..],
        };
        let universe = self.universe(&both, complete)?;
        let (left, right) = (self.bitset(a, &universe)?, self.bitset(b, &universe)?);
        let word = |(&a, &b): (&Node, &Node)| match operator {
            Operator::Union => self.graph.or(a, b),
            Operator::Intersection => self.graph.and(a, b),
            Operator::SymmetricDifference => self.graph.xor(a, b),
            _ => {
                let outside = self.graph.masked(b, -1, -1);
                self.graph.and(a, outside)
            }
        };
        let words = left.words.iter().zip(&right.words).map(word).collect();
        // An extra is outside the universe, so of a set that is all there it can only meet the extras.
        let beyond = |set: &Symbolic, own: &Bitset| match set {
            Symbolic::Set(_) => Symbolic::Filtered(own.extras[..].into()),
            _ => set.clone(),
        };
        let (a, b) = (&beyond(a, &left), &beyond(b, &right));
        let extras = match operator {
            Operator::Union => [left.extras, right.extras].concat(),
            Operator::Difference => self.sift(left.extras, b, false)?,
            Operator::Intersection => [self.sift(left.extras, b, true)?, self.sift(right.extras, a, true)?].concat(),
            _ => [self.sift(left.extras, b, false)?, self.sift(right.extras, a, false)?].concat(),
        };
        Ok(self.set(Bitset { universe, words, extras }))
    }

    /// The items that are in `set` if `wanted`, and otherwise those that are not.
    fn sift(&mut self, items: Vec<Guarded>, set: &Symbolic, wanted: bool) -> OrStop<Vec<Guarded>> {
        let sift = |(present, item): Guarded| {
            let inside = self.contains(set, &item)?;
            Ok((if wanted { self.graph.and(present, inside) } else { self.graph.and_not(present, inside) }, item))
        };
        items.into_iter().map(sift).collect()
    }

    pub(super) fn is_subset(&mut self, a: &Symbolic, b: &Symbolic) -> OrStop<Node> {
        let rest = self.set_operation(Operator::Difference, a, b)?;
        self.is_empty(&rest)
    }

    pub(super) fn sets_are_equal(&mut self, a: &Symbolic, b: &Symbolic) -> OrStop<Node> {
        let difference = match (a, b) {
            (Symbolic::Const(empty), other) | (other, Symbolic::Const(empty)) if empty.is_empty() => other.clone(),
            _ => self.set_operation(Operator::SymmetricDifference, a, b)?,
        };
        self.is_empty(&difference)
    }

    pub(super) fn is_empty(&mut self, set: &Symbolic) -> OrStop<Node> {
        let Symbolic::Set(set) = set else {
            let len = self.len(set)?;
            return Ok(self.graph.is(len, 0));
        };
        let nodes = set.words.iter().copied().chain(set.extras.iter().map(|extra| extra.0));
        self.all(nodes, |this, node| {
            let is_zero = this.graph.is(node, 0);
            Ok(this.known(is_zero))
        })
    }

    pub(super) fn set_contains(&mut self, set: &Symbolic, item: &Symbolic) -> OrStop<Node> {
        let universe = self.candidates(set)?;
        let set = self.bitset(set, &universe)?;
        let (found, position) = self.position(item, &universe)?;
        let mut inside = Node::FALSE;
        if found != Node::FALSE {
            let number = self.graph.binary_with(Binary::ShiftRight, position, 6);
            let (word, bit) =
                (self.graph.pick(number, &set.words), self.graph.binary(Binary::ShiftLeft, Node::ONE, position));
            let bit = self.graph.select(found, bit, Node::ZERO);
            let common = self.graph.and(word, bit);
            inside = self.graph.is_not(common, 0);
        }
        let is_extra = self.is_among(item, &set.extras)?;
        Ok(self.graph.or(inside, is_extra))
    }

    pub(super) fn set_len(&mut self, set: &Bitset) -> OrStop<Node> {
        let set = self.absorbed(set, 64)?;
        let mut counts: Vec<Node> = set.words.iter().map(|&word| self.graph.count_ones(word)).collect();
        counts.extend(self.without_repeats(&set.extras)?.into_iter().map(|extra| extra.0));
        Ok(self.graph.total(counts, 0))
    }

    /// A set's least or greatest member, if its bits are in order. The move fails if it is empty.
    pub(super) fn end_of_set(&mut self, symbolic: &Symbolic, greatest: bool) -> OrStop<Option<Symbolic>> {
        let Symbolic::Set(set) = symbolic else { return Ok(None) };
        if !set.extras.is_empty() || !set.universe.items().is_sorted() {
            return Ok(None);
        }
        let is_empty = self.is_empty(symbolic)?;
        self.fail_if(is_empty)?;
        let mut words: Vec<(Node, i64)> = set.words.iter().copied().zip((0..).step_by(64)).collect();
        if !greatest {
            words.reverse();
        }
        // The last word that has a member decides.
        let mut position = None;
        for (word, skipped) in words {
            let bit = if greatest { self.highest_bit(word) } else { self.graph.lowest_bit(word) };
            let (here, has_none) = (self.graph.offset(bit, skipped), self.graph.is(word, 0));
            position = Some(position.map_or(here, |other| self.graph.select(has_none, other, here)));
        }
        let position = self.graph.clamp(position.unwrap_or(Node::ZERO), set.universe.len());
        self.choose(position, &set.universe).map(Some)
    }

    fn highest_bit(&mut self, mut word: Node) -> Node {
        for distance in [1, 2, 4, 8, 16, 32] {
            let lower = self.graph.binary_with(Binary::ShiftRight, word, distance);
            word = self.graph.or(word, lower);
        }
        let count = self.graph.count_ones(word);
        self.graph.offset(count, -1)
    }

    /// A set with its universe grown to take in the extras, if they are integers of at most `most` values.
    fn absorbed(&mut self, set: &Bitset, most: u64) -> OrStop<Bitset> {
        if set.extras.len() < 2 || set.extras[0].1.form() != Form::Scalar {
            return Ok(set.clone());
        }
        let nodes: Vec<Node> = set.extras.iter().map(|extra| self.node(&extra.1)).collect();
        let range = nodes.into_iter().fold(Range::EMPTY, |range, node| range.hull(self.range(node)));
        if range.len() > most {
            return Ok(set.clone());
        }
        let sets = [Symbolic::Set(Rc::new(set.clone())), Symbolic::Const(Value::set(range.iter().map(Value::Int)))];
        let universe = self.universe(&sets, &sets)?;
        self.bitset(&sets[0], &universe)
    }

    fn without_repeats(&mut self, items: &[Guarded]) -> OrStop<Vec<Guarded>> {
        let first = |(at, (present, item)): (usize, &Guarded)| {
            let repeated = self.is_among(item, &items[..at])?;
            Ok((self.graph.and_not(*present, repeated), item.clone()))
        };
        items.iter().enumerate().map(first).collect()
    }

    /// Every member that a set may have, each with whether it has it: ascending and once each, if `in_order`.
    pub(super) fn members(&mut self, set: &Bitset, in_order: bool) -> OrStop<Vec<Guarded>> {
        let set = if in_order { &self.absorbed(set, 16)? } else { set };
        let mut members = vec![];
        for (position, member) in set.universe.iter().enumerate() {
            let bit = 1 << (position % 64);
            let present = self.graph.bit_test(set.words[position / 64], bit, bit);
            if present != Node::FALSE {
                members.push((present, Symbolic::Const(member)));
            }
        }
        if !in_order {
            return Ok([members, set.extras.clone()].concat());
        }
        members.sort_by(|a, b| a.1.constant().cmp(&b.1.constant()));
        if set.extras.is_empty() {
            return Ok(members);
        }
        members.extend(self.without_repeats(&set.extras)?);
        self.sorted(members)
    }
}
