//! Fitting the types of a call's arguments to the signatures of the built-in functions.

use super::unify::Unifier;
use super::{bags, tree::Expr};
use crate::builtins::{Builtin, Shape};
use crate::value::Type;

/// What each `Shape::Any` of a signature has turned out to be.
struct Fitting<'u> {
    types: &'u mut Unifier,
    bound: [Option<Type>; 4],
}

/// The type of the result, if the arguments fit. For `Shape::ConstantOf` it is the enum.
pub(super) fn fit(types: &mut Unifier, builtin: &Builtin, arguments: &[Expr]) -> Option<Type> {
    types.attempt(|types| {
        let mut fitting = Fitting { types, bound: Default::default() };
        let mut pairs = builtin.parameters.iter().zip(arguments);
        let fits = builtin.parameters.len() == arguments.len()
            && pairs.all(|((_, shape), argument)| match shape {
                Shape::CollectionOrBag(_) => fitting.fits(shape, &argument.ty),
                _ => !bags::is_confined(&argument.ty) && fitting.fits(shape, &argument.ty),
            });
        // Only `len` can be given handles, since only its result says nothing of them.
        let result = fits.then(|| fitting.build(&builtin.returns))?;
        (!super::unify::mentions(&result, &bags::is_confined)).then_some(result)
    })
}

impl Fitting<'_> {
    fn fits(&mut self, shape: &Shape, ty: &Type) -> bool {
        let ty = &self.types.head(ty).clone();
        match (shape, ty) {
            (Shape::Any(n), _) | (Shape::Variant(n), Type::Enum(_)) => match &self.bound[*n as usize] {
                Some(known) => self.types.unify(known, ty),
                None => self.bound[*n as usize].replace(ty.clone()).is_none(),
            },
            (Shape::Grid(shape, n), Type::Grid(item, dimensions)) => {
                self.fits(shape, item) && self.fits(&Shape::Any(*n), &Type::cell(*dimensions))
            }
            (Shape::Collection(shape) | Shape::CollectionOrBag(shape), _) => {
                self.types.item(ty).is_some_and(|item| self.fits(shape, &item))
            }
            (Shape::Array(shape), Type::Array(item)) => self.fits(shape, item),
            (Shape::Variant(_) | Shape::ConstantOf(_) | Shape::Grid(..), _) => false,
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
            Shape::Any(n) | Shape::Variant(n) | Shape::ConstantOf(n) => {
                self.bound[*n as usize].get_or_insert_with(|| self.types.fresh()).clone()
            }
            Shape::Tuple(parts) => Type::Tuple(parts.iter().map(|part| self.build(part)).collect()),
            Shape::Array(item) | Shape::Collection(item) | Shape::CollectionOrBag(item) => {
                Type::Array(self.build(item).into())
            }
            Shape::Set(item) => Type::Set(self.build(item).into()),
            Shape::Map(key, value) => Type::Map(self.build(key).into(), self.build(value).into()),
            Shape::Grid(item, n) => {
                let dimensions = if let Type::Tuple(axes) = self.build(&Shape::Any(*n)) { axes.len() } else { 2 };
                Type::Grid(self.build(item).into(), dimensions)
            }
        }
    }
}

/// Such as `rotated(xs: collection of T, k: int) -> array of T`.
pub(super) fn text(builtin: &Builtin) -> String {
    let name = |shape| shape_name(shape, builtin);
    let parameters: Vec<_> =
        builtin.parameters.iter().map(|(called, shape)| format!("{called}: {}", name(shape))).collect();
    format!("{}({}) -> {}", builtin.name, parameters.join(", "), name(&builtin.returns))
}

fn shape_name(shape: &Shape, builtin: &Builtin) -> String {
    let name = |shape| shape_name(shape, builtin);
    let indexes_grid =
        |n: &u8| builtin.parameters.iter().any(|(_, it)| matches!(it, Shape::Grid(_, index) if index == n));
    match shape {
        Shape::Int => "int".into(),
        Shape::Bool => "bool".into(),
        Shape::Char => "char".into(),
        Shape::Any(n) if indexes_grid(n) => "cell".into(),
        Shape::Any(n) => char::from(b'T' + n).into(),
        Shape::Variant(_) => "variant".into(),
        Shape::ConstantOf(_) => "its constant".into(),
        Shape::Tuple([Shape::Int, Shape::Int]) => "cell".into(),
        Shape::Tuple(parts) => format!("({})", parts.iter().map(name).collect::<Vec<_>>().join(", ")),
        Shape::Array(Shape::Char) => "string".into(),
        Shape::Array(item) => format!("array of {}", name(item)),
        Shape::Set(item) => format!("set of {}", name(item)),
        Shape::Map(key, value) => format!("map from {} to {}", name(key), name(value)),
        Shape::Grid(item, _) => format!("grid of {}", name(item)),
        Shape::Collection(item) | Shape::CollectionOrBag(item) => format!("collection of {}", name(item)),
    }
}
