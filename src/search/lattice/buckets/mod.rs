//! Dijkstra's search with a ring of buckets, for steps that differ in cost.
//!
//! Whether an offer improves a state can't be predicted, so nothing branches on it. States that have the same hops
//! take each one together, which lets their loads overlap, and note the good offers in the bits of a word.
//!
//! Costs take 16 bits, because only those of waiting states matter. These lie within a step of the current cost,
//! and are all lowered whenever that has climbed by `LAP`. For a route, whole costs are written down as well.

mod board;
mod plan;
mod trace;

use std::ops::Range;

use self::board::CLOSED;
use self::plan::{Hop, Plan};
use super::engine::{End, Watch};
use super::{Lattice, Query, Site, Test};
use crate::bitmap::Bitmap;
use crate::problem::Result;
use crate::search::pages::Pages;

/// The most that a step may cost in the buckets.
pub(crate) const DEAREST_TOLL: u64 = LAP as u64 - 4;
const LAP: u16 = 1 << 15;
const BATCH: usize = 1024;
/// The work of a hop, and of a look at a bucket.
const WORK: u64 = 8;
/// With more empty buckets than this for each state, a heap is the faster.
const MOST_EMPTY_BUCKETS: u64 = 64;
/// Once searches have used less than this part of the boards that were filled for them, they are left to others.
const LEAST_USE: u64 = 256;
const FREE_SLOTS: u64 = 1 << 26;

#[derive(Default)]
pub(super) struct Buckets {
    board: Pages<u16>,
    /// The slots of waiting states, by the low bits of their costs.
    ring: Vec<Vec<u32>>,
    waiting: usize,
    /// For each slot of a stack, room for a group: the states of a batch that are in such a slot.
    walkers: Vec<Walker>,
    /// If the last search was traced: its plan, one more than each settled slot's cost, and the nearest goals' slots.
    plan: Option<Plan>,
    costs: Pages<u32>,
    reached: Vec<u32>,
    /// Over all searches.
    slots_filled: u64,
    states_settled: u64,
}

/// A state on its way along its hops.
#[derive(Clone, Copy, Default)]
struct Walker {
    /// The first of its stack.
    slot: u32,
    cost: u32,
}

/// The slots of goals.
struct Goals {
    /// They are all in here, which saves most looks at the bits.
    span: Range<u32>,
    bits: Bitmap,
}

impl Buckets {
    pub(super) fn bytes(&self) -> usize {
        let ring: usize = self.ring.iter().map(|bucket| bucket.capacity() * size_of::<u32>()).sum();
        self.board.bytes() + self.costs.bytes() + ring
    }

    /// The starts must be on the floor.
    pub(super) fn run(
        &mut self,
        (lattice, exits, floor): (&Lattice, &[Vec<usize>], &[Test]),
        query: &Query,
        is_traced: bool,
        watch: &mut Watch,
    ) -> Result<End> {
        self.reached.clear();
        if query.starts.iter().any(|&start| query.is_goal(start)) {
            return Ok(reached(0));
        }
        let pays = self.slots_filled <= self.states_settled * LEAST_USE + FREE_SLOTS;
        let plan = pays.then(|| Plan::new(lattice, exits, floor, &query.starts)).flatten();
        // A slot takes two bytes, a bit among the goals, and four bytes for a whole cost.
        let bits = if is_traced { 49 } else { 17 };
        let more_bytes = |plan: &Plan| (plan.layout.slots / 8 * bits).saturating_sub(self.bytes());
        let Some(plan) = plan.filter(|plan| watch.budget.affords(more_bytes(plan))) else { return Ok(self.give_up()) };
        self.board.reset(plan.layout.slots, false, watch.budget)?;
        self.costs.reset(if is_traced { plan.layout.slots } else { 0 }, false, watch.budget)?;
        plan.layout.fill(floor, &mut self.board, watch.budget)?;
        self.ring = vec![vec![]; (plan.dearest as usize + 1).next_power_of_two()];
        let most_hops = plan.hops.iter().chain(plan.first_hops.values()).map(Vec::len).max().unwrap_or(0);
        self.walkers = vec![Walker::default(); BATCH * plan.layout.stack()];
        self.waiting = 0;
        for &Site { plane, row, column } in &query.starts {
            self.walkers[0].slot = plan.layout.cell(row - row % plan.layout.band, column) as u32;
            self.expand(0..1, &plan.first_hops[&(plane, row % plan.layout.band)], 1);
        }
        watch.begin(Some(WORK * (most_hops as u64 + MOST_EMPTY_BUCKETS)));
        let end = self.search(&plan, &Goals::new(&plan, query), watch)?;
        self.slots_filled += plan.layout.slots as u64;
        self.states_settled += watch.states;
        self.plan = Some(plan);
        Ok(end)
    }

    /// Leaves the memory to the search that takes over.
    fn give_up(&mut self) -> End {
        (self.board, self.ring, self.costs) = Default::default();
        End::GaveUp
    }

    fn search(&mut self, plan: &Plan, goals: &Goals, watch: &mut Watch) -> Result<End> {
        // `now` is how the board writes `cost`.
        let (mut cost, mut now, stack) = (0, 1, plan.layout.stack() as u32);
        // The size of each group, and those that are not empty.
        let (mut sizes, mut groups) = (vec![0; stack as usize], vec![0; stack as usize + 1]);
        while self.waiting > 0 {
            if !watch.go_on(cost)? || !self.costs.is_empty() && cost >= u32::MAX.into() {
                return Ok(self.give_up());
            }
            let position = usize::from(now) & (self.ring.len() - 1);
            let (bucket, board) = (&mut self.ring[position], &mut self.board[..]);
            if bucket.is_empty() {
                if !self.reached.is_empty() {
                    break;
                }
                (cost, now, watch.work) = (cost + 1, now + 1, watch.work + WORK);
                if now > LAP {
                    now -= LAP;
                    for &slot in self.ring.iter().flatten() {
                        board[slot as usize] -= if board[slot as usize] > LAP { LAP } else { 0 };
                    }
                }
                continue;
            }
            // A state that has since had a better offer is closed already.
            let (rest, mut met) = (bucket.len().saturating_sub(BATCH), 0);
            self.waiting -= bucket.len() - rest;
            for slot in bucket.drain(rest..) {
                let is_open = std::mem::replace(&mut board[slot as usize], CLOSED) != CLOSED;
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
                self.walkers[group * BATCH + *size].slot = slot - group as u32;
                groups[met] = group;
                met += usize::from(is_open & (*size == 0));
                *size += usize::from(is_open);
            }
            for &group in &groups[..met] {
                let (size, hops) = (std::mem::take(&mut sizes[group]), &plan.hops[group]);
                self.expand(group * BATCH..group * BATCH + size, hops, now);
                watch.states += size as u64;
                watch.work += WORK * (size * hops.len()) as u64;
            }
        }
        Ok(if self.reached.is_empty() { End::Exhausted } else { reached(cost) })
    }

    /// Takes each hop in turn from all the states of a group, which are distinct.
    #[inline(never)]
    fn expand(&mut self, group: Range<usize>, hops: &[Hop], now: u16) {
        let (board, ring) = (&mut self.board[..], &mut self.ring[..]);
        for walkers in self.walkers[group].chunks_mut(64) {
            for &hop in hops {
                if hop.is_first {
                    for walker in &mut *walkers {
                        walker.cost = now.into();
                    }
                }
                let Some((target, extra)) = hop.offer else {
                    for walker in &mut *walkers {
                        walker.pay(hop, board);
                    }
                    continue;
                };
                let mut better = walkers.iter_mut().rfold(0, |better: u64, walker| {
                    walker.pay(hop, board);
                    let known = board[walker.slot.wrapping_add(target) as usize];
                    2 * better + u64::from(walker.cost + extra < known.into())
                });
                while better != 0 {
                    let walker = walkers[better.trailing_zeros() as usize];
                    let (slot, cost) = (walker.slot.wrapping_add(target), walker.cost + extra);
                    board[slot as usize] = cost as u16;
                    ring[cost as usize & (ring.len() - 1)].push(slot);
                    self.waiting += 1;
                    better &= better - 1;
                }
            }
        }
    }
}

impl Walker {
    #[inline(always)]
    fn pay(&mut self, hop: Hop, board: &[u16]) {
        self.cost += hop.factor * u32::from(board[self.slot.wrapping_add(hop.toll) as usize]);
    }
}

fn reached(cost: u64) -> End {
    End::Reached { cost, moves: 0, start: 0 }
}

impl Goals {
    fn new(plan: &Plan, query: &Query) -> Self {
        let (mut bits, mut first, mut end) = (Bitmap::empty(1, plan.layout.slots), u32::MAX, 0);
        query.each_goal(plan.layout.rectangle, |site| {
            let Some(slot) = plan.slot(site) else { return };
            bits.set(0, slot);
            (first, end) = (first.min(slot as u32), end.max(slot as u32 + 1));
        });
        Self { span: first..end, bits }
    }
}
