//! The types that keep the order of an `unordered` array out of the rules.
//!
//! While checking, the field itself has the type of a map from its handles to its items, so that it stays tied to them
//! through `let` and `fn`. No other map can have handles for keys. A bag that is computed has no handles, and is a
//! `Type::Bag`, as both are in the final tree.

use super::tree::{Expr, FieldId};
use super::{Checker, Outcome};
use crate::problem::Problem;
use crate::value::Type;

const BAG_HELP: &str = "a bag is an `unordered` array, whose order the rules may not see\n\
                        `sorted(…)` gives an ordinary array, and `move go(i in indices(…))` picks one item";
const HANDLE_HELP: &str = "a handle is an index of an `unordered` array\n\
                           it can only index that array, and be compared with its other handles by `==` and `!=`";

pub(super) fn of_field(field: FieldId, item: Type) -> Type {
    Type::Map(Type::Handle(field).into(), item.into())
}

/// The type of the handles that index a bag, if the bag is a field.
pub(super) fn handle(ty: &Type) -> Option<&Type> {
    if let Type::Map(key, _) = ty { Some(&**key).filter(|key| matches!(key, Type::Handle(_))) } else { None }
}

/// The type of a bag's items, or `None` for any other type.
pub(super) fn item(ty: &Type) -> Option<&Type> {
    match ty {
        Type::Bag(item) => Some(item),
        Type::Map(_, item) if handle(ty).is_some() => Some(item),
        _ => None,
    }
}

/// Whether a type is a bag or a handle. These are confined: no other value may contain one.
pub(super) fn is_confined(ty: &Type) -> bool {
    item(ty).is_some() || matches!(ty, Type::Handle(_))
}

/// The type where order may be seen: a bag is an array, and a handle an int.
pub(super) fn as_array(ty: &Type) -> Type {
    match (item(ty), ty) {
        (Some(item), _) => Type::Array(as_array(item).into()),
        (_, Type::Handle(_)) => Type::Int,
        _ => ty.clone(),
    }
}

/// Help for an error about a bag or a handle.
pub(super) fn help(ty: &Type) -> Option<&'static str> {
    match item(ty).unwrap_or(ty) {
        Type::Handle(_) => Some(HANDLE_HELP),
        _ => item(ty).map(|_| BAG_HELP),
    }
}

impl Checker<'_> {
    /// Fails if the value is a bag or a handle. `action` ends the sentence "… cannot".
    pub(super) fn refuse_confined(&mut self, value: &Expr, action: &str) -> Outcome<()> {
        let Some(help) = help(&value.ty) else { return Ok(()) };
        let what = if item(&value.ty).is_some() { "a bag" } else { "a handle" };
        self.mistyped(self.shown(Problem::puzzle(format!("{what} cannot {action}")), value).help(help))
    }
}
