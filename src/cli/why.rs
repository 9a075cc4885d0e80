//! `--why`: what the rules did.

use super::stderr;
use crate::Puzzle;
use crate::limits::{Budget, SURVEYED_MOVES};
use crate::problem::Result;
use crate::report::{self, Rules};
use crate::solver::survey::Extent;
use crate::solver::{Job, Solver};

/// The moves that are surveyed before the case is solved. They take a few hundredths of a second.
const FIRST_LOOK: u64 = 100_000;

/// Runs `answer`, and then reports on the rules, however it ended.
///
/// A search that runs out of time leaves none for a survey, and it is the one that most needs explaining. So the
/// nearest states are surveyed first, and the rest once the answer is out.
pub(super) fn around(
    puzzle: &Puzzle,
    solver: &mut Solver,
    job: &Job,
    answer: impl FnOnce(&mut Solver) -> Result<()>,
) -> Result<()> {
    let (mut survey, _) = solver.survey(job, FIRST_LOOK);
    let mut ended = answer(solver);
    if ended.is_ok() && survey.extent == Extent::Partial {
        let (longer, surveyed) = solver.survey(job, SURVEYED_MOVES);
        // The answer stands if a move fails at the goal's own cost, or beyond it.
        ended = surveyed.or_else(|problem| if problem.stops_the_run() { Err(problem) } else { Ok(()) });
        if longer.states >= survey.states {
            survey = longer;
        }
    }
    // Wording it runs again only moves that have already run to their end.
    let unhurried = Job { budget: &Budget::default(), ..*job };
    let rules = Rules { program: puzzle.program(), text: puzzle.text() };
    stderr::remark(format_args!("{}\n", report::why(&unhurried, rules, &survey)?));
    ended
}
