//! The states seen so far, alone or with their least costs. Every operation takes a batch.

mod dense;
mod entry;
mod hashed;
mod kinds;
mod numbering;
mod policy;
mod table;

use std::sync::atomic::AtomicU64;

use dense::{Cell, Dense};
use entry::{EntryLayout, Rule};
use hashed::Hashed;
use policy::{Policy, SetKind};

use super::job::Job;
use super::{FastPath, Stats};
use crate::problem::Result;

/// States, and a cost for each if the set keeps costs. Operations move the ones they keep to the front.
pub(super) struct Batch<'a> {
    pub states: &'a mut [u64],
    pub costs: &'a mut [u64],
}

impl<'a> Batch<'a> {
    pub(super) fn of(states: &'a mut [u64]) -> Self {
        Self { states, costs: &mut [] }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Kept {
    /// How many states were new, or cheaper than before.
    pub len: usize,
    /// How many were new.
    pub new: usize,
}

/// One thread's buffers.
#[derive(Default)]
pub(super) struct Scratch {
    keys: Vec<u64>,
    per_shard: Vec<Vec<u64>>,
    passed: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Visited {
    is_dense: bool,
    /// Whether several threads insert at once.
    shared: bool,
    dense: Dense,
    hashed: Hashed,
    policy: Policy,
}

impl Visited {
    /// Empties the set for a new search. `stored_before`, the size of the last search, helps to choose its kind.
    pub(super) fn reset(&mut self, job: &Job, with_costs: bool, stored_before: u64) -> Result<()> {
        self.policy = Policy::new(job, if with_costs { Cell::ShortCost } else { Cell::Bit });
        self.shared = false;
        self.adopt(job, self.policy.first_kind(job, stored_before), 0)
    }

    fn adopt(&mut self, job: &Job, kind: SetKind, entries: usize) -> Result<()> {
        self.is_dense = matches!(kind, SetKind::Dense { .. });
        match kind {
            SetKind::Dense { numbering, sparse } => {
                self.hashed = Hashed::default();
                self.dense.reset(numbering, job.words, self.policy.cell, sparse, job.budget)
            }
            SetKind::Hashed { rule, shards } => {
                self.dense = Dense::default();
                self.hashed.reset(EntryLayout { words: job.words, rule }, shards, entries, job.budget)
            }
        }
    }

    /// How many states may be stored before `review` is due.
    pub(super) fn next_review(&self) -> u64 {
        if self.is_dense { u64::MAX } else { self.policy.next_review }
    }

    /// Moves to another kind of set, if the `stored` states show that it will do better.
    #[inline]
    pub(super) fn review(&mut self, job: &Job, stored: u64) -> Result<()> {
        if stored >= self.next_review()
            && let Some(kind) = self.policy.better_kind(job, &self.hashed, stored)?
        {
            self.move_to(job, kind, 0)?;
        }
        Ok(())
    }

    /// Prepares the set for inserts by this many threads at once.
    pub(super) fn share(&mut self, job: &Job, threads: usize) -> Result<()> {
        self.shared = threads > 1;
        if self.shared && !self.is_dense && self.hashed.shards() == 1 {
            let kind = SetKind::Hashed { rule: self.hashed.layout.rule, shards: (4 * threads).next_power_of_two() };
            self.move_to(job, kind, self.hashed.entries())?;
        }
        Ok(())
    }

    #[cold]
    fn move_to(&mut self, job: &Job, kind: SetKind, entries: usize) -> Result<()> {
        let (old, mut scratch) = (std::mem::take(&mut self.hashed), Scratch::default());
        self.adopt(job, kind, entries)?;
        old.each_batch(job.budget, |batch| self.insert(job, batch, &mut scratch).map(drop))
    }

    /// Makes the cells of a dense set long enough for `cost`. Call this before inserting such a cost.
    #[inline]
    pub(super) fn admit(&mut self, job: &Job, cost: u64) -> Result<()> {
        let cell = Cell::for_cost(cost);
        if cell > self.policy.cell {
            self.policy.cell = cell;
            if self.is_dense {
                self.dense.lengthen(cell, job.budget)?;
            }
        }
        Ok(())
    }

    /// Adds the batch, and keeps in it the states that were new or are now cheaper.
    #[inline]
    pub(super) fn insert(&self, job: &Job, batch: Batch, scratch: &mut Scratch) -> Result<Kept> {
        if self.is_dense {
            Ok(self.dense.insert(batch, scratch, self.shared))
        } else {
            self.hashed.insert(batch, scratch, job.budget)
        }
    }

    /// Keeps the states that are in the set (at just that cost, if it has costs), and says how many they are.
    pub(super) fn keep_known(&self, batch: Batch, scratch: &mut Scratch) -> Result<usize> {
        if self.is_dense { Ok(self.dense.keep_known(batch, scratch)) } else { self.hashed.keep_known(batch, scratch) }
    }

    /// Writes the cost of each state. All the states must be in the set.
    pub(super) fn read_costs(&self, states: &[u64], costs: &mut [u64], scratch: &mut Scratch) {
        if self.is_dense {
            self.dense.read_costs(states, costs);
        } else {
            self.hashed.read_costs(states, costs, scratch);
        }
    }

    /// Drops the states that the set has at no higher cost, where it can tell that without writing, and counts the
    /// others. No cost in the batch may exceed `max_cost`.
    pub(super) fn drop_costlier(&self, batch: Batch, max_cost: u64, scratch: &mut Scratch) -> usize {
        let can_tell = self.is_dense && Cell::for_cost(max_cost) <= self.policy.cell;
        if can_tell { self.dense.keep_cheaper(batch, scratch) } else { batch.costs.len() }
    }

    pub(super) fn is_dense(&self) -> bool {
        self.is_dense
    }

    /// The set as a bitmap, if it is one in which a state is its own number.
    pub(super) fn bits_of_states(&mut self) -> Option<&mut [AtomicU64]> {
        if self.is_dense { self.dense.bits_of_states() } else { None }
    }

    pub(super) fn describe(&self, stats: &mut Stats) {
        if self.is_dense {
            stats.bytes += self.dense.bytes() as u64;
            stats.fast_paths.insert(FastPath::Dense);
            if !self.dense.numbering.is_packed() {
                stats.fast_paths.insert(FastPath::Ranks);
            }
        } else {
            stats.bytes += self.hashed.bytes() as u64;
            if let Rule::Mask(_) = self.hashed.layout.rule {
                stats.fast_paths.insert(FastPath::Masks);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::Budget;
    use crate::search::Options;
    use crate::search::tests::toy::Rule;

    #[test]
    fn every_kind_of_set_knows_just_its_members() {
        let (space, budget) = (Rule::new(16, (1, 1), 0, |_| Vec::new()), Budget::default());
        for forbidden in [&[][..], &[FastPath::Dense], &[FastPath::Dense, FastPath::Masks]] {
            let options = Options { forbidden: forbidden.iter().copied().collect(), eager: true, ..Options::default() };
            let job = Job::new(&space, options, &budget);
            let (mut visited, mut scratch) = (Visited::default(), Scratch::default());
            visited.reset(&job, false, 0).unwrap();
            let members: Vec<u64> = (0..60_000).step_by(3).collect();
            for (nth, batch) in members.chunks(500).enumerate() {
                let new = visited.insert(&job, Batch::of(&mut batch.repeat(2)), &mut scratch).unwrap().new;
                assert_eq!(new, batch.len());
                visited.review(&job, 500 * nth as u64).unwrap();
                visited.share(&job, 1 + nth / 20).unwrap();
            }
            let mut all: Vec<u64> = (0..60_000).collect();
            let known = visited.keep_known(Batch::of(&mut all), &mut scratch).unwrap();
            all[..known].sort_unstable();
            assert_eq!(all[..known], members);
        }
    }
}
