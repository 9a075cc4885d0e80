//! Stores into locals, fields and their parts.
//!
//! A store into a field tests just the part that it wrote. Only if that is outside its domain is the field marked
//! dirty, to be tested whole when a body ends or something fails.

use std::sync::Arc;

use smallvec::SmallVec;

use super::machine::At;
use super::operators::{binary, combines, index, missing, slice, slice_positions};
use super::statement::Flow;
use super::{Domain, Machine, Refusal};
use crate::check::tree::{Access, Clause, Expr, ExprKind, FieldId, Operator, Place, Root};
use crate::limits::{Budget, COLLECTION_ITEMS};
use crate::problem::{Count, Problem, Result, Span};
use crate::value::{Type, Value, check_len};

/// An `Access` whose expressions have been evaluated.
enum PathSegment<'p> {
    Index(Value, &'p Type),
    Part(usize),
    Slice(i64, i64),
}

type Path<'p> = SmallVec<[PathSegment<'p>; 2]>;

/// A change to a value in place. If the change fails, the value must be left as it was.
type Mutation<'c> = &'c mut dyn FnMut(&mut Value) -> Result<()>;

impl Machine<'_> {
    #[inline]
    pub(super) fn assign(&mut self, pairs: &[(Place, Expr)]) -> Result<()> {
        match pairs {
            [(place, expr)] if is_in_place_update(place, expr) => self.update_in_place(place, expr),
            [(place, expr)] if place.path.is_empty() => {
                let value = self.value(expr)?;
                self.store(place, &[], value)
            }
            [(place, expr)] => {
                let (path, value) = (self.eval_path(place)?, self.value(expr)?);
                self.store(place, &path, value)
            }
            _ => self.assign_several(pairs),
        }
    }

    fn assign_several(&mut self, pairs: &[(Place, Expr)]) -> Result<()> {
        let mut stores = SmallVec::<[(Path, Value); 2]>::new();
        for (place, _) in pairs {
            stores.push((self.eval_path(place)?, Value::default()));
        }
        for ((_, expr), (_, value)) in pairs.iter().zip(&mut stores) {
            *value = self.value(expr)?;
        }
        pairs.iter().zip(stores).try_for_each(|((place, _), (path, value))| self.store(place, &path, value))
    }

    /// Runs `xs = xs + a - b`. The place lets go of its collection first, so that it changes without a copy.
    fn update_in_place(&mut self, place: &Place, expr: &Expr) -> Result<()> {
        let path = self.eval_path(place)?;
        let mut steps = SmallVec::new();
        let mut value = self.operands(expr, &mut steps)?;
        self.store(place, &path, Value::default())?;
        for (operator, operand) in steps {
            value = binary(operator, value, &operand, &self.budget).at(expr.span)?;
        }
        self.store(place, &path, value)
    }

    /// Gives the leftmost operand of a chain of operators on collections, and lists the rest.
    fn operands(&mut self, expr: &Expr, steps: &mut SmallVec<[(Operator, Value); 2]>) -> Result<Value> {
        match &expr.kind {
            ExprKind::Binary(operator, left, right) if combines(*operator) => {
                let first = self.operands(left, steps)?;
                steps.push((*operator, self.value(right)?));
                Ok(first)
            }
            _ => self.value(expr),
        }
    }

    pub(super) fn cycle(&mut self, clauses: &[Clause], place: &Place) -> Result<()> {
        let mut places = Vec::new();
        self.comprehend(clauses, &mut |machine| {
            places.push(machine.eval_path(place)?);
            Ok(())
        })?;
        let mut values = places.iter().map(|path| self.load(place, path)).collect::<Result<Vec<_>>>().at(place.span)?;
        values.rotate_right(places.len().min(1));
        places.iter().zip(values).try_for_each(|(path, value)| self.store(place, path, value))
    }

    pub(super) fn push(&mut self, list: &Place, item: &Expr, span: Span) -> Result<Flow> {
        let (path, item) = (self.eval_path(list)?, self.value(item)?);
        let len = self.load(list, &path).at(list.span)?.len();
        if let (Root::Field(field), Some(domains)) = (list.root, &self.domains)
            && let Some(Domain::List { most, .. }) = domain_at(&domains[field], &path)
            && len >= *most
        {
            return Ok(self.refuse(Refusal::FullList(span)));
        }
        if len >= COLLECTION_ITEMS {
            check_len(len + 1, 0, &self.budget).at(span)?;
        }
        self.change(list, &path, |list, budget| {
            list.array_mut(budget)?.items.push(item.clone());
            Ok(())
        })?;
        Ok(Flow::Next)
    }

    pub(super) fn pop(&mut self, list: &Place, span: Span) -> Result<Value> {
        let path = self.eval_path(list)?;
        let mut popped = Value::default();
        self.change(list, &path, |list, budget| {
            popped = list.array_mut(budget)?.items.pop().ok_or_else(|| {
                Problem::puzzle("`pop` needs at least one item, but the list is empty")
                    .at(span, "here")
                    .help("test first that its `len` is above 0")
            })?;
            Ok(())
        })?;
        Ok(popped)
    }

    fn eval_path<'p>(&mut self, place: &'p Place) -> Result<Path<'p>> {
        let mut path = Path::new();
        for access in &place.path {
            path.push(match access {
                Access::Index(key) => PathSegment::Index(self.value(key)?, &key.ty),
                Access::Part(part) => PathSegment::Part(*part),
                Access::Slice(start, end) => PathSegment::Slice(self.int(start)?, self.int(end)?),
            });
        }
        Ok(path)
    }

    fn load(&self, place: &Place, path: &[PathSegment]) -> Result<Value> {
        let root = match place.root {
            Root::Field(field) => self.fields[field].clone(),
            Root::Local(local) => self.locals[local].clone(),
            Root::Cost => Value::Int(self.cost),
        };
        path.iter().try_fold(root, |outer, key| match key {
            PathSegment::Index(key, ty) => index(&outer, key, ty),
            PathSegment::Part(part) => Ok(outer.part(*part)),
            PathSegment::Slice(start, end) => slice(&outer, *start, *end),
        })
    }

    #[inline]
    fn store(&mut self, place: &Place, path: &[PathSegment], mut value: Value) -> Result<()> {
        match (place.root, path, &value, &self.domains) {
            (Root::Cost, ..) => (self.cost, self.cost_span) = (value.int(), place.span),
            (Root::Local(local), [], ..) => self.locals[local] = value,
            (Root::Field(field), [], Value::Int(_) | Value::Pair(..), Some(domains)) => {
                self.clock += 1;
                self.dirty_since[field] = if domains[field].contains(&value) { 0 } else { self.clock };
                self.fields[field] = value;
            }
            _ => self.change(place, path, |old, _| {
                *old = std::mem::take(&mut value);
                Ok(())
            })?,
        }
        Ok(())
    }

    fn change(
        &mut self,
        place: &Place,
        path: &[PathSegment],
        mut change: impl FnMut(&mut Value, &Budget) -> Result<()>,
    ) -> Result<()> {
        let budget = &self.budget;
        let (field, domain) = match (place.root, &self.domains) {
            (Root::Field(field), Some(domains)) => (field, &domains[field]),
            (Root::Local(local), _) => {
                return modify_at(&mut self.locals[local], path, budget, &mut |part| change(part, budget))
                    .at(place.span);
            }
            _ => unreachable!("`cost` has no parts, and only a case's machine stores into fields"),
        };
        let declared = &self.program.fields[field];
        let part_domain = domain_at(domain, path);
        let mut is_inside = self.dirty_since[field] == 0 || path.is_empty();
        self.clock += 1;
        modify_at(&mut self.fields[field], path, budget, &mut |part| {
            let before =
                (declared.domain.is_none() && !matches!(part, Value::Int(_) | Value::Set(_))).then(|| part.clone());
            change(part, budget)?;
            if let Some(before) = before.filter(|before| !same_shape(before, part)) {
                *part = before;
                return Err(reshaped(&declared.name, declared.span, place.span));
            }
            is_inside &= part_domain.is_some_and(|domain| domain.contains(part));
            part_domain.map_or(Ok(()), |domain| domain.reindex(part, budget))
        })
        .at(place.span)?;
        self.dirty_since[field] = if is_inside { 0 } else { self.clock };
        if part_domain.is_none() { domain.reindex(&mut self.fields[field], budget) } else { Ok(()) }
    }

    /// Whether a field is inside its domain. A dirty field is tested whole, and is clean again if it passes.
    pub(super) fn is_inside(&mut self, field: FieldId) -> bool {
        let domain = self.domains.as_ref().map(|domains| &domains[field]);
        if self.dirty_since[field] != 0 && domain.is_none_or(|domain| domain.contains(&self.fields[field])) {
            self.dirty_since[field] = 0;
        }
        self.dirty_since[field] == 0
    }
}

/// Whether an assignment gives a local, or an item of one, a collection made from others.
fn is_in_place_update(place: &Place, expr: &Expr) -> bool {
    matches!((place.root, &expr.kind), (Root::Local(_), ExprKind::Binary(operator, ..)) if combines(*operator))
        && place.path.iter().all(|access| matches!(access, Access::Index(_)))
}

/// The domain of a part, unless only the whole can be tested.
fn domain_at<'d>(domain: &'d Domain, path: &[PathSegment]) -> Option<&'d Domain> {
    path.iter().try_fold(domain, |domain, key| match (domain, key) {
        (
            Domain::Array { item, .. } | Domain::Grid { item, .. } | Domain::List { item, .. },
            PathSegment::Index(..),
        ) => Some(&**item),
        (Domain::Tuple(parts), PathSegment::Part(part)) => Some(&parts[*part]),
        _ => None,
    })
}

/// Changes the part of `whole` that `path` lead to.
fn modify_at(whole: &mut Value, path: &[PathSegment], budget: &Budget, change: Mutation) -> Result<()> {
    let [key, rest @ ..] = path else { return change(whole) };
    match (key, &mut *whole) {
        (PathSegment::Part(position), _) => {
            let mut parts: SmallVec<[Value; 4]> = whole.parts().collect();
            modify_at(&mut parts[*position], rest, budget, change)?;
            *whole = Value::tuple(parts);
            Ok(())
        }
        (PathSegment::Slice(start, end), _) => {
            let positions = slice_positions(whole.axis(), *start, *end)?;
            let mut part = slice(whole, *start, *end)?;
            modify_at(&mut part, rest, budget, change)?;
            if part.len() != positions.len() {
                let (held, given) = (Count(positions.len() as u64, "item"), part.len());
                return Err(Problem::puzzle(format!("the slice {start}..{end} has {held}, but is given {given}"))
                    .help("a slice keeps its length: to change the length, assign the whole list"));
            }
            let items = &mut whole.array_mut(budget)?.items;
            positions.zip(part.iter()).for_each(|(position, item)| items.set(position, item));
            Ok(())
        }
        (PathSegment::Index(key, ty), Value::Map(map)) => {
            if !rest.is_empty() && map.get(key).is_none() {
                return Err(missing(whole, key, ty));
            }
            let entry = Arc::make_mut(map).entries_mut().entry(key.clone()).or_default();
            modify_at(entry, rest, budget, change)
        }
        (PathSegment::Index(key, ty), _) => {
            let position = match &*whole {
                Value::Grid(grid) => grid.position(key),
                array => array.axis().position(key.int()),
            };
            let position = position.ok_or_else(|| missing(whole, key, ty))?;
            let items = whole.items_mut(budget)?;
            let mut item = items.take(position);
            let changed = modify_at(&mut item, rest, budget, change);
            items.set(position, item);
            changed
        }
    }
}

fn same_shape(old: &Value, new: &Value) -> bool {
    let lens = |grid: &Value| grid.as_grid().axes.iter().map(|axis| axis.len).collect::<SmallVec<[usize; 4]>>();
    let same_items = || {
        old.len() == new.len()
            && (old.has_flat_items() || old.iter().zip(new.iter()).all(|(old, new)| same_shape(&old, &new)))
    };
    match old {
        Value::Tuple(_) => old.parts().zip(new.parts()).all(|(old, new)| same_shape(&old, &new)),
        Value::Range(..) | Value::Array(_) => same_items(),
        Value::Grid(_) => lens(old) == lens(new) && same_items(),
        _ => true,
    }
}

#[cold]
fn reshaped(name: &str, declaration: Span, store: Span) -> Problem {
    Problem::puzzle(format!("this changes the shape of `{name}`"))
        .at(store, "its length or size would change")
        .at(declaration, "with no domain, it keeps the shape of its initial value")
        .help("for a length that changes, give it a domain such as `list[10] of int`")
}
