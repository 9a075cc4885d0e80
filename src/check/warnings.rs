//! What is legal but surely not meant: a name that nothing uses, and a move that can never apply.

use rustc_hash::FxHashMap;

use super::Checker;
use super::scope::{Role, Symbol};
use super::tree::{DomainKind, Expr, ExprKind, FieldId, Move, Operator, StatementKind};
use crate::problem::{Kind, Problem, Span};
use crate::value::Type;

impl Checker<'_> {
    pub(super) fn warn(&mut self) {
        let unused = self.scope.symbols.iter().filter_map(unused);
        let impossible = self.program.moves.iter().filter_map(|one| self.impossible(one));
        for warning in unused.chain(impossible).collect::<Vec<_>>() {
            self.report(warning);
        }
    }

    /// Warns of a move that can never apply, judging only by the literals in its parameters and leading `require`s.
    fn impossible(&self, one: &Move) -> Option<Problem> {
        let warning = || {
            Problem::new(Kind::Warning, format!("the move `{}` can never apply", one.name))
                .help("correct it, or remove it")
        };
        if let Some((_, empty)) = one.parameters.iter().find(|(_, collection)| is_empty(collection)) {
            return Some(warning().at(empty.span, "this is empty"));
        }
        let mut bounds = FxHashMap::default();
        let mut unchanged = true;
        for statement in &one.body.statements {
            match &statement.kind {
                StatementKind::Require(condition) if condition.as_int() == Some(0) => {
                    return Some(warning().at(condition.span, "this is never true"));
                }
                StatementKind::Require(condition) if unchanged => {
                    if let Err((span, reason)) = self.narrow(condition, &mut bounds) {
                        return Some(warning().at(span, "this is never true").at(reason, "because of this"));
                    }
                }
                StatementKind::Require(_) | StatementKind::Let(..) => {}
                StatementKind::Assign(_) => unchanged = false,
                _ => break,
            }
        }
        None
    }

    /// Narrows the fields' bounds by a condition. Fails with the test that leaves no value, and the earlier reason.
    fn narrow(&self, condition: &Expr, bounds: &mut FxHashMap<FieldId, Bounds>) -> Result<(), (Span, Span)> {
        if let ExprKind::And(a, b) = &condition.kind {
            return self.narrow(a, bounds).and_then(|()| self.narrow(b, bounds));
        }
        let Some((field, least, most)) = allowed(condition) else { return Ok(()) };
        let known = bounds.entry(field).or_insert_with(|| self.domain_bounds(field));
        if least > known.most.0 {
            return Err((condition.span, known.most.1));
        }
        if most < known.least.0 {
            return Err((condition.span, known.least.1));
        }
        *known =
            Bounds { least: known.least.max((least, condition.span)), most: known.most.min((most, condition.span)) };
        Ok(())
    }

    fn domain_bounds(&self, field: FieldId) -> Bounds {
        let field = &self.program.fields[field];
        let span = field.domain.as_ref().map_or(field.span, |domain| domain.span);
        let (least, most) = match field.domain.as_ref().map(|domain| &domain.kind) {
            Some(DomainKind::Members(members)) => ends(members),
            _ => (None, None),
        };
        Bounds { least: (least.unwrap_or(i128::MIN), span), most: (most.unwrap_or(i128::MAX), span) }
    }
}

/// The values that a field may still have, and what set each limit.
struct Bounds {
    least: (i128, Span),
    most: (i128, Span),
}

/// The first and last members of a range, where they are literals.
fn ends(range: &Expr) -> (Option<i128>, Option<i128>) {
    let ExprKind::Range(start, end, inclusive) = &range.kind else { return (None, None) };
    (start.as_int().map(i128::from), end.as_int().map(|end| i128::from(end) - i128::from(!inclusive)))
}

fn is_empty(collection: &Expr) -> bool {
    matches!(&collection.kind, ExprKind::Array(items) | ExprKind::Set(items) if items.is_empty())
        || matches!(ends(collection), (Some(first), Some(last)) if first > last)
}

/// The least and greatest value that a test of one field against a literal allows it.
fn allowed(test: &Expr) -> Option<(FieldId, i128, i128)> {
    let field = |expr: &Expr| if let ExprKind::Field(id) = expr.kind { Some(id) } else { None };
    let (operator, id, number) = match &test.kind {
        ExprKind::Binary(operator, left, right) => (*operator, field(left)?, i128::from(right.as_int()?)),
        ExprKind::Not(flag) => (Operator::Equal, field(flag)?, 0),
        _ if test.ty == Type::Bool => (Operator::Equal, field(test)?, 1),
        _ => return None,
    };
    Some(match operator {
        Operator::Equal => (id, number, number),
        Operator::Less => (id, i128::MIN, number - 1),
        Operator::LessOrEqual => (id, i128::MIN, number),
        Operator::Greater => (id, number + 1, i128::MAX),
        Operator::GreaterOrEqual => (id, number, i128::MAX),
        _ => return None,
    })
}

/// Warns of an unused name. Input items must be read whether needed or not, and a loop over an enum uses its variants.
fn unused(symbol: &Symbol) -> Option<Problem> {
    let Symbol { name, role, .. } = symbol;
    if symbol.used || name.starts_with('_') || matches!(role, Role::Input | Role::Enum | Role::Variant | Role::Move) {
        return None;
    }
    let help = match role {
        Role::Local if *name == "cost" => "this hides the move's own `cost`: to set that, leave `let` out".into(),
        Role::Parameter | Role::LoopVariable => "write `_` for a value that is not needed".into(),
        _ => format!("remove it, or call it `_{name}` to keep it"),
    };
    let warning = Problem::new(Kind::Warning, format!("the {} `{name}` is never used", role.noun()));
    Some(warning.at(symbol.span, "declared here").help(help))
}
