//! What to suggest: the nearest name, and what to write for an idiom of another language.

use crate::value::Type;

/// The candidate that `name` is most likely a slip for. Ties go to the first in alphabetical order.
pub(super) fn nearest<'c>(name: &str, candidates: impl Iterator<Item = &'c str>) -> Option<&'c str> {
    let mut candidates: Vec<_> = candidates.collect();
    candidates.sort_unstable();
    crate::problem::nearest(name, candidates)
}

pub(super) fn foreign_value(name: &str) -> Option<&'static str> {
    Some(match name {
        "True" | "TRUE" => "write `true`",
        "False" | "FALSE" => "write `false`",
        "None" | "null" | "NULL" | "nil" | "nullptr" => {
            "there is no empty value: use one that cannot occur, such as -1, or a bool beside it"
        }
        "inf" | "INF" | "infinity" | "INT_MAX" => "there is no infinity: use a large int, such as `10 ** 18`",
        "self" | "this" | "state" => "write a field of the state by its name alone",
        "moves" | "steps" => "in `output`, `cost` is the solution's cost and `len(path)` its number of moves",
        "_" => "`_` throws a value away: give it a name in order to use it",
        _ => return None,
    })
}

pub(super) fn foreign_function(name: &str) -> Option<&'static str> {
    Some(match name {
        "range" | "xrange" => "write `0..n` for the ints from 0 to n - 1, and `1..=n` to include the end",
        "print" | "println" | "printf" | "puts" => {
            "the `output` declaration says what to print: `output \"{cost} moves\"`"
        }
        "input" | "read" | "scanf" | "readline" => "the `input` declaration says what to read: `input { n: int }`",
        "append" | "push_back" => "write `push(xs, x)`",
        "add" | "insert" => "write `members |= {x}` for a set, or `push(xs, x)` for a list",
        "remove" | "discard" | "erase" => "write `members -= {x}` for a set, or `pop(xs)` for a list's last item",
        "length" => "write `len(xs)`",
        "str" | "string" | "to_string" | "format" => "put the value in a string: `\"{x}\"`",
        "list" | "array" | "tuple" => "write `[x for x in xs]` for an array, and `(a, b)` for a tuple",
        "dict" | "map" => "write `{key: value for x in xs}` for a map, and `[f(x) for x in xs]` to change each item",
        "filter" => "write `[x for x in xs if condition]`",
        "enumerate" | "zip" => "loop over the indices: `for i in indices(xs)`",
        "contains" | "has" => "write `x in xs`",
        "keys" | "items" | "values" => "a loop over a map gives its keys: `[m[k] for k in m]`",
        "sort" => "`sorted(xs)` gives a sorted copy",
        "reverse" => "`reversed(xs)` gives a reversed copy",
        "copy" | "clone" | "deepcopy" => "every value is a copy already: `let b = a`",
        "pow" => "write `a ** b`",
        "mod" | "divmod" | "floor" => "`a / b` rounds down, and `a % b` is what remains",
        "float" | "sqrt" | "round" | "ceil" => "there are only whole numbers: compare squares, or scale up",
        "assert" => "write `require condition`",
        _ => return None,
    })
}

pub(super) fn foreign_domain(name: &str) -> Option<&'static str> {
    Some(match name {
        "string" | "str" | "String" | "text" => {
            "read a string as a `word` or a `line`; in `state`, use `list[n] of char`"
        }
        "integer" | "long" | "number" | "nat" | "i32" | "i64" | "u32" | "u64" | "usize" => "write `int`, or a range",
        "float" | "double" | "real" | "f64" => "there are only whole numbers",
        "boolean" => "write `bool`",
        "point" | "pair" | "position" => "write `cell` for a row and a column",
        "array" | "grid" | "list" | "set" | "lines" => "say what it holds, as in `array[n] of int` or `set of 0..9`",
        _ => return None,
    })
}

/// Help on converting a value of type `found` to the type `wanted`.
pub(super) fn conversion(found: &Type, wanted: &Type) -> Option<&'static str> {
    let is_string = |ty: &Type| matches!(ty, Type::Array(item) if **item == Type::Char);
    Some(match (found, wanted) {
        (Type::Int, Type::Bool) => "an int is never true or false: compare it, as in `n != 0`",
        (Type::Array(_) | Type::Set(_), Type::Bool) => "to test that it is not empty, write `len(…) > 0`",
        (Type::Bool, Type::Int) => "write `1 if … else 0`, or `count(…)` for how many are true",
        (Type::Char, Type::Int) => {
            "a char is no number: `ord(c)` gives its code, and `grid of digit` reads digits as ints"
        }
        (Type::Enum(_), Type::Int) => "`index(v)` is a variant's position, and `value(v)` its constant",
        (Type::Enum(_), Type::Tuple(_)) => "a variant stands for its constant only in arithmetic: write `value(v)`",
        (_, Type::Char) if is_string(found) => "a char has single quotes, `'x'`, and a string double ones, `\"x\"`",
        (_, Type::Int) if is_string(found) => "`\"{n}\"` turns an int into a string, and `int(text)` turns it back",
        (Type::Int | Type::Char | Type::Bool | Type::Enum(_), _) if is_string(wanted) => {
            "put the value in a string: `\"{x}\"`"
        }
        (Type::Array(_), Type::Set(_)) => "`set(xs)` makes a set of an array or a range",
        (Type::Set(_), Type::Array(_)) => "`sorted(xs)` makes an array of a set",
        (Type::Array(_), Type::Tuple(_)) => "a tuple has round brackets: `(a, b)`",
        (Type::Set(item), _) if **item == *wanted => {
            "`find` gives the set of all places, `locate` the only one, and `{x}` is the set of one value"
        }
        (Type::Array(_), Type::Grid(..)) => {
            "a grid is read from the input, or fills a field with one value; \
             to compare one, write `[x for x in g] == [1, 2, …]`"
        }
        _ => return None,
    })
}

/// What was probably meant by a call of a built-in function that fits none of its signatures.
pub(super) fn misuse(name: &str, arguments: &[&Type]) -> Option<&'static str> {
    Some(match (name, arguments) {
        ("min" | "max", [_, _, _, ..]) => "put more than two values in brackets: `[a, b, c]`",
        ("count", [_, _] | [_]) => "to count the items that equal x, write `count(item == x for item in xs)`",
        ("sum", [Type::Array(item)]) if **item == Type::Bool => "`count` gives how many are true",
        ("sum", [Type::Array(item)]) if matches!(**item, Type::Enum(_)) => "write `sum(value(v) for v in …)`",
        ("set", []) => "the empty set is `{}`",
        ("int", [Type::Char]) => "for a digit's value, write `ord(c) - ord('0')`",
        ("int", [found]) => conversion(found, &Type::Int)?,
        ("index", [_, _]) => "`locate(xs, x)` gives the place of an item",
        ("size", [Type::Array(_) | Type::Set(_)]) => "`len(xs)` gives the number of items",
        ("indices", [Type::Grid(..)]) => "`cells(g)` gives the places of a grid",
        ("join" | "split", [_, Type::Char]) => "the separator is a string, in double quotes",
        ("abs", [Type::Tuple(_)]) => "take the parts one at a time: `abs(p[0]) + abs(p[1])`",
        _ => return None,
    })
}
