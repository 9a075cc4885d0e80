//! A case with its successor table.

use std::time::Duration;

use super::job::Job;
use crate::compile::Table;
use crate::eval::State;
use crate::search::{Options, Space, Task, Want};

#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub job: &'a Job<'a>,
    pub table: &'a Table<'a>,
    pub start_states: &'a [State],
    /// `start_states`, packed.
    pub starts: &'a [u64],
    /// The time that the evaluator may take over something that could be compiled.
    pub evaluator_time: Option<Duration>,
}

impl<'a> Context<'a> {
    /// A search of `space`, which is the table or stands for it, on one thread.
    pub(super) fn task(&self, space: &'a dyn Space, want: Want) -> Task<'a> {
        let plan = self.job.plan;
        let options = Options { want, threads: 1, forbidden: plan.forbidden, eager: plan.eager };
        Task::new(space, self.starts, options, self.job.budget)
    }
}
