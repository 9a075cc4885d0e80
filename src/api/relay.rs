//! Carries the error of a caller's callback out through the solver, which knows only its own problems.

use crate::limits;
use crate::problem::{Problem, Result};
use crate::report::Error;

pub(super) struct Relay<E>(Option<E>);

impl<E: From<Error>> Relay<E> {
    pub(super) fn new() -> Self {
        Self(None)
    }

    /// Keeps the callback's error, and gives the solver an interruption in its place.
    pub(super) fn pass<T>(&mut self, result: Result<T, E>) -> Result<T> {
        result.map_err(|error| {
            self.0 = Some(error);
            limits::interrupted()
        })
    }

    /// The callback's error if there was one, and otherwise the solver's result.
    pub(super) fn finish<T>(self, result: Result<T>, locate: impl FnOnce(Problem) -> Error) -> Result<T, E> {
        self.0.map_or_else(|| Ok(result.map_err(locate)?), Err)
    }
}
