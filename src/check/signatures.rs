//! Fitting the types of a call's arguments to the signatures of the built-in functions.

use super::unify::Unifier;
use super::{bags, tree::Expr};
use crate::builtins::{Builtin, Shape};
use crate::value::Type;

/// What a signature's type variables have turned out to be.
struct Matcher<'u> {
    types: &'u mut Unifier,
    /// `Shape::T` and `Shape::GridIndex`.
    t: Option<Type>,
    grid_index: Option<Type>,
}

/// The type of a call's result, if its arguments fit; there must be one for each parameter. Where the built-in returns
/// `Shape::ConstantOf`, the type is that of the enum.
pub(super) fn fit(types: &mut Unifier, builtin: &Builtin, arguments: &[Expr]) -> Option<Type> {
    types.attempt(|types| {
        let mut matcher = Matcher { types, t: None, grid_index: None };
        let mut pairs = builtin.parameters.iter().zip(arguments);
        let fits = pairs.all(|((_, shape), argument)| {
            (matches!(shape, Shape::CollectionOrBag(_)) || !bags::is_confined(&argument.ty))
                && matcher.fits(shape, &argument.ty)
        });
        // Only `len` can be given handles, since only its result says nothing of them.
        let result = fits.then(|| matcher.build(&builtin.returns))?;
        (!super::unify::mentions(&result, &bags::is_confined)).then_some(result)
    })
}

impl Matcher<'_> {
    fn fits(&mut self, shape: &Shape, ty: &Type) -> bool {
        let ty = &self.types.head(ty).clone();
        match (shape, ty) {
            (Shape::T, _) | (Shape::Variant, Type::Enum(_)) => bind(self.types, &mut self.t, ty),
            (Shape::Grid(shape), Type::Grid(item, dimensions)) => {
                self.fits(shape, item) && bind(self.types, &mut self.grid_index, &Type::cell(*dimensions))
            }
            (Shape::Collection(shape) | Shape::CollectionOrBag(shape), _) => {
                self.types.item(ty).is_some_and(|item| self.fits(shape, &item))
            }
            (Shape::Array(shape), Type::Array(item)) => self.fits(shape, item),
            (Shape::Variant | Shape::ConstantOf | Shape::Grid(_), _) => false,
            _ => {
                let wanted = self.build(shape);
                self.types.unify(&wanted, ty)
            }
        }
    }

    fn build(&mut self, shape: &Shape) -> Type {
        match shape {
            Shape::Int => Type::Int,
            Shape::Bool => Type::Bool,
            Shape::Char => Type::Char,
            Shape::Cell => Type::cell(2),
            Shape::T | Shape::Variant | Shape::ConstantOf => self.t.get_or_insert_with(|| self.types.fresh()).clone(),
            Shape::GridIndex => self.grid_index.get_or_insert_with(|| self.types.fresh()).clone(),
            Shape::Array(item) | Shape::Collection(item) | Shape::CollectionOrBag(item) => {
                Type::Array(self.build(item).into())
            }
            Shape::Set(item) => Type::Set(self.build(item).into()),
            Shape::Map(key, value) => Type::Map(self.build(key).into(), self.build(value).into()),
            Shape::Grid(item) => {
                let dimensions = self.grid_index.as_ref().map_or(2, |index| super::unify::parts(index).count());
                Type::Grid(self.build(item).into(), dimensions)
            }
        }
    }
}

/// Gives a type variable its first type, or unifies a later one with that.
fn bind(types: &mut Unifier, variable: &mut Option<Type>, ty: &Type) -> bool {
    match variable {
        Some(known) => types.unify(known, ty),
        None => variable.replace(ty.clone()).is_none(),
    }
}

/// A signature as the manual shows it: `rotated(xs: collection of T, k: int) -> array of T`.
pub(super) fn text(builtin: &Builtin) -> String {
    let parameters: Vec<_> =
        builtin.parameters.iter().map(|(called, shape)| format!("{called}: {}", name(shape))).collect();
    format!("{}({}) -> {}", builtin.name, parameters.join(", "), name(&builtin.returns))
}

fn name(shape: &Shape) -> String {
    match shape {
        Shape::Int => "int".into(),
        Shape::Bool => "bool".into(),
        Shape::Char => "char".into(),
        Shape::Cell | Shape::GridIndex => "cell".into(),
        Shape::T => "T".into(),
        Shape::Variant => "variant".into(),
        Shape::ConstantOf => "its constant".into(),
        Shape::Array(Shape::Char) => "string".into(),
        Shape::Array(item) => format!("array of {}", name(item)),
        Shape::Set(item) => format!("set of {}", name(item)),
        Shape::Map(key, value) => format!("map from {} to {}", name(key), name(value)),
        Shape::Grid(item) => format!("grid of {}", name(item)),
        Shape::Collection(item) | Shape::CollectionOrBag(item) => format!("collection of {}", name(item)),
    }
}
