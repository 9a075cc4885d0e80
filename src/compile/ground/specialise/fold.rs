//! Comprehensions, and what is made of their items.

use super::symbolic::Symbolic;
use super::{OrStop, Residual, Slot, Specialiser, unsupported};
use crate::check::tree::{Clause, ExprKind, Fold, FoldKind, Operator, Pattern};
use crate::compile::ir::{Node, Range};
use crate::value::Type;

/// A fold under way.
#[derive(Clone, Copy)]
struct Accumulator {
    kind: FoldKind,
    over_bag: bool,
    result: Slot,
    /// The slot that says whether there has been an item.
    begun: Slot,
}

/// Runs once for each item of a comprehension.
pub(super) type Visit<'v, 'a> = dyn FnMut(&mut Specialiser<'a>) -> OrStop<()> + 'v;

/// Whether a loop should go on.
pub(super) type Going<'v, 'a> = dyn Fn(&mut Specialiser<'a>) -> Node + 'v;

impl<'a> Specialiser<'a> {
    pub(super) fn fold(&mut self, fold: &'a Fold) -> Residual {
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
                self.accumulate(kind, fold.over_bag, &fold.item.ty, |this, acc| {
                    let going = |this: &mut Self| this.is_going(acc);
                    this.for_each(&collection, false, &going, &mut |this, item| this.add_item(acc, item))
                })
            }
            kind => self.accumulate(kind, fold.over_bag, &fold.item.ty, |this, acc| {
                this.clauses(&fold.clauses, false, &|this| this.is_going(acc), &mut |this| {
                    let item = this.expr(&fold.item)?;
                    this.add_item(acc, item)
                })
            }),
        }
    }

    /// Whether a collection, however long, has `wanted`.
    pub(super) fn search(&mut self, collection: &Symbolic, wanted: &Symbolic) -> OrStop<Node> {
        let found = self.accumulate(FoldKind::Any, false, &Type::Bool, |this, acc| {
            this.for_each(collection, false, &|this| this.is_going(acc), &mut |this, item| {
                let equal = this.operate(Operator::Equal, &item, wanted)?;
                this.add_item(acc, equal)
            })
        })?;
        Ok(self.node(&found))
    }

    /// What `item` gives in each round of the clauses, with the condition under which that round runs.
    pub(super) fn collect<T>(
        &mut self,
        clauses: &'a [Clause],
        mut item: impl FnMut(&mut Self) -> OrStop<T>,
    ) -> OrStop<Vec<(Node, T)>> {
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
    ) -> OrStop<()> {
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

    fn accumulate(
        &mut self,
        kind: FoldKind,
        over_bag: bool,
        item: &Type,
        run: impl FnOnce(&mut Self, Accumulator) -> OrStop<()>,
    ) -> Residual {
        self.scoped(|this| {
            let result = this.temporary(if kind == FoldKind::All { Symbolic::TRUE } else { Symbolic::blank(item) });
            let begun = this.temporary(Symbolic::FALSE);
            run(this, Accumulator { kind, over_bag, result, begun })?;
            if matches!(kind, FoldKind::Min | FoldKind::Max | FoldKind::First) {
                let begun = this.slot_node(begun);
                this.fail_unless(begun)?;
            }
            Ok(this.slot(result).clone())
        })
    }

    fn is_going(&mut self, acc: Accumulator) -> Node {
        let done = match acc.kind {
            _ if acc.over_bag => return Node::TRUE,
            FoldKind::All => return self.slot_node(acc.result),
            FoldKind::Any => self.slot_node(acc.result),
            FoldKind::First => self.slot_node(acc.begun),
            _ => return Node::TRUE,
        };
        self.graph.not(done)
    }

    fn add_item(&mut self, acc: Accumulator, item: Symbolic) -> OrStop<()> {
        let so_far = self.slot(acc.result).clone();
        *self.slot(acc.result) = match acc.kind {
            FoldKind::All | FoldKind::Any if !acc.over_bag => item,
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
                if acc.over_bag && self.statements.len() > checks {
                    return unsupported("a sum over a bag that may overflow");
                }
                sum?
            }
            _ => {
                let begun = self.slot_node(acc.begun);
                *self.slot(acc.begun) = Symbolic::TRUE;
                if acc.kind == FoldKind::First || begun == Node::FALSE {
                    item
                } else {
                    let better = self.extreme(acc.kind == FoldKind::Min, &so_far, &item)?;
                    self.select(begun, better, item)?
                }
            }
        };
        Ok(())
    }
}
