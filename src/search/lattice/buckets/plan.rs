//! Compiles a lattice for the bucket engine: planes become nodes, and each node's steps a straight list of `RelaxOp`s.
//!
//! Planes that are entered by the same steps are always reached together, except as starts. So they are one node, which
//! has the steps of them all. A test counts as a cell cost, which is prohibitive where the test fails.

use std::collections::{BTreeMap, BTreeSet};

use super::MAX_BUCKET_STEP;
use super::layout::{CostLayer, SlotLayout};
use crate::search::find_or_push;
use crate::search::lattice::{Lattice, LatticeStep, Offset, Site, Test};

/// More than any cost that the table can hold.
const PROHIBITIVE: u32 = 1 << 16;
/// The most terms in a step's cost, so that their total can't overflow even if all are prohibitive.
const MOST_TERMS: usize = 1 << 15;
/// The most cost layers. Each takes two bytes in every cell.
const MOST_LAYERS: usize = 6;

/// Adds `factor` times the slot `cell_cost` to a running total, and may then relax a state with that total. Slots count
/// from the stack's first, and wrap.
#[derive(Clone, Copy)]
pub(super) struct RelaxOp {
    /// Whether this op begins a new total.
    pub is_first: bool,
    pub cell_cost: u32,
    pub factor: u32,
    /// The slot of the state to relax, and a cost that is added for that state alone.
    pub offer: Option<(u32, u32)>,
}

pub(super) struct BucketPlan {
    pub layout: SlotLayout,
    /// The node of each plane that some step enters.
    pub node_of: Vec<Option<usize>>,
    /// The ops that expand a state, for each slot of a stack.
    pub ops: Vec<Vec<RelaxOp>>,
    /// The ops that expand a start, by its plane and its row in a band.
    pub first_ops: BTreeMap<(usize, usize), Vec<RelaxOp>>,
    pub max_cost: u64,
}

/// One term of a step's cost: a cost layer, the offset at which it is read, and a factor.
type Term = (usize, Offset, u32);

/// A step without its planes.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct BareStep {
    terms: BTreeSet<Term>,
    shift: Offset,
    cost: u32,
}

impl BucketPlan {
    /// Gives None if a step may cost too much, or the table too large.
    pub(super) fn new(lattice: &Lattice, exits: &[Vec<usize>], floor: &[Test], starts: &[Site]) -> Option<Self> {
        let first_planes: BTreeSet<usize> = starts.iter().map(|start| start.plane).collect();
        let (mut planes, mut bare_steps, mut layers) = (Vec::from_iter(first_planes), vec![], vec![]);
        let (mut entrances, mut max_cost) = (vec![BTreeSet::new(); lattice.planes], 0);
        while let Some(&from) = planes.get(bare_steps.len()) {
            let mut leaving = vec![];
            for step in exits[from].iter().map(|&position| &lattice.steps[position]) {
                max_cost = max_cost.max(step.max_cost().filter(|&cost| cost <= MAX_BUCKET_STEP)?);
                let bare = BareStep::new(step, floor, &mut layers);
                (bare.terms.len() <= MOST_TERMS).then_some(())?;
                find_or_push(&mut planes, |&plane| plane == step.to, || step.to);
                entrances[step.to].insert((from, bare.clone()));
                leaving.push((bare, step.to));
            }
            bare_steps.push((from, leaving));
        }
        let mut nodes = vec![];
        let mut node = |steps_in| find_or_push(&mut nodes, |known| *known == steps_in, || steps_in);
        let node_of: Vec<_> = entrances.iter().map(|steps_in| (!steps_in.is_empty()).then(|| node(steps_in))).collect();

        let all = bare_steps.iter().flat_map(|(_, leaving)| leaving);
        let offsets = all.flat_map(|(bare, _)| bare.terms.iter().map(|term| term.1).chain([bare.shift]));
        (layers.len() <= MOST_LAYERS).then_some(())?;
        let layout = SlotLayout::new(lattice, nodes.len().max(1), layers, offsets)?;
        let ops = |row: usize, is_member: &dyn Fn(usize) -> bool| {
            let leaving = bare_steps.iter().filter(|(from, _)| is_member(*from)).flat_map(|(_, leaving)| leaving);
            chain(leaving.filter_map(|(bare, to)| Some((bare, node_of[*to]?))).collect(), &layout, row)
        };
        let firsts: BTreeSet<_> = starts.iter().map(|start| (start.plane, start.row % layout.band)).collect();
        let first_ops =
            firsts.into_iter().map(|(first, row)| ((first, row), ops(row, &|plane| plane == first))).collect();
        let of_slot = |slot: usize| ops(slot / layout.depth, &|plane| node_of[plane] == Some(slot % layout.depth));
        let ops = (0..layout.stack()).map(of_slot).collect();
        Some(Self { layout, node_of, ops, first_ops, max_cost })
    }

    /// The slot that holds a state's cost, unless no step enters its plane.
    #[inline]
    pub(super) fn slot(&self, site: Site) -> Option<usize> {
        self.node_of[site.plane].map(|node| self.layout.cell(site.row, site.column) + node)
    }
}

impl BareStep {
    fn new(step: &LatticeStep, floor: &[Test], layers: &mut Vec<CostLayer>) -> Self {
        let reads = step.cell_costs.iter().filter(|read| read.terrain.most() > 0);
        let reads = reads.map(|read| (CostLayer::CellCosts(read.terrain.clone()), read.offset, read.factor as u32));
        let tests = step.tests_beyond(floor);
        let tests = tests.map(|test| (CostLayer::Failures(test.seen_from(test.offset)), test.offset, PROHIBITIVE));
        let mut factors = BTreeMap::new();
        for (layer, offset, factor) in reads.chain(tests) {
            let layer = find_or_push(layers, |known| known.is(&layer), || layer.clone());
            let sum = factors.entry((layer, offset)).or_default();
            *sum = PROHIBITIVE.min(*sum + factor);
        }
        let terms = factors.into_iter().map(|((layer, offset), factor)| (layer, offset, factor)).collect();
        Self { terms, shift: step.shift, cost: step.cost as u32 }
    }
}

/// Turns steps, each with the node that it enters, into ops. A step whose terms include another's goes on from that
/// one's total, so that the shared terms are read once.
fn chain(bare_steps: BTreeSet<(&BareStep, usize)>, layout: &SlotLayout, row: usize) -> Vec<RelaxOp> {
    let mut bare_steps = Vec::from_iter(bare_steps);
    bare_steps.sort_by_key(|(bare, _)| bare.terms.len());
    let (none, mut runs) = (BTreeSet::new(), Vec::<(&BTreeSet<Term>, Vec<RelaxOp>)>::new());
    for (bare, node) in bare_steps {
        let run = find_or_push(&mut runs, |(paid, _)| paid.is_subset(&bare.terms), || (&none, vec![]));
        let (paid, ops) = &mut runs[run];
        let unpaid = bare.terms.difference(paid);
        let mut cell_costs: Vec<_> =
            unpaid.map(|&(layer, at, factor)| (layout.slot(row, at, layout.nodes + layer), factor)).collect();
        if cell_costs.is_empty() {
            cell_costs.push((0, 0));
        }
        for (nth, &(cell_cost, factor)) in (1..).zip(&cell_costs) {
            let offer = (nth == cell_costs.len()).then(|| (layout.slot(row, bare.shift, node), bare.cost));
            ops.push(RelaxOp { is_first: ops.is_empty(), cell_cost, factor, offer });
        }
        *paid = &bare.terms;
    }
    runs.into_iter().flat_map(|(_, ops)| ops).collect()
}
