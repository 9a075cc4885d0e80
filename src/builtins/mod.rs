//! The built-in functions. Each is declared once, with its types, docs, example and body.

mod choices;
mod collections;
mod enums;
mod grids;
mod numbers;
mod routes;
mod text;

pub(crate) use collections::of_nothing;
pub(crate) use numbers::overflow;
pub(crate) use text::recased;

use crate::limits::Budget;
use crate::problem::Result;
use crate::value::{Type, Value};

/// One signature of a built-in function. Several may share a name; the checker takes the first that fits.
#[derive(Debug)]
pub(crate) struct Builtin {
    pub name: &'static str,
    pub parameters: &'static [(&'static str, Shape)],
    pub returns: Shape,
    pub docs: &'static str,
    /// An expression, and what it prints.
    pub example: (&'static str, &'static str),
    /// The body. Its errors have no span: the caller adds that of the call.
    pub run: fn(&Call) -> Result<Value>,
}

/// What a built-in's body sees.
pub(crate) struct Call<'a> {
    pub arguments: &'a [Value],
    pub types: &'a [&'a Type],
    pub budget: &'a Budget,
}

/// A type in a signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Int,
    Bool,
    Char,
    /// `(int, int)`
    Cell,
    /// Any type, the same throughout the signature.
    T,
    /// `T`, which must be an enum.
    Variant,
    /// The type of the constants of the enum `T`.
    ConstantOf,
    Array(&'static Shape),
    Set(&'static Shape),
    Map(&'static Shape, &'static Shape),
    /// A grid with any number of dimensions.
    Grid(&'static Shape),
    /// The tuple of ints that indexes the signature's `Grid`.
    GridIndex,
    /// Anything that iterates over these items, except a bag.
    Collection(&'static Shape),
    /// A collection or a bag, for a function whose result does not depend on the order of the items.
    CollectionOrBag(&'static Shape),
}

const STRING: Shape = Shape::Array(&Shape::Char);

/// The built-in functions by family, as the manual lists them.
pub(crate) static FAMILIES: [(&str, &[Builtin]); 7] = [
    ("collections", collections::FAMILY),
    ("choices", choices::FAMILY),
    ("grids", grids::FAMILY),
    ("routes", routes::FAMILY),
    ("enums", enums::FAMILY),
    ("numbers", numbers::FAMILY),
    ("text", text::FAMILY),
];

impl Call<'_> {
    /// An argument as a message shows it.
    fn quoted(&self, argument: usize) -> String {
        self.arguments[argument].quoted(self.types[argument])
    }
}

impl std::ops::Index<usize> for Call<'_> {
    type Output = Value;

    fn index(&self, argument: usize) -> &Value {
        &self.arguments[argument]
    }
}
