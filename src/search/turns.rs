//! Searches that take turns at one space, in which all moves cost the same and none can fail.
//!
//! The caller says whose turn it is. Whichever search ends first leaves its routes with the [`Searcher`], just as
//! `Searcher::find` would have.

use super::both_ends::{Backward, Side};
use super::guided::{Guide, Guided, first_route};
use super::job::Job;
use super::packed::append;
use super::routes::Target;
use super::{Options, Outcome, Searcher, Space, Want};
use crate::limits::Budget;
use crate::problem::{Result, Suspect};

pub struct Turns<'a> {
    searcher: &'a mut Searcher,
    starts: &'a [u64],
    options: Options,
    budget: &'a Budget,
    words: usize,
    cost: u64,
    backward: Option<Backward>,
    guided: Guided,
}

/// How far a search has got.
#[derive(Clone, Copy, Debug, Default)]
pub struct Standing {
    /// The successors that it has made.
    pub work: u64,
    /// No solution has fewer moves.
    pub proved: u64,
}

impl<'a> Turns<'a> {
    /// Also gives the outcome, if a start is a goal.
    pub fn new(
        searcher: &'a mut Searcher,
        space: &dyn Space,
        starts: &'a [u64],
        options: Options,
        budget: &'a Budget,
    ) -> Result<(Self, Option<Outcome>)> {
        let job = Job::new(space, options, budget);
        searcher.begin(&job, true);
        if options.want != Want::Cost {
            append(&mut searcher.routes.starts, starts, budget)?;
        }
        searcher.levels.start(&job, starts)?;
        let (words, cost, guided) = (job.words, job.shape.costs.0, Guided::default());
        let mut turns = Self { searcher, starts, options, budget, words, cost, backward: None, guided };
        let is_solved = !starts.is_empty() && space.find_goal(starts)?.is_some();
        let outcome = turns.note(is_solved.then_some(Outcome::Goal(0)));
        Ok((turns, outcome))
    }

    /// Goes forward until it has made at least `work` successors in all.
    pub fn go_forward(&mut self, space: &dyn Space, work: u64) -> Result<Option<Outcome>> {
        let job = Job::new(space, self.options, self.budget);
        let Searcher { levels, routes, .. } = &mut *self.searcher;
        let mut trail = (job.options.want != Want::Cost).then_some(&mut routes.trail);
        let outcome = job.repeat(|| {
            if levels.successors() >= work {
                return Ok((Some(None), false));
            }
            Ok((levels.find_in_level(&job, trail.as_deref_mut())?.map(Some), levels.is_shared()))
        })?;
        Ok(self.note(outcome))
    }

    /// Adds the backward side. `goals` must include each goal that can be reached.
    pub fn add_goals(&mut self, backward: &dyn Space, goals: &[u64]) -> Result<()> {
        let is_lawful = goals.chunks_exact(self.words).all(|goal| backward.shape().admits(goal));
        Suspect::Shortcuts.unless(is_lawful, "a listed goal is no lawful state")?;
        self.backward.insert(Backward::default()).levels.start(&Job::new(backward, self.options, self.budget), goals)
    }

    /// Goes on from both ends until they have made at least `work` successors in all.
    pub fn go_from_both_ends(&mut self, spaces: [&dyn Space; 2], work: u64) -> Result<Option<Outcome>> {
        let [ahead_job, behind_job] = &spaces.map(|space| Job::new(space, self.options, self.budget));
        let Searcher { levels: ahead, routes, .. } = &mut *self.searcher;
        let backward = self.backward.as_mut().expect("the goals have been added");
        let (keeps_routes, budget, cost) = (self.options.want != Want::Cost, self.budget, self.cost);
        let outcome = ahead_job.repeat(|| {
            let widths = (ahead.width(ahead_job), backward.levels.width(behind_job));
            let spent = (ahead.successors(), backward.levels.successors());
            if widths.0 == 0 || widths.1 == 0 {
                return Ok((Some(Some(Outcome::Exhausted)), false));
            } else if spent.0 + spent.1 >= work {
                return Ok((Some(None), false));
            }
            // The backward side never does much more than the forward one, which caps the loss where it is of no use.
            let goes_back = widths.1 < widths.0 && spent.1 <= spent.0 + widths.0 as u64;
            match (keeps_routes, goes_back) {
                (true, true) => backward.keep_level(budget)?,
                (true, false) => routes.trail.push_level(ahead.blocks(), budget)?,
                (false, _) => {}
            }
            let mut sides =
                [Side { levels: &mut *ahead, job: ahead_job }, Side { levels: &mut backward.levels, job: behind_job }];
            sides.rotate_left(goes_back.into());
            let [side, other] = &mut sides;
            let has_met = side.advance(other, keeps_routes)?;
            let moves = side.levels.depth + other.levels.depth;
            if !has_met {
                budget.proved((moves + 1) * cost, side.levels.stored() + other.levels.stored());
                return Ok((None, side.levels.is_shared()));
            }
            if keeps_routes {
                let shared = side.shared_with(other)?;
                backward.extend(&mut routes.trail, shared, ahead_job)?;
            }
            Ok((Some(Some(Outcome::Goal(moves * cost))), false))
        })?;
        Ok(self.note(outcome))
    }

    /// Makes the guided search start again, as it must when its guides change.
    pub fn restart_guided(&mut self, space: &dyn Space, guides: &[&dyn Guide]) -> Result<()> {
        self.guided.start(&Job::new(space, self.options, self.budget), guides, self.starts)
    }

    /// Goes on with the guided search until it has made at least `work` successors in all.
    pub fn go_guided(&mut self, space: &dyn Space, guides: &[&dyn Guide], work: u64) -> Result<Option<Outcome>> {
        let job = Job::new(space, self.options, self.budget);
        let outcome = match self.guided.go(&job, guides, work)? {
            Some(Some(moves)) => {
                if self.options.want != Want::Cost {
                    let (route, trail) =
                        (first_route(&job, guides, self.starts, moves)?, &mut self.searcher.routes.trail);
                    trail.clear();
                    route
                        .chunks_exact(job.words)
                        .try_for_each(|state| trail.push_level([state].into_iter(), job.budget))?;
                }
                Some(Outcome::Goal(moves as u64 * self.cost))
            }
            Some(None) => Some(Outcome::Exhausted),
            None => None,
        };
        let stored = self.searcher.levels.stored() + self.guided.stats().stored;
        self.budget.proved(self.by_levels().proved.max(self.by_guides().proved) * self.cost, stored);
        Ok(self.note(outcome))
    }

    pub fn by_levels(&self) -> Standing {
        let sides = || self.backward.iter().map(|backward| &backward.levels).chain([&self.searcher.levels]);
        Standing {
            work: sides().map(|side| side.successors()).sum(),
            proved: sides().map(|side| side.depth).sum::<u64>() + 1,
        }
    }

    pub fn by_guides(&self) -> Standing {
        Standing { work: self.guided.successors(), proved: self.guided.proved as u64 }
    }

    /// The states in the forward frontier.
    pub fn width(&self) -> usize {
        self.searcher.levels.blocks().map(<[u64]>::len).sum::<usize>() / self.words
    }

    /// About how many successors the next level has.
    pub fn next_level(&self) -> u64 {
        (self.width() * self.searcher.levels.stats(self.words).branching()) as u64
    }

    /// Tells the searcher what has become of the other searches.
    fn note(&mut self, outcome: Option<Outcome>) -> Option<Outcome> {
        if let (Some(Outcome::Goal(cost)), true) = (outcome, self.options.want != Want::Cost) {
            self.searcher.untraced = Some((Target::Goal, cost));
        }
        self.searcher.beside = self.guided.stats();
        if let Some(backward) = &self.backward {
            self.searcher.beside.add(backward.levels.stats(self.words));
        }
        outcome
    }
}
