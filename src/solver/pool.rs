//! Solvers at rest, so that a later solve finds their tables and machine code.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Solver;
use super::tiers::Shared;

#[derive(Default)]
pub(crate) struct Pool {
    idle: Mutex<Vec<Solver>>,
    shared: Arc<Shared>,
}

/// A solver that goes back to its pool when dropped.
pub(crate) struct Loan<'a> {
    pool: &'a Pool,
    solver: Option<Solver>,
}

impl Pool {
    pub(crate) fn take(&self) -> Loan<'_> {
        Loan { pool: self, solver: Some(self.idle().pop().unwrap_or_else(|| Solver::sharing(self.shared.clone()))) }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Solver>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let solver = self.solver.take().filter(|solver| solver.is_worth_keeping() && !std::thread::panicking());
        self.pool.idle().extend(solver);
    }
}

impl Deref for Loan<'_> {
    type Target = Solver;

    fn deref(&self) -> &Solver {
        self.solver.as_ref().expect("only dropping takes it")
    }
}

impl DerefMut for Loan<'_> {
    fn deref_mut(&mut self) -> &mut Solver {
        self.solver.as_mut().expect("only dropping takes it")
    }
}
