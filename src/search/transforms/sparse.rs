//! Runs a search on states whose sparse set is stored as a list, and again on whole states should a set outgrow that.

use super::packing::{Packed, Packing};
use crate::problem::{Cause, Result};
use crate::search::{Backward, FastPath, Heuristic, Routes, Search, Stats, Status, Task};

#[derive(Default)]
pub(crate) struct SparseSets<S> {
    search: S,
    packing: Option<Packing>,
    /// The task's starts and goals, packed.
    starts: Vec<u64>,
    goals: Option<Vec<u64>>,
}

impl<S: Search> SparseSets<S> {
    /// Gives `call` the task as the inner search sees it.
    fn transformed<'s, T>(&'s mut self, task: &Task, call: impl FnOnce(&'s mut S, &Task) -> Result<T>) -> Result<T> {
        let Some(packing) = &self.packing else { return call(&mut self.search, task) };
        if let (Some(backward), None) = (task.backward, &self.goals) {
            self.goals = Some(packing.pack_all(backward.goals)?);
        }
        let backward = task.backward.map(|backward| Packed { inner: backward.space, packing });
        let heuristics: Vec<_> = task.heuristics.iter().map(|&inner| Packed { inner, packing }).collect();
        let task = Task {
            forward: &Packed { inner: task.forward, packing },
            starts: &self.starts,
            backward: backward.as_ref().zip(self.goals.as_ref()).map(|(space, goals)| Backward { space, goals }),
            heuristics: &heuristics.iter().map(|packed| packed as &dyn Heuristic).collect::<Vec<_>>(),
            ..*task
        };
        call(&mut self.search, &task)
    }
}

impl<S: Search> Search for SparseSets<S> {
    fn start(&mut self, task: &Task) -> Result<()> {
        let is_allowed = !task.options.forbidden.contains(FastPath::SparseSets);
        self.packing = is_allowed.then(|| Packing::new(task.forward, task.starts, task.options.eager)).flatten();
        self.starts = self.packing.as_ref().map_or(Ok(vec![]), |packing| packing.pack_all(task.starts))?;
        self.goals = None;
        self.transformed(&Task { backward: None, ..*task }, S::start)
    }

    fn run(&mut self, task: &Task, work: u64) -> Result<Status> {
        let status = self.transformed(task, |search, task| search.run(task, work));
        if status.as_ref().is_err_and(|problem| problem.cause == Some(Cause::Overflow)) {
            self.packing = None;
            self.search.start(task)?;
            return self.search.run(task, work);
        }
        status
    }

    fn lower_bound(&self) -> u64 {
        self.search.lower_bound()
    }

    fn stats(&self) -> Stats {
        let mut stats = self.search.stats();
        self.packing.iter().for_each(|_| stats.fast_paths.insert(FastPath::SparseSets));
        stats
    }

    /// Tracing expands states that the search did not, so it can overflow too. The caller must then search again.
    fn routes(&mut self, task: &Task) -> Result<&mut dyn Routes> {
        let packing = self.packing.clone();
        let routes = self.transformed(task, S::routes)?;
        if let Some(packing) = packing {
            routes.recode(packing.words(), task.forward.words(), &|states| packing.unpack_all(states), task.budget)?;
        }
        Ok(routes)
    }
}
