//! Makes one value of the items of a comprehension, an item at a time.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::machine::Iteration;
use crate::builtins::{of_nothing, overflow};
use crate::check::tree::{Fold, FoldKind};
use crate::limits::{Budget, COLLECTION_ITEMS};
use crate::problem::Result;
use crate::value::{Items, Set, SetOperation, Value, check_len};

const FIRST_ROOM: usize = 1 << 18;

pub(super) struct Reduction {
    kind: FoldKind,
    /// Whether the items come from a bag, so that nothing may depend on their order.
    unordered: bool,
    /// The sum so far, or how many items were true (for `all`, false).
    total: i128,
    best: Option<Value>,
    items: Items,
    /// How many `items` there may be before their size is looked at again.
    room: usize,
    /// The members that a large set had when `items` were last cleared.
    members: Option<Arc<Set>>,
}

/// Whether an item can settle the result, so that the rest are not looked at.
pub(super) fn stops_early(fold: &Fold) -> bool {
    matches!(fold.kind, FoldKind::All | FoldKind::Any | FoldKind::First) && !fold.over_bag
}

impl Reduction {
    pub(super) fn new(fold: &Fold) -> Self {
        let (kind, unordered) = (fold.kind, fold.over_bag);
        Self { kind, unordered, total: 0, best: None, items: Items::default(), room: FIRST_ROOM, members: None }
    }

    /// Takes the next item, and says whether more are wanted.
    #[inline]
    pub(super) fn add(&mut self, item: Value, budget: &Budget) -> Iteration {
        match self.kind {
            FoldKind::Array | FoldKind::Set | FoldKind::Map => {
                self.items.push(item);
                self.make_room(budget)?;
            }
            FoldKind::All => self.total += i128::from(!item.is_true()),
            FoldKind::Sum if !self.unordered && (self.total as i64).checked_add(item.int()).is_none() => {
                return Err(overflow(format_args!("{} + {}", self.total, item.int())));
            }
            FoldKind::Any | FoldKind::Count | FoldKind::Sum => self.total += i128::from(item.int()),
            FoldKind::Min if self.best.as_ref().is_some_and(|best| *best <= item) => {}
            FoldKind::Max if self.best.as_ref().is_some_and(|best| *best >= item) => {}
            FoldKind::Min | FoldKind::Max | FoldKind::First => self.best = Some(item),
        }
        Ok(match self.kind {
            FoldKind::All | FoldKind::Any if self.total > 0 && !self.unordered => ControlFlow::Break(()),
            FoldKind::First => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        })
    }

    pub(super) fn add_all(&mut self, items: &Items, budget: &Budget) -> Iteration {
        if matches!(self.kind, FoldKind::Array | FoldKind::Set | FoldKind::Map) {
            self.items.append(items);
            return self.make_room(budget).map(ControlFlow::Continue);
        }
        for position in 0..items.len() {
            if self.add(items.get(position), budget)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    #[inline]
    fn make_room(&mut self, budget: &Budget) -> Result<()> {
        let len = self.items.len();
        if len > self.room {
            check_len(len, self.items.item_size(), budget)?;
            self.room = match self.kind {
                // Merging drops repeats and packs cells into bits. It waits for as many items as it takes steps.
                FoldKind::Set => match &*self.merged(budget)? {
                    Set::Cells { bits: Some(bits), .. } => bits.words.len().max(FIRST_ROOM),
                    listed => listed.len().max(FIRST_ROOM),
                },
                _ => COLLECTION_ITEMS.min(2 * len),
            };
        }
        Ok(())
    }

    /// Moves `items` into `members`.
    fn merged(&mut self, budget: &Budget) -> Result<Arc<Set>> {
        let fresh = Set::within(std::mem::take(&mut self.items), Some(budget))?;
        match &mut self.members {
            Some(members) => Set::update(members, SetOperation::Union, &fresh, budget).map(|()| members.clone()),
            None => Ok(self.members.insert(Arc::new(fresh)).clone()),
        }
    }

    pub(super) fn finish(mut self, budget: &Budget) -> Result<Value> {
        match self.kind {
            FoldKind::Array => Ok(self.items.into()),
            FoldKind::Set => self.merged(budget).map(Value::Set),
            FoldKind::Map => {
                check_len(self.items.len(), 4 * size_of::<Value>(), budget)?;
                let entries =
                    self.items.iter().polled(budget).map(|entry| entry.map(|pair| (pair.part(0), pair.part(1))));
                entries.collect::<Result<_>>().map(|map| Value::Map(Arc::new(map)))
            }
            FoldKind::All => Ok((self.total == 0).into()),
            FoldKind::Any => Ok((self.total > 0).into()),
            FoldKind::Count | FoldKind::Sum => {
                self.total.try_into().map(Value::Int).map_err(|_| overflow(format_args!("the sum {}", self.total)))
            }
            FoldKind::Min => self.best.ok_or_else(|| of_nothing("min")),
            FoldKind::Max => self.best.ok_or_else(|| of_nothing("max")),
            FoldKind::First => self.best.ok_or_else(|| of_nothing("first")),
        }
    }
}
