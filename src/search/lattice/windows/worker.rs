//! One thread's share of the window engine's blocks: their records, and the windows that it runs on them.

use super::frontier::{Block, Frontier};
use super::geometry::{Blocks, CORE, HALO, SIDE, count_core};
use super::owners::Owners;
use super::plan::WindowPlan;
use super::strips::Strip;
use super::window::{FRAME_WORK, Window};
use crate::search::lattice::rules::Rules;
use crate::search::pages::Pages;
use crate::search::simd::vectorised;
use crate::{limits::Budget, problem::Result};

/// Records double up to this many bytes, and then grow by a few huge pages at a time.
const SMALL_RECORDS: usize = 1 << 20;
const GROWTH: usize = 8 << 20;
const WINDOWS_A_POLL: usize = 256;

/// What all workers read during an epoch.
pub(super) struct Epoch<'a> {
    pub rules: &'a Rules,
    pub plan: &'a WindowPlan,
    pub layout: Blocks,
    pub owners: &'a Owners,
    /// What each worker gathered in the epoch before.
    pub frontiers: &'a [Frontier],
    /// The states at which the search ends, in ascending order.
    pub targets: &'a [Strip],
    pub is_counted: bool,
    pub budget: &'a Budget,
}

/// What the windows of one epoch found.
#[derive(Default)]
pub(super) struct EpochResult {
    /// The first level of the epoch that holds targets. `reached` lists them.
    pub level: Option<usize>,
    pub reached: Vec<Strip>,
    /// In a census, the size of each new level.
    pub counts: [u64; HALO],
    pub states: u64,
    pub work: u64,
}

impl EpochResult {
    pub(super) fn add(&mut self, other: &Self) {
        if let Some(level) = other.level {
            other.reached.iter().for_each(|&strip| self.reach(level, strip));
        }
        self.counts.iter_mut().zip(other.counts).for_each(|(sum, count)| *sum += count);
        (self.states, self.work) = (self.states + other.states, self.work + other.work);
    }

    fn reach(&mut self, level: usize, strip: Strip) {
        if self.level.is_none_or(|first| level < first) {
            self.level = Some(level);
            self.reached.clear();
        }
        self.reached.extend((self.level == Some(level)).then_some(strip));
    }
}

#[repr(align(128))]
pub(super) struct WindowWorker {
    pub gathered: Frontier,
    pub result: EpochResult,
    /// This worker's view of every block. Those of other workers never look closed.
    pub blocks: Vec<Block>,
    number: usize,
    /// A record for each opened block, laid out as `WindowPlan` says: unseen states, masks and notes.
    records: Pages<u64>,
    /// The blocks that have records, in the order of those.
    opened: Vec<usize>,
    window: Window,
}

impl WindowWorker {
    pub(super) fn new(number: usize, plan: &WindowPlan, layout: Blocks) -> Self {
        let mut blocks = vec![Block { closed: true, ..Block::default() }; layout.count_with_margin()];
        layout.all().for_each(|block| blocks[block] = Block::default());
        let (gathered, window) = (Frontier::new(layout, plan.carried()), Window::new(plan));
        Self {
            gathered,
            result: EpochResult::default(),
            blocks,
            number,
            records: Pages::default(),
            opened: vec![],
            window,
        }
    }

    pub(super) fn reset(&mut self) {
        self.opened.drain(..).for_each(|block| self.blocks[block] = Block::default());
        self.result = EpochResult::default();
    }

    pub(super) fn bytes(&self, plan: &WindowPlan) -> usize {
        self.opened.len() * plan.record() * size_of::<u64>() + 2 * self.gathered.bytes()
    }

    /// The notes of a block's core, for each plane and rank. Empty if the search never came to the block.
    #[inline]
    pub(super) fn notes(&self, plan: &WindowPlan, block: usize) -> &[[u64; CORE]] {
        let end = self.blocks[block].record as usize * plan.record();
        self.records[end.saturating_sub(plan.record() - plan.notes_offset())..end].as_chunks().0
    }

    /// Runs the window of each of this worker's blocks that the frontier has reached.
    pub(super) fn run(&mut self, epoch: &Epoch) -> Result<()> {
        self.gathered.clear();
        self.result = EpochResult::default();
        vectorised!(|_| {
            for (nth, frontier) in epoch.frontiers.iter().enumerate() {
                for (position, &block) in frontier.blocks.iter().enumerate() {
                    if position % WINDOWS_A_POLL == WINDOWS_A_POLL - 1 {
                        epoch.budget.poll()?;
                    }
                    let is_due = epoch.owners.of(block) == self.number && !self.blocks[block].closed;
                    if is_due && !epoch.frontiers[..nth].iter().any(|earlier| earlier.has(block)) {
                        if self.blocks[block].record == 0 {
                            self.open(epoch, block)?;
                        }
                        self.run_window(epoch, block);
                    }
                }
            }
            Ok(())
        })
    }

    /// Gives a block its record, with all of the floor unseen.
    #[inline(always)]
    fn open(&mut self, &Epoch { rules, plan, layout, budget, .. }: &Epoch, block: usize) -> Result<()> {
        let (used, size) = (self.opened.len() * plan.record(), plan.record());
        if used + size > self.records.len() {
            let more = if used * size_of::<u64>() < SMALL_RECORDS { used } else { GROWTH / size_of::<u64>() };
            self.records.grow((used + size + more).min(layout.count() * size), budget)?;
        }
        let (frames, notes) = self.records[used..][..size].split_at_mut(plan.notes_offset());
        let (unseen, masks) = frames.as_chunks_mut::<SIDE>().0.split_at_mut(plan.planes);
        let (corner, mut floor) = (layout.corner(block), [0; SIDE]);
        rules.rectangle.select_square(&rules.floor, corner, &mut floor);
        unseen.fill(floor);
        for (mask, tests) in masks.iter_mut().zip(&rules.masks) {
            rules.rectangle.select_square(tests, corner, mask);
        }
        notes.fill(0);
        self.opened.push(block);
        self.blocks[block].record = self.opened.len() as u32;
        self.blocks[block].unseen = (count_core(&floor) * plan.planes as u64) as u32;
        Ok(())
    }

    /// Runs a block's window through the epoch, or until it can't reach the targets as early as another has.
    #[inline(always)]
    fn run_window(&mut self, epoch: &Epoch, block: usize) {
        let (Self { window, blocks, result, records, gathered, .. }, plan) = (self, epoch.plan);
        let record = &mut records[(blocks[block].record as usize - 1) * plan.record()..][..plan.record()];
        let targets = &epoch.targets[epoch.targets.partition_point(|strip| strip.block < block)..];
        let targets = &targets[..targets.partition_point(|strip| strip.block == block)];
        window.load(epoch.frontiers, block, record);
        for level in 0..=plan.epoch {
            for strip in targets {
                let cells = window.newest(strip.plane).map_or(0, |frame| frame[strip.row] & strip.cells);
                if cells != 0 {
                    result.reach(level, Strip { cells, ..*strip });
                }
            }
            if level == result.level.unwrap_or(plan.epoch) {
                break;
            }
            result.work += window.advance(plan, record);
            if epoch.is_counted {
                for plane in 0..plan.planes {
                    result.counts[level] += window.newest(plane).map_or(0, count_core);
                }
            }
        }
        let mut unseen = 0;
        for frame in &record.as_chunks().0[..plan.planes] {
            unseen += count_core(frame) as u32;
        }
        result.states += u64::from(std::mem::replace(&mut blocks[block].unseen, unseen) - unseen);
        result.work += 4 * FRAME_WORK * plan.carried() as u64;
        blocks[block].closed = unseen == 0 && plan.depth <= plan.epoch;
        for nth in 0..plan.carried() {
            if let Some(frame) = window.carried(nth) {
                gathered.scatter(blocks, block, nth, frame);
            }
        }
    }
}
