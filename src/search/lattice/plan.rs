//! Arranges edges as operations on the words of a tile.
//!
//! A tile has a word for each plane, in vectors of `lanes` words. A *layer* reads one vector's worth of neighbouring
//! words, and masks and rotates each. A *target* ORs together the layers that land in the same vector of the same
//! tile. A *pass* has the targets of all the edges that take equally long.

use super::Test;
use super::rules::{Edge, Time};
use super::tiling::{Piece, Tiling};

pub const MOST_LANES: usize = 8;

pub struct Plan {
    pub lanes: usize,
    /// For each tile.
    pub vectors: usize,
    /// Each plane's word within a tile.
    pub words: Vec<usize>,
    pub passes: Vec<Pass>,
    /// The tests behind each mask that targets name.
    pub masks: Vec<Vec<Test>>,
    /// How many ranks targets note.
    pub ranks: usize,
}

pub struct Pass {
    pub time: Time,
    pub targets: Vec<Target>,
    /// A measure of the work on one tile.
    pub weight: u64,
}

pub struct Target {
    pub reach: isize,
    pub vector: usize,
    pub mask: Option<usize>,
    pub rank: Option<usize>,
    pub layers: Vec<Layer>,
}

#[repr(C, align(64))]
pub struct Layer {
    pub cells: [u64; MOST_LANES],
    pub rotations: [u64; MOST_LANES],
    /// The first word read, counted from `lanes - 1` words before the tile's own.
    pub source: usize,
}

impl Plan {
    pub fn new(planes: usize, edges: &[Edge], tiling: &Tiling) -> Self {
        let lanes = match planes {
            1 => 1,
            2..=4 => 4,
            _ => MOST_LANES,
        };
        let (vectors, words) = (planes.div_ceil(lanes), arrange(planes, edges));
        let ranks = edges.iter().filter_map(|edge| edge.rank).max().map_or(0, |rank| rank + 1);
        let mut plan = Self { lanes, vectors, words, passes: vec![], masks: vec![], ranks };
        for edge in edges {
            let mask = (!edge.tests.is_empty())
                .then(|| position_or_push(&mut plan.masks, |tests| *tests == edge.tests, || edge.tests.clone()));
            for piece in tiling.pieces(edge.shift) {
                plan.add(edge, mask, &piece);
            }
        }
        for pass in &mut plan.passes {
            pass.weight = pass.targets.iter().map(|target| 2 + target.layers.len() as u64).sum();
        }
        plan
    }

    /// Words for each tile.
    pub fn width(&self) -> usize {
        self.lanes * self.vectors
    }

    fn add(&mut self, edge: &Edge, mask: Option<usize>, piece: &Piece) {
        let (time, rank, reach) = (edge.time, edge.rank, piece.reach);
        let (vector, lane) = (self.words[edge.to] / self.lanes, self.words[edge.to] % self.lanes);
        let source = self.words[edge.from] + self.lanes - 1 - lane;
        let pass =
            position_or_push(&mut self.passes, |pass| pass.time == time, || Pass { time, targets: vec![], weight: 0 });
        let targets = &mut self.passes[pass].targets;
        let target = position_or_push(
            targets,
            |target| (target.reach, target.vector, target.mask, target.rank) == (reach, vector, mask, rank),
            || Target { reach, vector, mask, rank, layers: vec![] },
        );
        let layers = &mut targets[target].layers;
        let layer = position_or_push(
            layers,
            |layer| layer.source == source && layer.cells[lane] == 0,
            || Layer { cells: [0; MOST_LANES], rotations: [0; MOST_LANES], source },
        );
        layers[layer].cells[lane] = piece.cells;
        layers[layer].rotations[lane] = piece.rotation.into();
    }
}

/// Puts planes that move alike side by side, so that they share layers.
fn arrange(planes: usize, edges: &[Edge]) -> Vec<usize> {
    let mut shifts = vec![vec![]; planes];
    for edge in edges.iter().filter(|edge| edge.shift != (0, 0)) {
        shifts[edge.from].push(edge.shift);
    }
    let mut order: Vec<usize> = (0..planes).collect();
    order.sort_by_key(|&plane| &shifts[plane]);
    let mut words = vec![0; planes];
    for (word, plane) in order.into_iter().enumerate() {
        words[plane] = word;
    }
    words
}

fn position_or_push<T>(items: &mut Vec<T>, wanted: impl Fn(&T) -> bool, make: impl FnOnce() -> T) -> usize {
    items.iter().position(wanted).unwrap_or_else(|| {
        items.push(make());
        items.len() - 1
    })
}
