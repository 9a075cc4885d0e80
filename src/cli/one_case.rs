//! The choice of a case, for commands that work on only one.

use std::num::NonZeroUsize;

use clap::Args;

use crate::problem::{Count, Problem, Result};
use crate::solver::{Job, Solver};
use crate::{Error, Input, Options, Puzzle};

#[derive(Args)]
pub(super) struct OneCase {
    /// Which case of the input, counted from 1
    #[arg(long, value_name = "N", default_value = "1")]
    case: NonZeroUsize,
}

impl OneCase {
    /// Reads no further than the case.
    pub(super) fn run<T>(
        &self,
        puzzle: &Puzzle,
        input: &Input,
        options: &Options,
        mut work: impl FnMut(&mut Solver, &Job) -> Result<T>,
    ) -> Result<T, Error> {
        let (mut done, mut cases) = (None, 0);
        let ended = puzzle.in_turn(input, options, |solver, job| {
            cases += 1;
            if job.number() < self.case.get() {
                return Ok(());
            }
            done = Some(work(solver, job)?);
            Err(Problem::usage("no more cases are wanted"))
        });
        done.ok_or_else(|| {
            let message = format!("there is no case {}: the input has {}", self.case, Count(cases, "case"));
            ended.err().unwrap_or_else(|| Problem::usage(message).into())
        })
    }
}
