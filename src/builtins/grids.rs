//! The places of grids and arrays.

use super::Shape::{Array, Cell, Collection, Grid, GridIndex, Int, Set, T};
use super::{Builtin, Call, Shape};
use crate::bitmap::Bitmap;
use crate::problem::{Problem, Result};
use crate::value::{self, Axis, ByteSet, Items, Value, check_len};

const GRID: Shape = Grid(&T);

const RECTANGLE: Builtin = Builtin {
    name: "cells",
    parameters: &[("rows", Int), ("columns", Int)],
    returns: Set(&Cell),
    docs: "The cells of a rectangle. Each side is a length or a range.",
    example: ("cells(2, 5..=6)", "(0, 5) (0, 6) (1, 5) (1, 6)"),
    run: |call| cells(&[side(call, 0)?, side(call, 1)?], call),
};

const FIND: Builtin = Builtin {
    name: "find",
    parameters: &[("grid", GRID), ("x", T)],
    returns: Set(&GridIndex),
    docs: "The places of a grid or array that hold `x`, or any member of `x`.",
    example: ("find(\"a.b#\", \"ab\")", "0 2"),
    run: find,
};

const LOCATE: Builtin = Builtin {
    name: "locate",
    parameters: &[("grid", GRID), ("x", T)],
    returns: GridIndex,
    docs: "The one place of a grid or array that holds `x`, or a member of `x`. There must be exactly one.",
    example: ("locate(\"..S.\", 'S')", "2"),
    run: locate,
};

pub(super) const FAMILY: &[Builtin] = &[
    Builtin {
        name: "cells",
        parameters: &[("grid", GRID)],
        returns: Set(&GridIndex),
        docs: "The places of a grid.",
        example: ("cells(maze)", "(0, 0) (0, 1) (0, 2) (1, 0) (1, 1) (1, 2)"),
        run: |call| cells(&call[0].as_grid().axes, call),
    },
    RECTANGLE,
    Builtin { parameters: &[("rows", Array(&Int)), ("columns", Int)], ..RECTANGLE },
    Builtin { parameters: &[("rows", Int), ("columns", Array(&Int))], ..RECTANGLE },
    Builtin { parameters: &[("rows", Array(&Int)), ("columns", Array(&Int))], ..RECTANGLE },
    Builtin {
        name: "indices",
        parameters: &[("array", Array(&T))],
        returns: Array(&Int),
        docs: "The range of an array's indices. Of an unordered array, its handles.",
        example: ("indices(\"abc\")", "0 1 2"),
        run: |call| Ok(call[0].axis().range()),
    },
    Builtin {
        name: "size",
        parameters: &[("grid", GRID)],
        returns: GridIndex,
        docs: "A grid's length in each dimension.",
        example: ("size(maze)", "(2, 3)"),
        run: |call| Ok(Value::tuple(call[0].as_grid().axes.iter().map(|axis| Value::Int(axis.len as i64)))),
    },
    FIND,
    Builtin { parameters: &[("grid", GRID), ("x", Collection(&T))], ..FIND },
    Builtin { parameters: &[("array", Array(&T)), ("x", T)], returns: Set(&Int), ..FIND },
    Builtin { parameters: &[("array", Array(&T)), ("x", Collection(&T))], returns: Set(&Int), ..FIND },
    LOCATE,
    Builtin { parameters: &[("grid", GRID), ("x", Collection(&T))], ..LOCATE },
    Builtin { parameters: &[("array", Array(&T)), ("x", T)], returns: Int, ..LOCATE },
    Builtin { parameters: &[("array", Array(&T)), ("x", Collection(&T))], returns: Int, ..LOCATE },
];

fn side(call: &Call, argument: usize) -> Result<Axis> {
    let axis = match &call[argument] {
        Value::Int(length) => usize::try_from(*length).ok().map(Axis::from_zero),
        indices => indices.as_axis(),
    };
    axis.ok_or_else(|| {
        Problem::puzzle(format!("{} can't be the side of a rectangle", call.quoted(argument)))
            .help("give a length of 0 or more, or a range")
    })
}

fn cells(axes: &[Axis], call: &Call) -> Result<Value> {
    if let [rows, columns] = *axes {
        return Ok(value::Set::Cells { rows, columns, bits: None }.into());
    }
    let count = axes.iter().map(|axis| axis.len).product();
    check_len(count, axes.len() * size_of::<i32>(), call.budget)?;
    places(axes, 0..count, call)
}

/// The set of the places at some ascending positions of a grid, built as columns to avoid making tuples.
fn places(axes: &[Axis], positions: impl Iterator<Item = usize>, call: &Call) -> Result<Value> {
    let mut columns = vec![Items::default(); axes.len()];
    let (mut place, mut reached) = (vec![0; axes.len()], 0);
    for position in positions {
        let mut carry = position - std::mem::replace(&mut reached, position);
        for ((axis, at), column) in axes.iter().zip(&mut place).zip(&mut columns).rev() {
            *at += std::mem::take(&mut carry);
            if *at >= axis.len {
                call.budget.poll()?;
                (carry, *at) = (*at / axis.len, *at % axis.len);
            }
            column.push(Value::Int(axis.index(*at)));
        }
    }
    Ok(value::Set::Sorted(if columns[0].is_empty() { Items::default() } else { Items::Columns(columns) }).into())
}

/// A search of a grid or array, which is the first argument, for what the second names.
struct Finder<'a> {
    call: &'a Call<'a>,
    /// The wanted items, or `None` if the second argument is itself the only one.
    members: Option<Value>,
    /// The searched items and the wanted ones, for the fast path where items are stored as bytes.
    bytes: Option<(&'a [u8], ByteSet)>,
}

impl<'a> Finder<'a> {
    fn new(call: &'a Call) -> Result<Self> {
        // A type is never its own item, so the one with more levels is the collection of the other.
        let members = match &call[1] {
            _ if call.types[1].levels() != call.types[0].levels() => None,
            range @ Value::Range(..) => Some(range.clone()),
            collection => Some(collection.to_set(call.budget)?),
        };
        let bytes = match (call[0].stored_items(), &members) {
            (Some(Items::Bytes(bytes)), None) => Some((&bytes[..], ByteSet::ascending(call[1].int().try_into().ok()))),
            (Some(Items::Bytes(bytes)), Some(members)) if bytes.len() > 256 => {
                Some((&bytes[..], ByteSet::new(|byte| members.contains(&Value::Int(byte.into())))))
            }
            _ => None,
        };
        check_len(call[0].len(), 0, call.budget)?;
        Ok(Self { call, members, bytes })
    }

    /// The first position from `start` on that holds something wanted.
    fn next(&self, start: usize) -> Option<usize> {
        if let Some((bytes, wanted)) = &self.bytes {
            return wanted.first_inside(&bytes[start..]).map(|position| start + position);
        }
        let is_wanted =
            |item: Value| self.members.as_ref().map_or_else(|| item == self.call[1], |all| all.contains(&item));
        (start..self.call[0].len()).find(|&position| is_wanted(self.call[0].item(position)))
    }

    fn positions(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(self.next(0), |&position| self.next(position + 1))
    }

    fn place(&self, position: usize) -> Value {
        match &self.call[0] {
            Value::Grid(grid) => Axis::cell_at(&grid.axes, position),
            array => Value::Int(array.axis().index(position)),
        }
    }
}

fn find(call: &Call) -> Result<Value> {
    let finder = Finder::new(call)?;
    if let Value::Grid(grid) = &call[0]
        && let [rows, columns] = grid.axes[..]
    {
        call.budget.reserve(rows.len * columns.len.div_ceil(64) * size_of::<u64>())?;
        let mut bits = Bitmap::empty(rows.len, columns.len);
        match &finder.bytes {
            Some((bytes, wanted)) => wanted.mark(bytes, &mut bits),
            None => finder.positions().for_each(|position| bits.set(position / columns.len, position % columns.len)),
        }
        return Ok(value::Set::cells(rows, columns, bits).into());
    }
    match (&call[0], &finder.bytes) {
        (Value::Grid(grid), Some((bytes, wanted))) => {
            let mut bits = Bitmap::empty(1, bytes.len());
            wanted.mark(bytes, &mut bits);
            places(&grid.axes, (0..bytes.len()).filter(|&position| bits.get(0, position)), call)
        }
        (Value::Grid(grid), None) => places(&grid.axes, finder.positions(), call),
        _ => Ok(value::Set::Sorted(finder.positions().map(|position| finder.place(position)).collect()).into()),
    }
}

fn locate(call: &Call) -> Result<Value> {
    let finder = Finder::new(call)?;
    let mut places = finder.positions().map(|position| finder.place(position));
    let wanted = || format!("{}{}", if finder.members.is_some() { "one of " } else { "" }, call.quoted(1));
    let message = match (places.next(), places.next()) {
        (Some(place), None) => return Ok(place),
        (Some(first), Some(second)) => {
            let ty = if first.arity() == 0 { value::Type::Int } else { value::Type::cell(first.arity()) };
            format!("more than one place holds {}: {} and {}", wanted(), first.quoted(&ty), second.quoted(&ty))
        }
        (None, _) => format!("no place holds {}", wanted()),
    };
    Err(Problem::puzzle(message).help("`locate` needs exactly one such place; `find` gives the set of them all"))
}
