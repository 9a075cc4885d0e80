//! Functions of integers.

use super::Shape::{Int, T};
use super::{Builtin, Call};
use crate::problem::{Problem, Result};
use crate::value::Value;

pub(super) const FAMILY: &[Builtin] = &[
    Builtin {
        name: "abs",
        parameters: &[("n", Int)],
        returns: Int,
        docs: "The number without its sign.",
        example: ("abs(-3)", "3"),
        run: |call| checked_int("abs", call, call[0].int().unsigned_abs().into()),
    },
    Builtin {
        name: "sign",
        parameters: &[("n", Int)],
        returns: Int,
        docs: "-1, 0 or 1, as the number is negative, zero or positive.",
        example: ("sign(-3)", "-1"),
        run: |call| Ok(Value::Int(call[0].int().signum())),
    },
    Builtin {
        name: "gcd",
        parameters: &[("a", Int), ("b", Int)],
        returns: Int,
        docs: "The greatest common divisor, which is never negative.",
        example: ("gcd(12, 18)", "6"),
        run: |call| checked_int("gcd", call, gcd(call).into()),
    },
    Builtin {
        name: "lcm",
        parameters: &[("a", Int), ("b", Int)],
        returns: Int,
        docs: "The least common multiple, which is never negative.",
        example: ("lcm(4, 6)", "12"),
        run: |call| {
            let [a, b] = [0, 1].map(|argument| call[argument].int().unsigned_abs());
            checked_int("lcm", call, u128::from(a / gcd(call).max(1)) * u128::from(b))
        },
    },
    Builtin {
        name: "min",
        parameters: &[("a", T), ("b", T)],
        returns: T,
        docs: "The lesser of two values.",
        example: ("min(2, 1)", "1"),
        run: |call| Ok((&call[0]).min(&call[1]).clone()),
    },
    Builtin {
        name: "max",
        parameters: &[("a", T), ("b", T)],
        returns: T,
        docs: "The greater of two values.",
        example: ("max(2, 1)", "2"),
        run: |call| Ok((&call[1]).max(&call[0]).clone()),
    },
];

/// The failure of a computation whose result needs more than 64 bits.
#[cold]
pub(crate) fn overflow(computation: std::fmt::Arguments) -> Problem {
    Problem::puzzle(format!("{computation} overflows: it does not fit in a 64-bit integer"))
        .help("keep the numbers smaller, with a `require` before this or a domain for the field that grows")
}

fn gcd(call: &Call) -> u64 {
    let (mut a, mut b) = (call[0].int().unsigned_abs(), call[1].int().unsigned_abs());
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

fn checked_int(function: &str, call: &Call, result: u128) -> Result<Value> {
    result.try_into().map(Value::Int).map_err(|_| {
        let arguments: Vec<String> = (0..call.arguments.len()).map(|argument| call.quoted(argument)).collect();
        overflow(format_args!("{function}({})", arguments.join(", ")))
    })
}
