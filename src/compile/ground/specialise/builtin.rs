//! The built-in functions that have code of their own. Any other is run for each value that its arguments can have. A
//! test checks that each one-word string in this file names a built-in.

use std::rc::Rc;

use super::sequence::MOST_ITEMS;
use super::symbolic::{Form, Sequence, Slots, Symbolic};
use super::{OrStop, Residual, Specialiser, Stop, unsupported};
use crate::builtins::{Builtin, Call};
use crate::check::tree::{Expr, ExprKind, Operator};
use crate::compile::ir::{Binary, Column, Node, Op, Range, SMALL};
use crate::problem::Result;
use crate::value::{Axis, Items, Type, Value};

impl Specialiser<'_> {
    pub(super) fn builtin(&mut self, builtin: &Builtin, arguments: &[Symbolic], call: &Expr) -> Residual {
        let ExprKind::Builtin(_, exprs) = &call.kind else { unreachable!() };
        let types: Vec<&Type> = exprs.iter().map(|argument| &argument.ty).collect();
        let stand_in;
        let mut arguments = arguments;
        if let ("cells" | "size", [Symbolic::Sequence(grid)]) = (builtin.name, arguments) {
            // Only the shape matters, and that is a constant.
            let axes = grid.axes.as_ref().expect("a grid has axes").to_vec();
            stand_in = [Symbolic::Const(Value::grid(axes, Items::repeated(&Value::Int(0), grid.capacity())))];
            arguments = &stand_in;
        }
        // Looking a whole value up beats taking it apart.
        let is_listed = |argument: &Symbolic| match argument {
            Symbolic::Choice(_, values) => values.len() as u64 <= SMALL,
            _ => argument.constant().is_some(),
        };
        let whole = arguments.iter().all(is_listed) && (builtin.name != "len" || arguments[0].constant().is_some());
        let budget = self.budget;
        let evaluate = |arguments: &[Value]| (builtin.run)(&Call { arguments, types: &types, budget });
        let run = |this: &mut Self| this.apply(arguments, |_, arguments| evaluate(arguments));
        if whole {
            match self.cached_constant(call, arguments, run) {
                Err(Stop::Unsupported(..)) => {}
                outcome => return outcome,
            }
        }
        let translated = match (builtin.name, arguments) {
            ("subsets" | "product", [items, Symbolic::Const(size)])
                if builtin.name == "subsets" || items.form() == Form::Set =>
            {
                let set = self.as_set(items)?;
                self.choices(&set, |all| evaluate(&[all, size.clone()]))?
            }
            _ => self.translate_builtin(builtin.name, arguments, &types)?,
        };
        translated.map_or_else(|| run(self), Ok)
    }

    fn translate_builtin(&mut self, name: &str, arguments: &[Symbolic], types: &[&Type]) -> OrStop<Option<Symbolic>> {
        let node = match (name, arguments) {
            ("len", [collection]) => self.len(collection)?,
            ("index" | "ord", [scalar]) => self.node(scalar),
            ("abs", [number]) => {
                let number = self.node(number);
                let negated = self.arithmetic(Operator::Subtract, Node::ZERO, number)?;
                let larger = self.graph.binary(Binary::Max, number, negated);
                self.facts.confine(self.graph, larger, Range::NATURAL);
                larger
            }
            ("sign", [number]) => {
                let number = self.node(number);
                let at_most_one = self.graph.binary(Binary::Min, number, Node::ONE);
                self.graph.binary_with(Binary::Max, at_most_one, -1)
            }
            ("gcd", [a, b]) if self.enumerate(arguments, 256).is_none() => {
                let divisor = self.signed_gcd(a, b)?;
                return self.translate_builtin("abs", &[divisor], types);
            }
            ("lcm", [a, b]) if self.enumerate(arguments, 256).is_none() => {
                // The divisor keeps its sign: that of the least int and 0 has no absolute value, yet their `lcm` is 0.
                let divisor = self.signed_gcd(a, b)?;
                let (divisor, a, b) = (self.node(&divisor), self.node(a), self.node(b));
                let part = self.graph.binary(Binary::Divide, a, divisor);
                let product = self.arithmetic(Operator::Multiply, part, b)?;
                let product = self.word(product);
                return self.translate_builtin("abs", &[product], types);
            }
            ("min" | "max", [a, b]) => return self.extreme(name == "min", a, b).map(Some),
            _ => return self.collection_builtin(name, arguments, types),
        };
        Ok(Some(self.word(node)))
    }

    fn collection_builtin(&mut self, name: &str, arguments: &[Symbolic], types: &[&Type]) -> OrStop<Option<Symbolic>> {
        let collection = &arguments[0];
        Ok(Some(match (name, &arguments[1..]) {
            ("last", []) => {
                let len = self.len(collection)?;
                let (empty, last) = (self.graph.is(len, 0), self.graph.offset(len, -1));
                self.fail_if(empty)?;
                self.item(collection, last)?
            }
            ("set", []) => self.as_set(collection)?,
            ("sorted", []) => {
                let (len, items) = (self.len(collection)?, self.guarded_items(collection)?);
                Sequence::list(len, Slots::Each(self.sorted(items)?.into_iter().map(|item| item.1).collect())).into()
            }
            ("reversed", []) => {
                let len = self.len(collection)?;
                self.rearranged(collection, len, |this, place| this.graph.linear(&[(len, 1), (place, -1)], -1))?
            }
            ("rotated", [by]) => {
                let (len, by) = (self.len(collection)?, self.node(by));
                let by = self.graph.binary(Binary::Remainder, by, len);
                self.rearranged(collection, len, |this, place| {
                    let position = this.graph.add(place, by);
                    this.graph.binary(Binary::Remainder, position, len)
                })?
            }
            ("indices", []) => {
                let (first, len) = (self.first_index(collection), self.len(collection)?);
                let end = self.graph.add(first, len);
                self.range_between(first, end)
            }
            ("find" | "locate", [wanted]) if collection.constant().is_none() => {
                let is_member = types[0].levels() == types[1].levels();
                self.find(name == "locate", collection, wanted, is_member)?
            }
            ("chunks", [Symbolic::Const(size)]) if size.int() > 0 => {
                let sequence = Symbolic::Sequence(self.sequence(collection)?);
                let items = self.guarded_items(&sequence)?;
                let chunks = items.chunks(size.int() as usize).map(|items| (items[0].0, self.filtered(items.to_vec())));
                let chunks = chunks.collect();
                self.filtered(chunks)
            }
            ("digits", []) => {
                let number = self.node(collection);
                let negative = self.graph.less(number, Node::ZERO);
                self.fail_if(negative)?;
                let digits =
                    self.digits(number).into_iter().map(|(present, digit)| (present, self.word(digit))).collect();
                self.filtered(digits)
            }
            ("flood", [cells]) => self.flood(collection, cells)?,
            ("join", [separator]) => self.join(collection, types[0].item().expect("it is a collection"), separator)?,
            ("int", []) if collection.form() == Form::Array => return self.parsed(collection),
            _ => return Ok(None),
        }))
    }

    pub(super) fn extreme(&mut self, least: bool, a: &Symbolic, b: &Symbolic) -> Residual {
        if a.form() == Form::Scalar {
            let (a, b) = (self.node(a), self.node(b));
            let extreme = self.graph.binary(if least { Binary::Min } else { Binary::Max }, a, b);
            return Ok(self.word(extreme));
        }
        let better = if least { self.less(b, a)? } else { self.less(a, b)? };
        self.select(better, b.clone(), a.clone())
    }

    fn find(&mut self, only: bool, collection: &Symbolic, wanted: &Symbolic, is_member: bool) -> Residual {
        let sequence = self.sequence(collection)?;
        let Some(first) = self.graph.value(sequence.first) else {
            return unsupported("an array whose first index depends on the state");
        };
        let place = |position: usize| {
            sequence.axes.as_ref().map_or(Value::Int(first + position as i64), |axes| Axis::cell_at(axes, position))
        };
        let places = Column::of_values((0..sequence.capacity()).map(place));
        if only
            && !is_member
            && let Some(position) = self.only_place(&sequence, wanted)?
        {
            return self.choose(position, &places);
        }
        let mut matches = vec![];
        for (present, item) in self.guarded_items(&Symbolic::Sequence(sequence))? {
            let holds = if is_member { self.contains(wanted, &item)? } else { self.equal(&item, wanted)? };
            matches.push(self.graph.and(present, holds));
        }
        if !only {
            return self.set_of(matches.into_iter().zip(places.iter().map(Symbolic::Const)).collect());
        }
        let count = self.graph.total(matches.iter().copied(), 0);
        let is_one = self.graph.is(count, 1);
        self.fail_unless(is_one)?;
        let position = self.graph.linear(&matches.into_iter().zip(0..).collect::<Vec<_>>(), 0);
        let position = self.graph.clamp(position, places.len());
        self.choose(position, &places)
    }

    /// Where a constant is in a field as the move found it, if every start has it once and moves only exchange values.
    fn only_place(&mut self, sequence: &Rc<Sequence>, wanted: &Symbolic) -> OrStop<Option<Node>> {
        let is_it = |&field: &usize| matches!(&self.initial[field], Symbolic::Sequence(it) if Rc::ptr_eq(it, sequence));
        let (Some(field), Some(value)) = (self.exchanged.iter().copied().find(is_it), wanted.constant()) else {
            return Ok(None);
        };
        let Slots::Each(items) = &sequence.slots else { return Ok(None) };
        let (codec, first) = self.encoding.field(field);
        let codec = codec.item().expect("an exchanged field is an array");
        let occurs = self.grounding.starts[0][field].iter().filter(|item| item == value).count();
        let code = self.certain_code(codec, wanted)?.and_then(|code| self.graph.value(code));
        let Some(code) = code.filter(|_| occurs == 1) else { return Ok(None) };
        self.found.relied_on.push(field);
        let variables: Vec<Node> = (first..first + items.len()).map(|number| self.variable(number)).collect();
        Ok(Some(self.graph.build(Op::Find(code), &variables)))
    }

    /// The subsets or products that `run` makes of all that a set may have, each there if all its members are.
    fn choices(&mut self, set: &Symbolic, run: impl FnOnce(Value) -> Result<Value>) -> OrStop<Option<Symbolic>> {
        let members = self.guarded_items(set)?.into_iter().map(|(_, member)| member).collect::<Vec<_>>();
        let members = Symbolic::constants(&members).filter(|members| members.len() <= 64);
        let choices = members.and_then(|members| run(Value::set(members)).ok());
        let Some(choices) = choices.filter(|choices| choices.len() <= MOST_ITEMS) else { return Ok(None) };
        let guarded = |choice: Value| {
            let present = self.all(choice.iter(), |this, member| this.contains(set, &Symbolic::Const(member)))?;
            Ok((present, Symbolic::Const(choice)))
        };
        let choices = choices.iter().map(guarded).collect::<OrStop<_>>()?;
        Ok(Some(self.filtered(choices)))
    }

    /// Euclid's algorithm. Remainders take the divisor's sign, so the result may be negative.
    fn signed_gcd(&mut self, a: &Symbolic, b: &Symbolic) -> Residual {
        self.scoped(|this| {
            let (x, y) = (this.temporary(a.clone()), this.temporary(b.clone()));
            this.repeat(&mut |this| {
                let (a, b) = (this.slot_node(x), this.slot_node(y));
                let unfinished = this.graph.is_not(b, 0);
                this.leave_unless(unfinished, false)?;
                let remainder = this.graph.binary(Binary::Remainder, a, b);
                *this.slot(x) = this.word(b);
                *this.slot(y) = this.word(remainder);
                Ok(())
            })?;
            Ok(this.slot(x).clone())
        })
    }
}
