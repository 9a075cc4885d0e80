//! The form of a template parameter, and bounds on its sizes and scalars.

use crate::compile::ir::Range;
use crate::value::{Type, Value};

#[derive(Clone, Debug)]
pub(crate) enum TemplateShape {
    Scalar(Part),
    Tuple(Vec<TemplateShape>),
    /// A range's start and end.
    Range([Part; 2]),
    Array {
        first: Part,
        len: Part,
        item: Box<TemplateShape>,
    },
    Set(Members),
    /// A map's keys, and a value for each point of their hull.
    Map(Members, Box<TemplateShape>),
    /// The first index and the length of each axis, and the items, as if each axis were as long as it may be.
    Grid {
        axes: Vec<[Part; 2]>,
        items: Part,
    },
}

/// The members of a set, as a flag for each point of their bounding box. Those are the bits of one word if
/// [`is_word`](Self::is_word).
#[derive(Clone, Debug)]
pub(crate) struct Members {
    pub form: Point,
    /// The range of each coordinate.
    pub hull: Vec<Part>,
    pub flags: Part,
}

/// The form of a set's members.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Point {
    Scalar,
    Tuple,
    /// Arrays that all have one length.
    Array,
}

/// One scalar of a value, or that scalar of all its items.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    pub range: Range,
    /// Whether any integer is a value of the scalar's type, so that the range may be wider than what was seen.
    pub(super) is_number: bool,
    /// Where the scalars start in the buffer.
    pub start: usize,
    pub count: usize,
}

impl Part {
    pub(super) const NUMBER: Self = Self { range: Range::EMPTY, is_number: true, start: 0, count: 0 };

    pub(super) fn of(ty: &Type) -> Option<Self> {
        let is_scalar = matches!(ty, Type::Int | Type::Bool | Type::Char | Type::Enum(_));
        is_scalar.then_some(Self { is_number: *ty == Type::Int, ..Self::NUMBER })
    }

    /// The greatest value of a part that is a length.
    pub(crate) fn most(&self) -> usize {
        self.range.high.max(0) as usize
    }
}

impl TemplateShape {
    /// A shape that no value fits yet. None for a type that can't have one. `first` is a value of the type, which
    /// settles what the type leaves open.
    pub(super) fn of(ty: &Type, first: Option<&Value>) -> Option<Self> {
        Some(match ty {
            Type::Tuple(parts) => Self::Tuple(parts.iter().map(|part| Self::of(part, None)).collect::<Option<_>>()?),
            Type::Array(item) if matches!(first, Some(Value::Range(..))) => Self::Range([Part::of(item)?; 2]),
            Type::Array(item) => {
                Self::Array { first: Part::NUMBER, len: Part::NUMBER, item: Self::of(item, None)?.into() }
            }
            Type::Set(member) => Self::Set(Members::of(member, first)?),
            Type::Map(key, value) => Self::Map(Members::of(key, first)?, Self::of(value, None)?.into()),
            Type::Grid(item, dimensions) => {
                Self::Grid { axes: vec![[Part::NUMBER; 2]; *dimensions], items: Part::of(item)? }
            }
            _ => Self::Scalar(Part::of(ty)?),
        })
    }
}

impl Members {
    pub(super) fn of(member: &Type, collection: Option<&Value>) -> Option<Self> {
        let (form, hull) = match member {
            Type::Tuple(parts) => (Point::Tuple, parts.iter().map(Part::of).collect::<Option<_>>()?),
            Type::Array(item) => (Point::Array, vec![Part::of(item)?; collection?.iter().next()?.len()]),
            _ => (Point::Scalar, vec![Part::of(member)?]),
        };
        Some(Self { form, hull, flags: Part::NUMBER })
    }

    /// Whether the members are so few scalars that a word has a bit for each.
    pub(crate) fn is_word(&self) -> bool {
        self.form == Point::Scalar && self.hull[0].range.len() < 64
    }

    /// Visits each coordinate of a member with its axis. None if it has too few or too many.
    #[inline]
    pub(super) fn each_coordinate(
        &self,
        member: &Value,
        mut visit: impl FnMut(usize, i64) -> Option<()>,
    ) -> Option<()> {
        match *member {
            Value::Int(scalar) => visit(0, scalar),
            Value::Pair(row, column) => visit(0, row).and_then(|()| visit(1, column)),
            Value::Tuple(ref parts) => parts.iter().enumerate().try_for_each(|(axis, part)| visit(axis, part.int())),
            _ if member.len() != self.hull.len() => None,
            _ => member.iter().enumerate().try_for_each(|(axis, item)| visit(axis, item.int())),
        }
    }
}
