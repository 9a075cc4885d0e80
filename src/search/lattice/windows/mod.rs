//! The engine for wide frontiers.
//!
//! The grid is cut into blocks, and each is searched in a *window* of 64 by 64 cells that overlaps its neighbours. A
//! step moves a plane of a window in a few vector instructions. A state can't cross the overlap in fewer levels than an
//! *epoch* has, so a window runs that many alone, in the nearest cache, before blocks exchange their frontiers.
//!
//! Only frontiers are exchanged. A window may therefore take a state of its halo for unseen, and find it late. That
//! does no harm: what it finds is still the end of a real route, so nothing is ever reached too early, and every best
//! route into the core lies within the window for the whole epoch.
//!
//! Each block is assigned to a worker, of which there is one for each thread. A worker writes only its own blocks and
//! its own `Frontier`, which all workers read in the next epoch.

mod frontier;
mod geometry;
mod owners;
mod plan;
mod strips;
mod window;
mod worker;

use rayon::prelude::*;

use self::frontier::Frontier;
use self::geometry::{Blocks, CORE, CORE_COLUMNS, HALO, SIDE, count_core};
use self::owners::Owners;
use self::plan::WindowPlan;
use self::strips::{Strip, list_strips};
use self::worker::{Epoch, EpochResult, WindowWorker};
use super::engine::{End, Monitor, Terms};
use super::rules::{Direction, Rules};
use super::{Goal, Query, Site};
use crate::bitmap::Bitmap;
use crate::search::parallel::share;
use crate::search::simd::vectorised;
use crate::{limits::Budget, problem::Result};

/// A worker is added for each this many frames (blocks times planes), so that it has enough to do.
const FRAMES_A_WORKER: usize = 1024;
const MOST_WORKERS: usize = 8;
/// An epoch is shared among threads only if the one before took this much work.
const WIDE_EPOCH: u64 = 40_000;
/// Shared epochs run this many at a time on a thread of the pool, from where sharing them takes no sleep and wake-up.
const STRETCH: usize = 32;

pub(super) struct Windows {
    rules: Rules,
    plan: WindowPlan,
    layout: Blocks,
    owners: Owners,
    workers: Vec<WindowWorker>,
    frontiers: Vec<Frontier>,
    targets: Vec<Strip>,
    wide_epoch: u64,
    /// What the last epoch found, over all workers.
    result: EpochResult,
    /// The most threads that the last run used.
    pub threads: usize,
}

impl Windows {
    pub(super) fn new(rules: Rules, terms: Terms, budget: &Budget) -> Option<Self> {
        let (plan, layout) = (WindowPlan::new(&rules)?, Blocks::new(rules.rectangle));
        // At worst the search starts from every block, which fills both the old frontier and the new.
        let most_words = layout.count() * (plan.record() + 2 * plan.carried() * SIDE);
        budget.affords(most_words * size_of::<u64>()).then_some(())?;
        let most = if terms.eager {
            MOST_WORKERS
        } else {
            (layout.count() * plan.planes / FRAMES_A_WORKER).clamp(1, MOST_WORKERS)
        };
        let (count, wide_epoch) = (terms.threads.clamp(1, most), if terms.eager { 0 } else { WIDE_EPOCH });
        let owners = Owners::new(layout);
        let workers = (0..count).map(|number| WindowWorker::new(number, &plan, layout)).collect();
        let frontiers = (0..count).map(|_| Frontier::new(layout, plan.carried())).collect();
        let (targets, result) = Default::default();
        Some(Self { rules, plan, layout, owners, workers, frontiers, targets, wide_epoch, result, threads: 1 })
    }

    pub(super) fn bytes(&self) -> usize {
        self.workers.iter().map(|worker| worker.bytes(&self.plan)).sum()
    }

    pub(super) fn run(&mut self, query: &Query, monitor: &mut Monitor) -> Result<End> {
        self.workers.iter_mut().for_each(WindowWorker::reset);
        self.owners.clear();
        self.frontiers.iter_mut().for_each(Frontier::clear);
        self.result = EpochResult::default();
        self.threads = 1;
        let (starts, goals) = (&query.starts.iter().copied().map(Goal::Site).collect::<Vec<_>>(), &query.goals);
        let (from, to) = if self.rules.direction == Direction::Backward { (goals, starts) } else { (starts, goals) };
        let (budget, is_counted, unit) = (monitor.budget, monitor.census.is_some(), self.plan.unit);
        list_strips(from, &self.rules, self.layout, &mut self.targets, budget)?;
        let seeds = self.seed_frontier();
        list_strips(to, &self.rules, self.layout, &mut self.targets, budget)?;
        let (mut done, mut goes_on) = (0, monitor.report(0, seeds)?);
        while goes_on && !self.is_exhausted() {
            let is_shared = self.is_wide() && budget.threads() > 1;
            let (states, work) = (&mut monitor.states, &mut monitor.work);
            let mut stretch = |most| {
                let mut epochs = 0;
                while epochs == 0 || epochs < most && self.result.level.is_none() && !self.is_exhausted() {
                    *work += self.run_epoch(is_counted, budget)?;
                    *states += self.result.states;
                    epochs += 1;
                }
                Result::<usize>::Ok(epochs)
            };
            let epochs = if is_shared && !is_counted { rayon::scope(|_| stretch(STRETCH))? } else { stretch(1)? };
            done += ((epochs - 1) * self.plan.epoch) as u64;
            if let Some(level) = self.result.level {
                let start = self.result.reached.iter().map(|strip| strip.origin).min().unwrap_or(0);
                let moves = done + level as u64;
                return Ok(End::Reached { cost: moves * unit, moves, start });
            }
            if !monitor.go_on(done * unit)? {
                return Ok(End::GaveUp);
            }
            for &count in &self.result.counts[..self.plan.epoch] {
                done += 1;
                goes_on = goes_on && monitor.report(done * unit, count)?;
            }
        }
        Ok(End::Exhausted)
    }

    fn is_exhausted(&self) -> bool {
        self.frontiers.iter().all(|frontier| frontier.blocks.is_empty())
    }

    fn is_wide(&self) -> bool {
        self.workers.len() > 1 && self.result.work >= self.wide_epoch
    }

    /// Makes the states that are listed in `targets` the first frontier, and counts them.
    fn seed_frontier(&mut self) -> u64 {
        vectorised!(|_| {
            let mut count = 0;
            for strips in self.targets.chunk_by(|a, b| (a.block, a.plane) == (b.block, b.plane)) {
                let mut frame = [0; SIDE];
                for strip in strips {
                    frame[strip.row] |= strip.cells;
                }
                let nth = self.plan.carried() - self.plan.planes + strips[0].plane;
                self.frontiers[0].scatter(&self.workers[0].blocks, strips[0].block, nth, &frame);
                count += count_core(&frame);
            }
            count
        })
    }

    /// Runs one epoch, and gives its work: the busiest worker's if threads shared it, or else the total.
    fn run_epoch(&mut self, is_counted: bool, budget: &Budget) -> Result<u64> {
        let is_shared = self.is_wide() && budget.threads() > 1;
        let Self { rules, plan, layout, owners, workers, frontiers, targets, result, .. } = self;
        if workers.len() > 1 {
            owners.assign(frontiers, workers.iter().map(|worker| worker.result.work), is_shared);
        }
        let epoch = Epoch { rules, plan, layout: *layout, owners, frontiers, targets, is_counted, budget };
        if is_shared {
            self.threads = workers.len();
            share(workers, |worker, _| worker.run(&epoch))?;
        } else {
            workers.iter_mut().try_for_each(|worker| worker.run(&epoch))?;
        }
        let longest = workers.iter().map(|worker| worker.result.work).max().unwrap_or(0);
        *result = EpochResult::default();
        for (worker, frontier) in workers.iter_mut().zip(frontiers) {
            result.add(&worker.result);
            std::mem::swap(&mut worker.gathered, frontier);
        }
        Ok(if is_shared { longest } else { result.work })
    }

    /// The nearest targets, if the last run reached any.
    pub(super) fn reached(&self) -> impl Iterator<Item = Site> {
        self.result.reached.iter().flat_map(|strip| strip.sites(self.layout))
    }

    /// The lowest rank that the last run noted in a state; see `Edge::rank`.
    #[inline]
    pub(super) fn first_note(&self, site: Site) -> Option<usize> {
        let (block, row, bit) = self.layout.place(site.row, site.column);
        let notes = self.workers[self.owners.of(block)].notes(&self.plan, block);
        notes[site.plane * self.plan.ranks..][..self.plan.ranks].iter().position(|rows| rows[row - HALO] & bit != 0)
    }

    /// The cells of a plane in which the last run noted a rank.
    pub(super) fn noted(&self, plane: usize, rank: usize) -> Bitmap {
        let mut cells = Bitmap::empty(self.rules.rectangle.rows, self.rules.rectangle.columns);
        let width = cells.words_per_row();
        let fill = |(band, words): (usize, &mut [u64])| {
            for first in (0..self.rules.rectangle.columns).step_by(CORE) {
                let block = self.layout.place(band * CORE, first).0;
                let notes = self.workers[self.owners.of(block)].notes(&self.plan, block);
                let Some(rows) = notes.get(plane * self.plan.ranks + rank) else { continue };
                for (words, row) in words.chunks_exact_mut(width).zip(rows) {
                    let bits = u128::from((row & CORE_COLUMNS) >> HALO) << (first % 64);
                    words[first / 64] |= bits as u64;
                    words[(first / 64 + 1).min(width - 1)] |= (bits >> 64) as u64;
                }
            }
        };
        match self.threads {
            1 => cells.words.chunks_mut(CORE * width).enumerate().for_each(fill),
            _ => cells.words.par_chunks_mut(CORE * width).enumerate().for_each(fill),
        }
        cells
    }
}
