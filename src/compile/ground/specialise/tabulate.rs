//! Running the evaluator on every value that some symbolic values can have, failures included. So most of the language
//! needs no code of its own.

use std::sync::Arc;

use super::symbolic::{Sequence, Slots, Symbolic};
use super::{OrStop, Residual, Slot, Specialiser, unsupported};
use crate::check::tree::{Expr, ExprKind};
use crate::check::visit::Visitor;
use crate::compile::ir::{Column, Node, Range, SMALL};
use crate::problem::Result;
use crate::value::{Items, Value, interchangeable};

/// The most combinations of values that one table covers.
const MOST_ENTRIES: u64 = 1 << 16;

/// A table that takes more of the evaluator's work than this may well hold more than the search will ever ask for.
const MOST_WORK: u64 = 10_000_000;

impl<'a> Specialiser<'a> {
    /// The one node of few values that a symbolic value is a function of.
    pub(super) fn only_pivot(&self, symbolic: &Symbolic) -> Option<Node> {
        self.graph.shared_pivot(&symbolic.nodes())
    }

    /// Each combination of values that the symbolic values can have, unless there are more than `most`, and which one
    /// they have.
    pub(super) fn enumerate(&mut self, arguments: &[Symbolic], most: u64) -> Option<(Node, Vec<Vec<Value>>)> {
        let mut nodes: Vec<Node> = arguments.iter().flat_map(Symbolic::nodes).collect();
        nodes.retain(|&node| self.graph.value(node).is_none());
        let pivots = nodes.iter().map(|&node| self.graph.pivot(node).unwrap_or(node)).collect();
        let (inputs, count) = self.few(pivots, most).or_else(|| {
            let leaves =
                self.graph.reachable(nodes.iter().copied()).into_iter().filter(|&node| self.graph.op(node).is_leaf());
            self.few(leaves.collect(), most)
        })?;

        let (mut index, mut stride, mut settings) = (Node::ZERO, 1, vec![]);
        for &(input, range) in &inputs {
            // A value that is ruled out here, such as a counter's last, may be no value of its type at all.
            let possible = self.range(input);
            let setting =
                |entry: u64| (range.low + (entry / stride % range.len()) as i64).clamp(possible.low, possible.high);
            settings.push((0..count).map(setting).collect::<Vec<i64>>());
            index = self.graph.linear(&[(index, 1), (input, stride as i64)], range.low.wrapping_mul(-(stride as i64)));
            stride *= range.len();
        }
        let given: Vec<(Node, &[i64])> =
            inputs.iter().zip(&settings).map(|(input, values)| (input.0, &values[..])).collect();
        let values = |&node: &Node| Some((node, self.graph.evaluate(node, &given, count as usize)?));
        let values: rustc_hash::FxHashMap<Node, Vec<i64>> = nodes.iter().map(values).collect::<Option<_>>()?;
        self.graph.work += count as usize * (nodes.len() + 1) / 16;
        let combination = |entry: usize| {
            let word = |node: Node| self.graph.value(node).unwrap_or_else(|| values[&node][entry]);
            arguments.iter().map(|symbolic| concrete(symbolic, &word)).collect()
        };
        Some((index, (0..count as usize).map(combination).collect()))
    }

    /// The nodes with their ranges, and how many combinations they have, if that is at most `most`.
    fn few(&mut self, mut nodes: Vec<Node>, most: u64) -> Option<(Vec<(Node, Range)>, u64)> {
        nodes.sort_unstable();
        nodes.dedup();
        // A table over all of one pivot's values is a function of that pivot, and merges with others.
        let is_whole = matches!(nodes[..], [only] if self.graph.range(only).len() <= most.min(SMALL));
        let input = |node| (node, if is_whole { self.graph.range(node) } else { self.range(node) });
        let inputs: Vec<_> = nodes.into_iter().map(input).collect();
        let count = inputs.iter().fold(1u64, |count, input| count.saturating_mul(input.1.len()));
        (count <= most).then_some((inputs, count))
    }

    /// `function` of the arguments' values, as a table.
    pub(super) fn apply(
        &mut self,
        arguments: &[Symbolic],
        mut function: impl FnMut(&mut Self, &[Value]) -> Result<Value>,
    ) -> Residual {
        let constants = Symbolic::constants(arguments).map(|values| (Node::ZERO, vec![values]));
        let Some((index, combinations)) = constants.or_else(|| self.enumerate(arguments, MOST_ENTRIES)) else {
            return unsupported("this has no native code, and depends on too much of the state for a table");
        };
        let (started, mut weight, mut results) = (self.machine.work(), 0, vec![]);
        for values in &combinations {
            match function(self, values) {
                Err(problem) if problem.stops_the_run() => {
                    return unsupported("a value too large to work out beforehand");
                }
                _ if combinations.len() > 1 && self.machine.work() - started + weight > MOST_WORK => {
                    return unsupported("a table that takes too long to fill");
                }
                result => {
                    weight += result.as_ref().map_or(0, stored_weight);
                    results.push(result.ok());
                }
            }
        }
        let Some(stand_in) = results.iter().flatten().next().cloned() else { return self.fail() };
        if results.len() == 1 {
            return Ok(Symbolic::Const(stand_in));
        }
        let fails = self.graph.load(&Column::of_ints(results.iter().map(|result| result.is_none().into())), index);
        self.fail_if(fails)?;
        let results = results.into_iter().map(|result| result.unwrap_or_else(|| stand_in.clone()));
        self.choose(index, &Column::of_values(results))
    }

    /// The slots that an expression reads.
    pub(super) fn inputs(&mut self, expr: &'a Expr) -> Vec<(Slot, Symbolic)> {
        let parameters = self.grounding.parameters;
        let reads = self.reads.entry(std::ptr::from_ref(expr)).or_insert_with(|| {
            let mut reads = vec![];
            let mut note = |expr: &Expr| match expr.kind {
                _ if parameters.is_some_and(|all| all.shape_of(expr).is_some()) => reads.push(Slot::Parameters),
                ExprKind::Field(field) => reads.push(Slot::Field(field)),
                ExprKind::Local(local) => reads.push(Slot::Local(local)),
                ExprKind::Cost => reads.push(Slot::Cost),
                _ => {}
            };
            Visitor::new(self.program, &mut note).expr(expr);
            reads
        });
        self.slots.iter().filter(|slot| reads.contains(&slot.0)).cloned().collect()
    }

    pub(super) fn reads_no_state(&mut self, expr: &'a Expr) -> bool {
        self.inputs(expr).iter().all(|(slot, symbolic)| symbolic.constant().is_some() && !self.is_opaque(*slot))
    }

    fn is_opaque(&self, slot: Slot) -> bool {
        slot == Slot::Parameters || matches!(slot, Slot::Field(field) if self.opaque.contains(&field))
    }

    /// A whole expression, as a table over the values that it reads.
    pub(super) fn tabulate(&mut self, expr: &'a Expr) -> Residual {
        let (slots, arguments): (Vec<Slot>, Vec<Symbolic>) = self.inputs(expr).into_iter().unzip();
        if slots.iter().any(|&slot| self.is_opaque(slot)) {
            return unsupported(super::OPAQUE);
        }
        // The expression's `while` loops count towards the move's, so the table gives their rounds too.
        let both = self.cached_constant(expr, &arguments, |this| {
            this.apply(&arguments, |this, values| {
                for (slot, value) in slots.iter().zip(values) {
                    match *slot {
                        Slot::Field(field) => this.machine.fields[field] = value.clone(),
                        Slot::Local(local) => this.machine.locals[local] = value.clone(),
                        _ => this.machine.cost = value.int(),
                    }
                }
                let value = this.machine.eval(expr)?;
                Ok(Value::tuple([value, Value::Int(this.machine.while_rounds as i64)]))
            })
        })?;
        let [value, rounds] = &self.parts(&both)?[..] else { unreachable!() };
        self.count_rounds(rounds)?;
        Ok(value.clone())
    }

    /// What `compute` gave before for this expression, if its inputs are the same constants.
    pub(super) fn cached_constant(
        &mut self,
        expr: &Expr,
        inputs: &[Symbolic],
        compute: impl FnOnce(&mut Self) -> Residual,
    ) -> Residual {
        let key = std::ptr::from_ref(expr) as usize;
        let Some(values) = Symbolic::constants(inputs) else { return compute(self) };
        if let Some((known, result)) = self.cache.results.get(&key)
            && known.len() == values.len()
            && known.iter().zip(&values).all(|(a, b)| interchangeable(a, b))
        {
            return Ok(Symbolic::Const(result.clone()));
        }
        let result = compute(self)?;
        self.cache.results.extend(result.constant().map(|result| (key, (values, result.clone()))));
        Ok(result)
    }

    /// Lists a set with extras by a table, where it has few values, as that is far cheaper than sorting it.
    pub(super) fn listed_if_few(&mut self, collection: &Symbolic) -> Residual {
        match collection {
            Symbolic::Set(set) if !set.extras.is_empty() && self.only_pivot(collection).is_some() => {
                self.apply(std::slice::from_ref(collection), |_, values| Ok(values[0].clone()))
            }
            _ => Ok(collection.clone()),
        }
    }

    /// A collection's items, as the same column every time.
    pub(super) fn column(&mut self, collection: &Value) -> OrStop<Arc<Column>> {
        if collection.stored_items().is_none() && collection.len() > 1 << 26 {
            return unsupported("a collection too large to list");
        }
        Ok(self.cache.column(collection))
    }
}

/// How many single values a table's entry keeps, or some number over `MOST_WORK`. A range keeps only its ends.
fn stored_weight(entry: &Value) -> u64 {
    match entry {
        Value::Range(..) => 2,
        Value::Tuple(parts) => parts.iter().map(stored_weight).sum(),
        _ => (entry.weight(MOST_WORK as usize) as u64).min(MOST_WORK + 1),
    }
}

/// A symbolic value's value where its nodes have these. Values that can't occur together still give some value.
fn concrete(symbolic: &Symbolic, word: &dyn Fn(Node) -> i64) -> Value {
    let present = |items: &[(Node, Symbolic)]| {
        items.iter().filter(|item| word(item.0) != 0).map(|item| concrete(&item.1, word)).collect::<Vec<_>>()
    };
    match symbolic {
        Symbolic::Const(value) => value.clone(),
        Symbolic::Word(node) => Value::Int(word(*node)),
        Symbolic::Tuple(parts) => Value::tuple(parts.iter().map(|part| concrete(part, word))),
        Symbolic::Choice(position, column) => column.get((word(*position) as usize).min(column.len() - 1)),
        Symbolic::Range(start, end) => Value::range(word(*start), word(*end)),
        Symbolic::Sequence(sequence) => concrete_sequence(sequence, word),
        Symbolic::Filtered(items) => Value::array(present(items)),
        Symbolic::Set(set) => {
            let words: Vec<i64> = set.words.iter().map(|&node| word(node)).collect();
            Value::set(set.universe.set_of(&words).iter().chain(present(&set.extras)))
        }
    }
}

fn concrete_sequence(sequence: &Sequence, word: &dyn Fn(Node) -> i64) -> Value {
    let len = (word(sequence.len) as usize).min(sequence.capacity());
    let mut items: Items = match &sequence.slots {
        Slots::Each(items) => items[..len].iter().map(|item| concrete(item, word)).collect(),
        Slots::Packed { word: packed, item, .. } => (0..len).map(|at| item.unpack(word(*packed) as u64, at)).collect(),
    };
    for (position, item) in sequence.stores.iter().filter(|store| (word(store.0) as usize) < len) {
        items.set(word(*position) as usize, concrete(item, word));
    }
    match &sequence.axes {
        Some(axes) => Value::grid(axes.to_vec(), items),
        None => Value::array_from(word(sequence.first), items),
    }
}
