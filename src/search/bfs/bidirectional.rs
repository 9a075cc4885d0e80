//! Breadth-first search from the starts and from the goals, a whole level of one side at a time.
//!
//! Until the sides share a state, every solution is longer than their depths together. So the first level that shares
//! one with the other side gives the least length, and shares it with that side's frontier.

use super::Bfs;
use super::levels::{Aim, Levels, Stop};
use crate::problem::{Bug, Result, Suspect};
use crate::search::census::Layers;
use crate::search::graph::Nodes;
use crate::search::job::Job;
use crate::search::packed::{append, contains};
use crate::search::visited::{Batch, Scratch};
use crate::search::{Backward, Shape, Space, Status, Successors, Want};

#[derive(Default)]
pub(super) struct BackwardSide {
    pub levels: Levels,
    /// The levels before the frontier, if routes are wanted.
    passed: Vec<Vec<u64>>,
}

impl Bfs {
    /// Works on one level of one side, for at most about `work` successors. Gives the status if that ends or pauses.
    pub(super) fn go_from_both_ends(&mut self, job: &Job, backward: Backward, work: u64) -> Result<Option<Status>> {
        let backward_job = Job::new(backward.space, job.options, job.budget);
        let (ahead, is_new) = (&mut self.forward, self.backward.is_none());
        let BackwardSide { levels: behind, passed } = self.backward.get_or_insert_default();
        if is_new {
            behind.start(&backward_job, backward.goals)?;
        }
        if ahead.is_exhausted() || behind.is_exhausted() {
            return Ok(Some(Status::Exhausted));
        }
        // The backward side never does much more than the forward one, which caps the loss where it is of no use.
        let is_due =
            behind.width() < ahead.width() && behind.stats.successors <= ahead.stats.successors + ahead.width() as u64;
        let (goes_back, keeps_routes) =
            (behind.is_open() || !ahead.is_open() && is_due, job.options.want != Want::Cost);
        match (keeps_routes && !ahead.is_open() && !behind.is_open(), goes_back) {
            (true, true) => {
                let level = passed.push_mut(vec![]);
                behind.blocks().try_for_each(|block| append(level, block, job.budget))?;
            }
            (true, false) => self.trail.push_level(ahead.blocks(), job.budget)?,
            (false, _) => {}
        }
        let (side, side_job, other) = if goes_back { (behind, &backward_job, &*ahead) } else { (ahead, job, &*behind) };
        let side_job = side_job.pausing(side.stats.successors, work);
        // New states are looked up on the other side as they come, unless its frontier is the far shorter list.
        let looks_up = !keeps_routes && 2 * other.width() >= side.width();
        let stop = if looks_up {
            side.advance(&Job { space: &Meeting { space: side_job.space, other }, ..side_job }, Aim::Goal)?
        } else {
            side.advance(&side_job, Aim::All)?
        };
        let moves = side.depth + other.depth;
        let shared = match stop {
            Some(Stop::Paused) => return Ok(Some(Status::Paused)),
            Some(_) => return Ok(Some(Status::Goal((moves + 1) * self.cost))),
            None if looks_up => vec![],
            None => shared_states(job, side, other)?,
        };
        let Some(state) = shared.chunks_exact(job.words).next() else { return Ok(None) };
        confirm(side, state).and_then(|()| confirm(other, state))?;
        self.join_trail(job, shared)?;
        Ok(Some(Status::Goal(moves * self.cost)))
    }

    /// Continues the trail from the states that the sides share, up to the level before the goals.
    fn join_trail(&mut self, job: &Job, mut level: Vec<u64>) -> Result<()> {
        let mut successors = Nodes::default();
        while let Some(nearer) = self.backward.as_mut().and_then(|side| side.passed.pop()) {
            self.trail.push_level([&level[..]].into_iter(), job.budget)?;
            self.forward.expander().collect(job, &level, &mut successors)?;
            level =
                nearer.chunks_exact(job.words).filter(|it| successors.find(it).is_some()).flatten().copied().collect();
        }
        Ok(())
    }
}

/// The states of both frontiers. The narrower one is looked up among all that the other side has seen.
fn shared_states(job: &Job, a: &Levels, b: &Levels) -> Result<Vec<u64>> {
    let (narrow, wide) = if a.width() <= b.width() { (a, b) } else { (b, a) };
    let (mut shared, mut batch, mut scratch) = (vec![], vec![], Scratch::default());
    for block in narrow.blocks() {
        job.budget.poll()?;
        block.clone_into(&mut batch);
        let known = wide.visited.keep_known(Batch::of(&mut batch), &mut scratch)?;
        append(&mut shared, &batch[..known * job.words], job.budget)?;
    }
    Ok(shared)
}

/// The run-time check of a meeting, which does not take the visited set's word for it.
fn confirm(side: &Levels, state: &[u64]) -> Result<()> {
    let is_there = side.blocks().any(|block| contains(block, state));
    Suspect::Shortcuts.unless(is_there, "the two sides of the search do not join where they meet")
}

/// A space whose goals are the states that the other side has seen.
struct Meeting<'a> {
    space: &'a dyn Space,
    other: &'a Levels,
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
        let known = self.other.visited.keep_known(Batch::of(&mut batch), &mut Scratch::default())?;
        if known == 0 && !Bug::FalseMeeting.is_planted() {
            return Ok(None);
        }
        confirm(self.other, &batch[..words])?;
        Ok(states.chunks_exact(words).position(|state| *state == batch[..words]))
    }
}
