//! Dijkstra's algorithm with a ring of buckets (Dial's), for steps that differ in cost.
//!
//! Whether a relaxation improves a state can't be predicted, so nothing branches on it. States with the same `RelaxOp`s
//! take each one together, which lets their loads overlap, and note the improvements in the bits of a word.
//!
//! Costs take 16 bits, because only those of queued states matter. These lie within a step of the current cost, and are
//! all lowered whenever that has climbed by `REBASE_AT`. For a route, whole costs are written down as well.

mod layout;
mod plan;
mod trace;

use std::ops::Range;

use self::layout::CLOSED;
use self::plan::{BucketPlan, RelaxOp};
use super::engine::{End, Monitor};
use super::{Lattice, Query, Site, Test};
use crate::bitmap::Bitmap;
use crate::problem::Result;
use crate::search::pages::Pages;

/// The most that a step may cost in the buckets.
pub(crate) const MAX_BUCKET_STEP: u64 = REBASE_AT as u64 - 4;
const REBASE_AT: u16 = 1 << 15;
const BATCH: usize = 1024;
/// The work that `Monitor` is charged for one `RelaxOp`, or for one look at a bucket.
const WORK: u64 = 8;
/// With more empty buckets than this for each state, a heap is the faster.
const MOST_EMPTY_BUCKETS: u64 = 64;
/// The engine declines once its searches have settled less than one state for this many slots that it has filled.
const LEAST_USE: u64 = 256;
const FREE_SLOTS: u64 = 1 << 26;

#[derive(Default)]
pub(super) struct Buckets {
    table: Pages<u16>,
    /// The buckets: the slots of queued states, by the low bits of their costs.
    ring: Vec<Vec<u32>>,
    waiting: usize,
    /// For each slot of a stack, room for a *group*: the states of a batch that are in that slot of their stacks.
    totals: Vec<RunningTotal>,
    /// The last search's plan. If it was traced, `costs` has one more than each settled slot's cost, and `reached` has
    /// the slots of the nearest goals.
    plan: Option<BucketPlan>,
    costs: Pages<u32>,
    reached: Vec<u32>,
    /// Totals over all searches, which show whether filling the table pays.
    slots_filled: u64,
    states_settled: u64,
}

/// A state that is being expanded, with the running total of its current step's cost.
#[derive(Clone, Copy, Default)]
struct RunningTotal {
    /// The first slot of the state's stack.
    slot: u32,
    cost: u32,
}

/// The slots of goals.
struct Goals {
    /// A range that holds every goal's slot, which saves most looks at `bits`.
    span: Range<u32>,
    bits: Bitmap,
}

impl Buckets {
    pub(super) fn bytes(&self) -> usize {
        let ring: usize = self.ring.iter().map(|bucket| bucket.capacity() * size_of::<u32>()).sum();
        self.table.bytes() + self.costs.bytes() + ring
    }

    /// Searches from the query's starts, which must be on the floor.
    pub(super) fn run(
        &mut self,
        (lattice, exits, floor): (&Lattice, &[Vec<usize>], &[Test]),
        query: &Query,
        is_traced: bool,
        monitor: &mut Monitor,
    ) -> Result<End> {
        self.reached.clear();
        if query.starts.iter().any(|&start| query.is_goal(start)) {
            return Ok(reached(0));
        }
        let pays = self.slots_filled <= self.states_settled * LEAST_USE + FREE_SLOTS;
        let plan = pays.then(|| BucketPlan::new(lattice, exits, floor, &query.starts)).flatten();
        // A slot takes two bytes, a bit among the goals, and four bytes for a whole cost.
        let bits = if is_traced { 49 } else { 17 };
        let more_bytes = |plan: &BucketPlan| (plan.layout.slots / 8 * bits).saturating_sub(self.bytes());
        let Some(plan) = plan.filter(|plan| monitor.budget.affords(more_bytes(plan))) else {
            return Ok(self.give_up());
        };
        self.table.reset(plan.layout.slots, false, monitor.budget)?;
        self.costs.reset(if is_traced { plan.layout.slots } else { 0 }, false, monitor.budget)?;
        plan.layout.fill(floor, &mut self.table, monitor.budget)?;
        self.ring = vec![vec![]; (plan.max_cost as usize + 1).next_power_of_two()];
        let most_ops = plan.ops.iter().chain(plan.first_ops.values()).map(Vec::len).max().unwrap_or(0);
        self.totals = vec![RunningTotal::default(); BATCH * plan.layout.stack()];
        self.waiting = 0;
        for &Site { plane, row, column } in &query.starts {
            self.totals[0].slot = plan.layout.cell(row - row % plan.layout.band, column) as u32;
            self.expand(0..1, &plan.first_ops[&(plane, row % plan.layout.band)], 1);
        }
        monitor.begin(Some(WORK * (most_ops as u64 + MOST_EMPTY_BUCKETS)));
        let end = self.search(&plan, &Goals::new(&plan, query), monitor)?;
        self.slots_filled += plan.layout.slots as u64;
        self.states_settled += monitor.states;
        self.plan = Some(plan);
        Ok(end)
    }

    /// Frees the engine's memory for the search that takes over.
    fn give_up(&mut self) -> End {
        (self.table, self.ring, self.costs) = Default::default();
        End::GaveUp
    }

    fn search(&mut self, plan: &BucketPlan, goals: &Goals, monitor: &mut Monitor) -> Result<End> {
        // `now` is `cost` in the table's 16 bits.
        let (mut cost, mut now, stack) = (0, 1, plan.layout.stack() as u32);
        // The size of each group, and a list of the groups that are not empty.
        let (mut sizes, mut groups) = (vec![0; stack as usize], vec![0; stack as usize + 1]);
        while self.waiting > 0 {
            if !monitor.go_on(cost)? || !self.costs.is_empty() && cost >= u32::MAX.into() {
                return Ok(self.give_up());
            }
            let position = usize::from(now) & (self.ring.len() - 1);
            let (bucket, table) = (&mut self.ring[position], &mut self.table[..]);
            if bucket.is_empty() {
                if !self.reached.is_empty() {
                    break;
                }
                (cost, now, monitor.work) = (cost + 1, now + 1, monitor.work + WORK);
                if now > REBASE_AT {
                    now -= REBASE_AT;
                    for &slot in self.ring.iter().flatten() {
                        table[slot as usize] -= if table[slot as usize] > REBASE_AT { REBASE_AT } else { 0 };
                    }
                }
                continue;
            }
            // A state that was queued again at a lower cost is closed already.
            let (rest, mut met) = (bucket.len().saturating_sub(BATCH), 0);
            self.waiting -= bucket.len() - rest;
            for slot in bucket.drain(rest..) {
                let is_open = std::mem::replace(&mut table[slot as usize], CLOSED) != CLOSED;
                if goals.span.contains(&slot) && goals.bits.get(0, slot as usize) {
                    if self.costs.is_empty() {
                        return Ok(reached(cost));
                    }
                    // Another goal at this cost may take fewer moves.
                    self.reached.push(slot);
                }
                if let Some(whole) = self.costs.get_mut(slot as usize).filter(|_| is_open) {
                    *whole = cost as u32 + 1;
                }
                let group = (slot % stack) as usize;
                let size = &mut sizes[group];
                self.totals[group * BATCH + *size].slot = slot - group as u32;
                groups[met] = group;
                met += usize::from(is_open & (*size == 0));
                *size += usize::from(is_open);
            }
            for &group in &groups[..met] {
                let (size, ops) = (std::mem::take(&mut sizes[group]), &plan.ops[group]);
                self.expand(group * BATCH..group * BATCH + size, ops, now);
                monitor.states += size as u64;
                monitor.work += WORK * (size * ops.len()) as u64;
            }
        }
        Ok(if self.reached.is_empty() { End::Exhausted } else { reached(cost) })
    }

    /// Applies each op in turn to all the states of a group, which must be distinct.
    #[inline(never)]
    fn expand(&mut self, group: Range<usize>, ops: &[RelaxOp], now: u16) {
        let (table, ring) = (&mut self.table[..], &mut self.ring[..]);
        for totals in self.totals[group].chunks_mut(64) {
            for &op in ops {
                if op.is_first {
                    for total in &mut *totals {
                        total.cost = now.into();
                    }
                }
                let Some((target, extra)) = op.offer else {
                    for total in &mut *totals {
                        total.add_cost(op, table);
                    }
                    continue;
                };
                let mut better = totals.iter_mut().rfold(0, |better: u64, total| {
                    total.add_cost(op, table);
                    let known = table[total.slot.wrapping_add(target) as usize];
                    2 * better + u64::from(total.cost + extra < known.into())
                });
                while better != 0 {
                    let total = totals[better.trailing_zeros() as usize];
                    let (slot, cost) = (total.slot.wrapping_add(target), total.cost + extra);
                    table[slot as usize] = cost as u16;
                    ring[cost as usize & (ring.len() - 1)].push(slot);
                    self.waiting += 1;
                    better &= better - 1;
                }
            }
        }
    }
}

impl RunningTotal {
    #[inline(always)]
    fn add_cost(&mut self, op: RelaxOp, table: &[u16]) {
        self.cost += op.factor * u32::from(table[self.slot.wrapping_add(op.cell_cost) as usize]);
    }
}

fn reached(cost: u64) -> End {
    End::Reached { cost, moves: 0, start: 0 }
}

impl Goals {
    fn new(plan: &BucketPlan, query: &Query) -> Self {
        let (mut bits, mut first, mut end) = (Bitmap::empty(1, plan.layout.slots), u32::MAX, 0);
        query.each_goal(plan.layout.rectangle, |site| {
            let Some(slot) = plan.slot(site) else { return };
            bits.set(0, slot);
            (first, end) = (first.min(slot as u32), end.max(slot as u32 + 1));
        });
        Self { span: first..end, bits }
    }
}
