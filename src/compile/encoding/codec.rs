//! A domain, as the variables that hold its values.

use std::sync::Arc;

use super::guess::{Guess, Guesses};
use super::layout::{Layout, Variable, width_of};
use crate::check::tree::FieldId;
use crate::compile::ir::{Column, Range};
use crate::eval::Domain;
use crate::limits::Budget;
use crate::problem::Result;
use crate::value::{Axis, Set, Type, Value};

/// The most members of a set that gets a bit for each.
pub(crate) const MOST_MEMBERS: usize = 1 << 14;

/// The codes that an interned value may have.
const INTERNED: u64 = 1 << 40;

/// How the values of one domain are written as codes. A `guess` marks values that no domain bounds: the codec then
/// covers only those that the moves were found to make.
#[derive(Debug)]
pub(crate) enum Codec {
    /// A scalar, counted from the start of its range.
    Span {
        range: Range,
        guess: Option<usize>,
    },
    /// A value, by its position in a list.
    Listed {
        members: Arc<Column>,
        guess: Option<usize>,
    },
    /// A cell of a large set, numbered row after row in its rectangle, so that a step is an addition.
    Cell {
        rows: Axis,
        columns: Axis,
        set: Value,
    },
    Tuple(Vec<Codec>),
    Array {
        axes: Vec<Axis>,
        is_grid: bool,
        count: usize,
        item: Box<Codec>,
    },
    /// A list's length, then its slots with the unused ones zeroed: all in one variable, if `packed`.
    List {
        most: usize,
        item: Arc<Codec>,
        packed: bool,
    },
    /// A bit for each member, 64 to a variable.
    Set {
        members: Arc<Column>,
        guess: Option<usize>,
    },
    /// A value, by the order in which the search met it.
    Interned,
}

/// A codec, and the number of its first variable.
pub(crate) type Placed<'a> = (&'a Codec, usize);

impl Codec {
    /// The value whose code is 0.
    pub(crate) fn origin(range: Range) -> i64 {
        if range.len() > 1 << 63 { 0 } else { range.low }
    }

    /// How many codes there are, if the codec is one plain variable.
    pub(crate) fn values(&self) -> Option<u64> {
        match self {
            Self::Span { range, .. } => Some(if range.len() > 1 << 63 { u64::MAX } else { range.len() }),
            Self::Listed { members, .. } => Some(members.len() as u64),
            Self::Cell { rows, columns, .. } => Some((rows.len * columns.len) as u64),
            _ => None,
        }
    }

    pub(crate) fn guess(&self) -> Option<usize> {
        match self {
            Self::Span { guess, .. } | Self::Listed { guess, .. } | Self::Set { guess, .. } => *guess,
            _ => None,
        }
    }

    /// The codec of an array's items.
    pub(crate) fn item(&self) -> Option<&Codec> {
        if let Self::Array { item, .. } = self { Some(item) } else { None }
    }

    /// Whether the codec's domain has no value.
    fn is_empty(&self) -> bool {
        match self {
            Self::Tuple(parts) => parts.iter().any(Self::is_empty),
            Self::Array { count, item, .. } => *count > 0 && item.is_empty(),
            _ => self.values() == Some(0),
        }
    }

    /// Whether native code can't decode the codec's values: they are interned or too large, or there are none.
    pub(crate) fn is_opaque(&self) -> bool {
        match self {
            Self::Interned => true,
            Self::Array { count: 0, .. } | Self::List { most: 0, .. } => false,
            Self::Tuple(parts) => parts.iter().any(Self::is_opaque),
            Self::Array { item, count, .. } => item.is_opaque() || count * item.variables() > MOST_MEMBERS,
            Self::List { item, most, .. } => item.is_opaque() || most * item.variables() > MOST_MEMBERS,
            _ => self.is_empty(),
        }
    }

    pub(crate) fn variables(&self) -> usize {
        match self {
            Self::Tuple(parts) => parts.iter().map(Self::variables).sum(),
            Self::Array { count, item, .. } => count * item.variables(),
            Self::List { packed: true, .. } => 2,
            Self::List { most, item, .. } => 1 + most * item.variables(),
            Self::Set { members, .. } => members.len().div_ceil(64),
            _ => 1,
        }
    }

    pub(crate) fn bits(&self) -> usize {
        match self {
            Self::Tuple(parts) => parts.iter().map(Self::bits).sum(),
            Self::Array { count, item, .. } => count * item.bits(),
            Self::List { most, item, .. } => width_of(*most as u64 + 1) + most * item.bits(),
            Self::Set { members, .. } => members.len(),
            _ => width_of(self.values().unwrap_or(INTERNED)),
        }
    }

    /// Each of some codecs that lie side by side, with its first variable.
    pub(crate) fn placed(codecs: &[Codec], first: usize) -> impl Iterator<Item = Placed<'_>> {
        codecs.iter().scan(first, |next, codec| Some((codec, std::mem::replace(next, *next + codec.variables()))))
    }

    pub(super) fn lay_out(&self, layout: &mut Layout) {
        match self {
            Self::Tuple(parts) => parts.iter().for_each(|part| part.lay_out(layout)),
            Self::Array { count, item, .. } => (0..*count).for_each(|_| item.lay_out(layout)),
            Self::List { most, item, packed } => {
                layout.push(*most as u64 + 1, false);
                if *packed {
                    layout.push(Range::of_bits(most * item.bits()).len(), false);
                } else {
                    (0..*most).for_each(|_| item.lay_out(layout));
                }
            }
            Self::Set { members, .. } => {
                Variable::runs(0..members.len()).for_each(|run| layout.push(run.values, true));
            }
            _ => layout.push(self.values().unwrap_or(INTERNED), false),
        }
    }
}

pub(super) struct Builder<'a> {
    pub guesses: Option<&'a mut Guesses>,
    pub field: FieldId,
    /// The way from the field to the part in hand: which part of each tuple, and `None` for the items of an array.
    pub path: Vec<Option<usize>>,
    /// Cells are listed if there are so few that functions of them get tables.
    pub most_tabled: u64,
    pub budget: &'a Budget,
}

impl Builder<'_> {
    pub(super) fn codec(&mut self, domain: &Domain) -> Result<Codec> {
        Ok(match domain {
            Domain::Any(ty) => self.unbounded(ty)?,
            Domain::Members(members) => self.members(members, domain)?,
            Domain::Tuple(parts) => {
                let parts = parts.iter().enumerate().map(|(at, part)| self.inner(Some(at), part));
                Codec::Tuple(parts.collect::<Result<_>>()?)
            }
            Domain::Array { axis, item, .. } => self.array(vec![*axis], false, item)?,
            Domain::Grid { axes, item } => self.array(axes.clone(), true, item)?,
            Domain::List { most, item } => {
                let item = self.inner(None, item)?;
                // A list of an empty domain is empty in every state, so it has no slot whose code would be no value.
                let most = if item.is_empty() { 0 } else { *most };
                let packed = item.values().is_some_and(|values| values > 1) && (1..64).contains(&(most * item.bits()));
                Codec::List { most, packed, item: item.into() }
            }
            Domain::Set(item) => match all_values(item) {
                Some(members) => Codec::Set { members: self.listed(members, item)?, guess: None },
                None => Codec::Interned,
            },
        })
    }

    fn array(&mut self, axes: Vec<Axis>, is_grid: bool, item: &Domain) -> Result<Codec> {
        let count = axes.iter().map(|axis| axis.len).product();
        Ok(Codec::Array { axes, is_grid, count, item: self.inner(None, item)?.into() })
    }

    fn inner(&mut self, step: Option<usize>, domain: &Domain) -> Result<Codec> {
        self.path.push(step);
        let codec = self.codec(domain);
        self.path.pop();
        codec
    }

    fn listed(&self, mut members: Vec<Value>, domain: &Domain) -> Result<Arc<Column>> {
        members.iter_mut().try_for_each(|member| domain.reindex(member, self.budget))?;
        Ok(Column::of(&Set::Sorted(members.into_iter().collect()).into()))
    }

    fn members(&mut self, members: &Value, domain: &Domain) -> Result<Codec> {
        if let (Some(Value::Int(low)), Some(Value::Int(high))) = (members.first(), members.last())
            && Range::new(low, high).len() == members.len() as u64
        {
            return Ok(Codec::Span { range: Range::new(low, high), guess: None });
        }
        if let Value::Set(set) = members
            && let Set::Cells { rows, columns, .. } = **set
            && let Some(area) = rows.len.checked_mul(columns.len).filter(|&area| area < 1 << 62)
            && area as u64 > self.most_tabled
            && members.len() as u64 > self.most_tabled.min(area as u64 / 8)
        {
            return Ok(Codec::Cell { rows, columns, set: members.clone() });
        }
        if members.len() > 1 << 26 {
            return Ok(Codec::Interned);
        }
        let members =
            if members.has_flat_items() { Column::of(members) } else { self.listed(members.iter().collect(), domain)? };
        Ok(Codec::Listed { members, guess: None })
    }

    fn unbounded(&mut self, ty: &Type) -> Result<Codec> {
        let whole = match ty {
            Type::Int => Range::FULL,
            Type::Char => Range::new(0, char::MAX as i64),
            Type::Bool => return Ok(Codec::Span { range: Range::BOOL, guess: None }),
            Type::Enum(declared) => {
                return Ok(Codec::Span { range: Range::starting(0, declared.variants.len()), guess: None });
            }
            Type::Tuple(parts) => return self.codec(&Domain::Tuple(parts.iter().cloned().map(Domain::Any).collect())),
            Type::Set(_) => Range::EMPTY,
            _ => return Ok(Codec::Interned),
        };
        let Some(guesses) = &mut self.guesses else {
            return Ok(if whole.is_empty() { Codec::Interned } else { Codec::Span { range: whole, guess: None } });
        };
        let (number, guess) = guesses.of(self.field, &self.path, whole);
        Ok(match guess {
            Guess::Range(range) => Codec::Span { range: *range, guess: Some(number) },
            Guess::Scalars(values) => Codec::Listed { members: Column::of(values), guess: Some(number) },
            Guess::Members(members) if members.len() <= MOST_MEMBERS => {
                Codec::Set { members: Column::of(members), guess: Some(number) }
            }
            Guess::Members(_) | Guess::Hopeless => Codec::Interned,
        })
    }
}

/// Every value of a domain, ascending, unless there are too many for a bit each.
fn all_values(domain: &Domain) -> Option<Vec<Value>> {
    let product = |lists: Vec<Vec<Value>>| {
        lists.iter().try_fold(vec![vec![]], |rows: Vec<Vec<Value>>, list| {
            let longer =
                rows.iter().flat_map(|row| list.iter().map(|value| [&row[..], std::slice::from_ref(value)].concat()));
            (rows.len() * list.len() <= MOST_MEMBERS && lists.len() <= 64).then(|| longer.collect())
        })
    };
    match domain {
        Domain::Members(members) => (members.len() <= MOST_MEMBERS).then(|| members.iter().collect()),
        Domain::Any(Type::Bool) => Some(vec![false.into(), true.into()]),
        Domain::Any(Type::Enum(declared)) => Some((0..declared.variants.len() as i64).map(Value::Int).collect()),
        Domain::Tuple(parts) => {
            Some(product(parts.iter().map(all_values).collect::<Option<_>>()?)?.into_iter().map(Value::tuple).collect())
        }
        Domain::Array { axis, item, .. } if axis.len <= 64 => {
            Some(product(vec![all_values(item)?; axis.len])?.into_iter().map(Value::array).collect())
        }
        _ => None,
    }
}
