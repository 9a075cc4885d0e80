//! The last step: every type in the tree gets its final form, now that all uses have been seen.

use super::tree::{
    Access, Clause, Domain, DomainKind, Draw, Expr, ExprKind, Extent, FunctionId, Place, Program, Statement,
    StatementKind, Step,
};
use super::unify::{self, Unifier};
use super::visit::walk;
use super::{Checker, bags, type_too_large};
use crate::problem::{Problem, Span};
use crate::value::Type;

impl Checker<'_> {
    pub(super) fn finish(&mut self) {
        let mut finaliser = Finaliser { types: &self.types, too_large: None };
        if !self.types.is_unused() || self.program.fields.iter().any(|field| bags::is_confined(&field.ty)) {
            finaliser.program(&mut self.program);
        }
        let has_map = |ty: &Type| unify::mentions(ty, &|part| matches!(part, Type::Map(..)));
        let maps = self.program.fields.iter().filter(|field| has_map(&field.ty)).map(|field| {
            Problem::puzzle("the state cannot hold a map")
                .at(field.span, format!("this is {}", self.describe(&field.ty)))
                .help("use an array, a grid, or a set of pairs")
        });
        let problems: Vec<_> = finaliser.too_large.map_or_else(|| maps.collect(), |span| vec![type_too_large(span)]);
        for problem in problems {
            self.report(problem);
        }
    }
}

struct Finaliser<'u> {
    types: &'u Unifier,
    too_large: Option<Span>,
}

impl<'p> Finaliser<'_> {
    walk!(mut);

    fn on_expr(&mut self, expr: &mut Expr) {
        self.on_type(&mut expr.ty, expr.span);
        if let (ExprKind::Set(_), Type::Map(..)) = (&expr.kind, &expr.ty) {
            expr.kind = ExprKind::Map(vec![]);
        }
    }

    /// `program` reaches every function.
    #[expect(clippy::unused_self, reason = "`walk!` calls it as a method")]
    fn on_call(&self, _: FunctionId) {}

    fn on_type(&mut self, ty: &mut Type, span: Span) {
        match self.types.finalise(ty) {
            Some(finalised) => *ty = finalised,
            None => self.too_large = self.too_large.or(Some(span)),
        }
    }

    fn program(&mut self, program: &mut Program) {
        let (count, steps) = program.repeat.as_mut().map(|repeat| (&mut repeat.count, &mut repeat.steps)).unzip();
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
            self.on_type(&mut field.ty, field.span);
            self.expr(&mut field.initial);
            field.domain.iter_mut().for_each(|domain| self.domain(domain));
        }
        for function in &mut program.functions {
            function.returns.iter_mut().for_each(|ty| self.on_type(ty, function.span));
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
        program.constants.iter_mut().for_each(|constant| self.on_type(&mut constant.ty, constant.span));
        program.locals.iter_mut().for_each(|ty| self.on_type(ty, Span::default()));
    }
}
