//! Reads an input's cases, and runs a piece of work on each.

use std::cell::RefCell;
use std::time::Instant;

use super::{Case, Input, Options, Puzzle};
use crate::eval::{self, Constants};
use crate::input::{self, Cases};
use crate::limits::{self, Budget};
use crate::problem::{Count, Grouped, Kind, Problem, Result};
use crate::report::Error;
use crate::solver::{InOrder, Job, Phases, Plan, Solver};

/// A case as it is read, and the time that this took.
type Read = (Constants, Phases);
type Reads<'a> = &'a mut dyn Iterator<Item = Result<Read>>;

/// Turns a problem in the case of this number into an error that shows its place in the input.
type Locate<'a> = &'a dyn Fn(Problem, u64) -> Error;

impl Puzzle {
    /// Lends each [`Case`] of an input to `visit`, one after another, on this thread. It stops at the first error.
    pub fn each_case<E: From<Error>>(
        &self,
        input: impl Into<Input>,
        options: &Options,
        mut visit: impl FnMut(&mut Case) -> Result<(), E>,
    ) -> Result<(), E> {
        self.find_case(&input.into(), options, |case| visit(case).map(|()| None::<()>)).map(drop)
    }

    /// Lends `ask` the [`Case`] of this number, counted from 1. It reads no further than that case.
    pub fn with_case<T, E: From<Error>>(
        &self,
        input: impl Into<Input>,
        number: usize,
        options: &Options,
        ask: impl FnOnce(&mut Case) -> Result<T, E>,
    ) -> Result<T, E> {
        let (mut ask, mut cases) = (Some(ask), 0);
        let found = self.find_case(&input.into(), options, |case| {
            cases += 1;
            ask.take_if(|_| case.number() == number).map(|ask| ask(case)).transpose()
        })?;
        let missing = || Error::usage(format!("there is no case {number}: the input has {}", Count(cases, "case")));
        found.ok_or_else(|| missing().into())
    }

    /// Lends out one case after another, until `visit` finds something.
    fn find_case<T, E: From<Error>>(
        &self,
        input: &Input,
        options: &Options,
        mut visit: impl FnMut(&mut Case) -> Result<Option<T>, E>,
    ) -> Result<Option<T>, E> {
        let mut search = |solver: &mut Solver, cases: Reads, budget: &Budget, locate: Locate| {
            for (read, number) in cases.zip(1..) {
                let locate_in_case = &|problem| locate(self.in_case(problem, number, budget), number);
                let (constants, spent) = read.map_err(|problem| locate(problem, number))?;
                let case = &self.start(constants, budget).map_err(locate_in_case)?;
                let job = Job { case, from: None, plan: &options.plan, budget, spent };
                let mut case = Case { puzzle: self, options, solver, job, locate: locate_in_case, known: None };
                if let Some(found) = visit(&mut case)? {
                    return Ok(Some(found));
                }
            }
            Ok(None)
        };
        self.read_cases(input, options, |cases, budget, locate| {
            self.0.solvers.lend(|it| search(it, cases, budget, locate))
        })
    }

    /// Works on several cases at once if that pays, and delivers the results in order.
    pub(super) fn side_by_side<T: Send, E: From<Error>>(
        &self,
        input: &Input,
        options: &Options,
        work: impl Fn(&mut Solver, &Job) -> Result<T> + Sync,
        mut deliver: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E> {
        let work = |solver: &mut Solver, (constants, spent): Read, plan: &Plan, budget: &Budget| {
            let number = constants.case as u64;
            let done = self.start(constants, budget);
            let done = done.and_then(|case| work(solver, &Job { case: &case, from: None, plan, budget, spent }));
            done.map_err(|problem| self.in_case(problem, number, budget))
        };
        self.read_cases(input, options, |cases, budget, locate| {
            let (stack, mut number) = (limits::stack_for(self.program().depth), 0);
            InOrder { pool: &self.0.solvers, plan: &options.plan, budget, stack, work }.run(cases, |result| {
                number += 1;
                deliver(result.map_err(|problem| locate(problem, number))?)
            })
        })
    }

    fn read_cases<T, E: From<Error>>(
        &self,
        input: &Input,
        options: &Options,
        run: impl FnOnce(Reads, &Budget, Locate) -> Result<T, E>,
    ) -> Result<T, E> {
        let (program, budget) = (self.program(), options.budget());
        let error = |problem| Error::new(&problem, self.source(), input.source());
        let cut_short = |problem| budget.progress().explain(problem);
        let reading = if input::is_read(program) { "reading the input" } else { "computing the constants" };
        let read_and_run = || {
            budget.begin(reading);
            let mut began = Some(Instant::now());
            let cases = Cases::new(program, &options.params, &input.text, input.format, &budget);
            let cases = RefCell::new(cases.map_err(cut_short).map_err(error)?);
            let mut timed = std::iter::from_fn(|| {
                let began = began.take().unwrap_or_else(Instant::now);
                let spent = || Phases { parse: self.0.parse_time, read: began.elapsed(), ..Phases::default() };
                budget.begin(reading);
                cases.borrow_mut().next().map(|case| Ok((case.map_err(cut_short)?, spent())))
            });
            run(&mut timed, &budget, &|problem, number| error(cases.borrow_mut().explain(problem, number)))
        };
        limits::with_stack(program.depth, || Ok(read_and_run())).map_err(error)?
    }

    fn start(&self, constants: Constants, budget: &Budget) -> Result<eval::Case<'_>> {
        budget.begin("computing the starts");
        eval::Case::new(self.program(), constants, budget)
    }

    /// Adds to a problem what the search had proved and, if there are several cases, which one it is in.
    fn in_case(&self, problem: Problem, number: u64, budget: &Budget) -> Problem {
        let problem = budget.progress().explain(problem);
        match problem.kind {
            Kind::Puzzle | Kind::Limit | Kind::Interrupted if self.program().repeat.is_some() => {
                problem.note(format!("in case {}", Grouped(number)))
            }
            _ => problem,
        }
    }
}
