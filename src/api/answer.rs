//! What solving a case gives.

use std::fmt;
use std::time::Instant;

use super::relay::Relay;
use super::{Puzzle, Value};
use crate::eval::{Case, Constants, Labels, Solution, State};
use crate::limits::{self, Budget};
use crate::problem::Result;
use crate::report::{self, Error};
use crate::solver::{Job, Searched, Solver, Stats};

/// The answer to one case.
#[derive(Clone, Debug)]
pub struct Answer {
    case: usize,
    cost: Option<u64>,
    output: String,
    route: Option<Box<Route>>,
    stats: Stats,
}

/// A cheapest solution: of those, one with the fewest moves; of those, the first in written order.
#[derive(Clone)]
pub struct Route {
    puzzle: Puzzle,
    constants: Constants,
    solution: Solution,
    labels: Labels,
}

/// One state of a [`Route`].
pub struct Step<'a> {
    route: &'a Route,
    number: usize,
    cost: u64,
    state: &'a State,
    case: &'a Case<'a>,
    budget: &'a Budget,
}

impl Answer {
    pub(super) fn find(puzzle: &Puzzle, solver: &mut Solver, job: &Job, wants_route: bool) -> Result<Self> {
        let Searched { cost, found, mut stats } = solver.solve(job, wants_route || puzzle.0.output_reads_route)?;
        let began = Instant::now();
        job.budget.enter("writing the output");
        let solution = found.or_else(|| cost.map(|cost| Solution { cost, ..Solution::default() }));
        let mut machine = job.machine();
        let output = machine.output(solution.as_ref())?;
        let route = match solution.filter(|_| wants_route) {
            Some(solution) => {
                let (puzzle, constants) = (puzzle.clone(), job.case.constants.clone());
                Some(Box::new(Route { puzzle, constants, labels: machine.labels(&solution)?, solution }))
            }
            None => None,
        };
        stats.seconds.walk += began.elapsed();
        Ok(Self { case: job.number(), cost, output, route, stats })
    }

    /// The case's place in the input, counted from 1.
    pub fn case(&self) -> usize {
        self.case
    }

    /// The least cost of a solution, or `None` if there is no solution.
    pub fn cost(&self) -> Option<u64> {
        self.cost
    }

    /// What the puzzle's `output` gives, without a last newline.
    pub fn output(&self) -> &str {
        &self.output
    }

    /// The solution, if there is one and [routes](crate::Options::routes) were not turned off.
    pub fn route(&self) -> Option<&Route> {
        self.route.as_deref()
    }

    /// How the case was solved, and what that cost.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }
}

impl Route {
    /// The label of each move.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = &str> {
        self.labels.iter(&self.solution)
    }

    /// Visits the start, and then the state after each move. States are not stored, since a route can have millions.
    ///
    /// ```
    /// use puzzle_dsl::{Error, Puzzle, Value};
    ///
    /// let puzzle = Puzzle::parse("state { n = 1 }; move double { n *= 2 }; goal n == 4")?;
    /// let mut values = Vec::new();
    /// puzzle.solve("")?.route().unwrap().replay(|step| {
    ///     values.extend(step.field("n"));
    ///     Ok::<_, Error>(())
    /// })?;
    /// assert_eq!(values, [1, 2, 4].map(Value::Int));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn replay<E: From<Error>>(&self, mut visit: impl FnMut(&Step) -> Result<(), E>) -> Result<(), E> {
        let (program, budget) = (self.puzzle.program(), Budget::default());
        let mut replay = || {
            let (mut next, mut relay) = (0, Relay::new());
            let replayed = Case::new(program, self.constants.clone(), &budget).and_then(|case| {
                case.machine(&budget).replay(&self.solution, |_, state, cost| {
                    let number = next;
                    next += 1;
                    relay.pass(visit(&Step { route: self, number, cost, state, case: &case, budget: &budget }))
                })
            });
            relay.finish(replayed, |problem| self.puzzle.error(&problem))
        };
        limits::with_stack(program.depth, || Ok(replay())).map_err(Error::from)?
    }

    pub(super) fn solution(&self) -> &Solution {
        &self.solution
    }
}

impl fmt::Debug for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.moves()).finish()
    }
}

impl Step<'_> {
    /// How many moves have been made.
    pub fn number(&self) -> usize {
        self.number
    }

    /// The label of the move that led here, or `None` at the start.
    pub fn label(&self) -> Option<&str> {
        Some(self.route.labels.get(&self.route.solution, self.number.checked_sub(1)?))
    }

    /// The cost of the moves so far.
    pub fn cost(&self) -> u64 {
        self.cost
    }

    /// The value of the state's field with this name.
    pub fn field(&self, name: &str) -> Option<Value> {
        let (field, value) = self.case.program.fields.iter().zip(self.state).find(|(field, _)| field.name == name)?;
        Some(Value::new(value, &field.ty))
    }

    /// The state as the puzzle's `draw` shows it, or else its fields.
    pub fn picture(&self) -> Result<String, Error> {
        report::picture(&mut self.case.machine(self.budget), self.state)
            .map_err(|problem| self.route.puzzle.error(&problem))
    }
}
