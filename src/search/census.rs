//! Enumerates the reachable states in layers of equal cost.

use super::bfs::Levels;
use super::dijkstra::Dijkstra;
use super::job::{Job, checked_total};
use super::packed::append;
use super::transforms::WithoutFailures;
use super::{Stats, Status, Task};
use crate::problem::Result;

/// A search that gives the states in layers of ascending cost. For each layer, the caller uses `next_cost`, `scan` and
/// `close`, in that order.
pub(super) trait Layers {
    fn start(&mut self, job: &Job, starts: &[u64]) -> Result<()>;

    /// The cost of the next layer, if there is one.
    fn next_cost(&mut self, job: &Job) -> Result<Option<u64>>;

    /// Shows `visit` the layer's states, in no particular order.
    fn scan(&mut self, job: &Job, visit: &mut dyn FnMut(&[u64]) -> Result<()>) -> Result<()>;

    /// Finishes expanding the layer, and gives its number of dead ends, or else the status that stopped the search. If
    /// the layer `is_last`, its successors need not be kept.
    fn close(&mut self, job: &Job, is_last: bool) -> Result<Result<u64, Status>>;

    fn stats(&self) -> Stats;
}

/// What `explore` reports besides the number of states.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Census {
    /// The greatest cost to report.
    pub depth: Option<u64>,
    /// Whether to count goals and dead ends.
    pub ends: bool,
    /// Whether to hand over the states.
    pub states: bool,
    /// Whether to go on past a failing move. The state in which it fails then counts, but has no successors.
    pub lenient: bool,
}

/// The states at one cost.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Layer {
    pub cost: u64,
    pub count: u64,
    pub goals: u64,
    /// States in which no move is legal.
    pub dead_ends: u64,
    /// The packed states, in no particular order, if the census asks for them.
    pub states: Vec<u64>,
}

impl Layer {
    fn add(&mut self, job: &Job, census: Census, states: &[u64]) -> Result<()> {
        job.budget.poll()?;
        self.count += (states.len() / job.words) as u64;
        if census.ends {
            job.each_goal(states, |_| {
                self.goals += 1;
                Ok(())
            })?;
        }
        if census.states { append(&mut self.states, states, job.budget) } else { Ok(()) }
    }
}

/// Reports each layer of states, in ascending order of cost, as soon as it is done. Goals don't end the census. A
/// failing move ends it before the layer of that move's state, and so does making `work` successors.
pub(crate) fn explore(
    task: &Task,
    census: Census,
    work: u64,
    report: &mut dyn FnMut(Layer) -> Result<()>,
) -> Result<(Status, Stats)> {
    let strict = Job { counts_dead_ends: census.ends, ..task.job().pausing(0, work) };
    let lenient = Job { space: &WithoutFailures(strict.space), ..strict };
    let step = strict.shape.uniform_cost().filter(|&cost| cost > 0);
    let layers: &mut dyn Layers = if step.is_some() { &mut Levels::default() } else { &mut Dijkstra::default() };
    layers.start(&strict, task.starts)?;
    let (depth, mut stored) = (census.depth.unwrap_or(u64::MAX), 0);
    while let Some(cost) = layers.next_cost(&strict)?.filter(|&cost| cost <= depth) {
        // Unless its dead ends are wanted, a state at the greatest cost is only expanded for its free moves.
        let is_lenient = census.lenient || !census.ends && cost == depth;
        let job = if is_lenient { &lenient } else { &strict };
        let mut layer = Layer { cost: checked_total(cost)?, ..Layer::default() };
        layers.scan(job, &mut |states| layer.add(job, census, states))?;
        stored += layer.count;
        job.budget.proved(cost, stored);
        let is_last = cost.saturating_add(step.unwrap_or(1)) > depth;
        // A layer waits to be closed only if that can change what is reported.
        if step.is_some() && !census.ends && (is_lenient || !job.shape.can_fail) {
            report(std::mem::take(&mut layer))?;
            if is_last {
                break;
            }
        }
        match layers.close(job, is_last)? {
            Ok(dead_ends) if layer.count > 0 => report(Layer { dead_ends, ..layer })?,
            Ok(_) => {}
            Err(status) => return Ok((status, layers.stats())),
        }
        if is_last {
            break;
        }
    }
    Ok((Status::Exhausted, layers.stats()))
}
