//! The levels that some pass has yet to move on.
//!
//! Levels come in order of time, and each pass takes them in that order, a constant time later. So one queue with a
//! cursor for each pass does the work of a priority queue, whatever the costs are.

use std::ops::Range;

use super::plan::{MOST_LANES, Pass};
use super::rules::Time;

/// Entries that are kept after their last use, so that narrow levels are not moved down one by one.
const SLACK: usize = 64;

#[derive(Default)]
pub struct Frontiers {
    /// Each entry's tile. Only the first `len` count.
    pub tiles: Vec<u32>,
    /// Each entry's words. Layers read past an entry, so `MOST_LANES` spare words stand at either end.
    pub words: Vec<u64>,
    len: usize,
    width: usize,
    levels: Vec<Level>,
    /// For each pass, the first level that it has not taken.
    cursors: Vec<usize>,
}

struct Level {
    time: Time,
    entries: Range<usize>,
}

impl Frontiers {
    pub fn clear(&mut self, passes: usize, width: usize) {
        (self.len, self.width) = (0, width);
        self.levels.clear();
        self.cursors.clear();
        self.cursors.resize(passes, 0);
    }

    /// Adds a level, and gives its words for the caller to fill.
    #[inline(always)]
    pub fn push(&mut self, time: Time, count: usize) -> (&mut [u32], &mut [u64]) {
        if self.len + count > self.tiles.len() {
            self.make_room(count);
        }
        let (start, end) = (self.len, self.len + count);
        self.levels.push(Level { time, entries: start..end });
        self.len = end;
        (&mut self.tiles[start..end], &mut self.words[MOST_LANES + start * self.width..MOST_LANES + end * self.width])
    }

    /// When the next states arrive, if any do.
    #[inline(always)]
    pub fn next_time(&self, passes: &[Pass]) -> Option<Time> {
        let due = |(pass, &cursor): (&Pass, &usize)| Some(self.levels.get(cursor)?.time + pass.time);
        passes.iter().zip(&self.cursors).filter_map(due).min()
    }

    /// The entries that the nth pass, which takes `duration`, must move for them to arrive `now`.
    #[inline(always)]
    pub fn take(&mut self, nth: usize, duration: Time, now: Time) -> Range<usize> {
        let mut taken = 0..0;
        while let Some(level) = self.levels.get(self.cursors[nth]).filter(|level| level.time + duration == now) {
            taken = if taken.is_empty() { level.entries.clone() } else { taken.start..level.entries.end };
            self.cursors[nth] += 1;
        }
        taken
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.tiles[..]) + size_of_val(&self.words[..])
    }

    /// Drops the levels that every pass has taken, and leaves at least as much room as is in use.
    #[inline(never)]
    fn make_room(&mut self, count: usize) {
        let done = self.cursors.iter().copied().min().unwrap_or(self.levels.len());
        let dropped = self.levels.get(done).map_or(self.len, |level| level.entries.start);
        self.levels.drain(..done);
        self.cursors.iter_mut().for_each(|cursor| *cursor -= done);
        for Level { entries, .. } in &mut self.levels {
            *entries = entries.start - dropped..entries.end - dropped;
        }
        if dropped < self.len {
            self.tiles.copy_within(dropped..self.len, 0);
            self.words.copy_within(MOST_LANES + dropped * self.width..MOST_LANES + self.len * self.width, MOST_LANES);
        }
        self.len -= dropped;
        let room = (count + 3 * self.len + SLACK).max(self.tiles.len());
        self.tiles.resize(room, 0);
        self.words.resize(room * self.width + 2 * MOST_LANES, 0);
    }
}
