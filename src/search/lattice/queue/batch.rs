//! The queue engine's inner loop, which runs whole levels until the queue's buffer is full.
#![allow(unsafe_code)]

use std::ops::Range;

use multiversion::multiversion;

use super::parents::ParentBits;
use crate::limits::Budget;
use crate::problem::Result;
use crate::search::pages::Pages;

/// The moves, as additions to a state's number, and the states that they have not reached. The kernel's unchecked
/// accesses rest on what `new` and `refill` assert.
pub(super) struct Steps {
    /// What each step adds to a state: `width` entries for each setting of the plane's bits. A plane with fewer steps
    /// is padded with zeros, which find no new state.
    deltas: Vec<u32>,
    width: usize,
    plane_bits: u32,
    /// The words at each end of the bitmap that are always clear. No step goes further.
    margin: usize,
    /// For each step, the first word of its mask. Empty if no step has a mask.
    guards: Vec<usize>,
    /// Bitmaps of the cells, one after another: first one that is all set, then each of the rules' masks.
    masks: Vec<u64>,
    unseen: Pages<u64>,
}

impl Steps {
    pub(super) fn new(deltas: Vec<u32>, plane_bits: u32, margin: usize, guards: Vec<usize>, masks: Vec<u64>) -> Self {
        assert!(deltas.iter().all(|&delta| (delta as i32).unsigned_abs() as usize <= 64 * margin));
        Self { width: deltas.len() >> plane_bits, deltas, plane_bits, margin, guards, masks, unseen: Pages::default() }
    }

    pub(super) fn width(&self) -> usize {
        self.width
    }

    pub(super) fn bytes(&self) -> usize {
        self.unseen.bytes() + size_of_val(&self.masks[..])
    }

    /// Has `fill` write the bitmap of unseen states, of this many words. `fill` must leave the margins clear.
    pub(super) fn refill(&mut self, words: usize, budget: &Budget, fill: impl FnOnce(&mut [u64])) -> Result<()> {
        let mut unseen = std::mem::take(&mut self.unseen);
        if unseen.len() != words {
            unseen.reset(words, false, budget)?;
        }
        fill(&mut unseen);
        let margins = unseen[..self.margin].iter().chain(&unseen[words - self.margin..]);
        assert!(margins.fold(0, |bits, word| bits | word) == 0 && u32::try_from(64 * words).is_ok());
        self.unseen = unseen;
        Ok(())
    }

    /// Marks a state as seen, and says whether it was new.
    pub(super) fn see(&mut self, state: u32) -> bool {
        let (word, bit) = (&mut self.unseen[state as usize / 64], 1 << (state % 64));
        std::mem::replace(word, *word & !bit) & bit != 0
    }
}

/// A bit for each state from `first` on, which is set for goals.
#[derive(Default)]
pub(super) struct Goals {
    pub first: u32,
    pub bits: Vec<u64>,
}

pub(super) struct Batch<'a> {
    pub goals: &'a Goals,
    pub parents: Option<&'a mut ParentBits>,
    /// The next level's place in the buffer.
    pub level: Range<usize>,
    /// A level is begun only if its successors surely end at or before this place in the buffer. The first always is.
    pub limit: usize,
    /// How many levels were run, and how many of them differed in size from the next.
    pub levels: u64,
    pub changes: u64,
}

/// Runs levels, and gives a goal's place in the buffer if it meets one; `batch.level` then ends where the queue does.
///
/// With `branch`, the kernel skips the writes for seen states. That is faster only if the branch can be predicted.
pub(super) fn run(steps: &mut Steps, queue: &mut [u32], batch: &mut Batch, branch: bool) -> Option<usize> {
    // Bounds are checked here, once. Only a state whose bit was set joins the queue, and the margins have none.
    let (inner, first_level) =
        (steps.margin..steps.unseen.len().saturating_sub(steps.margin), &queue[batch.level.clone()]);
    assert!(first_level.iter().all(|&state| inner.contains(&(state as usize / 64))) && !first_level.is_empty());
    assert!(batch.limit.max(batch.level.end + first_level.len() * steps.width) < queue.len());
    let run = match (batch.parents.is_some(), branch) {
        (false, false) => kernel::<false, false>(steps),
        (false, true) => kernel::<false, true>(steps),
        (true, false) => kernel::<true, false>(steps),
        (true, true) => kernel::<true, true>(steps),
    };
    let mut unseen = std::mem::take(&mut steps.unseen);
    let goal = run(steps, &mut unseen, queue, batch);
    steps.unseen = unseen;
    goal
}

type Kernel = fn(&Steps, &mut [u64], &mut [u32], &mut Batch) -> Option<usize>;

fn kernel<const TRACED: bool, const BRANCH: bool>(steps: &Steps) -> Kernel {
    match (steps.width, steps.plane_bits) {
        _ if !steps.guards.is_empty() => levels::<0, false, TRACED, BRANCH>,
        (4, 0) => levels::<4, true, TRACED, BRANCH>,
        (3, _) => levels::<3, false, TRACED, BRANCH>,
        (4, _) => levels::<4, false, TRACED, BRANCH>,
        _ => levels::<0, false, TRACED, BRANCH>,
    }
}

/// Unless it is 0, `WIDTH` is the steps' width and promises that they have no masks. `FLAT` promises one plane.
#[multiversion(targets("x86_64+bmi1+bmi2"))]
fn levels<const WIDTH: usize, const FLAT: bool, const TRACED: bool, const BRANCH: bool>(
    steps: &Steps,
    unseen: &mut [u64],
    queue: &mut [u32],
    batch: &mut Batch,
) -> Option<usize> {
    let width = if WIDTH == 0 { steps.width } else { WIDTH };
    let planes = if FLAT { 0 } else { !(u32::MAX << steps.plane_bits) };
    let (deltas, goals) = (&steps.deltas[..], batch.goals);
    let (first_goal, goal_span) = (goals.first, (64 * goals.bits.len()).min(u32::MAX as usize) as u32);
    let (mut head, mut end, mut tail) = (batch.level.start, batch.level.end, batch.level.end);
    let (mut size, mut levels, mut changes) = (end - head, 0, 0);
    let mut writer = batch.parents.as_deref_mut().filter(|_| TRACED).map(|parents| parents.writer(width));
    let goal = 'levels: loop {
        while head < end {
            // SAFETY: `end` is at most `tail`, which stays inside the queue.
            let state = unsafe { *queue.get_unchecked(head) };
            let place = state.wrapping_sub(first_goal);
            if place < goal_span && goals.bits[place as usize / 64] >> (place % 64) & 1 == 1 {
                break 'levels Some(head);
            }
            let (first, mut found) = ((state & planes) as usize * width, 0);
            for rank in 0..width {
                // SAFETY: there are `width` deltas for each setting of the plane's bits.
                let next = state.wrapping_add(unsafe { *deltas.get_unchecked(first + rank) });
                if WIDTH == 0 && !steps.allows(first + rank, next) {
                    continue;
                }
                // SAFETY: the state lies between the margins, and no step is longer than they are.
                let word = unsafe { unseen.get_unchecked_mut(next as usize / 64) };
                let fresh = *word >> (next % 64) & 1;
                if !BRANCH || fresh == 1 {
                    *word &= !(1 << (next % 64));
                    // SAFETY: a level is begun only if the queue has room for `width` successors of each state.
                    unsafe { *queue.get_unchecked_mut(tail) = next };
                    tail += fresh as usize;
                    found |= fresh << rank;
                }
            }
            if TRACED && let Some(writer) = &mut writer {
                writer.write(found);
            }
            head += 1;
        }
        (levels, changes) = (levels + 1, changes + u64::from(tail - end != size));
        (size, end) = (tail - end, tail);
        if size == 0 || tail + size * width > batch.limit {
            break None;
        }
    };
    drop(writer);
    (batch.level, batch.levels, batch.changes) = (head..tail, levels, changes);
    goal
}

impl Steps {
    #[inline(always)]
    fn allows(&self, step: usize, to: u32) -> bool {
        let cell = (to >> self.plane_bits) as usize;
        self.guards.get(step).is_none_or(|mask| self.masks[mask + cell / 64] >> (cell % 64) & 1 == 1)
    }
}
