//! Questions about all the states that a case can reach.

use super::Case;
use super::relay::Relay;
use crate::report::{self, Error};
use crate::search::Census;
use crate::solver::{Level, Stats};

/// The reachable states that are farthest from a goal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hardest {
    /// The least cost from each to a goal, and its picture. The farthest come first, and ties ascend by their fields.
    pub states: Vec<(u64, String)>,
    /// How the case was searched, and what that cost.
    pub stats: Stats,
}

impl Case<'_> {
    /// Visits each level of the reachable states as soon as it is done, up to the cost `depth`. Goals end nothing.
    ///
    /// ```
    /// use puzzle_dsl::{Error, Options, Puzzle};
    ///
    /// let puzzle = Puzzle::parse("state { n: 0..4 = 0 }; move add(k in 1..=2) { n += k }; goal n == 2")?;
    /// let mut levels = Vec::new();
    /// puzzle.with_case("", 1, &Options::new(), |case| {
    ///     case.explore(None, |level| {
    ///         levels.push((level.distance, level.states, level.goals, level.dead_ends));
    ///         Ok::<_, Error>(())
    ///     })
    /// })?;
    /// assert_eq!(levels, [(0, 1, 0, 0), (1, 2, 1, 0), (2, 1, 0, 1)]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn explore<E: From<Error>>(
        &mut self,
        depth: Option<u64>,
        visit: impl FnMut(Level) -> Result<(), E>,
    ) -> Result<Stats, E> {
        self.census(Census { depth, ends: true, ..Census::default() }, visit)
    }

    /// Like [`explore`](Self::explore), but visits only each distance and its number of states, which is quicker.
    pub fn count_states<E: From<Error>>(
        &mut self,
        depth: Option<u64>,
        mut visit: impl FnMut(u64, u64) -> Result<(), E>,
    ) -> Result<Stats, E> {
        self.census(Census { depth, ..Census::default() }, |level| visit(level.distance, level.states))
    }

    /// Finds up to `most` reachable states that are farthest from a goal.
    ///
    /// ```
    /// use puzzle_dsl::{Error, Options, Puzzle};
    ///
    /// let puzzle = Puzzle::parse("state { n: 0..9 = 4 }; move go(d in [1, -1]) { n += d }; goal n == 2")?;
    /// let hardest = puzzle.with_case("", 1, &Options::new(), |case| case.hardest(1))?;
    /// assert_eq!(hardest.states, [(6, "n = 8".to_string())]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn hardest(&mut self, most: usize) -> Result<Hardest, Error> {
        self.puzzle.require_goal()?;
        let hardest = self.solver.hardest(&self.job, most).map_err(self.locate)?;
        let mut machine = self.job.machine();
        let drawn =
            hardest.found.iter().map(|(cost, state)| report::picture(&mut machine, state).map(|it| (*cost, it)));
        Ok(Hardest { states: drawn.collect::<Result<_, _>>().map_err(self.locate)?, stats: hardest.stats })
    }

    /// The states within the cost `depth` and the moves between them, in Graphviz's language. A large graph is an
    /// error.
    pub fn dot(&mut self, depth: Option<u64>) -> Result<String, Error> {
        let graph = self.solver.graph(&self.job, depth);
        graph.and_then(|graph| report::dot(&mut self.job.machine(), &graph)).map_err(self.locate)
    }

    fn census<E: From<Error>>(
        &mut self,
        census: Census,
        mut visit: impl FnMut(Level) -> Result<(), E>,
    ) -> Result<Stats, E> {
        let mut relay = Relay::new();
        let explored = self.solver.explore(&self.job, census, |level| relay.pass(visit(level)));
        relay.finish(explored, self.locate)
    }
}
