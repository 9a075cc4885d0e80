//! The loop over levels.
//!
//! Each round *spreads* the frontiers that are due, which gathers the unseen states that they reach, and then
//! *settles* those as the next level. Nothing is marked as seen until a level is whole, so every step that arrives in
//! time is noted, whichever tile came first.

use std::array::from_fn;
use std::ops::Range;

use multiversion::multiversion;

use super::flood::{Finish, Flood};
use super::frontiers::Frontiers;
use super::plan::{Layer, MOST_LANES, Pass, Target};
use super::rules::{Time, cost_of};
use crate::{limits::Budget, problem::Result};

/// Work between two polls of the budget.
const POLL_INTERVAL: u64 = 1 << 17;
/// Work that is never judged wasteful.
const GRACE: u64 = 1 << 21;

/// Told the cost and size of each level; says whether to go on.
pub type Census<'a> = &'a mut dyn FnMut(u64, u64) -> Result<bool>;

pub struct Watch<'a> {
    pub budget: &'a Budget,
    pub census: Option<Census<'a>>,
    /// Give up if a state takes more work than this, on average.
    pub patience: u64,
    pub states: u64,
}

pub enum End {
    Reached(Time),
    Exhausted,
    GaveUp,
}

pub fn run(flood: &mut Flood, watch: &mut Watch) -> Result<End> {
    let plain = flood.plan.masks.is_empty() && flood.plan.ranks == 0;
    match (flood.plan.lanes, plain) {
        (1, true) => levels::<1, true>(flood, watch),
        (1, false) => levels::<1, false>(flood, watch),
        (4, _) => levels::<4, false>(flood, watch),
        _ => levels::<MOST_LANES, false>(flood, watch),
    }
}

/// `L` is the plan's lanes, and `PLAIN` promises that it has neither masks nor ranks.
#[multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512dq+avx512bw+avx512vpopcntdq+bmi1+bmi2+popcnt",
    "x86_64+avx2+bmi1+bmi2+popcnt"
))]
fn levels<const L: usize, const PLAIN: bool>(flood: &mut Flood, watch: &mut Watch) -> Result<End> {
    let Flood { plan, frontiers, .. } = flood;
    let mut board = Board::<L, PLAIN> {
        states: flood.states.as_chunks_mut().0.as_chunks_mut().0,
        notes: flood.notes.as_chunks_mut().0,
        masks: &flood.masks,
        arrivals: &mut flood.arrivals,
        arrived: 0,
        listed: &mut flood.listed,
        finish: &flood.finish,
        vectors: plan.vectors,
        mask_count: plan.masks.len(),
        ranks: plan.ranks,
    };
    frontiers.clear(plan.passes.len(), plan.width());
    for &(tile, word, cells) in &flood.seeds {
        board.arrive(tile, word / L, from_fn(|lane| if lane == word % L { cells } else { 0 }));
    }
    let corridor = Corridor::of(&plan.passes).filter(|_| L == 1 && watch.census.is_none());
    let (mut now, mut work, mut next_poll) = (0, 0, POLL_INTERVAL);
    loop {
        if let (1, Some(corridor)) = (board.arrived, &corridor) {
            let (levels, states) = board.follow(corridor);
            now += Time::from(levels) * corridor.pass.time;
            watch.states += states;
        }
        if board.arrived > 0 {
            let (count, finished) = board.settle(frontiers, now);
            watch.states += count;
            if finished {
                return Ok(End::Reached(now));
            }
            if let Some(census) = &mut watch.census
                && !census(cost_of(now), count)?
            {
                return Ok(End::GaveUp);
            }
        }
        if work >= next_poll {
            next_poll = work + POLL_INTERVAL;
            watch.budget.proved(cost_of(now), watch.states);
            watch.budget.poll()?;
            if work > watch.states.saturating_mul(watch.patience).saturating_add(GRACE) {
                return Ok(End::GaveUp);
            }
        }
        let Some(next) = frontiers.next_time(&plan.passes) else { return Ok(End::Exhausted) };
        now = next;
        for (nth, pass) in plan.passes.iter().enumerate() {
            let entries = frontiers.take(nth, pass.time, now);
            work += pass.weight * entries.len() as u64;
            board.spread(pass, frontiers, entries);
        }
    }
}

/// A flood's memory, seen as vectors.
struct Board<'a, const L: usize, const PLAIN: bool> {
    /// Unseen, and just arrived.
    states: &'a mut [[[u64; L]; 2]],
    notes: &'a mut [[u64; L]],
    masks: &'a [u64],
    arrivals: &'a mut [u32],
    arrived: usize,
    listed: &'a mut [bool],
    finish: &'a Finish,
    vectors: usize,
    mask_count: usize,
    ranks: usize,
}

impl<const L: usize, const PLAIN: bool> Board<'_, L, PLAIN> {
    #[inline(always)]
    fn vectors(&self) -> usize {
        if L < MOST_LANES { 1 } else { self.vectors }
    }

    #[inline(always)]
    fn mask(&self, target: &Target, tile: usize) -> u64 {
        target.mask.filter(|_| !PLAIN).map_or(u64::MAX, |mask| self.masks[tile * self.mask_count + mask])
    }

    #[inline(always)]
    fn spread(&mut self, pass: &Pass, frontiers: &Frontiers, entries: Range<usize>) {
        let width = L * self.vectors();
        for (entry, &tile) in entries.clone().zip(&frontiers.tiles[entries]) {
            let window = &frontiers.words[MOST_LANES + 1 - L + entry * width..][..width + 2 * (L - 1)];
            for target in &pass.targets {
                let mut moved = [0; L];
                for layer in &target.layers {
                    let source = &window[if L == 1 { 0 } else { layer.source }..][..L];
                    moved = from_fn(|lane| moved[lane] | layer.carry(source[lane], lane));
                }
                let tile = (tile as usize).wrapping_add_signed(target.reach);
                let mask = self.mask(target, tile);
                let vector = if L < MOST_LANES { 0 } else { target.vector };
                let fresh = self.arrive(tile, vector, moved.map(|cells| cells & mask));
                if let Some(rank) = target.rank.filter(|_| !PLAIN) {
                    let notes = &mut self.notes[(tile * self.vectors() + vector) * self.ranks + rank];
                    *notes = from_fn(|lane| notes[lane] | fresh[lane]);
                }
            }
        }
    }

    /// Gives those of the states that were unseen. It has no branch, since none could be predicted in a maze.
    #[inline(always)]
    fn arrive(&mut self, tile: usize, vector: usize, cells: [u64; L]) -> [u64; L] {
        let [unseen, arrived] = &mut self.states[tile * self.vectors() + vector];
        let fresh: [u64; L] = from_fn(|lane| cells[lane] & unseen[lane]);
        let any = fresh != [0; L];
        let listed = if L == 1 { arrived[0] != 0 } else { self.listed[tile] };
        *arrived = from_fn(|lane| arrived[lane] | fresh[lane]);
        if L > 1 {
            self.listed[tile] = listed | any;
        }
        self.arrivals[self.arrived] = tile as u32;
        self.arrived += usize::from(any & !listed);
        fresh
    }

    /// Makes the arrivals a level. Gives their number, and whether one ends the search.
    #[inline(always)]
    fn settle(&mut self, frontiers: &mut Frontiers, now: Time) -> (u64, bool) {
        let (vectors, arrivals) = (self.vectors(), &self.arrivals[..std::mem::take(&mut self.arrived)]);
        let (tiles, words) = frontiers.push(now, arrivals.len());
        let (words, finish) = (words.as_chunks_mut::<L>().0, self.finish.words.as_chunks::<L>().0);
        let (mut counts, mut finished) = ([0; L], false);
        for (entry, (copy, &tile)) in tiles.iter_mut().zip(arrivals).enumerate() {
            *copy = tile;
            let tile = tile as usize;
            if L > 1 {
                self.listed[tile] = false;
            }
            for vector in 0..vectors {
                let [unseen, arrived] = &mut self.states[tile * vectors + vector];
                let fresh = std::mem::replace(arrived, [0; L]);
                *unseen = from_fn(|lane| unseen[lane] ^ fresh[lane]);
                words[entry * vectors + vector] = fresh;
                counts = from_fn(|lane| counts[lane] + u64::from(fresh[lane].count_ones()));
                if let Some(finish) = finish.get(tile.wrapping_sub(self.finish.first).wrapping_mul(vectors) + vector) {
                    finished |= from_fn(|lane| finish[lane] & fresh[lane]) != [0; L];
                }
            }
        }
        (counts.iter().sum(), finished)
    }

    /// Runs on the only tile with arrivals for as long as nothing leaves it, and puts its last level back as the
    /// arrivals. Gives the levels and the states that were passed over.
    #[inline(always)]
    fn follow(&mut self, corridor: &Corridor) -> (u64, u64) {
        let tile = self.arrivals[0] as usize;
        let mut stops = self.finish.words.get(tile.wrapping_sub(self.finish.first)).copied().unwrap_or(0);
        for target in corridor.pass.targets.iter().filter(|target| target.reach != 0) {
            let open = self.states[tile.wrapping_add_signed(target.reach)][0][0];
            for layer in &target.layers {
                stops |= open.rotate_right(layer.rotations[0] as u32) & layer.cells[0];
            }
        }
        let inner = corridor
            .inner
            .map(|(target, cells, rotation)| (cells & self.mask(target, tile).rotate_right(rotation), rotation));
        let [before, mut front] = self.states[tile].map(|lanes| lanes[0]);
        let (mut unseen, mut levels, mut notes) = (before, 0, [0; INNER_LAYERS]);
        while front & stops == 0 {
            let rest = unseen ^ front;
            let fresh = inner.map(|(cells, rotation)| (front & cells).rotate_left(rotation) & rest);
            let next = fresh.iter().fold(0, |next, fresh| next | fresh);
            if next == 0 {
                break;
            }
            notes = from_fn(|nth| notes[nth] | fresh[nth]);
            (unseen, front, levels) = (rest, next, levels + 1);
        }
        self.states[tile] = [[unseen; L], [front; L]];
        for ((target, ..), fresh) in corridor.inner.iter().zip(notes) {
            if let Some(rank) = target.rank.filter(|_| !PLAIN) {
                self.notes[tile * self.ranks + rank][0] |= fresh;
            }
        }
        (levels, (before ^ unseen).count_ones().into())
    }
}

const INNER_LAYERS: usize = 4;

/// A plan so simple that a frontier of one tile can be followed in registers.
struct Corridor<'a> {
    pass: &'a Pass,
    /// The layers that stay within a tile, with repeats to fill the array.
    inner: [(&'a Target, u64, u32); INNER_LAYERS],
}

impl<'a> Corridor<'a> {
    fn of(passes: &'a [Pass]) -> Option<Self> {
        let [pass] = passes else { return None };
        let targets = pass.targets.iter().filter(|target| target.reach == 0);
        let mut layers = targets.flat_map(|target| {
            target.layers.iter().map(move |layer| (target, layer.cells[0], layer.rotations[0] as u32))
        });
        let first = layers.next()?;
        let inner = from_fn(|nth| if nth == 0 { first } else { layers.next().unwrap_or(first) });
        layers.next().is_none().then_some(Self { pass, inner })
    }
}

impl Layer {
    #[inline(always)]
    fn carry(&self, cells: u64, lane: usize) -> u64 {
        (cells & self.cells[lane]).rotate_left(self.rotations[lane] as u32)
    }
}
