//! The built-in functions that reduce a collection. They have no bodies, since each call becomes a `Fold`.

use super::tree::FoldKind;
use crate::builtins::Builtin;
use crate::builtins::Shape::{Any, Bool, Collection, CollectionOrBag, Int};

const LOWERED: Builtin = Builtin {
    name: "",
    parameters: &[],
    returns: Int,
    docs: "",
    example: ("", ""),
    run: |_| unreachable!("a call becomes a fold"),
};

pub(super) static FOLDS: [(FoldKind, Builtin); 7] = [
    (
        FoldKind::Sum,
        Builtin {
            name: "sum",
            parameters: &[("xs", CollectionOrBag(&Int))],
            returns: Int,
            docs: "The total of the items, or 0 if there are none.",
            example: ("sum(n * n for n in 1..=3)", "14"),
            ..LOWERED
        },
    ),
    (
        FoldKind::Min,
        Builtin {
            name: "min",
            parameters: &[("xs", CollectionOrBag(&Any(0)))],
            returns: Any(0),
            docs: "The least item. There must be one.",
            example: ("min([4, 2, 7])", "2"),
            ..LOWERED
        },
    ),
    (
        FoldKind::Max,
        Builtin {
            name: "max",
            parameters: &[("xs", CollectionOrBag(&Any(0)))],
            returns: Any(0),
            docs: "The greatest item. There must be one.",
            example: ("max([(1, 9), (2, 0)])", "(2, 0)"),
            ..LOWERED
        },
    ),
    (
        FoldKind::All,
        Builtin {
            name: "all",
            parameters: &[("xs", CollectionOrBag(&Bool))],
            returns: Bool,
            docs: "Whether every item is true. It stops at the first that is false.",
            example: ("all(n > 0 for n in [3, 0])", "false"),
            ..LOWERED
        },
    ),
    (
        FoldKind::Any,
        Builtin {
            name: "any",
            parameters: &[("xs", CollectionOrBag(&Bool))],
            returns: Bool,
            docs: "Whether some item is true. It stops at the first that is.",
            example: ("any(n > 0 for n in [3, 0])", "true"),
            ..LOWERED
        },
    ),
    (
        FoldKind::Count,
        Builtin {
            name: "count",
            parameters: &[("xs", CollectionOrBag(&Bool))],
            returns: Int,
            docs: "How many items are true.",
            example: ("count(c == 'a' for c in \"banana\")", "3"),
            ..LOWERED
        },
    ),
    (
        FoldKind::First,
        Builtin {
            name: "first",
            parameters: &[("xs", Collection(&Any(0)))],
            returns: Any(0),
            docs: "The first item. There must be one, and the rest are not computed.",
            example: ("first(n for n in 1..100 if n * n > 50)", "8"),
            ..LOWERED
        },
    ),
];

/// What a call of this function with one comprehension becomes.
pub(super) fn kind(name: &str) -> Option<FoldKind> {
    FOLDS.iter().find(|(_, fold)| fold.name == name).map(|(kind, _)| *kind).or((name == "set").then_some(FoldKind::Set))
}
