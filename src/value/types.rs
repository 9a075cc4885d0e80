use std::sync::Arc;

use super::Value;

/// A static type. Values carry no type of their own: printing and built-ins are directed by these.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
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
    /// An array whose order the rules may not see. At run time it is an array.
    Bag(Arc<Type>),
    /// An index of the unordered field with this number. At run time it is that index.
    Handle(usize),
    /// Not known yet, or never: the item of a `[]` that nothing is put in.
    Unknown(u32),
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Enum {
    pub name: String,
    pub variants: Vec<String>,
    /// Each variant's constant and their type, if they have any.
    pub constants: Option<(Type, Vec<Value>)>,
}
