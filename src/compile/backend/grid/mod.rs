//! Reads a table as a lattice, where its state is a cell and a few small variables.
//!
//! In each plane the small variables are constants, which leaves expressions of the row and the column alone. Guards
//! become masks. A successor that depends on the map, as a door's cost does, becomes a step for each outcome,
//! except that a cost which adds up entries of grids stays whole, as tolls.

mod chart;
mod masks;
mod price;
mod scene;
#[cfg(test)]
mod tests;
mod trace;

use smallvec::{SmallVec, smallvec};

use self::chart::Chart;
use self::masks::Masks;
use self::scene::{Area, Scene};
use self::trace::{Branch, Effect, Tracer};
use crate::bitmap::Bitmap;
use crate::compile::encoding::Codec;
use crate::compile::ir::{Graph, Node, Statement, find_or_push};
use crate::compile::model::{Goal, GoalTest, Model, Moves};
use crate::compile::stack::with_room;
use crate::eval::Choice;
use crate::limits::Budget;
use crate::problem::Bug;
use crate::search::lattice::{self, Lattice, Query, Site, Step, Test};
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
    chart: Chart,
    /// Tests that hold in every cell that can be reached.
    ground: Vec<Test>,
}

impl Grid {
    /// Reads a model as a lattice, if it is one and large enough. `eager` asks for one however small it is.
    pub(crate) fn of(model: &Model, eager: bool, budget: &Budget) -> Option<Self> {
        let moves = model.moves.as_ref()?;
        let mut candidates = Chart::candidates(&model.encoding).into_iter().filter(|chart| eager || is_large(chart));
        candidates.find_map(|chart| with_room(|| Self::new(&chart, model, moves, budget)))
    }

    fn new(chart: &Chart, model: &Model, moves: &Moves, budget: &Budget) -> Option<Self> {
        let (mut masks, mut steps, mut choices, mut failures) = (Masks::new(budget), vec![], Some(vec![]), vec![]);
        let scene = trace(&moves.graph, chart, &moves.statements, |scene, from, Branch { conditions, effect }| {
            let Some(Effect { plane, shift, cost, tolls, choice, arguments }) = effect else {
                failures.push(conditions);
                return Some(());
            };
            let tag = choices.as_mut().and_then(|choices| {
                let choice = moves.choices[choice?].complete(&arguments)?;
                Some(find_or_push(choices, |known| *known == choice, || choice.clone()))
            });
            choices.take_if(|_| tag.is_none());
            let tests = masks.tests(scene, &conditions, scene.room(shift))?;
            steps.push(Step { from, to: plane, shift, cost, tolls, tag: tag.unwrap_or(0), tests });
            Some(())
        })?;
        steps.truncate(steps.len() - usize::from(Bug::MissingGridStep.is_planted()));
        let lattice = Lattice { rows: chart.rows, columns: chart.columns, planes: chart.planes, steps };
        let mut ground = lattice.floor();
        ground.extend(domain(model, chart));
        failures.iter().all(|conditions| is_unreached(conditions, &ground, &scene, &mut masks)).then_some(())?;
        Some(Self { lattice, choices, chart: chart.clone(), ground })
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
            query.starts.push(self.chart.site(start)?);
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
        self.chart.pack(site, words);
    }

    /// Lists the goals that a bit pattern allows. None unless each variable of the position is fixed or free.
    fn match_pattern(&self, pattern: &[(u64, u64)], goals: &mut Vec<lattice::Goal>) -> Option<()> {
        let chart = &self.chart;
        let (mask, value): (SmallVec<[u64; 2]>, SmallVec<[u64; 2]>) = pattern.iter().copied().unzip();
        let matches = |(number, code): (usize, u64)| {
            code & chart.variables[number].read(&mask) == chart.variables[number].read(&value)
        };
        let planes = (0..chart.planes).filter(|&plane| chart.codes(plane).all(matches));
        let mut fixed: SmallVec<[bool; 2]> = smallvec![];
        for variable in chart.position_variables().into_iter().map(|number| chart.variables[number]) {
            let bits = variable.read(&mask).count_ones() as usize;
            fixed.push((bits == 0 || bits == variable.width).then_some(bits > 0)?);
        }
        let (row, column) = chart.cell(&value);
        match fixed[..] {
            _ if row >= chart.rows || column >= chart.columns => {}
            [true] | [true, true] => goals.extend(planes.map(|plane| lattice::Goal::Site(Site { plane, row, column }))),
            [true, false] | [false, true] => {
                let (line, offset) = if fixed[0] {
                    (Bitmap::full(1, chart.columns), (-(row as i32), 0))
                } else {
                    (Bitmap::full(chart.rows, 1), (0, -(column as i32)))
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
        let visit = |scene: &Scene, plane, Branch { conditions, effect }| {
            if effect.is_none() {
                return is_unreached(&conditions, &self.ground, scene, &mut masks).then_some(());
            }
            let tests = masks.tests(scene, &conditions, scene.room((0, 0)))?;
            match goals.last_mut() {
                Some(lattice::Goal::Region { planes, tests: last }) if *last == tests => planes.push(plane),
                _ => goals.push(lattice::Goal::Region { planes: vec![plane], tests }),
            }
            Some(())
        };
        trace(&goal.graph, &self.chart, &goal.statements, visit).map(drop)
    }
}

fn is_large(chart: &Chart) -> bool {
    chart.rows.min(chart.columns) >= SHORTEST_SIDE && chart.rows * chart.columns >= CELLS_A_PLANE * chart.planes
}

/// Shows `visit` each branch with its plane, as soon as that plane is traced, so that a refusal wastes little.
fn trace<'a>(
    graph: &Graph,
    chart: &'a Chart,
    statements: &[Statement],
    mut visit: impl FnMut(&Scene, usize, Branch) -> Option<()>,
) -> Option<Scene<'a>> {
    let mut scene = Scene::new(graph.clone(), chart);
    let mut tracer = Tracer::new(&mut scene);
    for plane in 0..chart.planes {
        tracer.plane(plane, statements)?.into_iter().try_for_each(|branch| visit(tracer.scene, plane, branch))?;
    }
    Some(scene)
}

/// The cells that the position's own domain allows.
fn domain(model: &Model, chart: &Chart) -> Option<Test> {
    (0..model.encoding.fields()).find_map(|field| match model.encoding.field(field) {
        (Codec::Cell { set: Value::Set(set), .. }, first) if chart.position_variables()[..] == [first] => {
            let Set::Cells { bits, .. } = &**set else { return None };
            Some(Test { mask: bits.clone()?, offset: (0, 0), set: true })
        }
        _ => None,
    })
}

/// Whether the conditions hold together in no reachable cell, as where a wall keeps the walker off the edge.
fn is_unreached(conditions: &[Node], ground: &[Test], scene: &Scene, masks: &mut Masks) -> bool {
    let area @ (rows, columns): Area = scene.area(conditions);
    if rows.len() * columns.len() > MOST_CELLS_CHECKED {
        return false;
    }
    let Some(tests) = masks.tests(scene, conditions, area) else { return false };
    let mut cells = rows.iter().flat_map(|row| columns.iter().map(move |column| (row as usize, column as usize)));
    !cells.any(|(row, column)| tests.iter().chain(ground).all(|test| test.holds(row, column)))
}
