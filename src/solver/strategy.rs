//! The one place that picks the engine for a case.
//!
//! The reference search stands apart. Everything else starts on the evaluator, for as long as its [`Credit`] lasts,
//! and then starts again: as a lattice if it is one and that search does not decline, and otherwise on native code,
//! where [`policy`] picks the shortcuts. Among many small cases, a template takes the evaluator's turn.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::credit::{Credit, Pause};
use super::lattice::{Case, Lattices, OnLattice};
use super::shelf::Shelf;
use super::shortcuts::{self, Taken};
use super::{Job, Method, Plan, Stats, failure, policy, walk};
use crate::analyse;
use crate::compile::{Compiler, Engine, Table};
use crate::eval::reference::{self, Verdict};
use crate::eval::{Solution, State};
use crate::limits::{Budget, SEARCHING};
use crate::problem::{Cause, Problem, Result, Suspect};
use crate::search::{Options, Outcome, Sample, Sampled, Searcher, Want};

/// Beside an input that took this long to read, compiling goes unnoticed, and encoding it twice would not.
const LONG_READ: Duration = Duration::from_millis(3);
/// The evaluator makes no successor more quickly. The search counts them more often than it looks at the clock.
const QUICKEST_SUCCESSOR: Duration = Duration::from_nanos(200);
/// A template makes this many successors in about twice the time that compiling a case can take.
const TEMPLATE_WORK: u64 = 120_000;
/// A solver that has held more memory than this gives it back when it is done.
const MOST_IDLE_BYTES: u64 = 16 << 20;

/// Searches one case after another of one puzzle, and keeps its tables, machine code and buffers in between.
#[derive(Default)]
pub struct Solver {
    compiler: Compiler,
    searcher: Searcher,
    lattices: Lattices,
    starts: Vec<u64>,
    credit: Credit,
    /// Between tries of a template.
    pause: Pause,
    shelf: Arc<Shelf>,
    /// Whether the last search looked for shortcuts, which take memory.
    has_analysed: bool,
    is_bulky: bool,
}

/// What a search found.
pub struct Searched<T> {
    /// The least cost of a solution, if there is one and the search was for one.
    pub cost: Option<u64>,
    pub found: T,
    pub stats: Stats,
}

/// A table, and all else that a search of it needs.
pub(super) struct Search<'a> {
    pub job: &'a Job<'a>,
    pub table: &'a Table<'a>,
    /// The table, with the run-time checks of its compiled moves.
    pub space: &'a Sampled<'a, Table<'a>>,
    pub searcher: &'a mut Searcher,
    pub starts: &'a [u64],
    pub start_states: &'a [State],
    pub options: Options,
    /// The time that the evaluator may take over something that could be compiled.
    pub credit: Option<Duration>,
    pub shelf: &'a Shelf,
    pub taken: Taken,
}

impl Solver {
    pub(super) fn sharing(shelf: Arc<Shelf>) -> Self {
        Self { shelf, ..Self::default() }
    }

    /// Finds the least cost and, if it is wanted, the solution that the language picks. A failing move is an error.
    pub fn solve(&mut self, job: &Job, wants_solution: bool) -> Result<Searched<Option<Solution>>> {
        if job.plan.method == Method::Reference && job.from.is_none() {
            return by_reference(job);
        }
        let want = if wants_solution { Want::BestRoutes } else { Want::Cost };
        let on_lattice = &mut |case: &mut Case| case.solve(wants_solution);
        self.search_any(job, SEARCHING, want, Some(on_lattice), policy::find, |search, cost| match cost {
            Some(_) if wants_solution => walk::first_route(search).map(Some),
            _ => Ok(None),
        })
    }

    /// A search that has no use for a lattice.
    pub(super) fn search<T>(
        &mut self,
        job: &Job,
        phase: &'static str,
        want: Want,
        run: impl FnMut(&mut Search) -> Result<Outcome>,
        conclude: impl FnMut(&mut Search, Option<u64>) -> Result<T>,
    ) -> Result<Searched<T>> {
        self.search_any(job, phase, want, None, run, conclude)
    }

    /// Searches by ever plainer plans, for as long as one runs out of memory in a shortcut or fails a run-time check.
    pub(super) fn search_any<T>(
        &mut self,
        job: &Job,
        phase: &'static str,
        want: Want,
        mut on_lattice: Option<OnLattice<T>>,
        mut run: impl FnMut(&mut Search) -> Result<Outcome>,
        mut conclude: impl FnMut(&mut Search, Option<u64>) -> Result<T>,
    ) -> Result<Searched<T>> {
        job.budget.begin("compiling");
        let mut plainer = self.shelf.suspects.trusted(job.plan);
        loop {
            let plan = plainer.as_ref().unwrap_or(job.plan);
            let on_lattice = on_lattice.as_mut().map(|it| &mut **it as OnLattice<T>);
            let problem = match self.search_by(&Job { plan, ..*job }, phase, want, on_lattice, &mut run, &mut conclude)
            {
                Ok(searched) => return Ok(searched),
                Err(problem) => problem,
            };
            plainer = Some(match problem.cause {
                Some(Cause::Memory) if self.has_analysed => plan.without(Suspect::Shortcuts),
                Some(Cause::Fault(suspect)) if self.shelf.suspects.add(suspect, plan, &problem, job.budget) => {
                    job.budget.begin("compiling");
                    plan.without(suspect)
                }
                _ => return Err(problem),
            });
            self.shelf.clear();
            *self = Self::sharing(self.shelf.clone());
        }
    }

    /// Runs `run` on one engine after another until it does not give up, and then `conclude` on the same table.
    fn search_by<T>(
        &mut self,
        job: &Job,
        phase: &'static str,
        want: Want,
        mut on_lattice: Option<OnLattice<T>>,
        mut run: impl FnMut(&mut Search) -> Result<Outcome>,
        conclude: impl FnOnce(&mut Search, Option<u64>) -> Result<T>,
    ) -> Result<Searched<T>> {
        self.has_analysed = false;
        let (plan, budget, mut stats) = (job.plan, job.budget, job.blank_stats());
        (stats.method, stats.gave_way) = (Method::Bfs.name(), why_not(plan.method));
        let forced = plan.engine.or(match plan.method {
            Method::Auto | Method::Bfs => None,
            Method::Bidirectional | Method::Guided => Some(Engine::Native),
            Method::Reference => Some(Engine::Evaluator),
        });
        let mut trial = self.credit.allowance().filter(|_| forced.is_none() && job.spent.read < LONG_READ);
        let mut may_share = plan.switches.template.unwrap_or(forced.is_none()) && self.pause.is_over();
        self.pause.let_pass();
        let start_states = &job.starts()?;
        loop {
            budget.enter("compiling");
            let began = Instant::now();
            let template = match std::mem::take(&mut may_share) {
                true => self.compiler.template(job.case, start_states, plan.switches, budget)?,
                false => None,
            };
            let is_shared = template.is_some();
            trial = trial.filter(|_| !is_shared);
            let engine = forced.unwrap_or(if trial.is_some() { Engine::Evaluator } else { Engine::Native });
            let table = &match template {
                Some(table) => table,
                None => self.compiler.table(job.case, start_states, engine, plan.switches, budget)?,
            };
            self.starts.clear();
            start_states.iter().try_for_each(|start| table.encode_into(start, &mut self.starts))?;
            if let Some(on_lattice) =
                on_lattice.take_if(|_| engine == Engine::Native && !is_shared && !plan.without_lattice)
                && let Some(mut case) = self.lattices.case(job, table, start_states, &self.starts)
            {
                budget.enter(phase);
                let derived = Instant::now();
                let found = on_lattice(&mut case);
                self.is_bulky |= case.bytes() > MOST_IDLE_BYTES;
                if let Some((cost, found)) = found? {
                    budget.audit(plan.eager, |budget| case.audit(budget))?;
                    self.credit.renew(derived - began);
                    stats.seconds.compile += derived - began;
                    case.record(&mut stats, derived);
                    return Ok(Searched { cost, found, stats });
                }
            }
            let engine = if table.is_native() { Engine::Native } else { Engine::Evaluator };
            let compiled = Instant::now();
            stats.seconds.compile += compiled - began;
            if trial.is_none() && !is_shared {
                self.credit.renew(compiled - began);
            }

            budget.enter(phase);
            let (options, credit) =
                (options(plan, want, trial, is_shared), self.credit.allowance().filter(|_| !plan.eager));
            let (searcher, starts) = (&mut self.searcher, &self.starts[..]);
            let (shelf, taken) = (&*self.shelf, Taken::default());
            let check = &|sample: Sample, budget: &Budget| table.audit(sample, budget);
            let space = &Sampled { space: table, check, budget, eager: plan.eager };
            let mut search =
                Search { job, table, space, searcher, starts, start_states, options, credit, shelf, taken };
            let outcome = match trial {
                Some(time) => budget.attempt(time, || run(&mut search)).map(|it| it.unwrap_or(Outcome::GaveUp)),
                None => run(&mut search),
            };
            let searched = Instant::now();
            self.has_analysed = search.taken.was_asked && analyse::is_fit(table).is_ok();
            stats.seconds.search += searched - compiled;
            self.is_bulky |= search.searcher.stats().bytes > MOST_IDLE_BYTES;
            if trial.take().is_some() {
                self.credit.spend(searched - began, matches!(outcome, Ok(Outcome::GaveUp)));
            }
            if is_shared {
                self.pause.after_try(matches!(outcome, Ok(Outcome::GaveUp)));
            }

            let cost = match outcome? {
                Outcome::Goal(cost) => Some(cost),
                Outcome::Exhausted => None,
                Outcome::Failure => return Err(walk::first_failure(&mut search)?),
                Outcome::GaveUp => continue,
            };
            budget.enter("tracing the solution");
            let found = conclude(&mut search, cost)?;
            stats.record(engine, &search.searcher.stats());
            stats.fast_paths.extend(table.fast_paths());
            search.taken.record(plan.method, &mut stats);
            stats.seconds.walk = searched.elapsed();
            return Ok(Searched { cost, found, stats });
        }
    }

    /// How a case is encoded and compiled, and the expressions that can't be.
    pub fn describe(&mut self, job: &Job) -> Result<(String, Vec<Problem>)> {
        job.budget.enter("compiling");
        let starts = job.starts()?;
        let table = self.compiler.table(job.case, &starts, Engine::Native, job.plan.switches, job.budget)?;
        let starts = starts.iter().map(|start| table.encode(start)).collect::<Result<Vec<_>>>()?.concat();
        Ok((format!("{}\n{}", table.describe(), shortcuts::describe(&table, &starts)?), table.uncompiled()))
    }

    pub(super) fn is_worth_keeping(&self) -> bool {
        !self.is_bulky
    }
}

impl Search<'_> {
    pub fn find(search: &mut Search) -> Result<Outcome> {
        search.searcher.find(search.space, search.starts, &search.options, search.job.budget)
    }
}

/// `trial` is the evaluator's time, if it is only being given a try.
fn options(plan: &Plan, want: Want, trial: Option<Duration>, is_template: bool) -> Options {
    let work =
        trial.map(|time| time.div_duration_f64(QUICKEST_SUCCESSOR) as u64).or(is_template.then_some(TEMPLATE_WORK));
    Options {
        want,
        threads: if work.is_some() { 1 } else { plan.threads() },
        work,
        forbidden: plan.forbidden,
        eager: plan.eager,
    }
}

/// Why a method that was asked for by name gives way to `bfs`, unless the policy gets a say.
fn why_not(method: Method) -> Option<String> {
    match method {
        Method::Auto | Method::Bfs => None,
        Method::Bidirectional | Method::Guided => {
            Some(format!("{} gave way: counting, exploring and walks on a large grid only go forward", method.name()))
        }
        Method::Reference => Some("reference gave way: it only solves a case from its starts".into()),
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
    stats.seconds.search = began.elapsed();
    Ok(Searched { cost: found.as_ref().map(|solution| solution.cost), found, stats })
}
