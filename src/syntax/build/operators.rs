//! Groups a flat run of operands and operators by precedence.

use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::Builder;
use crate::problem::{Problem, Span};
use crate::syntax::ast::{Expr, ExprKind, Operator};
use crate::syntax::grammar::{Pair, Rule, span, trimmed_span};

/// The operators' precedence, loosest first.
static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let left = |rule| Op::infix(rule, Assoc::Left);
    PrattParser::new()
        .op(Op::infix(Rule::conditional, Assoc::Right))
        .op(left(Rule::or))
        .op(left(Rule::and))
        .op(Op::prefix(Rule::not))
        .op(left(Rule::comparison) | left(Rule::is_in) | left(Rule::not_in))
        .op(left(Rule::range) | left(Rule::range_inclusive))
        .op(left(Rule::bit_or))
        .op(left(Rule::bit_xor))
        .op(left(Rule::bit_and))
        .op(left(Rule::shift_left) | left(Rule::shift_right))
        .op(left(Rule::add) | left(Rule::subtract))
        .op(left(Rule::multiply) | left(Rule::divide) | left(Rule::remainder))
        .op(Op::prefix(Rule::negate))
        .op(Op::infix(Rule::power, Assoc::Right))
        .op(Op::postfix(Rule::arguments) | Op::postfix(Rule::index) | Op::postfix(Rule::member))
});

struct Subtree {
    expr: Expr,
    height: usize,
    /// The expression is an operand as written, so it is no link of a chain, even if it has one in parentheses.
    primary: bool,
}

impl Builder<'_> {
    pub(super) fn expr(&self, pair: Pair) -> Expr {
        if !self.operators_fit_depth(&pair) {
            return Expr { kind: ExprKind::Int(0), span: span(&pair) };
        }
        let tallest_sibling = self.tallest.take();
        let node = PRECEDENCE
            .map_primary(|pair| Subtree { primary: true, ..self.node(span(&pair), 0, || self.primary(pair)) })
            .map_prefix(|operator, operand| {
                let span = span(&operator).to(operand.expr.span);
                self.node(span, operand.height, || self.prefix(operator.as_rule(), operand.expr))
            })
            .map_postfix(|base, operator| {
                let span = base.expr.span.to(trimmed_span(&operator));
                self.node(span, base.height, || self.postfix(base.expr, operator))
            })
            .map_infix(|left, operator, right| {
                let span = left.expr.span.to(right.expr.span);
                self.node(span, left.height.max(right.height), || self.infix(left, operator, right.expr))
            })
            .parse(pair.into_inner());
        self.tallest.set(tallest_sibling.max(node.height));
        node.expr
    }

    /// The `PrattParser` recurses at each operator that groups rightwards, before any height is known.
    fn operators_fit_depth(&self, pair: &Pair) -> bool {
        if pair.as_str().len() < crate::limits::TREE_DEPTH {
            return true;
        }
        let (mut conditionals, mut nots, mut signs) = (0, 0, 0);
        pair.clone().into_inner().all(|part| {
            match part.as_rule() {
                Rule::conditional => (conditionals, nots, signs) = (conditionals + 1, 0, 0),
                Rule::and | Rule::or => (nots, signs) = (0, 0),
                Rule::not => (nots, signs) = (nots + signs + 1, 0),
                Rule::negate | Rule::power => signs += 1,
                Rule::add | Rule::subtract | Rule::multiply | Rule::comparison => signs = 0,
                _ => {}
            }
            self.fits_depth(conditionals + nots + signs, span(&part))
        })
    }

    /// Builds a node above operands of height `below`, and above any expressions that `kind` builds.
    fn node(&self, span: Span, below: usize, kind: impl FnOnce() -> ExprKind) -> Subtree {
        let kind = kind();
        let height = below.max(self.tallest.take()) + 1;
        let last_character = Span::new(self.text.floor_char_boundary(span.end - 1), span.end);
        let kind = if self.fits_depth(height, last_character) { kind } else { ExprKind::Int(0) };
        Subtree { expr: Expr { kind, span }, height, primary: false }
    }

    fn prefix(&self, operator: Rule, operand: Expr) -> ExprKind {
        match operator {
            Rule::not => ExprKind::Not(Box::new(operand)),
            _ if self.retract_overflow(&operand) => ExprKind::Int(i64::MIN),
            _ => ExprKind::Negate(Box::new(operand)),
        }
    }

    fn infix(&self, left: Subtree, operator: Pair, right: Expr) -> ExprKind {
        let rule = operator.as_rule();
        if !left.primary
            && let Some(problem) = bad_chain(&left.expr.kind, rule, span(&operator))
        {
            return self.refuse(problem);
        }
        if rule == Rule::comparison {
            return compare(left, Operator::from_symbol(operator.as_str()), right);
        }
        let (left, right) = (Box::new(left.expr), Box::new(right));
        match rule {
            Rule::conditional => {
                ExprKind::Conditional { then: left, condition: Box::new(self.inner_expr(operator)), otherwise: right }
            }
            Rule::or => ExprKind::Or(left, right),
            Rule::and => ExprKind::And(left, right),
            Rule::is_in | Rule::not_in => ExprKind::In { negated: rule == Rule::not_in, item: left, collection: right },
            Rule::range | Rule::range_inclusive => {
                ExprKind::Range { inclusive: rule == Rule::range_inclusive, start: left, end: right }
            }
            _ => ExprKind::Binary(Operator::from_symbol(operator.as_str()), left, right),
        }
    }
}

fn bad_chain(left: &ExprKind, operator: Rule, span: Span) -> Option<Problem> {
    match (left, operator) {
        (ExprKind::In { .. }, Rule::comparison | Rule::is_in | Rule::not_in)
        | (ExprKind::Compare { .. }, Rule::is_in | Rule::not_in) => Some(
            Problem::puzzle("`in` does not chain with another comparison")
                .at(span, "the second comparison")
                .help("put parentheses around one of the two, as in `(x in xs) == found`, or join them with `and`"),
        ),
        (ExprKind::Range { .. }, Rule::range | Rule::range_inclusive) => Some(
            Problem::puzzle("a range has only a start and an end")
                .at(span, "a second `..`")
                .help("to go in steps, write `[2 * i for i in 0..5]`"),
        ),
        _ => None,
    }
}

fn compare(left: Subtree, comparison: Operator, right: Expr) -> ExprKind {
    let (first, mut rest) = match left.expr.kind {
        ExprKind::Compare { first, rest } if !left.primary => (first, rest),
        _ => (Box::new(left.expr), vec![]),
    };
    rest.push((comparison, right));
    ExprKind::Compare { first, rest }
}
