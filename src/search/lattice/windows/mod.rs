//! The engine for wide frontiers.
//!
//! The grid is cut into blocks, and each is searched in a *window* of 64 by 64 cells that overlaps its neighbours.
//! A step moves a plane of a window in a few vector instructions. A state can't cross the overlap in fewer levels than
//! an *epoch* has, so a window runs that many alone, in the nearest cache, before blocks exchange their frontiers.
//!
//! Only frontiers are exchanged. A window may therefore take a state of its halo for unseen, and find it late. That
//! does no harm: what it finds is still the end of a real route, so nothing is ever reached too early, and every best
//! route into the core lies within the window for the whole epoch.
//!
//! Blocks are dealt among *crews*, one for each thread. A crew writes only its own blocks, and its own wave of
//! frontiers, which all crews read in the next epoch.

mod crew;
mod geometry;
mod owners;
mod places;
mod plan;
mod wave;
mod window;

use rayon::prelude::*;

use self::crew::{Crew, Epoch, Tally};
use self::geometry::{Blocks, CORE, CORE_COLUMNS, HALO, SIDE, count_core};
use self::owners::Owners;
use self::places::{Strip, list_strips};
use self::plan::Plan;
use self::wave::Wave;
use super::engine::{End, Terms, Watch};
use super::rules::{Direction, Rules};
use super::{Goal, Query, Site};
use crate::bitmap::Bitmap;
use crate::search::simd::vectorised;
use crate::search::team::share;
use crate::{limits::Budget, problem::Result};

/// Each thread needs this many frames of planes to have enough to do.
const FRAMES_A_CREW: usize = 1024;
const MOST_CREWS: usize = 8;
/// The work of an epoch that is worth sharing.
const WIDE_EPOCH: u64 = 40_000;
/// Shared epochs run this many at a time on a thread of the pool, from where sharing them takes no sleep and wake-up.
const STRETCH: usize = 32;

pub(super) struct Windows {
    rules: Rules,
    plan: Plan,
    layout: Blocks,
    owners: Owners,
    crews: Vec<Crew>,
    waves: Vec<Wave>,
    finish: Vec<Strip>,
    wide_epoch: u64,
    /// Of the last epoch.
    tally: Tally,
    /// The most threads that the last run used.
    pub threads: usize,
}

impl Windows {
    pub(super) fn new(rules: Rules, terms: Terms, budget: &Budget) -> Option<Self> {
        let (plan, layout) = (Plan::new(&rules)?, Blocks::new(rules.rectangle));
        // Seeds everywhere would fill both waves.
        let most_words = layout.count() * (plan.record() + 2 * plan.carried() * SIDE);
        budget.affords(most_words * size_of::<u64>()).then_some(())?;
        let most =
            if terms.eager { MOST_CREWS } else { (layout.count() * plan.planes / FRAMES_A_CREW).clamp(1, MOST_CREWS) };
        let (count, wide_epoch) = (terms.threads.clamp(1, most), if terms.eager { 0 } else { WIDE_EPOCH });
        let owners = Owners::new(layout);
        let crews = (0..count).map(|number| Crew::new(number, &plan, layout)).collect();
        let waves = (0..count).map(|_| Wave::new(layout, plan.carried())).collect();
        let (finish, tally) = Default::default();
        Some(Self { rules, plan, layout, owners, crews, waves, finish, wide_epoch, tally, threads: 1 })
    }

    pub(super) fn bytes(&self) -> usize {
        self.crews.iter().map(|crew| crew.bytes(&self.plan)).sum()
    }

    pub(super) fn run(&mut self, query: &Query, watch: &mut Watch) -> Result<End> {
        self.crews.iter_mut().for_each(Crew::reset);
        self.owners.clear();
        self.waves.iter_mut().for_each(Wave::clear);
        self.tally = Tally::default();
        self.threads = 1;
        let (starts, goals) = (&query.starts.iter().copied().map(Goal::Site).collect::<Vec<_>>(), &query.goals);
        let (from, to) = if self.rules.direction == Direction::Backward { (goals, starts) } else { (starts, goals) };
        let (budget, is_counted, unit) = (watch.budget, watch.census.is_some(), self.plan.unit);
        list_strips(from, &self.rules, self.layout, &mut self.finish, budget)?;
        let seeds = self.sow();
        list_strips(to, &self.rules, self.layout, &mut self.finish, budget)?;
        let (mut done, mut goes_on) = (0, watch.report(0, seeds)?);
        while goes_on && !self.is_exhausted() {
            let is_shared = self.is_wide() && budget.threads() > 1;
            let (states, work) = (&mut watch.states, &mut watch.work);
            let mut stretch = |most| {
                let mut epochs = 0;
                while epochs == 0 || epochs < most && self.tally.level.is_none() && !self.is_exhausted() {
                    *work += self.run_epoch(is_counted, budget)?;
                    *states += self.tally.states;
                    epochs += 1;
                }
                Result::<usize>::Ok(epochs)
            };
            let epochs = if is_shared && !is_counted { rayon::scope(|_| stretch(STRETCH))? } else { stretch(1)? };
            done += ((epochs - 1) * self.plan.epoch) as u64;
            if let Some(level) = self.tally.level {
                let start = self.tally.reached.iter().map(|strip| strip.origin).min().unwrap_or(0);
                let moves = done + level as u64;
                return Ok(End::Reached { cost: moves * unit, moves, start });
            }
            if !watch.go_on(done * unit)? {
                return Ok(End::GaveUp);
            }
            for &count in &self.tally.counts[..self.plan.epoch] {
                done += 1;
                goes_on = goes_on && watch.report(done * unit, count)?;
            }
        }
        Ok(End::Exhausted)
    }

    fn is_exhausted(&self) -> bool {
        self.waves.iter().all(|wave| wave.blocks.is_empty())
    }

    fn is_wide(&self) -> bool {
        self.crews.len() > 1 && self.tally.work >= self.wide_epoch
    }

    /// Makes the states in `finish` the first frontier, and counts them.
    fn sow(&mut self) -> u64 {
        vectorised!(|_| {
            let mut count = 0;
            for strips in self.finish.chunk_by(|a, b| (a.block, a.plane) == (b.block, b.plane)) {
                let mut frame = [0; SIDE];
                for strip in strips {
                    frame[strip.row] |= strip.cells;
                }
                let nth = self.plan.carried() - self.plan.planes + strips[0].plane;
                self.waves[0].scatter(&self.crews[0].blocks, strips[0].block, nth, &frame);
                count += count_core(&frame);
            }
            count
        })
    }

    /// Gives the work that had to be waited for.
    fn run_epoch(&mut self, is_counted: bool, budget: &Budget) -> Result<u64> {
        let is_shared = self.is_wide() && budget.threads() > 1;
        let Self { rules, plan, layout, owners, crews, waves, finish, tally, .. } = self;
        if crews.len() > 1 {
            owners.deal(waves, crews.iter().map(|crew| crew.tally.work), is_shared);
        }
        let epoch = Epoch { rules, plan, layout: *layout, owners, waves, finish, is_counted, budget };
        if is_shared {
            self.threads = crews.len();
            share(crews, |crew, _| crew.run(&epoch))?;
        } else {
            crews.iter_mut().try_for_each(|crew| crew.run(&epoch))?;
        }
        let longest = crews.iter().map(|crew| crew.tally.work).max().unwrap_or(0);
        *tally = Tally::default();
        for (crew, wave) in crews.iter_mut().zip(waves) {
            tally.add(&crew.tally);
            std::mem::swap(&mut crew.gathered, wave);
        }
        Ok(if is_shared { longest } else { tally.work })
    }

    /// The nearest states of the finish, if the last run reached any.
    pub(super) fn reached(&self) -> impl Iterator<Item = Site> {
        self.tally.reached.iter().flat_map(|strip| strip.sites(self.layout))
    }

    /// The first rank noted in a state that the last run reached.
    #[inline]
    pub(super) fn first_note(&self, site: Site) -> Option<usize> {
        let (block, row, bit) = self.layout.place(site.row, site.column);
        let notes = self.crews[self.owners.of(block)].notes(&self.plan, block);
        notes[site.plane * self.plan.ranks..][..self.plan.ranks].iter().position(|rows| rows[row - HALO] & bit != 0)
    }

    /// The cells of a plane in which the last run noted a rank.
    pub(super) fn noted(&self, plane: usize, rank: usize) -> Bitmap {
        let mut cells = Bitmap::empty(self.rules.rectangle.rows, self.rules.rectangle.columns);
        let width = cells.words_per_row();
        let fill = |(band, words): (usize, &mut [u64])| {
            for first in (0..self.rules.rectangle.columns).step_by(CORE) {
                let block = self.layout.place(band * CORE, first).0;
                let notes = self.crews[self.owners.of(block)].notes(&self.plan, block);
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
