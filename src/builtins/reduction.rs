//! Reduces items to one value, for a collection and a comprehension alike.

use std::ops::ControlFlow;

use super::overflow;
use crate::limits::Budget;
use crate::problem::{Problem, Result};
use crate::value::{Value, check_len};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    All,
    Any,
    Count,
    Sum,
    Min,
    Max,
    First,
}

impl Reduction {
    /// Whether an item can settle the result, so that the rest are not looked at.
    pub fn can_stop_early(self) -> bool {
        matches!(self, Self::All | Self::Any | Self::First)
    }

    /// Reduces a collection, or a bag if it is `unordered`.
    pub fn of(self, collection: &Value, unordered: bool, budget: &Budget) -> Result<Value> {
        let mut accumulator = Accumulator::new(self, unordered);
        let ascends = matches!(collection, Value::Range(..) | Value::Set(_) | Value::Map(_));
        match self {
            Self::Min if ascends => accumulator.best = collection.first(),
            Self::Max if ascends => accumulator.best = collection.last(),
            _ => {
                if !self.can_stop_early() {
                    check_len(collection.len(), 0, budget)?;
                }
                for item in collection.iter().polled(budget) {
                    if accumulator.add(item?)?.is_break() {
                        break;
                    }
                }
            }
        }
        accumulator.finish()
    }
}

pub struct Accumulator {
    reduction: Reduction,
    /// The items come from a bag, so nothing may depend on their order.
    unordered: bool,
    /// The sum so far, or how many items were true (for `all`, false).
    total: i128,
    best: Option<Value>,
}

impl Accumulator {
    pub fn new(reduction: Reduction, unordered: bool) -> Self {
        Self { reduction, unordered, total: 0, best: None }
    }

    /// Takes the next item, and says whether more are wanted.
    #[inline]
    pub fn add(&mut self, item: Value) -> Result<ControlFlow<()>> {
        match self.reduction {
            Reduction::All => self.total += i128::from(!item.is_true()),
            Reduction::Sum if !self.unordered && (self.total as i64).checked_add(item.int()).is_none() => {
                return Err(overflow(format_args!("{} + {}", self.total, item.int())));
            }
            Reduction::Any | Reduction::Count | Reduction::Sum => self.total += i128::from(item.int()),
            Reduction::Min if self.best.as_ref().is_some_and(|best| *best <= item) => {}
            Reduction::Max if self.best.as_ref().is_some_and(|best| *best >= item) => {}
            Reduction::Min | Reduction::Max | Reduction::First => self.best = Some(item),
        }
        let settled = self.reduction.can_stop_early() && !self.unordered && (self.total > 0 || self.best.is_some());
        Ok(if settled { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    pub fn finish(self) -> Result<Value> {
        match self.reduction {
            Reduction::All => Ok((self.total == 0).into()),
            Reduction::Any => Ok((self.total > 0).into()),
            Reduction::Count | Reduction::Sum => {
                self.total.try_into().map(Value::Int).map_err(|_| overflow(format_args!("the sum {}", self.total)))
            }
            Reduction::Min => self.best.ok_or_else(|| of_nothing("min")),
            Reduction::Max => self.best.ok_or_else(|| of_nothing("max")),
            Reduction::First => self.best.ok_or_else(|| of_nothing("first")),
        }
    }
}

pub(super) fn of_nothing(function: &str) -> Problem {
    Problem::puzzle(format!("`{function}` needs at least one item, but there are none"))
        .help("test first that there is an item, with `len` or `any`")
}
