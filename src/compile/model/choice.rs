//! Which move an `Emit` stands for.

use std::sync::Arc;

use crate::compile::ir::Column;
use crate::eval;
use crate::value::Value;

/// A move, with what is known of its arguments beforehand.
#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub move_index: usize,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Debug)]
pub(crate) enum Argument {
    Fixed(Value),
    /// An integer that the running code gives.
    Int,
    /// One of these values, whose position the running code gives.
    Listed(Arc<Column>),
    Unknown,
}

impl Choice {
    /// The whole choice, given what the running code says of its arguments. None if some is unknown.
    pub(crate) fn complete(&self, given: &[i64]) -> Option<eval::Choice> {
        let mut given = given.iter();
        let arguments = self.arguments.iter().map(|argument| match argument {
            Argument::Fixed(value) => Some(value.clone()),
            Argument::Int => Some(Value::Int(*given.next()?)),
            Argument::Listed(values) => {
                Some(values.get(usize::try_from(*given.next()?).ok().filter(|&at| at < values.len())?))
            }
            Argument::Unknown => None,
        });
        Some(eval::Choice { move_index: self.move_index, arguments: arguments.collect::<Option<_>>()? })
    }
}
