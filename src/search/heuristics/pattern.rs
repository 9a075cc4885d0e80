//! One pattern database: the fewest moves that a group of codes must pay for to get home, from wherever they lie.
//!
//! The *pieces* are the anchors and then the group. Their cells are the digits of an entry's index, lowest first, so a
//! move of only the anchors stays within a cache line or two. The table is filled backward from the goal, a distance
//! at a time: it is scanned for the entries at that distance, and what they reach for free is taken up at once.

use super::{NO_ROUTE, Permutation};
use crate::limits::Budget;
use crate::problem::Result;
use crate::search::packed::{make_room, room};
use crate::search::pages::Pages;
use crate::search::simd::{prefetch, vectorised};

pub(super) const LANES: usize = 8;
pub(super) type Lanes = [u32; LANES];

/// The entry of a placing that is not yet reached. Any other is twice its distance, plus 1 until it is expanded.
const UNSEEN: u8 = u8::MAX;
/// Greater distances count as this.
const FARTHEST: u8 = 126;
/// This bit of an index says that the group pays for the move that leads there.
const PAID: u32 = 1 << 31;
pub(super) const MOST_ENTRIES: u64 = PAID as u64;

const SCANNED_AT_ONCE: usize = 1 << 14;
const BATCH: usize = 256;

pub(super) struct PatternDatabase {
    pub pieces: Vec<u8>,
    entries: Pages<u64>,
}

#[inline(always)]
pub(super) fn add(sum: &mut Lanes, more: &Lanes) {
    *sum = std::array::from_fn(|lane| sum[lane].wrapping_add(more[lane]));
}

#[inline(always)]
pub(super) fn distance(entry: u8) -> u32 {
    if entry == UNSEEN { NO_ROUTE } else { u32::from(entry / 2) }
}

impl PatternDatabase {
    pub(super) fn new(permutation: &Permutation, group: &[u8], budget: &Budget) -> Result<Self> {
        let (pieces, count) = ([&permutation.anchors, group].concat(), permutation.cells.count);
        let mut entries = Pages::default();
        entries.reset(count.pow(pieces.len() as u32).div_ceil(size_of::<u64>()), false, budget)?;
        let table: &mut [u8] = bytemuck::cast_slice_mut(&mut entries);
        table.fill(UNSEEN);
        let home =
            |piece: &u8| permutation.goal.iter().position(|code| code == piece).expect("the goal has every code");
        table[pieces.iter().rev().fold(0, |index, piece| index * count + home(piece))] = 1;
        let reverse_moves = ReverseMoves::new(permutation, group.len(), budget)?;
        vectorised!(|_| fill(table, &reverse_moves, budget))?;
        Ok(Self { pieces, entries })
    }

    pub(super) fn entries(&self) -> &[u8] {
        bytemuck::cast_slice(&self.entries)
    }
}

/// The moves run backward, eight at a time in SIMD lanes. A predecessor's index is a sum with a term for each piece.
struct ReverseMoves {
    cells: Divisor,
    anchorings: Divisor,
    group: usize,
    /// For each placing of the anchors, where its moves start in `bundles`.
    first_bundles: Vec<usize>,
    /// For each bundle of up to eight moves, the anchors' term and how many lanes are used.
    bundles: Vec<(Lanes, usize)>,
    /// The terms of the other pieces: by bundle, then by the piece of the group, then by its cell.
    terms: Vec<Lanes>,
}

#[derive(Clone, Copy)]
struct Divisor {
    value: usize,
    reciprocal: u128,
}

impl Divisor {
    fn new(value: usize) -> Self {
        Self { value, reciprocal: u128::from(u64::MAX / value as u64) + 1 }
    }

    /// The quotient and the remainder, by multiplying. Both are exact if `number` fits in 32 bits.
    #[inline(always)]
    fn divide(self, number: usize) -> (usize, usize) {
        let quotient = ((self.reciprocal * number as u128) >> 64) as usize;
        (quotient, number - quotient * self.value)
    }
}

impl ReverseMoves {
    fn new(Permutation { cells, anchors, moves, .. }: &Permutation, group: usize, budget: &Budget) -> Result<Self> {
        let count = cells.count;
        let anchorings = count.pow(anchors.len() as u32);
        let (mut first_bundles, mut bundles, mut terms) = (vec![0], vec![], vec![]);
        for anchoring in 0..anchorings {
            budget.poll()?;
            let cell_of = |nth: usize| anchoring / count.pow(nth as u32) % count;
            let leads_here = |exchange: &&super::Exchange| {
                let was_at = |code| anchors.iter().position(|&it| it == code).map(|nth| exchange.sources[cell_of(nth)]);
                exchange.needs.iter().all(|&(cell, code)| was_at(code) == Some(cell))
            };
            for bundle in moves.iter().filter(leads_here).collect::<Vec<_>>().chunks(LANES) {
                let term = |piece: usize, cell: usize| -> Lanes {
                    std::array::from_fn(|lane| {
                        let Some(exchange) = bundle.get(lane) else { return 0 };
                        let source = exchange.sources[cell];
                        let pays = piece >= anchors.len() && exchange.payer() == Some(source);
                        u32::from(source) * count.pow(piece as u32) as u32 + if pays { PAID } else { 0 }
                    })
                };
                let mut of_anchors = [0; LANES];
                (0..anchors.len()).for_each(|nth| add(&mut of_anchors, &term(nth, cell_of(nth))));
                bundles.push((of_anchors, bundle.len()));
                make_room(&mut terms, group * count, budget)?;
                terms.extend((0..group * count).map(|at| term(anchors.len() + at / count, at % count)));
            }
            first_bundles.push(bundles.len());
        }
        Ok(Self {
            cells: Divisor::new(count),
            anchorings: Divisor::new(anchorings),
            group,
            first_bundles,
            bundles,
            terms,
        })
    }

    /// Writes the indices one move before `index` to `earlier`, from `len` on, and gives the new length.
    #[inline(always)]
    fn undo(&self, index: usize, earlier: &mut Vec<u32>, mut len: usize) -> usize {
        let ((placing, anchoring), count) = (self.anchorings.divide(index), self.cells.value);
        for bundle in self.first_bundles[anchoring]..self.first_bundles[anchoring + 1] {
            let ((mut sum, used), mut rest) = (self.bundles[bundle], placing);
            for piece in 0..self.group {
                let cell;
                (rest, cell) = self.cells.divide(rest);
                add(&mut sum, &self.terms[(bundle * self.group + piece) * count + cell]);
            }
            room(earlier, len + LANES)[len..].copy_from_slice(&sum);
            len += used;
        }
        len
    }
}

#[inline(always)]
fn fill(table: &mut [u8], reverse_moves: &ReverseMoves, budget: &Budget) -> Result<()> {
    let (mut waiting, mut earlier) = (Vec::<u32>::new(), vec![]);
    for untried in (0..FARTHEST).map(|distance| 2 * distance + 1) {
        let mut is_last = true;
        for start in (0..table.len()).step_by(SCANNED_AT_ONCE) {
            let stretch = &table[start..table.len().min(start + SCANNED_AT_ONCE)];
            waiting.extend(memchr::memchr_iter(untried, stretch).map(|offset| (start + offset) as u32));
            while !waiting.is_empty() {
                budget.poll()?;
                is_last = false;
                let (mut kept, mut len) = (waiting.len().saturating_sub(BATCH), 0);
                for &index in &waiting[kept..] {
                    table[index as usize] = untried - 1;
                    len = reverse_moves.undo(index as usize, &mut earlier, len);
                }
                earlier[..len].iter().for_each(|index| prefetch(table, (index & !PAID) as usize));
                make_room(&mut waiting, len, budget)?;
                waiting.resize(kept + len, 0);
                for &index in &earlier[..len] {
                    let (entry, is_paid) = (&mut table[(index & !PAID) as usize], index & PAID != 0);
                    waiting[kept] = index;
                    kept += usize::from(!is_paid & (*entry > untried));
                    *entry = (untried + 2 * u8::from(is_paid)).min(*entry);
                }
                waiting.truncate(kept);
            }
        }
        if is_last {
            return Ok(());
        }
    }
    for entry in table {
        *entry = (2 * FARTHEST).min(*entry);
    }
    Ok(())
}
