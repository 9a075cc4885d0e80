//! Spaces in which goals, or failing moves, end no search.

use crate::problem::Result;
use crate::search::{Shape, Space, Successors};

pub(crate) struct WithoutGoals<'a>(pub &'a dyn Space);

impl Space for WithoutGoals<'_> {
    fn shape(&self) -> &Shape {
        self.0.shape()
    }

    fn expand(&self, states: &[u64], out: &mut Successors) -> Result<usize> {
        self.0.expand(states, out)
    }
}

/// A space in which a state with a failing move has no successors, and is no failure.
pub(crate) struct WithoutFailures<'a>(pub &'a dyn Space);

impl Space for WithoutFailures<'_> {
    fn shape(&self) -> &Shape {
        self.0.shape()
    }

    fn expand(&self, states: &[u64], out: &mut Successors) -> Result<usize> {
        let first = out.len as u32;
        let expanded = self.0.expand(states, out)?;
        if std::mem::take(&mut out.failed) {
            out.ends[expanded - 1] = if expanded > 1 { out.ends[expanded - 2] } else { first };
            out.len = out.ends[expanded - 1] as usize;
        }
        Ok(expanded)
    }

    fn find_goal(&self, states: &[u64]) -> Result<Option<usize>> {
        self.0.find_goal(states)
    }
}
