//! Bidirectional BFS: from the starts and from the goals, a whole level of one side at a time.
//!
//! Until the sides share a state, every solution is longer than their depths together. So the first level that shares
//! one with the other side gives the least length, and shares it with that side's frontier.

use super::Bfs;
use super::levels::{Levels, Stop, Storing};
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
    /// Expands one level of one side, for at most about `work` successors. Gives a status if the search ends or pauses.
    pub(super) fn step_bidirectional(&mut self, job: &Job, from_goals: Backward, work: u64) -> Result<Option<Status>> {
        let backward_job = Job::new(from_goals.space, job.options, job.budget);
        let (forward, is_new) = (&mut self.forward, self.backward.is_none());
        let BackwardSide { levels: backward, passed } = self.backward.get_or_insert_default();
        if is_new {
            backward.start(&backward_job, from_goals.goals)?;
        }
        if forward.is_exhausted() || backward.is_exhausted() {
            return Ok(Some(Status::Exhausted));
        }
        // The backward side never does much more than the forward one, which caps the loss where it is of no use.
        let is_due = backward.width() < forward.width()
            && backward.stats.successors <= forward.stats.successors + forward.width() as u64;
        let (goes_back, keeps_routes) =
            (backward.is_open() || !forward.is_open() && is_due, job.options.want != Want::Cost);
        match (keeps_routes && !forward.is_open() && !backward.is_open(), goes_back) {
            (true, true) => {
                let level = passed.push_mut(vec![]);
                backward.blocks().try_for_each(|block| append(level, block, job.budget))?;
            }
            (true, false) => self.history.push_level(forward.blocks(), job.budget)?,
            (false, _) => {}
        }
        let (side, side_job, other) =
            if goes_back { (backward, &backward_job, &*forward) } else { (forward, job, &*backward) };
        let side_job = side_job.pausing(side.stats.successors, work);
        // New states are looked up on the other side as they come, unless its frontier is the far shorter list.
        let looks_up = !keeps_routes && 2 * other.width() >= side.width();
        let stop = if looks_up {
            side.advance(&Job { space: &Meeting { space: side_job.space, other }, ..side_job }, Storing::UntilGoal)?
        } else {
            side.advance(&side_job, Storing::All)?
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
        self.join_history(job, shared)?;
        Ok(Some(Status::Goal(moves * self.cost)))
    }

    /// Continues the history from the states that the sides share, up to the level before the goals.
    fn join_history(&mut self, job: &Job, mut level: Vec<u64>) -> Result<()> {
        let mut successors = Nodes::default();
        while let Some(nearer) = self.backward.as_mut().and_then(|side| side.passed.pop()) {
            self.history.push_level([&level[..]].into_iter(), job.budget)?;
            self.forward.expander().collect(job, &level, &mut successors)?;
            level =
                nearer.chunks_exact(job.words).filter(|it| successors.find(it).is_some()).flatten().copied().collect();
        }
        Ok(())
    }
}

/// The states that are in both frontiers. The narrower frontier is looked up in the other side's visited set.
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

/// Checks that the meeting state is in this side's frontier, by a scan that does not rely on the visited set.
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
