//! The pattern databases of a puzzle, which all its cases and threads share, and pay for together.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use crate::limits::{Budget, lock};
use crate::problem::Result;
use crate::search::{Databases, Permutation};

/// How many permutations keep their databases. Cases with different goals have different ones.
const KEPT: usize = 4;
/// In the time that a guided search makes a successor, filling a table tries this many moves, or scans as many bytes.
const MOVES_A_SUCCESSOR: u64 = 10;
/// The tables may take one part in this many of the memory that is left. The search needs the rest.
const MEMORY_SHARE: u64 = 3;

/// The databases of the latest permutations, the most recently used last.
#[derive(Default)]
pub(crate) struct PatternCache(Mutex<Vec<Arc<Series>>>);

/// Ever larger databases for one permutation.
pub(crate) struct Series {
    permutation: Permutation,
    /// The successors that searches have made with these databases.
    spent: AtomicU64,
    largest: Mutex<Option<Arc<Databases>>>,
    /// Held by the thread that builds larger databases, while the others go on with `largest`.
    building: Mutex<()>,
}

impl PatternCache {
    pub(crate) fn clear(&self) {
        lock(&self.0).clear();
    }

    pub(crate) fn series(&self, permutation: &Permutation) -> Arc<Series> {
        let mut kept = lock(&self.0);
        let series = match kept.iter().position(|series| series.permutation == *permutation) {
            Some(position) => kept.remove(position),
            None => Arc::new(Series {
                permutation: permutation.clone(),
                spent: 0.into(),
                largest: None.into(),
                building: ().into(),
            }),
        };
        if kept.len() == KEPT {
            kept.remove(0);
        }
        kept.push_mut(series).clone()
    }
}

impl Series {
    pub(crate) fn largest(&self) -> Option<Arc<Databases>> {
        lock(&self.largest).clone()
    }

    pub(crate) fn count(&self, successors: u64) {
        self.spent.fetch_add(successors, Relaxed);
    }

    /// Builds the largest databases that take no longer than the searches so far have.
    pub(crate) fn grow(&self, threads: usize, budget: &Budget) -> Result<()> {
        let spent = self.spent.load(Relaxed);
        let Ok(_building) = self.building.try_lock() else { return Ok(()) };
        let is_earned = |&size: &usize| {
            Databases::price(&self.permutation, size).is_some_and(|price| {
                (size == 1 || (price.moves + price.bytes) / MOVES_A_SUCCESSOR <= spent)
                    && budget.affords((price.bytes * MEMORY_SHARE) as usize)
            })
        };
        let next = self.largest().map_or(1, |databases| databases.size + 1);
        if let Some(size) = (next..usize::MAX).take_while(is_earned).last() {
            let databases = Databases::new(&self.permutation, size, threads, budget)?;
            *lock(&self.largest) = Some(databases.into());
        }
        Ok(())
    }
}
