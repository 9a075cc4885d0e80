//! A visited set of hash tables.
//!
//! One thread needs one table. Several threads split each batch among many tables, the *shards*, by the top bits of the
//! heads, and lock one table at a time. So the tables need no atomics, and each grows alone, which also keeps the peak
//! of memory low.

use super::entry::{EntryLayout, Rule, decode, encode};
use super::table::Table;
use super::{Batch, Kept, Scratch};
use crate::limits::Budget;
use crate::problem::Result;
use crate::search::packed::{room, unrolled};
use crate::search::parallel::PaddedMutex;

#[derive(Default)]
pub(super) struct Hashed {
    pub layout: EntryLayout,
    /// The number of shards is a power of two.
    shards: Vec<PaddedMutex<Table>>,
}

impl Hashed {
    pub(super) fn reset(&mut self, layout: EntryLayout, shards: usize, entries: usize, budget: &Budget) -> Result<()> {
        self.layout = layout;
        self.shards.resize_with(shards, PaddedMutex::default);
        self.shards.iter().try_for_each(|shard| shard.lock().reset(layout, shards.ilog2(), entries / shards, budget))
    }

    pub(super) fn shards(&self) -> usize {
        self.shards.len()
    }

    pub(super) fn entries(&self) -> usize {
        self.shards.iter().map(|shard| shard.lock().len()).sum()
    }

    pub(super) fn bytes(&self) -> usize {
        self.shards.iter().map(|shard| shard.lock().bytes()).sum()
    }

    pub(super) fn insert(&self, batch: Batch, scratch: &mut Scratch, budget: &Budget) -> Result<Kept> {
        let mut new = 0;
        let len = self.filter(batch, scratch, |table, entries| {
            let kept = table.insert(entries, budget)?;
            new += kept.new;
            Ok(kept.len)
        })?;
        Ok(Kept { len, new: if self.layout.rule == Rule::Cost { new } else { len } })
    }

    pub(super) fn keep_known(&self, batch: Batch, scratch: &mut Scratch) -> Result<usize> {
        self.filter(batch, scratch, |table, entries| Ok(table.keep_known(entries)))
    }

    /// Only one thread inserts costs, so they are all in one table.
    pub(super) fn read_costs(&self, states: &[u64], costs: &mut [u64], scratch: &mut Scratch) {
        let entries = room(&mut scratch.keys, costs.len() * self.layout.stride());
        encode(self.layout, states, costs, entries);
        self.shards[0].lock().look_up(entries, |_, index, value| costs[index] = !value);
    }

    /// Shows `keep` each table with its share of the batch, and leaves in the batch what `keep` moves to the front.
    fn filter(
        &self,
        Batch { states, costs }: Batch,
        scratch: &mut Scratch,
        mut keep: impl FnMut(&mut Table, &mut [u64]) -> Result<usize>,
    ) -> Result<usize> {
        let (EntryLayout { words, .. }, stride) = (self.layout, self.layout.stride());
        let entries = room(&mut scratch.keys, states.len() / words * stride);
        let encoded = encode(self.layout, states, costs, entries);
        let entries = &mut entries[..encoded * stride];
        let mut len = 0;
        if let [only] = &self.shards[..] {
            len = keep(&mut only.lock(), entries)?;
        } else {
            scratch.per_shard.resize_with(self.shards.len(), Vec::new);
            partition(entries, stride, &mut scratch.per_shard);
            // The first pass takes the tables that are free, and the second waits for the others.
            for may_wait in [false, true] {
                for (shard, part) in self.shards.iter().zip(&mut scratch.per_shard).filter(|(_, part)| !part.is_empty())
                {
                    let Some(mut table) = (if may_wait { Some(shard.lock()) } else { shard.0.try_lock().ok() }) else {
                        continue;
                    };
                    let kept = keep(&mut table, part)?;
                    entries[len * stride..][..kept * stride].copy_from_slice(&part[..kept * stride]);
                    len += kept;
                    part.clear();
                }
            }
        }
        Ok(decode(self.layout, &entries[..len * stride], states, costs))
    }

    /// Calls `visit` with all the states, a batch at a time.
    pub(super) fn each_batch(&self, budget: &Budget, mut visit: impl FnMut(Batch) -> Result<()>) -> Result<()> {
        let (EntryLayout { words, rule }, stride) = (self.layout, self.layout.stride());
        let (mut states, mut costs) = (Vec::new(), Vec::new());
        let mut visit_run = |entries: &[u64]| {
            budget.poll()?;
            let states_in =
                |entry: &[u64]| if let Rule::Mask(_) = rule { entry[words].count_ones() as usize } else { 1 };
            let len: usize = entries.chunks_exact(stride).map(states_in).sum();
            let batch = Batch { states: room(&mut states, len * words), costs: room(&mut costs, len) };
            decode(self.layout, entries, batch.states, batch.costs);
            visit(batch)
        };
        self.shards.iter().try_for_each(|shard| shard.lock().each_run(&mut visit_run))
    }
}

fn partition(entries: &[u64], stride: usize, per_shard: &mut [Vec<u64>]) {
    let shift = 64 - per_shard.len().ilog2();
    per_shard.iter_mut().for_each(Vec::clear);
    unrolled!(stride, {
        for entry in entries.chunks_exact(stride) {
            per_shard[(entry[0] >> shift) as usize].extend_from_slice(entry);
        }
    });
}
