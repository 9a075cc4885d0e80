//! States whose widest run of bits, where few are set, is stored as a list of their positions.
//!
//! Three boxes on 300 cells then take 27 bits. The moves still run on whole states, a few at a time. Nothing proves
//! that the set never outgrows the starts' size: a search in which it does is stopped, and has to start again.

use std::cell::RefCell;

use crate::problem::{Cause, Problem, Result};
use crate::search::packed::{low_bits, nth, room, unrolled};
use crate::search::simd::vectorised;
use crate::search::{Factor, Heuristic, Invariant, Shape, Space, Successors};

/// How many states are unpacked at a time: few enough to stay in the nearest cache with their successors.
const PART: usize = 64;
/// States of fewer words than this gain less than packing costs.
const FEWEST_WORDS: usize = 3;

thread_local! {
    static BUFFERS: RefCell<Buffers> = RefCell::default();
}

#[derive(Default)]
struct Buffers {
    whole: Vec<u64>,
    successors: Successors,
    /// For each successor, how many states' successors end just before it.
    endings: Vec<u32>,
    /// The successors that need a new list.
    changed: Vec<usize>,
}

/// A packed state has the bits below the run, those above it, and then the list: zeros, and ascending positions plus 1.
#[derive(Clone)]
pub(super) struct Packing {
    shape: Shape,
    whole_words: usize,
    /// A mask of the run in a whole state. The run has the bits `below..end`, and `above` more bits follow it.
    run: Vec<u64>,
    below: usize,
    end: usize,
    above: usize,
    list: Factor,
}

/// A space or a heuristic, on packed states.
pub(super) struct Packed<'a, T: ?Sized> {
    pub inner: &'a T,
    pub packing: &'a Packing,
}

impl Packing {
    /// Gives None unless packing halves the states or, in an `eager` search, fits them in two words.
    pub(super) fn new(space: &dyn Space, starts: &[u64], eager: bool) -> Option<Self> {
        let (whole, words) = (space.shape(), space.words());
        (eager || words >= FEWEST_WORDS).then_some(())?;
        let bits = whole.factors.iter().filter(|factor| factor.width == 1).max_by_key(|factor| factor.count)?;
        let (below, end) = (bits.offset, bits.offset + bits.count);
        let in_word =
            |word: usize| low_bits(end.saturating_sub(64 * word)) & !low_bits(below.saturating_sub(64 * word));
        let run: Vec<u64> = (0..words).map(in_word).collect();
        let size = |start: &[u64]| start.iter().zip(&run).map(|(word, run)| (word & run).count_ones() as usize).sum();
        let (count, above) = (starts.chunks_exact(words).map(size).max()?, whole.bits - end);
        let (width, values) = (bits.count.ilog2() as usize + 1, bits.count as u64 + 1);
        let list = Factor { offset: below + above, width, count, values, invariant: Invariant::Sorted };
        let total = list.offset + count * width;
        (count > 0 && list.offset < 64 && total <= if eager { 128 } else { (words / 2 * 64).min(128) }).then_some(())?;

        let others = whole.factors.iter().filter(|&factor| factor != bits);
        let lowered = |offset| if offset < end { offset } else { offset - bits.count };
        let others = others.map(|factor| Factor { offset: lowered(factor.offset), ..factor.clone() });
        let shape = Shape { bits: total, factors: others.chain([list.clone()]).collect(), ..*whole };
        Some(Self { shape, whole_words: words, run, below, end, above, list })
    }

    pub(super) fn words(&self) -> usize {
        self.shape.bits.div_ceil(64)
    }

    pub(super) fn pack_all(&self, whole: &[u64]) -> Result<Vec<u64>> {
        let mut states = vec![0; whole.len() / self.whole_words * self.words()];
        for (whole, state) in whole.chunks_exact(self.whole_words).zip(states.chunks_exact_mut(self.words())) {
            self.pack(whole, state)?;
        }
        Ok(states)
    }

    pub(super) fn unpack_all(&self, states: &[u64]) -> Vec<u64> {
        let mut whole = vec![];
        self.unpack(states, &mut whole);
        whole
    }

    /// Replaces `whole` by the unpacked `states`.
    fn unpack(&self, states: &[u64], whole: &mut Vec<u64>) {
        let (words, whole_words) = (self.words(), self.whole_words);
        let Self { below, end, above, list: Factor { offset, width, count, .. }, .. } = *self;
        whole.clear();
        whole.resize(states.len() / words * whole_words, 0);
        let mut unpack_each = {
            #[inline(always)]
            |words: usize| {
                for (state, whole) in states.chunks_exact(words).zip(whole.chunks_exact_mut(whole_words)) {
                    whole[0] = state[0] & low_bits(below);
                    if above > 0 {
                        let bits = u128::from(state[0] >> below & low_bits(above)) << (end % 64);
                        whole[end / 64] |= bits as u64;
                        whole[whole_words - 1] |= (bits >> 64) as u64;
                    }
                    let mut list = read(state) >> (offset % 64);
                    for _ in 0..count {
                        let code = list as usize & low_bits(width) as usize;
                        let bit = below + code.saturating_sub(1);
                        whole[bit / 64] |= u64::from(code > 0) << (bit % 64);
                        list = if words == 1 { (list as u64 >> width).into() } else { list >> (width % 64) };
                    }
                }
            }
        };
        vectorised!(|_| unrolled!(words, [1], unpack_each(words)));
    }

    /// The bits of a whole state that lie outside the run, moved together.
    #[inline(always)]
    fn rest(&self, whole: &[u64]) -> u64 {
        let above = if self.above > 0 { (read(&whole[self.end / 64..]) >> (self.end % 64)) as u64 } else { 0 };
        whole[0] & low_bits(self.below) | above << self.below
    }

    #[inline(always)]
    fn pack(&self, whole: &[u64], state: &mut [u64]) -> Result<()> {
        let Factor { offset, width, count, .. } = self.list;
        let (mut list, mut len) = (0u128, 0);
        for (number, (word, run)) in whole.iter().zip(&self.run).enumerate() {
            let mut bits = word & run;
            while bits != 0 {
                let code = 64 * number + bits.trailing_zeros() as usize + 1 - self.below;
                list = list >> width | (code as u128) << (width * (count - 1));
                (bits, len) = (bits & (bits - 1), len + 1);
            }
        }
        if len > count {
            return Err(Problem::limit("a set outgrew its list").caused_by(Cause::Overflow));
        }
        let bits = list << offset | u128::from(self.rest(whole));
        state[state.len() - 1] = (bits >> 64) as u64;
        state[0] = bits as u64;
        Ok(())
    }

    /// Packs the successors of the first `taken` of `states` from the buffers into `out`. Most successors keep their
    /// parent's list, which is then copied and not rebuilt.
    #[inline(always)]
    fn append(&self, states: &[u64], taken: usize, buffers: &mut Buffers, out: &mut Successors) -> Result<()> {
        let Buffers { whole, successors, endings, changed } = buffers;
        let (words, whole_words, len) = (self.words(), self.whole_words, successors.ends[taken - 1] as usize);
        let endings = room(endings, len + 1);
        endings.fill(0);
        successors.ends[..taken].iter().for_each(|&end| endings[end as usize] += 1);
        let (mut parent, lists) = (0, u64::MAX << self.list.offset);
        let (packed, changed, mut count) = (&mut out.states[out.len * words..][..len * words], room(changed, len), 0);
        unrolled!(whole_words, [3, 4, 5, 6], {
            for (position, (new, &ending)) in
                successors.states.chunks_exact(whole_words).zip(&endings[..len]).enumerate()
            {
                parent += ending as usize;
                let (old, run, mut difference) = (nth(whole, whole_words, parent), &self.run[..whole_words], 0);
                for word in 0..whole_words {
                    difference |= (old[word] ^ new[word]) & run[word];
                }
                changed[count] = position;
                count += usize::from(difference != 0);
                packed[position * words + words - 1] = states[parent * words + words - 1];
                packed[position * words] = states[parent * words] & lists | self.rest(new);
            }
        });
        for &position in &changed[..count] {
            self.pack(nth(&successors.states, whole_words, position), &mut packed[position * words..][..words])?;
        }
        if self.shape.uniform_cost().is_none() {
            out.costs[out.len..][..len].copy_from_slice(&successors.costs[..len]);
        }
        out.len += len;
        Ok(())
    }
}

/// The first two words as one number. A missing second word counts as zero.
#[inline(always)]
fn read(words: &[u64]) -> u128 {
    u128::from(words[0]) | u128::from(words.get(1).copied().unwrap_or(0)) << 64
}

impl Space for Packed<'_, dyn Space + '_> {
    fn shape(&self) -> &Shape {
        &self.packing.shape
    }

    fn expand(&self, states: &[u64], out: &mut Successors) -> Result<usize> {
        let (words, most) = (self.words(), out.states.len() / self.words());
        let count = (states.len() / words).min(out.ends.len());
        BUFFERS.with_borrow_mut(|buffers| {
            room(&mut buffers.successors.states, most * self.packing.whole_words);
            room(&mut buffers.successors.costs, most);
            room(&mut buffers.successors.ends, PART);
            let (mut done, mut expected) = (0, 0);
            while done < count && out.len + expected <= most && !out.failed {
                let part = &states[done * words..count.min(done + PART) * words];
                self.packing.unpack(part, &mut buffers.whole);
                (buffers.successors.len, buffers.successors.failed) = (0, false);
                let expanded = self.inner.expand(&buffers.whole, &mut buffers.successors)?;
                let ends = &buffers.successors.ends[..expanded];
                let taken = ends.partition_point(|&end| out.len + end as usize <= most);
                if taken == 0 {
                    break;
                }
                out.ends[done..].iter_mut().zip(&ends[..taken]).for_each(|(to, end)| *to = out.len as u32 + end);
                vectorised!(|_| self.packing.append(part, taken, buffers, out))?;
                out.failed = buffers.successors.failed && taken == expanded;
                (done, expected) = (done + taken, buffers.successors.len + buffers.successors.len / 4);
            }
            Ok(done)
        })
    }

    fn find_goal(&self, states: &[u64]) -> Result<Option<usize>> {
        BUFFERS.with_borrow_mut(|Buffers { whole, .. }| {
            for (number, part) in states.chunks(PART * self.words()).enumerate() {
                self.packing.unpack(part, whole);
                if let Some(position) = self.inner.find_goal(whole)? {
                    return Ok(Some(number * PART + position));
                }
            }
            Ok(None)
        })
    }
}

impl Heuristic for Packed<'_, dyn Heuristic + '_> {
    fn raise(&self, states: &[u64], _: usize, bounds: &mut [u32]) {
        BUFFERS.with_borrow_mut(|Buffers { whole, .. }| {
            self.packing.unpack(states, whole);
            self.inner.raise(whole, self.packing.whole_words, bounds);
        });
    }
}
