//! Finds every expression that some part of the tree may evaluate.

use super::tree::{
    Access, Clause, Domain, DomainKind, Expr, ExprKind, Extent, FieldId, FunctionId, Place, Program, Statement,
    StatementKind,
};

/// Shows `see` each expression, before its parts. It enters each function that is called, once.
pub struct Visitor<'p, F> {
    program: &'p Program,
    entered: Vec<bool>,
    see: F,
}

impl<'p, F: FnMut(&'p Expr)> Visitor<'p, F> {
    pub fn new(program: &'p Program, see: F) -> Self {
        Self { program, entered: vec![false; program.functions.len()], see }
    }

    pub fn expr(&mut self, expr: &'p Expr) {
        use ExprKind::*;
        (self.see)(expr);
        match &expr.kind {
            Literal(_) | Constant(_) | Field(_) | Local(_) | Cost | Case | Path => {}
            Trace(a) | Not(a) | Part(a, _) => self.expr(a),
            And(a, b) | Or(a, b) | Let(_, a, b) | Binary(_, a, b) | Range(a, b, _) | Index(a, b) => {
                self.exprs([&**a, b]);
            }
            If(a, b, c) | Slice(a, b, c) => self.exprs([&**a, b, c]),
            Tuple(parts) | Array(parts) | Set(parts) | Text(parts) | Builtin(_, parts) => self.exprs(parts),
            Map(entries) => self.exprs(entries.iter().flat_map(|(key, value)| [key, value])),
            Fold(fold) => {
                self.clauses(&fold.clauses);
                self.expr(&fold.item);
            }
            Call(function, arguments) => self.call(*function, arguments),
        }
    }

    pub fn exprs(&mut self, exprs: impl IntoIterator<Item = &'p Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    pub fn statements(&mut self, statements: &'p [Statement]) {
        use StatementKind::*;
        for statement in statements {
            match &statement.kind {
                Break | Continue => {}
                Require(expr) | Let(_, expr) => self.expr(expr),
                Return(value) => self.exprs(value),
                Assign(stores) => stores.iter().for_each(|(place, value)| {
                    self.place(place);
                    self.expr(value);
                }),
                Cycle(clauses, place) => {
                    self.clauses(clauses);
                    self.place(place);
                }
                Push(place, value) => {
                    self.place(place);
                    self.expr(value);
                }
                Pop(place, _) => self.place(place),
                If(condition, then, otherwise) => {
                    self.expr(condition);
                    self.statements(then);
                    self.statements(otherwise);
                }
                For(_, expr, body) | While(expr, body) => {
                    self.expr(expr);
                    self.statements(&body.statements);
                }
                Call(function, arguments) => self.call(*function, arguments),
            }
        }
    }

    /// All that runs when a move is tried.
    pub fn moves(&mut self) {
        let program = self.program;
        for declared in &program.moves {
            self.exprs(declared.parameters.iter().map(|parameter| &parameter.1));
            self.statements(&declared.body.statements);
        }
        program.after.iter().for_each(|body| self.statements(&body.statements));
        self.exprs(&program.always);
    }

    pub fn domain(&mut self, domain: &'p Domain) {
        use DomainKind::*;
        match &domain.kind {
            Any | Digit | Word | Line => {}
            Members(collection) => self.expr(collection),
            Picture { rows } => self.exprs(rows),
            Tuple(parts) => parts.iter().for_each(|part| self.domain(part)),
            Lines { item, .. } | Set(item) => self.domain(item),
            Array { extent, item, .. } => {
                self.extent(extent);
                self.domain(item);
            }
            Grid { extents, item } => {
                extents.iter().for_each(|extent| self.extent(extent));
                self.domain(item);
            }
            List { most, item } => {
                self.expr(most);
                self.domain(item);
            }
        }
    }

    fn extent(&mut self, extent: &'p Extent) {
        if let Extent::From(expr) | Extent::Length(expr) | Extent::Indices(expr) = extent {
            self.expr(expr);
        }
    }

    fn clauses(&mut self, clauses: &'p [Clause]) {
        self.exprs(clauses.iter().map(|(Clause::For(_, expr) | Clause::If(expr))| expr));
    }

    fn place(&mut self, place: &'p Place) {
        for access in &place.path {
            match access {
                Access::Index(index) => self.expr(index),
                Access::Part(_) => {}
                Access::Slice(start, end) => self.exprs([start, end]),
            }
        }
    }

    fn call(&mut self, function: FunctionId, arguments: &'p [Expr]) {
        self.exprs(arguments);
        if !std::mem::replace(&mut self.entered[function], true) {
            self.statements(&self.program.functions[function].body.statements);
        }
    }
}

/// The fields whose values some expressions depend on.
pub fn fields_read<'p>(program: &'p Program, exprs: impl IntoIterator<Item = &'p Expr>) -> Vec<FieldId> {
    let mut fields = Vec::new();
    let see = |expr: &Expr| match expr.kind {
        ExprKind::Field(field) if !fields.contains(&field) => fields.push(field),
        _ => {}
    };
    Visitor::new(program, see).exprs(exprs);
    fields
}
