//! The values of a state's fields, as a program can use them.

use crate::value::{self, Type};

/// The value of a field.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Value {
    /// An integer.
    Int(i64),
    /// `true` or `false`.
    Bool(bool),
    /// A character.
    Char(char),
    /// The name of an enum's variant.
    Variant(String),
    /// The parts of a tuple, such as a cell.
    Tuple(Vec<Value>),
    /// The items of an array, a list or a string, the members of a set in order, or the rows of a grid.
    List(Vec<Value>),
}

impl Value {
    pub(super) fn new(value: &value::Value, ty: &Type) -> Self {
        let items = |ty| value.iter().map(move |item| Self::new(&item, ty));
        match ty {
            Type::Int | Type::Handle(_) | Type::Unknown(_) => Self::Int(value.int()),
            Type::Bool => Self::Bool(value.is_true()),
            Type::Char => Self::Char(value.char()),
            Type::Enum(variants) => Self::Variant(variants.variants[value.int() as usize].clone()),
            Type::Tuple(types) => {
                Self::Tuple(value.parts().zip(types.iter()).map(|(part, ty)| Self::new(&part, ty)).collect())
            }
            Type::Array(item) | Type::Set(item) | Type::Bag(item) | Type::Map(item, _) => {
                Self::List(items(item).collect())
            }
            Type::Grid(item, _) => Self::nested(&mut items(item), &value.as_grid().axes),
        }
    }

    fn nested(items: &mut impl Iterator<Item = Self>, axes: &[value::Axis]) -> Self {
        match axes {
            [] => items.next().expect("a grid has an item for each of its indices"),
            [outer, inner @ ..] => Self::List((0..outer.len).map(|_| Self::nested(items, inner)).collect()),
        }
    }
}
