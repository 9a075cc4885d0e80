//! A priority queue in which no cost is pushed below the last ones taken: a radix heap with 64 buckets a digit.
//!
//! An item's row is the highest digit in which its cost differs from `floor`, and its bucket is its own digit there.
//! So buckets are in order of cost, and those of row 0, like a ring of buckets, hold one cost each. When the first
//! bucket is in a higher row, the floor rises to it and its items spread over the rows below.

use crate::limits::Budget;
use crate::problem::Result;
use crate::search::packed::{make_room, unrolled};

const DIGIT: usize = 6;
const ROWS: usize = 64usize.div_ceil(DIGIT);
/// An emptied bucket keeps at most this many words of memory, except in the rows that are reused soonest.
const KEPT_WORDS: usize = 1 << 10;

#[derive(Default)]
pub struct Queue {
    words: usize,
    floor: u64,
    /// A bit for each bucket that has items.
    occupied: [u64; ROWS],
    /// Each item is a cost and then a state.
    buckets: Vec<Vec<u64>>,
}

impl Queue {
    pub fn reset(&mut self, words: usize) {
        self.buckets.resize_with(ROWS << DIGIT, Vec::new);
        while let Some((row, digit)) = self.first() {
            self.buckets[row << DIGIT | digit].clear();
            self.occupied[row] &= !(1 << digit);
        }
        (self.words, self.floor) = (words, 0);
    }

    pub fn push(&mut self, states: &[u64], costs: &[u64], budget: &Budget) -> Result<()> {
        let words = self.words;
        unrolled!(words, {
            for (state, &cost) in states.chunks_exact(words).zip(costs) {
                self.push_one(cost, state, budget)?;
            }
        });
        Ok(())
    }

    #[inline(always)]
    fn push_one(&mut self, cost: u64, state: &[u64], budget: &Budget) -> Result<()> {
        let row = (cost ^ self.floor | 1).ilog2() as usize / DIGIT;
        let digit = (cost >> (row * DIGIT)) as usize % (1 << DIGIT);
        self.occupied[row] |= 1 << digit;
        let bucket = &mut self.buckets[row << DIGIT | digit];
        make_room(bucket, 1 + state.len(), budget)?;
        bucket.push(cost);
        bucket.extend_from_slice(state);
        Ok(())
    }

    fn first(&self) -> Option<(usize, usize)> {
        let row = self.occupied.iter().position(|&digits| digits != 0)?;
        Some((row, self.occupied[row].trailing_zeros() as usize))
    }

    /// Replaces `items` by the cheapest: all of one cost, or up to `slack` of several costs, in no order.
    /// From then on, nothing cheaper than the cheapest of them may be pushed.
    pub fn take(&mut self, slack: usize, items: &mut Vec<u64>, budget: &Budget) -> Result<()> {
        let words = self.words;
        items.clear();
        while let Some((row, digit)) = self.first() {
            let bucket = &mut self.buckets[row << DIGIT | digit];
            let fits = items.len() + bucket.len() <= slack * (words + 1);
            if !fits && !items.is_empty() {
                break;
            }
            self.occupied[row] &= !(1 << digit);
            if fits {
                items.append(bucket);
            } else if row == 0 {
                std::mem::swap(items, bucket);
            } else {
                let mut spread = std::mem::take(bucket);
                self.floor = spread.iter().step_by(words + 1).copied().min().unwrap_or(self.floor);
                for items in spread.chunks((words + 1) << 16) {
                    budget.poll()?;
                    unrolled!(words, {
                        for item in items.chunks_exact(words + 1) {
                            self.push_one(item[0], &item[1..], budget)?;
                        }
                    });
                }
                spread.clear();
                if spread.capacity() <= KEPT_WORDS << if row == 1 { 6 } else { 0 } {
                    self.buckets[row << DIGIT | digit] = spread;
                }
            }
        }
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        self.buckets.iter().map(|bucket| bucket.capacity() * size_of::<u64>()).sum()
    }
}
