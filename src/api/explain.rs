//! Says what the rules did, which is how to find out why a case has no solution.

use super::Case;
use crate::limits::{Budget, SURVEYED_MOVES};
use crate::problem::Problem;
use crate::report::{self, Error};
use crate::solver::Job;
use crate::solver::survey::Extent;

/// The moves that are surveyed before the case is solved. They take a few hundredths of a second.
const FIRST_LOOK: u64 = 100_000;

impl Case<'_> {
    /// What `--why` prints: which rules refused which moves, the values of each field, and the unmet parts of the goal.
    ///
    /// ```
    /// use puzzle_dsl::{Error, Options, Puzzle};
    ///
    /// let puzzle = Puzzle::parse("state { n = 0 }; move add { require n < 5; n += 1 }; goal n == 9")?;
    /// let why = puzzle.with_case("", 1, &Options::new(), |case| case.explain())?;
    /// assert!(why.contains("1 refused by line 1: require n < 5"));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn explain(&mut self) -> Result<String, Error> {
        let (text, ended) = self.explain_after(|_| Ok(()))?;
        ended.map(|()| text)
    }

    /// Asks `question`, and gives an [explanation](Self::explain) beside its result, however that ended.
    ///
    /// A search that runs out of time leaves none to explain it, and is the one that most needs explaining. So the
    /// nearest states are looked at before the question, and the rest after it.
    pub fn explain_after<T, E: From<Error>>(
        &mut self,
        question: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<(String, Result<T, E>), Error> {
        self.puzzle.require_goal()?;
        let (mut survey, _) = self.solver.survey(&self.job, FIRST_LOOK);
        let mut ended = question(self);
        if ended.is_ok() && survey.extent == Extent::Partial {
            let (longer, surveyed) = self.solver.survey(&self.job, SURVEYED_MOVES);
            // The answer stands if a move fails at the goal's own cost, or beyond it.
            if let Some(problem) = surveyed.err().filter(Problem::stops_the_run) {
                ended = Err((self.locate)(problem).into());
            }
            if longer.states >= survey.states {
                survey = longer;
            }
        }
        // Wording the survey runs again only moves that have already run to their end.
        let unhurried = Job { budget: &Budget::default(), ..self.job };
        Ok((report::why(&unhurried, self.rules(), &survey).map_err(self.locate)?, ended))
    }
}
