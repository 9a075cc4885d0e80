//! What a solver is asked about.

use super::{Method, Phases, Plan, Stats};
use crate::eval::{Case, Machine, State};
use crate::limits::Budget;
use crate::problem::Result;

/// One case, and the terms on which to search it.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub case: &'a Case<'a>,
    /// Search from this state, and not from the puzzle's starts.
    pub from: Option<&'a State>,
    pub plan: &'a Plan,
    pub budget: &'a Budget,
    /// The time that it took to get this far.
    pub spent: Phases,
}

impl<'a> Job<'a> {
    /// Counted from 1.
    pub(crate) fn number(&self) -> usize {
        self.case.constants.case as usize
    }

    pub(crate) fn machine(&self) -> Machine<'a> {
        self.case.machine(self.budget)
    }

    /// Visits the starts in written order, until `visit` fails.
    pub(crate) fn each_start(&self, mut visit: impl FnMut(&State) -> Result<()>) -> Result<()> {
        if let Some(state) = self.from {
            return visit(state);
        }
        let mut visited = Ok(());
        self.machine().each_start(self.case, |start| {
            if visited.is_ok() {
                visited = visit(start);
            }
        })?;
        visited
    }

    pub(super) fn starts(&self) -> Result<Vec<State>> {
        match self.from {
            Some(state) => Ok(vec![state.clone()]),
            None => self.machine().starts(self.case),
        }
    }

    /// Up to `most` of the starts, and the number of all of them.
    pub(crate) fn first_starts(&self, most: usize) -> Result<(Vec<State>, u64)> {
        let (mut starts, mut count) = (Vec::new(), 0);
        self.each_start(|start| {
            starts.extend((starts.len() < most).then(|| start.clone()));
            count += 1;
            Ok(())
        })?;
        Ok((starts, count))
    }

    /// The stats of a plain forward search, which a method that applies then corrects.
    pub(super) fn blank_stats(&self) -> Stats {
        let gave_way = match self.plan.method {
            Method::Auto | Method::Bfs => None,
            Method::Bidirectional | Method::Guided => {
                Some("counting, exploring and walks on a large grid only go forward")
            }
            Method::Reference => Some("it only solves a case from its starts"),
        };
        let gave_way = gave_way.map(|reason| format!("{} gave way: {reason}", self.plan.method.name()));
        Stats { method: Method::Bfs.name(), gave_way, threads: 1, seconds: self.spent, ..Stats::default() }
    }
}
