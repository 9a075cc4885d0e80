//! The fields of the state.

use super::domains::Usage;
use super::effects::Site;
use super::scope::{Meaning, Role};
use super::tree::{Domain, DomainKind, Expr, ExprKind, Extent, Field};
use super::{Checker, Outcome, advice, bags};
use crate::problem::Problem;
use crate::syntax::ast;
use crate::value::Type;

/// The domain, then that of its items if it is an array or a grid, and so on.
fn levels(domain: &Domain) -> impl Iterator<Item = &Domain> {
    std::iter::successors(Some(domain), |domain| match &domain.kind {
        DomainKind::Array { item, .. } | DomainKind::Grid { item, .. } => Some(item),
        _ => None,
    })
}

fn is_sized(domain: &Domain) -> bool {
    let given = |extent: &Extent| matches!(extent, Extent::Length(_) | Extent::Indices(_));
    match &domain.kind {
        DomainKind::Array { extent, .. } => given(extent),
        DomainKind::Grid { extents, .. } => extents.iter().all(given),
        _ => true,
    }
}

impl<'a> Checker<'a> {
    pub(super) fn field(&mut self, written: &'a ast::Field) -> Outcome<()> {
        let field = self.at_site(Site::Field, |checker| checker.typed_field(written));
        let id = field.map(|field| self.program.fields.push(field)).map(|()| self.program.fields.len() - 1);
        self.declare(&written.name.text, written.name.span, Role::Field, id.map_or(Meaning::Untyped, Meaning::Field));
        id.map(drop)
    }

    fn typed_field(&mut self, field: &'a ast::Field) -> Outcome<Field> {
        let domain = field.domain.as_ref().map(|domain| self.domain(domain, Usage::Field)).transpose();
        let hint = domain.as_ref().ok().and_then(Option::as_ref).map(|domain| {
            let fills = self.is_ambiguous(&field.initial);
            let ty = levels(domain).last().filter(|_| fills).unwrap_or(domain).ty.clone();
            if field.any_of { Type::Array(ty.into()) } else { ty }
        });
        if domain.is_err() && self.is_ambiguous(&field.initial) {
            return Err(super::Reported);
        }
        let (initial, domain) = (self.hinted(&field.initial, hint.as_ref())?, domain?);
        let mut ty = if field.any_of { self.item_type(&initial, "`any of`")? } else { initial.ty.clone() };
        let mut fills = 0;
        if let Some(domain) = &domain {
            fills = self.fills(domain, &initial, &ty)?;
            ty = match &domain.kind {
                DomainKind::Array { unordered: true, item, .. } => {
                    bags::of_field(self.program.fields.len(), item.ty.clone())
                }
                _ => domain.ty.clone(),
            };
        }
        let (name, from_input) = (field.name.text.clone(), self.frame.effects.from_input);
        Ok(Field { name, span: field.name.span, ty, domain, initial, any_of: field.any_of, fills, from_input })
    }

    /// How many levels of the domain one initial value of this type fills.
    fn fills(&mut self, domain: &Domain, initial: &Expr, ty: &Type) -> Outcome<usize> {
        // `[]` would fit an array of lists too, but it is each list that is meant to be empty.
        let is_empty = matches!(&initial.kind, ExprKind::Array(items) if items.is_empty());
        let list = levels(domain).position(|level| !is_sized(level) || matches!(level.kind, DomainKind::List { .. }));
        let outermost = list.filter(|_| is_empty).unwrap_or(0);
        let Some((fills, _)) = levels(domain).enumerate().skip(outermost).find(|(_, it)| self.types.unify(&it.ty, ty))
        else {
            let problem = Problem::puzzle("the initial value does not have the type of the field's domain");
            let mut problem =
                self.shown(problem, initial).at(domain.span, format!("this holds {}", self.describe(&domain.ty)));
            let is_collection = self.types.item(ty).is_some_and(|item| item == domain.ty);
            let starts = is_collection
                .then_some("`locate` gives the only place of a value; for several starts, write `= any of …`");
            problem.help = starts.or(advice::conversion(ty, &domain.ty)).map(String::from);
            return self.fail(problem);
        };
        if let Some(open) = levels(domain).take(fills).find(|level| !is_sized(level)) {
            let problem = Problem::puzzle("one value can fill only what has a size")
                .at(open.span, "no size is given")
                .at(initial.span, "and this does not show one");
            return self.fail(problem.help("write the size, as in `array[n] of …` or `grid[rows, columns] of …`"));
        }
        Ok(fills)
    }
}
