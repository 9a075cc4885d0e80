//! The built-in functions that reduce a collection. They have no bodies, since each call becomes a `Fold`.

use super::tree::FoldKind;
use crate::builtins::Builtin;
use crate::builtins::Shape::{self, Bool, Collection, CollectionOrBag, Int, T};

const fn fold(name: &'static str, parameters: &'static [(&'static str, Shape)], returns: Shape) -> Builtin {
    Builtin { name, parameters, returns, docs: "", example: ("", ""), run: |_| unreachable!("a call becomes a fold") }
}

pub(super) static FOLDS: [Builtin; 7] = [
    Builtin {
        docs: "The total of the items, or 0 if there are none.",
        example: ("sum(n * n for n in 1..=3)", "14"),
        ..fold("sum", &[("xs", CollectionOrBag(&Int))], Int)
    },
    Builtin {
        docs: "The least item. There must be one.",
        example: ("min([4, 2, 7])", "2"),
        ..fold("min", &[("xs", CollectionOrBag(&T))], T)
    },
    Builtin {
        docs: "The greatest item. There must be one.",
        example: ("max([(1, 9), (2, 0)])", "(2, 0)"),
        ..fold("max", &[("xs", CollectionOrBag(&T))], T)
    },
    Builtin {
        docs: "Whether every item is true. It stops at the first that is false.",
        example: ("all(n > 0 for n in [3, 0])", "false"),
        ..fold("all", &[("xs", CollectionOrBag(&Bool))], Bool)
    },
    Builtin {
        docs: "Whether some item is true. It stops at the first that is.",
        example: ("any(n > 0 for n in [3, 0])", "true"),
        ..fold("any", &[("xs", CollectionOrBag(&Bool))], Bool)
    },
    Builtin {
        docs: "How many items are true.",
        example: ("count(c == 'a' for c in \"banana\")", "3"),
        ..fold("count", &[("xs", CollectionOrBag(&Bool))], Int)
    },
    Builtin {
        docs: "The first item. There must be one, and the rest are not computed.",
        example: ("first(n for n in 1..100 if n * n > 50)", "8"),
        ..fold("first", &[("xs", Collection(&T))], T)
    },
];

/// The fold that a call of the built-in `name` with one collection can become.
pub(super) fn kind(name: &str) -> Option<FoldKind> {
    Some(match name {
        "sum" => FoldKind::Sum,
        "min" => FoldKind::Min,
        "max" => FoldKind::Max,
        "all" => FoldKind::All,
        "any" => FoldKind::Any,
        "count" => FoldKind::Count,
        "first" => FoldKind::First,
        "set" => FoldKind::Set,
        _ => return None,
    })
}
