//! A Bloom filter with one bit for each hash, so that it rejects nearly all other hashes with one load.

use crate::limits::Budget;
use crate::problem::Result;
use crate::search::packed::make_room;

#[derive(Default)]
pub(super) struct BloomFilter {
    /// The filter's bits. The number of words is a power of two.
    words: Vec<u64>,
}

impl BloomFilter {
    /// Replaces the contents by these hashes, and leaves room for as many again.
    pub(super) fn assign(&mut self, hashes: impl ExactSizeIterator<Item = u64>, budget: &Budget) -> Result<()> {
        let len = hashes.len().next_power_of_two().max(32);
        self.words.clear();
        make_room(&mut self.words, len, budget)?;
        self.words.resize(len, 0);
        hashes.for_each(|hash| self.insert(hash));
        Ok(())
    }

    pub(super) fn room(&self) -> usize {
        2 * self.words.len()
    }

    pub(super) fn insert(&mut self, hash: u64) {
        let (word, bits) = self.place(hash);
        self.words[word] |= bits;
    }

    #[inline(always)]
    pub(super) fn may_hold(&self, hash: u64) -> bool {
        let (word, bits) = self.place(hash);
        self.words[word] & bits != 0
    }

    #[inline(always)]
    fn place(&self, hash: u64) -> (usize, u64) {
        ((hash >> 26) as usize & self.words.len().wrapping_sub(1), 1 << (hash >> 58))
    }
}
