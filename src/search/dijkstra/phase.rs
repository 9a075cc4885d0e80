//! Takes the states of one phase of Dijkstra's algorithm from the queue, and expands them.

use std::sync::Mutex;

use super::{Dijkstra, lesser};
use crate::problem::Result;
use crate::search::FastPath;
use crate::search::expander::BATCH;
use crate::search::job::{Job, MAX_COST};
use crate::search::packed::room;
use crate::search::parallel::{add_workers, share};
use crate::search::visited::Batch;

/// About this many successors are made by each thread before they are queued.
const SHARE: usize = 1 << 16;
/// A phase is shared among threads only if it has about this many successors.
const WIDE_PHASE: usize = 15_000;

impl Dijkstra {
    /// Unless a phase is open, begins one of at most `quota` states, or of all at one cost. Gives its least cost.
    pub(super) fn take(&mut self, job: &Job, quota: usize) -> Result<Option<u64>> {
        while self.open.is_none() {
            self.store.queue.take(quota, &mut self.phase, job.budget)?;
            let (Some(&least), Some(&most)) = (self.phase.costs.iter().min(), self.phase.costs.iter().max()) else {
                return Ok(None);
            };
            (self.store.ceiling, self.store.early) = ((most > least).then_some(most), 0);
            if most > least {
                self.store.stats.fast_paths.insert(FastPath::DeltaStepping);
            }
            // A cost that overflows is an error only if it is some state's least.
            if least <= MAX_COST || self.load(job, 0, self.phase.states.len() / job.words)? > 0 {
                self.open = Some((least, 0));
            }
        }
        Ok(self.open.map(|(least, _)| least))
    }

    /// Shows `visit` the phase's states and their costs, a part at a time, and expands each part unless `visit` gives
    /// false. Says whether the phase was finished, and not stopped by `visit` or by a pause.
    pub(super) fn expand_phase(
        &mut self,
        job: &Job,
        mut visit: impl FnMut(&[u64], &[u64]) -> Result<bool>,
    ) -> Result<bool> {
        let (words, (least, mut from)) = (job.words, self.open.take().unwrap_or_default());
        let len = if words == 1 { self.phase.states.len() } else { self.phase.states.len() / words };
        while from < len {
            let so_far = &self.store.stats;
            if so_far.successors >= job.pause_at {
                self.open = Some((least, from));
                return Ok(false);
            }
            let shared = self.store.visited.is_dense() && job.threads_pay(so_far, len - from, WIDE_PHASE);
            let part =
                if shared { (SHARE * job.threads() / so_far.branching()).max(BATCH) } else { BATCH }.min(len - from);
            let current = self.load(job, from, part)?;
            let states = from * words..(from + current) * words;
            if !visit(&self.phase.states[states.clone()], &self.costs[..current])? {
                return Ok(false);
            }
            let (mut states, mut costs) = (&self.phase.states[states], &self.costs[..current]);
            let store = &mut self.store;
            if shared {
                add_workers(&mut self.workers, job.threads(), &mut store.stats, |worker| worker.prepare(job))?;
                let piece = (current / (4 * job.threads())).max(1);
                let pieces = Mutex::new(states.chunks(piece * words).zip(costs.chunks(piece)));
                let next = || pieces.lock().ok()?.next();
                share(&mut self.workers, |worker, _| worker.gather(job, std::iter::from_fn(next), &store.visited))?;
                self.workers.iter_mut().try_for_each(|worker| worker.hand_over(job, store))?;
            } else {
                let worker = &mut self.workers[0];
                while !costs.is_empty() {
                    let max_cost = worker.expand(job, &mut states, &mut costs)?;
                    store.relax(job, worker.expander.batch(), max_cost)?;
                }
            }
            for worker in &mut self.workers {
                store.stats.take_counts(&mut worker.counts);
                self.nearest.failure = lesser(self.nearest.failure, worker.failure.take());
            }
            from += part;
        }
        Ok(true)
    }

    /// Drops stale queue entries from `len` states of the phase: moves the others to the front, and counts them.
    fn load(&mut self, job: &Job, from: usize, len: usize) -> Result<usize> {
        let costs = room(&mut self.costs, len);
        match self.phase.costs[..] {
            [cost] => costs.fill(cost),
            _ => costs.copy_from_slice(&self.phase.costs),
        }
        let states = &mut self.phase.states[from * job.words..][..len * job.words];
        self.store.visited.keep_known(Batch { states, costs }, &mut self.store.scratch)
    }
}
