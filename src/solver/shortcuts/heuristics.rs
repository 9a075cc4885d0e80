//! The lower bounds of one case, which get better as A* earns them.

use std::sync::Arc;

use super::pattern_cache::{PatternCache, Series};
use crate::analyse::{Analysis, Obstacle};
use crate::limits::Budget;
use crate::problem::Result;
use crate::search::{Counter, Databases, Gaps, Heuristic, Permutation};

pub(super) struct Heuristics {
    counter: Option<Counter>,
    gaps: Option<Gaps>,
    series: Option<Arc<Series>>,
    databases: Option<Arc<Databases>>,
    /// The successors of A* that are counted, once it has begun.
    counted: Option<u64>,
}

impl Heuristics {
    pub(super) fn new(
        analysis: &Analysis,
        permutation: &Result<Permutation, Obstacle>,
        cache: &PatternCache,
    ) -> Result<Self, Obstacle> {
        analysis.with_equal_costs()?;
        let counter = analysis.counter();
        if counter.is_none() {
            permutation.as_ref().map_err(Obstacle::clone)?;
        }
        let permutation = permutation.as_ref().ok();
        let series = permutation.map(|permutation| cache.series(permutation));
        Ok(Self { counter, gaps: permutation.and_then(Gaps::new), series, databases: None, counted: None })
    }

    /// Whether an earlier case has built databases, or none are needed.
    pub(super) fn are_ready(&self) -> bool {
        self.series.as_ref().is_none_or(|series| series.largest().is_some())
    }

    /// Says whether the bounds are new or have changed, now that A* has made `work` successors in all.
    pub(super) fn improve(&mut self, work: u64, threads: usize, budget: &Budget) -> Result<bool> {
        let counted = self.counted.replace(work);
        let Some(series) = &self.series else { return Ok(counted.is_none()) };
        series.count(work.saturating_sub(counted.unwrap_or(0)));
        series.grow(threads, budget)?;
        let before = std::mem::replace(&mut self.databases, series.largest());
        Ok(counted.is_none()
            || before.map(|databases| databases.size) != self.databases.as_ref().map(|databases| databases.size))
    }

    pub(super) fn all(&self) -> Vec<&dyn Heuristic> {
        let counter = self.counter.as_ref().map(|it| it as &dyn Heuristic);
        let gaps = self.gaps.as_ref().map(|it| it as &dyn Heuristic);
        [counter, gaps, self.databases.as_deref().map(|it| it as &dyn Heuristic)].into_iter().flatten().collect()
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        let names = [
            self.series.as_ref().map(|_| "pattern databases"),
            self.gaps.as_ref().map(|_| "gap heuristic"),
            self.counter.as_ref().map(|_| "member count"),
        ];
        names.into_iter().flatten()
    }
}
