//! A hash table of entries, in buckets of eight.
//!
//! A bucket starts with its eight heads, which fill one cache line and are compared at once; the rest of each entry
//! follows. Slots fill in order and a full bucket spills into the next. Whether an entry is new can't be predicted,
//! so the loop does not branch on it, and the buckets of later entries are fetched while it works.

use multiversion::multiversion;

use super::Kept;
use super::entry::{Layout, Rule};
use crate::limits::Budget;
use crate::problem::Result;
use crate::search::packed::{nth, same, shift, unrolled};
use crate::search::pages::{Pages, prefetch};

const SLOTS: usize = 8;
/// How many entries ahead to fetch.
const AHEAD: usize = 24;

#[derive(Default)]
pub struct Table {
    layout: Layout,
    /// How many top bits all heads here share, having been dealt to this table by them.
    shared_bits: u32,
    buckets: usize,
    len: usize,
    words: Pages<u64>,
    /// A zero head marks a free slot, so the rare entries that have one are listed here.
    headless: Vec<u64>,
}

impl Table {
    pub fn reset(&mut self, layout: Layout, shared_bits: u32, room: usize, budget: &Budget) -> Result<()> {
        self.buckets = (room / 5).next_power_of_two().max(8);
        (self.layout, self.shared_bits, self.len) = (layout, shared_bits, 0);
        self.headless.clear();
        self.words.reset(self.buckets * SLOTS * layout.stride(), false, budget)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn bytes(&self) -> usize {
        self.words.bytes()
    }

    /// Merges `entries` in, and moves those that told something new to the front.
    pub fn insert(&mut self, entries: &mut [u64], budget: &Budget) -> Result<Kept> {
        let needed = self.len + entries.len() / self.layout.stride();
        if needed * 4 > self.buckets * SLOTS * 3 {
            self.grow(needed, budget)?;
        }
        let kept = insert(self, entries);
        self.len += kept.new;
        Ok(kept)
    }

    /// Moves the entries that the table already tells to the front, and says how many they are.
    pub fn keep_known(&self, entries: &mut [u64]) -> usize {
        keep_known(self, entries)
    }

    /// Calls `visit` with all the entries, a few at a time.
    pub fn each_run(&self, mut visit: impl FnMut(&mut [u64]) -> Result<()>) -> Result<()> {
        let stride = self.layout.stride();
        let mut run = self.headless.clone();
        for buckets in self.words.chunks(64 * SLOTS * stride) {
            for bucket in buckets.chunks_exact(SLOTS * stride) {
                for slot in (0..SLOTS).take_while(|&slot| bucket[slot] != 0) {
                    run.push(bucket[slot]);
                    run.extend(nth(&bucket[SLOTS..], stride - 1, slot).iter().copied());
                }
            }
            visit(&mut run)?;
            run.clear();
        }
        Ok(())
    }

    #[cold]
    fn grow(&mut self, needed: usize, budget: &Budget) -> Result<()> {
        let stride = self.layout.stride();
        let factor = if self.bytes() < 1 << 20 { 4 } else { 2 };
        let mut grown = Self::default();
        grown.reset(self.layout, self.shared_bits, needed.max(5 * self.buckets * factor), budget)?;
        let probe = grown.probe(stride, stride);
        let mut filled = vec![0u8; grown.buckets];
        let words = &mut *grown.words;
        for buckets in self.words.chunks(1024 * SLOTS * stride) {
            budget.poll()?;
            unrolled!(stride, {
                for old in buckets.chunks_exact(SLOTS * stride) {
                    let used = old[..SLOTS].iter().filter(|&&head| head != 0).count();
                    for slot in 0..used {
                        let mut bucket = probe.home(old[slot]);
                        while usize::from(filled[bucket]) == SLOTS {
                            bucket = (bucket + 1) & probe.last;
                        }
                        let (new, free) = (&mut words[bucket * SLOTS * stride..], usize::from(filled[bucket]));
                        new[free] = old[slot];
                        new[SLOTS + free * (stride - 1)..][..stride - 1].copy_from_slice(nth(
                            &old[SLOTS..],
                            stride - 1,
                            slot,
                        ));
                        filled[bucket] += 1;
                    }
                }
            });
        }
        (self.words, self.buckets) = (grown.words, grown.buckets);
        Ok(())
    }

    #[inline(always)]
    fn probe(&self, stride: usize, key: usize) -> Probe {
        let shift = 64 - self.shared_bits - self.buckets.ilog2();
        Probe { stride, key, shift, last: self.buckets - 1 }
    }
}

/// The table's geometry, held in registers while a batch runs.
#[derive(Clone, Copy)]
struct Probe {
    stride: usize,
    /// How many of an entry's words identify it.
    key: usize,
    shift: u32,
    last: usize,
}

/// Where an entry's head and its other words lie.
struct Slot {
    head: usize,
    rest: usize,
}

impl Probe {
    #[inline(always)]
    fn home(self, head: u64) -> usize {
        (head >> self.shift) as usize & self.last
    }

    #[inline(always)]
    fn slot(self, bucket: usize, nth: u32) -> Slot {
        let start = bucket * SLOTS * self.stride;
        Slot { head: start + nth as usize, rest: start + SLOTS + nth as usize * (self.stride - 1) }
    }

    /// A bit for each slot that is free or has this head.
    #[inline(always)]
    fn candidates(self, words: &[u64], bucket: usize, head: u64) -> u8 {
        let heads: &[u64; SLOTS] = words[bucket * SLOTS * self.stride..].first_chunk().expect("buckets are whole");
        let mut found = 0;
        for (slot, &other) in heads.iter().enumerate() {
            found |= u8::from((other ^ head).min(other) == 0) << slot;
        }
        found
    }

    /// The slot that has the entry's key, or else the free one where it belongs.
    #[inline(always)]
    fn find(self, words: &[u64], entry: &[u64]) -> Slot {
        let mut bucket = self.home(entry[0]);
        loop {
            let mut candidates = self.candidates(words, bucket, entry[0]);
            while candidates != 0 {
                let slot = self.slot(bucket, candidates.trailing_zeros());
                let rest = words[slot.rest..][..self.key - 1].iter().zip(&entry[1..]);
                if rest.fold(0, |difference, (a, b)| difference | (a ^ b)).min(words[slot.head]) == 0 {
                    return slot;
                }
                candidates &= candidates - 1;
            }
            bucket = (bucket + 1) & self.last;
        }
    }

    #[inline(always)]
    fn fetch_bucket(self, words: &[u64], head: u64) {
        let start = self.home(head) * SLOTS * self.stride;
        prefetch(words, start);
        if self.stride > 1 {
            prefetch(words, start + SLOTS);
        }
    }

    /// Fetches for the entries after the nth. Long ones take two steps: the heads, which then say where the rest is.
    #[inline(always)]
    fn fetch_ahead(self, words: &[u64], entries: &[u64], nth: usize) {
        if nth == 0 {
            entries.iter().step_by(self.stride).take(AHEAD).for_each(|&head| self.fetch_bucket(words, head));
        }
        if let Some(&head) = entries.get((nth + AHEAD) * self.stride) {
            self.fetch_bucket(words, head);
        }
        if self.stride > 2
            && let Some(&head) = entries.get((nth + AHEAD / 2) * self.stride)
        {
            let slot = self.slot(self.home(head), self.candidates(words, self.home(head), head).trailing_zeros());
            prefetch(words, slot.rest);
            prefetch(words, slot.rest + self.stride - 2);
        }
    }
}

#[multiversion(targets = "simd")]
fn insert(table: &mut Table, entries: &mut [u64]) -> Kept {
    let key = table.layout.words;
    match table.layout.rule {
        Rule::Plain => unrolled!(key, insert_as(table, entries, key, Rule::Plain)),
        rule @ Rule::Mask { .. } => unrolled!(key, insert_as(table, entries, key, rule), 1, 2),
        Rule::Cost => unrolled!(key, insert_as(table, entries, key, Rule::Cost), 1, 2),
    }
}

#[inline(always)]
fn insert_as(table: &mut Table, entries: &mut [u64], key: usize, rule: Rule) -> Kept {
    let stride = Layout { words: key, rule }.stride();
    let (probe, words) = (table.probe(stride, key), &mut *table.words);
    let mut kept = Kept::default();
    for index in 0..entries.len() / stride {
        probe.fetch_ahead(words, entries, index);
        let entry = nth(entries, stride, index);
        let (new, rest) = if entry[0] == 0 {
            headless_slot(&mut table.headless, entry, key)
        } else {
            let slot = probe.find(words, entry);
            let new = words[slot.head] == 0;
            // Masks are mostly found, often twice in a row, and a needless store would stall the second look.
            if new || !matches!(rule, Rule::Mask { .. }) {
                words[slot.head] = entry[0];
                words[slot.rest..][..key - 1].copy_from_slice(&entry[1..key]);
            }
            (new, &mut words[slot.rest..][..stride - 1])
        };
        let news = if stride == key {
            new
        } else {
            let old = rest[key - 1];
            rest[key - 1] = rule.merge(old, entry[key]);
            rest[key - 1] != old
        };
        shift(entries, stride, index, kept.len);
        kept.len += usize::from(news);
        kept.new += usize::from(new);
    }
    kept
}

/// Whether the entry's key was added, and the words after its head.
#[cold]
fn headless_slot<'a>(headless: &'a mut Vec<u64>, entry: &[u64], key: usize) -> (bool, &'a mut [u64]) {
    let found = headless.chunks_exact(entry.len()).position(|other| same(&other[..key], entry));
    let start = found.map_or(headless.len(), |index| index * entry.len());
    if found.is_none() {
        headless.extend(&entry[..key]);
        headless.resize(start + entry.len(), 0);
    }
    (found.is_none(), &mut headless[start + 1..start + entry.len()])
}

#[multiversion(targets = "simd")]
fn keep_known(table: &Table, entries: &mut [u64]) -> usize {
    let (Layout { words: key, rule }, stride) = (table.layout, table.layout.stride());
    let (probe, words) = (table.probe(stride, key), &*table.words);
    let mut kept = 0;
    for index in 0..entries.len() / stride {
        probe.fetch_ahead(words, entries, index);
        let entry = nth(entries, stride, index);
        let rest = if entry[0] == 0 {
            table.headless.chunks_exact(stride).find(|other| same(&other[..key], entry)).map(|other| &other[1..])
        } else {
            let slot = probe.find(words, entry);
            (words[slot.head] != 0).then(|| &words[slot.rest..])
        };
        let known = rest.is_some_and(|rest| stride == key || rule.tells(rest[key - 1], entry[key]));
        shift(entries, stride, index, kept);
        kept += usize::from(known);
    }
    kept
}
