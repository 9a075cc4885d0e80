//! The goal test. It is apart from the moves, so that cases that differ only in their goal share those.

use smallvec::SmallVec;

use crate::compile::ir::{Graph, Statement};
use crate::problem::Problem;

pub(crate) enum Goal {
    Never,
    Bits(GoalPattern),
    Compiled(Box<GoalTest>),
    /// The goal runs on the evaluator. The warning says why, if it was to be compiled.
    Evaluated(Option<Problem>),
}

/// For each word of a state: which bits count, and what they must be.
pub(crate) type GoalPattern = SmallVec<[(u64, u64); 2]>;

pub(crate) struct GoalTest {
    pub graph: Graph,
    /// One scope, which emits where the state is a goal.
    pub statements: Vec<Statement>,
}

impl Goal {
    pub(crate) fn can_fail(&self) -> bool {
        match self {
            Self::Never | Self::Bits(_) => false,
            Self::Compiled(compiled) => compiled.statements.iter().any(Statement::can_fail),
            Self::Evaluated(_) => true,
        }
    }
}
