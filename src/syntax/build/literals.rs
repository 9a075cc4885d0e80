use super::Builder;
use crate::problem::Problem;
use crate::syntax::ast::{Expr, ExprKind, StringPart};
use crate::syntax::grammar::{Pair, Parts, Rule, span};

impl Builder<'_> {
    pub(super) fn integer(&self, pair: &Pair) -> ExprKind {
        if let Ok(number) = pair.as_str().parse() {
            return ExprKind::Int(number);
        }
        self.refuse(
            Problem::puzzle("this number is too large")
                .at(span(pair), format!("it has {} digits", pair.as_str().len()))
                .help(format!("integers have 64 bits: the largest is {}", i64::MAX)),
        )
    }

    /// 2^63 is refused as too large, but fits after a minus sign. Withdraws that refusal if `operand` is 2^63.
    pub(super) fn retract_overflow(&self, operand: &Expr) -> bool {
        self.source(operand.span).parse() == Ok(i64::MIN.unsigned_abs()) && self.problems.borrow_mut().pop().is_some()
    }

    pub(super) fn string(&self, pair: Pair) -> ExprKind {
        let part = |pair: Pair| match pair.as_rule() {
            Rule::text => StringPart::Text(unescape(pair.as_str()).collect()),
            _ => StringPart::Expr(self.inner_expr(pair)),
        };
        ExprKind::String(Parts::of(pair).map(part).collect())
    }
}

pub(super) fn character(pair: &Pair) -> ExprKind {
    ExprKind::Char(unescape(&pair.as_str()[1..]).next().expect("the grammar requires a character"))
}

fn unescape(text: &str) -> impl Iterator<Item = char> {
    let mut characters = text.chars();
    std::iter::from_fn(move || match characters.next()? {
        '\\' => match characters.next()? {
            'n' => Some('\n'),
            't' => Some('\t'),
            itself => Some(itself),
        },
        plain => Some(plain),
    })
}
