//! Solves the cases of one input, side by side once that pays, and delivers their results in order.
//!
//! Cases are first solved one at a time on the caller's thread, so a short run starts no thread and a single large
//! case has them all. After that the caller only reads and delivers. It hands out batches that take about
//! `BATCH_TIME` each, so that a tiny case pays for a small part of one hand-over, and a large one travels alone.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::{Plan, Pool, Solver};
use crate::compile;
use crate::limits::{Budget, lock};
use crate::problem::{Kind, Result};

/// Starting threads is not worth it for less work than this.
const TIME_ALONE: Duration = Duration::from_millis(2);
const BATCH_TIME: Duration = Duration::from_micros(500);
const LARGEST_BATCH: usize = 1024;
const BATCHES_A_THREAD: usize = 4;
/// How long a finished case may wait for the rest of its batch.
const DELIVERY_DELAY: Duration = Duration::from_millis(20);

/// The cases of one input, and what to do with each.
pub(crate) struct InOrder<'a, W> {
    pub pool: &'a Pool,
    pub plan: &'a Plan,
    pub budget: &'a Budget,
    /// The bytes of stack that `work` needs.
    pub stack: usize,
    pub work: W,
}

struct Batch<C, T> {
    cases: Vec<Result<C>>,
    budget: Budget,
    /// The cases that are not yet delivered.
    results: Mutex<Vec<Result<T>>>,
}

/// A batch, and where to say how long it took.
type Order<C, T> = (Arc<Batch<C, T>>, Sender<Duration>);

/// A batch that is handed out. Dropping it stops the work.
struct Pending<C, T> {
    batch: Arc<Batch<C, T>>,
    finished: Receiver<Duration>,
    delivered: usize,
}

impl<W: Sync> InOrder<'_, W> {
    /// Delivers the result of each case, or the failure to read it, until `deliver` fails, as it must for an error.
    pub(crate) fn run<C: Clone + Send + Sync, T: Send, E>(
        &self,
        mut cases: impl Iterator<Item = Result<C>>,
        mut deliver: impl FnMut(Result<T>) -> Result<(), E>,
    ) -> Result<(), E>
    where
        W: Fn(&mut Solver, C, &Plan, &Budget) -> Result<T>,
    {
        let work_alone = |solver: &mut Solver, case: Result<C>| (self.work)(solver, case?, self.plan, self.budget);
        let started = Instant::now();
        let mut left = self.pool.lend(|solver| {
            for case in cases.by_ref() {
                deliver(work_alone(solver, case))?;
                if self.plan.eager || started.elapsed() >= TIME_ALONE {
                    break;
                }
            }
            Ok(cases.by_ref().take(2).collect::<Vec<_>>())
        })?;
        if left.len() == 2 && self.plan.threads() > 1 {
            left = self.side_by_side(&mut left.into_iter().chain(cases.by_ref()), &mut deliver)?;
        }
        self.pool.lend(|solver| left.into_iter().chain(cases).try_for_each(|case| deliver(work_alone(solver, case))))
    }

    /// Gives back the cases that it read and did not deliver, should several at once need too much memory.
    fn side_by_side<C: Clone + Send + Sync, T: Send, E>(
        &self,
        cases: &mut impl Iterator<Item = Result<C>>,
        deliver: &mut impl FnMut(Result<T>) -> Result<(), E>,
    ) -> Result<Vec<Result<C>>, E>
    where
        W: Fn(&mut Solver, C, &Plan, &Budget) -> Result<T>,
    {
        let (orders, queue) = mpsc::channel();
        let queue = Mutex::new(queue);
        thread::scope(|scope| {
            let orders = orders;
            let spawn = |_: &usize| {
                thread::Builder::new()
                    .stack_size(self.stack + 2 * compile::STACK)
                    .spawn_scoped(scope, || self.pool.lend(|solver| self.serve(solver, &queue)))
                    .is_ok()
            };
            let threads = (0..self.plan.threads()).take_while(spawn).count();
            if threads == 0 {
                return Ok(cases.take(2).collect());
            }
            let mut pending = VecDeque::new();
            let mut batch_size = 1;
            loop {
                while pending.len() < threads * BATCHES_A_THREAD {
                    let cases: Vec<_> = cases.take(batch_size).collect();
                    if cases.is_empty() {
                        break;
                    }
                    pending.push_back(Pending::hand_out(cases, self.budget, &orders));
                }
                let Some(oldest) = pending.front_mut() else { return Ok(Vec::new()) };
                let finished = oldest.finished.recv_timeout(DELIVERY_DELAY);
                self.budget.follow(&oldest.batch.budget);
                let results = std::mem::take(&mut *lock(&oldest.batch.results));
                for result in results {
                    if result.as_ref().is_err_and(|problem| problem.kind == Kind::Limit)
                        && !self.budget.is_out_of_time()
                    {
                        return Ok(pending.iter().flat_map(Pending::undelivered).cloned().collect());
                    }
                    deliver(result)?;
                    oldest.delivered += 1;
                }
                match finished {
                    Ok(time) => {
                        let fitting = oldest.batch.cases.len() as f64 * BATCH_TIME.div_duration_f64(time);
                        batch_size = (fitting as usize).clamp(1, LARGEST_BATCH.min(batch_size * 2));
                        pending.pop_front();
                    }
                    Err(RecvTimeoutError::Timeout) => {}
                    // The thread panicked, and the scope passes that on.
                    Err(RecvTimeoutError::Disconnected) => return Ok(Vec::new()),
                }
            }
        })
    }

    fn serve<C: Clone, T>(&self, solver: &mut Solver, queue: &Mutex<Receiver<Order<C, T>>>)
    where
        W: Fn(&mut Solver, C, &Plan, &Budget) -> Result<T>,
    {
        let plan = Plan { threads: Some(1), ..self.plan.clone() };
        let next_order = || lock(queue).recv();
        while let Ok((batch, finished)) = next_order() {
            let started = Instant::now();
            for case in &batch.cases {
                let result = case.clone().and_then(|case| (self.work)(solver, case, &plan, &batch.budget));
                let failed = result.is_err();
                lock(&batch.results).push(result);
                if failed {
                    break;
                }
            }
            // Nobody listens once an earlier case has failed.
            finished.send(started.elapsed()).ok();
        }
    }
}

impl<C, T> Pending<C, T> {
    fn hand_out(cases: Vec<Result<C>>, budget: &Budget, orders: &Sender<Order<C, T>>) -> Self {
        let results = Mutex::new(Vec::with_capacity(cases.len()));
        let batch = Arc::new(Batch { cases, budget: budget.fork(), results });
        let (tell, finished) = mpsc::channel();
        orders.send((batch.clone(), tell)).expect("the queue outlives the threads");
        Self { batch, finished, delivered: 0 }
    }

    fn undelivered(&self) -> &[Result<C>] {
        &self.batch.cases[self.delivered..]
    }
}

impl<C, T> Drop for Pending<C, T> {
    fn drop(&mut self) {
        self.batch.budget.abandon();
    }
}
