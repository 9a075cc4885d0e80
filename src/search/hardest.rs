//! The reachable states that are farthest from a goal.
//!
//! One search forward finds the goals, and a second runs back from them all. If moves can be undone, the second runs
//! on the space itself. Otherwise the first also numbers the states and lists the moves into each, and that graph is
//! the space of the second.

use std::collections::BTreeSet;

use super::expander::{BATCH, Expander};
use super::graph::{Lists, Nodes};
use super::job::{Job, checked_total};
use super::levels::Aim;
use super::packed::{append, nth};
use super::{Factor, FastPath, Law, Options, Searcher, Shape, Space, Successors};
use crate::limits::Budget;
use crate::problem::Result;

impl Searcher {
    /// Up to `most` states, each with its least cost to a goal: the farthest first, and then in the order of their
    /// words. Gives nothing if a move fails in any reachable state, and then the routes lead there.
    pub fn hardest(
        &mut self,
        space: &dyn Space,
        starts: &[u64],
        most: usize,
        options: &Options,
        budget: &Budget,
    ) -> Result<Option<Vec<(u64, Vec<u64>)>>> {
        let job = Job::new(space, Options { work: None, ..*options }, budget);
        let mut farthest = Farthest { most, states: BTreeSet::new() };
        if job.shape.reversible && job.uniform_cost().is_some() && job.allows(FastPath::Undo) {
            let mut goals = Vec::new();
            let sound = self.each_level(&job, starts, |_, states| {
                job.each_goal(states, |position| append(&mut goals, nth(states, job.words, position), budget))
            })?;
            if !sound {
                return self.find_failure(&job, starts).map(|_| None);
            }
            self.each_cost(&job, &goals, |cost, states| farthest.offer(cost, states.chunks_exact(job.words)))?;
        } else {
            let Some((nodes, reversed)) = Reversed::of(&job, starts)? else {
                return self.find_failure(&job, starts).map(|_| None);
            };
            let mut goals = Vec::new();
            job.each_goal(nodes.states(), |node| append(&mut goals, &[node as u64], budget))?;
            self.each_cost(&Job::new(&reversed, job.options, budget), &goals, |cost, numbers| {
                farthest.offer(cost, numbers.iter().map(|&node| nodes.state(node as usize)));
            })?;
        }
        Ok(Some(farthest.states.into_iter().map(|(nearness, state)| (!nearness, state)).collect()))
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
    fn each_cost(&mut self, job: &Job, starts: &[u64], mut visit: impl FnMut(u64, &[u64])) -> Result<()> {
        let mut visit = |cost, states: &[u64]| checked_total(cost).map(|cost| visit(cost, states));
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

struct Farthest {
    most: usize,
    /// Each with the complement of its cost, so that the farthest come first.
    states: BTreeSet<(u64, Vec<u64>)>,
}

impl Farthest {
    fn offer<'a>(&mut self, cost: u64, states: impl Iterator<Item = &'a [u64]>) {
        for state in states {
            if self.states.len() < self.most {
                self.states.insert((!cost, state.to_vec()));
            } else if self.states.last().is_some_and(|last| (!cost, state) < (last.0, &last.1[..]))
                && let Some((_, mut spare)) = self.states.pop_last()
            {
                spare.copy_from_slice(state);
                self.states.insert((!cost, spare));
            }
        }
    }
}

/// A space's reachable states by their numbers, with every move turned round.
struct Reversed {
    shape: Shape,
    moves: Lists<(u32, u64)>,
}

impl Reversed {
    /// Gives nothing if a move fails.
    fn of(job: &Job, starts: &[u64]) -> Result<Option<(Nodes, Self)>> {
        let (mut nodes, mut moves, mut batch) = (Nodes::default(), Lists::default(), Expander::default());
        batch.prepare(job)?;
        nodes.assign(starts, job.words, job.budget)?;
        let mut done = 0;
        while done < nodes.len() {
            job.budget.poll()?;
            let taken =
                batch.expand(job, &nodes.states()[done * job.words..nodes.len().min(done + BATCH) * job.words])?;
            if batch.failed().is_some() {
                return Ok(None);
            }
            for parent in 0..taken {
                for child in batch.children(parent) {
                    let node = nodes.add(batch.successor(child), job.budget)?;
                    moves.push(node, ((done + parent) as u32, batch.cost(child)), job.budget)?;
                }
            }
            done += taken;
        }
        let bits = (done | 1).ilog2() as usize + 1;
        let factors = vec![Factor { offset: 0, width: bits, count: 1, values: done as u64, law: Law::Free }];
        Ok(Some((nodes, Self { shape: Shape { bits, factors, costs: job.shape.costs, ..Shape::default() }, moves })))
    }
}

impl Space for Reversed {
    fn shape(&self) -> &Shape {
        &self.shape
    }

    fn expand(&self, nodes: &[u64], out: &mut Successors) -> Result<usize> {
        for (done, &node) in nodes.iter().enumerate() {
            let mut len = out.len;
            for (source, cost) in self.moves.of(node as usize) {
                if len == out.costs.len() {
                    return Ok(done);
                }
                (out.states[len], out.costs[len]) = (source.into(), cost);
                len += 1;
            }
            (out.len, out.ends[done]) = (len, len as u32);
        }
        Ok(nodes.len())
    }

    fn find_goal(&self, _: &[u64]) -> Result<Option<usize>> {
        Ok(None)
    }
}
