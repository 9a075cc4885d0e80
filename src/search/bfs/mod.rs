//! Breadth-first search: forward, and bidirectional once the task has a backward side.

mod bidirectional;
mod levels;
mod narrow;
mod worker;

use bidirectional::BackwardSide;
pub(super) use levels::Levels;
use levels::{Stop, Storing};

use super::census::Layers;
use super::job::{Job, MAX_COST, checked_total};
use super::parallel::repeat;
use super::routes::{LevelHistory, Routes, Target};
use super::{Search, Stats, Status, Task, Want};
use crate::problem::Result;

#[derive(Default)]
pub(super) struct Bfs {
    forward: Levels,
    backward: Option<BackwardSide>,
    /// The levels that were expanded, if routes are wanted.
    history: LevelHistory,
    /// The cost of every move.
    cost: u64,
    ending: Option<Status>,
}

impl Bfs {
    /// Expands the frontier, or many levels if it is narrow. Gives a status if the search ends or pauses.
    fn step_forward(&mut self, job: &Job) -> Result<Option<Status>> {
        let (levels, cost) = (&mut self.forward, self.cost);
        if levels.is_exhausted() {
            return Ok(Some(Status::Exhausted));
        }
        let total = |moves: u64| checked_total(moves.saturating_mul(cost));
        total(levels.depth)?;
        let history = (job.options.want != Want::Cost && !levels.is_open()).then_some(&mut self.history);
        let stop = if levels.is_narrow(job) {
            levels.run_narrow(job, history)?
        } else {
            history.map_or(Ok(()), |history| history.push_level(levels.blocks(), job.budget))?;
            levels.advance(job, Storing::UntilGoal)?
        };
        let status = |stop| match stop {
            Stop::Goal => total(levels.depth + 1).map(Status::Goal),
            Stop::Failure => total(levels.depth).map(|_| Status::Failure),
            Stop::Paused => Ok(Status::Paused),
        };
        stop.map(status).transpose()
    }

    fn sides(&self) -> impl Iterator<Item = &Levels> {
        [&self.forward].into_iter().chain(self.backward.as_ref().map(|side| &side.levels))
    }

    fn successors(&self) -> u64 {
        self.sides().map(|side| side.stats.successors).sum()
    }
}

impl Search for Bfs {
    fn start(&mut self, task: &Task) -> Result<()> {
        let job = task.job();
        (self.cost, self.backward) = (job.shape.costs.0, None);
        self.history.clear();
        self.forward.start(&job, task.starts)?;
        let is_solved = !task.starts.is_empty() && job.space.find_goal(task.starts)?.is_some();
        self.ending = is_solved.then_some(Status::Goal(0));
        Ok(())
    }

    fn run(&mut self, task: &Task, work: u64) -> Result<Status> {
        let (job, enough) = (task.job(), self.successors().saturating_add(work));
        let status = repeat(|| {
            let left = enough.saturating_sub(self.successors());
            if self.ending.is_some() || left == 0 {
                return Ok((self.ending.or(Some(Status::Paused)), false));
            }
            job.budget.proved(self.lower_bound(), self.sides().map(|side| side.stats.stored).sum());
            let status = match task.backward.filter(|_| self.backward.is_some() || !self.forward.is_open()) {
                Some(backward) => self.step_bidirectional(&job, backward, left)?,
                None => self.step_forward(&job.pausing(self.forward.stats.successors, left))?,
            };
            Ok((status, self.sides().any(Levels::is_shared)))
        })?;
        self.ending = Some(status).filter(|&status| status != Status::Paused);
        Ok(status)
    }

    fn lower_bound(&self) -> u64 {
        let moves = self.sides().map(|side| side.depth).sum::<u64>() + 1;
        if let Some(Status::Goal(cost)) = self.ending { cost } else { moves.saturating_mul(self.cost).min(MAX_COST) }
    }

    fn stats(&self) -> Stats {
        self.sides().map(Levels::stats).fold(self.history.stats(), Stats::add)
    }

    fn routes(&mut self, task: &Task) -> Result<&mut dyn Routes> {
        let target = if self.ending == Some(Status::Failure) { Target::Failure } else { Target::Goal };
        self.history.trace(&task.job(), task.starts, target, self.forward.expander())?;
        Ok(&mut self.history)
    }
}
