//! Comprehensions, and what is made of their items.

use super::symbol::Symbol;
use super::{Slot, Specialiser, Step, unsupported};
use crate::check::tree::{Clause, ExprKind, Fold, FoldKind, Operator, Pattern};
use crate::compile::ir::{Node, Range};
use crate::value::Type;

/// A fold under way.
#[derive(Clone, Copy)]
struct Tally {
    kind: FoldKind,
    over_bag: bool,
    result: Slot,
    /// The slot that says whether there has been an item.
    begun: Slot,
}

/// Runs once for each item of a comprehension.
pub(super) type Visit<'v, 'a> = dyn FnMut(&mut Specialiser<'a>) -> Step<()> + 'v;

/// Whether a loop should go on.
pub(super) type Going<'v, 'a> = dyn Fn(&mut Specialiser<'a>) -> Node + 'v;

impl<'a> Specialiser<'a> {
    pub(super) fn fold(&mut self, fold: &'a Fold) -> Step<Symbol> {
        match fold.kind {
            FoldKind::Map => unsupported("a map that depends on the state"),
            FoldKind::Array | FoldKind::Set => {
                let items = self.collect(&fold.clauses, |this| this.expr(&fold.item))?;
                if fold.kind == FoldKind::Set { self.set_of(items) } else { Ok(self.filtered(items)) }
            }
            kind @ (FoldKind::Min | FoldKind::Max | FoldKind::First)
                if let ([Clause::For(Pattern::Slot(each), collection)], ExprKind::Local(item)) =
                    (&fold.clauses[..], &fold.item.kind)
                    && each == item =>
            {
                let collection = self.expr(collection)?;
                if let Some(end) = self.end_of_set(&collection, kind == FoldKind::Max)? {
                    return Ok(end);
                }
                self.tally(kind, fold.over_bag, &fold.item.ty, |this, tally| {
                    let going = |this: &mut Self| this.is_going(tally);
                    this.for_each(&collection, false, &going, &mut |this, item| this.count_in(tally, item))
                })
            }
            kind => self.tally(kind, fold.over_bag, &fold.item.ty, |this, tally| {
                this.clauses(&fold.clauses, false, &|this| this.is_going(tally), &mut |this| {
                    let item = this.expr(&fold.item)?;
                    this.count_in(tally, item)
                })
            }),
        }
    }

    /// Whether a collection, however long, has `wanted`.
    pub(super) fn search(&mut self, collection: &Symbol, wanted: &Symbol) -> Step<Node> {
        let found = self.tally(FoldKind::Any, false, &Type::Bool, |this, tally| {
            this.for_each(collection, false, &|this| this.is_going(tally), &mut |this, item| {
                let equal = this.operate(Operator::Equal, &item, wanted)?;
                this.count_in(tally, equal)
            })
        })?;
        Ok(self.node(&found))
    }

    /// What `item` gives in each round of the clauses, with the condition under which that round runs.
    pub(super) fn collect<T>(
        &mut self,
        clauses: &'a [Clause],
        mut item: impl FnMut(&mut Self) -> Step<T>,
    ) -> Step<Vec<(Node, T)>> {
        let (mut items, outer) = (vec![], self.conditions.len());
        self.clauses(clauses, true, &|_| Node::TRUE, &mut |this| {
            let item = item(this)?;
            let conditions = this.conditions[outer..].to_vec();
            items.push((this.all(conditions, |_, condition| Ok(condition))?, item));
            Ok(())
        })?;
        Ok(items)
    }

    fn clauses(
        &mut self,
        clauses: &'a [Clause],
        unrolled: bool,
        going: &Going<'_, 'a>,
        visit: &mut Visit<'_, 'a>,
    ) -> Step<()> {
        match clauses {
            [] => visit(self),
            [Clause::If(condition), rest @ ..] => {
                let condition = self.scalar(condition)?;
                self.when(condition, |this| this.clauses(rest, unrolled, going, visit))
            }
            [Clause::For(pattern, collection), rest @ ..] => {
                let collection = self.expr(collection)?;
                self.for_each(&collection, unrolled, going, &mut |this, item| {
                    this.bind(pattern, item)?;
                    this.clauses(rest, unrolled, going, visit)
                })
            }
        }
    }

    fn tally(
        &mut self,
        kind: FoldKind,
        over_bag: bool,
        item: &Type,
        run: impl FnOnce(&mut Self, Tally) -> Step<()>,
    ) -> Step<Symbol> {
        self.scoped(|this| {
            let result = this.temporary(if kind == FoldKind::All { Symbol::TRUE } else { Symbol::blank(item) });
            let begun = this.temporary(Symbol::FALSE);
            run(this, Tally { kind, over_bag, result, begun })?;
            if matches!(kind, FoldKind::Min | FoldKind::Max | FoldKind::First) {
                let begun = this.slot_node(begun);
                this.fail_unless(begun)?;
            }
            Ok(this.slot(result).clone())
        })
    }

    fn is_going(&mut self, tally: Tally) -> Node {
        let done = match tally.kind {
            _ if tally.over_bag => return Node::TRUE,
            FoldKind::All => return self.slot_node(tally.result),
            FoldKind::Any => self.slot_node(tally.result),
            FoldKind::First => self.slot_node(tally.begun),
            _ => return Node::TRUE,
        };
        self.graph.not(done)
    }

    fn count_in(&mut self, tally: Tally, item: Symbol) -> Step<()> {
        let so_far = self.slot(tally.result).clone();
        *self.slot(tally.result) = match tally.kind {
            FoldKind::All | FoldKind::Any if !tally.over_bag => item,
            FoldKind::All => self.operate(Operator::BitAnd, &so_far, &item)?,
            FoldKind::Any => self.operate(Operator::BitOr, &so_far, &item)?,
            FoldKind::Count => {
                // No loop runs for long enough to overflow a count.
                let (so_far, item) = (self.node(&so_far), self.node(&item));
                let count = self.graph.add(so_far, item);
                self.facts.confine(self.graph, count, Range::NATURAL);
                self.word(count)
            }
            FoldKind::Sum => {
                let checks = self.statements.len();
                let sum = self.operate(Operator::Add, &so_far, &item);
                if tally.over_bag && self.statements.len() > checks {
                    return unsupported("a sum over a bag that may overflow");
                }
                sum?
            }
            _ => {
                let begun = self.slot_node(tally.begun);
                *self.slot(tally.begun) = Symbol::TRUE;
                if tally.kind == FoldKind::First || begun == Node::FALSE {
                    item
                } else {
                    let better = self.extreme(tally.kind == FoldKind::Min, &so_far, &item)?;
                    self.select(begun, better, item)?
                }
            }
        };
        Ok(())
    }
}
