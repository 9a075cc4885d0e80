//! A visited set with a bit, or a cost, for every number of a dense numbering.
//!
//! A batch goes through in groups of 64. While one group is numbered and its cells are fetched, an earlier one is
//! tested, with no branch and no write. Most successors are old, and that is all they cost: they also leave the cache
//! lines clean, for other threads to share. Only the few that pass are then written, by one thread at a time, as an
//! atomic write would take five times as long.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU16, AtomicU32, AtomicU64};

use super::numbering::Numbering;
use super::{Batch, Kept, Scratch};
use crate::limits::Budget;
use crate::problem::Result;
use crate::search::packed::{room, shift, unrolled};
use crate::search::pages::Pages;
use crate::search::parallel::PaddedMutex;
use crate::search::simd::{prefetch, prefetch_to_write, vectorised};

const GROUP: usize = 64;
/// How many states ahead to prefetch.
const AHEAD: usize = 2 * GROUP;
/// A table this small stays in the cache without help.
const CACHED: usize = 1 << 20;

/// How many bits are stored for each number.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cell {
    #[default]
    Bit = 1,
    ShortCost = 16,
    Cost = 32,
    LongCost = 64,
}

impl Cell {
    pub(super) fn bytes(self, numbers: u64) -> u64 {
        numbers.saturating_mul(self as u64).div_ceil(8)
    }

    pub(super) fn for_cost(cost: u64) -> Self {
        [Self::ShortCost, Self::Cost].into_iter().find(|&cell| cost < (1 << cell as u32) - 1).unwrap_or(Self::LongCost)
    }
}

#[derive(Default)]
pub(super) struct Dense {
    pub numbering: Numbering,
    words: usize,
    cell: Cell,
    sparse: bool,
    /// Of these four tables, only the one that `cell` names is in use.
    bits: Pages<AtomicU64>,
    short_costs: Pages<AtomicU16>,
    costs: Pages<AtomicU32>,
    long_costs: Pages<AtomicU64>,
    /// Threads that share the set hold this while they write bits.
    write_lock: PaddedMutex<()>,
}

/// Runs `$body` with `$cells` as the costs of whichever length is in use.
macro_rules! with_costs {
    ($dense:expr, $cells:ident => $body:expr) => {
        match $dense.cell {
            Cell::ShortCost => {
                let $cells = &*$dense.short_costs;
                $body
            }
            Cell::Cost => {
                let $cells = &*$dense.costs;
                $body
            }
            _ => {
                let $cells = &*$dense.long_costs;
                $body
            }
        }
    };
}

impl Dense {
    pub(super) fn reset(
        &mut self,
        numbering: Numbering,
        words: usize,
        cell: Cell,
        sparse: bool,
        budget: &Budget,
    ) -> Result<()> {
        let len = |wanted| if cell == wanted { numbering.size as usize } else { 0 };
        self.bits.reset(len(Cell::Bit).div_ceil(64), sparse, budget)?;
        self.short_costs.reset(len(Cell::ShortCost), sparse, budget)?;
        self.costs.reset(len(Cell::Cost), sparse, budget)?;
        self.long_costs.reset(len(Cell::LongCost), sparse, budget)?;
        (self.numbering, self.words, self.cell, self.sparse) = (numbering, words, cell, sparse);
        Ok(())
    }

    pub(super) fn bytes(&self) -> usize {
        self.cell.bytes(self.numbering.size) as usize
    }

    /// The set's bitmap, if each state is its own position in it.
    pub(super) fn bits_of_states(&mut self) -> Option<&mut [AtomicU64]> {
        (self.cell == Cell::Bit && self.numbering.is_packed()).then_some(&mut self.bits)
    }

    /// Moves the costs into longer cells.
    #[cold]
    pub(super) fn lengthen(&mut self, cell: Cell, budget: &Budget) -> Result<()> {
        let mut old = std::mem::take(self);
        self.reset(std::mem::take(&mut old.numbering), old.words, cell, old.sparse, budget)?;
        with_costs!(old, from => with_costs!(self, to => copy_costs(from, to, budget)))
    }

    /// Costs may be inserted by only one thread at a time, and bits by several if all say that they are `shared`.
    pub(super) fn insert(&self, batch: Batch, scratch: &mut Scratch, shared: bool) -> Kept {
        if self.cell != Cell::Bit {
            return with_costs!(self, cells => self.lower_costs(cells, batch, scratch));
        }
        let bits = &*self.bits;
        if !shared && self.numbering.is_packed() && size_of_val(bits) <= CACHED {
            let len = set_bits(bits, batch.states);
            return Kept { len, new: len };
        }
        let passed = self.select::<_, 64>(bits, &batch, scratch, |word, number, _| !has_bit(word, number));
        let _guard = shared.then(|| {
            passed
                .positions
                .iter()
                .for_each(|&at| prefetch_to_write(bits, passed.number(batch.states, at) as usize / 64));
            self.write_lock.lock()
        });
        let len = self.keep(batch, passed, |number, _| {
            let word = &bits[number as usize / 64];
            let old = word.load(Relaxed);
            word.store(old | 1 << (number % 64), Relaxed);
            old >> (number % 64) & 1 == 0
        });
        Kept { len, new: len }
    }

    fn lower_costs<C: CostCell>(&self, cells: &[C], batch: Batch, scratch: &mut Scratch) -> Kept {
        let passed = self.select_cheaper(cells, &batch, scratch);
        let mut new = 0;
        let len = self.keep(batch, passed, |number, cost| {
            let cell = &cells[number as usize];
            let old = cell.cost();
            new += usize::from(old == C::UNSEEN);
            cell.set(old.min(cost));
            cost < old
        });
        Kept { len, new }
    }

    pub(super) fn read_costs(&self, states: &[u64], costs: &mut [u64]) {
        self.numbering.number(states, self.words, costs);
        with_costs!(self, cells => for slot in costs {
            *slot = cells[*slot as usize].cost();
        });
    }

    pub(super) fn keep_cheaper(&self, batch: Batch, scratch: &mut Scratch) -> usize {
        let passed = with_costs!(self, cells => self.select_cheaper(cells, &batch, scratch));
        self.keep(batch, passed, |_, _| true)
    }

    fn select_cheaper<'a, C: CostCell>(&self, cells: &[C], batch: &Batch, scratch: &'a mut Scratch) -> Passed<'a> {
        self.select::<_, 1>(cells, batch, scratch, |cell, _, cost| cost < cell.cost())
    }

    pub(super) fn keep_known(&self, batch: Batch, scratch: &mut Scratch) -> usize {
        let passed = match self.cell {
            Cell::Bit => self.select::<_, 64>(&self.bits, &batch, scratch, |word, number, _| has_bit(word, number)),
            _ => with_costs!(self, cells => {
                self.select::<_, 1>(cells, &batch, scratch, |cell, _, cost| cell.cost() == cost)
            }),
        };
        self.keep(batch, passed, |_, _| true)
    }

    /// Lists the states that pass a test of their cell, number and cost. `SHARING` numbers share a cell: 64 in a
    /// bitmap, and 1 in a table of costs.
    fn select<'a, C, const SHARING: usize>(
        &self,
        cells: &[C],
        batch: &Batch,
        scratch: &'a mut Scratch,
        test: impl Fn(&C, u64, u64) -> bool,
    ) -> Passed<'a> {
        let (words, packed, far) = (self.words, self.numbering.is_packed(), size_of_val(cells) > CACHED);
        let (states, costs) = (&*batch.states, &*batch.costs);
        let len = if words == 1 { states.len() } else { states.len() / words };
        let (ranks, passed) = (room(&mut scratch.keys, len), room(&mut scratch.passed, len + GROUP));
        let count = vectorised!(|_| {
            let (mut numbered, mut count) = (0, 0);
            for start in (0..len).step_by(GROUP) {
                let (end, ahead) = (len.min(start + GROUP), len.min(start + GROUP + AHEAD));
                if !packed && numbered < ahead {
                    self.numbering.rank(&states[numbered * words..ahead * words], words, &mut ranks[numbered..ahead]);
                }
                let numbers = if packed { states } else { &*ranks };
                if far {
                    in_eights(&numbers[numbered..ahead], |_, number| prefetch(cells, number as usize / SHARING));
                }
                numbered = ahead;

                let group = &numbers[start..end];
                let costs = if SHARING == 1 { &costs[start..end] } else { group };
                let free = passed[count..].first_chunk_mut::<GROUP>().expect("there is room for a group");
                let mut more = 0;
                in_eights(group, |nth, number| {
                    free[more % GROUP] = (start + nth) as u32;
                    more += usize::from(test(&cells[number as usize / SHARING], number, costs[nth]));
                });
                count += more;
            }
            count
        });
        Passed { positions: &scratch.passed[..count], ranks: (!packed).then(|| &scratch.keys[..len]) }
    }

    /// Moves the states that passed, and that `confirm` accepts by their number and cost, to the front.
    #[inline(always)]
    fn keep(&self, Batch { states, costs }: Batch, passed: Passed, mut confirm: impl FnMut(u64, u64) -> bool) -> usize {
        let words = self.words;
        vectorised!(move |_| {
            let mut kept = 0;
            unrolled!(words, [1], {
                for &position in passed.positions {
                    let (number, position) = (passed.number(states, position), position as usize);
                    let cost = costs.get(position).copied();
                    shift(states, words, position, kept);
                    cost.inspect(|&cost| costs[kept] = cost);
                    kept += usize::from(confirm(number, cost.unwrap_or(0)));
                }
            });
            kept
        })
    }
}

/// The states of a batch that passed a test.
#[derive(Clone, Copy)]
struct Passed<'a> {
    positions: &'a [u32],
    /// The number of each state of the whole batch, unless states are their own numbers.
    ranks: Option<&'a [u64]>,
}

impl Passed<'_> {
    #[inline(always)]
    fn number(&self, states: &[u64], position: u32) -> u64 {
        self.ranks.unwrap_or(states)[position as usize]
    }
}

/// An unrolled loop over items and their positions.
#[inline(always)]
fn in_eights(items: &[u64], mut visit: impl FnMut(usize, u64)) {
    let mut done = 0;
    while done + 8 <= items.len() {
        (done..done + 8).for_each(|nth| visit(nth, items[nth]));
        done += 8;
    }
    (done..items.len()).for_each(|nth| visit(nth, items[nth]));
}

/// Inserts states into a bitmap that fits in the cache, in one pass. Moves the new ones to the front, and counts them.
fn set_bits(bits: &[AtomicU64], states: &mut [u64]) -> usize {
    vectorised!(move |_| {
        let mut kept = 0;
        for index in 0..states.len() {
            let state = states[index];
            let word = &bits[state as usize / 64];
            let old = word.load(Relaxed);
            word.store(old | 1 << (state % 64), Relaxed);
            states[kept] = state;
            kept += (!old >> (state % 64) & 1) as usize;
        }
        kept
    })
}

#[inline(always)]
fn has_bit(word: &AtomicU64, number: u64) -> bool {
    word.load(Relaxed) >> (number % 64) & 1 == 1
}

fn copy_costs<A: CostCell, B: CostCell>(from: &[A], to: &[B], budget: &Budget) -> Result<()> {
    for (from, to) in from.chunks(1 << 16).zip(to.chunks(1 << 16)) {
        budget.poll()?;
        from.iter().zip(to).filter(|(from, _)| from.cost() != A::UNSEEN).for_each(|(from, to)| to.set(from.cost()));
    }
    Ok(())
}

/// A cost is stored as its complement, so that untouched memory reads as costlier than any.
trait CostCell: bytemuck::Zeroable + Send + Sync {
    const UNSEEN: u64;

    fn cost(&self) -> u64;

    fn set(&self, cost: u64);
}

macro_rules! cost_cells {
    ($($cell:ty: $integer:ty),+) => {$(
        impl CostCell for $cell {
            const UNSEEN: u64 = <$integer>::MAX as u64;

            fn cost(&self) -> u64 {
                (!self.load(Relaxed)).into()
            }

            fn set(&self, cost: u64) {
                self.store(!(cost as $integer), Relaxed);
            }
        }
    )+};
}
cost_cells!(AtomicU16: u16, AtomicU32: u32, AtomicU64: u64);
