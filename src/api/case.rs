//! One case of an input, and the questions about its cheapest solutions.

use std::fmt;
use std::ops::ControlFlow;

use super::relay::Relay;
use super::{Answer, Options, Puzzle};
use crate::problem::{Problem, Result};
use crate::report::{self, Error, Rules};
use crate::search::Count;
use crate::solver::{Job, Searched, Solver, Stats};

/// One case of an input, ready for questions. [`Puzzle::each_case`] and [`Puzzle::with_case`] lend it.
///
/// The questions share the case's machine code, and the limits of the call that lent it.
///
/// ```
/// use puzzle_dsl::{Error, Options, Puzzle};
///
/// let hanoi = Puzzle::builtin("hanoi").unwrap();
/// hanoi.each_case("3 2", &Options::new(), |case| {
///     assert_eq!(case.solve()?.cost(), Some(3));
///     assert_eq!(case.count()?.to_u64(), Some(1));
///     Ok::<_, Error>(())
/// })?;
/// # Ok::<(), Error>(())
/// ```
pub struct Case<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) options: &'a Options,
    pub(super) solver: &'a mut Solver,
    pub(super) job: Job<'a>,
    /// Adds the case's number, what is proved and the lines at fault.
    pub(super) locate: &'a dyn Fn(Problem) -> Error,
    /// The answer without its route, if verifying has had to find it.
    pub(super) known: Option<Answer>,
}

/// How many cheapest solutions a case has. It prints as the number, which has no upper bound, or as `infinite`.
#[derive(Clone, Debug)]
pub struct Solutions {
    /// The cost of each, or `None` if there is no solution.
    pub cost: Option<u64>,
    /// How the case was searched, and what that cost.
    pub stats: Stats,
    count: Count,
}

/// How a case is read and compiled.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Description {
    /// What `solve check` prints: the values read, the start, the encoding, the successor table and the shortcuts.
    pub text: String,
    /// A warning for each part of the puzzle that has no machine code.
    pub warnings: Vec<Error>,
}

impl<'a> Case<'a> {
    /// The case's place in the input, counted from 1.
    pub fn number(&self) -> usize {
        self.job.number()
    }

    /// Finds the least cost, the output and, unless [routes](Options::routes) are off, a route.
    pub fn solve(&mut self) -> Result<Answer, Error> {
        self.puzzle.require_goal()?;
        Answer::find(self.puzzle, self.solver, &self.job, !self.options.without_routes).map_err(self.locate)
    }

    /// The least cost of a solution, if there is one. It computes neither the output nor a route.
    pub fn least_cost(&mut self) -> Result<Option<u64>, Error> {
        self.puzzle.require_goal()?;
        match &self.known {
            Some(answer) => Ok(answer.cost()),
            None => self.solver.solve(&self.job, false).map(|searched| searched.cost).map_err(self.locate),
        }
    }

    /// Counts the cheapest solutions, however many moves each has.
    ///
    /// ```
    /// use puzzle_dsl::{Error, Options, Puzzle};
    ///
    /// let paths = Puzzle::parse(
    ///     "state { x: 0..=40 = 0, y: 0..=40 = 0 }
    ///      move east { x += 1 }
    ///      move south { y += 1 }
    ///      goal x == 40 and y == 40",
    /// )?;
    /// let solutions = paths.with_case("", 1, &Options::new(), |case| case.count())?;
    /// assert_eq!((solutions.cost, solutions.to_u64()), (Some(80), None));
    /// assert_eq!(solutions.to_string(), "107507208733336176461620");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn count(&mut self) -> Result<Solutions, Error> {
        self.puzzle.require_goal()?;
        self.solver.count(&self.job).map(Solutions::new).map_err(self.locate)
    }

    /// Visits the cost and the labels of each cheapest solution, in written order, and counts them all. It visits none
    /// if there are infinitely many.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use puzzle_dsl::{Error, Options, Puzzle};
    ///
    /// let puzzle = Puzzle::parse("state { n = 0 }; move one { n += 1 }; move two { n += 2 }; goal n == 3")?;
    /// let mut routes = Vec::new();
    /// puzzle.with_case("", 1, &Options::new(), |case| {
    ///     case.list(|_cost, labels| {
    ///         routes.push(labels.join(" "));
    ///         Ok::<_, Error>(ControlFlow::Continue(()))
    ///     })
    /// })?;
    /// assert_eq!(routes, ["one two", "two one"]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn list<E: From<Error>>(
        &mut self,
        mut visit: impl FnMut(u64, &[String]) -> Result<ControlFlow<()>, E>,
    ) -> Result<Solutions, E> {
        self.puzzle.require_goal()?;
        let mut relay = Relay::new();
        let listed = self.solver.all(&self.job, |cost, labels| relay.pass(visit(cost, labels)));
        relay.finish(listed, self.locate).map(Solutions::new)
    }

    /// The number of legal starts. It fails if `setup` does.
    pub fn starts(&self) -> Result<u64, Error> {
        Ok(self.job.first_starts(0).map_err(self.locate)?.1)
    }

    /// Compiles the case without searching it.
    pub fn describe(&mut self) -> Result<Description, Error> {
        let values = report::values_and_start(&self.job).map_err(self.locate)?;
        let (table, uncompiled) = self.solver.describe(&self.job).map_err(self.locate)?;
        let warnings = uncompiled.iter().map(|warning| self.puzzle.error(warning)).collect();
        Ok(Description { text: report::printable(&(values + table.trim_end())).into_owned(), warnings })
    }

    /// Adds an answer of this case to a page that plays solutions.
    #[cfg(feature = "cli")]
    pub(crate) fn record(&self, answer: &Answer, page: &mut report::html::Replay) -> Result<(), Error> {
        let (solution, labels) = answer.route().map(|route| (route.solution(), route.moves())).unzip();
        page.add(&self.job, answer.output(), solution, labels.into_iter().flatten()).map_err(self.locate)
    }

    pub(super) fn rules(&self) -> Rules<'a> {
        Rules { program: self.puzzle.program(), text: self.puzzle.text() }
    }
}

impl Solutions {
    fn new(Searched { cost, found, stats }: Searched<Count>) -> Self {
        Self { cost, stats, count: found }
    }

    /// Whether free moves can loop on a cheapest solution.
    pub fn is_infinite(&self) -> bool {
        self.count == Count::Infinite
    }

    /// The number, if it is finite and fits.
    pub fn to_u64(&self) -> Option<u64> {
        if let Count::Finite(count) = &self.count { count.try_into().ok() } else { None }
    }
}

impl fmt::Display for Solutions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Count::Finite(count) = &self.count { count.fmt(f) } else { f.write_str("infinite") }
    }
}
