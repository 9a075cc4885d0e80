//! A domain as an input format, with its sizes and members worked out for one case.

use std::fmt;

use super::alphabet::{Alphabet, LetterCase};
use super::cursor::Commas;
use crate::check::tree::{self, DomainKind};
use crate::eval::{Domain, Machine};
use crate::problem::{Problem, Result};
use crate::value::{Axis, Enum, Type, Value};

pub(super) struct Form<'p> {
    pub shape: Shape<'p>,
    /// The values that are allowed, unless all of the shape's are.
    pub members: Option<Members<'p>>,
}

pub(super) enum Shape<'p> {
    Int,
    Digit,
    Bool,
    Char(Alphabet),
    Variant(&'p Enum),
    Word,
    Line,
    Tuple(Vec<Form<'p>>),
    Array {
        extent: Extent,
        item: Box<Form<'p>>,
        until: Option<&'p str>,
    },
    Lines {
        item: Box<Form<'p>>,
        until: Option<&'p str>,
    },
    Grid {
        extents: Vec<Extent>,
        item: Box<Form<'p>>,
    },
    Picture {
        rows: Option<usize>,
    },
    /// One of a collection of sets, written as an array.
    Set(Box<Form<'p>>),
}

pub(super) struct Members<'p> {
    ty: &'p Type,
    domain: Domain,
    case: LetterCase,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    pub first: i64,
    /// The number of items, or `None` for as many as there are.
    pub len: Option<usize>,
}

impl<'p> Form<'p> {
    pub(super) fn new(domain: &'p tree::Domain, machine: &mut Machine) -> Result<Self> {
        let boxed = |item, machine: &mut Machine| Self::new(item, machine).map(Box::new);
        let shape = match &domain.kind {
            DomainKind::Any => return Self::of_type(&domain.ty).ok_or_else(|| unreadable(domain)),
            DomainKind::Members(_) => return Self::member_of(domain, machine),
            DomainKind::Digit => Shape::Digit,
            DomainKind::Word => Shape::Word,
            DomainKind::Line => Shape::Line,
            DomainKind::Tuple(parts) => {
                Shape::Tuple(parts.iter().map(|part| Self::new(part, machine)).collect::<Result<_>>()?)
            }
            DomainKind::Array { extent, item, until, .. } => {
                let extent = Extent::new(extent, machine)?;
                Shape::Array { extent, item: boxed(item, machine)?, until: until.as_deref() }
            }
            DomainKind::Lines { item, until } => Shape::Lines { item: boxed(item, machine)?, until: until.as_deref() },
            DomainKind::Grid { extents, item } => {
                let extents: Vec<_> = extents.iter().map(|each| Extent::new(each, machine)).collect::<Result<_>>()?;
                Shape::Grid { extents, item: boxed(item, machine)? }
            }
            DomainKind::Picture { rows } => {
                Shape::Picture { rows: rows.as_ref().map(|rows| machine.size(rows)).transpose()? }
            }
            DomainKind::List { .. } | DomainKind::Set(_) => return Err(unreadable(domain)),
        };
        Ok(shape.into())
    }

    /// The form of any value of a type, if it has one.
    pub(super) fn of_type(ty: &'p Type) -> Option<Self> {
        let array =
            |item| Some(Shape::Array { extent: Extent::default(), item: Self::of_type(item)?.into(), until: None });
        let shape = match ty {
            Type::Int | Type::Unknown(_) => Shape::Int,
            Type::Bool => Shape::Bool,
            Type::Char => Shape::Char(Alphabet::ANY),
            Type::Enum(declared) => Shape::Variant(declared),
            Type::Tuple(parts) => Shape::Tuple(parts.iter().map(Self::of_type).collect::<Option<_>>()?),
            Type::Array(item) if **item == Type::Char => Shape::Word,
            Type::Array(item) => array(item)?,
            Type::Set(item) => Shape::Set(Box::new(array(item)?.into())),
            Type::Grid(item, 2) => {
                Shape::Grid { extents: vec![Extent::default(); 2], item: Self::of_type(item)?.into() }
            }
            Type::Grid(..) | Type::Map(..) | Type::Bag(_) | Type::Handle(_) => return None,
        };
        Some(shape.into())
    }

    fn member_of(written: &'p tree::Domain, machine: &mut Machine) -> Result<Self> {
        let domain = machine.resolve(written)?;
        let (shape, case) = match (Self::of_type(&written.ty).ok_or_else(|| unreadable(written))?.shape, &domain) {
            (Shape::Char(_), Domain::Members(chars)) => {
                (Shape::Char(Alphabet::of(chars)), LetterCase::of(chars.iter().map(|char| char.char())))
            }
            (Shape::Word, Domain::Members(words)) => {
                (Shape::Word, LetterCase::of(words.iter().map(|word| word.text()).collect::<String>().chars()))
            }
            (shape, _) => (shape, LetterCase::Exact),
        };
        Ok(Self { shape, members: Some(Members { ty: &written.ty, domain, case }) })
    }

    /// Gives `value` if the form allows it, or else its letters in the members' case if those are allowed.
    #[inline]
    pub(super) fn admit(&self, value: Value) -> Option<Value> {
        match &self.members {
            Some(members) if !members.domain.contains(&value) => {
                members.case.apply(&value).filter(|recased| members.domain.contains(recased))
            }
            _ => Some(value),
        }
    }

    /// Whether the form reads an int, and allows all between any two that it allows.
    pub(super) fn is_interval(&self) -> bool {
        let is_range = |members: &Members| matches!(members.domain, Domain::Members(Value::Range(..)));
        matches!(self.shape, Shape::Int) && self.members.as_ref().is_none_or(is_range)
    }

    /// The characters that are an item each, for the forms that read one character.
    pub(super) fn alphabet(&self) -> Option<Alphabet> {
        match self.shape {
            Shape::Char(alphabet) => Some(alphabet),
            Shape::Digit => Some(Alphabet::DIGITS),
            _ => None,
        }
    }

    /// What a comma means where this form starts.
    pub(super) fn commas(&self) -> Commas {
        match &self.shape {
            Shape::Char(alphabet) if alphabet.has(b',') => Commas::Literal,
            Shape::Line | Shape::Picture { .. } => Commas::Literal,
            Shape::Tuple(parts) => parts[0].commas(),
            Shape::Array { item, .. } | Shape::Lines { item, .. } | Shape::Grid { item, .. } => item.commas(),
            _ => Commas::Separate,
        }
    }
}

impl<'p> From<Shape<'p>> for Form<'p> {
    fn from(shape: Shape<'p>) -> Self {
        Self { shape, members: None }
    }
}

/// What a message says was expected.
impl fmt::Display for Form<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(Members { domain, ty, .. }) = &self.members {
            return match (domain, &self.shape) {
                (Domain::Members(Value::Range(start, end)), Shape::Int) if start < end => {
                    write!(f, "a whole number from {start} to {}", end - 1)
                }
                (Domain::Members(none), _) if none.is_empty() => write!(f, "a value of a domain that is empty"),
                (_, Shape::Char(_)) => write!(f, "one of the characters {}", domain.describe(ty)),
                _ => write!(f, "one of {}", domain.describe(ty)),
            };
        }
        match &self.shape {
            Shape::Int => write!(f, "a whole number"),
            Shape::Digit => write!(f, "a digit"),
            Shape::Bool => write!(f, "`true`, `false`, `1` or `0`"),
            Shape::Char(_) => write!(f, "a character"),
            Shape::Variant(declared) => write!(f, "one of {}", declared.variants.join(", ")),
            Shape::Word => write!(f, "a word"),
            Shape::Line => write!(f, "a line of text"),
            Shape::Tuple(parts) => write!(f, "{} items", parts.len()),
            Shape::Array { .. } | Shape::Lines { .. } | Shape::Set(_) => write!(f, "an array"),
            Shape::Grid { .. } | Shape::Picture { .. } => write!(f, "rows"),
        }
    }
}

impl Extent {
    fn new(extent: &tree::Extent, machine: &mut Machine) -> Result<Self> {
        machine.extent(extent).map(|(first, len)| Self { first, len })
    }

    /// The indices of this many items.
    pub(super) fn axis(self, len: usize) -> Result<Axis> {
        match self.first.checked_add_unsigned(len as u64) {
            Some(_) => Ok(Axis { first: self.first, len }),
            None => Err(Problem::input(format!("indices from {} would not fit in 64 bits", self.first))),
        }
    }
}

fn unreadable(domain: &tree::Domain) -> Problem {
    Problem::puzzle(format!("a {} can't be read from the input", domain.ty))
        .at(domain.span, "this has no written form")
        .help("read an array, and make the value from it with `let`")
}
