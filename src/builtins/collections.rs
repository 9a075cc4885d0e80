//! Functions of any collection.

use super::Shape::{Array, Collection, CollectionOrBag, Int, Set, T};
use super::{Builtin, Call, overflow};
use crate::problem::{Problem, Result};
use crate::value::{Items, Value, check_len};

pub(super) const FAMILY: &[Builtin] = &[
    Builtin {
        name: "len",
        parameters: &[("xs", CollectionOrBag(&T))],
        returns: Int,
        docs: "How many items there are.",
        example: ("len(\"maze\")", "4"),
        run: |call| call[0].len().try_into().map(Value::Int).map_err(|_| overflow(format_args!("this length"))),
    },
    Builtin {
        name: "last",
        parameters: &[("xs", Collection(&T))],
        returns: T,
        docs: "The last item. There must be one.",
        example: ("last(\"maze\")", "e"),
        run: |call| call[0].last().ok_or_else(|| of_nothing("last")),
    },
    Builtin {
        name: "sorted",
        parameters: &[("xs", CollectionOrBag(&T))],
        returns: Array(&T),
        docs: "The items in ascending order.",
        example: ("sorted([3, 1, 3, 2])", "1 2 3 3"),
        run: |call| {
            let mut items = copied(call)?;
            items.sort_within(Some(call.budget))?;
            Ok(items.into())
        },
    },
    Builtin {
        name: "reversed",
        parameters: &[("xs", Collection(&T))],
        returns: Array(&T),
        docs: "The items, last first.",
        example: ("reversed(1..4)", "3 2 1"),
        run: |call| rearranged(call, Items::reverse),
    },
    Builtin {
        name: "set",
        parameters: &[("xs", CollectionOrBag(&T))],
        returns: Set(&T),
        docs: "The set of the items.",
        example: ("set(\"banana\")", "a b n"),
        run: |call| call[0].to_set(call.budget),
    },
    Builtin {
        name: "rotated",
        parameters: &[("xs", Collection(&T)), ("k", Int)],
        returns: Array(&T),
        docs: "The items turned left by `k` places, or right if `k` is negative.",
        example: ("rotated(\"abcd\", 1)", "bcda"),
        run: |call| {
            rearranged(call, |items| items.rotate_left(call[1].int().rem_euclid(items.len().max(1) as i64) as usize))
        },
    },
    Builtin {
        name: "chunks",
        parameters: &[("xs", Collection(&T)), ("n", Int)],
        returns: Array(&Array(&T)),
        docs: "The items in runs of `n`. The last run may be short.",
        example: ("chunks(\"abcde\", 2)", "ab cd e"),
        run: chunks,
    },
];

/// The failure of a function that gives one of the items of an empty collection.
pub(crate) fn of_nothing(function: &str) -> Problem {
    Problem::puzzle(format!("`{function}` needs at least one item, but there are none"))
        .help("test first that there is an item, with `len` or `any`")
}

fn copied(call: &Call) -> Result<Items> {
    let items = call[0].items(call.budget)?;
    check_len(items.len(), items.item_size(), call.budget)?;
    Ok(items.into_owned())
}

fn rearranged(call: &Call, rearrange: impl FnOnce(&mut Items)) -> Result<Value> {
    let mut items = copied(call)?;
    rearrange(&mut items);
    Ok(items.into())
}

fn chunks(call: &Call) -> Result<Value> {
    let size = call[1].int();
    if size < 1 {
        return Err(Problem::puzzle(format!("a chunk must have at least 1 item, not {size}")));
    }
    let (items, size) = (call[0].items(call.budget)?, size as usize);
    check_len(items.len().div_ceil(size), 128 + size.min(items.len()) * items.item_size(), call.budget)?;
    let starts = Value::Range(0, items.len().div_ceil(size) as i64);
    let chunk = |number: Value| {
        let start = number.int() as usize * size;
        items.slice(start..items.len().min(start + size)).into()
    };
    starts.iter().polled(call.budget).map(|number| number.map(chunk)).collect::<Result<Items>>().map(Value::from)
}
