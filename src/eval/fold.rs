//! Comprehensions, and loops over a collection.

use std::ops::ControlFlow::{self, Break, Continue};

use super::Machine;
use super::reduction::{Reduction, stops_early};
use crate::check::tree::{Clause, Expr, ExprKind, Fold, FoldKind, Pattern};
use crate::limits::{COLLECTION_ITEMS, WHILE_ROUNDS};
use crate::problem::{Problem, Result};
use crate::value::{Type, Value};

/// A comprehension that has run this many rounds is asked how many it has yet to run.
const ROUNDS_UNQUESTIONED: u64 = 100_000;

/// What is done for each combination of a comprehension's variables.
pub(super) type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Machine<'a>) -> Result<ControlFlow<()>>;

struct Walk<'f> {
    over_bag: bool,
    /// At which of the machine's rounds to ask about this comprehension.
    question: Option<(u64, &'f Fold)>,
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
    pub(super) fn comprehend(&mut self, clauses: &[Clause], visit: Visit<'_, 'a>) -> Result<ControlFlow<()>> {
        self.run_clauses(clauses, &mut Walk { over_bag: false, question: None }, visit)
    }

    /// Over a bag every item is tried, and the failure reported is the least, whatever order the items came in.
    fn run_clauses(&mut self, clauses: &[Clause], walk: &mut Walk, visit: Visit<'_, 'a>) -> Result<ControlFlow<()>> {
        if let Some((_, fold)) = walk.question.take_if(|(round, _)| self.rounds >= *round) {
            self.admit(fold)?;
        }
        match clauses {
            [] => visit(self),
            [Clause::If(condition), rest @ ..] => {
                if self.holds(condition)? {
                    self.run_clauses(rest, walk, visit)
                } else {
                    Ok(Continue(()))
                }
            }
            [Clause::For(pattern, collection), rest @ ..] => {
                let collection = self.value(collection)?;
                let mut least: Option<Problem> = None;
                let flow =
                    self.for_each(pattern, &collection, |machine| match machine.run_clauses(rest, walk, visit) {
                        Err(problem)
                            if walk.over_bag && !problem.stops_the_run() && machine.while_rounds <= WHILE_ROUNDS =>
                        {
                            least = least.take().into_iter().chain([problem]).min_by_key(rank);
                            Ok(Continue(()))
                        }
                        other => other,
                    })?;
                least.map_or(Ok(flow), Err)
            }
        }
    }

    pub(super) fn fold(&mut self, fold: &Fold) -> Result<Value> {
        let mut reduction = Reduction::new(fold);
        if let Some(collection) = ascending_source(fold) {
            let collection = self.value(collection)?;
            if let Some(extreme) = if fold.kind == FoldKind::Max { collection.last() } else { collection.first() } {
                return Ok(extreme);
            }
            return reduction.finish(&self.budget);
        }
        let mut walk = Walk { over_bag: fold.over_bag, question: Some((self.rounds + ROUNDS_UNQUESTIONED, fold)) };
        _ = self.run_clauses(&fold.clauses, &mut walk, &mut |machine| {
            let item = machine.value(&fold.item)?;
            reduction.add(item, &machine.budget)
        })?;
        reduction.finish(&self.budget)
    }

    /// Refuses a comprehension that is sure to run too many rounds.
    #[cold]
    fn admit(&mut self, fold: &Fold) -> Result<()> {
        match self.sure_rounds(fold) {
            ..=COLLECTION_ITEMS => Ok(()),
            rounds => Err(Problem::limit(format!(
                "this runs over {rounds} items or more, and the limit is {COLLECTION_ITEMS}"
            ))
            .help("use smaller collections, or compute each item where it is needed, with a function")),
        }
    }

    fn sure_rounds(&mut self, fold: &Fold) -> usize {
        let mut rounds = 1usize;
        for (number, clause) in fold.clauses.iter().enumerate() {
            match clause {
                // A failure here is met again when the clause runs.
                Clause::For(_, collection) if !stops_early(fold) && is_fixed(collection, number == 0) => {
                    rounds = rounds.saturating_mul(self.value(collection).map_or(0, |items| items.len()));
                }
                _ => return rounds,
            }
        }
        match &fold.item.kind {
            ExprKind::Fold(inner) if matches!(&inner.clauses[0], Clause::For(_, first) if is_fixed(first, false)) => {
                rounds.saturating_mul(self.sure_rounds(inner))
            }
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

/// Whether an expression plainly has one value throughout a comprehension. Its `outermost` collection's locals do.
fn is_fixed(expr: &Expr, outermost: bool) -> bool {
    let is_fixed = |operand| is_fixed(operand, outermost);
    match &expr.kind {
        ExprKind::Literal(_) | ExprKind::Constant(_) | ExprKind::Field(_) => true,
        ExprKind::Local(_) => outermost,
        ExprKind::Binary(_, left, right) | ExprKind::Range(left, right, _) => is_fixed(left) && is_fixed(right),
        ExprKind::Array(operands) | ExprKind::Builtin(_, operands) => operands.iter().all(is_fixed),
        _ => false,
    }
}
