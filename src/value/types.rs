//! Static types.

use std::fmt;
use std::sync::Arc;

use super::Value;

/// A static type. Values carry no type of their own: printing and built-ins are directed by these.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Int,
    Bool,
    Char,
    Enum(Arc<Enum>),
    Tuple(Arc<[Type]>),
    /// Arrays, lists, strings and ranges.
    Array(Arc<Type>),
    /// The items' type, and the number of dimensions.
    Grid(Arc<Type>, usize),
    Set(Arc<Type>),
    Map(Arc<Type>, Arc<Type>),
    /// An array whose order the rules may not see. At run time a bag is a plain array.
    Bag(Arc<Type>),
    /// An index of the unordered field with this number. At run time a handle is a plain int.
    Handle(usize),
    /// A type variable: the item type of a `[]` or `{}`, until something shows it.
    Unknown(u32),
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Enum {
    pub name: String,
    pub variants: Vec<String>,
    /// Each variant's constant and their type, if they have any.
    pub constants: Option<(Type, Vec<Value>)>,
}

impl Type {
    pub(crate) fn string() -> Self {
        Self::Array(Arc::new(Self::Char))
    }

    /// The index of a grid with this many dimensions.
    pub(crate) fn cell(dimensions: usize) -> Self {
        Self::Tuple(vec![Self::Int; dimensions].into())
    }

    /// How many collections deep the type is, plus one.
    pub(crate) fn levels(&self) -> usize {
        std::iter::successors(Some(self), |ty| ty.item()).count()
    }

    /// What iterating over a collection of this type gives.
    pub(crate) fn item(&self) -> Option<&Type> {
        match self {
            Self::Array(item) | Self::Grid(item, _) | Self::Set(item) | Self::Map(item, _) | Self::Bag(item) => {
                Some(item)
            }
            _ => None,
        }
    }
}

/// As a message names the type: `int`, `(int, char)`, `set of string`.
impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Int => write!(out, "int"),
            Self::Bool => write!(out, "bool"),
            Self::Char => write!(out, "char"),
            Self::Enum(declared) => write!(out, "{}", declared.name),
            Self::Tuple(parts) => write!(out, "({})", parts.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")),
            Self::Array(item) if **item == Self::Char => write!(out, "string"),
            Self::Array(item) => write!(out, "array of {item}"),
            Self::Grid(item, 2) => write!(out, "grid of {item}"),
            Self::Grid(item, dimensions) => write!(out, "{dimensions}-dimensional grid of {item}"),
            Self::Set(item) => write!(out, "set of {item}"),
            Self::Map(key, value) => write!(out, "map from {key} to {value}"),
            Self::Bag(item) => write!(out, "bag of {item}"),
            Self::Handle(_) => write!(out, "handle"),
            Self::Unknown(_) => write!(out, "anything"),
        }
    }
}
