//! The inner loop, which runs whole levels until the queue's buffer is full.

use std::ops::Range;

use multiversion::multiversion;

use super::trail::Trail;

/// The moves, as additions to a state's number.
pub struct Steps {
    /// `width` for each plane. Those that fill a plane up stay where they are, and so find nothing.
    pub deltas: Vec<u32>,
    pub width: usize,
    pub plane_bits: u32,
    /// For each step, the first word of its mask. Empty if no step has a mask.
    pub guards: Vec<usize>,
    /// A bit for each cell: first all set, then each of the rules' masks.
    pub masks: Vec<u64>,
}

/// A bit for each state from `first` on.
#[derive(Default)]
pub struct Goals {
    pub first: u32,
    pub bits: Vec<u64>,
}

pub struct Batch<'a> {
    pub goals: &'a Goals,
    pub trail: Option<&'a mut Trail>,
    /// The next level's place in the buffer.
    pub level: Range<usize>,
    /// A level is begun only if its successors surely end here or before. The first always is.
    pub limit: usize,
    /// How many levels were run, and how many of them differed in size from the next.
    pub levels: u64,
    pub changes: u64,
}

/// Gives the goal's place in the buffer, if it comes to one; `level` then ends where the queue does.
///
/// Branches are faster than doing every step's work regardless, but only if they can be predicted.
pub fn run(steps: &Steps, unseen: &mut [u64], queue: &mut [u32], batch: &mut Batch, branch: bool) -> Option<usize> {
    let plain = steps.guards.is_empty();
    let run = match (steps.width, steps.plane_bits, branch) {
        (4, 0, false) if plain => levels::<4, true, false>,
        (4, 0, true) if plain => levels::<4, true, true>,
        (3, _, false) if plain => levels::<3, false, false>,
        (3, _, true) if plain => levels::<3, false, true>,
        (_, _, false) => levels::<0, false, false>,
        (_, _, true) => levels::<0, false, true>,
    };
    run(steps, unseen, queue, batch)
}

/// Unless it is 0, `WIDTH` is the steps' width and promises that they have no masks. `FLAT` promises one plane.
#[multiversion(targets("x86_64+bmi1+bmi2"))]
fn levels<const WIDTH: usize, const FLAT: bool, const BRANCH: bool>(
    steps: &Steps,
    unseen: &mut [u64],
    queue: &mut [u32],
    batch: &mut Batch,
) -> Option<usize> {
    let width = if WIDTH == 0 { steps.width } else { WIDTH };
    let planes = if FLAT { 0 } else { !(u32::MAX << steps.plane_bits) };
    let (deltas, goals, first_goal) = (&steps.deltas[..], &batch.goals.bits[..], batch.goals.first);
    let (mut head, mut end, mut tail) = (batch.level.start, batch.level.end, batch.level.end);
    let (mut size, mut levels, mut changes) = (end - head, 0, 0);
    let mut pen = batch.trail.as_deref_mut().map(|trail| trail.pen(width));
    let goal = loop {
        let state = queue[head];
        let place = state.wrapping_sub(first_goal);
        if goals.get(place as usize / 64).is_some_and(|word| word >> (place % 64) & 1 == 1) {
            break Some(head);
        }
        let (first, mut found) = ((state & planes) as usize * width, 0);
        for (rank, delta) in deltas[first..first + width].iter().enumerate() {
            let next = state.wrapping_add(*delta);
            if WIDTH == 0 && !steps.allows(first + rank, next) {
                continue;
            }
            let word = &mut unseen[next as usize / 64];
            let fresh = *word >> (next % 64) & 1;
            if !BRANCH || fresh == 1 {
                *word &= !(1 << (next % 64));
                queue[tail] = next;
                tail += fresh as usize;
                found |= fresh << rank;
            }
        }
        if let Some(pen) = &mut pen {
            pen.write(found);
        }
        head += 1;
        if head == end {
            (levels, changes) = (levels + 1, changes + u64::from(tail - end != size));
            (size, end) = (tail - end, tail);
            if size == 0 || tail + size * width > batch.limit {
                break None;
            }
        }
    };
    drop(pen);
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
