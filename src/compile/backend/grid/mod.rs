//! Reads a table as a lattice, where its state is a cell and a few small variables.
//!
//! In each plane the small variables are constants, which leaves expressions of the row and the column alone. Guards
//! become masks. A successor that depends on the map, as a door's cost does, becomes a step for each outcome,
//! except that a cost which adds up entries of grids stays whole, as cell costs.

mod axes;
mod cell_graph;
mod cost_terms;
mod masks;
#[cfg(test)]
mod tests;
mod trace;

use smallvec::{SmallVec, smallvec};

use self::axes::Axes;
use self::cell_graph::{Area, CellGraph};
use self::masks::Masks;
use self::trace::{Branch, Tracer, Transition};
use crate::bitmap::Bitmap;
use crate::compile::encoding::Codec;
use crate::compile::ir::{Graph, Node, Statement};
use crate::compile::model::{Goal, GoalTest, Model, Moves};
use crate::compile::stack::with_room;
use crate::eval::Choice;
use crate::limits::Budget;
use crate::problem::Bug;
use crate::search::find_or_push;
use crate::search::lattice::{self, Lattice, LatticeStep, Query, Site, Test};
use crate::value::{Set, Value};

/// Reading a plane's steps takes about as long as searching this many cells.
const CELLS_A_PLANE: usize = 32;
/// Most of the bits of a narrower grid would be margin.
const SHORTEST_SIDE: usize = 8;
/// The most cells that are looked at one by one, to show that a move never fails.
const MOST_CELLS_CHECKED: u64 = 1 << 20;

/// A table's moves as a lattice, and the way between its states and the lattice's.
pub(crate) struct Grid {
    pub lattice: Lattice,
    /// The move that each tag names. None if some move's arguments aren't known.
    pub choices: Option<Vec<Choice>>,
    axes: Axes,
    /// Tests that hold in every cell that can be reached.
    reachable: Vec<Test>,
}

impl Grid {
    /// Reads a model as a lattice, if it is one and large enough. `eager` asks for one however small it is.
    pub(crate) fn of(model: &Model, eager: bool, budget: &Budget) -> Option<Self> {
        let moves = model.moves.as_ref()?;
        let mut candidates = Axes::candidates(&model.encoding).into_iter().filter(|axes| eager || is_large(axes));
        candidates.find_map(|axes| with_room(|| Self::new(&axes, model, moves, budget)))
    }

    fn new(axes: &Axes, model: &Model, moves: &Moves, budget: &Budget) -> Option<Self> {
        let (mut masks, mut steps, mut choices, mut failures) = (Masks::new(budget), vec![], Some(vec![]), vec![]);
        let cells = trace(&moves.graph, axes, &moves.statements, |cells, from, Branch { conditions, transition }| {
            let Some(Transition { plane, shift, cost, cell_costs, choice, arguments }) = transition else {
                failures.push(conditions);
                return Some(());
            };
            let tag = choices.as_mut().and_then(|choices| {
                let choice = moves.choices[choice?].complete(&arguments)?;
                Some(find_or_push(choices, |known| *known == choice, || choice.clone()))
            });
            choices.take_if(|_| tag.is_none());
            let tests = masks.tests(cells, &conditions, cells.room(shift))?;
            steps.push(LatticeStep { from, to: plane, shift, cost, cell_costs, tag: tag.unwrap_or(0), tests });
            Some(())
        })?;
        steps.truncate(steps.len() - usize::from(Bug::MissingGridStep.is_planted()));
        let lattice = Lattice { rows: axes.rows, columns: axes.columns, planes: axes.planes, steps };
        let mut reachable = lattice.floor();
        reachable.extend(domain(model, axes));
        failures.iter().all(|conditions| is_unreached(conditions, &reachable, &cells, &mut masks)).then_some(())?;
        Some(Self { lattice, choices, axes: axes.clone(), reachable })
    }

    /// Puts a case's starts, which are packed, and its goal into `query`. None if the goal can't be put so.
    pub(crate) fn ask<'s>(
        &self,
        goal: &Goal,
        starts: impl Iterator<Item = &'s [u64]>,
        query: &mut Query,
        budget: &Budget,
    ) -> Option<()> {
        query.starts.clear();
        for start in starts {
            query.starts.push(self.axes.site(start)?);
        }
        query.goals.clear();
        match goal {
            Goal::Never => Some(()),
            Goal::Bits(pattern) => self.match_pattern(pattern, &mut query.goals),
            Goal::Compiled(goal) => with_room(|| self.trace_goal(goal, budget, &mut query.goals)),
            Goal::Evaluated(_) => None,
        }
    }

    /// Packs a site into words that are zero.
    pub(crate) fn pack(&self, site: Site, words: &mut [u64]) {
        self.axes.pack(site, words);
    }

    /// Lists the goals that a bit pattern allows. None unless each variable of the position is fixed or free.
    fn match_pattern(&self, pattern: &[(u64, u64)], goals: &mut Vec<lattice::Goal>) -> Option<()> {
        let axes = &self.axes;
        let (mask, value): (SmallVec<[u64; 2]>, SmallVec<[u64; 2]>) = pattern.iter().copied().unzip();
        let matches = |(number, code): (usize, u64)| {
            code & axes.variables[number].read(&mask) == axes.variables[number].read(&value)
        };
        let planes = (0..axes.planes).filter(|&plane| axes.codes(plane).all(matches));
        let mut fixed: SmallVec<[bool; 2]> = smallvec![];
        for variable in axes.position_variables().into_iter().map(|number| axes.variables[number]) {
            let bits = variable.read(&mask).count_ones() as usize;
            fixed.push((bits == 0 || bits == variable.width).then_some(bits > 0)?);
        }
        let (row, column) = axes.cell(&value);
        match fixed[..] {
            _ if row >= axes.rows || column >= axes.columns => {}
            [true] | [true, true] => goals.extend(planes.map(|plane| lattice::Goal::Site(Site { plane, row, column }))),
            [true, false] | [false, true] => {
                let (line, offset) = if fixed[0] {
                    (Bitmap::full(1, axes.columns), (-(row as i32), 0))
                } else {
                    (Bitmap::full(axes.rows, 1), (0, -(column as i32)))
                };
                let tests = vec![Test { mask: line.into(), offset, set: true }];
                goals.push(lattice::Goal::Region { planes: planes.collect(), tests });
            }
            _ => goals.push(lattice::Goal::Region { planes: planes.collect(), tests: vec![] }),
        }
        Some(())
    }

    fn trace_goal(&self, goal: &GoalTest, budget: &Budget, goals: &mut Vec<lattice::Goal>) -> Option<()> {
        let mut masks = Masks::new(budget);
        let visit = |cells: &CellGraph, plane, Branch { conditions, transition }| {
            if transition.is_none() {
                return is_unreached(&conditions, &self.reachable, cells, &mut masks).then_some(());
            }
            let tests = masks.tests(cells, &conditions, cells.room((0, 0)))?;
            match goals.last_mut() {
                Some(lattice::Goal::Region { planes, tests: last }) if *last == tests => planes.push(plane),
                _ => goals.push(lattice::Goal::Region { planes: vec![plane], tests }),
            }
            Some(())
        };
        trace(&goal.graph, &self.axes, &goal.statements, visit).map(drop)
    }
}

fn is_large(axes: &Axes) -> bool {
    axes.rows.min(axes.columns) >= SHORTEST_SIDE && axes.rows * axes.columns >= CELLS_A_PLANE * axes.planes
}

/// Shows `visit` each branch with its plane, as soon as that plane is traced, so that a refusal wastes little.
fn trace<'a>(
    graph: &Graph,
    axes: &'a Axes,
    statements: &[Statement],
    mut visit: impl FnMut(&CellGraph, usize, Branch) -> Option<()>,
) -> Option<CellGraph<'a>> {
    let mut cells = CellGraph::new(graph.clone(), axes);
    let mut tracer = Tracer::new(&mut cells);
    for plane in 0..axes.planes {
        tracer.plane(plane, statements)?.into_iter().try_for_each(|branch| visit(tracer.cells, plane, branch))?;
    }
    Some(cells)
}

/// The cells that the position's own domain allows.
fn domain(model: &Model, axes: &Axes) -> Option<Test> {
    (0..model.encoding.fields()).find_map(|field| match model.encoding.field(field) {
        (Codec::Cell { set: Value::Set(set), .. }, first) if axes.position_variables()[..] == [first] => {
            let Set::Cells { bits, .. } = &**set else { return None };
            Some(Test { mask: bits.clone()?, offset: (0, 0), set: true })
        }
        _ => None,
    })
}

/// Whether the conditions hold together in no reachable cell, as where a wall keeps the walker off the edge.
fn is_unreached(conditions: &[Node], reachable: &[Test], cells: &CellGraph, masks: &mut Masks) -> bool {
    let area @ (rows, columns): Area = cells.area(conditions);
    if rows.len() * columns.len() > MOST_CELLS_CHECKED {
        return false;
    }
    let Some(tests) = masks.tests(cells, conditions, area) else { return false };
    let mut all = rows.iter().flat_map(|row| columns.iter().map(move |column| (row as usize, column as usize)));
    !all.any(|(row, column)| tests.iter().chain(reachable).all(|test| test.holds(row, column)))
}
