//! Traces many narrow levels in one go.
//!
//! As in the search, the overhead of a level is all that counts there. So a stretch of levels is expanded as one batch,
//! and each state that is kept notes its first successor on a route, which spares the walk expanding it again.

use super::LevelHistory;
use crate::problem::Result;
use crate::search::FastPath;
use crate::search::expander::Expander;
use crate::search::job::Job;
use crate::search::packed::{make_room, nth, same, shift, unrolled};

/// The most states in a narrow level.
const NARROW: usize = 16;
/// The most states in a stretch.
pub(super) const STRETCH: usize = 256;

/// A traced state's first successor on a route: its place among the successors, and how many states further on it lies.
#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    position: u16,
    /// How many states further on the successor lies, or 0 if the state has no link.
    offset: u16,
}

impl LevelHistory {
    /// Traces the narrow levels before the level `traced`, whose states end at `untraced`, and moves both back. Gives
    /// false if there are no such levels.
    pub(super) fn trace_narrow(
        &mut self,
        job: &Job,
        traced: &mut usize,
        untraced: &mut usize,
        expander: &mut Expander,
    ) -> Result<bool> {
        let (words, narrow, room) = (job.words, job.threshold(NARROW) * job.words, self.stretch * job.words);
        if !job.allows(FastPath::NarrowLevels) || self.level(*traced).len() > narrow {
            return Ok(false);
        }
        let end_of = |depth: usize| if depth + 1 == *traced { *untraced } else { self.bounds[depth + 1] };
        let fits =
            |&depth: &usize| end_of(depth) - self.bounds[depth] <= narrow && *untraced - self.bounds[depth] <= room;
        let Some(first) = (0..*traced).rev().take_while(fits).last() else { return Ok(false) };
        let start = self.bounds[first];
        job.budget.poll()?;
        let taken = expander.expand(job, &self.states[start..*untraced])?;
        if start + taken * words < *untraced || expander.out.len > u16::MAX.into() {
            self.stretch = taken / 2;
            return Ok(false);
        }

        // From here on, places are counted in states.
        let (Self { states, bounds, links, .. }, successors) = (self, expander.successors());
        let mut next = bounds[*traced] / words..bounds[*traced + 1] / words;
        let linked = states.len() / words - next.start;
        make_room(links, linked - links.len() + taken, job.budget)?;
        links.resize(linked, Link::default());
        let mut end = *untraced;
        unrolled!(words, [1], {
            for bound in bounds[first..*traced].iter_mut().rev() {
                let mut kept = next.start;
                for parent in (*bound / words..end / words).rev() {
                    let link = |(position, child)| {
                        let child = nth(successors, words, child);
                        Some((position, next.clone().find(|&place| same(nth(states, words, place), child))?))
                    };
                    if let Some((position, place)) =
                        expander.children(parent - start / words).enumerate().find_map(link)
                    {
                        kept -= 1;
                        shift(states, words, parent, kept);
                        links.push(Link { position: position as u16, offset: (place - kept) as u16 });
                    }
                }
                (end, *bound, next) = (*bound, kept * words, kept..next.start);
            }
        });
        (*traced, *untraced) = (first, start);
        Ok(true)
    }

    /// The states that links lead to from a traced one, one after another, each with its place among the successors.
    pub(super) fn linked<'a>(
        &'a self,
        state: &[u64],
        depth: u64,
    ) -> impl Iterator<Item = (usize, &'a [u64])> + use<'a> {
        let (words, all) = (state.len(), self.states.len() / state.len());
        let mut level = self.level(depth as usize).chunks_exact(words).take(NARROW);
        let mut place = level.position(|other| same(other, state)).map(|nth| self.bounds[depth as usize] / words + nth);
        std::iter::from_fn(move || {
            let link = self.links.get(all - 1 - place?).filter(|link| link.offset > 0)?;
            let next = place.insert(place? + usize::from(link.offset));
            Some((link.position.into(), nth(&self.states, words, *next)))
        })
    }
}
