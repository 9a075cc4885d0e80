//! A visited set with a bit, or a cost, for every number of a dense numbering.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use multiversion::multiversion;

use super::numbering::Numbering;
use super::{Batch, Kept, Scratch};
use crate::limits::Budget;
use crate::problem::Result;
use crate::search::packed::{room, shift, unrolled};
use crate::search::pages::{Pages, prefetch};

/// How many states ahead to fetch.
const AHEAD: usize = 48;

/// What is stored for each number. A cost is stored as its complement, so that zero is "unseen" and more is better.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Cells {
    #[default]
    Bits = 1,
    ShortCosts = 32,
    LongCosts = 64,
}

impl Cells {
    pub fn bytes(self, numbers: u64) -> u64 {
        numbers.saturating_mul(self as u64).div_ceil(8)
    }

    pub fn for_cost(cost: u64) -> Self {
        if cost < u32::MAX.into() { Self::ShortCosts } else { Self::LongCosts }
    }
}

#[derive(Default)]
pub struct Dense {
    pub numbering: Numbering,
    words: usize,
    cells: Cells,
    sparse: bool,
    short: Pages<AtomicU32>,
    /// Bits or long costs.
    long: Pages<AtomicU64>,
}

impl Dense {
    pub fn reset(
        &mut self,
        numbering: Numbering,
        words: usize,
        cells: Cells,
        sparse: bool,
        budget: &Budget,
    ) -> Result<()> {
        let bytes = cells.bytes(numbering.size) as usize;
        (self.numbering, self.words, self.cells, self.sparse) = (numbering, words, cells, sparse);
        let (short, long) = if cells == Cells::ShortCosts { (bytes / 4, 0) } else { (0, bytes.div_ceil(8)) };
        self.short.reset(short, sparse, budget)?;
        self.long.reset(long, sparse, budget)
    }

    pub fn bytes(&self) -> usize {
        self.short.bytes() + self.long.bytes()
    }

    /// The bitmap, if a state is its own number there.
    pub fn bits_of_states(&mut self) -> Option<&mut [AtomicU64]> {
        (self.cells == Cells::Bits && self.numbering.is_packed()).then_some(&mut self.long)
    }

    /// Lengthens the cells if they can't hold this cost.
    pub fn admit(&mut self, cost: u64, budget: &Budget) -> Result<()> {
        if self.cells == Cells::ShortCosts && Cells::for_cost(cost) == Cells::LongCosts {
            self.long.reset(self.short.len(), self.sparse, budget)?;
            for (short, long) in self.short.chunks(1 << 16).zip(self.long.chunks(1 << 16)) {
                budget.poll()?;
                let seen = short.iter().zip(long).filter(|(short, _)| short.is_seen());
                seen.for_each(|(short, long)| long.set(short.cost()));
            }
            (self.cells, self.short) = (Cells::LongCosts, Pages::default());
        }
        Ok(())
    }

    /// Costs may be inserted by only one thread at a time, and bits by several if all say that they are `shared`.
    pub fn insert(&self, batch: Batch, scratch: &mut Scratch, shared: bool) -> Kept {
        match self.cells {
            Cells::Bits => {
                let (len, numbers) = self.keep_bits(batch.states, scratch, false);
                let len = set_bits(&self.long, &numbers[..len], batch.states, self.words, shared);
                Kept { len, new: len }
            }
            Cells::ShortCosts => self.lower_costs(&self.short, batch, scratch),
            Cells::LongCosts => self.lower_costs(&self.long, batch, scratch),
        }
    }

    pub fn keep_known(&self, batch: Batch, scratch: &mut Scratch) -> usize {
        match self.cells {
            Cells::Bits => self.keep_bits(batch.states, scratch, true).0,
            Cells::ShortCosts => self.keep_costs(&self.short, batch, scratch, |cell, cost| cell.cost() == cost),
            Cells::LongCosts => self.keep_costs(&self.long, batch, scratch, |cell, cost| cell.cost() == cost),
        }
    }

    /// Moves the states whose bit is as `wanted` to the front. Gives how many they are, and their numbers.
    fn keep_bits<'a>(&self, states: &mut [u64], scratch: &'a mut Scratch, wanted: bool) -> (usize, &'a [u64]) {
        let numbers = room(&mut scratch.keys, states.len() / self.words);
        if self.numbering.is_packed() {
            let len = keep_bits(&self.long, states, &mut [], 0, wanted);
            numbers[..len].copy_from_slice(&states[..len]);
            return (len, numbers);
        }
        self.numbering.number(states, self.words, numbers);
        (keep_bits(&self.long, numbers, states, self.words, wanted), numbers)
    }

    fn lower_costs<C: CostCell>(&self, cells: &[C], batch: Batch, scratch: &mut Scratch) -> Kept {
        let mut new = 0;
        let len = self.keep_costs(cells, batch, scratch, |cell, cost| {
            let old = cell.cost();
            new += usize::from(old == C::UNSEEN);
            cell.set(old.min(cost));
            cost < old
        });
        Kept { len, new }
    }

    #[inline(always)]
    fn keep_costs<C: CostCell>(
        &self,
        cells: &[C],
        Batch { states, costs }: Batch,
        scratch: &mut Scratch,
        mut keep: impl FnMut(&C, u64) -> bool,
    ) -> usize {
        let (words, numbers) = (self.words, room(&mut scratch.keys, costs.len()));
        self.numbering.number(states, words, numbers);
        numbers.iter().take(AHEAD).for_each(|&number| prefetch(cells, number as usize));
        let mut kept = 0;
        unrolled!(
            words,
            for index in 0..costs.len() {
                if let Some(&number) = numbers.get(index + AHEAD) {
                    prefetch(cells, number as usize);
                }
                let wanted = keep(&cells[numbers[index] as usize], costs[index]);
                shift(states, words, index, kept);
                costs[kept] = costs[index];
                kept += usize::from(wanted);
            },
            1
        );
        kept
    }
}

/// Only reads, so that a batch of old states leaves the cache lines clean and shareable.
#[multiversion(targets = "simd")]
fn keep_bits(bits: &[AtomicU64], numbers: &mut [u64], states: &mut [u64], words: usize, wanted: bool) -> usize {
    numbers.iter().take(AHEAD).for_each(|&number| prefetch(bits, number as usize / 64));
    let mut kept = 0;
    unrolled!(
        words,
        for index in 0..numbers.len() {
            if let Some(&number) = numbers.get(index + AHEAD) {
                prefetch(bits, number as usize / 64);
            }
            let number = numbers[index];
            numbers[kept] = number;
            shift(states, words, index, kept);
            kept += (bits[number as usize / 64].load(Relaxed) >> (number % 64) & 1) as usize ^ usize::from(!wanted);
        },
        0,
        1
    );
    kept
}

/// Sets the bits, and moves the states whose bit was clear to the front.
#[multiversion(targets = "simd")]
fn set_bits(bits: &[AtomicU64], numbers: &[u64], states: &mut [u64], words: usize, shared: bool) -> usize {
    let mut kept = 0;
    unrolled!(
        words,
        for (index, &number) in numbers.iter().enumerate() {
            let (word, bit) = (&bits[number as usize / 64], 1 << (number % 64));
            let new = if shared {
                word.fetch_or(bit, Relaxed) & bit == 0
            } else {
                let old = word.load(Relaxed);
                word.store(old | bit, Relaxed);
                old & bit == 0
            };
            shift(states, words, index, kept);
            kept += usize::from(new);
        },
        1
    );
    kept
}

trait CostCell {
    const UNSEEN: u64;

    fn cost(&self) -> u64;

    fn set(&self, cost: u64);

    fn is_seen(&self) -> bool {
        self.cost() != Self::UNSEEN
    }
}

impl CostCell for AtomicU32 {
    const UNSEEN: u64 = u32::MAX as u64;

    fn cost(&self) -> u64 {
        (!self.load(Relaxed)).into()
    }

    fn set(&self, cost: u64) {
        self.store(!(cost as u32), Relaxed);
    }
}

impl CostCell for AtomicU64 {
    const UNSEEN: u64 = u64::MAX;

    fn cost(&self) -> u64 {
        !self.load(Relaxed)
    }

    fn set(&self, cost: u64) {
        self.store(!cost, Relaxed);
    }
}
