//! Chooses the kind of visited set.
//!
//! A shape says how many states there could be, not how many there are. So unless a dense set is tiny, the search
//! starts hashed, and each time the states have doubled it asks whether something else has become cheaper. All of it
//! is counted in states and bytes, so that runs repeat.

use region::page;
use rustc_hash::FxHashSet;

use super::dense::Cell;
use super::entry::{Rule, Window};
use super::hashed::Hashed;
use super::numbering::Numbering;
use crate::problem::Result;
use crate::search::job::Job;
use crate::search::packed::{mix, room};
use crate::search::{FastPath, Shape};

/// A dense set this small is cleared in a fraction of a microsecond.
const TINY: u64 = 16 << 10;
/// A dense set this small stays in the cache, where ranking would cost more than it saves.
const CACHED: u64 = 2 << 20;
/// Up to this size a dense set may be larger than the hash table that it replaces: zeroing it takes less time than
/// the hashing so far has.
const MODEST: u64 = 128 << 20;
const TABLE_MULTIPLE: u64 = 2;
/// Masks keep a table small however long it is used, so each state also earns some bytes, up to `MOST_EARNED`.
const BYTES_A_STATE: u64 = 32;
const MOST_EARNED: u64 = 24 << 20;
/// The largest dense set to take in the hope that most of its pages stay untouched.
const LARGEST_SPARSE: u64 = 4 << 30;
const FIRST_REVIEW: usize = 512;
/// The stored states are read back at the first review past this many, and then eight times as rarely.
const FIRST_INSPECTION: usize = 1 << 12;
const LAST_INSPECTION: u64 = 1 << 19;
/// Masks pay once an entry holds this many states.
const STATES_A_MASK: usize = 3;

pub(super) enum SetKind {
    Dense { numbering: Numbering, sparse: bool },
    Hashed { rule: Rule, shards: usize },
}

#[derive(Default)]
pub(super) struct Policy {
    pub cell: Cell,
    pub next_review: u64,
    next_inspection: u64,
}

impl Policy {
    pub(super) fn new(job: &Job, cell: Cell) -> Self {
        Self {
            cell,
            next_review: job.threshold(FIRST_REVIEW) as u64,
            next_inspection: job.threshold(FIRST_INSPECTION) as u64,
        }
    }

    /// The kind of set to start with. The cases of one input tend to be alike, so the more states the last search
    /// stored, the larger a dense set this one may start with.
    pub(super) fn first_kind(&self, job: &Job, stored_before: u64) -> SetKind {
        let at_once = job.allows(FastPath::Dense) && !job.options.eager;
        let small = (BYTES_A_STATE * stored_before).clamp(TINY, CACHED);
        match Numbering::packed(job.shape).filter(|packed| at_once && self.cell.bytes(packed.size) <= small) {
            Some(numbering) => SetKind::Dense { numbering, sparse: false },
            None => SetKind::Hashed { rule: if self.cell == Cell::Bit { Rule::Plain } else { Rule::Cost }, shards: 1 },
        }
    }

    #[cold]
    pub(super) fn better_kind(&mut self, job: &Job, hashed: &Hashed, stored: u64) -> Result<Option<SetKind>> {
        self.next_review = 2 * stored;
        let is_inspected = (self.next_inspection..LAST_INSPECTION).contains(&stored);
        if is_inspected {
            self.next_inspection = 8 * stored;
        }
        let table = hashed.bytes() as u64;
        if let Some(numbering) = self.numbering(job) {
            let bytes = self.cell.bytes(numbering.size);
            let earned = (BYTES_A_STATE * stored).min(MOST_EARNED);
            let fair =
                if job.options.eager { CACHED } else { (TABLE_MULTIPLE * table).min(MODEST).max(table).max(earned) };
            let sparse = bytes > fair;
            let pays = !sparse
                || is_inspected && bytes <= LARGEST_SPARSE && self.touched(job, hashed, &numbering)? <= table / 4;
            if pays && job.budget.affords((bytes + bytes / 2) as usize) {
                return Ok(Some(SetKind::Dense { numbering, sparse }));
            }
        }
        if is_inspected
            && hashed.layout.rule == Rule::Plain
            && job.allows(FastPath::Masks)
            && stored < LAST_INSPECTION / 4
        {
            let kind = |window| SetKind::Hashed { rule: Rule::Mask(window), shards: hashed.shards() };
            return Ok(best_window(job, hashed)?.map(kind));
        }
        Ok(None)
    }

    fn numbering(&self, job: &Job) -> Option<Numbering> {
        if !job.allows(FastPath::Dense) {
            return None;
        }
        let ranked = job.allows(FastPath::Ranks).then(|| Numbering::ranked(job.shape)).flatten();
        match (Numbering::packed(job.shape), ranked) {
            (Some(packed), Some(ranked)) => {
                let (packed_bytes, ranked_bytes) = (self.cell.bytes(packed.size), self.cell.bytes(ranked.size));
                let slack = (ranked_bytes / 2).max((3 * ranked_bytes).min(8 * CACHED)).max(CACHED);
                Some(if packed_bytes.saturating_sub(ranked_bytes) <= slack && !job.options.eager {
                    packed
                } else {
                    ranked
                })
            }
            (packed, ranked) => packed.or(ranked),
        }
    }

    /// The bytes of the pages that the states so far would touch in a dense set.
    fn touched(&self, job: &Job, hashed: &Hashed, numbering: &Numbering) -> Result<u64> {
        let (mut pages, mut numbers, page_bits) = (FxHashSet::default(), Vec::new(), page::size().ilog2());
        hashed.each_batch(job.budget, |batch| {
            // Past this the answer is too large to matter.
            if pages.len() * page::size() <= hashed.layout.stride() * LAST_INSPECTION as usize * 8 {
                let numbers = room(&mut numbers, batch.costs.len());
                numbering.number(batch.states, job.words, numbers);
                pages.extend(numbers.iter().map(|&number| self.cell.bytes(number) >> page_bits));
            }
            Ok(())
        })?;
        Ok((pages.len() * page::size()) as u64)
    }
}

/// The window of bits whose removal leaves the fewest different keys, if those are few enough for masks to pay.
fn best_window(job: &Job, hashed: &Hashed) -> Result<Option<Window>> {
    let mut states = Vec::new();
    hashed.each_batch(job.budget, |batch| {
        states.extend_from_slice(batch.states);
        Ok(())
    })?;
    let enough = hashed.entries() / if job.options.eager { 1 } else { STATES_A_MASK };
    let keys_without = |window: Window| {
        let mut keys = FxHashSet::default();
        for state in states.chunks_exact(job.words) {
            keys.insert(state.iter().enumerate().fold(0, |key, (nth, word)| mix(key ^ word & !window.bits_in(nth))));
            if keys.len() > enough {
                return None;
            }
        }
        Some((keys.len(), window))
    };
    Ok(windows(job.shape).filter_map(keys_without).min_by_key(|&(keys, _)| keys).map(|(_, window)| window))
}

/// The windows to try: the low bits of the state, and those of its first few variables that stand alone.
fn windows(shape: &Shape) -> impl Iterator<Item = Window> {
    let alone = shape.factors.iter().filter(|factor| factor.count == 1 && factor.width > 1 && factor.offset > 0);
    let offsets = std::iter::once(0).chain(alone.map(|factor| factor.offset).take(4));
    offsets.map(|offset| Window { word: offset / 64, shift: offset % 64, width: (64 - offset % 64).min(6) })
}
