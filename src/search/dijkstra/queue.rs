//! A priority queue in which no cost is pushed below the last ones taken: a radix heap whose digits are bytes.
//!
//! An item's row is the highest byte in which its cost differs from `floor`, and its bucket is its own byte there.
//! So buckets are in order of cost, and those of row 0, like a ring of buckets, hold one cost each. When the first
//! bucket is in a higher row, the floor rises to it and its items spread over the rows below.

use crate::limits::Budget;
use crate::problem::Result;
use crate::search::packed::{append, make_room, unrolled};

const ROW: usize = 256;
const BUCKETS: usize = 8 * ROW;
/// Emptied buckets of up to this many words are used again, the latest first, while they are still in the cache.
const REUSED_WORDS: usize = 1 << 14;

/// The cheapest items of a queue.
#[derive(Default)]
pub(super) struct Turn {
    pub states: Vec<u64>,
    /// One for each state, or a single one for all.
    pub costs: Vec<u64>,
}

#[derive(Default)]
pub(super) struct Queue {
    words: usize,
    floor: u64,
    /// A bit for each bucket that has items, and one for each word of those that is not zero.
    occupied: [u64; BUCKETS / 64],
    summary: u64,
    /// In row 0 an item is a state. In the others it is a cost and then a state.
    buckets: Vec<Vec<u64>>,
    spare: Vec<Vec<u64>>,
    /// Words of memory in the buckets that have items, and the most that there were.
    held: usize,
    most_held: usize,
}

impl Queue {
    pub(super) fn reset(&mut self, words: usize) {
        self.buckets.resize_with(BUCKETS, Vec::new);
        while let Some(first) = self.first() {
            let bucket = self.remove(first);
            self.recycle(bucket);
        }
        (self.words, self.floor, self.most_held) = (words, 0, 0);
    }

    #[inline(always)]
    pub(super) fn push(&mut self, states: &[u64], costs: &[u64], budget: &Budget) -> Result<()> {
        let words = self.words;
        unrolled!(words, [1, 2], {
            for (state, &cost) in states.chunks_exact(words).zip(costs) {
                self.push_one(cost, state, budget)?;
            }
        });
        Ok(())
    }

    #[inline(always)]
    fn push_one(&mut self, cost: u64, state: &[u64], budget: &Budget) -> Result<()> {
        let row = ((cost ^ self.floor) | 1).ilog2() as usize / 8;
        let index = row * ROW + (cost >> (8 * row)) as usize % ROW;
        if self.buckets[index].capacity() - self.buckets[index].len() <= state.len() {
            self.enlarge(index, budget)?;
        }
        let bucket = &mut self.buckets[index];
        if row > 0 {
            bucket.push(cost);
        }
        bucket.extend_from_slice(state);
        Ok(())
    }

    /// An empty bucket has no memory, so its first item comes by here.
    #[inline(never)]
    fn enlarge(&mut self, index: usize, budget: &Budget) -> Result<()> {
        self.held -= self.buckets[index].capacity();
        if self.buckets[index].is_empty() {
            self.occupied[index / 64] |= 1 << (index % 64);
            self.summary |= 1 << (index / 64);
            self.buckets[index] = self.spare.pop().unwrap_or_default();
        }
        let grown = make_room(&mut self.buckets[index], self.words + 1, budget);
        self.held += self.buckets[index].capacity();
        self.most_held = self.most_held.max(self.held);
        grown
    }

    fn first(&self) -> Option<usize> {
        let word = self.summary.trailing_zeros() as usize;
        self.occupied.get(word).map(|bits| 64 * word + bits.trailing_zeros() as usize)
    }

    fn remove(&mut self, index: usize) -> Vec<u64> {
        self.occupied[index / 64] &= !(1 << (index % 64));
        self.summary &= !(u64::from(self.occupied[index / 64] == 0) << (index / 64));
        self.held -= self.buckets[index].capacity();
        std::mem::take(&mut self.buckets[index])
    }

    fn recycle(&mut self, mut bucket: Vec<u64>) {
        if (1..=REUSED_WORDS).contains(&bucket.capacity()) && self.spare.len() < 2 * ROW {
            bucket.clear();
            self.spare.push(bucket);
        }
    }

    /// Takes the cheapest items: all of one cost, or up to `slack` of several costs, in no order.
    /// From then on, nothing cheaper than the cheapest of them may be pushed.
    pub(super) fn take(&mut self, slack: usize, turn: &mut Turn, budget: &Budget) -> Result<()> {
        let words = self.words;
        turn.states.clear();
        turn.costs.clear();
        while let Some(index) = self.first() {
            let stride = words + usize::from(index >= ROW);
            let fits = self.buckets[index].len() <= (slack - turn.costs.len()) * stride;
            if !fits && !turn.costs.is_empty() {
                break;
            }
            let mut bucket = self.remove(index);
            let cost = self.floor - self.floor % ROW as u64 + index as u64;
            match (fits, index < ROW) {
                (true, true) => {
                    append(&mut turn.states, &bucket, budget)?;
                    bucket.iter().step_by(words).for_each(|_| turn.costs.push(cost));
                }
                (true, false) => unrolled!(words, [1], {
                    for item in bucket.chunks_exact(words + 1) {
                        turn.costs.push(item[0]);
                        turn.states.extend_from_slice(&item[1..]);
                    }
                }),
                (false, true) => {
                    turn.costs.push(cost);
                    std::mem::swap(&mut turn.states, &mut bucket);
                    self.recycle(bucket);
                    break;
                }
                (false, false) => self.spread(&bucket, budget)?,
            }
            self.recycle(bucket);
        }
        Ok(())
    }

    fn spread(&mut self, items: &[u64], budget: &Budget) -> Result<()> {
        let words = self.words;
        self.floor = items.iter().step_by(words + 1).copied().min().unwrap_or(self.floor);
        for items in items.chunks((words + 1) << 16) {
            budget.poll()?;
            unrolled!(words, [1, 2], {
                for item in items.chunks_exact(words + 1) {
                    self.push_one(item[0], &item[1..], budget)?;
                }
            });
        }
        Ok(())
    }

    pub(super) fn bytes(&self) -> usize {
        self.most_held * size_of::<u64>()
    }
}
