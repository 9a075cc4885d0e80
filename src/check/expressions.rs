//! Expressions, by kind.

use super::tree::{Expr, ExprKind};
use super::{Checker, Hint, Outcome, every};
use crate::problem::Span;
use crate::syntax::ast;
use crate::value::{Type, Value};

/// `ExprKind::And` or `ExprKind::Or`.
type Connective = fn(Box<Expr>, Box<Expr>) -> ExprKind;

impl Expr {
    pub(super) fn literal(value: Value, ty: Type, span: Span) -> Self {
        Self { kind: ExprKind::Literal(value), ty, span }
    }

    pub(super) fn int(number: i64, span: Span) -> Self {
        Self::literal(Value::Int(number), Type::Int, span)
    }

    pub(super) fn text(text: &str, span: Span) -> Self {
        Self::literal(Value::string(text), Type::string(), span)
    }

    /// A dummy with this expression's type and span, for messages.
    pub(super) fn placeholder(&self) -> Self {
        Self::literal(Value::Int(0), self.ty.clone(), self.span)
    }

    pub(super) fn as_literal(&self) -> Option<&Value> {
        if let ExprKind::Literal(value) = &self.kind { Some(value) } else { None }
    }

    pub(super) fn as_int(&self) -> Option<i64> {
        if let ExprKind::Literal(Value::Int(number)) = self.kind { Some(number) } else { None }
    }

    /// Whether the expression costs nothing to evaluate again, and cannot fail.
    pub(super) fn is_atom(&self) -> bool {
        matches!(self.kind, ExprKind::Literal(_) | ExprKind::Constant(_) | ExprKind::Field(_) | ExprKind::Local(_))
    }
}

impl<'a> Checker<'a> {
    pub(super) fn expr(&mut self, expr: &'a ast::Expr) -> Outcome<Expr> {
        self.hinted(expr, None)
    }

    pub(super) fn hinted(&mut self, expr: &'a ast::Expr, hint: Hint) -> Outcome<Expr> {
        let hint = hint.map(|hint| self.types.head(hint).clone());
        let mut checked = match self.nested(1, expr.span, |checker| checker.by_kind(expr, hint.as_ref())) {
            Err(_) if self.inference.is_learning && !self.halted => {
                let any = self.types.fresh();
                self.temporary(any, expr.span).1
            }
            checked => checked?,
        };
        checked.ty = self.resolved(&checked.ty, expr.span)?;
        checked.span = expr.span;
        Ok(checked)
    }

    /// Checks an expression that must have the type `ty`. `subject` begins the sentence "… must be an int".
    pub(super) fn typed(&mut self, expr: &'a ast::Expr, ty: &Type, subject: &str) -> Outcome<Expr> {
        let value = self.hinted(expr, Some(ty))?;
        self.require_type(&value, ty, subject)?;
        Ok(value)
    }

    pub(super) fn condition(&mut self, expr: &'a ast::Expr) -> Outcome<Expr> {
        self.typed(expr, &Type::Bool, "a condition")
    }

    /// Checks one or more expressions that must share a type. The first clear one settles any ambiguous variants.
    pub(super) fn alike(&mut self, exprs: &[&'a ast::Expr], hint: Hint, message: &str) -> Outcome<Vec<Expr>> {
        let leader = exprs.iter().position(|expr| !self.is_ambiguous(expr)).unwrap_or(0);
        let first = self.hinted(exprs[leader], hint);
        let others = every(exprs[..leader].iter().chain(&exprs[leader + 1..]).map(|expr| {
            // Without the first one's type, an ambiguous variant would be a second report of one fault.
            if first.is_err() && self.is_ambiguous(expr) {
                return Err(super::Reported);
            }
            self.hinted(expr, first.as_ref().ok().map(|first| &first.ty))
        }));
        let (first, mut values) = (first?, others?);
        values.iter().try_for_each(|other| self.require_alike(&first, other, message))?;
        values.insert(leader, first);
        Ok(values)
    }

    fn by_kind(&mut self, expr: &'a ast::Expr, hint: Hint) -> Outcome<Expr> {
        use ast::ExprKind::{
            And, Array, Binary, Bool, Call, Char, Compare, Comprehension, Conditional, In, Index, Int, Map, Name,
            Negate, Not, Or, Range, Set, String, Tuple, Variant,
        };
        let span = expr.span;
        match &expr.kind {
            Int(number) => Ok(Expr::int(*number, span)),
            Bool(truth) => Ok(Expr::literal(Value::Int(i64::from(*truth)), Type::Bool, span)),
            Char(letter) => Ok(Expr::literal(Value::Int(*letter as i64), Type::Char, span)),
            String(parts) => self.string(parts, span),
            Name(name) => self.name(name, hint),
            Variant { owner, variant } => self.qualified_variant(owner, variant),
            Tuple(parts) => self.tuple(parts, hint, span),
            Array(items) => self.listing(items, false, hint, span),
            Set(members) => self.listing(members, true, hint, span),
            Map(entries) => self.map(entries, hint, span),
            Comprehension(yields, clauses) => self.comprehension(yields, clauses, hint, span),
            Call(call) => self.call(call, span),
            Index(base, index) => self.indexing(base, index, span),
            Negate(operand) => self.negation(operand, span),
            Not(operand) => self.typed(operand, &Type::Bool, "the operand of `not`").map(not),
            Binary(operator, left, right) => {
                let left = self.operand(left, hint);
                let right = self.operand(right, left.as_ref().ok().map(|left| &left.ty));
                self.arithmetic(*operator, left?, right?, span)
            }
            And(left, right) => self.logical(ExprKind::And, "each side of `and`", [left, right]),
            Or(left, right) => self.logical(ExprKind::Or, "each side of `or`", [left, right]),
            Compare { first, rest } => self.comparisons(first, rest, span),
            In { negated: false, item, collection } => self.membership(item, collection, span),
            In { negated: true, item, collection } => self.membership(item, collection, span).map(not),
            Range { inclusive, start, end } => self.range(start, end, *inclusive, span),
            Conditional { then, condition, otherwise } => {
                let (condition, message) =
                    (self.condition(condition), "both results of `if … else` must have one type");
                let [then, otherwise] = self.pair(then, otherwise, hint, message)?;
                Ok(Expr {
                    ty: then.ty.clone(),
                    kind: ExprKind::If(condition?.into(), then.into(), otherwise.into()),
                    span,
                })
            }
        }
    }

    fn string(&mut self, parts: &'a [ast::StringPart], span: Span) -> Outcome<Expr> {
        match parts {
            [] => return Ok(Expr::text("", span)),
            [ast::StringPart::Text(text)] => return Ok(Expr::text(text, span)),
            _ => {}
        }
        let parts = every(parts.iter().map(|part| match part {
            ast::StringPart::Text(text) => Ok(Expr::text(text, span)),
            ast::StringPart::Expr(expr) => {
                let value = self.expr(expr)?;
                self.refuse_confined(&value, "be put in a string in the rules").map(|()| value)
            }
        }))?;
        Ok(Expr { kind: ExprKind::Text(parts), ty: Type::string(), span })
    }

    fn logical(&mut self, join: Connective, subject: &str, sides: [&'a ast::Expr; 2]) -> Outcome<Expr> {
        let [left, right] = sides.map(|side| self.typed(side, &Type::Bool, subject));
        Ok(Expr { kind: join(left?.into(), right?.into()), ty: Type::Bool, span: sides[0].span.to(sides[1].span) })
    }

    fn pair(&mut self, a: &'a ast::Expr, b: &'a ast::Expr, hint: Hint, message: &str) -> Outcome<[Expr; 2]> {
        Ok(self.alike(&[a, b], hint, message)?.try_into().expect("two go in, and two come out"))
    }

    fn range(&mut self, start: &'a ast::Expr, end: &'a ast::Expr, inclusive: bool, span: Span) -> Outcome<Expr> {
        let message = "a range runs between two ints, or two chars";
        let [start, end] = self.pair(start, end, None, message)?;
        self.may_guess(&start)?;
        if !self.types.unify(&start.ty, &Type::Int) && !self.types.unify(&start.ty, &Type::Char) {
            let help =
                matches!(start.ty, Type::Tuple(_)).then_some("`cells(rows, columns)` gives a rectangle of cells");
            return self.refuse(message, &[&start], help);
        }
        let ty = Type::Array(start.ty.clone().into());
        Ok(Expr { kind: ExprKind::Range(start.into(), end.into(), inclusive), ty, span })
    }
}

fn not(operand: Expr) -> Expr {
    Expr { span: operand.span, kind: ExprKind::Not(operand.into()), ty: Type::Bool }
}
