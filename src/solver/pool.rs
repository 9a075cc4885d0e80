//! Solvers at rest, so that a later solve finds their tables and machine code.

use std::sync::{Arc, Mutex};

use super::Solver;
use super::tiers::Shared;
use crate::limits::lock;

#[derive(Default)]
pub(crate) struct Pool {
    idle: Mutex<Vec<Solver>>,
    shared: Arc<Shared>,
}

impl Pool {
    /// Lends an idle solver, or a new one. A solver that has panicked, or holds much memory, is not taken back.
    pub(crate) fn lend<T>(&self, work: impl FnOnce(&mut Solver) -> T) -> T {
        let mut solver = lock(&self.idle).pop().unwrap_or_else(|| Solver::sharing(self.shared.clone()));
        let done = work(&mut solver);
        lock(&self.idle).extend(Some(solver).filter(|solver| !solver.is_bulky));
        done
    }
}
