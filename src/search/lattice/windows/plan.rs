//! Compiles a lattice's edges for the window engine, into operations on the frames of a window.

use super::geometry::{CORE, HALO, SIDE};
use crate::search::find_or_push;
use crate::search::lattice::rules::{Direction, Rules};

/// The most levels that one edge may take. A window carries this many earlier frontiers around.
const DEEPEST: u64 = 16;

pub(super) struct WindowPlan {
    /// What a level costs.
    pub unit: u64,
    /// The most levels that an edge takes.
    pub depth: usize,
    /// The levels that a window can run before cells beyond its halo could matter to its core.
    pub epoch: usize,
    /// The edges that lead into each frame of a window's ring, which has a frame for each plane of `depth + 1` levels.
    pub groups: Vec<Vec<Group>>,
    pub planes: usize,
    pub masks: usize,
    pub ranks: usize,
}

/// Edges that differ only in where they come from.
pub(super) struct Group {
    pub mask: Option<usize>,
    pub rank: Option<usize>,
    /// Whether this is the last of a run of groups that have the same rank.
    pub is_last: bool,
    pub sources: Vec<ShiftedFrame>,
}

pub(super) struct ShiftedFrame {
    pub frame: usize,
    /// The first row read, counted from `HALO` rows above the frame.
    pub row: usize,
    pub right: i32,
}

impl WindowPlan {
    /// Gives None unless edges are short, and cost small positive multiples of one unit.
    pub(super) fn new(rules: &Rules) -> Option<Self> {
        let costs = rules.edges.iter().map(|edge| edge.cost);
        let (cheapest, max_cost) = (costs.clone().min().filter(|&cost| cost > 0)?, costs.clone().max()?);
        let unit = (1..=DEEPEST).map(|parts| cheapest / parts).find(|&u| u > 0 && costs.clone().all(|c| c % u == 0))?;
        let lengths = rules.edges.iter().map(|edge| edge.shift.0.unsigned_abs().max(edge.shift.1.unsigned_abs()));
        let epoch = HALO / lengths.max()?.max(1) as usize;
        // A backward search must find the fewest moves too, so there each level must be one move.
        let deepest = if rules.direction == Direction::Backward { 1 } else { DEEPEST };
        if epoch == 0 || max_cost / unit > deepest {
            return None;
        }
        let depth = (max_cost / unit) as usize;
        let mut groups: Vec<Vec<Group>> = (0..(depth + 1) * rules.planes).map(|_| vec![]).collect();
        for (level, groups) in groups.chunks_mut(rules.planes).enumerate() {
            for edge in &rules.edges {
                let (groups, mask, rank) = (&mut groups[edge.to], edge.mask, edge.rank);
                let same = |group: &Group| (group.mask, group.rank) == (mask, rank);
                let group = find_or_push(groups, same, || Group { mask, rank, is_last: false, sources: vec![] });
                let earlier = (level + depth + 1 - (edge.cost / unit) as usize) % (depth + 1);
                let (frame, row) = (earlier * rules.planes + edge.from, (HALO as i32 - edge.shift.0) as usize);
                groups[group].sources.push(ShiftedFrame { frame, row, right: edge.shift.1 });
            }
        }
        for groups in groups.iter_mut().flat_map(|groups| groups.chunk_by_mut(|a, b| a.rank == b.rank)) {
            groups[groups.len() - 1].is_last = true;
        }
        let (planes, masks, ranks) = (rules.planes, rules.masks.len(), rules.ranks);
        Some(Self { unit, depth, epoch, groups, planes, masks, ranks })
    }

    /// How many frames of a window pass from one epoch to the next.
    pub(super) fn carried(&self) -> usize {
        self.depth * self.planes
    }

    /// Where the notes begin in a block's record, after a frame of unseen states for each plane and one for each mask.
    pub(super) fn notes_offset(&self) -> usize {
        (self.planes + self.masks) * SIDE
    }

    /// The words of a block's record. Notes are kept for the core's rows alone.
    pub(super) fn record(&self) -> usize {
        self.notes_offset() + self.planes * self.ranks * CORE
    }
}
