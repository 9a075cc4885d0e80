//! The task that a search is given, and the trait that every algorithm implements.

use super::job::Job;
use super::{Heuristic, Options, Routes, Space, Stats};
use crate::limits::Budget;
use crate::problem::Result;

/// A shortest-path problem. While a search is paused it may gain a backward side, or lose dead states.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub forward: &'a dyn Space,
    pub starts: &'a [u64],
    pub backward: Option<Backward<'a>>,
    /// A search that uses the heuristics must start again when they change.
    pub heuristics: &'a [&'a dyn Heuristic],
    pub options: Options,
    pub budget: &'a Budget,
}

#[derive(Clone, Copy)]
pub(crate) struct Backward<'a> {
    /// The reverse of the forward space: a state's successors here are just its predecessors there.
    pub space: &'a dyn Space,
    /// The goals to search back from, which must include every goal that can be reached.
    pub goals: &'a [u64],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    /// The search has done the work that it was given, and can go on.
    Paused,
    /// The nearest goal costs this much.
    Goal(u64),
    /// A move fails in a state that is no farther than any goal. Only a search for routes tells a tie from a failure.
    Failure,
    /// No goal can be reached.
    Exhausted,
}

/// A search that can be paused. It keeps its buffers from one task to the next.
pub(crate) trait Search: Send {
    fn start(&mut self, task: &Task) -> Result<()>;

    /// Searches until it ends, or has made about `work` more successors. After an error, call `start` again.
    fn run(&mut self, task: &Task, work: u64) -> Result<Status>;

    /// No solution costs less than this.
    fn lower_bound(&self) -> u64;

    fn stats(&self) -> Stats;

    /// The routes to the goals or failures at which the search ended, if the task wanted routes. Ask only once.
    fn routes(&mut self, task: &Task) -> Result<&mut dyn Routes>;
}

impl<'a> Task<'a> {
    pub(crate) fn new(forward: &'a dyn Space, starts: &'a [u64], options: Options, budget: &'a Budget) -> Self {
        Self { forward, starts, backward: None, heuristics: &[], options, budget }
    }

    pub(super) fn job(&self) -> Job<'a> {
        Job::new(self.forward, self.options, self.budget)
    }
}
