//! Finding a value in a constant list, without a loop.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::set::words_of;
use super::symbol::{Form, Symbol};
use super::{Specialiser, Step, unsupported};
use crate::compile::ir::{Binary, Column, DenseKeys, Node, SMALL};
use crate::value::Value;

/// A word of the value that is looked for, and that word of each item of the list.
type KeyPart = (Node, Vec<i64>);

impl Specialiser<'_> {
    /// Whether `item` is in `list`, and if so where it first is.
    pub(super) fn position(&mut self, item: &Symbol, list: &Arc<Column>) -> Step<(Node, Node)> {
        self.check_work()?;
        let (found, position) = match item {
            _ if list.len() == 0 => (Node::FALSE, Node::ZERO),
            Symbol::Const(value) => match list.position(value) {
                Some(position) => (Node::TRUE, self.graph.constant(position as i64)),
                None => (Node::FALSE, Node::ZERO),
            },
            Symbol::Choice(position, own) if Arc::ptr_eq(own, list) && list.is_distinct() => (Node::TRUE, *position),
            _ if let Some(dense) = list.dense_keys() => {
                let key = if item.form() == Form::Scalar { vec![self.node(item)] } else { self.nodes(item)? };
                self.position_in_box(&key, dense)
            }
            _ => match self.only_pivot(item).and_then(|_| self.enumerate(std::slice::from_ref(item), SMALL)) {
                Some((index, items)) => {
                    let positions: Vec<_> = items.iter().map(|item| list.position(&item[0])).collect();
                    let found = self.graph.look_up(index, positions.iter().map(|at| at.is_some().into()).collect());
                    (found, self.graph.look_up(index, positions.iter().map(|at| at.unwrap_or(0) as i64).collect()))
                }
                None => self.position_by_key(item, list)?,
            },
        };
        Ok((self.known(found), position))
    }

    fn position_by_key(&mut self, item: &Symbol, list: &Arc<Column>) -> Step<(Node, Node)> {
        let same = |known: &&(Symbol, Arc<Column>, _)| Arc::ptr_eq(&known.1, list) && known.0 == *item;
        if let Some(known) = self.found.iter().find(same) {
            return Ok(known.2);
        }
        let mut parts = vec![];
        // Another use, under other facts, may take this answer from the cache.
        let facts = std::mem::take(&mut self.facts);
        let comparable = self.key_parts(Node::TRUE, item, &list.iter().map(Some).collect::<Vec<_>>(), &mut parts);
        self.facts = facts;
        let comparable = comparable?;
        let (key, columns): (Vec<Node>, Vec<&[i64]>) = parts.iter().map(|part| (part.0, &part.1[..])).unzip();
        let (found, position) = match DenseKeys::new(&columns, list.len()) {
            Some(dense) => self.position_in_box(&key, &dense),
            None => self.position_by_hash(&parts, list.len())?,
        };
        let answer = (self.graph.and(comparable, found), position);
        self.found.push((item.clone(), list.clone(), answer));
        Ok(answer)
    }

    /// Takes `item` and the list's items apart into words, alike. Where an item is absent, its words are 0.
    /// Gives a condition without which `item` equals none of them.
    fn key_parts(
        &mut self,
        present: Node,
        item: &Symbol,
        values: &[Option<Value>],
        parts: &mut Vec<KeyPart>,
    ) -> Step<Node> {
        let each =
            |of: &dyn Fn(&Value) -> Option<Value>| values.iter().map(|value| of(value.as_ref()?)).collect::<Vec<_>>();
        match item.form() {
            Form::Scalar => {
                let node = self.node(item);
                let ints = values.iter().map(|value| value.as_ref().map_or(0, Value::int)).collect();
                parts.push((self.graph.select(present, node, Node::ZERO), ints));
                Ok(Node::TRUE)
            }
            Form::Tuple => {
                let items = self.parts(item)?.into_iter().enumerate();
                self.all(items, |this, (at, part)| {
                    this.key_parts(present, &part, &each(&|tuple| Some(tuple.part(at))), parts)
                })
            }
            Form::Set if matches!(item, Symbol::Set(_)) => {
                let all = Value::set(values.iter().flatten().flat_map(Value::iter));
                let sets = [item.clone(), Symbol::Const(all)];
                let universe = self.universe(&sets, &sets)?;
                let set = self.bitset(item, &universe)?;
                let words = |set: &Value| Some(Value::array(words_of(set, &universe).into_iter().map(Value::Int)));
                let as_words = set.words.iter().map(|&word| self.word(word)).collect();
                let as_words = self.array(as_words);
                self.key_parts(present, &as_words, &each(&words), parts)?;
                self.all(set.strays, |this, (astray, _)| {
                    let astray = this.graph.and(present, astray);
                    Ok(this.graph.not(astray))
                })
            }
            Form::Array | Form::Set => {
                let sequence = Symbol::Sequence(self.sequence(item)?);
                let len = self.len(&sequence)?;
                let len = self.word(len);
                self.key_parts(present, &len, &each(&|array| Some(Value::Int(array.len() as i64))), parts)?;
                let items = self.guarded_items(&sequence)?.into_iter().enumerate();
                self.all(items, |this, (at, (there, item))| {
                    let there = this.graph.and(present, there);
                    this.key_parts(there, &item, &each(&|array| array.iter().nth(at)), parts)
                })
            }
            Form::Grid | Form::Map => unsupported("looking up a grid or map that depends on the state"),
        }
    }

    fn position_in_box(&mut self, key: &[Node], dense: &DenseKeys) -> (Node, Node) {
        let (mut inside, mut point) = (Node::TRUE, Node::ZERO);
        for (&part, range) in key.iter().zip(&dense.ranges) {
            let within = self.graph.within(part, *range);
            inside = self.graph.and(inside, within);
            point = self.graph.linear(&[(point, range.len() as i64), (part, 1)], range.low.wrapping_neg());
        }
        let Some(numbers) = &dense.numbers else { return (inside, self.graph.clamp(point, dense.len)) };
        let number = self.graph.load(numbers, point);
        let (listed, position) = (self.graph.is_not(number, 0), self.graph.offset(number, -1));
        (self.graph.and(inside, listed), self.graph.binary(Binary::Max, position, Node::ZERO))
    }

    /// The top bits of a hash lead into the sorted hashes, a short binary search finds the one, and the words decide.
    fn position_by_hash(&mut self, parts: &[KeyPart], len: usize) -> Step<(Node, Node)> {
        let Some((factors, hashes)) = (0..8).find_map(|seed| hashed(parts, len, seed)) else {
            return unsupported("looking up values that differ only in their highest bits");
        };
        let terms: Vec<_> = parts.iter().map(|part| part.0).zip(factors).collect();
        let hash = self.graph.linear(&terms, 0);
        let shift = 63 - hashes.len().ilog2();
        let top = |hash: i64| ((hash ^ i64::MIN) as u64 >> shift) as usize;
        let mut starts = vec![0; top(i64::MAX) + 2];
        hashes.iter().for_each(|&(hash, _)| starts[top(hash) + 1] += 1);
        let fullest = *starts.iter().max().expect("there are buckets") as u64;
        (1..starts.len()).for_each(|bucket| starts[bucket] += starts[bucket - 1]);

        let unsigned = self.graph.masked(hash, -1, i64::MIN);
        let bucket = self.graph.binary_with(Binary::ShiftRight, unsigned, shift.into());
        let mut at = self.graph.load(&Column::of_ints(starts), bucket);
        let (sorted, positions): (Vec<i64>, Vec<i64>) = hashes.into_iter().unzip();
        let (count, sorted) = (sorted.len(), Column::of_ints(sorted));
        for step in (0..fullest.next_power_of_two().ilog2()).rev() {
            let further = self.graph.offset(at, 1 << step);
            let further = self.graph.clamp(further, count);
            let there = self.graph.load(&sorted, further);
            let too_far = self.graph.less(hash, there);
            at = self.graph.select(too_far, at, further);
        }
        let position = self.graph.load(&Column::of_ints(positions), at);
        let found = parts.iter().fold(Node::TRUE, |found, (node, values)| {
            let listed = self.graph.load(&Column::of_ints(values.clone()), position);
            let same = self.graph.equal(*node, listed);
            self.graph.and(found, same)
        });
        Ok((found, position))
    }
}

/// A factor for each part, and the hash and first position of each key, ascending: unless two keys share a hash.
fn hashed(parts: &[KeyPart], len: usize, seed: u64) -> Option<(Vec<i64>, Vec<(i64, i64)>)> {
    let factors: Vec<i64> =
        (0..parts.len()).map(|at| FxBuildHasher.hash_one(format!("{seed} {at}")) as i64 | 1).collect();
    let hash = |at: usize| {
        parts.iter().zip(&factors).fold(0i64, |sum, (part, k)| sum.wrapping_add(part.1[at].wrapping_mul(*k)))
    };
    let mut hashes: Vec<(i64, i64)> = (0..len).map(|at| (hash(at), at as i64)).collect();
    hashes.sort_unstable();
    let same_key = |a: i64, b: i64| parts.iter().all(|part| part.1[a as usize] == part.1[b as usize]);
    if hashes.windows(2).any(|pair| pair[0].0 == pair[1].0 && !same_key(pair[0].1, pair[1].1)) {
        return None;
    }
    hashes.dedup_by_key(|entry| entry.0);
    Some((factors, hashes))
}
