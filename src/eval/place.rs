//! Stores into locals, fields and their parts.
//!
//! A store into a field tests just the part that it wrote. Only if that is outside its domain is the field marked
//! doubtful, to be tested whole when a body ends or something fails.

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
enum Key<'p> {
    Index(Value, &'p Type),
    Part(usize),
    Slice(i64, i64),
}

type Keys<'p> = SmallVec<[Key<'p>; 2]>;

/// Changes a value in place. If it fails, it leaves the value as it was.
type Change<'c> = &'c mut dyn FnMut(&mut Value) -> Result<()>;

impl Machine<'_> {
    #[inline]
    pub(super) fn assign(&mut self, pairs: &[(Place, Expr)]) -> Result<()> {
        match pairs {
            [(place, expr)] if is_growth(place, expr) => self.grow(place, expr),
            [(place, expr)] if place.path.is_empty() => {
                let value = self.value(expr)?;
                self.store(place, &[], value)
            }
            [(place, expr)] => {
                let (keys, value) = (self.keys(place)?, self.value(expr)?);
                self.store(place, &keys, value)
            }
            _ => self.assign_several(pairs),
        }
    }

    fn assign_several(&mut self, pairs: &[(Place, Expr)]) -> Result<()> {
        let mut stores = SmallVec::<[(Keys, Value); 2]>::new();
        for (place, _) in pairs {
            stores.push((self.keys(place)?, Value::default()));
        }
        for ((_, expr), (_, value)) in pairs.iter().zip(&mut stores) {
            *value = self.value(expr)?;
        }
        pairs.iter().zip(stores).try_for_each(|((place, _), (keys, value))| self.store(place, &keys, value))
    }

    /// Runs `xs = xs + a - b`. The place lets go of its collection first, so that it changes without a copy.
    fn grow(&mut self, place: &Place, expr: &Expr) -> Result<()> {
        let keys = self.keys(place)?;
        let mut steps = SmallVec::new();
        let mut value = self.operands(expr, &mut steps)?;
        self.store(place, &keys, Value::default())?;
        for (operator, operand) in steps {
            value = binary(operator, value, &operand, &self.budget).at(expr.span)?;
        }
        self.store(place, &keys, value)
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
            places.push(machine.keys(place)?);
            Ok(())
        })?;
        let mut values = places.iter().map(|keys| self.load(place, keys)).collect::<Result<Vec<_>>>().at(place.span)?;
        values.rotate_right(places.len().min(1));
        places.iter().zip(values).try_for_each(|(keys, value)| self.store(place, keys, value))
    }

    pub(super) fn push(&mut self, list: &Place, item: &Expr, span: Span) -> Result<Flow> {
        let (keys, item) = (self.keys(list)?, self.value(item)?);
        let len = self.load(list, &keys).at(list.span)?.len();
        if let (Root::Field(field), Some(domains)) = (list.root, &self.domains)
            && let Some(Domain::List { most, .. }) = domain_at(&domains[field], &keys)
            && len >= *most
        {
            return Ok(self.refuse(Refusal::FullList(span)));
        }
        if len >= COLLECTION_ITEMS {
            check_len(len + 1, 0, &self.budget).at(span)?;
        }
        self.change(list, &keys, |list, budget| {
            list.array_mut(budget)?.items.push(item.clone());
            Ok(())
        })?;
        Ok(Flow::Next)
    }

    pub(super) fn pop(&mut self, list: &Place, span: Span) -> Result<Value> {
        let keys = self.keys(list)?;
        let mut popped = Value::default();
        self.change(list, &keys, |list, budget| {
            popped = list.array_mut(budget)?.items.pop().ok_or_else(|| {
                Problem::puzzle("`pop` needs at least one item, but the list is empty")
                    .at(span, "here")
                    .help("test first that its `len` is above 0")
            })?;
            Ok(())
        })?;
        Ok(popped)
    }

    fn keys<'p>(&mut self, place: &'p Place) -> Result<Keys<'p>> {
        let mut keys = Keys::new();
        for access in &place.path {
            keys.push(match access {
                Access::Index(key) => Key::Index(self.value(key)?, &key.ty),
                Access::Part(part) => Key::Part(*part),
                Access::Slice(start, end) => Key::Slice(self.int(start)?, self.int(end)?),
            });
        }
        Ok(keys)
    }

    fn load(&self, place: &Place, keys: &[Key]) -> Result<Value> {
        let root = match place.root {
            Root::Field(field) => self.fields[field].clone(),
            Root::Local(local) => self.locals[local].clone(),
            Root::Cost => Value::Int(self.cost),
        };
        keys.iter().try_fold(root, |outer, key| match key {
            Key::Index(key, ty) => index(&outer, key, ty),
            Key::Part(part) => Ok(outer.part(*part)),
            Key::Slice(start, end) => slice(&outer, *start, *end),
        })
    }

    #[inline]
    fn store(&mut self, place: &Place, keys: &[Key], mut value: Value) -> Result<()> {
        match (place.root, keys, &value, &self.domains) {
            (Root::Cost, ..) => (self.cost, self.cost_span) = (value.int(), place.span),
            (Root::Local(local), [], ..) => self.locals[local] = value,
            (Root::Field(field), [], Value::Int(_) | Value::Pair(..), Some(domains)) => {
                self.clock += 1;
                self.doubtful_since[field] = if domains[field].contains(&value) { 0 } else { self.clock };
                self.fields[field] = value;
            }
            _ => self.change(place, keys, |old, _| {
                *old = std::mem::take(&mut value);
                Ok(())
            })?,
        }
        Ok(())
    }

    fn change(
        &mut self,
        place: &Place,
        keys: &[Key],
        mut change: impl FnMut(&mut Value, &Budget) -> Result<()>,
    ) -> Result<()> {
        let budget = &self.budget;
        let (field, domain) = match (place.root, &self.domains) {
            (Root::Field(field), Some(domains)) => (field, &domains[field]),
            (Root::Local(local), _) => {
                return reach(&mut self.locals[local], keys, budget, &mut |part| change(part, budget)).at(place.span);
            }
            _ => unreachable!("`cost` has no parts, and only a case's machine stores into fields"),
        };
        let declared = &self.program.fields[field];
        let part_domain = domain_at(domain, keys);
        let mut is_inside = self.doubtful_since[field] == 0 || keys.is_empty();
        self.clock += 1;
        reach(&mut self.fields[field], keys, budget, &mut |part| {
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
        self.doubtful_since[field] = if is_inside { 0 } else { self.clock };
        if part_domain.is_none() { domain.reindex(&mut self.fields[field], budget) } else { Ok(()) }
    }

    /// Whether a field is inside its domain.
    pub(super) fn is_inside(&mut self, field: FieldId) -> bool {
        let domain = self.domains.as_ref().map(|domains| &domains[field]);
        if self.doubtful_since[field] != 0 && domain.is_none_or(|domain| domain.contains(&self.fields[field])) {
            self.doubtful_since[field] = 0;
        }
        self.doubtful_since[field] == 0
    }
}

/// Whether an assignment gives a local, or an item of one, a collection made from others.
fn is_growth(place: &Place, expr: &Expr) -> bool {
    matches!((place.root, &expr.kind), (Root::Local(_), ExprKind::Binary(operator, ..)) if combines(*operator))
        && place.path.iter().all(|access| matches!(access, Access::Index(_)))
}

/// The domain of a part, unless only the whole can be tested.
fn domain_at<'d>(domain: &'d Domain, keys: &[Key]) -> Option<&'d Domain> {
    keys.iter().try_fold(domain, |domain, key| match (domain, key) {
        (Domain::Array { item, .. } | Domain::Grid { item, .. } | Domain::List { item, .. }, Key::Index(..)) => {
            Some(&**item)
        }
        (Domain::Tuple(parts), Key::Part(part)) => Some(&parts[*part]),
        _ => None,
    })
}

/// Changes the part of `whole` that `keys` lead to.
fn reach(whole: &mut Value, keys: &[Key], budget: &Budget, change: Change) -> Result<()> {
    let [key, rest @ ..] = keys else { return change(whole) };
    match (key, &mut *whole) {
        (Key::Part(position), _) => {
            let mut parts: SmallVec<[Value; 4]> = whole.parts().collect();
            reach(&mut parts[*position], rest, budget, change)?;
            *whole = Value::tuple(parts);
            Ok(())
        }
        (Key::Slice(start, end), _) => {
            let positions = slice_positions(whole.axis(), *start, *end)?;
            let mut part = slice(whole, *start, *end)?;
            reach(&mut part, rest, budget, change)?;
            if part.len() != positions.len() {
                let (held, given) = (Count(positions.len() as u64, "item"), part.len());
                return Err(Problem::puzzle(format!("the slice {start}..{end} has {held}, but is given {given}"))
                    .help("a slice keeps its length: to change the length, assign the whole list"));
            }
            let items = &mut whole.array_mut(budget)?.items;
            positions.zip(part.iter()).for_each(|(position, item)| items.set(position, item));
            Ok(())
        }
        (Key::Index(key, ty), Value::Map(map)) => {
            if !rest.is_empty() && map.get(key).is_none() {
                return Err(missing(whole, key, ty));
            }
            let entry = Arc::make_mut(map).entries_mut().entry(key.clone()).or_default();
            reach(entry, rest, budget, change)
        }
        (Key::Index(key, ty), _) => {
            let position = match &*whole {
                Value::Grid(grid) => grid.position(key),
                array => array.axis().position(key.int()),
            };
            let position = position.ok_or_else(|| missing(whole, key, ty))?;
            let items = whole.items_mut(budget)?;
            let mut item = items.take(position);
            let changed = reach(&mut item, rest, budget, change);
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
