//! Traces a value back to the items of the input that it was computed from.

use std::collections::BTreeSet;

use super::steps;
use crate::check::tree::{ConstantId, Domain, Expr, ExprKind, Program, Step};
use crate::check::visit::Visitor;
use crate::problem::{Label, Origin, Problem, Span};

/// The items that were read and that these expressions depend on, through any other constants.
pub(super) fn sources<'p>(program: &'p Program, exprs: impl IntoIterator<Item = &'p Expr>) -> Vec<ConstantId> {
    let mut used = mentioned(program, exprs);
    let mut read = Vec::new();
    for step in steps(program).rev() {
        match step {
            Step::Read(id, _) if used.contains(id) => read.push(*id),
            Step::Param(id, expr) if used.contains(id) => used.extend(mentioned(program, [expr])),
            Step::Let(pattern, expr) if pattern.any(&|slot| slot.is_some_and(|id| used.contains(&id))) => {
                used.extend(mentioned(program, [expr]));
            }
            _ => {}
        }
    }
    read.reverse();
    read
}

/// The items that the failing part of a domain depends on or, if no part is to blame, that the whole does.
pub(super) fn sources_of_domain(program: &Program, domain: &Domain, problem: &Problem) -> Vec<ConstantId> {
    let exprs = exprs_of(program, domain);
    let failing = exprs.iter().find(|expr| points_into(problem, expr.span));
    failing.map_or_else(|| sources(program, exprs.iter().copied()), |&expr| sources(program, [expr]))
}

/// The items that the field which a problem points at depends on: through its initial value, then its domain.
pub(super) fn sources_of_field(program: &Program, problem: &Problem) -> Vec<ConstantId> {
    let field = program.fields.iter().find(|field| points_into(problem, field.span.to(field.initial.span)));
    let Some(field) = field else { return Vec::new() };
    let mut read = sources(program, [&field.initial]);
    let mut more = sources(program, field.domain.iter().flat_map(|domain| exprs_of(program, domain)));
    more.retain(|id| !read.contains(id));
    read.append(&mut more);
    read
}

pub(super) fn exprs_of<'p>(program: &'p Program, domain: &'p Domain) -> Vec<&'p Expr> {
    let mut exprs = Vec::new();
    Visitor::new(program, |expr| exprs.push(expr)).domain(domain);
    exprs
}

fn points_into(problem: &Problem, part: Span) -> bool {
    let is_inside = |label: &Label| part.start <= label.span.start && label.span.end <= part.end;
    problem.labels.iter().any(|label| label.origin == Origin::Puzzle && is_inside(label))
}

/// The constants that some expressions read, also through the functions that they call.
pub(super) fn mentioned<'p>(program: &'p Program, exprs: impl IntoIterator<Item = &'p Expr>) -> BTreeSet<ConstantId> {
    let mut constants = BTreeSet::new();
    let see = |expr: &Expr| {
        if let ExprKind::Constant(id) = expr.kind {
            constants.insert(id);
        }
    };
    Visitor::new(program, see).exprs(exprs);
    constants
}
