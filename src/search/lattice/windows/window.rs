//! Runs the levels of one window: a BFS on 64 by 64 cells, held as bits.

use super::frontier::Frontier;
use super::geometry::{CORE, Frame, HALO, SIDE};
use super::plan::{ShiftedFrame, WindowPlan};

/// Roughly the machine instructions that it takes to move a frame.
pub(super) const FRAME_WORK: u64 = 32;

/// The last few frontiers of a window: a ring of levels, each with a frame for each plane.
pub(super) struct Window {
    ring: Vec<Padded>,
    planes: usize,
    /// The first frame of the newest level.
    newest: usize,
}

/// A frame with empty rows above and below, for shifted reads to meet.
#[repr(C, align(64))]
struct Padded {
    rows: [u64; SIDE + 2 * HALO],
    /// A frame that is not live counts as empty, whatever its rows hold.
    live: bool,
    plane: usize,
}

impl Window {
    pub(super) fn new(plan: &WindowPlan) -> Self {
        let empty = |nth| Padded { rows: [0; SIDE + 2 * HALO], live: false, plane: nth % plan.planes };
        Self { ring: (0..plan.groups.len()).map(empty).collect(), planes: plan.planes, newest: 0 }
    }

    /// Starts from the frames that were carried over, oldest first, and marks them as seen.
    #[inline(always)]
    pub(super) fn load(&mut self, frontiers: &[Frontier], block: usize, record: &mut [u64]) {
        self.newest = self.ring.len() - 2 * self.planes;
        self.ring.iter_mut().for_each(|padded| padded.live = false);
        let unseen = record.as_chunks_mut().0;
        for frontier in frontiers {
            for (padded, frame) in self.ring.iter_mut().zip(frontier.frames(block)) {
                let Some(&Frame(mut frame)) = frame else { continue };
                let rows = padded.rows[HALO..].first_chunk_mut().expect("a frame lies between its empty rows");
                if std::mem::replace(&mut padded.live, true) {
                    combine(&mut frame, rows, |frame, row| frame | row);
                }
                *rows = frame;
                combine(&mut unseen[padded.plane], &frame, |unseen, frame| unseen & !frame);
            }
        }
    }

    /// The nth of the frames that would be carried over now, unless it is empty.
    #[inline(always)]
    pub(super) fn carried(&self, nth: usize) -> Option<&[u64; SIDE]> {
        self.frame(wrap(wrap(self.newest + self.planes, self.ring.len()) + self.planes + nth, self.ring.len()))
    }

    #[inline(always)]
    pub(super) fn newest(&self, plane: usize) -> Option<&[u64; SIDE]> {
        self.frame(self.newest + plane)
    }

    #[inline(always)]
    fn frame(&self, nth: usize) -> Option<&[u64; SIDE]> {
        self.ring[nth].rows[HALO..].first_chunk().filter(|_| self.ring[nth].live)
    }

    /// Finds the next level. Gives the work that it took.
    #[inline(always)]
    pub(super) fn advance(&mut self, plan: &WindowPlan, record: &mut [u64]) -> u64 {
        let (frames, notes) = record.split_at_mut(plan.notes_offset());
        let (unseen, masks) = frames.as_chunks_mut::<SIDE>().0.split_at_mut(plan.planes);
        let (ring, notes) = (&mut self.ring[..], notes.as_chunks_mut::<CORE>().0);
        let newest = wrap(self.newest + plan.planes, ring.len());
        let mut work = 0;
        for (plane, (groups, unseen)) in plan.groups[newest..].iter().zip(unseen).enumerate() {
            let (mut arrived, mut unnoted, work_before) = ([0; SIDE], [0; SIDE], work);
            for group in groups {
                let mut moved = [0; SIDE];
                for source in &group.sources {
                    if ring[source.frame].live {
                        source.carry(&ring[source.frame], &mut moved);
                        work += FRAME_WORK;
                    }
                }
                if let Some(mask) = group.mask {
                    combine(&mut moved, &masks[mask], |moved, mask| moved & mask);
                }
                combine(&mut arrived, &moved, |arrived, moved| arrived | moved);
                let Some(rank) = group.rank else { continue };
                combine(&mut unnoted, &moved, |unnoted, moved| unnoted | moved);
                if group.is_last {
                    let notes = &mut notes[plane * plan.ranks + rank];
                    let mut updated = *notes;
                    for row in 0..CORE {
                        updated[row] |= unnoted[HALO + row] & unseen[HALO + row];
                    }
                    (*notes, unnoted) = (updated, [0; SIDE]);
                }
            }
            let padded = &mut ring[newest + plane];
            padded.live = work > work_before && {
                combine(&mut arrived, unseen, |arrived, unseen| arrived & unseen);
                combine(unseen, &arrived, |unseen, arrived| unseen ^ arrived);
                padded.rows[HALO..HALO + SIDE].copy_from_slice(&arrived);
                arrived.iter().fold(0, |any, row| any | row) != 0
            };
            work += FRAME_WORK;
        }
        self.newest = newest;
        work
    }
}

impl ShiftedFrame {
    #[inline(always)]
    fn carry(&self, from: &Padded, moved: &mut [u64; SIDE]) {
        let rows = from.rows[self.row.min(2 * HALO)..].first_chunk().expect("a frame has empty rows below it");
        match self.right {
            0 => combine(moved, rows, |moved, row| moved | row),
            right @ 1.. => combine(moved, rows, |moved, row| moved | row << right),
            right => combine(moved, rows, |moved, row| moved | row >> -right),
        }
    }
}

#[inline(always)]
fn combine(into: &mut [u64; SIDE], other: &[u64; SIDE], operation: impl Fn(u64, u64) -> u64) {
    for row in 0..SIDE {
        into[row] = operation(into[row], other[row]);
    }
}

/// A cheap remainder, for a position less than twice the length.
#[inline(always)]
fn wrap(position: usize, length: usize) -> usize {
    if position < length { position } else { position - length }
}
