//! What holds in every reachable state of a model, as the search's shape says it.

use std::collections::BTreeMap;

use super::Model;
use crate::compile::encoding::{Codec, Interner};
use crate::compile::ir::Statement;
use crate::compile::operators::{Operators, slots_in};
use crate::search::{Factor, Invariant, Shape};
use crate::value::Value;

pub(crate) struct Invariants {
    pub shape: Shape,
    /// The invariants that rest on the contents of the starts, by field.
    of_starts: BTreeMap<usize, Invariant>,
}

impl Invariants {
    pub(crate) fn new(model: &Model, operators: Option<&Operators>, may_be_reversible: bool) -> Self {
        let (factors, of_starts) = factors(model, operators);
        let may_fail = model.moves.as_ref().is_none_or(|moves| moves.statements.iter().any(Statement::can_fail));
        let (bits, can_fail) = (model.encoding.layout.bits, operators.is_none() && may_fail);
        let reversible = may_be_reversible && operators.is_some_and(Operators::are_reversible);
        Self { shape: Shape { bits, factors, costs: model.costs, can_fail, reversible }, of_starts }
    }
}

impl Model {
    /// Whether all that the model, and its invariants if they are known yet, assume of the starts holds for this one.
    pub(crate) fn admits(&self, start: &[Value], invariants: Option<&Invariants>) -> bool {
        let keeps = |&(field, ref contents): &(usize, Value)| {
            let is_relied_on = self.moves.as_ref().is_some_and(|moves| moves.relied_on.contains(&field));
            match invariants.filter(|_| !is_relied_on).map(|invariants| invariants.of_starts.get(&field)) {
                Some(None) => true,
                Some(Some(Invariant::DistinctKinds(kinds))) => {
                    are_of_distinct_kinds(self.encoding.field(field).0, &start[field], kinds)
                }
                _ => contents_of(&start[field]) == *contents,
            }
        };
        let fits = || self.encoding.encode(start, &mut vec![0; self.words()], &Interner::default());
        self.contents.iter().all(keeps) && (!self.encoding.is_guessed || fits())
    }
}

/// What stays the same when a collection's items are exchanged or its members move: its sorted items, or its size.
pub(crate) fn contents_of(collection: &Value) -> Value {
    if let Value::Set(set) = collection {
        return Value::Int(set.len() as i64);
    }
    let mut items: Vec<Value> = collection.iter().collect();
    items.sort_unstable();
    Value::array(items)
}

fn factors(model: &Model, operators: Option<&Operators>) -> (Vec<Factor>, BTreeMap<usize, Invariant>) {
    let (encoding, mut factors, mut of_starts) = (&model.encoding, vec![], BTreeMap::new());
    for field in 0..encoding.fields() {
        let ((codec, first), bits) = (encoding.field(field), encoding.bits_of(field));
        let contents = model.contents.iter().find(|entry| entry.0 == field).map(|entry| &entry.1);
        let kept = contents.zip(operators).and_then(|(contents, operators)| {
            if operators.only_exchange(bits.clone()) {
                return invariant_of_exchanges(codec, contents, slots_in(&operators.slots, bits.clone()).len());
            }
            let kinds = operators.kinds(bits.clone())?;
            are_of_distinct_kinds(codec, contents, &kinds).then_some(Invariant::DistinctKinds(kinds))
        });
        of_starts.extend(kept.map(|invariant| (field, invariant)));
        let mut push = |offset, width, count, values, invariant: Option<Invariant>| {
            factors.push(Factor { offset, width, count, values, invariant: invariant.unwrap_or(Invariant::Free) });
        };
        match (codec, codec.item().and_then(Codec::values)) {
            _ if bits.is_empty() => {}
            (Codec::Set { .. }, _) => push(bits.start, 1, bits.len(), 2, kept),
            (Codec::Array { item, count, .. }, Some(values)) => {
                let sorted = (encoding.is_bag(field) && item.bits() <= 64).then_some(Invariant::Sorted);
                push(bits.start, item.bits(), *count, values, sorted.or(kept));
            }
            _ => {
                let variables = &encoding.layout.variables[first..][..codec.variables()];
                for variable in variables.iter().filter(|variable| variable.width > 0) {
                    push(variable.offset, variable.width, 1, variable.values, None);
                }
            }
        }
    }
    factors.sort_by_key(|factor| factor.offset);
    (factors, of_starts)
}

fn are_of_distinct_kinds(codec: &Codec, items: &Value, kinds: &[u8]) -> bool {
    let Some(item) = codec.item().filter(|item| item.values().is_some()) else { return false };
    let kind = |value: Value| kinds.get(item.code(&value)? as usize);
    let add = |seen: u64, value| kind(value).map(|kind| seen | 1 << kind).filter(|&now| now != seen);
    items.iter().try_fold(0, add).is_some()
}

/// What follows for a field whose `slots` are only ever exchanged.
fn invariant_of_exchanges(codec: &Codec, contents: &Value, slots: usize) -> Option<Invariant> {
    match (codec, contents) {
        (Codec::Set { members, .. }, Value::Int(size)) => {
            (slots == members.len()).then_some(Invariant::Chosen(*size as usize))
        }
        (Codec::Array { item, .. }, _) if item.values() == Some(2) => {
            Some(Invariant::Chosen(contents.iter().filter(|value| item.code(value) == Some(1)).count()))
        }
        (Codec::Array { item, .. }, _) if item.values().is_some() => {
            contents.iter().zip(contents.iter().skip(1)).all(|(a, b)| a != b).then_some(Invariant::Distinct)
        }
        _ => None,
    }
}
