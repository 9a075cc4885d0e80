//! A priority queue in which no cost is pushed below the last ones taken: a radix heap whose digits are bytes.
//!
//! An item's level is the highest byte in which its cost differs from `floor`, and its bucket is its own byte there.
//! So buckets are in order of cost, and those of level 0, like a ring of buckets, hold one cost each. When the first
//! bucket is in a higher level, the floor rises to it and its items spread over the levels below.

use crate::limits::Budget;
use crate::problem::Result;
use crate::search::packed::{append, make_room, unrolled};

const RADIX: usize = 256;
const BUCKETS: usize = 8 * RADIX;
/// Emptied buckets of up to this many words are used again, the latest first, while they are still in the cache.
const REUSED_WORDS: usize = 1 << 14;

/// The cheapest items of the queue, which are expanded together.
#[derive(Default)]
pub(super) struct Phase {
    pub states: Vec<u64>,
    /// A cost for each state, or a single cost for all.
    pub costs: Vec<u64>,
}

#[derive(Default)]
pub(super) struct Queue {
    words: usize,
    floor: u64,
    /// A bit for each bucket that has items. `summary` has a bit for each of these words that is not zero.
    occupied: [u64; BUCKETS / 64],
    summary: u64,
    /// In level 0 an item is a state. In the others it is a cost and then a state.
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
        let level = ((cost ^ self.floor) | 1).ilog2() as usize / 8;
        let index = level * RADIX + (cost >> (8 * level)) as usize % RADIX;
        if self.buckets[index].capacity() - self.buckets[index].len() <= state.len() {
            self.enlarge(index, budget)?;
        }
        let bucket = &mut self.buckets[index];
        if level > 0 {
            bucket.push(cost);
        }
        bucket.extend_from_slice(state);
        Ok(())
    }

    /// Makes room for an item. An empty bucket has no capacity, so this is also where it is marked as occupied.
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
        if (1..=REUSED_WORDS).contains(&bucket.capacity()) && self.spare.len() < 2 * RADIX {
            bucket.clear();
            self.spare.push(bucket);
        }
    }

    /// Takes the cheapest items: all of one cost, or up to `quota` of several costs, in no order.
    /// From then on, nothing cheaper than the cheapest of them may be pushed.
    pub(super) fn take(&mut self, quota: usize, phase: &mut Phase, budget: &Budget) -> Result<()> {
        let words = self.words;
        phase.states.clear();
        phase.costs.clear();
        while let Some(index) = self.first() {
            let stride = words + usize::from(index >= RADIX);
            let fits = self.buckets[index].len() <= (quota - phase.costs.len()) * stride;
            if !fits && !phase.costs.is_empty() {
                break;
            }
            let mut bucket = self.remove(index);
            let cost = self.floor - self.floor % RADIX as u64 + index as u64;
            match (fits, index < RADIX) {
                (true, true) => {
                    append(&mut phase.states, &bucket, budget)?;
                    bucket.iter().step_by(words).for_each(|_| phase.costs.push(cost));
                }
                (true, false) => unrolled!(words, [1], {
                    for item in bucket.chunks_exact(words + 1) {
                        phase.costs.push(item[0]);
                        phase.states.extend_from_slice(&item[1..]);
                    }
                }),
                (false, true) => {
                    phase.costs.push(cost);
                    std::mem::swap(&mut phase.states, &mut bucket);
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
