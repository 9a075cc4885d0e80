//! Whole searches: each plan must give the reference search's cost, solution, census and error.

use std::collections::BTreeMap;

use super::grammar::Dice;
use super::same;
use crate::compile::{Engine, Switches};
use crate::eval::{Case, Solution, describe_state, reference};
use crate::limits::Budget;
use crate::problem::{Problem, Result};
use crate::search::lattice::Kind;
use crate::search::{Census, FastPath};
use crate::solver::{Job, Method, Plan, Solver, describe_choice};

/// Each engine and method, and then some with fast paths left out at random.
pub fn plans(dice: &mut Dice) -> Vec<Plan> {
    let plan =
        |method, engine, eager| Plan { method, engine: Some(engine), eager, threads: Some(1), ..Plan::default() };
    let mut plans = vec![
        plan(Method::Bfs, Engine::Evaluator, false),
        plan(Method::Bfs, Engine::Native, false),
        plan(Method::Auto, Engine::Native, true),
        plan(Method::Bidirectional, Engine::Native, true),
        plan(Method::Guided, Engine::Native, true),
    ];
    let switches = Switches { template: Some(true), roll: dice.below(4) == 0, ..Switches::default() };
    plans.push(Plan { switches, ..plan(Method::Bfs, Engine::Native, false) });
    let switches = Switches { fork: Some(true), dispatch: Some(false), ..Switches::default() };
    plans.push(Plan { switches, without_lattice: true, ..plan(Method::Bfs, Engine::Native, true) });
    let switches = Switches { most_tabled: Some(8), ..Switches::default() };
    plans.push(Plan { switches, lattice_engine: Some(Kind::Queue), ..plan(Method::Bfs, Engine::Native, true) });
    for method in [Method::Bfs, Method::Auto] {
        plans.push(Plan {
            threads: Some(1 + dice.below(2)),
            forbidden: FastPath::ALL.into_iter().filter(|_| dice.below(3) == 0).collect(),
            switches: Switches {
                dispatch: dice.pick(&[None, Some(false), Some(true), Some(true)]),
                roll: dice.below(2) == 0,
                most_tabled: dice.pick(&[None, None, Some(2), Some(8)]),
                fork: dice.pick(&[None, Some(false), Some(true), Some(true)]),
                template: None,
                without_laws: dice.below(3) == 0,
                without_machine_code: dice.below(10) == 0,
            },
            without_lattice: dice.below(2) == 0,
            lattice_engine: dice.pick(&[None, Some(Kind::Windows), Some(Kind::Queue), Some(Kind::Buckets)]),
            ..plan(method, Engine::Native, dice.below(4) > 0)
        });
    }
    plans
}

/// All that a search says about one case.
#[derive(Debug, PartialEq)]
pub struct Answer {
    solution: Result<Option<String>>,
    cost: Result<Option<u64>>,
    census: Result<BTreeMap<u64, u64>>,
}

impl Answer {
    pub fn expected(case: &Case, budget: &Budget) -> Self {
        let plan = Plan { method: Method::Reference, ..Plan::default() };
        let solved = Solver::default().solve(&job(case, &plan, budget), true);
        let census = reference::census(case, budget).and_then(|census| census.map_err(|failure| failure.problem));
        Self {
            cost: solved.as_ref().map(|solved| solved.cost).map_err(Problem::clone),
            solution: solved.map(|solved| solved.found.map(|solution| describe(case, &solution))),
            census: census.map_err(without_notes),
        }
    }

    /// `solver` has seen the earlier cases, and may keep what it compiled for them. Gives the fast paths taken.
    pub fn check(
        &self,
        case: &Case,
        plan: &Plan,
        solver: &mut Solver,
        budget: &Budget,
    ) -> Result<Vec<&'static str>, String> {
        let job = job(case, plan, budget);
        same("the cost", &solver.solve(&job, false).map(|solved| solved.cost), &self.cost)?;
        let solved = solver.solve(&job, true);
        let taken = solved.as_ref().map_or(vec![], |solved| solved.stats.fast_paths.clone());
        let solution = solved.map(|solved| solved.found.map(|solution| describe(case, &solution)));
        same("the solution", &solution, &self.solution)?;
        let mut census = BTreeMap::new();
        let explored = solver.explore(&job, Census::default(), |level| {
            census.insert(level.distance, level.states);
            Ok(())
        });
        same("the census", &explored.map(|_| census).map_err(without_notes), &self.census).map(|()| taken)
    }
}

pub fn job<'a>(case: &'a Case, plan: &'a Plan, budget: &'a Budget) -> Job<'a> {
    Job { case, from: None, plan, budget, spent: Default::default() }
}

fn describe(case: &Case, solution: &Solution) -> String {
    let moves: Vec<String> = solution.steps().map(|choice| describe_choice(case.program, choice)).collect();
    let [start, end] = [&solution.start, &solution.end].map(|state| describe_state(case.program, state));
    format!("from {start} by {} to {end} for {}", moves.join(" "), solution.cost)
}

/// The notes tell the route to a failure, which the solution's error is compared on.
fn without_notes(mut problem: Problem) -> Problem {
    problem.notes.clear();
    problem
}
