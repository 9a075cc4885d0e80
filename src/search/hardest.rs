//! The reachable states that are farthest from a goal.
//!
//! One search forward finds the goals, and a second runs back from them all. If moves can be undone, the second runs
//! on the space itself. Otherwise the first also numbers the states and lists the moves into each, and that graph is
//! the space of the second.

use std::collections::VecDeque;

use super::job::{Job, checked_total};
use super::levels::Aim;
use super::packed::{append, nth};
use super::reversed::Reversed;
use super::{FastPath, Options, Searcher, Space};
use crate::limits::Budget;
use crate::problem::Result;

/// A least cost to a goal, and the states that have it.
pub type Remote = (u64, Vec<u64>);

impl Searcher {
    /// The farthest layers of the states that can reach a goal, the farthest first, as many as it takes to have `most`
    /// states. Gives nothing if a move fails in any reachable state, and then the routes lead there.
    pub fn hardest(
        &mut self,
        space: &dyn Space,
        starts: &[u64],
        most: usize,
        options: &Options,
        budget: &Budget,
    ) -> Result<Option<Vec<Remote>>> {
        let job = Job::new(space, Options { work: None, ..*options }, budget);
        let mut farthest = Farthest { wanted: most.saturating_mul(job.words), held: 0, layers: VecDeque::new() };
        if job.shape.reversible && job.uniform_cost().is_some() && job.allows(FastPath::Undo) {
            let mut goals = Vec::new();
            let sound = self.each_level(&job, starts, |_, states| {
                job.each_goal(states, |position| append(&mut goals, nth(states, job.words, position), budget))
            })?;
            if !sound {
                return self.find_failure(&job, starts).map(|_| None);
            }
            self.each_cost(&job, &goals, |cost, states| farthest.offer(cost, states, budget))?;
        } else {
            let Some(reversed) = Reversed::of(&job, starts)? else {
                return self.find_failure(&job, starts).map(|_| None);
            };
            let mut goals = Vec::new();
            job.each_goal(&reversed.states, |node| append(&mut goals, &[node as u64], budget))?;
            self.each_cost(&Job::new(&reversed, job.options, budget), &goals, |cost, numbers| {
                numbers
                    .iter()
                    .try_for_each(|&node| farthest.offer(cost, nth(&reversed.states, job.words, node as usize), budget))
            })?;
        }
        Ok(Some(farthest.layers.into()))
    }

    /// Visits every state with its number of moves, unless it meets a failure. Says whether it met none.
    fn each_level(
        &mut self,
        job: &Job,
        starts: &[u64],
        mut visit: impl FnMut(u64, &[u64]) -> Result<()>,
    ) -> Result<bool> {
        self.begin(job, true);
        self.levels.start(job, starts)?;
        while self.levels.width(job) > 0 {
            self.levels
                .blocks()
                .try_for_each(|states| job.budget.poll().and_then(|()| visit(self.levels.depth, states)))?;
            if self.levels.advance(job, Aim::All)?.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Visits every state with its least cost, in a space where no move fails.
    fn each_cost(&mut self, job: &Job, starts: &[u64], mut visit: impl FnMut(u64, &[u64]) -> Result<()>) -> Result<()> {
        let mut visit = |cost, states: &[u64]| checked_total(cost).and_then(|cost| visit(cost, states));
        if let Some(cost) = job.uniform_cost() {
            return self.each_level(job, starts, |depth, states| visit(depth.saturating_mul(cost), states)).map(drop);
        }
        self.begin(job, false);
        self.cheapest.start(job, starts)?;
        while let Some(cost) = self.cheapest.take(job, 1)? {
            self.cheapest.expand_turn(job, |states, _| visit(cost, states).map(|()| true))?;
        }
        Ok(())
    }
}

/// The last layers, the latest first.
struct Farthest {
    /// In words.
    wanted: usize,
    held: usize,
    layers: VecDeque<Remote>,
}

impl Farthest {
    fn offer(&mut self, cost: u64, states: &[u64], budget: &Budget) -> Result<()> {
        if self.layers.front().is_none_or(|latest| latest.0 != cost) {
            self.layers.push_front((cost, vec![]));
        }
        append(&mut self.layers[0].1, states, budget)?;
        self.held += states.len();
        while let Some(oldest) = self.layers.pop_back_if(|oldest| self.held - oldest.1.len() >= self.wanted) {
            self.held -= oldest.1.len();
        }
        Ok(())
    }
}
