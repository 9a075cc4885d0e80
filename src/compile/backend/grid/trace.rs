//! Runs statements in one plane, and splits each successor by what the map shows until it is a constant.

use rustc_hash::FxHashMap;

use super::axes::Position;
use super::cell_graph::{CellGraph, covers};
use super::cost_terms::CostTerms;
use crate::compile::ir::{Cells, Emit, Ints, Node, Rewriter, Statement};
use crate::search::find_or_push;
use crate::search::lattice::{CellCost, Offset};
use crate::value::ByteSet;

/// With more ways out of a plane than this, a lattice is slower than a search that tries only the legal ones.
const MOST_BRANCHES: usize = 48;
/// Steps with cell costs share their work, so there may be more of them.
const MOST_TOLLED_BRANCHES: usize = 256;
/// A bound on the graph's work for one plane, which also ends loops that don't.
const MOST_WORK: usize = 30_000;

/// What happens in the cells where some conditions all hold.
pub(super) struct Branch {
    pub conditions: Vec<Node>,
    /// The step that is taken in those cells. None if a move fails there.
    pub transition: Option<Transition>,
}

pub(super) struct Transition {
    pub plane: usize,
    pub shift: Offset,
    pub cost: u64,
    pub cell_costs: Vec<CellCost>,
    pub choice: Option<usize>,
    pub arguments: Vec<i64>,
}

/// Traces statements plane by plane. Each method gives None if they are not those of a lattice.
pub(super) struct Tracer<'s, 'a> {
    pub cells: &'s mut CellGraph<'a>,
    bindings: Vec<(Node, Node)>,
    rewriter: Rewriter,
    conditions: Vec<Node>,
    branches: Vec<Branch>,
    deadline: usize,
    /// The values that each constant grid holds, as far as they were needed.
    alphabets: FxHashMap<usize, Vec<i64>>,
    cost_terms: CostTerms,
    has_tolls: bool,
}

#[derive(PartialEq)]
enum Flow {
    Next,
    LeaveScope,
    LeaveLoop,
}

impl<'s, 'a> Tracer<'s, 'a> {
    pub(super) fn new(cells: &'s mut CellGraph<'a>) -> Self {
        let (bindings, rewriter, conditions, branches, deadline, alphabets, cost_terms, has_tolls) = Default::default();
        Self { cells, bindings, rewriter, conditions, branches, deadline, alphabets, cost_terms, has_tolls }
    }

    /// The branches of one plane, in written order.
    pub(super) fn plane(&mut self, plane: usize, statements: &[Statement]) -> Option<Vec<Branch>> {
        self.deadline = self.cells.graph.work + MOST_WORK;
        self.bindings = self.cells.bindings(plane);
        self.rewriter = Rewriter::replacing(self.bindings.iter().copied());
        self.conditions.clear();
        self.run(statements)?;
        Some(std::mem::take(&mut self.branches))
    }

    fn node(&mut self, node: Node) -> Node {
        self.rewriter.rewrite(&mut self.cells.graph, node)
    }

    fn run(&mut self, statements: &[Statement]) -> Option<Flow> {
        for statement in statements {
            match statement {
                Statement::Guard(condition) => {
                    let condition = self.node(*condition);
                    if !self.assume(condition) {
                        return Some(Flow::LeaveScope);
                    }
                }
                // What follows is run as if nothing failed, since a lattice is only used where nothing does.
                Statement::Fail(condition) => {
                    let (condition, known) = (self.node(*condition), self.conditions.len());
                    self.failure(condition)?;
                    self.conditions.truncate(known);
                    if condition == Node::TRUE {
                        return Some(Flow::LeaveScope);
                    }
                    // Later guards leave out the bounds that this has tested.
                    let passed = self.cells.graph.not(condition);
                    let passed = self.cells.graph.conjuncts(passed);
                    self.conditions.extend(passed.into_iter().filter(|&node| self.cells.bound(node).is_some()));
                }
                Statement::Scope(body) => {
                    let known = self.conditions.len();
                    (self.run(body)? != Flow::LeaveLoop).then_some(())?;
                    self.conditions.truncate(known);
                }
                Statement::Loop(carried, body) => {
                    let (known, mut values) =
                        (self.bindings.len(), carried.iter().map(|it| it.initial).collect::<Vec<_>>());
                    loop {
                        let round: Vec<_> =
                            carried.iter().zip(values).map(|(it, value)| (it.register, self.node(value))).collect();
                        self.bindings.truncate(known);
                        self.bindings.extend(round);
                        self.rewriter = Rewriter::replacing(self.bindings.iter().copied());
                        self.spend(self.bindings.len())?;
                        match self.run(body)? {
                            Flow::Next => values = carried.iter().map(|it| it.next).collect(),
                            Flow::LeaveLoop => break,
                            Flow::LeaveScope => return Some(Flow::LeaveScope),
                        }
                    }
                }
                Statement::Exit(condition) => {
                    let condition = self.node(*condition);
                    if self.cells.graph.value(condition)? != 0 {
                        return Some(Flow::LeaveLoop);
                    }
                }
                Statement::Emit(emit) => self.emit(emit)?,
            }
        }
        Some(Flow::Next)
    }

    fn spend(&mut self, work: usize) -> Option<()> {
        self.cells.graph.work += work;
        let most = if self.has_tolls { MOST_TOLLED_BRANCHES } else { MOST_BRANCHES };
        (self.cells.graph.work < self.deadline && self.branches.len() <= most).then_some(())
    }

    /// Adds a condition to the current branch. False if no cell is then left.
    fn assume(&mut self, condition: Node) -> bool {
        self.conditions.extend(self.cells.graph.conjuncts(condition));
        let (rows, columns) = self.cells.area(&self.conditions);
        !(self.conditions.contains(&Node::FALSE) || rows.is_empty() || columns.is_empty())
    }

    fn failure(&mut self, condition: Node) -> Option<()> {
        if self.assume(condition) {
            self.branches.push(Branch { conditions: self.conditions.clone(), transition: None });
        }
        self.spend(1)
    }

    fn emit(&mut self, emit: &Emit) -> Option<()> {
        let old: Vec<Node> = (0..self.cells.axes.variables.len()).map(|number| self.cells.variable(number)).collect();
        let mut results: Vec<Node> = old.iter().map(|&variable| self.node(variable)).collect();
        for write in &emit.writes {
            let index = self.node(write.index);
            let target = write.targets().nth(self.cells.graph.value(index)? as usize)?;
            results[target] = self.node(write.code);
        }
        for number in self.cells.axes.position_variables() {
            let before = self.node(old[number]);
            results[number] = self.cells.graph.subtract(results[number], before);
        }
        for &node in [emit.cost].iter().chain(&emit.arguments) {
            results.push(self.node(node));
        }
        self.split(&results, emit.choice)
    }

    /// Splits an `Emit` into branches in which its `results` are constants. Those are what the position's variables
    /// gain and the others become, the cost, and the arguments.
    fn split(&mut self, results: &[Node], choice: Option<usize>) -> Option<()> {
        self.spend(1)?;
        let (mut untolled, mut cell_costs, cost) = (results.to_vec(), vec![], self.cells.axes.variables.len());
        if let Some((constant, terms)) =
            self.cost_terms.read(self.cells, results[cost], self.cells.area(&self.conditions))
        {
            (untolled[cost], cell_costs) = (self.cells.graph.constant(constant), terms);
        }
        let graph = &self.cells.graph;
        if let Some(values) = untolled.iter().map(|&node| graph.value(node)).collect::<Option<Vec<i64>>>() {
            self.has_tolls |= !cell_costs.is_empty();
            let transition = self.transition(&values, cell_costs, choice)?;
            self.branches.push(Branch { conditions: self.conditions.clone(), transition: Some(transition) });
            return Some(());
        }
        // A constant grid's value says the most. Failing that, the outermost condition does.
        let nodes = graph.reachable(untolled);
        let probe = nodes.iter().find(|&&node| self.cells.probe(node).is_some());
        let pivot = *probe.or(nodes.iter().rfind(|&&node| graph.is_bool(node)))?;
        let range = graph.range(pivot);
        (graph.pivot(pivot) == Some(pivot) || graph.is_bool(pivot)).then_some(())?;
        let mut groups: Vec<(Vec<Node>, Vec<i64>)> = vec![];
        for value in self.values(pivot)?.into_iter().filter(|&value| range.contains(value)) {
            // Where a guard rules the value out, the results mean nothing.
            let (graph, nth) = (&self.cells.graph, (value - range.low) as usize);
            if self.conditions.iter().any(|&node| graph.pivot(node) == Some(pivot) && graph.values(node)[nth] == 0) {
                continue;
            }
            let mut given = Rewriter::replacing([(pivot, self.cells.graph.constant(value))]);
            let whole_cost = results[cost];
            let mut results: Vec<_> = results.iter().map(|&node| given.rewrite(&mut self.cells.graph, node)).collect();
            // Tolls stay whole, or each value would be a group of its own.
            if !cell_costs.is_empty() {
                results[cost] = whole_cost;
            }
            let new_group = || (results.clone(), vec![0; range.len() as usize]);
            let group = find_or_push(&mut groups, |group| group.0 == results, new_group);
            groups[group].1[nth] = 1;
            self.spend(1)?;
        }
        for (results, members) in groups {
            let (known, condition) = (self.conditions.len(), self.cells.graph.function_of(pivot, members.into()));
            if self.assume(condition) {
                self.split(&results, choice)?;
            }
            self.conditions.truncate(known);
        }
        Some(())
    }

    /// The values that a probe or a condition can have here.
    fn values(&mut self, pivot: Node) -> Option<Vec<i64>> {
        let (graph, Some(probe @ (grid, _))) = (&self.cells.graph, self.cells.probe(pivot)) else {
            return Some(vec![0, 1]);
        };
        let Cells::Ints(column) = &graph.grid(grid).cells else { return Some(vec![0, 1]) };
        let Ints::Bytes(bytes) = column.ints() else { return None };
        let mut values =
            self.alphabets.entry(grid).or_insert_with(|| ByteSet::of(bytes).iter().map(i64::from).collect()).clone();
        values.extend((!covers(self.cells.reach(probe), self.cells.area(&self.conditions))).then_some(0));
        Some(values)
    }

    fn transition(&self, values: &[i64], cell_costs: Vec<CellCost>, choice: Option<usize>) -> Option<Transition> {
        let axes = self.cells.axes;
        let (codes, [cost, arguments @ ..]) = values.split_at(axes.variables.len()) else { return None };
        let (down, right) = match axes.position {
            Position::Pair(row, column) => (codes[row], codes[column]),
            // An addition is a shift only if no cell that makes it passes the end of its row.
            Position::Cell(cell) => {
                let (width, (_, columns)) = (axes.columns as i64, self.cells.area(&self.conditions));
                let (down, right) = (codes[cell].div_euclid(width), codes[cell].rem_euclid(width));
                let stays = |&(_, right): &(i64, i64)| self.cells.room((0, right as i32)).1.covers(columns);
                [(down, right), (down + 1, right - width)].into_iter().find(stays)?
            }
        };
        let small = |by: i64| (by.unsigned_abs() < 1 << 29).then_some(by as i32);
        let plane = axes.plane(|number| codes[number].try_into().ok())?;
        let (shift, cost) = ((small(down)?, small(right)?), (*cost).try_into().ok()?);
        Some(Transition { plane, shift, cost, cell_costs, choice, arguments: arguments.to_vec() })
    }
}
