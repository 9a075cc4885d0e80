//! Which values are template parameters, and what has been seen of each.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Members, Point, TemplateShape};
use crate::check::tree::{Expr, ExprKind, Program};
use crate::check::visit::Visitor;
use crate::eval::{Case, Domain};
use crate::limits::Budget;
use crate::search::find_or_push;
use crate::value::{Type, Value, interchangeable};

/// The expressions that are template parameters.
pub(crate) struct ParameterExprs {
    exprs: Vec<Expr>,
    /// Each expression's number, by its address in the program. A constant has one number, however often it is named.
    numbers: FxHashMap<usize, usize>,
}

impl ParameterExprs {
    pub(crate) fn new(program: &Program) -> Self {
        let (mut exprs, mut numbers, mut inside) = (Vec::<Expr>::new(), FxHashMap::default(), FxHashSet::default());
        let mut visitor = Visitor::new(program, |expr: &Expr| {
            if inside.contains(&address(expr)) {
                return;
            }
            let (mut parts, mut reads_constant, mut reads_more) = (vec![], false, false);
            let see = |part: &Expr| {
                parts.push(address(part));
                reads_constant |= matches!(part.kind, ExprKind::Constant(_));
                reads_more |=
                    matches!(part.kind, ExprKind::Field(_) | ExprKind::Local(_) | ExprKind::Cost | ExprKind::Call(..));
            };
            Visitor::new(program, see).expr(expr);
            if reads_constant && !reads_more {
                inside.extend(parts);
                let constant = |expr: &Expr| if let ExprKind::Constant(id) = expr.kind { Some(id) } else { None };
                let is_same = |known: &Expr| constant(known).is_some() && constant(known) == constant(expr);
                let number = find_or_push(&mut exprs, is_same, || expr.clone());
                numbers.insert(address(expr), number);
            }
        });
        visitor.moves();
        visitor.exprs(&program.goal);
        drop(visitor);
        Self { exprs, numbers }
    }

    /// A case's values for the expressions, and then the members of its domains. None if an expression fails.
    pub(crate) fn values(&self, case: &Case, budget: &Budget) -> Option<Vec<Value>> {
        let mut machine = case.machine(budget);
        let mut values: Vec<Value> = self.exprs.iter().map(|expr| machine.eval(expr).ok()).collect::<Option<_>>()?;
        for (domain, field) in case.domains.iter().zip(&case.program.fields) {
            each_members(domain, &field.ty, &mut |members, _| values.push(members.clone()));
        }
        Some(values)
    }
}

fn address(expr: &Expr) -> usize {
    std::ptr::from_ref(expr) as usize
}

/// What has been seen of the template parameters, in cases whose domains differ only in their members.
#[derive(Clone)]
pub(crate) struct TemplateParameters {
    sources: Arc<ParameterExprs>,
    /// The domains of the first case.
    domains: Arc<[Domain]>,
    all: Vec<Parameter>,
}

#[derive(Clone)]
struct Parameter {
    ty: Type,
    first: Value,
    /// None while the parameter has had the same value in every case.
    shape: Option<TemplateShape>,
}

impl TemplateParameters {
    pub(crate) fn new(sources: Arc<ParameterExprs>, case: &Case, values: &[Value]) -> Self {
        let mut types: Vec<Type> = sources.exprs.iter().map(|expr| expr.ty.clone()).collect();
        for (domain, field) in case.domains.iter().zip(&case.program.fields) {
            each_members(domain, &field.ty, &mut |members, ty| {
                // No domain stands for a hull of arrays, so such members get no type, and may not vary.
                let ty = if let Type::Array(_) = ty { &Type::Unknown(0) } else { ty };
                let collection = if let Value::Range(..) = members { Type::Array } else { Type::Set };
                types.push(collection(Arc::new(ty.clone())));
            });
        }
        let all = types.into_iter().zip(values).map(|(ty, first)| Parameter { ty, first: first.clone(), shape: None });
        Self { sources, domains: case.domains.clone(), all: all.collect() }
    }

    pub(crate) fn has_sizes_of(&self, case: &Case) -> bool {
        self.domains.iter().zip(case.domains.iter()).all(|(a, b)| differ_only_in_members(a, b))
    }

    /// These parameters with room for `values` too, and a buffer for them. `is_eager` gives shapes even to values that
    /// stay the same.
    pub(crate) fn widened(&self, values: &[Value], is_eager: bool) -> Option<(Self, Vec<i64>)> {
        let (mut wider, mut buffer) = (self.clone(), vec![]);
        for (Parameter { ty, first, shape }, value) in wider.all.iter_mut().zip(values) {
            let has_varied = shape.is_some() || !interchangeable(first, value);
            if shape.is_none() && (has_varied || is_eager) {
                *shape = TemplateShape::of(ty, Some(value));
                shape.take_if(|shape| shape.widen(first, is_eager).is_none());
            }
            match shape {
                Some(shape) => shape.widen(value, is_eager).and_then(|()| shape.lay_out(1, &mut buffer))?,
                None if has_varied => return None,
                None => {}
            }
        }
        Some((wider, buffer))
    }

    /// Writes a case's values into the buffer. None if they don't fit.
    pub(crate) fn bind(&self, values: &[Value], buffer: &mut [i64]) -> Option<()> {
        self.all.iter().zip(values).try_for_each(|(parameter, value)| match &parameter.shape {
            Some(shape) => shape.bind(value, 0, buffer),
            None => interchangeable(&parameter.first, value).then_some(()),
        })
    }

    /// The shape of an expression that is a parameter and has varied.
    pub(crate) fn shape_of(&self, expr: &Expr) -> Option<&TemplateShape> {
        self.all[*self.sources.numbers.get(&address(expr))?].shape.as_ref()
    }

    /// A field's domain in the first case, and the shape of each of its members that vary, in order.
    pub(crate) fn domain(
        &self,
        program: &Program,
        field: usize,
    ) -> (&Domain, impl Iterator<Item = Option<&TemplateShape>> + Clone) {
        let mut before = self.sources.exprs.len();
        for (domain, field) in self.domains[..field].iter().zip(&program.fields) {
            each_members(domain, &field.ty, &mut |_, _| before += 1);
        }
        (&self.domains[field], self.all[before..].iter().map(|parameter| parameter.shape.as_ref()))
    }

    /// Domains that hold those of every case that fits.
    pub(crate) fn hulls(&self) -> Arc<[Domain]> {
        let mut shapes = self.all[self.sources.exprs.len()..].iter().map(|parameter| parameter.shape.as_ref());
        self.domains.iter().map(|domain| hull(domain, &mut shapes)).collect()
    }
}

fn hull<'a>(domain: &Domain, shapes: &mut impl Iterator<Item = Option<&'a TemplateShape>>) -> Domain {
    let span = |low: i64, end: i64| Domain::Members(Value::range(low, end));
    let mut wider = domain.clone();
    match &mut wider {
        Domain::Any(_) => {}
        Domain::Members(_) => match shapes.next().flatten() {
            Some(TemplateShape::Range([start, end])) => return span(start.range.low, end.range.high),
            Some(TemplateShape::Set(Members { form, hull, .. })) => {
                let mut spans = hull.iter().map(|part| span(part.range.low, part.range.high.saturating_add(1)));
                let is_tuple = *form == Point::Tuple;
                return if is_tuple { Domain::Tuple(spans.collect()) } else { spans.next().unwrap_or(wider) };
            }
            _ => {}
        },
        Domain::Tuple(parts) => parts.iter_mut().for_each(|part| *part = hull(part, shapes)),
        Domain::Array { item, .. } | Domain::Grid { item, .. } | Domain::List { item, .. } | Domain::Set(item) => {
            **item = hull(item, shapes);
        }
    }
    wider
}

/// Visits each `Domain::Members` within a domain, with the type of those members.
fn each_members(domain: &Domain, ty: &Type, visit: &mut impl FnMut(&Value, &Type)) {
    match (domain, ty) {
        (Domain::Any(_), _) => {}
        (Domain::Members(members), _) => visit(members, ty),
        (Domain::Tuple(parts), Type::Tuple(types)) => {
            parts.iter().zip(types.iter()).for_each(|(part, ty)| each_members(part, ty, visit));
        }
        _ => each_members(domain.inner(0), ty.item().unwrap_or(ty), visit),
    }
}

fn differ_only_in_members(a: &Domain, b: &Domain) -> bool {
    use Domain::{Array, Grid, List, Members, Set, Tuple};
    match (a, b) {
        (Members(a), Members(b)) => matches!(a, Value::Range(..)) == matches!(b, Value::Range(..)),
        (Tuple(a), Tuple(b)) => a.iter().zip(b).all(|(a, b)| differ_only_in_members(a, b)),
        (Array { axis: x, item: a, .. }, Array { axis: y, item: b, .. }) => x == y && differ_only_in_members(a, b),
        (Grid { axes: x, item: a }, Grid { axes: y, item: b }) => x == y && differ_only_in_members(a, b),
        (List { most: x, item: a }, List { most: y, item: b }) => x == y && differ_only_in_members(a, b),
        (Set(a), Set(b)) => differ_only_in_members(a, b),
        _ => a == b,
    }
}
