//! Shows a sample of the states that a search meets to the run-time checks.

use crate::limits::Budget;
use crate::problem::Result;
use crate::search::packed::nth;
use crate::search::{Shape, Space, Successors};

/// The states that are expanded between two looks at the clock, which says whether a check is due.
const INTERVAL: usize = 4096;

/// A state that the search has reached from its starts.
#[derive(Clone, Copy)]
pub(crate) enum Sample<'a> {
    Expanded(&'a [u64]),
    /// A state that the space has called a goal.
    Goal(&'a [u64]),
}

pub(crate) struct Sampled<'a, S> {
    pub space: &'a S,
    /// Checks a sample. The budget that it is given ends when checks have had their share of the run.
    pub check: &'a (dyn Fn(Sample, &Budget) -> Result<()> + Sync),
    pub budget: &'a Budget,
    /// Whether to check a state of every batch, whatever that costs.
    pub eager: bool,
}

impl<S: Space> Sampled<'_, S> {
    #[cold]
    fn offer(&self, sample: Sample) -> Result<()> {
        self.budget.audit(self.eager, |budget| (self.check)(sample, budget))
    }
}

impl<S: Space> Space for Sampled<'_, S> {
    fn shape(&self) -> &Shape {
        self.space.shape()
    }

    fn words(&self) -> usize {
        self.space.words()
    }

    #[inline]
    fn expand(&self, states: &[u64], out: &mut Successors) -> Result<usize> {
        let expanded = self.space.expand(states, out)?;
        out.unsampled += expanded;
        if expanded > 0 && (out.unsampled >= INTERVAL || self.eager) {
            // The overshoot varies with the sizes of the batches, which spreads the samples over them.
            let position = std::mem::take(&mut out.unsampled) % expanded;
            self.offer(Sample::Expanded(nth(states, self.words(), position)))?;
        }
        Ok(expanded)
    }

    fn find_goal(&self, states: &[u64]) -> Result<Option<usize>> {
        let found = self.space.find_goal(states)?;
        found
            .map(|position| self.offer(Sample::Goal(nth(states, self.words(), position))).map(|()| position))
            .transpose()
    }
}
