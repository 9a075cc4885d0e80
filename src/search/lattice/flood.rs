//! The memory of a search over tiles, and how a query is laid into it.

use super::frontiers::Frontiers;
use super::kernel::{self, End, Watch};
use super::plan::{MOST_LANES, Plan};
use super::tiling::Tiling;
use super::{Goal, Site, Test};
use crate::{limits::Budget, problem::Result};

/// A search in one direction, which can be run again and again.
pub struct Flood {
    pub plan: Plan,
    pub tiling: Tiling,
    /// For each vector of each tile, its unseen states and then those that have just arrived.
    pub states: Aligned,
    /// For each vector of each tile and each rank, the states from which the step of that rank begins a best route.
    pub notes: Aligned,
    /// For each tile, a word of each of the plan's masks.
    pub masks: Vec<u64>,
    /// The tiles where states have just arrived, and room for more.
    pub arrivals: Vec<u32>,
    /// Which tiles those are. With one plane, the states themselves tell.
    pub listed: Vec<bool>,
    pub frontiers: Frontiers,
    pub seeds: Vec<(usize, usize, u64)>,
    pub finish: Finish,
    /// The tiles of the floor, which are kept once a second query shows that it pays.
    floor: Vec<u64>,
    used: bool,
}

/// The states that end a search: the words of the tiles from `first` on.
#[derive(Default)]
pub struct Finish {
    pub first: usize,
    pub words: Vec<u64>,
}

/// Zeroed words that start on a cache line.
pub struct Aligned {
    words: Vec<u64>,
    range: std::ops::Range<usize>,
}

impl Aligned {
    fn new(len: usize) -> Self {
        let words = vec![0; len + MOST_LANES];
        let start = words.as_ptr().addr().wrapping_neg() / size_of::<u64>() % MOST_LANES;
        Self { words, range: start..start + len }
    }
}

impl std::ops::Deref for Aligned {
    type Target = [u64];

    fn deref(&self) -> &[u64] {
        &self.words[self.range.clone()]
    }
}

impl std::ops::DerefMut for Aligned {
    fn deref_mut(&mut self) -> &mut [u64] {
        &mut self.words[self.range.clone()]
    }
}

/// Where a search begins or ends.
#[derive(Clone, Copy)]
pub enum Places<'a> {
    Starts(&'a [Site]),
    Goals(&'a [Goal]),
}

impl Flood {
    pub fn bytes_needed(plan: &Plan, tiling: &Tiling) -> usize {
        tiling.count * ((2 + plan.ranks) * plan.width() + plan.masks.len()) * size_of::<u64>()
    }

    pub fn new(plan: Plan, tiling: Tiling, budget: &Budget) -> Result<Self> {
        budget.reserve(Self::bytes_needed(&plan, &tiling))?;
        let mut masks = vec![0; tiling.count * plan.masks.len()];
        for (nth, tests) in plan.masks.iter().enumerate() {
            budget.poll()?;
            tiling.cut(tests, |tile, cells| masks[tile * plan.masks.len() + nth] = cells);
        }
        Ok(Self {
            states: Aligned::new(tiling.count * plan.width() * 2),
            notes: Aligned::new(tiling.count * plan.width() * plan.ranks),
            masks,
            arrivals: vec![0; tiling.count + 1],
            listed: vec![false; if plan.lanes == 1 { 0 } else { tiling.count }],
            frontiers: Frontiers::default(),
            seeds: vec![],
            finish: Finish::default(),
            floor: vec![],
            used: false,
            plan,
            tiling,
        })
    }

    pub fn run(&mut self, floor: &[Test], from: Places, to: Places, watch: &mut Watch) -> Result<End> {
        self.reset(floor);
        self.list(to);
        let (width, tiles) = (self.plan.width(), self.seeds.iter().map(|&(tile, ..)| tile));
        let (first, end) = (tiles.clone().min().unwrap_or(0), tiles.max().map_or(0, |last| last + 1));
        watch.budget.reserve((end - first) * width * size_of::<u64>())?;
        self.finish.first = first;
        self.finish.words.clear();
        self.finish.words.resize((end - first) * width, 0);
        for &(tile, word, cells) in &self.seeds {
            self.finish.words[(tile - first) * width + word] |= cells;
        }
        self.list(from);
        kernel::run(self, watch)
    }

    /// Whether the last run reached a state of the floor.
    pub fn has_seen(&self, site: Site) -> bool {
        let (vector, lane, bit) = self.place(site);
        self.states[vector * 2 * self.plan.lanes + lane] & bit == 0
    }

    /// The first rank noted in a state.
    #[inline]
    pub fn first_note(&self, site: Site) -> Option<usize> {
        let (vector, lane, bit) = self.place(site);
        let Plan { lanes, ranks, .. } = self.plan;
        let notes = &self.notes[vector * ranks * lanes..];
        (0..ranks).find(|rank| notes[rank * lanes + lane] & bit != 0)
    }

    #[inline]
    fn place(&self, site: Site) -> (usize, usize, u64) {
        let (tile, bit) = self.tiling.place(site.row, site.column);
        let word = self.plan.words[site.plane];
        (tile * self.plan.vectors + word / MOST_LANES, word % MOST_LANES, bit)
    }

    /// Makes all of the floor unseen. No run leaves arrivals behind.
    fn reset(&mut self, floor: &[Test]) {
        let (lanes, width, states) = (self.plan.lanes, self.plan.width(), &mut *self.states);
        let mut lay = |tile: usize, cells: u64| match lanes {
            1 => states[2 * tile] = cells,
            _ => {
                states[2 * tile * width..][..2 * width].chunks_mut(2 * lanes).for_each(|pair| pair[..lanes].fill(cells))
            }
        };
        if !std::mem::replace(&mut self.used, true) {
            return self.tiling.cut(floor, lay);
        }
        if self.floor.is_empty() {
            self.floor = vec![0; self.tiling.count];
            self.tiling.cut(floor, |tile, cells| self.floor[tile] = cells);
        }
        self.floor.iter().enumerate().for_each(|(tile, &cells)| lay(tile, cells));
        self.notes.fill(0);
    }

    /// Puts states into `seeds`, as tile, word and cells.
    fn list(&mut self, places: Places) {
        let Self { seeds, tiling, plan, .. } = self;
        let single = |site: &Site| {
            let (tile, bit) = tiling.place(site.row, site.column);
            (tile, plan.words[site.plane], bit)
        };
        seeds.clear();
        match places {
            Places::Starts(starts) => seeds.extend(starts.iter().map(single)),
            Places::Goals(goals) => goals.iter().for_each(|goal| match goal {
                Goal::Site(site) => seeds.push(single(site)),
                Goal::Region { planes, tests } => tiling.cut(tests, |tile, cells| {
                    if cells != 0 {
                        seeds.extend(planes.iter().map(|&plane| (tile, plan.words[plane], cells)));
                    }
                }),
            }),
        }
    }
}
