//! How to solve.

use std::sync::Arc;
use std::time::Duration;

use crate::limits::{self, Allowance, Budget, Cancel, Observer, Progress};
use crate::problem::Problem;
use crate::report::Error;
use crate::solver::{Method, Plan};

/// Params, limits and the way to search. One value can serve any number of solves.
///
/// ```
/// use std::time::Duration;
/// use puzzle_dsl::{Options, Puzzle};
///
/// let doors = Puzzle::builtin("doors").unwrap();
/// let options = Options::new().set("switch_cost", 10).time_limit(Duration::from_secs(60));
/// assert_eq!(doors.solve_with("0 0\n0 2\nOMO", &options)?.cost(), Some(12));
/// # Ok::<(), puzzle_dsl::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(super) params: Vec<(String, String)>,
    pub(crate) plan: Plan,
    pub(super) allowance: Allowance,
    pub(super) without_routes: bool,
    /// The budget that all calls share once the clock is started. Until then each call has its own.
    budget: Option<Budget>,
}

impl Options {
    /// No time limit, all cores, most of the free memory, and a route with each answer.
    pub fn new() -> Self {
        Self::default()
    }

    /// Overrides a `param` of the puzzle.
    #[expect(clippy::needless_pass_by_value, reason = "callers write `set(name, 10)`")]
    pub fn set(mut self, name: impl Into<String>, value: impl ToString) -> Self {
        self.params.push((name.into(), value.to_string()));
        self
    }

    /// Whether answers have their [`Route`](crate::Route). A large search is quicker and smaller without.
    pub fn routes(self, wanted: bool) -> Self {
        Self { without_routes: !wanted, ..self }
    }

    /// Sets how to search. Every method gives the same answer.
    pub fn method(mut self, method: Method) -> Self {
        self.plan.method = method;
        self
    }

    /// Sets the most threads that read and search. Every number gives the same answer.
    pub fn threads(mut self, threads: usize) -> Self {
        (self.plan.threads, self.allowance.threads) = (Some(threads), Some(threads));
        self
    }

    /// Gives up when the whole process, and not only this solve, holds this many bytes.
    pub fn memory(mut self, bytes: usize) -> Self {
        self.allowance.memory = Some(bytes);
        self
    }

    /// Gives up when one call has taken this long.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.allowance.time = Some(limit);
        self
    }

    /// Gives up when this switch is thrown.
    ///
    /// ```
    /// use puzzle_dsl::{Cancel, Kind, Options, Puzzle};
    ///
    /// let endless = Puzzle::parse("state { n = 0 }; move add { n += 1 }; goal n < 0")?;
    /// let cancel = Cancel::new();
    /// let options = Options::new().cancel(cancel.clone());
    /// let solving = std::thread::spawn(move || endless.solve_with("", &options));
    /// cancel.cancel();
    /// assert_eq!(solving.join().unwrap().unwrap_err().kind(), Kind::Interrupted);
    /// # Ok::<(), puzzle_dsl::Error>(())
    /// ```
    pub fn cancel(mut self, cancel: Cancel) -> Self {
        self.allowance.cancel = cancel;
        self
    }

    /// Calls `observer` several times a second during a long solve, on one of the threads that work.
    pub fn on_progress(mut self, observer: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.allowance.observer = Some(Observer(Arc::new(observer)));
        self
    }

    /// Calls `observer` with each warning that arises during a solve: that machine code can't be run here, or that a
    /// run-time check has found a fault in `solve` itself, and the search has gone on by a plainer way.
    pub fn on_warning(mut self, observer: impl Fn(Error) + Send + Sync + 'static) -> Self {
        self.allowance.on_warning = Some(Observer(Arc::new(move |warning: &Problem| observer(warning.clone().into()))));
        self
    }

    /// Starts the clock now, so that the time limit covers all later calls together. Set the limits before this.
    pub fn start_clock(self) -> Self {
        Self { budget: Some(self.budget()), ..self }
    }

    /// The error of a run on the [started clock](Self::start_clock) that has not stopped by itself, though it was
    /// cancelled or is out of time. It says what is proved so far.
    pub(crate) fn overdue(&self) -> Error {
        let limit = self.allowance.time.filter(|_| !self.allowance.cancel.is_cancelled());
        self.budget().progress().explain(limit.map_or_else(limits::interrupted, limits::out_of_time)).into()
    }

    pub(super) fn budget(&self) -> Budget {
        self.budget.clone().unwrap_or_else(|| Budget::new(self.allowance.clone()))
    }
}
