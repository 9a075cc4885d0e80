//! Finds the least cost, and the solution that the language picks.

use std::time::Instant;

use super::{Job, Method, Solver, Stats, failure, walk};
use crate::eval::Solution;
use crate::eval::reference::{self, Verdict};
use crate::limits::SEARCHING;
use crate::problem::Result;
use crate::search::Want;

/// What a search found.
pub(crate) struct Searched<T> {
    /// The least cost of a solution, if there is one and the search was for one.
    pub cost: Option<u64>,
    pub found: T,
    pub stats: Stats,
}

impl Solver {
    /// Finds the least cost, and the solution if it is wanted. A failing move is an error.
    pub(crate) fn solve(&mut self, job: &Job, wants_solution: bool) -> Result<Searched<Option<Solution>>> {
        if job.plan.method == Method::Reference && job.from.is_none() {
            return by_reference(job);
        }
        let want = if wants_solution { Want::BestRoutes } else { Want::Cost };
        let ((cost, found), stats) = self.ask(job, SEARCHING, |session| {
            if let Some(answer) = session.on_grid(|grid| grid.solve(wants_solution))? {
                return Ok(answer);
            }
            let (cost, context) = (session.find(want)?, session.context);
            let route = (wants_solution && cost.is_some()).then(|| walk::first_route(context, session.routes(want)?));
            Ok((cost, route.transpose()?))
        })?;
        Ok(Searched { cost, found, stats })
    }
}

fn by_reference(job: &Job) -> Result<Searched<Option<Solution>>> {
    job.budget.enter(SEARCHING);
    let began = Instant::now();
    let (verdict, stored) = reference::solve(job.case, job.budget)?;
    let found = match verdict {
        Verdict::Solved(solution) => Some(solution),
        Verdict::Unsolvable => None,
        Verdict::Failed(failure) => return Err(failure::explain(job, *failure)?),
    };
    let mut stats = job.blank_stats();
    (stats.method, stats.engine, stats.stored) = (Method::Reference.name(), "evaluator", stored as u64);
    stats.gave_way = None;
    stats.seconds.search = began.elapsed();
    Ok(Searched { cost: found.as_ref().map(|solution| solution.cost), found, stats })
}
