//! Turns steps into nodes, and each node into a straight list of hops.
//!
//! Planes that are entered by the same steps are always reached together, except as starts. So they are one node,
//! which has the steps of them all. A test is a toll too, and a prohibitive one where it fails.

use std::collections::{BTreeMap, BTreeSet};

use super::DEAREST_TOLL;
use super::board::{Layer, Layout};
use crate::search::lattice::engine::position_or_push;
use crate::search::lattice::{Lattice, Offset, Site, Step, Test};

/// More than any cost that the board can hold.
const PROHIBITIVE: u32 = 1 << 16;
/// So many prohibitive tolls can't overflow a total.
const MOST_TERMS: usize = 1 << 15;
/// Each takes two bytes in every cell.
const MOST_LAYERS: usize = 6;

/// Adds a toll to a running total, and may offer the total to a state. Places count from the stack's first slot, and wrap.
#[derive(Clone, Copy)]
pub(super) struct Hop {
    /// Whether it begins a new total.
    pub is_first: bool,
    pub toll: u32,
    pub factor: u32,
    /// The state, and a cost that is added to this offer alone.
    pub offer: Option<(u32, u32)>,
}

pub(super) struct Plan {
    pub layout: Layout,
    /// For each plane that a step may enter.
    pub node_of: Vec<Option<usize>>,
    /// For each slot of a stack.
    pub hops: Vec<Vec<Hop>>,
    /// For the plane of each start, and its row in a band.
    pub first_hops: BTreeMap<(usize, usize), Vec<Hop>>,
    pub dearest: u64,
}

/// A layer, where it is read, and its factor.
type Term = (usize, Offset, u32);

/// A step without its planes.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Leg {
    terms: BTreeSet<Term>,
    shift: Offset,
    cost: u32,
}

impl Plan {
    /// None if a step may be too dear, or the board too large.
    pub(super) fn new(lattice: &Lattice, exits: &[Vec<usize>], floor: &[Test], starts: &[Site]) -> Option<Self> {
        let first_planes: BTreeSet<usize> = starts.iter().map(|start| start.plane).collect();
        let (mut planes, mut legs, mut layers) = (Vec::from_iter(first_planes), vec![], vec![]);
        let (mut entrances, mut dearest) = (vec![BTreeSet::new(); lattice.planes], 0);
        while let Some(&from) = planes.get(legs.len()) {
            let mut leaving = vec![];
            for step in exits[from].iter().map(|&position| &lattice.steps[position]) {
                dearest = dearest.max(step.dearest().filter(|&cost| cost <= DEAREST_TOLL)?);
                let leg = Leg::new(step, floor, &mut layers);
                (leg.terms.len() <= MOST_TERMS).then_some(())?;
                position_or_push(&mut planes, |&plane| plane == step.to, || step.to);
                entrances[step.to].insert((from, leg.clone()));
                leaving.push((leg, step.to));
            }
            legs.push((from, leaving));
        }
        let mut nodes = vec![];
        let mut node = |steps_in| position_or_push(&mut nodes, |known| *known == steps_in, || steps_in);
        let node_of: Vec<_> = entrances.iter().map(|steps_in| (!steps_in.is_empty()).then(|| node(steps_in))).collect();

        let all = legs.iter().flat_map(|(_, leaving)| leaving);
        let offsets = all.flat_map(|(leg, _)| leg.terms.iter().map(|term| term.1).chain([leg.shift]));
        (layers.len() <= MOST_LAYERS).then_some(())?;
        let layout = Layout::new(lattice, nodes.len().max(1), layers, offsets)?;
        let hops = |row: usize, is_member: &dyn Fn(usize) -> bool| {
            let leaving = legs.iter().filter(|(from, _)| is_member(*from)).flat_map(|(_, leaving)| leaving);
            chain(leaving.filter_map(|(leg, to)| Some((leg, node_of[*to]?))).collect(), &layout, row)
        };
        let firsts: BTreeSet<_> = starts.iter().map(|start| (start.plane, start.row % layout.band)).collect();
        let first_hops =
            firsts.into_iter().map(|(first, row)| ((first, row), hops(row, &|plane| plane == first))).collect();
        let of_slot = |slot: usize| hops(slot / layout.depth, &|plane| node_of[plane] == Some(slot % layout.depth));
        let hops = (0..layout.stack()).map(of_slot).collect();
        Some(Self { layout, node_of, hops, first_hops, dearest })
    }

    /// The slot that holds a state's cost, unless no step enters its plane.
    #[inline]
    pub(super) fn slot(&self, site: Site) -> Option<usize> {
        self.node_of[site.plane].map(|node| self.layout.cell(site.row, site.column) + node)
    }
}

impl Leg {
    fn new(step: &Step, floor: &[Test], layers: &mut Vec<Layer>) -> Self {
        let tolls = step.tolls.iter().filter(|toll| toll.terrain.most() > 0);
        let tolls = tolls.map(|toll| (Layer::Tolls(toll.terrain.clone()), toll.offset, toll.factor as u32));
        let tests = step.tests_beyond(floor);
        let tests = tests.map(|test| (Layer::Failures(test.seen_from(test.offset)), test.offset, PROHIBITIVE));
        let mut factors = BTreeMap::new();
        for (layer, offset, factor) in tolls.chain(tests) {
            let layer = position_or_push(layers, |known| known.is(&layer), || layer.clone());
            let sum = factors.entry((layer, offset)).or_default();
            *sum = PROHIBITIVE.min(*sum + factor);
        }
        let terms = factors.into_iter().map(|((layer, offset), factor)| (layer, offset, factor)).collect();
        Self { terms, shift: step.shift, cost: step.cost as u32 }
    }
}

/// Orders legs, each with the node that it enters, so that one whose terms include another's goes on from its total.
fn chain(legs: BTreeSet<(&Leg, usize)>, layout: &Layout, row: usize) -> Vec<Hop> {
    let mut legs = Vec::from_iter(legs);
    legs.sort_by_key(|(leg, _)| leg.terms.len());
    let (none, mut runs) = (BTreeSet::new(), Vec::<(&BTreeSet<Term>, Vec<Hop>)>::new());
    for (leg, node) in legs {
        let run = position_or_push(&mut runs, |(paid, _)| paid.is_subset(&leg.terms), || (&none, vec![]));
        let (paid, hops) = &mut runs[run];
        let unpaid = leg.terms.difference(paid);
        let mut tolls: Vec<_> =
            unpaid.map(|&(layer, at, factor)| (layout.slot(row, at, layout.nodes + layer), factor)).collect();
        if tolls.is_empty() {
            tolls.push((0, 0));
        }
        for (nth, &(toll, factor)) in (1..).zip(&tolls) {
            let offer = (nth == tolls.len()).then(|| (layout.slot(row, leg.shift, node), leg.cost));
            hops.push(Hop { is_first: hops.is_empty(), toll, factor, offer });
        }
        *paid = &leg.terms;
    }
    runs.into_iter().flat_map(|(_, hops)| hops).collect()
}
