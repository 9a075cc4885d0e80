//! The last step: every type in the tree gets its final form, now that all uses have been seen.

use super::tree::{
    Access, Clause, Domain, DomainKind, Draw, Expr, ExprKind, Extent, Place, Program, Statement, StatementKind, Step,
};
use super::unify::{self, Unifier};
use super::{Checker, bags, type_too_large};
use crate::problem::{Problem, Span};
use crate::value::Type;

impl Checker<'_> {
    pub(super) fn finish(&mut self) {
        let mut settler = Settler { types: &self.types, too_large: None };
        if !self.types.is_unused() || self.program.fields.iter().any(|field| bags::is_confined(&field.ty)) {
            settler.program(&mut self.program);
        }
        let has_map = |ty: &Type| unify::mentions(ty, &|part| matches!(part, Type::Map(..)));
        let maps = self.program.fields.iter().filter(|field| has_map(&field.ty)).map(|field| {
            Problem::puzzle("the state cannot hold a map")
                .at(field.span, format!("this is {}", self.describe(&field.ty)))
                .help("use an array, a grid, or a set of pairs")
        });
        let problems: Vec<_> = settler.too_large.map_or_else(|| maps.collect(), |span| vec![type_too_large(span)]);
        for problem in problems {
            self.report(problem);
        }
    }
}

struct Settler<'u> {
    types: &'u Unifier,
    too_large: Option<Span>,
}

impl Settler<'_> {
    fn ty(&mut self, ty: &mut Type, span: Span) {
        match self.types.settle(ty) {
            Some(settled) => *ty = settled,
            None => self.too_large = self.too_large.or(Some(span)),
        }
    }

    fn program(&mut self, program: &mut Program) {
        let repeat = program.repeat.as_mut().map(|repeat| (&mut repeat.count, &mut repeat.steps));
        let (count, steps) = repeat.unzip();
        self.exprs(count.into_iter().flatten());
        for step in program.once.iter_mut().chain(steps.into_iter().flatten()) {
            match step {
                Step::Param(_, value) | Step::Let(_, value) | Step::StopIf(value) => self.expr(value),
                Step::Read(_, domain) => self.domain(domain),
                Step::Require { condition, message } => self.exprs(message.iter_mut().chain([condition])),
                Step::Skip(..) => {}
            }
        }
        for field in &mut program.fields {
            self.ty(&mut field.ty, field.span);
            self.expr(&mut field.initial);
            field.domain.iter_mut().for_each(|domain| self.domain(domain));
        }
        for function in &mut program.functions {
            function.returns.iter_mut().for_each(|ty| self.ty(ty, function.span));
            self.statements(&mut function.body.statements);
        }
        for one in &mut program.moves {
            self.exprs(one.parameters.iter_mut().map(|(_, collection)| collection).chain([&mut one.label]));
            self.statements(&mut one.body.statements);
        }
        program.setup.iter_mut().chain(&mut program.after).for_each(|body| self.statements(&mut body.statements));
        self.exprs(
            program.always.iter_mut().chain(&mut program.goal).chain(&mut program.solved).chain(&mut program.unsolved),
        );
        match &mut program.draw {
            None => {}
            Some(Draw::Value(value)) => self.expr(value),
            Some(Draw::Layers { base, layers }) => {
                self.expr(base);
                for layer in layers {
                    self.clauses(&mut layer.clauses);
                    self.exprs([&mut layer.cells, &mut layer.glyph]);
                }
            }
        }
        program.constants.iter_mut().for_each(|constant| self.ty(&mut constant.ty, constant.span));
        program.locals.iter_mut().for_each(|local| self.ty(&mut local.ty, Span::default()));
    }

    fn domain(&mut self, domain: &mut Domain) {
        self.ty(&mut domain.ty, domain.span);
        match &mut domain.kind {
            DomainKind::Any | DomainKind::Digit | DomainKind::Word | DomainKind::Line => {}
            DomainKind::Members(members) => self.expr(members),
            DomainKind::Picture { rows } => self.exprs(rows),
            DomainKind::Tuple(parts) => parts.iter_mut().for_each(|part| self.domain(part)),
            DomainKind::Lines { item, .. } | DomainKind::Set(item) => self.domain(item),
            DomainKind::Array { extent, item, .. } => self.shape(std::slice::from_mut(extent), item),
            DomainKind::Grid { extents, item } => self.shape(extents, item),
            DomainKind::List { most, item } => {
                self.expr(most);
                self.domain(item);
            }
        }
    }

    fn shape(&mut self, extents: &mut [Extent], item: &mut Domain) {
        for extent in extents {
            if let Extent::From(value) | Extent::Length(value) | Extent::Indices(value) = extent {
                self.expr(value);
            }
        }
        self.domain(item);
    }

    fn statements(&mut self, statements: &mut [Statement]) {
        for statement in statements {
            match &mut statement.kind {
                StatementKind::Break | StatementKind::Continue => {}
                StatementKind::Require(value) | StatementKind::Let(_, value) => self.expr(value),
                StatementKind::Return(value) => self.exprs(value),
                StatementKind::Call(_, arguments) => self.exprs(arguments),
                StatementKind::Pop(place, _) => self.store(place, None),
                StatementKind::Push(place, value) => self.store(place, Some(value)),
                StatementKind::Assign(stores) => {
                    stores.iter_mut().for_each(|(place, value)| self.store(place, Some(value)))
                }
                StatementKind::Cycle(clauses, place) => {
                    self.clauses(clauses);
                    self.store(place, None);
                }
                StatementKind::If(condition, then, otherwise) => {
                    self.expr(condition);
                    self.statements(then);
                    self.statements(otherwise);
                }
                StatementKind::For(_, value, body) | StatementKind::While(value, body) => {
                    self.expr(value);
                    self.statements(&mut body.statements);
                }
            }
        }
    }

    fn store(&mut self, place: &mut Place, value: Option<&mut Expr>) {
        self.ty(&mut place.ty, place.span);
        self.exprs(value);
        for access in &mut place.path {
            match access {
                Access::Index(index) => self.expr(index),
                Access::Slice(start, end) => self.exprs([start, end]),
                Access::Part(_) => {}
            }
        }
    }

    fn clauses(&mut self, clauses: &mut [Clause]) {
        self.exprs(clauses.iter_mut().map(|(Clause::For(_, value) | Clause::If(value))| value));
    }

    fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e mut Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn expr(&mut self, expr: &mut Expr) {
        use ExprKind::*;
        self.ty(&mut expr.ty, expr.span);
        match &mut expr.kind {
            Literal(_) | Constant(_) | Field(_) | Local(_) | Cost | Case | Path => {}
            Set(_) if matches!(expr.ty, Type::Map(..)) => expr.kind = Map(vec![]),
            Trace(a) | Not(a) | Part(a, _) => self.expr(a),
            And(a, b) | Or(a, b) | Let(_, a, b) | Binary(_, a, b) | Range(a, b, _) | Index(a, b) => {
                self.exprs([&mut **a, b])
            }
            If(a, b, c) | Slice(a, b, c) => self.exprs([&mut **a, b, c]),
            Tuple(items) | Array(items) | Set(items) | Text(items) | Builtin(_, items) | Call(_, items) => {
                self.exprs(items)
            }
            Map(entries) => self.exprs(entries.iter_mut().flat_map(|(key, value)| [key, value])),
            Fold(fold) => {
                self.clauses(&mut fold.clauses);
                self.expr(&mut fold.item);
            }
        }
    }
}
