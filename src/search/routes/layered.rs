//! Traces routes where all moves cost the same, so that every state of a level has come the same distance.

use num_bigint::BigUint;

use super::filtered_set::FilteredSet;
use super::narrow::{Link, STRETCH};
use super::parents::{keep, keep_parents_of, threads_for};
use super::{Count, RouteStep, Routes, Target, Visit};
use crate::limits::Budget;
use crate::problem::Result;
use crate::search::expander::Expander;
use crate::search::graph::{Nodes, filled};
use crate::search::job::Job;
use crate::search::packed::{append, contains, make_room, nth, same};
use crate::search::parallel::repeat;
use crate::search::{Distance, FastPath, Stats, Task};

/// Up to this many words, looking at each state beats hashing.
const FEW: usize = 8;

/// The levels that a search expanded, one after another. Tracing leaves only the states that lie on a route.
#[derive(Default)]
pub(crate) struct LevelHistory {
    pub(super) states: Vec<u64>,
    /// Level n is `states[bounds[n]..bounds[n + 1]]`.
    pub(super) bounds: Vec<usize>,
    /// A hash index of the traced states, which `is_cheapest` builds on first use.
    index: Option<Nodes>,
    lookup: FilteredSet,
    /// A link for each state that `trace_narrow` has passed, the last state first.
    pub(super) links: Vec<Link>,
    /// How many states are likely to fit in one batch.
    pub(super) stretch: usize,
    /// The cost of every move.
    cost: u64,
    has_undone_moves: bool,
}

impl LevelHistory {
    pub(crate) fn clear(&mut self) {
        self.states.clear();
        self.bounds.clear();
        self.bounds.push(0);
        self.index = None;
        self.links.clear();
        (self.stretch, self.has_undone_moves) = (STRETCH, false);
    }

    pub(crate) fn push_level<'a>(
        &mut self,
        mut blocks: impl Iterator<Item = &'a [u64]>,
        budget: &Budget,
    ) -> Result<()> {
        blocks.try_for_each(|block| budget.poll().and_then(|()| append(&mut self.states, block, budget)))?;
        append(&mut self.bounds, &[self.states.len()], budget)
    }

    /// Adds the levels of `states` that lie between these bounds, of which the first is zero.
    pub(crate) fn push_levels(&mut self, states: &[u64], bounds: &[usize], budget: &Budget) -> Result<()> {
        make_room(&mut self.bounds, bounds.len(), budget)?;
        self.bounds.extend(bounds[1..].iter().map(|bound| self.states.len() + bound));
        append(&mut self.states, &states[..bounds[bounds.len() - 1]], budget)
    }

    pub(crate) fn stats(&self) -> Stats {
        let bytes = (size_of_val(&self.states[..]) + size_of_val(&self.bounds[..])) as u64;
        Stats {
            bytes,
            fast_paths: self.has_undone_moves.then_some(FastPath::Undo).into_iter().collect(),
            ..Stats::default()
        }
    }

    fn moves(&self) -> u64 {
        self.bounds.len() as u64 - 2
    }

    pub(super) fn level(&self, depth: usize) -> &[u64] {
        &self.states[self.bounds[depth]..self.bounds[depth + 1]]
    }

    /// Drops the states that are on no shortest route to a target. The history must end with the level of the failures,
    /// or with the one before the goals.
    pub(crate) fn trace(&mut self, job: &Job, starts: &[u64], target: Target, expander: &mut Expander) -> Result<()> {
        let words = job.words;
        // A state in which a move fails may not give all its successors.
        let can_undo = job.shape.reversible && job.allows(FastPath::Undo) && target == Target::Goal;
        self.cost = job.shape.costs.0;
        let mut traced = self.trace_targets(job, starts, target, expander)?;
        let mut untraced = self.bounds[traced];
        // Each level is compacted, and moved up against the one after it.
        repeat(|| {
            let Some(depth) = traced.checked_sub(1) else { return Ok((Some(()), false)) };
            if self.trace_narrow(job, &mut traced, &mut untraced, expander)? {
                return Ok((None, false));
            }
            let (start, end) = (self.bounds[depth], self.bounds[depth + 1]);
            let (earlier, later) = self.states.split_at_mut(end);
            let level = &mut earlier[start..untraced];
            let next = &later[..self.bounds[depth + 2] - end];
            let is_shared = threads_for(job, level.len()) > 1;
            untraced = start;
            let kept = if level.len() == words {
                words
            } else if can_undo && level.len() > FEW.max(4 * next.len()) {
                self.has_undone_moves = true;
                self.lookup.assign_neighbours(job, next, expander)?;
                self.lookup.keep_members(job, level)?
            } else if next.len() <= FEW {
                keep_parents_of(job, level, expander, |state| contains(next, state))?
            } else {
                self.lookup.assign(job, next)?;
                keep_parents_of(job, level, expander, |state| self.lookup.contains(state))?
            };
            if start + kept < end {
                self.states.copy_within(start..start + kept, end - kept);
            }
            self.bounds[depth] = end - kept;
            traced = depth;
            Ok((None, is_shared))
        })
    }

    /// Makes the last level hold only targets. If they are goals, the level before is cut to their parents as well.
    /// Gives the first level that is traced.
    fn trace_targets(&mut self, job: &Job, starts: &[u64], target: Target, expander: &mut Expander) -> Result<usize> {
        let (goals, last) = (&mut self.lookup.nodes, self.bounds.len().checked_sub(2));
        goals.reset(job.words);
        let mut add_goals = |states: &[u64]| {
            job.each_goal(states, |position| goals.add(nth(states, job.words, position), job.budget).map(drop))
        };
        if let Some(depth) = last {
            let start = self.bounds[depth];
            let kept = keep(job, &mut self.states[start..], expander, |batch, parents| match target {
                Target::Failure => {
                    parents.extend(batch.failed());
                    Ok(())
                }
                Target::Goal => job.each_goal(batch.successors(), |position| {
                    parents.push(batch.parent(position, parents.last().copied().unwrap_or(0)));
                    Ok(())
                }),
            })?;
            self.states.truncate(start + kept);
            self.bounds[depth + 1] = start + kept;
            if target == Target::Failure {
                return Ok(depth);
            }
            expander.each_batch(job, &self.states[start..], |batch, _| add_goals(batch.successors()))?;
        } else {
            add_goals(starts)?;
        }
        append(&mut self.states, goals.states(), job.budget)?;
        self.bounds.push(self.states.len());
        Ok(last.unwrap_or(0))
    }

    /// Whether a level has a state. For a single walk, scanning the level is cheaper than indexing it.
    #[inline]
    fn holds(&self, state: &[u64], depth: u64) -> bool {
        depth <= self.moves() && contains(self.level(depth as usize), state)
    }
}

impl Routes for LevelHistory {
    fn distance(&self) -> Distance {
        Distance { cost: self.moves() * self.cost, moves: self.moves() }
    }

    fn is_best(&self, state: &[u64], reached: Distance) -> bool {
        self.holds(state, reached.moves)
    }

    fn recode(&mut self, old: usize, new: usize, recode: &dyn Fn(&[u64]) -> Vec<u64>, budget: &Budget) -> Result<()> {
        let first = self.bounds[0];
        budget.reserve(size_of_val(&self.states[first..]) / old * new)?;
        self.states = recode(&self.states[first..]);
        self.bounds.iter_mut().for_each(|bound| *bound = (*bound - first) / old * new);
        Ok(())
    }

    fn follow(&self, state: &mut [u64], reached: &mut Distance, visit: Visit) -> Result<()> {
        let mut last = None;
        for (position, state) in self.linked(state, reached.moves) {
            *reached = Distance { cost: reached.cost + self.cost, moves: reached.moves + 1 };
            visit(RouteStep { state, position, distance: *reached })?;
            last = Some(state);
        }
        last.inspect(|last| state.copy_from_slice(last));
        Ok(())
    }

    /// Callers ask this of many states, so wide levels are looked up in a hash index.
    fn is_cheapest(&mut self, state: &[u64], cost: u64, budget: &Budget) -> Result<bool> {
        let depth = cost.checked_div(self.cost).unwrap_or(0);
        if depth > self.moves() || self.level(depth as usize).len() <= FEW {
            return Ok(self.holds(state, depth));
        }
        let (first, depth) = (self.bounds[0], depth as usize);
        if self.index.is_none() {
            let mut index = Nodes::default();
            index.assign(&self.states[first..], state.len(), budget)?;
            self.index = Some(index);
        }
        let node = self.index.as_ref().and_then(|index| index.find(state));
        Ok(node
            .is_some_and(|node| (self.bounds[depth]..self.bounds[depth + 1]).contains(&(first + node * state.len()))))
    }

    fn count(&self, task: &Task) -> Result<Count> {
        let (job, mut expander) = (&task.job(), Expander::default());
        expander.prepare(job)?;
        let (words, last) = (job.words, self.moves() as usize);
        let mut nodes = Nodes::default();
        // The number of routes on from each state of the level at `depth`.
        let mut onward = filled(BigUint::ONE, self.level(last).len() / words, job.budget)?;
        let mut counts = Vec::new();
        for depth in (0..=last).rev() {
            let next = self.level(depth);
            if next.len() > FEW {
                nodes.assign(next, words, job.budget)?;
            }
            let sum = |states: &[u64]| {
                let find = |state| {
                    if next.len() > FEW {
                        nodes.find(state)
                    } else {
                        next.chunks_exact(words).position(|other| same(other, state))
                    }
                };
                states.chunks_exact(words).filter_map(find).map(|node| &onward[node]).sum::<BigUint>()
            };
            if depth == 0 {
                return Ok(Count::Finite(sum(task.starts)));
            }
            make_room(&mut counts, self.level(depth - 1).len() / words, job.budget)?;
            expander.each_batch(job, self.level(depth - 1), |batch, _| {
                let children = (0..batch.taken).map(|parent| batch.children(parent));
                counts.extend(children.map(|range| sum(&batch.successors()[range.start * words..range.end * words])));
                Ok(())
            })?;
            std::mem::swap(&mut onward, &mut counts);
            counts.clear();
        }
        unreachable!("the loop ends at depth 0")
    }
}
