//! Finding a value in a constant list, without a loop.

use std::sync::Arc;

use super::symbolic::{Form, Symbolic};
use super::{OrStop, Specialiser, unsupported};
use crate::compile::ir::keys::{Hashed, KeyFormat, Keys, Lookup};
use crate::compile::ir::{Binary, Column, Node, SMALL};

impl Specialiser<'_> {
    /// Whether `item` is in `list`, and if so where it first is.
    pub(super) fn position(&mut self, item: &Symbolic, list: &Arc<Column>) -> OrStop<(Node, Node)> {
        self.check_work()?;
        let is_collection = !matches!(item.form(), Form::Scalar | Form::Tuple);
        let (found, position) = match item {
            _ if list.len() == 0 => (Node::FALSE, Node::ZERO),
            Symbolic::Const(value) => match list.position(value) {
                Some(position) => (Node::TRUE, self.graph.constant(position as i64)),
                None => (Node::FALSE, Node::ZERO),
            },
            Symbolic::Choice(position, own) if Arc::ptr_eq(own, list) && list.is_distinct() => (Node::TRUE, *position),
            _ if is_collection
                && self.only_pivot(item).is_some()
                && let Some((index, items)) = self.enumerate(std::slice::from_ref(item), SMALL) =>
            {
                let positions: Vec<_> = items.iter().map(|item| list.position(&item[0])).collect();
                let found = self.graph.look_up(index, positions.iter().map(|at| at.is_some().into()).collect());
                (found, self.graph.look_up(index, positions.iter().map(|at| at.unwrap_or(0) as i64).collect()))
            }
            _ => {
                let keys = self.cache.keys.of(std::slice::from_ref(list), || Keys::new(list).map(Arc::new));
                let Some(keys) = keys else { return unsupported("looking up a grid, a map or a very long value") };
                let mut key = vec![];
                let has_key = self.key(Node::TRUE, item, &keys.format, &mut key)?;
                let (found, position) = match &keys.table {
                    Lookup::Box(numbers) => self.position_in_box(&key, &keys, numbers.as_ref(), list.len()),
                    Lookup::Hashed(hashed) => self.position_by_hash(&key, &keys, hashed),
                };
                (self.graph.and(has_key, found), position)
            }
        };
        Ok((self.known(found), position))
    }

    /// Appends the words of `item`, or zeros if it is not `present`. Gives whether the pattern can describe it.
    fn key(&mut self, present: Node, item: &Symbolic, format: &KeyFormat, key: &mut Vec<Node>) -> OrStop<Node> {
        match format {
            KeyFormat::Scalar => {
                let node = self.node(item);
                key.push(self.graph.select(present, node, Node::ZERO));
                Ok(Node::TRUE)
            }
            KeyFormat::Tuple(formats) => {
                let parts = self.parts(item)?.into_iter().zip(formats);
                self.all(parts, |this, (part, format)| this.key(present, &part, format, key))
            }
            KeyFormat::Members(members) => {
                let (set, others) = self.confined(item, members)?;
                key.extend(set.words.iter().map(|&word| self.graph.select(present, word, Node::ZERO)));
                let has_no_other = self.is_empty(&others)?;
                Ok(self.graph.implies(present, has_no_other))
            }
            KeyFormat::Sequence(most, inner) => {
                let (sequence, end) = (self.sequence(item)?, key.len() + format.words());
                key.push(self.graph.select(present, sequence.len, Node::ZERO));
                let items = self.guarded_items(&Symbolic::Sequence(sequence))?.into_iter().take(*most);
                let has_key = self.all(items, |this, (there, item)| {
                    let there = this.graph.and(present, there);
                    this.key(there, &item, inner, key)
                });
                key.resize(end, Node::ZERO);
                has_key
            }
        }
    }

    fn position_in_box(&mut self, key: &[Node], keys: &Keys, table: Option<&Arc<Column>>, len: usize) -> (Node, Node) {
        let (mut inside, mut point) = (Node::TRUE, Node::ZERO);
        for (&word, range) in key.iter().zip(keys.words.iter().map(|words| words.range())) {
            let within = self.graph.within(word, range);
            inside = self.graph.and(inside, within);
            point = self.graph.linear(&[(point, range.len() as i64), (word, 1)], range.low.wrapping_neg());
        }
        let Some(numbers) = table else { return (inside, self.graph.clamp(point, len)) };
        let number = self.graph.load(numbers, point);
        let (listed, position) = (self.graph.is_not(number, 0), self.graph.offset(number, -1));
        (self.graph.and(inside, listed), self.graph.binary(Binary::Max, position, Node::ZERO))
    }

    fn position_by_hash(&mut self, key: &[Node], keys: &Keys, table: &Hashed) -> (Node, Node) {
        let terms: Vec<_> = key.iter().copied().zip(table.factors.iter().copied()).collect();
        let hash = self.graph.linear(&terms, 0);
        let unsigned = self.graph.masked(hash, -1, i64::MIN);
        let bucket = self.graph.binary_with(Binary::ShiftRight, unsigned, table.shift.into());
        let mut at = self.graph.load(&table.starts, bucket);
        for step in (0..table.steps).rev() {
            let further = self.graph.offset(at, 1 << step);
            let there = self.graph.load(&table.sorted, further);
            let too_far = self.graph.less(hash, there);
            at = self.graph.select(too_far, at, further);
        }
        // The hash turns nearly every stranger away. Only the words can let a value in.
        let (there, position) = (self.graph.load(&table.sorted, at), self.graph.load(&table.positions, at));
        let mut found = self.graph.equal(hash, there);
        for (&word, words) in key.iter().zip(&keys.words).filter(|_| key.len() > 1) {
            let listed = self.graph.load(words, position);
            let same = self.graph.equal(word, listed);
            found = self.graph.and(found, same);
        }
        (found, position)
    }
}
