//! Breadth-first search from the starts and from the goals, a whole level of one side at a time.
//!
//! Until the sides share a state, every solution is longer than their depths together. So the first level that shares
//! one with the other side gives the least length, and shares it with that side's frontier.

use super::expander::Expander;
use super::graph::Nodes;
use super::job::Job;
use super::levels::{Aim, Levels};
use super::packed::{append, contains};
use super::routes::Trail;
use super::visited::{Batch, Scratch};
use super::{Shape, Space, Successors};
use crate::limits::Budget;
use crate::problem::{Bug, Result, Suspect};

/// The side that starts from the goals.
#[derive(Default)]
pub struct Backward {
    pub levels: Levels,
    /// The levels before the frontier, if routes are wanted.
    passed: Vec<Vec<u64>>,
}

/// One end of the search, and its moves.
pub struct Side<'a> {
    pub levels: &'a mut Levels,
    pub job: &'a Job<'a>,
}

impl Side<'_> {
    /// Takes one more level, and says whether it meets the other side. Unless it must be `whole`, it may stop there.
    pub fn advance(&mut self, other: &Side, whole: bool) -> Result<bool> {
        let (own_width, other_width) = (self.levels.width(self.job), other.levels.width(other.job));
        if whole || 2 * other_width < own_width {
            self.levels.advance(self.job, Aim::All)?;
            let shared = self.shared_with(other)?;
            let Some(state) = shared.chunks_exact(self.job.words).next() else { return Ok(false) };
            return self.confirm(state).and_then(|()| other.confirm(state)).map(|()| true);
        }
        let meeting = Meeting { space: self.job.space, other };
        let has_met = self.levels.advance(&Job { space: &meeting, ..*self.job }, Aim::Goal)?.is_some();
        self.levels.depth += u64::from(has_met);
        Ok(has_met)
    }

    /// The run-time check of a meeting: the visited set's word is not taken for it.
    fn confirm(&self, state: &[u64]) -> Result<()> {
        let is_there = self.levels.blocks().any(|block| contains(block, state));
        Suspect::Shortcuts.unless(is_there, "the two sides of the search do not join where they meet")
    }

    /// The states of both frontiers. The narrower one is looked up among all that the other side has seen.
    pub fn shared_with(&self, other: &Side) -> Result<Vec<u64>> {
        let is_narrower = self.levels.width(self.job) <= other.levels.width(other.job);
        let (narrow, wide) = if is_narrower { (&self.levels, &other.levels) } else { (&other.levels, &self.levels) };
        let (mut shared, mut batch, mut scratch) = (vec![], vec![], Scratch::default());
        for block in narrow.blocks() {
            self.job.budget.poll()?;
            block.clone_into(&mut batch);
            let known = wide.visited.keep_known(Batch::of(&mut batch), &mut scratch)?;
            append(&mut shared, &batch[..known * self.job.words], self.job.budget)?;
        }
        Ok(shared)
    }
}

impl Backward {
    /// Call before each advance, if routes are wanted.
    pub fn keep_level(&mut self, budget: &Budget) -> Result<()> {
        let level = self.passed.push_mut(vec![]);
        self.levels.blocks().try_for_each(|block| append(level, block, budget))
    }

    /// Continues the forward side's trail from the states that the sides share, up to the level before the goals.
    pub fn extend(&mut self, trail: &mut Trail, mut level: Vec<u64>, job: &Job) -> Result<()> {
        let (mut expander, mut successors) = (Expander::default(), Nodes::default());
        expander.prepare(job)?;
        while let Some(nearer) = self.passed.pop() {
            trail.push_level([&level[..]].into_iter(), job.budget)?;
            expander.collect(job, &level, &mut successors)?;
            level =
                nearer.chunks_exact(job.words).filter(|it| successors.find(it).is_some()).flatten().copied().collect();
        }
        Ok(())
    }
}

/// A space whose goals are the states that the other side has seen.
struct Meeting<'a> {
    space: &'a dyn Space,
    other: &'a Side<'a>,
}

impl Space for Meeting<'_> {
    fn shape(&self) -> &Shape {
        self.space.shape()
    }

    fn expand(&self, states: &[u64], out: &mut Successors) -> Result<usize> {
        self.space.expand(states, out)
    }

    fn find_goal(&self, states: &[u64]) -> Result<Option<usize>> {
        let (mut batch, words) = (states.to_vec(), self.words());
        let known = self.other.levels.visited.keep_known(Batch::of(&mut batch), &mut Scratch::default())?;
        if known == 0 && !Bug::FalseMeeting.is_planted() {
            return Ok(None);
        }
        self.other.confirm(&batch[..words])?;
        Ok(states.chunks_exact(words).position(|state| *state == batch[..words]))
    }
}
