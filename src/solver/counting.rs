//! Counts and lists the cheapest solutions, however many moves each has.

use std::ops::ControlFlow::{self, Continue};

use super::context::Context;
use super::walk::try_moves;
use super::{Job, Searched, Solver};
use crate::eval::{Choice, Outcome, State};
use crate::limits::SEARCHING;
use crate::problem::Result;
use crate::search::{Count, Routes, Want};

/// A state on a cheapest route, and how it was reached.
struct Branch {
    /// `None` for a start.
    choice: Option<Choice>,
    state: State,
    cost: u64,
    moves: usize,
}

impl Solver {
    pub(crate) fn count(&mut self, job: &Job) -> Result<Searched<Count>> {
        self.count_and(job, |_, _| Ok(()))
    }

    /// Visits the cost and the labels of each cheapest solution, in written order, unless they are infinite.
    pub(crate) fn all(
        &mut self,
        job: &Job,
        mut visit: impl FnMut(u64, &[String]) -> Result<ControlFlow<()>>,
    ) -> Result<Searched<Count>> {
        self.count_and(job, |context, routes| list(context, routes, &mut visit))
    }

    /// Calls `then` if there are solutions, and not infinitely many.
    fn count_and(
        &mut self,
        job: &Job,
        mut then: impl FnMut(Context, &mut dyn Routes) -> Result<()>,
    ) -> Result<Searched<Count>> {
        let ((cost, found), stats) = self.ask(job, SEARCHING, |session| {
            let (want, context) = (Want::CheapestRoutes, session.context);
            let Some(cost) = session.find(want)? else { return Ok((None, Count::Finite(0u8.into()))) };
            let routes = session.routes(want)?;
            job.budget.enter("counting the solutions");
            let count = routes.count(&context.task(context.table, want))?;
            if count != Count::Infinite {
                then(context, routes)?;
            }
            Ok((Some(cost), count))
        })?;
        Ok(Searched { cost, found, stats })
    }
}

/// Lists the solutions depth first. Every branch entered leads to one, so the work between two is one route's.
fn list(
    Context { job, table, .. }: Context,
    routes: &mut dyn Routes,
    mut visit: impl FnMut(u64, &[String]) -> Result<ControlFlow<()>>,
) -> Result<()> {
    job.budget.enter("listing the solutions");
    let mut is_cheapest = |state: &State, cost| routes.is_cheapest(&table.encode(state)?, cost, job.budget);

    // The next branch to enter is last.
    let mut pending = Vec::new();
    job.each_start(|state| {
        pending.extend(is_cheapest(state, 0)?.then(|| Branch {
            choice: None,
            state: state.clone(),
            cost: 0,
            moves: 0,
        }));
        Ok(())
    })?;
    pending.reverse();

    let (mut machine, mut states, mut labels) = (job.machine(), Vec::<State>::new(), Vec::new());
    while let Some(Branch { choice, state, cost, moves }) = pending.pop() {
        job.budget.poll()?;
        states.truncate(moves);
        labels.truncate(moves.saturating_sub(1));
        if let Some((choice, before)) = choice.zip(states.last()) {
            labels.push(machine.label(before, choice.move_index, &choice.arguments)?);
        }
        if machine.is_goal(&state)? {
            if visit(cost, &labels)?.is_break() {
                break;
            }
            continue;
        }
        let siblings = pending.len();
        try_moves::<()>(&mut machine, &state, |choice, outcome| {
            if let Outcome::Taken { state, cost: price, .. } = outcome
                && let cost = cost.saturating_add(price)
                && is_cheapest(state, cost)?
            {
                pending.push(Branch { choice: Some(choice.to_owned()), state: state.clone(), cost, moves: moves + 1 });
            }
            Ok(Continue(()))
        })?;
        pending[siblings..].reverse();
        states.push(state);
    }
    Ok(())
}
