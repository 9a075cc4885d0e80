use super::{Builder, pattern};
use crate::problem::{Problem, Span};
use crate::syntax::ast::{Binding, Block, Expr, ExprKind, Operator, Statement, StatementKind};
use crate::syntax::excerpt::excerpt;
use crate::syntax::grammar::{Pair, Parts, Rule, span, trimmed_span};

impl Builder<'_> {
    pub(super) fn block(&self, pair: Pair) -> Block {
        let span = span(&pair);
        self.depth.update(|depth| depth + 1);
        let statements = Parts::of(pair).map(|pair| self.statement(pair)).collect();
        self.depth.update(|depth| depth - 1);
        Block { statements, span }
    }

    pub(super) fn binding(&self, pair: Pair) -> Binding {
        let mut parts = Parts::of(pair);
        Binding { pattern: pattern(parts.required()), collection: self.expr(parts.required()) }
    }

    fn statement(&self, pair: Pair) -> Statement {
        let (rule, span) = (pair.as_rule(), trimmed_span(&pair));
        let mut parts = Parts::of(pair);
        let kind = match rule {
            Rule::require => StatementKind::Require(self.expr(parts.required())),
            Rule::binding_let => StatementKind::Let(pattern(parts.required()), self.expr(parts.required())),
            Rule::branch => self.branch(parts.required(), &mut parts, span.end),
            Rule::for_loop => StatementKind::For(self.binding(parts.required()), self.block(parts.required())),
            Rule::while_loop => StatementKind::While(self.expr(parts.required()), self.block(parts.required())),
            Rule::break_loop => StatementKind::Break,
            Rule::continue_loop => StatementKind::Continue,
            Rule::leave => StatementKind::Return(parts.next().map(|pair| self.expr(pair))),
            Rule::action => self.action(parts),
            _ => unreachable!("{rule:?} is not a statement"),
        };
        Statement { kind, span }
    }

    /// An `if`, with the `else if` and `else` parts in `rest`, which run to `end`.
    fn branch(&self, condition: Pair, rest: &mut Parts, end: usize) -> StatementKind {
        let condition = self.expr(condition);
        let then = self.block(rest.required());
        let otherwise = match rest.next() {
            Some(next) if next.as_rule() == Rule::block => Some(self.block(next)),
            Some(next) if self.fits_depth(1, condition.span) => {
                let span = Span { end, ..span(&next) };
                self.depth.update(|depth| depth + 1);
                let kind = self.branch(next, rest, end);
                self.depth.update(|depth| depth - 1);
                Some(Block { statements: vec![Statement { kind, span }], span })
            }
            _ => None,
        };
        StatementKind::If(condition, then, otherwise)
    }

    /// A statement that starts with an expression.
    fn action(&self, mut parts: Parts) -> StatementKind {
        let mut targets = self.exprs(std::iter::from_fn(|| parts.optional(Rule::expr)));
        match parts.next() {
            Some(values) if values.as_rule() == Rule::values => {
                StatementKind::Assign { targets, values: self.exprs(Parts::of(values)) }
            }
            Some(update) => StatementKind::Update(
                targets.remove(0),
                Operator::from_symbol(update.as_str().trim_end_matches('=')),
                self.expr(parts.required()),
            ),
            None => match targets.remove(0) {
                Expr { kind: ExprKind::Call(call), .. } => StatementKind::Call(call),
                unused => {
                    self.report_unused(&unused);
                    StatementKind::Require(unused)
                }
            },
        }
    }

    fn report_unused(&self, expr: &Expr) {
        let last_place = self.problems.borrow().last().map(|problem| problem.labels[0].span.start);
        if last_place.is_some_and(|place| place >= expr.span.start) {
            return;
        }
        let text = excerpt(self.source(expr.span));
        let help = match &expr.kind {
            ExprKind::Compare { first, rest } if matches!(rest[..], [(Operator::Equal, _)]) => {
                let (target, value) = (excerpt(self.source(first.span)), excerpt(self.source(rest[0].1.span)));
                format!("to assign, write `{target} = {value}`; to demand it, write `require {text}`")
            }
            ExprKind::Compare { .. }
            | ExprKind::In { .. }
            | ExprKind::And(..)
            | ExprKind::Or(..)
            | ExprKind::Not(_) => {
                format!("to allow the move only when it holds, write `require {text}`")
            }
            ExprKind::Name(name) if name.text == "pass" => "a block may be empty: write `{}`".to_owned(),
            ExprKind::Negate(_) if text.starts_with("--") => format!("there is no `--`: write `{} -= 1`", &text[2..]),
            _ => format!("store it, as in `let x = {text}`, or give it as a function's result with `return {text}`"),
        };
        self.report(Problem::puzzle("this value is not used").at(expr.span, "this changes nothing").help(help));
    }
}
