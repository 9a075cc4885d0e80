//! A hash table of entries, in buckets of eight.
//!
//! A bucket starts with its eight heads, which fill one cache line and are compared at once; the rest of each entry
//! follows. Slots fill in order and a full bucket spills into the next. Whether an entry is new can't be predicted,
//! so the loop does not branch on it, and the buckets of later entries are fetched while it works.

use super::Kept;
use super::entry::{EntryLayout, Rule};
use crate::limits::Budget;
use crate::problem::Result;
use crate::search::packed::{nth, same, shift, unrolled};
use crate::search::pages::Pages;
use crate::search::simd::{Simd, prefetch_to_write, vectorised};

const SLOTS: usize = 8;
/// How many entries ahead each step of prefetching runs.
const AHEAD: usize = 40;
/// A table of at most this many bytes is not worth prefetching.
const CACHED: usize = 32 << 10;

#[derive(Default)]
pub(super) struct Table {
    layout: EntryLayout,
    /// How many top bits all heads here share, because those bits chose this shard.
    shared_bits: u32,
    buckets: usize,
    len: usize,
    words: Pages<u64>,
    /// A zero head marks a free slot, so the rare entries that have one are listed here.
    headless: Vec<u64>,
}

impl Table {
    pub(super) fn reset(&mut self, layout: EntryLayout, shared_bits: u32, room: usize, budget: &Budget) -> Result<()> {
        self.buckets = buckets_for(room);
        (self.layout, self.shared_bits, self.len) = (layout, shared_bits, 0);
        self.headless.clear();
        self.words.reset(self.buckets * SLOTS * layout.stride(), false, budget)
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn bytes(&self) -> usize {
        self.words.bytes()
    }

    /// Merges `entries` in, and moves what was new in them to the front.
    pub(super) fn insert(&mut self, entries: &mut [u64], budget: &Budget) -> Result<Kept> {
        let needed = self.len + entries.len() / self.layout.stride();
        if buckets_for(needed) > self.buckets {
            self.grow(needed, budget)?;
        }
        let kept = vectorised!(|simd| insert(self, entries, simd));
        self.len += kept.new;
        Ok(kept)
    }

    /// Moves what the table already knows of `entries` to the front, and says how many entries that is.
    pub(super) fn keep_known(&self, entries: &mut [u64]) -> usize {
        let (EntryLayout { words: key, rule }, stride) = (self.layout, self.layout.stride());
        let mut kept = 0;
        self.look_up(entries, |entries, index, stored| {
            let mut known = stored != 0;
            if stride > key {
                let value = &mut entries[index * stride + key];
                *value = rule.common(stored, *value);
                known = *value != 0;
            }
            shift(entries, stride, index, kept);
            kept += usize::from(known);
        });
        kept
    }

    /// Calls `visit` with the entries, the position of each, and the value stored for its key. That is zero if the
    /// key is absent, and one if it is present but keys have no values.
    pub(super) fn look_up(&self, entries: &mut [u64], mut visit: impl FnMut(&mut [u64], usize, u64)) {
        let (key, stride) = (self.layout.words, self.layout.stride());
        let (probe, words) = (self.probe(stride, key), &*self.words);
        vectorised!(|simd| {
            for index in 0..entries.len() / stride {
                probe.fetch_ahead(simd, words, entries, index);
                let entry = nth(entries, stride, index);
                let rest = if entry[0] == 0 {
                    self.headless.chunks_exact(stride).find(|other| same(&other[..key], entry)).map(|other| &other[1..])
                } else {
                    let slot = probe.find(simd, words, entry);
                    (words[slot.head] != 0).then(|| &words[slot.rest..])
                };
                visit(entries, index, rest.map_or(0, |rest| if stride > key { rest[key - 1] } else { 1 }));
            }
        });
    }

    /// Calls `visit` with all the entries, a few at a time.
    pub(super) fn each_run(&self, mut visit: impl FnMut(&[u64]) -> Result<()>) -> Result<()> {
        let stride = self.layout.stride();
        let mut run = self.headless.clone();
        for buckets in self.words.chunks(64 * SLOTS * stride) {
            for bucket in buckets.chunks_exact(SLOTS * stride) {
                for slot in (0..SLOTS).take_while(|&slot| bucket[slot] != 0) {
                    run.push(bucket[slot]);
                    run.extend(nth(&bucket[SLOTS..], stride - 1, slot).iter().copied());
                }
            }
            visit(&run)?;
            run.clear();
        }
        Ok(())
    }

    /// Grows in place. A bucket's entries belong in later buckets than before, so they are moved last bucket first.
    #[cold]
    fn grow(&mut self, needed: usize, budget: &Budget) -> Result<()> {
        let (stride, old_buckets) = (self.layout.stride(), self.buckets);
        let buckets = buckets_for(needed).max(old_buckets * if self.bytes() < 128 << 10 { 4 } else { 2 });
        self.words.grow(buckets * SLOTS * stride, budget)?;
        self.buckets = buckets;
        let (probe, words) = (self.probe(stride, stride), &mut *self.words);
        let mut filled = vec![0u8; buckets];
        // `waiting` holds the entries whose new bucket is not yet cleared, or wraps round the table's end.
        let (mut old, mut waiting) = (vec![0; SLOTS * stride], Vec::new());
        unrolled!(stride, {
            let mut place = |words: &mut [u64], head: u64, rest: &[u64], cleared_from: usize| {
                let mut bucket = probe.home(head);
                while usize::from(filled[bucket]) == SLOTS {
                    bucket = (bucket + 1) & probe.last;
                }
                if bucket >= cleared_from {
                    let slot = Probe { stride, ..probe }.slot(bucket, filled[bucket].into());
                    words[slot.head] = head;
                    words[slot.rest..][..stride - 1].copy_from_slice(rest);
                    filled[bucket] += 1;
                }
                bucket >= cleared_from
            };
            let old = &mut old[..SLOTS * stride];
            for bucket in (0..old_buckets).rev() {
                // An error leaves the table in disorder, and ends the search.
                if bucket % 4096 == 4095 {
                    budget.poll()?;
                }
                let slots = &mut words[bucket * SLOTS * stride..][..SLOTS * stride];
                old.copy_from_slice(slots);
                slots.fill(0);
                for slot in 0..old[..SLOTS].iter().filter(|&&head| head != 0).count() {
                    let rest = nth(&old[SLOTS..], stride - 1, slot);
                    if !place(words, old[slot], rest, bucket) {
                        waiting.push(old[slot]);
                        waiting.extend_from_slice(rest);
                    }
                }
            }
            for entry in waiting.chunks_exact(stride) {
                place(words, entry[0], &entry[1..], 0);
            }
        });
        Ok(())
    }

    #[inline(always)]
    fn probe(&self, stride: usize, key: usize) -> Probe {
        let shift = 64 - self.shared_bits - self.buckets.ilog2();
        Probe { stride, key, shift, last: self.buckets - 1 }
    }
}

/// The buckets for this many entries. In a table that is more than seven tenths full, they spill too often.
fn buckets_for(entries: usize) -> usize {
    (entries * 10).div_ceil(7 * SLOTS).next_power_of_two().max(8)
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
    fn candidates(self, simd: Simd, words: &[u64], bucket: usize, head: u64) -> u8 {
        let heads: &[u64; SLOTS] = words[bucket * SLOTS * self.stride..].first_chunk().expect("buckets are whole");
        simd.equal_or_zero(heads, head)
    }

    /// The slot that has the entry's key, or else the free one where it belongs.
    #[inline(always)]
    fn find(self, simd: Simd, words: &[u64], entry: &[u64]) -> Slot {
        let mut bucket = self.home(entry[0]);
        loop {
            let mut candidates = self.candidates(simd, words, bucket, entry[0]);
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
    fn fetch_heads(self, words: &[u64], head: u64) {
        prefetch_to_write(words, self.slot(self.home(head), 0).head);
    }

    /// Prefetches what a loaded bucket's heads show will be read next: the rest of the entry, or the next buckets.
    #[inline(always)]
    fn fetch_rest(self, simd: Simd, words: &[u64], head: u64) {
        let home = self.home(head);
        let candidates = self.candidates(simd, words, home, head);
        if candidates == 0 {
            let next = self.slot(home + 1, 0).head;
            (0..=self.stride.min(4)).for_each(|line| prefetch_to_write(words, next + line * SLOTS));
        } else if self.stride > 1 {
            let rest = self.slot(home, candidates.trailing_zeros()).rest;
            prefetch_to_write(words, rest);
            if !(self.stride - 1).is_power_of_two() {
                prefetch_to_write(words, rest + self.stride - 2);
            }
        }
    }

    /// Prefetches for the entries after the nth, in two steps.
    #[inline(always)]
    fn fetch_ahead(self, simd: Simd, words: &[u64], entries: &[u64], nth: usize) {
        if size_of_val(words) <= CACHED {
            return;
        }
        let head = |nth: usize| entries.get(nth * self.stride).copied();
        if nth == 0 {
            for head in (0..2 * AHEAD).map_while(head) {
                self.fetch_heads(words, head);
            }
            for head in (0..AHEAD).map_while(head) {
                self.fetch_rest(simd, words, head);
            }
        }
        if let Some(head) = head(nth + 2 * AHEAD) {
            self.fetch_heads(words, head);
        }
        if let Some(head) = head(nth + AHEAD) {
            self.fetch_rest(simd, words, head);
        }
    }
}

#[inline(always)]
fn insert(table: &mut Table, entries: &mut [u64], simd: Simd) -> Kept {
    let key = table.layout.words;
    match table.layout.rule {
        Rule::Plain => unrolled!(key, insert_as(table, entries, simd, key, Rule::Plain)),
        rule @ Rule::Mask { .. } => unrolled!(key, [1, 2], insert_as(table, entries, simd, key, rule)),
        Rule::Cost => unrolled!(key, [1, 2], insert_as(table, entries, simd, key, Rule::Cost)),
    }
}

#[inline(always)]
fn insert_as(table: &mut Table, entries: &mut [u64], simd: Simd, key: usize, rule: Rule) -> Kept {
    let stride = EntryLayout { words: key, rule }.stride();
    let (probe, words) = (table.probe(stride, key), &mut *table.words);
    let mut kept = Kept::default();
    for index in 0..entries.len() / stride {
        probe.fetch_ahead(simd, words, entries, index);
        let entry = nth(entries, stride, index);
        let (new, rest) = if entry[0] == 0 {
            headless_slot(&mut table.headless, entry, key)
        } else {
            let slot = probe.find(simd, words, entry);
            let new = words[slot.head] == 0;
            words[slot.head] = entry[0];
            words[slot.rest..][..key - 1].copy_from_slice(&entry[1..key]);
            (new, &mut words[slot.rest..][..stride - 1])
        };
        let news = if stride == key {
            new
        } else {
            let old = rest[key - 1];
            rest[key - 1] = rule.merge(old, entry[key]);
            entries[index * stride + key] = rule.news(old, entry[key]);
            rest[key - 1] != old
        };
        shift(entries, stride, index, kept.len);
        kept.len += usize::from(news);
        kept.new += usize::from(new);
    }
    kept
}

/// Finds or adds an entry whose head is zero. Gives whether it was added, and its stored words after the head.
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
