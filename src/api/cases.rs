//! Runs a piece of work on each case of an input.

use std::time::Instant;

use super::{Input, Options, Puzzle};
use crate::eval::{Case, Constants};
use crate::input::{self, Cases};
use crate::limits::{self, Budget};
use crate::problem::{Grouped, Kind, Problem, Result};
use crate::report::Error;
use crate::solver::{InOrder, Job, Phases, Plan, Solver};

/// A case as it is read, and the time that this took.
type Read = (Constants, Phases);

/// Why the cases ended early.
enum Stop<E> {
    Failed(Problem),
    Refused(E),
}

impl Puzzle {
    /// Works on several cases at once if that pays, and delivers the results in order.
    pub(crate) fn side_by_side<T: Send, E: From<Error>>(
        &self,
        input: &Input,
        options: &Options,
        work: impl Fn(&mut Solver, &Job) -> Result<T> + Sync,
        mut deliver: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E> {
        self.with_cases(input, options, |cases, budget, finished| {
            let work = |solver: &mut Solver, case, plan: &Plan, budget: &Budget| {
                self.with_job(case, plan, budget, |job| work(solver, job))
            };
            let stack = limits::stack_for(self.program().depth);
            InOrder { pool: &self.0.solvers, plan: &options.plan, budget, stack, work }.run(cases, |result| {
                deliver(result.map_err(Stop::Failed)?).map_err(Stop::Refused)?;
                *finished += 1;
                Ok(())
            })
        })
    }

    /// Works on one case after another, on this thread.
    #[cfg(any(test, feature = "cli"))]
    pub(crate) fn in_turn(
        &self,
        input: &Input,
        options: &Options,
        mut work: impl FnMut(&mut Solver, &Job) -> Result<()>,
    ) -> Result<(), Error> {
        self.with_cases(input, options, |cases, budget, finished| {
            let mut solver = self.0.solvers.take();
            for case in cases {
                let done =
                    case.and_then(|case| self.with_job(case, &options.plan, budget, |job| work(&mut solver, job)));
                done.map_err(Stop::Failed)?;
                *finished += 1;
            }
            Ok(())
        })
    }

    /// `run` counts the cases that it finishes, so that an error can say which one it is in.
    fn with_cases<E: From<Error>>(
        &self,
        input: &Input,
        options: &Options,
        run: impl FnOnce(&mut dyn Iterator<Item = Result<Read>>, &Budget, &mut u64) -> Result<(), Stop<E>>,
    ) -> Result<(), E> {
        let (program, budget) = (self.program(), options.budget());
        let error = |problem| Error::new(&problem, self.source(), input.source());
        let cut_short = |problem| budget.progress().explain(problem);
        let reading = if input::is_read(program) { "reading the input" } else { "computing the constants" };
        let read_and_run = || {
            budget.begin(reading);
            let mut began = Some(Instant::now());
            let cases = Cases::new(program, &options.params, &input.text, input.format, &budget);
            let mut cases = cases.map_err(cut_short).map_err(error)?;
            let mut timed = std::iter::from_fn(|| {
                let began = began.take().unwrap_or_else(Instant::now);
                let spent = || Phases { parse: self.0.parse_time, read: began.elapsed(), ..Phases::default() };
                budget.begin(reading);
                cases.next().map(|case| Ok((case.map_err(cut_short)?, spent())))
            });
            let mut finished = 0;
            run(&mut timed, &budget, &mut finished).map_err(|stop| match stop {
                Stop::Failed(problem) => error(cases.explain(problem, finished + 1)).into(),
                Stop::Refused(refusal) => refusal,
            })
        };
        limits::with_stack(program.depth, || Ok(read_and_run())).map_err(error)?
    }

    fn with_job<T>(
        &self,
        (constants, spent): Read,
        plan: &Plan,
        budget: &Budget,
        work: impl FnOnce(&Job) -> Result<T>,
    ) -> Result<T> {
        let number = constants.case;
        budget.begin("computing the starts");
        let case = Case::new(self.program(), constants, budget);
        let done = case.and_then(|case| work(&Job { case: &case, from: None, plan, budget, spent }));
        done.map_err(|problem| budget.progress().explain(problem)).map_err(|problem| match problem.kind {
            Kind::Puzzle | Kind::Limit | Kind::Interrupted if self.program().repeat.is_some() => {
                problem.note(format!("in case {}", Grouped(number as u64)))
            }
            _ => problem,
        })
    }
}
