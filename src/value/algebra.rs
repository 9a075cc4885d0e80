//! Union, intersection and difference of sets, in time that follows the smaller side where it can.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::sync::Arc;

use super::set::{LARGE, place, rasterise};
use super::{Axis, Items, Set, Value, check_len};
use crate::bitmap::Bitmap;
use crate::limits::{Budget, SET_CELLS};
use crate::problem::{Problem, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SetOperation {
    Union,
    Intersection,
    Difference,
    SymmetricDifference,
}

impl SetOperation {
    fn on_words(self, left: u64, right: u64) -> u64 {
        match self {
            Self::Union => left | right,
            Self::Intersection => left & right,
            Self::Difference => left & !right,
            Self::SymmetricDifference => left ^ right,
        }
    }

    fn keeps(self, in_left: bool, in_right: bool) -> bool {
        self.on_words(in_left.into(), in_right.into()) == 1
    }
}

impl Set {
    /// Replaces `set` by the result, in place if it has one owner and `other` is a few members.
    pub(crate) fn update(set: &mut Arc<Set>, operation: SetOperation, other: &Set, budget: &Budget) -> Result<()> {
        match other {
            Self::Sorted(few) if operation != SetOperation::Intersection && set.takes_one_by_one(few) => {
                let set = Arc::make_mut(set);
                for member in few.iter() {
                    let present = set.contains(&member);
                    if present != operation.keeps(present, true) {
                        set.toggle(member);
                    }
                }
            }
            _ => *set = Arc::new(set.combined(operation, other, budget)?),
        }
        Ok(())
    }

    fn takes_one_by_one(&self, members: &Items) -> bool {
        match self {
            Self::Sorted(items) => members.len() <= 16.max(items.len() / 64),
            Self::Cells { rows, columns, bits } => {
                bits.is_some() && members.iter().all(|cell| place(&cell, *rows, *columns).is_some())
            }
            Self::Tree(_) => true,
        }
    }

    fn toggle(&mut self, member: Value) {
        match self {
            Self::Sorted(items) => match items.search(&member) {
                Ok(position) if items.len() - position < LARGE => items.remove(position),
                Err(position) if items.len() - position < LARGE => items.insert(position, member),
                _ => {
                    *self = Self::Tree(items.iter().collect());
                    self.toggle(member);
                }
            },
            Self::Cells { rows, columns, bits } => {
                if let (Some(bits), Some((row, column))) = (bits, place(&member, *rows, *columns)) {
                    let bits = Arc::make_mut(bits);
                    if bits.get(row, column) { bits.clear(row, column) } else { bits.set(row, column) }
                }
            }
            Self::Tree(members) => {
                if !members.remove(&member) {
                    members.insert(member);
                }
            }
        }
    }

    fn combined(&self, operation: SetOperation, other: &Set, budget: &Budget) -> Result<Set> {
        let filtered = |listed: &Set, other: &Set, wanted: bool| {
            let is_dropped =
                |member: &Result<Value>| member.as_ref().is_ok_and(|member| other.contains(member) != wanted);
            listed.iter().polled(budget).filter(|member| !is_dropped(member)).collect::<Result<_>>().map(Self::Sorted)
        };
        let is_listed = |set: &Set| !matches!(set, Self::Cells { .. });
        let is_shorter = |set: &Set, than: &Set| is_listed(set) && (!is_listed(than) || set.len() <= than.len());
        match operation {
            SetOperation::Intersection if is_shorter(self, other) => return filtered(self, other, true),
            SetOperation::Intersection if is_listed(other) => return filtered(other, self, true),
            SetOperation::Difference if is_listed(self) => return filtered(self, other, false),
            _ if is_listed(self) && is_listed(other) => return self.merged(operation, other, budget),
            _ => {}
        }
        let Some((rows, columns)) = self.result_rectangle(operation, other) else {
            return self.merged(operation, other, budget);
        };
        let mut bits = self.mask(rows, columns, budget)?.into_owned();
        bits.combine(&*other.mask(rows, columns, budget)?, |left, right| operation.on_words(left, right));
        Ok(Self::cells(rows, columns, bits))
    }

    /// A rectangle that holds the result of an operation on sets of cells, unless it would be mostly empty.
    fn result_rectangle(&self, operation: SetOperation, other: &Set) -> Option<(Axis, Axis)> {
        let area = |(rows, columns): (Axis, Axis)| rows.len.saturating_mul(columns.len);
        if operation == SetOperation::Difference {
            return self.rectangle();
        }
        let (ours, theirs) = match (self.rectangle(), other.rectangle()) {
            (Some(ours), Some(theirs)) => (ours, theirs),
            (ours, _) if other.iter().next().is_none() => return ours,
            (_, theirs) => return theirs.filter(|_| self.iter().next().is_none()),
        };
        if operation == SetOperation::Intersection {
            return Some(std::cmp::min_by_key(ours, theirs, |&rectangle| area(rectangle)));
        }
        let room = |set: &Set, rectangle| if let Self::Cells { .. } = set { area(rectangle) } else { set.len() };
        let hull = (ours.0.hull(theirs.0), ours.1.hull(theirs.1));
        (area(hull) / 16 <= room(self, ours).saturating_add(room(other, theirs))).then_some(hull)
    }

    /// A bitmap of the cells of a rectangle that are members of the set.
    pub(crate) fn mask(&self, rows: Axis, columns: Axis, budget: &Budget) -> Result<Cow<'_, Bitmap>> {
        if rows.len.saturating_mul(columns.len.max(64)) > SET_CELLS {
            let size = format!("{} by {}", rows.len, columns.len);
            let message = format!("a set of cells with gaps spans {size}, and the limit is {SET_CELLS} cells");
            let help = "keep the whole rectangle, and rule out the gaps with `require` or `always`";
            return Err(Problem::limit(message).help(help));
        }
        budget.reserve(rows.len * columns.len.div_ceil(64) * size_of::<u64>())?;
        let Self::Cells { rows: down, columns: across, bits } = self else {
            return Ok(Cow::Owned(rasterise(self.iter(), rows, columns)));
        };
        let overlap = |a: Axis, b: Axis| Axis::between(a.first.max(b.first), a.end().min(b.end()));
        let shared = (overlap(rows, *down), overlap(columns, *across));
        let window = |bits: &Bitmap, (down, across): (Axis, Axis)| {
            bits.window((rows.first - down.first, columns.first - across.first), rows.len, columns.len)
        };
        Ok(match bits {
            Some(bits) if (rows, columns) == (*down, *across) => Cow::Borrowed(bits),
            _ if shared.0.len == 0 || shared.1.len == 0 => Cow::Owned(Bitmap::empty(rows.len, columns.len)),
            Some(bits) => Cow::Owned(window(bits, (*down, *across))),
            None if shared == (rows, columns) => Cow::Owned(Bitmap::full(rows.len, columns.len)),
            None => Cow::Owned(window(&Bitmap::full(shared.0.len, shared.1.len), shared)),
        })
    }

    fn merged(&self, operation: SetOperation, other: &Set, budget: &Budget) -> Result<Set> {
        check_len(self.len().saturating_add(other.len()), size_of::<i64>(), budget)?;
        let (mut ours, mut theirs) = (self.iter().peekable(), other.iter().peekable());
        let mut members = Items::default();
        for round in 1usize.. {
            let order = match (ours.peek(), theirs.peek()) {
                (Some(left), Some(right)) => left.cmp(right),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (None, None) => break,
            };
            let member = ours.next_if(|_| order.is_le()).or(theirs.next_if(|_| order.is_ge()));
            members.extend(member.filter(|_| operation.keeps(order.is_le(), order.is_ge())));
            if round.is_multiple_of(4096) {
                budget.poll()?;
            }
        }
        Ok(Self::Sorted(members))
    }

    pub(crate) fn is_subset(&self, other: &Set, budget: &Budget) -> Result<bool> {
        match (self, other) {
            (Self::Cells { bits: None, .. }, Self::Cells { bits: None, .. }) => {
                Ok(self.iter().take(1).chain(self.last()).all(|corner| other.contains(&corner)))
            }
            (Self::Cells { rows, columns, bits: Some(bits) }, Self::Cells { .. }) => {
                let allowed = other.mask(*rows, *columns, budget)?;
                Ok(bits.words.iter().zip(&allowed.words).all(|(ours, theirs)| ours & !theirs == 0))
            }
            _ => Ok(self.iter().all(|member| other.contains(&member))),
        }
    }
}
