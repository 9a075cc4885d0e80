//! Checks a route that someone else found.

use super::{Answer, Case, Input};
use crate::problem::{Origin, Problem, Result};
use crate::report::{self, Error};
use crate::solver::follow::{Followed, Snag, follow};

/// What a route turned out to be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verification {
    /// A solution. It is optimal if it costs the [least](Case::least_cost).
    Solved {
        /// How many moves it has.
        moves: u64,
        /// What they cost in all.
        cost: u64,
    },
    /// No solution, for this reason: the move that can't be made, or the part of the goal that is not met.
    Unsolved(String),
}

impl Case<'_> {
    /// Follows `moves`: labels, one a line. The puzzle's output may stand before them, as it does after `--path`.
    ///
    /// ```
    /// use puzzle_dsl::{Error, Options, Puzzle, Verification};
    ///
    /// let puzzle = Puzzle::parse("state { n = 1 }; move double { n *= 2 }; move add { n += 1 }; goal n == 4")?;
    /// puzzle.with_case("", 1, &Options::new(), |case| {
    ///     assert_eq!(case.verify("add\nadd\nadd")?, Verification::Solved { moves: 3, cost: 3 });
    ///     assert_eq!(case.least_cost()?, Some(2));
    ///     assert!(matches!(case.verify("dubble")?, Verification::Unsolved(why) if why.contains("`double`?")));
    ///     Ok::<_, Error>(())
    /// })?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn verify(&mut self, moves: impl Into<Input>) -> Result<Verification, Error> {
        self.puzzle.require_goal()?;
        let text = moves.into().text;
        let not_text = |_| Problem::usage("the moves are not text").help("save them as UTF-8, one label a line");
        text.verify(Origin::Input).map_err(not_text)?;
        self.verify_lines(&text.lines().map(str::trim).collect::<Vec<_>>()).map_err(self.locate)
    }

    fn verify_lines(&mut self, lines: &[&str]) -> Result<Verification> {
        let job = &self.job;
        let (mut followed, mut skipped) = (follow(job, lines)?, 0);
        // Only solving tells what the output is, so it must be likely that the lines begin with it.
        let may_begin_with_output = match followed {
            Followed::Solved(_) | Followed::NoStart => false,
            Followed::Stuck(0, _, Snag::Unknown(_) | Snag::PastGoal) => true,
            _ => !lines.is_empty() && matches!(follow(job, &lines[1..]), Ok(Followed::Solved(_))),
        };
        if may_begin_with_output {
            let answer = self.known.take().map_or_else(|| Answer::find(self.puzzle, self.solver, job, false), Ok)?;
            let output: Vec<_> = self.known.insert(answer).output().lines().map(str::trim).collect();
            if lines.starts_with(&output) {
                (followed, skipped) = (follow(job, &lines[output.len()..])?, output.len());
            }
        }
        Ok(match followed {
            Followed::Solved(route) => Verification::Solved { moves: route.moves, cost: route.cost },
            _ => Verification::Unsolved(report::not_a_solution(job, self.rules(), &followed, lines, skipped)?),
        })
    }
}
