//! The lower bounds of one case, which get better as the guided search earns them.

use std::sync::Arc;

use super::shelf::{Series, Shelf};
use crate::analyse::{Analysis, Obstacle};
use crate::limits::Budget;
use crate::problem::Result;
use crate::search::{Counter, Databases, Guide, Neighbours, Permutation};

pub struct Guides {
    counter: Option<Counter>,
    neighbours: Option<Neighbours>,
    series: Option<Arc<Series>>,
    databases: Option<Arc<Databases>>,
}

impl Guides {
    pub fn new(
        analysis: &Analysis,
        permutation: &Result<Permutation, Obstacle>,
        shelf: &Shelf,
    ) -> Result<Self, Obstacle> {
        analysis.with_equal_costs()?;
        let counter = analysis.counter();
        if counter.is_none() {
            permutation.as_ref().map_err(Obstacle::clone)?;
        }
        let permutation = permutation.as_ref().ok();
        let series = permutation.map(|permutation| shelf.series(permutation));
        Ok(Self { counter, neighbours: permutation.and_then(Neighbours::new), series, databases: None })
    }

    /// Whether an earlier case has built databases, or none are needed.
    pub fn are_ready(&self) -> bool {
        self.series.as_ref().is_none_or(|series| series.largest().is_some())
    }

    /// Counts more successors of the guided search.
    pub fn count(&self, successors: u64) {
        self.series.iter().for_each(|series| series.count(successors));
    }

    /// Says whether the bounds have changed.
    pub fn improve(&mut self, threads: usize, budget: &Budget) -> Result<bool> {
        let Some(series) = &self.series else { return Ok(false) };
        series.grow(threads, budget)?;
        let before = std::mem::replace(&mut self.databases, series.largest());
        Ok(before.map(|databases| databases.size) != self.databases.as_ref().map(|databases| databases.size))
    }

    pub fn all(&self) -> Vec<&dyn Guide> {
        let counter = self.counter.as_ref().map(|it| it as &dyn Guide);
        let neighbours = self.neighbours.as_ref().map(|it| it as &dyn Guide);
        [counter, neighbours, self.databases.as_deref().map(|it| it as &dyn Guide)].into_iter().flatten().collect()
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        let names = [
            self.series.as_ref().map(|_| "pattern databases"),
            self.neighbours.as_ref().map(|_| "parted neighbours"),
            self.counter.as_ref().map(|_| "member count"),
        ];
        names.into_iter().flatten()
    }
}
