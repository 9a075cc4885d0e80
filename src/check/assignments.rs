//! Places, and storing into them.
//!
//! A place is first checked as the expression that reads it. Where it is both read and written, or a `pop` follows it,
//! its indices are saved in locals beforehand, so each is evaluated once and in the written order.

use super::effects::Effect;
use super::scope::Role;
use super::tree::{Access, Expr, ExprKind, Operator, Place, Root, Statement, StatementKind};
use super::{Checker, Hint, Outcome, advice, every};
use crate::problem::{Count, Problem, Span};
use crate::syntax::ast;
use crate::value::Type;

/// The place that a checked target reads.
pub(super) fn place(target: Expr) -> Place {
    let Expr { mut kind, ty, span } = target;
    let mut path = vec![];
    let root = loop {
        let (base, access) = match kind {
            ExprKind::Index(base, index) => (base, Access::Index(*index)),
            ExprKind::Part(base, position) => (base, Access::Part(position)),
            ExprKind::Slice(base, start, end) => (base, Access::Slice(*start, *end)),
            ExprKind::Field(id) => break Root::Field(id),
            ExprKind::Local(id) => break Root::Local(id),
            ExprKind::Cost => break Root::Cost,
            _ => unreachable!("`target` accepts only places"),
        };
        path.push(access);
        kind = base.kind;
    };
    path.reverse();
    Place { root, path, ty, span }
}

/// Whether an expression is cheap enough to evaluate twice.
fn is_cheap(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Binary(_, a, b) | ExprKind::Index(a, b) => is_cheap(a) && is_cheap(b),
        ExprKind::Part(tuple, _) => is_cheap(tuple),
        ExprKind::Tuple(parts) => parts.iter().all(is_cheap),
        ExprKind::Builtin(builtin, arguments) => builtin.name == "value" && is_cheap(&arguments[0]),
        _ => expr.is_atom(),
    }
}

fn root_name(expr: &ast::Expr) -> Option<&ast::Name> {
    match &expr.kind {
        ast::ExprKind::Name(name) => Some(name),
        ast::ExprKind::Index(base, _) => root_name(base),
        _ => None,
    }
}

impl<'a> Checker<'a> {
    /// Checks an expression that names a place, and records that the place is changed.
    pub(super) fn target(&mut self, expr: &'a ast::Expr) -> Outcome<Expr> {
        let target = self.expr(expr)?;
        let Some(name) = root_name(expr) else {
            let problem = Problem::puzzle("this is not a place that can be changed").at(expr.span, "a computed value");
            return self.fail(problem.help("a place is a field, a local, or an item or slice of one"));
        };
        let mut root = &target;
        while let ExprKind::Index(base, _) | ExprKind::Part(base, _) | ExprKind::Slice(base, ..) = &root.kind {
            if matches!(base.kind, ExprKind::Slice(..)) {
                let problem = Problem::puzzle("a part of a slice cannot be assigned").at(base.span, "this is a copy");
                return self.fail(problem.help("index the array itself"));
            }
            root = base;
        }
        match (&root.kind, self.scope.value(&name.text).map(|id| self.scope.symbols[id].role)) {
            (ExprKind::Cost, _) => self.frame.effects.note(Effect::ChangesCost, expr.span),
            (ExprKind::Field(id), _) => {
                self.frame.effects.note(Effect::ChangesState, expr.span);
                self.frame.stores.push(*id);
            }
            (_, Some(Role::Local)) => {}
            _ => return self.fail(self.immutable(name)),
        }
        if super::bags::item(&target.ty).is_some() {
            self.refuse_confined(&target, "be changed as a whole")?;
        }
        Ok(target)
    }

    fn immutable(&self, name: &ast::Name) -> Problem {
        let text = &name.text;
        let Some(symbol) = self.scope.value(text).map(|id| &self.scope.symbols[id]) else {
            let problem =
                Problem::puzzle(format!("`{text}` cannot be changed")).at(name.span, "not a field or a local");
            return problem.help(format!("declare a local first: `let {text} = …`"));
        };
        let article = if matches!(symbol.role, Role::Enum | Role::Input) { "an" } else { "a" };
        let problem = Problem::puzzle(format!("`{text}` is {article} {}, so it cannot be changed", symbol.role.noun()));
        problem.at(name.span, "changed here").at(symbol.span, "declared here").help(if text == "cost" {
            "this name hides the move's own `cost`: call it something else, such as `price`".into()
        } else if symbol.role.is_local() {
            format!("make a copy that can be changed: `let {text} = {text}`")
        } else {
            format!("what moves change belongs in `state`, which may start as a copy: `state {{ current = {text} }}`")
        })
    }

    /// Saves `value` in a new local, and replaces it by a read of that local.
    pub(super) fn save(&mut self, value: &mut Expr) {
        if value.as_literal().is_none() {
            let (slot, local) = self.temporary(value.ty.clone(), value.span);
            let value = std::mem::replace(value, local);
            self.frame.lowered.push(Statement { span: value.span, kind: StatementKind::Let(slot, value) });
        }
    }

    /// Saves a target's indices in locals: all of them, or only those that are costly to evaluate twice.
    pub(super) fn save_indices(&mut self, target: &mut Expr, all: bool) {
        let (base, indices) = match &mut target.kind {
            ExprKind::Index(base, index) => (base, vec![index]),
            ExprKind::Slice(base, start, end) => (base, vec![start, end]),
            ExprKind::Part(base, _) => (base, vec![]),
            _ => return,
        };
        self.save_indices(base, all);
        for index in indices.into_iter().filter(|index| all || !is_cheap(index)) {
            self.save(index);
        }
    }

    pub(super) fn require_storable(&mut self, target: &Expr, value: &Expr) -> Outcome<()> {
        if self.types.unify(&target.ty, &value.ty) {
            return Ok(());
        }
        let message = format!("cannot store {} where {} belongs", self.describe(&value.ty), self.describe(&target.ty));
        let help = advice::conversion(self.types.head(&value.ty), self.types.head(&target.ty));
        self.mistyped(self.refusal(message, &[value, target], help))
    }

    pub(super) fn assignment(
        &mut self,
        mut targets: &'a [ast::Expr],
        values: &'a [ast::Expr],
        span: Span,
    ) -> Outcome<StatementKind> {
        if let [ast::Expr { kind: ast::ExprKind::Tuple(parts), .. }] = targets {
            targets = parts;
        }
        let pops = values.iter().any(|value| self.as_pop(value).is_some());
        let checked = every(targets.iter().map(|target| {
            if matches!(&target.kind, ast::ExprKind::Name(name) if name.text == "_") {
                return Ok(None);
            }
            let mut target = self.target(target)?;
            if pops || values.len() != targets.len() {
                self.save_indices(&mut target, true);
            }
            Ok(Some(target))
        }));
        let hints: Vec<_> = checked.iter().flatten().map(|target| target.as_ref().map(|it| it.ty.clone())).collect();
        let (mut values, targets) = (self.right_sides(values, &hints)?, checked?);
        if let ([whole], [_, _, ..]) = (&mut values[..], &targets[..]) {
            let types = self.destructure(&whole.ty, targets.len(), span)?;
            self.save(whole);
            let part =
                |(position, ty)| Expr { kind: ExprKind::Part(whole.clone().into(), position), ty, span: whole.span };
            values = types.into_iter().enumerate().map(part).collect();
        }
        if values.len() != targets.len() {
            let (places, given) = (Count(targets.len() as u64, "place"), Count(values.len() as u64, "value"));
            let problem = Problem::puzzle(format!("this assigns {given} to {places}")).at(span, "the counts differ");
            return self.fail(problem.help("give each place one value; a tuple is written in brackets, `(a, b)`"));
        }
        let stores = every(targets.into_iter().zip(values).map(|(target, value)| {
            let target = target.unwrap_or_else(|| self.temporary(value.ty.clone(), value.span).1);
            self.require_storable(&target, &value).map(|()| (place(target), value))
        }))?;
        Ok(StatementKind::Assign(stores))
    }

    /// `target += value` and its like.
    pub(super) fn update(
        &mut self,
        target: &'a ast::Expr,
        operator: Operator,
        value: &'a ast::Expr,
        span: Span,
    ) -> Outcome<StatementKind> {
        let pops = self.as_pop(value).is_some();
        let mut target = self.target(target);
        if let Ok(target) = &mut target {
            self.save_indices(target, pops);
        }
        let hint = super::type_of(&target).ok();
        let value = if pops { self.right_side(value, None) } else { self.operand(value, hint.as_ref()) };
        let (target, value) = (target?, value?);
        if let Type::Enum(_) = target.ty {
            let message = format!("`{}=` does not work on a variant", operator.symbol());
            let help = "to step through an enum, write `v = next(v)` or `v = prev(v)`";
            return self.refuse(message, &[&target], Some(help));
        }
        let result = self.arithmetic(operator, target.clone(), value, span)?;
        self.require_storable(&target, &result)?;
        Ok(StatementKind::Assign(vec![(place(target), result)]))
    }

    /// Checks the whole right side of an assignment or `let`, which may be a `pop`.
    pub(super) fn right_side(&mut self, value: &'a ast::Expr, hint: Hint) -> Outcome<Expr> {
        let Some(call) = self.as_pop(value) else { return self.hinted(value, hint) };
        let (list, item) = self.pop(call, value.span)?;
        let id = self.new_local(item.clone());
        self.frame.lowered.push(Statement { kind: StatementKind::Pop(list, Some(id)), span: value.span });
        Ok(Expr { kind: ExprKind::Local(id), ty: item, span: value.span })
    }

    /// Checks values that must be evaluated from left to right, though a `pop` among them becomes a statement.
    pub(super) fn right_sides(&mut self, values: &'a [ast::Expr], hints: &[Option<Type>]) -> Outcome<Vec<Expr>> {
        let last_pop = values.iter().rposition(|value| self.as_pop(value).is_some()).unwrap_or(0);
        every(values.iter().enumerate().map(|(position, value)| {
            let mut value = self.right_side(value, hints.get(position).and_then(Option::as_ref))?;
            if position < last_pop {
                self.save(&mut value);
            }
            Ok(value)
        }))
    }
}
