//! The engine for wide frontiers.
//!
//! The grid is cut into blocks, and each is searched in a *window* of 64 by 64 cells that overlaps its neighbours.
//! A step moves a plane of a window in a few vector instructions. A state can't cross the overlap in fewer levels than
//! an *epoch* has, so a window runs that many alone, in the nearest cache, before blocks exchange their frontiers.
//!
//! Only frontiers are exchanged. A window may therefore take a state of its halo for unseen, and find it late. That
//! does no harm: what it finds is still the end of a real route, so nothing is ever reached too early, and every best
//! route into the core lies within the window for the whole epoch.

mod geometry;
mod plan;
mod wave;
mod window;

use multiversion::multiversion;

use self::geometry::{Blocks, CORE, CORE_COLUMNS, CORE_ROWS, HALO, SIDE, count_core};
use self::plan::Plan;
use self::wave::{Block, Wave};
use self::window::{FRAME_WORK, Window};
use super::engine::{End, Watch};
use super::rules::{Direction, Rules};
use super::{Goal, Query, Site};
use crate::search::pages::Pages;
use crate::{limits::Budget, problem::Result};

/// Records double up to this many bytes, and then grow by a few huge pages at a time.
const SMALL_RECORDS: usize = 1 << 20;
const GROWTH: usize = 8 << 20;

pub struct Windows {
    rules: Rules,
    plan: Plan,
    layout: Blocks,
    blocks: Vec<Block>,
    /// Laid out as the plan says, in the order in which the search came to their blocks.
    records: Pages<u64>,
    /// Those blocks.
    opened: Vec<usize>,
    window: Window,
    running: Wave,
    gathered: Wave,
    /// In order.
    finish: Vec<Strip>,
}

/// Where a search begins or ends.
#[derive(Clone, Copy)]
enum Places<'a> {
    Starts(&'a [Site]),
    Goals(&'a [Goal]),
}

/// Some states in one row of a block's window.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Strip {
    block: usize,
    plane: usize,
    row: usize,
    cells: u64,
    /// The position of the start or goal that they belong to.
    origin: usize,
}

impl Windows {
    pub fn new(rules: Rules, budget: &Budget) -> Option<Self> {
        let (plan, layout) = (Plan::new(&rules)?, Blocks::new(rules.rectangle));
        // Seeds everywhere would fill both waves.
        let most_words = layout.count() * (plan.record() + 2 * plan.carried() * SIDE);
        budget.affords(most_words * size_of::<u64>()).then(|| {
            let mut blocks = vec![Block { closed: true, ..Block::default() }; layout.count_with_margin()];
            layout.all().for_each(|block| blocks[block] = Block::default());
            let (records, window) = (Pages::default(), Window::new(&plan));
            let (running, gathered) = Default::default();
            Self { rules, plan, layout, blocks, records, opened: vec![], window, running, gathered, finish: vec![] }
        })
    }

    pub fn bytes(&self) -> usize {
        let frames = self.running.frames.capacity() + self.gathered.frames.capacity();
        (self.opened.len() * self.plan.record() + frames * SIDE) * size_of::<u64>()
    }

    pub fn run(&mut self, query: &Query, watch: &mut Watch) -> Result<End> {
        for &block in self.opened.iter().chain(&self.gathered.blocks) {
            self.blocks[block] = Block::default();
        }
        self.opened.clear();
        self.gathered.clear(self.plan.carried());
        let (starts, goals) = (Places::Starts(&query.starts), Places::Goals(&query.goals));
        match self.rules.direction {
            Direction::Forward => epochs(self, starts, goals, watch),
            Direction::Backward => epochs(self, goals, starts, watch),
        }
    }

    /// The first rank noted in a state that the last run reached.
    #[inline]
    pub fn first_note(&self, site: Site) -> Option<usize> {
        let (block, row, bit) = self.layout.place(site.row, site.column);
        let notes = (self.blocks[block].record as usize - 1) * self.plan.record() + self.plan.notes_offset();
        let notes = &self.records[notes + site.plane * self.plan.ranks * CORE..];
        (0..self.plan.ranks).find(|rank| notes[rank * CORE + row - HALO] & bit != 0)
    }

    /// Puts the places that are on the floor into `finish`.
    fn list(&mut self, places: Places, budget: &Budget) -> Result<()> {
        let Self { rules, layout, finish, .. } = self;
        let single = |origin: usize, site: &Site| {
            let (block, row, cells) = layout.place(site.row, site.column);
            rules.is_floor(*site).then_some(Strip { block, plane: site.plane, row, cells, origin })
        };
        finish.clear();
        match places {
            Places::Starts(starts) => finish.extend(starts.iter().enumerate().filter_map(|(n, site)| single(n, site))),
            Places::Goals(goals) => {
                for (origin, goal) in goals.iter().enumerate() {
                    match goal {
                        Goal::Site(site) => finish.extend(single(origin, site)),
                        Goal::Region { planes, tests } => {
                            let (tests, mut frame) = ([&tests[..], &rules.floor].concat(), [0; SIDE]);
                            for block in layout.all() {
                                budget.poll()?;
                                rules.rectangle.select_square(&tests, layout.corner(block), &mut frame);
                                for row in CORE_ROWS.filter(|&row| frame[row] & CORE_COLUMNS != 0) {
                                    let cells = frame[row] & CORE_COLUMNS;
                                    finish.extend(planes.iter().map(|&plane| Strip {
                                        block,
                                        plane,
                                        row,
                                        cells,
                                        origin,
                                    }));
                                }
                            }
                        }
                    }
                }
            }
        }
        finish.sort_unstable();
        Ok(())
    }

    /// Makes the states in `finish` the first frontier, and counts them.
    #[inline(always)]
    fn sow(&mut self) -> u64 {
        let mut count = 0;
        for strips in self.finish.chunk_by(|a, b| (a.block, a.plane) == (b.block, b.plane)) {
            let mut frame = [0; SIDE];
            strips.iter().for_each(|strip| frame[strip.row] |= strip.cells);
            let nth = self.plan.carried() - self.plan.planes + strips[0].plane;
            self.gathered.scatter(&mut self.blocks, self.layout.stride(), strips[0].block, nth, &frame);
            count += count_core(&frame);
        }
        count
    }

    /// Gives a block its record, with all of the floor unseen.
    #[inline(always)]
    fn open(&mut self, block: usize, budget: &Budget) -> Result<()> {
        let (used, size) = (self.opened.len() * self.plan.record(), self.plan.record());
        if used + size > self.records.len() {
            let more = if used * size_of::<u64>() < SMALL_RECORDS { used } else { GROWTH / size_of::<u64>() };
            self.records.grow((used + size + more).min(self.layout.count() * size), budget)?;
        }
        let record = &mut self.records[used..][..size];
        let (frames, notes) = record.split_at_mut(self.plan.notes_offset());
        let (unseen, masks) = frames.as_chunks_mut::<SIDE>().0.split_at_mut(self.plan.planes);
        let (rules, corner, mut floor) = (&self.rules, self.layout.corner(block), [0; SIDE]);
        rules.rectangle.select_square(&rules.floor, corner, &mut floor);
        unseen.fill(floor);
        for (mask, tests) in masks.iter_mut().zip(&rules.masks) {
            rules.rectangle.select_square(tests, corner, mask);
        }
        notes.fill(0);
        self.opened.push(block);
        self.blocks[block].record = self.opened.len() as u32;
        self.blocks[block].unseen = (count_core(&floor) * self.plan.planes as u64) as u32;
        Ok(())
    }

    /// Runs the nth window of the wave through an epoch, or until it can't improve on `tally.reached`.
    #[inline(always)]
    fn run_window(&mut self, nth: usize, tally: &mut Tally, watch: &mut Watch) {
        let Self { plan, window, blocks, running, .. } = self;
        let block = running.blocks[nth];
        let record = &mut self.records[(blocks[block].record as usize - 1) * plan.record()..][..plan.record()];
        let finish = &self.finish[self.finish.partition_point(|strip| strip.block < block)..];
        let finish = &finish[..finish.partition_point(|strip| strip.block == block)];
        window.load(&running.positions[nth * plan.carried()..][..plan.carried()], &running.frames, record);
        for level in 0..=plan.epoch {
            for strip in finish {
                if window.newest(strip.plane).is_some_and(|frame| frame[strip.row] & strip.cells != 0) {
                    let reached = (level, strip.origin);
                    tally.reached = Some(tally.reached.map_or(reached, |earlier| earlier.min(reached)));
                }
            }
            if level == tally.reached.map_or(plan.epoch, |(level, _)| level) {
                break;
            }
            watch.work += window.advance(plan, record);
            if watch.census.is_some() {
                for plane in 0..plan.planes {
                    tally.counts[level] += window.newest(plane).map_or(0, count_core);
                }
            }
        }
        let mut unseen = 0;
        for frame in &record.as_chunks().0[..plan.planes] {
            unseen += count_core(frame) as u32;
        }
        watch.states += u64::from(std::mem::replace(&mut blocks[block].unseen, unseen) - unseen);
        watch.work += 4 * FRAME_WORK * plan.carried() as u64;
        blocks[block].closed = unseen == 0 && plan.depth <= plan.epoch;
        for nth in 0..plan.carried() {
            if let Some(frame) = window.carried(nth) {
                self.gathered.scatter(blocks, self.layout.stride(), block, nth, frame);
            }
        }
    }
}

/// What the windows of an epoch found.
#[derive(Default)]
struct Tally {
    /// The first level that holds a state of the finish, and the first origin among those.
    reached: Option<(usize, usize)>,
    /// In a census, the size of each new level.
    counts: [u64; HALO],
}

#[multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512dq+avx512bw+avx512vpopcntdq+bmi1+bmi2+popcnt",
    "x86_64+avx2+bmi1+bmi2+popcnt"
))]
fn epochs(engine: &mut Windows, from: Places, to: Places, watch: &mut Watch) -> Result<End> {
    engine.list(from, watch.budget)?;
    let seeds = engine.sow();
    engine.list(to, watch.budget)?;
    let (unit, epoch, mut done) = (engine.plan.unit, engine.plan.epoch, 0);
    if !watch.report(0, seeds)? {
        return Ok(End::Exhausted);
    }
    while !engine.gathered.blocks.is_empty() {
        std::mem::swap(&mut engine.running, &mut engine.gathered);
        engine.gathered.clear(engine.plan.carried());
        for nth in 0..engine.running.blocks.len() {
            let block = engine.running.blocks[nth];
            engine.blocks[block].window = 0;
            if engine.blocks[block].record == 0 {
                engine.open(block, watch.budget)?;
            }
        }
        let mut tally = Tally::default();
        for nth in 0..engine.running.blocks.len() {
            engine.run_window(nth, &mut tally, watch);
            if !watch.go_on(done * unit)? {
                return Ok(End::GaveUp);
            }
        }
        if let Some((level, start)) = tally.reached {
            let moves = done + level as u64;
            return Ok(End::Reached { cost: moves * unit, moves, start });
        }
        for &count in &tally.counts[..epoch] {
            done += 1;
            if !watch.report(done * unit, count)? {
                return Ok(End::Exhausted);
            }
        }
    }
    Ok(End::Exhausted)
}
