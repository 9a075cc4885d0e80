//! Why a shortcut does not apply, in words that say how a puzzle could be reworded for it.

use std::fmt;

use crate::compile::SMALL;
use crate::problem::Grouped;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    Evaluated,
    CanFail,
    Costly,
    NoOperators,
    LargeField(String),
    UnequalCosts,
    Unordered,
    /// A move, and the field of which it keeps too little.
    Forgets(String, String),
    TooManyOperators,
    ManyGoals,
    NoArray,
    NotExchanged(String),
    Repeats(String),
    PartialGoal(String),
    LargeArray(String),
    NoParity,
    NoMovingMembers,
    NoDeadCells(String),
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Evaluated => write!(f, "the moves are not compiled"),
            Self::CanFail => write!(
                f,
                "a move or the goal might fail, which only a forward search would notice; \
                 `require` that indices are in range and divisors not 0 before using them"
            ),
            Self::Costly => write!(f, "a move may cost so much that the total could overflow"),
            Self::NoOperators => write!(
                f,
                "the moves can't be listed as simple cases; avoid loops whose length depends on the state, \
                 and tests or values that combine many parts of it"
            ),
            Self::LargeField(field) => {
                write!(f, "`{field}` can take more than {} values; give it a smaller domain", Grouped(SMALL))
            }
            Self::UnequalCosts => write!(f, "the moves do not all cost the same"),
            Self::Unordered => write!(f, "an `unordered` array has no fixed places; a set of cells has"),
            Self::Forgets(name, field) => {
                write!(f, "`{name}` can't be undone, as it overwrites `{field}` whatever that held")
            }
            Self::TooManyOperators => write!(f, "undoing the moves takes too many cases"),
            Self::ManyGoals => write!(f, "the goals are too many to list; let `goal` fix more of the state"),
            Self::NoArray => write!(f, "no field is an array of distinct values that the moves only exchange"),
            Self::NotExchanged(field) => write!(f, "the moves do more than exchange the items of `{field}`"),
            Self::Repeats(field) => write!(f, "`{field}` does not hold the same distinct values in every start"),
            Self::PartialGoal(field) => write!(f, "the goal does not fix where each item of `{field}` ends up"),
            Self::LargeArray(field) => write!(f, "`{field}` has too many items or values"),
            Self::NoParity => write!(f, "the moves keep no parity"),
            Self::NoMovingMembers => write!(f, "no field is a set whose members move one at a time"),
            Self::NoDeadCells(field) => {
                write!(f, "a member of `{field}` can get from anywhere to where the goal wants it")
            }
        }
    }
}
