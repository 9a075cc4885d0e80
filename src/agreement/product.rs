//! Every call that these tests make into the solver, the search and the compiler.

use std::ops::ControlFlow::{Break, Continue};

use super::dice::Dice;
use super::questions::{Question, Reply};
use crate::compile::{Compiler, Engine, Switches, Table};
use crate::eval::reference::Failure;
use crate::eval::{Case, State};
use crate::limits::Budget;
use crate::problem::{Problem, Result};
use crate::search::lattice::Kind;
use crate::search::{Census, Count, FastPath, Space, Successors};
use crate::solver::{Job, Solver};
pub(super) use crate::solver::{Plan, describe_choice};
use crate::{Method, Phases, Stats};

/// Native code, with each shortcut and fast path taken as early as it can be.
pub(super) fn eager(method: Method, threads: usize) -> Plan {
    let (engine, threads) = (Some(Engine::Native), Some(threads));
    Plan { method, engine, threads, eager: true, without_lattice: true, ..Plan::default() }
}

/// `auto` as users run it, and then the plans that take shortcuts at once.
pub(super) fn shortcut_plans() -> Vec<Plan> {
    let forced = [Method::Auto, Method::Bidirectional, Method::Guided]
        .map(|method| Plan { without_lattice: false, ..eager(method, 1) });
    [Plan::default()].into_iter().chain(forced).collect()
}

/// The shortcut plans, a plan for each engine, and some with fast paths left out at random. Only a small space gets the
/// evaluator.
pub(super) fn plans(is_small: bool, dice: &mut Dice) -> Vec<Plan> {
    let plan =
        |method, engine, eager| Plan { method, engine: Some(engine), eager, threads: Some(1), ..Plan::default() };
    let mut plans = shortcut_plans();
    plans.push(plan(Method::Bfs, Engine::Native, false));
    if is_small {
        plans.extend([Method::Bfs, Method::Reference].map(|method| plan(method, Engine::Evaluator, false)));
        let switches = Switches { template: Some(true), roll: dice.below(4) == 0, ..Switches::default() };
        plans.push(Plan { switches, ..plan(Method::Bfs, Engine::Native, false) });
        let switches = Switches { fork: Some(true), dispatch: Some(false), ..Switches::default() };
        plans.push(Plan { switches, ..eager(Method::Bfs, 1) });
        let switches = Switches { most_tabled: Some(8), ..Switches::default() };
        plans.push(Plan { switches, lattice_engine: Some(Kind::Queue), ..plan(Method::Bfs, Engine::Native, true) });
    }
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
                without_invariants: dice.below(3) == 0,
                without_machine_code: is_small && dice.below(10) == 0,
            },
            without_lattice: dice.below(2) == 0,
            lattice_engine: dice.pick(&[None, Some(Kind::Windows), Some(Kind::Queue), Some(Kind::Buckets)]),
            ..plan(method, Engine::Native, dice.below(4) > 0)
        });
    }
    plans
}

fn job<'a>(case: &'a Case, plan: &'a Plan, budget: &'a Budget) -> Job<'a> {
    Job { case, from: None, plan, budget, spent: Phases::default() }
}

/// A failure as users see it, with its state and the route to that.
pub(super) fn explain(case: &Case, failure: Failure, budget: &Budget) -> Problem {
    crate::solver::explain(&job(case, &Plan::default(), budget), failure).unwrap_or_else(|problem| problem)
}

/// Runs one plan on the cases of one puzzle, and may keep what it compiled for earlier ones.
pub(super) struct Runner<'a> {
    plan: &'a Plan,
    budget: &'a Budget,
    solver: Solver,
    compiler: Compiler,
    /// The figures of the last question that ended well and gave any.
    pub stats: Stats,
}

impl<'a> Runner<'a> {
    pub(super) fn new(plan: &'a Plan, budget: &'a Budget) -> Self {
        Self { plan, budget, solver: Solver::default(), compiler: Compiler::default(), stats: Stats::default() }
    }

    pub(super) fn ask(&mut self, case: &Case, question: Question) -> Reply {
        let (job, solver) = (&job(case, self.plan, self.budget), &mut self.solver);
        Reply::of(|reply| {
            self.stats = match question {
                Question::Cost => solver.solve(job, false).inspect(|answer| reply.say(answer.cost))?.stats,
                Question::Solution => {
                    let answer = solver.solve(job, true)?;
                    answer.found.iter().for_each(|solution| reply.say_solution(case, solution));
                    answer.stats
                }
                Question::Count | Question::All(_) => {
                    let counted = match question {
                        Question::All(mut left) => solver.all(job, |cost, labels| {
                            reply.say((cost, labels));
                            left -= 1;
                            Ok(if left == 0 { Break(()) } else { Continue(()) })
                        })?,
                        _ => solver.count(job)?,
                    };
                    reply
                        .say((counted.cost, if let Count::Finite(count) = counted.found { Some(count) } else { None }));
                    counted.stats
                }
                Question::Explore { depth, counts_ends } => {
                    solver.explore(job, Census { depth, ends: counts_ends, ..Census::default() }, |level| {
                        reply.say([level.distance, level.states, level.goals, level.dead_ends]);
                        Ok(())
                    })?
                }
                Question::Hardest(most) => {
                    let hardest = solver.hardest(job, most)?;
                    hardest.found.iter().for_each(|(cost, state)| reply.say_state(case, state, cost));
                    hardest.stats
                }
                Question::Dot { depth } => {
                    let graph = solver.graph(job, depth)?;
                    graph.nodes.iter().for_each(|it| reply.say_state(case, &it.state, (it.is_start, it.is_goal)));
                    graph.edges.iter().for_each(|edge| reply.say((edge.from, edge.to, &edge.label, edge.cost)));
                    return Ok(());
                }
            };
            Ok(())
        })
    }

    /// The case's successor table, if the plan is a plain forward search of one.
    pub(super) fn compile<'c>(&mut self, case: &'c Case, starts: &[State]) -> Result<Option<Compiled<'c>>>
    where
        'a: 'c,
    {
        let Plan { method: Method::Bfs, engine: Some(engine), switches, .. } = *self.plan else { return Ok(None) };
        Ok(Some(Compiled(match self.compiler.template(case, starts, switches, self.budget)? {
            Some(table) => table,
            None => self.compiler.table(case, starts, engine, switches, self.budget)?,
        })))
    }
}

/// A packed successor, and the cost of the move to it.
type Edge = (Vec<u64>, u64);

pub(super) struct Compiled<'a>(Table<'a>);

/// What a table promises the search of all its states.
pub(super) struct Promises {
    pub costs: std::ops::RangeInclusive<u64>,
    pub can_fail: bool,
    pub is_reversible: bool,
}

impl Compiled<'_> {
    pub(super) fn promises(&self) -> Promises {
        let shape = self.0.shape();
        Promises { costs: shape.costs.0..=shape.costs.1, can_fail: shape.can_fail, is_reversible: shape.reversible }
    }

    pub(super) fn encode(&self, state: &State) -> Result<Vec<u64>> {
        self.0.encode(state)
    }

    pub(super) fn decode(&self, packed: &[u64]) -> State {
        self.0.decode(packed)
    }

    pub(super) fn is_goal(&self, packed: &[u64]) -> Result<bool> {
        Ok(self.0.find_goal(packed)?.is_some())
    }

    /// The successors with their costs, or nothing if a move fails.
    pub(super) fn expand(&self, packed: &[u64]) -> Result<Option<Vec<Edge>>> {
        let mut out = Successors { ends: vec![0], ..Successors::default() };
        while self.0.expand(packed, &mut out)? == 0 {
            (out.len, out.failed) = (0, false);
            out.costs.resize(2 * out.costs.len() + 16, 0);
            out.states.resize(out.costs.len() * self.0.words(), 0);
        }
        let (least, most) = self.0.shape().costs;
        let successors = out.states.chunks(self.0.words()).zip(&out.costs).take(out.len);
        let successors = successors.map(|(words, &cost)| (words.to_vec(), if least == most { least } else { cost }));
        Ok((!out.failed).then(|| successors.collect()))
    }
}
