//! Comprehensions, and loops over a collection.

use std::ops::ControlFlow::{self, Break, Continue};

use super::Machine;
use super::machine::Iteration;
use super::reduction::{Reduction, stops_early};
use super::vectorised::BLOCK;
use crate::check::tree::{Clause, Expr, ExprKind, Fold, FoldKind, LocalId, Pattern};
use crate::limits::{COLLECTION_ITEMS, WHILE_ROUNDS};
use crate::problem::{Problem, Result};
use crate::value::{Type, Value};

/// After this many rounds, a comprehension's total is estimated and checked against the limit.
const ROUNDS_BEFORE_CHECK: u64 = 100_000;

/// From this many items on, a collection is worth running over a block at a time.
const MANY: usize = 64;

/// What is done for each combination of a comprehension's variables.
pub(super) type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Machine<'a>) -> Result<()>;

/// A fold under way.
struct Folding<'f> {
    fold: &'f Fold,
    reduction: Reduction,
    /// The value of `Machine::rounds` at which to call `check_rounds`.
    check_at: u64,
}

impl<'a> Machine<'a> {
    /// Binds `pattern` to each item of a collection in turn.
    #[inline]
    pub(super) fn for_each<B>(
        &mut self,
        pattern: &Pattern,
        collection: &Value,
        mut round: impl FnMut(&mut Self) -> Result<ControlFlow<B>>,
    ) -> Result<ControlFlow<B>> {
        let (stored, mut items) = (collection.stored_items(), collection.iter());
        for position in 0.. {
            match stored {
                Some(stored) if position < stored.len() => self.bind_item(pattern, stored, position),
                Some(_) => break,
                None => match items.next() {
                    Some(item) => self.bind(pattern, item),
                    None => break,
                },
            }
            self.tick()?;
            if let Break(reason) = round(self)? {
                return Ok(Break(reason));
            }
        }
        Ok(Continue(()))
    }

    /// Visits each combination that the clauses allow.
    pub(super) fn comprehend(&mut self, clauses: &[Clause], visit: Visit<'_, 'a>) -> Result<()> {
        match clauses {
            [] => visit(self),
            [Clause::If(condition), rest @ ..] if self.holds(condition)? => self.comprehend(rest, visit),
            [Clause::If(_), ..] => Ok(()),
            [Clause::For(pattern, collection), rest @ ..] => {
                let collection = self.value(collection)?;
                self.for_each(pattern, &collection, |machine| machine.comprehend(rest, visit).map(Continue::<()>))
                    .map(drop)
            }
        }
    }

    pub(super) fn fold(&mut self, fold: &Fold) -> Result<Value> {
        let mut folding =
            Folding { fold, reduction: Reduction::new(fold), check_at: self.rounds + ROUNDS_BEFORE_CHECK };
        if let Some(collection) = ascending_source(fold) {
            let collection = self.value(collection)?;
            if let Some(extreme) = if fold.kind == FoldKind::Max { collection.last() } else { collection.first() } {
                return Ok(extreme);
            }
        } else {
            _ = self.run_clauses(&fold.clauses, &mut folding)?;
        }
        folding.reduction.finish(&self.budget)
    }

    #[inline]
    fn run_clauses(&mut self, mut clauses: &[Clause], folding: &mut Folding) -> Iteration {
        if self.rounds >= folding.check_at {
            self.check_rounds(folding)?;
        }
        while let [Clause::If(condition), rest @ ..] = clauses {
            if !self.holds(condition)? {
                return Ok(Continue(()));
            }
            clauses = rest;
        }
        if let [Clause::For(pattern, collection), rest @ ..] = clauses {
            return self.run_for(pattern, collection, rest, folding);
        }
        let item = self.value(&folding.fold.item)?;
        folding.reduction.add(item, &self.budget)
    }

    fn run_for(&mut self, pattern: &Pattern, collection: &Expr, rest: &[Clause], folding: &mut Folding) -> Iteration {
        let collection = self.value(collection)?;
        if folding.fold.over_bag {
            self.run_over_bag(pattern, &collection, rest, folding)
        } else if collection.iter().nth(MANY).is_some() && rest.iter().all(|clause| matches!(clause, Clause::If(_))) {
            self.run_in_blocks(pattern, &collection, rest, folding)
        } else {
            self.for_each(pattern, &collection, |machine| machine.run_clauses(rest, folding))
        }
    }

    /// Tries every item of a bag and reports the least failure, so that the bag's order can't show.
    fn run_over_bag(&mut self, pattern: &Pattern, bag: &Value, rest: &[Clause], folding: &mut Folding) -> Iteration {
        let mut least: Option<Problem> = None;
        let flow = self.for_each(pattern, bag, |machine| match machine.run_clauses(rest, folding) {
            Err(problem) if !problem.stops_the_run() && machine.while_rounds <= WHILE_ROUNDS => {
                least = least.take().into_iter().chain([problem]).min_by_key(rank);
                Ok(Continue(()))
            }
            other => other,
        })?;
        least.map_or(Ok(flow), Err)
    }

    fn run_in_blocks(
        &mut self,
        pattern: &Pattern,
        collection: &Value,
        filters: &[Clause],
        folding: &mut Folding,
    ) -> Iteration {
        let mut items = collection.iter();
        // A fold that can stop early often does, so it starts with a few items one by one.
        let mut size = if stops_early(folding.fold) { MANY / 8 } else { BLOCK };
        while let Some(block) = items.block(size) {
            let computed =
                if size < MANY { None } else { self.eval_vectorised(pattern, &block, filters, &folding.fold.item) };
            let flow = match computed {
                Some(computed) => {
                    self.rounds += block.len() as u64;
                    self.budget.poll()?;
                    if self.rounds >= folding.check_at {
                        self.check_rounds(folding)?;
                    }
                    folding.reduction.add_all(&computed, &self.budget)?
                }
                None => self.for_each(pattern, &block.into(), |machine| machine.run_clauses(filters, folding))?,
            };
            if flow.is_break() {
                return Ok(flow);
            }
            size = BLOCK.min(8 * size);
        }
        Ok(Continue(()))
    }

    /// Refuses a comprehension that is sure to run too many rounds.
    #[cold]
    fn check_rounds(&mut self, folding: &mut Folding) -> Result<()> {
        folding.check_at = u64::MAX;
        match self.min_rounds(folding.fold, true) {
            ..=COLLECTION_ITEMS => Ok(()),
            rounds => Err(Problem::limit(format!(
                "this runs over {rounds} items or more, and the limit is {COLLECTION_ITEMS}"
            ))
            .help("use smaller collections, or compute each item where it is needed, with a function")),
        }
    }

    /// A lower bound on a fold's rounds. Only the first collection of the `outermost` fold may read locals, since no
    /// clause has bound any of those.
    fn min_rounds(&mut self, fold: &Fold, outermost: bool) -> usize {
        let mut rounds = 1usize;
        for (number, clause) in fold.clauses.iter().enumerate() {
            match clause {
                // A failure here is met again when the clause runs.
                Clause::For(_, collection)
                    if !stops_early(fold) && is_invariant(collection, &|_| outermost && number == 0) =>
                {
                    rounds = rounds.saturating_mul(self.value(collection).map_or(0, |items| items.len()));
                }
                _ => return rounds,
            }
        }
        match &fold.item.kind {
            ExprKind::Fold(inner) => rounds.saturating_mul(self.min_rounds(inner, false)),
            _ => rounds,
        }
    }
}

fn rank(problem: &Problem) -> impl Ord + use<> {
    (problem.labels.iter().map(|label| label.span).collect::<Vec<_>>(), problem.message.clone())
}

/// The set or range of which a fold is just the least or greatest member.
fn ascending_source(fold: &Fold) -> Option<&Expr> {
    match (fold.kind, &fold.clauses[..], &fold.item.kind) {
        (FoldKind::Min | FoldKind::Max, [Clause::For(Pattern::Slot(slot), source)], ExprKind::Local(item))
            if slot == item =>
        {
            let ascends = matches!(source.ty, Type::Set(_)) || matches!(source.kind, ExprKind::Range(..));
            ascends.then_some(source)
        }
        _ => None,
    }
}

/// Whether an expression plainly keeps its value, so long as the locals that are `steady` keep theirs.
pub(super) fn is_invariant(expr: &Expr, steady: &dyn Fn(LocalId) -> bool) -> bool {
    let is_invariant = |operand| is_invariant(operand, steady);
    match &expr.kind {
        ExprKind::Literal(_) | ExprKind::Constant(_) | ExprKind::Field(_) => true,
        ExprKind::Local(local) => steady(*local),
        ExprKind::Part(tuple, _) => is_invariant(tuple),
        ExprKind::Binary(_, left, right) | ExprKind::Range(left, right, _) | ExprKind::Index(left, right) => {
            is_invariant(left) && is_invariant(right)
        }
        ExprKind::Tuple(operands)
        | ExprKind::Array(operands)
        | ExprKind::Set(operands)
        | ExprKind::Text(operands)
        | ExprKind::Builtin(_, operands) => operands.iter().all(is_invariant),
        _ => false,
    }
}
