//! Type inference by unification. Only `[]` and `{}` bring in variables, and whatever they first meet binds them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bags;
use crate::limits::TYPE_SIZE;
use crate::problem::Span;
use crate::value::Type;

#[derive(Clone)]
enum Variable {
    Free,
    /// The type of a `{}`: a set of these, or a map from them.
    Braces(Type),
    Bound(Type),
}

#[derive(Default)]
pub(super) struct Unifier {
    variables: Vec<Variable>,
    /// What each changed variable was before, so that a failed attempt can be undone.
    trail: Vec<(u32, Variable)>,
    /// The type of each empty literal.
    empties: Vec<(Empty, Type)>,
    /// The types that earlier passes found for empty literals, as far as they did.
    learned: FxHashMap<Empty, Type>,
}

/// The place of a `[]` or `{}`, and of the call that its function is checked for.
type Empty = (Span, Option<Span>);

/// What a learned type has where nothing was known, and where only a `{}` was.
const ANY: Type = Type::Unknown(0);
const ANY_BRACES: Type = Type::Unknown(1);

impl Unifier {
    pub(super) fn fresh(&mut self) -> Type {
        self.add(Variable::Free)
    }

    fn add(&mut self, variable: Variable) -> Type {
        self.variables.push(variable);
        Type::Unknown(self.variables.len() as u32 - 1)
    }

    /// The type of a `{}` or `[]`.
    pub(super) fn empty(&mut self, braces: bool, place: Empty) -> Type {
        let unlearned = || if braces { ANY_BRACES } else { Type::Array(ANY.into()) };
        let ty = self.with_variables(&self.learned.get(&place).cloned().unwrap_or_else(unlearned));
        self.empties.push((place, ty.clone()));
        ty
    }

    fn with_variables(&mut self, learned: &Type) -> Type {
        if *learned == ANY_BRACES {
            let key = self.fresh();
            return self.add(Variable::Braces(key));
        }
        if *learned == ANY { self.fresh() } else { map_parts(learned, |part| self.with_variables(part)) }
    }

    fn without_variables(&self, ty: &Type) -> Type {
        match self.head(ty) {
            Type::Unknown(_) if self.is_free(ty) => ANY,
            Type::Unknown(_) => ANY_BRACES,
            known => map_parts(known, |part| self.without_variables(part)),
        }
    }

    pub(super) fn is_unused(&self) -> bool {
        self.variables.is_empty() && self.empties.is_empty()
    }

    /// A unifier for another pass, which starts with what this one started with.
    pub(super) fn restarted(&self) -> Self {
        Self { learned: self.learned.clone(), ..Self::default() }
    }

    /// A unifier for another pass, which starts with what this one has learned, if that is anything new.
    pub(super) fn second_try(&self) -> Option<Self> {
        let mut found: FxHashMap<Empty, Vec<Type>> = FxHashMap::default();
        for (place, ty) in self.empties.iter().filter(|(_, ty)| self.resolve(ty).is_some()) {
            found.entry(*place).or_default().push(self.without_variables(ty));
        }
        let mut next = self.restarted();
        for (place, mut types) in found {
            if !types.iter().all(is_open) {
                types.retain(|ty| !is_open(ty));
            }
            // In a function that is reached with several types through one call, a literal may have several.
            if types.iter().all(|ty| *ty == types[0]) {
                next.learned.insert(place, types.swap_remove(0))
            } else {
                next.learned.remove(&place)
            };
        }
        (next.learned != self.learned).then_some(next)
    }

    /// The type, with its outermost level filled in if that is known.
    pub(super) fn head<'t>(&'t self, mut ty: &'t Type) -> &'t Type {
        while let Type::Unknown(id) = ty
            && let Variable::Bound(bound) = &self.variables[*id as usize]
        {
            ty = bound;
        }
        ty
    }

    /// The members or keys of a `{}` that may still be a set or a map.
    pub(super) fn braces(&self, ty: &Type) -> Option<&Type> {
        let Type::Unknown(id) = self.head(ty) else { return None };
        if let Variable::Braces(key) = &self.variables[*id as usize] { Some(key) } else { None }
    }

    /// Whether nothing at all is known of the type.
    pub(super) fn is_free(&self, ty: &Type) -> bool {
        matches!(self.head(ty), Type::Unknown(_)) && self.braces(ty).is_none()
    }

    /// What a loop over a value of this type gives.
    pub(super) fn item(&self, ty: &Type) -> Option<Type> {
        let ty = self.head(ty);
        let item = bags::item(ty).or_else(|| ty.item()).or_else(|| self.braces(ty))?;
        Some(self.head(item).clone())
    }

    /// The type with all that is known of it filled in, or `None` if it is too large.
    pub(super) fn resolve(&self, ty: &Type) -> Option<Type> {
        Some(if self.has_variables(ty)? { self.fill(ty) } else { ty.clone() })
    }

    /// Whether a type mentions any variable, bound or not. `None` if the type is too large.
    fn has_variables(&self, ty: &Type) -> Option<bool> {
        let mut found = false;
        self.visit(ty, &mut { TYPE_SIZE }, &mut |_| found = true).map(|()| found)
    }

    fn fill(&self, ty: &Type) -> Type {
        map_parts(self.head(ty), |part| self.fill(part))
    }

    /// The type as the final tree has it: a `{}` is a set, and what nothing has settled is an int.
    pub(super) fn finalise(&self, ty: &Type) -> Option<Type> {
        Some(if self.has_variables(ty)? || bags::item(ty).is_some() { self.finalised(ty) } else { ty.clone() })
    }

    fn finalised(&self, ty: &Type) -> Type {
        let ty = self.head(ty);
        match (bags::item(ty), self.braces(ty), ty) {
            (Some(item), ..) => Type::Bag(self.finalised(item).into()),
            (_, Some(key), _) => Type::Set(self.finalised(key).into()),
            (.., Type::Unknown(_)) => Type::Int,
            _ => map_parts(ty, |part| self.finalised(part)),
        }
    }

    /// Calls `meet` with each variable in the type, bound or not. Fails if the type has more parts than `fuel`.
    fn visit(&self, ty: &Type, fuel: &mut usize, meet: &mut impl FnMut(u32)) -> Option<()> {
        *fuel = fuel.checked_sub(1)?;
        let Type::Unknown(id) = ty else { return parts(ty).try_for_each(|part| self.visit(part, fuel, meet)) };
        meet(*id);
        match &self.variables[*id as usize] {
            Variable::Free => Some(()),
            Variable::Braces(inner) | Variable::Bound(inner) => self.visit(inner, fuel, meet),
        }
    }

    /// Makes two types the same, or changes nothing.
    pub(super) fn unify(&mut self, a: &Type, b: &Type) -> bool {
        self.attempt(|types| types.merge(a, b, &mut { TYPE_SIZE }).then_some(())).is_some()
    }

    /// Runs `try_it`, and undoes what it has inferred if it fails.
    pub(super) fn attempt<T>(&mut self, try_it: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mark = self.trail.len();
        let outcome = try_it(self);
        if outcome.is_none() {
            for (id, before) in self.trail.drain(mark..).rev() {
                self.variables[id as usize] = before;
            }
        }
        outcome
    }

    fn merge(&mut self, a: &Type, b: &Type, fuel: &mut usize) -> bool {
        let Some(left) = fuel.checked_sub(1) else { return false };
        *fuel = left;
        let (a, b) = (self.head(a).clone(), self.head(b).clone());
        match (&a, &b) {
            (Type::Unknown(x), Type::Unknown(y)) if x == y => true,
            // The one that is less known is bound to the other, or else the newer, which keeps chains short.
            (Type::Unknown(x), Type::Unknown(y)) if (self.is_free(&a), x) < (self.is_free(&b), y) => {
                self.bind(*y, &a, fuel)
            }
            (Type::Unknown(id), other) | (other, Type::Unknown(id)) => self.bind(*id, other, fuel),
            (Type::Tuple(xs), Type::Tuple(ys)) if xs.len() != ys.len() => false,
            (Type::Grid(_, m), Type::Grid(_, n)) if m != n => false,
            _ if parts(&a).next().is_none() => a == b,
            _ => {
                std::mem::discriminant(&a) == std::mem::discriminant(&b)
                    && parts(&a).zip(parts(&b)).all(|(x, y)| self.merge(x, y, fuel))
            }
        }
    }

    fn bind(&mut self, id: u32, ty: &Type, fuel: &mut usize) -> bool {
        if bags::is_confined(ty) {
            return false;
        }
        if let Variable::Braces(key) = self.variables[id as usize].clone() {
            let keyed = matches!(ty, Type::Set(_) | Type::Map(..) | Type::Unknown(_));
            if !self.item(ty).is_some_and(|other| keyed && self.merge(&key, &other, fuel)) {
                return false;
            }
        }
        let mut contains_itself = false;
        if self.visit(ty, &mut { TYPE_SIZE }, &mut |met| contains_itself |= met == id).is_none() || contains_itself {
            return false;
        }
        self.trail.push((id, std::mem::replace(&mut self.variables[id as usize], Variable::Bound(ty.clone()))));
        true
    }
}

/// The types directly inside this one.
pub(super) fn parts(ty: &Type) -> impl Iterator<Item = &Type> {
    let (first, rest): (Option<&Type>, &[Type]) = match ty {
        Type::Tuple(parts) => (None, parts),
        Type::Array(item) | Type::Set(item) | Type::Bag(item) | Type::Grid(item, _) => (Some(item), &[]),
        Type::Map(key, value) => (Some(key), std::slice::from_ref(value)),
        Type::Int | Type::Bool | Type::Char | Type::Enum(_) | Type::Handle(_) | Type::Unknown(_) => (None, &[]),
    };
    first.into_iter().chain(rest)
}

/// Whether `test` holds of a resolved type, or of any type inside it.
pub(super) fn mentions(ty: &Type, test: &impl Fn(&Type) -> bool) -> bool {
    test(ty) || parts(ty).any(|part| mentions(part, test))
}

/// Whether some part of a resolved type is still unknown.
pub(super) fn is_open(ty: &Type) -> bool {
    mentions(ty, &|part| matches!(part, Type::Unknown(_)))
}

fn map_parts(ty: &Type, mut change: impl FnMut(&Type) -> Type) -> Type {
    let mut inner = |part: &Arc<Type>| Arc::new(change(part));
    match ty {
        Type::Tuple(parts) => Type::Tuple(parts.iter().map(change).collect()),
        Type::Array(item) => Type::Array(inner(item)),
        Type::Set(item) => Type::Set(inner(item)),
        Type::Bag(item) => Type::Bag(inner(item)),
        Type::Grid(item, dimensions) => Type::Grid(inner(item), *dimensions),
        Type::Map(key, value) => Type::Map(inner(key), inner(value)),
        _ => ty.clone(),
    }
}
