//! The puzzle's own functions and procedures. A body is checked, and copied into the tree, once for each signature.

use std::mem::replace;

use rustc_hash::FxHashMap;

use super::effects::{Effects, Site};
use super::scope::{Locals, Meaning, Role, SymbolId};
use super::tree::{Body, Expr, FieldId, Function, FunctionId, Statement, StatementKind};
use super::{Checker, Outcome, Reported, every, unify};
use crate::problem::{Count, Problem, Span};
use crate::syntax::ast::{self, FunctionBody};
use crate::value::Type;

/// The call that a function is being checked for, and its arguments' types.
type Caller = (Span, Vec<Type>);

/// What is known of the declaration or the function's body that is being checked.
#[derive(Default)]
pub(super) struct Frame {
    pub effects: Effects,
    /// The fields that the innermost body has stored into so far.
    pub stores: Vec<FieldId>,
    /// The innermost block's statements so far.
    pub lowered: Vec<Statement>,
    /// How many loops are around the current statement.
    pub loops: usize,
    pub deepest: usize,
    pub call: Option<Caller>,
    /// Whether `return` takes a value, and a placeholder for the first such value.
    pub gives_value: bool,
    pub returned: Option<Expr>,
}

/// The checked copies of functions, by function, argument types, and whether bags are arrays.
pub(super) type Instances = FxHashMap<(SymbolId, Vec<Type>, bool), Outcome<Instance>>;

#[derive(Clone)]
pub(super) struct Instance {
    id: FunctionId,
    effects: Effects,
    size: usize,
    depth: usize,
}

fn returns_value(block: &ast::Block) -> bool {
    use ast::StatementKind::{Assign, Break, Call, Continue, For, If, Let, Require, Return, Update, While};
    block.statements.iter().any(|statement| match &statement.kind {
        Return(value) => value.is_some(),
        If(_, then, otherwise) => returns_value(then) || otherwise.iter().any(returns_value),
        For(_, body) | While(_, body) => returns_value(body),
        Require(_) | Let(_, _) | Assign { .. } | Update(_, _, _) | Break | Continue | Call(_) => false,
    })
}

fn body_span(function: &ast::Function) -> Span {
    match &function.body {
        FunctionBody::Expr(value) => value.span,
        FunctionBody::Block(block) => block.span,
    }
}

impl<'a> Checker<'a> {
    pub(super) fn declare_function(&mut self, function: &'a ast::Function) {
        self.refuse_repeats(function.parameters.iter());
        let is_procedure = matches!(&function.body, FunctionBody::Block(block) if !returns_value(block));
        let role = if is_procedure { Role::Procedure } else { Role::Function };
        self.declare(&function.name.text, function.name.span, role, Meaning::Function(function));
    }

    /// Gives the copy of a function for these arguments' types, and checks its body if there is none yet.
    pub(super) fn call_function(&mut self, id: SymbolId, arguments: &[Expr], span: Span) -> Outcome<FunctionId> {
        let Meaning::Function(function) = self.scope.symbols[id].meaning else { return Err(Reported) };
        let name = &function.name.text;
        if self.scope.locals.function == Some(id) {
            let problem = Problem::puzzle(format!("`{name}` calls itself")).at(span, "there is no recursion");
            return self.fail(problem.help("use a `while` or `for` loop, or a comprehension"));
        }
        if function.parameters.len() != arguments.len() {
            let problem =
                Problem::puzzle(format!("`{name}` takes {}", Count(function.parameters.len() as u64, "argument")))
                    .at(span, format!("this call has {}", arguments.len()))
                    .at(function.name.span, "declared here");
            return self.fail(problem.help(format!("call it as `{}`", heading(function))));
        }
        let types = every(arguments.iter().map(|argument| self.resolved(&argument.ty, argument.span)))?;
        let has_bags =
            self.bags_are_arrays && self.program.fields.iter().any(|field| super::bags::is_confined(&field.ty));
        let key = (id, types, has_bags);
        let instance = if let Some(known) = self.instances.get(&key).cloned() {
            known.and_then(|known| self.count_nodes(known.size, known.depth, span).map(|()| known))?
        } else {
            let made = self.instantiate(id, function, Some((span, key.1.clone())));
            // Each call of a function that returns `[]` may want another type of it.
            let returns = made.as_ref().ok().and_then(|made| self.program.functions[made.id].returns.as_ref());
            if !returns.and_then(|ty| self.types.resolve(ty)).is_some_and(|ty| unify::is_open(&ty)) {
                self.instances.insert(key, made.clone());
            }
            made?
        };
        self.frame.effects.add_call(&instance.effects, span);
        self.frame.stores.extend(&self.program.functions[instance.id].body.stores);
        Ok(instance.id)
    }

    fn instantiate(&mut self, id: SymbolId, function: &'a ast::Function, call: Option<Caller>) -> Outcome<Instance> {
        let gives_value = self.scope.symbols[id].role == Role::Function;
        let region = function.name.span.to(body_span(function));
        let size_before = self.size;
        let outer_locals = replace(&mut self.scope.locals, Locals::of_function(id, region));
        let outer_frame =
            replace(&mut self.frame, Frame { call, gives_value, deepest: self.depth, ..Frame::default() });
        let check = |checker: &mut Self| checker.with_stack(checker.file_depth, |checker| checker.function(function));
        let checked = self.nested(2, function.name.span, check);
        let permitted = if gives_value { self.permit(Site::Function) } else { Ok(()) };
        let frame = replace(&mut self.frame, outer_frame);
        self.scope.locals = outer_locals;
        self.frame.deepest = self.frame.deepest.max(frame.deepest);
        self.program.functions.push(permitted.and(checked)?);
        let (size, depth) = (self.size - size_before, frame.deepest - self.depth);
        Ok(Instance { id: self.program.functions.len() - 1, effects: frame.effects, size, depth })
    }

    fn function(&mut self, function: &'a ast::Function) -> Outcome<Function> {
        let parameters = every(function.parameters.iter().enumerate().map(|(index, pattern)| {
            let ty = self.frame.call.as_ref().map(|(_, types)| types[index].clone()).ok_or(Reported);
            self.bind(pattern, ty, Role::Parameter)
        }));
        let body = match &function.body {
            FunctionBody::Block(block) => self.body(block)?,
            FunctionBody::Expr(value) => {
                let value = self.expr(value)?;
                let span = value.span;
                self.frame.returned = Some(value.placeholder());
                Body { statements: vec![Statement { kind: StatementKind::Return(Some(value)), span }], stores: vec![] }
            }
        };
        let returns = self.frame.returned.take().map(|value| value.ty);
        let ast::Name { text: name, span } = function.name.clone();
        Ok(Function { name, span, parameters: parameters?, body, returns })
    }

    /// Checks all that does not depend on the arguments, in the functions that no sound call has reached.
    pub(super) fn check_uncalled_functions(&mut self) {
        let called: rustc_hash::FxHashSet<_> = self.instances.keys().map(|(id, ..)| *id).collect();
        let functions = self.program.functions.len();
        // Such a function may be meant for a label, so it gets the benefit of the doubt.
        self.bags_are_arrays = true;
        for id in 0..self.scope.symbols.len() {
            if let Meaning::Function(function) = self.scope.symbols[id].meaning
                && !called.contains(&id)
                && (!self.scope.symbols[id].used || self.failed())
            {
                self.instantiate(id, function, None).ok();
            }
        }
        self.program.functions.truncate(functions);
    }
}

/// A function's name and parameters: `step(at, (r, c))`.
pub(super) fn heading(function: &ast::Function) -> String {
    format!("{}({})", function.name.text, patterns_text(function.parameters.iter()))
}

pub(super) fn patterns_text<'p>(patterns: impl Iterator<Item = &'p ast::Pattern>) -> String {
    let texts = patterns.map(|pattern| match &pattern.kind {
        ast::PatternKind::Ignore => "_".into(),
        ast::PatternKind::Name(name) => name.clone(),
        ast::PatternKind::Tuple(parts) => format!("({})", patterns_text(parts.iter())),
    });
    texts.collect::<Vec<_>>().join(", ")
}
