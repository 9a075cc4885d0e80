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
    /// A failure has no place yet: the caller adds it.
    pub run: fn(&Call) -> Result<Value>,
}

/// What a built-in's body sees.
pub(crate) struct Call<'a> {
    pub arguments: &'a [Value],
    pub types: &'a [&'a Type],
    pub budget: &'a Budget,
}

/// A type in a signature. `Any(n)` is the same type wherever `n` recurs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Int,
    Bool,
    Char,
    Any(u8),
    /// `Any(n)`, which must be an enum.
    Variant(u8),
    /// The type of the constants of the enum `Any(n)`.
    ConstantOf(u8),
    Tuple(&'static [Shape]),
    Array(&'static Shape),
    Set(&'static Shape),
    Map(&'static Shape, &'static Shape),
    /// A grid of these items, whose index type (a tuple of ints) is `Any(n)`.
    Grid(&'static Shape, u8),
    /// Anything that iterates over these items, but no bag.
    Collection(&'static Shape),
    /// The same, or a bag.
    CollectionOrBag(&'static Shape),
}

const T: Shape = Shape::Any(0);
const STRING: Shape = Shape::Array(&Shape::Char);
const CELL: Shape = Shape::Tuple(&[Shape::Int, Shape::Int]);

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
