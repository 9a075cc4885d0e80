//! Functions of an enum's variants.

use super::Shape::{ConstantOf, Int, Variant};
use super::{Builtin, Call};
use crate::value::{Enum, Type, Value};

pub(super) const FAMILY: &[Builtin] = &[
    Builtin {
        name: "next",
        parameters: &[("variant", Variant)],
        returns: Variant,
        docs: "The variant after this one. The first comes after the last.",
        example: ("next(left)", "up"),
        run: |call| Ok(turned(call, 1)),
    },
    Builtin {
        name: "prev",
        parameters: &[("variant", Variant)],
        returns: Variant,
        docs: "The variant before this one. The last comes before the first.",
        example: ("prev(up)", "left"),
        run: |call| Ok(turned(call, -1)),
    },
    Builtin {
        name: "index",
        parameters: &[("variant", Variant)],
        returns: Int,
        docs: "The variant's place in its enum, from 0.",
        example: ("index(down)", "2"),
        run: |call| Ok(call[0].clone()),
    },
    Builtin {
        name: "value",
        parameters: &[("variant", Variant)],
        returns: ConstantOf,
        docs: "The variant's constant.",
        example: ("value(down)", "(1, 0)"),
        run: |call| match &declaration(call).constants {
            Some((_, constants)) => Ok(constants[call[0].variant(declaration(call))].clone()),
            None => unreachable!("the checker allows `value` only where there are constants"),
        },
    },
];

fn turned(call: &Call, by: i64) -> Value {
    let declared = declaration(call);
    Value::Int((call[0].variant(declared) as i64 + by).rem_euclid(declared.variants.len() as i64))
}

fn declaration<'a>(call: &Call<'a>) -> &'a Enum {
    match call.types[0] {
        Type::Enum(declared) => declared,
        other => unreachable!("the checker let {other} pass as an enum"),
    }
}
