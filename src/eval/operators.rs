//! The binary operators, indexing and slicing. Their errors have no span: the caller adds it.

use std::ops::Range;

use crate::builtins::overflow;
use crate::check::tree::Operator;
use crate::limits::Budget;
use crate::problem::{Problem, Result};
use crate::value::{Axis, Set, SetOperation, Type, Value, check_len};

/// An operator on two ints, or `None` where it fails. Comparisons give 0 or 1.
#[inline]
pub(super) fn integer(operator: Operator, left: i64, right: i64) -> Option<i64> {
    match operator {
        Operator::Add => left.checked_add(right),
        Operator::Subtract => left.checked_sub(right),
        Operator::Multiply => left.checked_mul(right),
        Operator::Divide => Some(left.checked_div(right)? - i64::from(left % right != 0 && (left < 0) != (right < 0))),
        Operator::Remainder => {
            let rest = (right != 0).then(|| left.wrapping_rem(right))?;
            Some(if rest != 0 && (rest < 0) != (right < 0) { rest + right } else { rest })
        }
        // Past 64, only an exponent's parity matters: the base is -1, 0 or 1, or the power overflows.
        Operator::Power => left.checked_pow(right.min(64 + right % 2).try_into().ok()?),
        Operator::ShiftLeft => (i128::from(left) << u32::try_from(right.min(64)).ok()?).try_into().ok(),
        Operator::ShiftRight => Some(left >> u32::try_from(right.min(63)).ok()?),
        Operator::BitAnd => Some(left & right),
        Operator::BitOr => Some(left | right),
        Operator::BitXor => Some(left ^ right),
        Operator::Equal => Some((left == right).into()),
        Operator::NotEqual => Some((left != right).into()),
        Operator::Less => Some((left < right).into()),
        Operator::LessOrEqual => Some((left <= right).into()),
        Operator::Greater => Some((left > right).into()),
        Operator::GreaterOrEqual => Some((left >= right).into()),
        _ => unreachable!("{operator:?} is no operator of ints"),
    }
}

/// The error for operands on which `integer` failed.
#[cold]
pub(super) fn integer_failure(operator: Operator, left: i64, right: i64) -> Problem {
    let sign = operator.symbol();
    let fault = |fault: &str, help: &str| Problem::puzzle(format!("{left} {sign} {right} {fault}")).help(help);
    match (operator, right) {
        (Operator::Divide | Operator::Remainder, 0) => fault("divides by zero", "test first that the divisor is not 0"),
        (Operator::Power, ..0) => fault("has a negative exponent", "there are only integers: divide instead"),
        (Operator::ShiftLeft | Operator::ShiftRight, ..0) => fault("shifts by a negative count", "shift the other way"),
        _ => overflow(format_args!("{left} {sign} {right}")),
    }
}

/// Any binary operator. A set or array on the left that has no other owner is changed in place.
pub(crate) fn binary(operator: Operator, mut left: Value, right: &Value, budget: &Budget) -> Result<Value> {
    match (&mut left, set_operation(operator)) {
        (Value::Set(set), Some(operation)) => Set::update(set, operation, right.as_set(), budget)?,
        _ if operator == Operator::Join => {
            let added = right.items(budget)?;
            let (len, item_size) = (left.len().saturating_add(added.len()), added.item_size());
            // A few more items take memory only now and then, which polls notice.
            check_len(len, if added.len() < 1024 { 0 } else { item_size }, budget)?;
            let array = left.array_mut(budget)?;
            array.first = 0;
            array.items.append(&added);
        }
        _ if is_test(operator) => return test(operator, &left, right, budget).map(Value::from),
        _ => return arithmetic(operator, &left, right),
    }
    Ok(left)
}

/// Whether the operator makes a collection of two others.
pub(super) fn combines(operator: Operator) -> bool {
    operator == Operator::Join || set_operation(operator).is_some()
}

fn set_operation(operator: Operator) -> Option<SetOperation> {
    match operator {
        Operator::Union => Some(SetOperation::Union),
        Operator::Intersection => Some(SetOperation::Intersection),
        Operator::Difference => Some(SetOperation::Difference),
        Operator::SymmetricDifference => Some(SetOperation::SymmetricDifference),
        _ => None,
    }
}

#[inline]
pub(super) fn is_test(operator: Operator) -> bool {
    use Operator::{Equal, Greater, GreaterOrEqual, In, Less, LessOrEqual, NotEqual, Subset};
    matches!(operator, Subset | Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual | In)
}

#[inline]
pub(super) fn test(operator: Operator, left: &Value, right: &Value, budget: &Budget) -> Result<bool> {
    match operator {
        Operator::In => Ok(right.contains(left)),
        Operator::Subset => left.as_set().is_subset(right.as_set(), budget),
        _ => Ok(integer(operator, left.cmp(right) as i64, 0) == Some(1)),
    }
}

/// Applies an arithmetic operator to ints, or part by part to tuples.
#[inline]
pub(super) fn arithmetic(operator: Operator, left: &Value, right: &Value) -> Result<Value> {
    let ints = |left, right| integer(operator, left, right).ok_or_else(|| integer_failure(operator, left, right));
    match (left, right) {
        (&Value::Int(left), &Value::Int(right)) => ints(left, right).map(Value::Int),
        (&Value::Pair(a, b), &Value::Pair(c, d)) => Ok(Value::Pair(ints(a, c)?, ints(b, d)?)),
        _ => {
            let part = |value: &Value, index| if value.arity() == 0 { value.clone() } else { value.part(index) };
            let parts =
                (0..left.arity().max(right.arity())).map(|at| arithmetic(operator, &part(left, at), &part(right, at)));
            parts.collect::<Result<smallvec::SmallVec<[Value; 4]>>>().map(Value::tuple)
        }
    }
}

/// An item of an array, grid or map. `ty` is the type of `key`.
#[inline]
pub(super) fn index(collection: &Value, key: &Value, ty: &Type) -> Result<Value> {
    collection.get(key).ok_or_else(|| missing(collection, key, ty))
}

#[cold]
pub(super) fn missing(collection: &Value, key: &Value, ty: &Type) -> Problem {
    let shown = key.quoted(ty);
    match collection {
        Value::Map(_) => {
            Problem::puzzle(format!("the map has no key {shown}")).help("test for the key first, with `in`")
        }
        Value::Grid(grid) => {
            let axes: Vec<String> = grid.axes.iter().map(Axis::to_string).collect();
            Problem::puzzle(format!("index {shown} is outside the grid, whose indices are ({})", axes.join(", ")))
                .help("test it first, with `in cells(…)`")
        }
        _ => Problem::puzzle(format!("index {shown} is outside {}", collection.axis())).help(match key.int() {
            ..0 => {
                "an index never counts from the end: `last(xs)` is the last item. Test it first, with `in indices(…)`"
            }
            _ => "test it first, with `in indices(…)`",
        }),
    }
}

/// The items of an array from its index `start` up to, but not including, `end`.
pub(super) fn slice(array: &Value, start: i64, end: i64) -> Result<Value> {
    let positions = slice_positions(array.axis(), start, end)?;
    Ok(match array.stored_items() {
        Some(items) => items.slice(positions).into(),
        None => Value::range(array.item(positions.start).int(), array.item(positions.end).int()),
    })
}

/// The positions that a slice covers. Like a range, a slice that ends before it starts is empty.
pub(super) fn slice_positions(axis: Axis, start: i64, end: i64) -> Result<Range<usize>> {
    let bounds = axis.first..=axis.end();
    if !bounds.contains(&start) || !bounds.contains(&end) {
        return Err(Problem::puzzle(format!("the slice {start}..{end} reaches outside {axis}"))
            .help("keep both ends within the array, with `min` and `max` or a test"));
    }
    Ok(start.abs_diff(axis.first) as usize..end.max(start).abs_diff(axis.first) as usize)
}
