//! Enums: declaring them, telling which one a variant belongs to, and the constants that variants stand for.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::describe::listed;
use super::effects::Site;
use super::scope::{Meaning, Role, SymbolId};
use super::tree::{Expr, ExprKind, Pattern, Step};
use super::{Checker, Outcome, Reported, advice, calls, names};
use crate::problem::{Problem, Span};
use crate::syntax::ast;
use crate::value::{Enum, Type, Value};

pub(super) const DIR: &str = "Dir";
pub(super) const DIRECTIONS: [(&str, (i64, i64)); 4] =
    [("up", (-1, 0)), ("right", (0, 1)), ("down", (1, 0)), ("left", (0, -1))];

/// The type of an enum's constants, and their values.
type Literals = (Type, Vec<Value>);

pub(super) fn directions() -> Arc<Enum> {
    let (variants, steps) = DIRECTIONS.iter().map(|&(name, (r, c))| (name.to_string(), Value::Pair(r, c))).unzip();
    Arc::new(Enum { name: DIR.into(), variants, constants: Some((Type::cell(2), steps)) })
}

/// An enum's name as a value: the array of its variants.
pub(super) fn all_variants(owner: Arc<Enum>, span: Span) -> Expr {
    Expr::literal(Value::Range(0, owner.variants.len() as i64), Type::Array(Type::Enum(owner).into()), span)
}

impl<'a> Checker<'a> {
    pub(super) fn enumeration(&mut self, name: &'a ast::Name, variants: &'a [ast::Variant]) -> Outcome<()> {
        let mut seen = FxHashMap::default();
        for ast::Variant { name, .. } in variants {
            if let Some(earlier) = seen.insert(&name.text, name.span) {
                self.report(names::declared_twice(&name.text, name.span, earlier));
            }
        }
        let owner = self.variant_constants(name, variants).map(|constants| {
            let variants = variants.iter().map(|variant| variant.name.text.clone()).collect();
            Arc::new(Enum { name: name.text.clone(), variants, constants })
        });
        self.declare(&name.text, name.span, Role::Enum, owner.clone().map_or(Meaning::Untyped, Meaning::Enum));
        for (index, ast::Variant { name, .. }) in variants.iter().enumerate() {
            let unique = owner.clone().ok().filter(|_| seen.len() == variants.len());
            let meaning = unique.map_or(Meaning::Untyped, |owner| Meaning::Variant(owner, index));
            self.declare(&name.text, name.span, Role::Variant, meaning);
        }
        owner.map(drop)
    }

    /// The variants' constants, if all are literals. Otherwise they go into a table, computed like any constant.
    fn variant_constants(&mut self, name: &ast::Name, variants: &'a [ast::Variant]) -> Outcome<Option<Literals>> {
        let values: Vec<_> = variants.iter().filter_map(|variant| variant.value.as_ref()).collect();
        match (values.first(), variants.iter().find(|variant| variant.value.is_none())) {
            (None, None) => {
                let problem = Problem::puzzle(format!("`{}` has no variants", name.text)).at(name.span, "empty");
                return self.fail(problem.help(format!("list them: `enum {} {{ a, b }}`", name.text)));
            }
            (None, Some(_)) => return Ok(None),
            (Some(given), Some(bare)) => {
                let problem = Problem::puzzle(format!("`{}` has no constant, but other variants do", bare.name.text))
                    .at(bare.name.span, "needs `= …`")
                    .at(given.span, "like this one");
                return self.fail(problem.help("give every variant a constant, or none"));
            }
            (Some(_), None) => {}
        }
        let message = "an enum's constants must all have one type";
        let values = self.at_site(Site::Constant, |checker| checker.alike(&values, None, message))?;
        let ty = self.resolved(&values[0].ty, name.span)?;
        if let Some(literals) = values.iter().map(|value| value.as_literal().cloned()).collect() {
            return Ok(Some((ty, literals)));
        }
        let table = Expr { kind: ExprKind::Array(values), ty: Type::Array(ty.into()), span: name.span };
        let id = self.new_constant(&name.text, table.ty.clone(), name.span);
        self.enum_tables.insert(name.text.clone(), id);
        self.add_step(Step::Let(Pattern::Slot(id), table));
        Ok(None)
    }

    fn owner_of(&self, variant: SymbolId) -> Option<&Arc<Enum>> {
        if let Meaning::Variant(owner, _) = &self.scope.symbols[variant].meaning { Some(owner) } else { None }
    }

    /// Whether `expr` is the bare name of variants of several enums, so that only its surroundings can tell which.
    pub(super) fn is_ambiguous(&self, expr: &ast::Expr) -> bool {
        matches!(&expr.kind, ast::ExprKind::Name(name)
            if self.scope.variants(&name.text).nth(1).is_some() && self.scope.value(&name.text).is_none())
    }

    /// Resolves a variant's bare name. Of several enums, prefers those that `fits` accepts, and then the puzzle's own.
    pub(super) fn bare_variant(
        &mut self,
        name: &ast::Name,
        fits: impl Fn(&Self, &Enum) -> bool,
    ) -> Option<Outcome<Expr>> {
        let mut candidates: Vec<_> = self.scope.variants(&name.text).collect();
        let fitting = |id: &SymbolId| self.owner_of(*id).is_none_or(|owner| fits(self, owner));
        if candidates.iter().any(fitting) {
            candidates.retain(fitting);
        }
        if candidates.len() > 1 {
            candidates.retain(|id| *id >= self.scope.built_in);
        }
        if let [only] = candidates[..] {
            return Some(self.variant(only, name.span));
        }
        candidates.first()?;
        let Some(owners) = candidates.iter().map(|id| self.owner_of(*id)).collect::<Option<Vec<_>>>() else {
            return Some(Err(Reported));
        };
        let choices = listed(owners.iter().map(|owner| format!("`{}.{}`", owner.name, name.text)), "or");
        let problem = Problem::puzzle(format!("`{}` is a variant of more than one enum", name.text));
        Some(self.fail(problem.at(name.span, "which is meant?").help(format!("write {choices}"))))
    }

    fn variant(&mut self, id: SymbolId, span: Span) -> Outcome<Expr> {
        let Meaning::Variant(owner, index) = self.scope.refer(span, id) else { return Err(Reported) };
        Ok(Expr::literal(Value::Int(index as i64), Type::Enum(owner), span))
    }

    /// `Colour.R`
    pub(super) fn qualified_variant(&mut self, owner: &ast::Name, variant: &ast::Name) -> Outcome<Expr> {
        let Some(id) = self.scope.value(&owner.text) else { return self.unknown_value(owner) };
        let (name, text) = (&owner.text, variant.text.as_str());
        let variants = match self.scope.refer(owner.span, id) {
            Meaning::Enum(found) => found.variants.len(),
            Meaning::Untyped => return Err(Reported),
            _ => {
                let help = match text {
                    "len" | "length" | "size" => format!("write `len({name})`"),
                    _ => format!("a tuple's parts have no names: write `{name}[0]`, or `let (a, b) = {name}`"),
                };
                let problem = Problem::puzzle(format!("`{name}` is not an enum, so it has no `.{text}`"));
                return self.fail(problem.at(owner.span.to(variant.span), "a dot only picks a variant").help(help));
            }
        };
        // An enum's variants are declared right after it.
        let own = id + 1..=id + variants;
        let found = self.scope.variants(text).find(|found| own.contains(found));
        if let Some(found) = found {
            return self.variant(found, variant.span);
        }
        let names = || self.scope.symbols[own.clone()].iter().map(|symbol| symbol.name);
        let help = match advice::nearest(text, names()) {
            Some(near) => format!("did you mean `{name}.{near}`?"),
            None => format!("its variants are {}", listed(names().map(|name| format!("`{name}`")), "and")),
        };
        self.fail(Problem::puzzle(format!("`{name}` has no variant `{text}`")).at(variant.span, "unknown").help(help))
    }

    pub(super) fn has_constants(&self, owner: &Enum) -> bool {
        owner.constants.is_some() || self.enum_tables.contains_key(&owner.name)
    }

    /// The constant that a variant stands for.
    pub(super) fn constant_of(&mut self, variant: Expr, owner: &Enum) -> Outcome<Expr> {
        let span = variant.span;
        if let Some((ty, values)) = &owner.constants {
            return Ok(match variant.as_literal() {
                Some(Value::Int(index)) => Expr::literal(values[*index as usize].clone(), ty.clone(), span),
                _ => calls::apply("value", variant, ty.clone()),
            });
        }
        let Some(&table) = self.enum_tables.get(&owner.name) else {
            let help = "use `next(v)`, `prev(v)` or `index(v)`, or give them constants: `enum Coin { dime = 10 }`";
            return self.refuse(format!("the variants of `{}` have no constants", owner.name), &[&variant], Some(help));
        };
        let table = self.constant(table, span);
        let ty = self.types.item(&table.ty).expect("the table is an array");
        Ok(Expr { kind: ExprKind::Index(table.into(), calls::apply("index", variant, Type::Int).into()), ty, span })
    }
}
