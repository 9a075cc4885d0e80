//! Calls that stand as statements: of the puzzle's own procedures, and of `swap`, `cycle`, `push` and `pop`.

use super::assignments::place;
use super::library::{self, Procedure};
use super::scope::Role;
use super::tree::{Expr, Place, StatementKind};
use super::{Checker, Outcome, collections, every};
use crate::problem::{Problem, Span};
use crate::syntax::ast;
use crate::value::Type;

impl<'a> Checker<'a> {
    pub(super) fn procedure_call(&mut self, call: &'a ast::Call, span: Span) -> Outcome<StatementKind> {
        let name = call.name.text.as_str();
        match (self.scope.function(name), Procedure::named(name)) {
            (Some(id), _) if self.scope.symbols[id].role == Role::Procedure => {
                self.scope.refer(call.name.span, id);
                let arguments = self.right_sides(&call.arguments, &[])?;
                Ok(StatementKind::Call(self.call_function(id, &arguments, span)?, arguments))
            }
            (None, Some(Procedure::Pop)) => Ok(StatementKind::Pop(self.pop(call, span)?.0, None)),
            (None, Some(Procedure::Push)) => self.push(call, span),
            (None, Some(Procedure::Swap)) => {
                let places: &[_; 2] = self.arguments(Procedure::Swap, call, span)?;
                self.cycle(places)
            }
            (None, Some(Procedure::Cycle)) => {
                self.scope.refer_to_built_in(call.name.span, Procedure::Cycle.entry().name);
                match &call.arguments[..] {
                    [only] if let Some((item, clauses)) = collections::as_bare(only) => {
                        self.cycle_over(item, clauses, span)
                    }
                    [_, _, ..] => self.cycle(&call.arguments),
                    _ => self.fail(miscounted(Procedure::Cycle, call, span)),
                }
            }
            _ => {
                let value = self.call(call, span)?;
                let help = match value.ty {
                    Type::Bool => format!("to refuse the move unless it holds, write `require {name}(…)`"),
                    _ => format!("a function changes nothing: store its result, as in `x = {name}(…)`"),
                };
                self.fail(self.shown(Problem::puzzle(format!("the result of `{name}` is not used")), &value).help(help))
            }
        }
    }

    pub(super) fn as_pop(&self, expr: &'a ast::Expr) -> Option<&'a ast::Call> {
        let ast::ExprKind::Call(call) = &expr.kind else { return None };
        let name = &call.name.text;
        (Procedure::named(name) == Some(Procedure::Pop) && self.scope.function(name).is_none()).then_some(call)
    }

    fn arguments<const N: usize>(
        &mut self,
        procedure: Procedure,
        call: &'a ast::Call,
        span: Span,
    ) -> Outcome<&'a [ast::Expr; N]> {
        self.scope.refer_to_built_in(call.name.span, procedure.entry().name);
        call.arguments[..].try_into().or_else(|_| self.fail(miscounted(procedure, call, span)))
    }

    /// Checks a place that must hold a list, and gives the type of its items too.
    fn list(&mut self, expr: &'a ast::Expr, procedure: &str) -> Outcome<(Expr, Type)> {
        let list = self.target(expr)?;
        let item = self.types.fresh();
        if matches!(list.kind, super::tree::ExprKind::Slice(..)) {
            let problem = Problem::puzzle("a slice keeps its length").at(list.span, "a slice");
            return self.fail(problem.help("name the whole list"));
        }
        if !self.types.unify(&list.ty, &Type::Array(item.clone().into())) {
            let help = self.types.item(&list.ty).map(|_| "for a set, write `members |= {x}` or `members -= {x}`");
            return self.refuse(format!("`{procedure}` needs a list"), &[&list], help);
        }
        Ok((list, self.types.head(&item).clone()))
    }

    pub(super) fn pop(&mut self, call: &'a ast::Call, span: Span) -> Outcome<(Place, Type)> {
        let [list] = self.arguments(Procedure::Pop, call, span)?;
        self.list(list, "pop").map(|(list, item)| (place(list), item))
    }

    fn push(&mut self, call: &'a ast::Call, span: Span) -> Outcome<StatementKind> {
        let [list, value] = self.arguments(Procedure::Push, call, span)?;
        let mut list = self.list(list, "push");
        if let (Ok((list, _)), Some(_)) = (&mut list, self.as_pop(value)) {
            self.save_indices(list, true);
        }
        let value = self.right_side(value, list.as_ref().ok().map(|(_, item)| item));
        let ((list, item), value) = (list?, value?);
        self.refuse_confined(&value, "go into a list")?;
        if !self.types.unify(&item, &value.ty) {
            let message = format!("cannot push {} onto {}", self.describe(&value.ty), self.describe(&list.ty));
            return self.refuse(message, &[&value, &list], super::advice::conversion(&value.ty, &item));
        }
        Ok(StatementKind::Push(place(list), value))
    }

    /// Lowers `swap` or `cycle`: each place takes the value of the one before it, and the first that of the last.
    fn cycle(&mut self, places: &'a [ast::Expr]) -> Outcome<StatementKind> {
        let mut targets = every(places.iter().map(|place| self.target(place)))?;
        for other in &targets[1..] {
            self.require_alike(&targets[0], other, "only places of one type can exchange their values")?;
        }
        for target in &mut targets {
            self.save_indices(target, false);
        }
        let mut values = targets.clone();
        values.rotate_right(1);
        Ok(StatementKind::Assign(targets.into_iter().map(place).zip(values).collect()))
    }

    fn cycle_over(&mut self, item: &'a ast::Expr, clauses: &'a [ast::Clause], span: Span) -> Outcome<StatementKind> {
        let (clauses, target) = self.under_clauses(clauses, span, |checker| checker.target(item))?;
        if let Some(bag) = collections::bag_among(&clauses) {
            self.refuse_confined(bag, "give the order of a `cycle`")?;
        }
        Ok(StatementKind::Cycle(clauses, place(target)))
    }
}

fn miscounted(procedure: Procedure, call: &ast::Call, span: Span) -> Problem {
    let library::SpecialForm { name, signature, .. } = procedure.entry();
    super::calls::wrong_arity(name, call.arguments.len(), span).help(format!("it is called as {signature}"))
}
