//! Finds every expression that some part of the tree may evaluate.

use super::tree::{
    Access, Clause, Domain, DomainKind, Expr, ExprKind, Extent, FieldId, FunctionId, Place, Program, Statement,
    StatementKind,
};
use crate::problem::Span;
use crate::value::Type;

/// The methods that walk the tree, by shared references or, given `mut`, by exclusive ones.
///
/// The methods call `on_expr` before an expression's parts, `on_type` with each other type, and `on_call` after the
/// arguments.
macro_rules! walk {
    ($($mut:tt)?) => {
        pub(crate) fn expr(&mut self, expr: &'p $($mut)? Expr) {
            use ExprKind::*;
            self.on_expr(expr);
            match &$($mut)? expr.kind {
                Literal(_) | Constant(_) | Field(_) | Local(_) | Cost | Case | Path => {}
                Trace(a) | Not(a) | Part(a, _) => self.expr(a),
                And(a, b) | Or(a, b) | Let(_, a, b) | Binary(_, a, b) | Range(a, b, _) | Index(a, b) => {
                    self.exprs([&$($mut)? **a, b]);
                }
                If(a, b, c) | Slice(a, b, c) => self.exprs([&$($mut)? **a, b, c]),
                Tuple(parts) | Array(parts) | Set(parts) | Text(parts) | Builtin(_, parts) => self.exprs(parts),
                Map(entries) => self.exprs(entries.into_iter().flat_map(|(key, value)| [key, value])),
                Fold(fold) => {
                    self.clauses(&$($mut)? fold.clauses);
                    self.expr(&$($mut)? fold.item);
                }
                Call(function, arguments) => {
                    self.exprs(arguments);
                    self.on_call(*function);
                }
            }
        }

        pub(crate) fn exprs(&mut self, exprs: impl IntoIterator<Item = &'p $($mut)? Expr>) {
            exprs.into_iter().for_each(|expr| self.expr(expr));
        }

        pub(crate) fn statements(&mut self, statements: &'p $($mut)? [Statement]) {
            use StatementKind::*;
            for statement in statements {
                match &$($mut)? statement.kind {
                    Break | Continue => {}
                    Require(expr) | Let(_, expr) => self.expr(expr),
                    Return(value) => self.exprs(value),
                    Assign(stores) => stores.into_iter().for_each(|(place, value)| self.store(place, Some(value))),
                    Push(place, value) => self.store(place, Some(value)),
                    Pop(place, _) => self.store(place, None),
                    Cycle(clauses, place) => {
                        self.clauses(clauses);
                        self.store(place, None);
                    }
                    If(condition, then, otherwise) => {
                        self.expr(condition);
                        self.statements(then);
                        self.statements(otherwise);
                    }
                    For(_, expr, body) | While(expr, body) => {
                        self.expr(expr);
                        self.statements(&$($mut)? body.statements);
                    }
                    Call(function, arguments) => {
                        self.exprs(arguments);
                        self.on_call(*function);
                    }
                }
            }
        }

        pub(crate) fn domain(&mut self, domain: &'p $($mut)? Domain) {
            use DomainKind::*;
            self.on_type(&$($mut)? domain.ty, domain.span);
            match &$($mut)? domain.kind {
                Any | Digit | Word | Line => {}
                Members(collection) => self.expr(collection),
                Picture { rows } => self.exprs(rows),
                Tuple(parts) => parts.into_iter().for_each(|part| self.domain(part)),
                Lines { item, .. } | Set(item) => self.domain(item),
                Array { extent, item, .. } => self.shape([extent], item),
                Grid { extents, item } => self.shape(extents, item),
                List { most, item } => {
                    self.expr(most);
                    self.domain(item);
                }
            }
        }

        fn shape(&mut self, extents: impl IntoIterator<Item = &'p $($mut)? Extent>, item: &'p $($mut)? Domain) {
            self.exprs(extents.into_iter().filter_map(|extent| match extent {
                Extent::Open => None,
                Extent::From(expr) | Extent::Length(expr) | Extent::Indices(expr) => Some(expr),
            }));
            self.domain(item);
        }

        fn clauses(&mut self, clauses: &'p $($mut)? [Clause]) {
            self.exprs(clauses.into_iter().map(|(Clause::For(_, expr) | Clause::If(expr))| expr));
        }

        fn store(&mut self, place: &'p $($mut)? Place, value: Option<&'p $($mut)? Expr>) {
            self.on_type(&$($mut)? place.ty, place.span);
            for access in &$($mut)? place.path {
                match access {
                    Access::Index(index) => self.expr(index),
                    Access::Part(_) => {}
                    Access::Slice(start, end) => self.exprs([start, end]),
                }
            }
            self.exprs(value);
        }
    };
}
pub(super) use walk;

/// Calls `see` with each expression, before its parts. Each function that is called is entered once.
pub(crate) struct Visitor<'p, F> {
    program: &'p Program,
    entered: Vec<bool>,
    see: F,
}

impl<'p, F: FnMut(&'p Expr)> Visitor<'p, F> {
    pub(crate) fn new(program: &'p Program, see: F) -> Self {
        Self { program, entered: vec![false; program.functions.len()], see }
    }

    walk!();

    /// Visits all that runs when a move is tried.
    pub(crate) fn moves(&mut self) {
        let program = self.program;
        for declared in &program.moves {
            self.exprs(declared.parameters.iter().map(|parameter| &parameter.1));
            self.statements(&declared.body.statements);
        }
        program.after.iter().for_each(|body| self.statements(&body.statements));
        self.exprs(&program.always);
    }

    fn on_expr(&mut self, expr: &'p Expr) {
        (self.see)(expr);
    }

    #[expect(clippy::unused_self, reason = "`walk!` calls it as a method")]
    fn on_type(&self, _: &Type, _: Span) {}

    fn on_call(&mut self, function: FunctionId) {
        if !std::mem::replace(&mut self.entered[function], true) {
            self.statements(&self.program.functions[function].body.statements);
        }
    }
}

/// The fields whose values some expressions depend on.
pub(crate) fn fields_read<'p>(program: &'p Program, exprs: impl IntoIterator<Item = &'p Expr>) -> Vec<FieldId> {
    let mut fields = Vec::new();
    let see = |expr: &Expr| match expr.kind {
        ExprKind::Field(field) if !fields.contains(&field) => fields.push(field),
        _ => {}
    };
    Visitor::new(program, see).exprs(exprs);
    fields
}
