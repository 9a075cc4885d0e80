//! Calls that give a value: of the puzzle's own functions, of built-in ones, and of `trace`.

use std::mem::take;

use super::effects::{Effect, Site};
use super::library::{self, Procedure};
use super::scope::Role;
use super::tree::{Clause, Expr, ExprKind, Fold, FoldKind};
use super::{Checker, Outcome, bags, every, folds, operators, signatures};
use crate::builtins::{Builtin, Shape};
use crate::problem::{Count, Problem, Span};
use crate::syntax::ast;
use crate::value::Type;

fn named(name: &str) -> impl Iterator<Item = &'static Builtin> {
    library::functions().map(|(_, builtin)| builtin).filter(move |builtin| builtin.name == name)
}

/// A call of a built-in function that has one signature.
pub(super) fn apply(name: &str, argument: Expr, ty: Type) -> Expr {
    let builtin = named(name).next().expect("the checker names only built-ins that exist");
    Expr { span: argument.span, kind: ExprKind::Builtin(builtin, vec![argument]), ty }
}

impl<'a> Checker<'a> {
    pub(super) fn call(&mut self, call: &'a ast::Call, span: Span) -> Outcome<Expr> {
        let name = call.name.text.as_str();
        if let Some(id) = self.scope.function(name) {
            self.scope.refer(call.name.span, id);
            let arguments = every(call.arguments.iter().map(|argument| self.expr(argument)));
            if self.scope.symbols[id].role == Role::Procedure {
                return self
                    .fail(no_value(name, span).at(self.scope.symbols[id].span, "it has no `return` with a value"));
            }
            let arguments = arguments?;
            let function = self.call_function(id, &arguments, span)?;
            let ty = self.program.functions[function].returns.clone().expect("a function returns a value");
            return Ok(Expr { kind: ExprKind::Call(function, arguments), ty, span });
        }
        match Procedure::named(name) {
            _ if name == library::TRACE => self.trace(call, span),
            Some(Procedure::Pop) => {
                let problem = Problem::puzzle("`pop` changes a list, so it cannot be part of an expression");
                self.fail(problem.at(span, "not allowed here").help("take the item first: `let top = pop(xs)`"))
            }
            Some(_) => self.fail(no_value(name, span)),
            None => self.built_in_call(call, span),
        }
    }

    fn built_in_call(&mut self, call: &'a ast::Call, span: Span) -> Outcome<Expr> {
        // A later argument is often an item of the first.
        let mut hint = None;
        let arguments = every(call.arguments.iter().map(|argument| {
            let argument = self.hinted(argument, hint.as_ref())?;
            hint.get_or_insert_with(|| self.types.item(&argument.ty).unwrap_or(argument.ty.clone()));
            Ok(argument)
        }));
        let Some(Builtin { name, .. }) = named(&call.name.text).next() else {
            return self.unknown_function(&call.name);
        };
        self.scope.refer_to_built_in(call.name.span, name);
        let mut arguments = arguments?;
        if let [bag] = &arguments[..]
            && let Some(handle) = bags::handle(&bag.ty).filter(|_| *name == "indices")
        {
            let handles = Type::Bag(handle.clone().into());
            return Ok(apply(name, arguments.remove(0), handles));
        }
        let (builtin, ty) = self.signature_for(name, &arguments, span)?;
        let fold = folds::kind(name);
        if matches!(fold, Some(FoldKind::Min | FoldKind::Max)) && !operators::is_ordered(&self.resolved(&ty, span)?) {
            return self.refuse(format!("`{name}` needs values that have an order"), &[&arguments[0]], None);
        }
        match (fold, &ty) {
            (_, Type::Enum(owner)) if matches!(builtin.returns, Shape::ConstantOf) => {
                self.constant_of(arguments.remove(0), owner)
            }
            (Some(kind), _) if arguments.len() == 1 => {
                let kind = self.fold(kind, builtin, arguments.remove(0), &call.arguments[0]);
                Ok(Expr { kind, ty, span })
            }
            _ => Ok(Expr { kind: ExprKind::Builtin(builtin, arguments), ty, span }),
        }
    }

    /// The first signature that fits, and the type that it gives.
    fn signature_for(&mut self, name: &str, arguments: &[Expr], span: Span) -> Outcome<(&'static Builtin, Type)> {
        let as_many = || named(name).filter(|builtin| builtin.parameters.len() == arguments.len());
        if let Some(unknown) = arguments.iter().find(|argument| self.types.is_free(&argument.ty))
            && as_many().count() > 1
        {
            return self.stuck(unknown);
        }
        let fitting = as_many().find_map(|it| Some((it, signatures::fit(&mut self.types, it, arguments)?)));
        if let Some(found) = fitting {
            return Ok(found);
        }
        let known: Vec<_> = named(name).map(signatures::text).collect();
        let mut usage = format!("it is called as{}{}", if known.len() > 1 { "\n  " } else { " " }, known.join("\n  "));
        if let Some(foreign) = super::advice::misuse(name, &arguments.iter().map(|it| &it.ty).collect::<Vec<_>>()) {
            usage = format!("{foreign}\n{usage}");
        }
        if as_many().next().is_none() {
            return self.fail(wrong_arity(name, arguments.len(), span).help(usage));
        }
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty.clone()).collect();
        let message = format!("`{name}` does not work on {}", self.describe_all(&types));
        self.refuse(message, &arguments.iter().collect::<Vec<_>>(), Some(&usage))
    }

    /// Fuses a reduction with the comprehension that it is given, or runs it over a collection's items.
    fn fold(&mut self, kind: FoldKind, builtin: &'static Builtin, collection: Expr, written: &ast::Expr) -> ExprKind {
        let is_bare = super::collections::as_bare(written).is_some();
        // In brackets every item is evaluated, even those after the one that decides.
        let fuses = is_bare || !matches!(kind, FoldKind::All | FoldKind::Any | FoldKind::First);
        match collection.kind {
            ExprKind::Fold(mut fold) if fuses && fold.kind == FoldKind::Array => {
                fold.kind = kind;
                ExprKind::Fold(fold)
            }
            _ if kind == FoldKind::Set => ExprKind::Builtin(builtin, vec![collection]),
            _ => {
                let ty = self.types.item(&collection.ty).expect("the signature takes a collection");
                let (slot, item) = self.temporary(ty, collection.span);
                let over_bag = bags::item(&collection.ty).is_some();
                ExprKind::Fold(Fold { kind, clauses: vec![Clause::For(slot, collection)], item, over_bag }.into())
            }
        }
    }

    fn trace(&mut self, call: &'a ast::Call, span: Span) -> Outcome<Expr> {
        self.scope.refer_to_built_in(call.name.span, library::TRACE);
        let [argument] = &call.arguments[..] else {
            let problem =
                Problem::puzzle("`trace` takes 1 argument").at(span, format!("this call has {}", call.arguments.len()));
            return self.fail(problem.help("to follow several values, make a tuple of them: `trace((a, b))`"));
        };
        let outer = take(&mut self.frame.effects);
        let value = self.expr(argument);
        let permitted = self.permit(Site::Traced);
        self.frame.effects = outer;
        self.frame.effects.note(Effect::ReadsSolution, span);
        let value = permitted.and(value)?;
        Ok(Expr { ty: Type::Array(value.ty.clone().into()), kind: ExprKind::Trace(value.into()), span })
    }
}

pub(super) fn wrong_arity(name: &str, count: usize, span: Span) -> Problem {
    Problem::puzzle(format!("`{name}` cannot take {}", Count(count as u64, "argument"))).at(span, "in this call")
}

fn no_value(name: &str, span: Span) -> Problem {
    Problem::puzzle(format!("`{name}` is a procedure, so it gives no value"))
        .at(span, "a value is needed here")
        .help("call a procedure as a statement of its own; a function is written `fn f(x) = …`, or uses `return …`")
}
