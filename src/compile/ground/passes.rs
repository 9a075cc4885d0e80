//! Runs the specialiser until what it assumes is shown to hold.

use std::sync::Arc;

use super::parameters::Givens;
use super::specialise::{Cache, Specialiser, Step, Stop, Subject};
use crate::check::tree::FieldId;
use crate::compile::encoding::{Codec, Encoding, Escape, Guesses};
use crate::compile::ir::{Graph, Range, Statement};
use crate::compile::model::{Choice, Moves};
use crate::compile::operators::{SPLITTING, split};
use crate::eval::{Case, State};
use crate::limits::Budget;
use crate::problem::Result;

/// A move of more nodes than this takes longer to compile than unrolling it is worth, unless its rows are plain.
const MOST_NODES: usize = 1_500;

/// What one pass of the specialiser gives.
struct Pass {
    statements: Vec<Statement>,
    choices: Vec<Choice>,
    has_index: bool,
    costs: Range,
    escapes: Vec<Escape>,
    relied_on: Vec<FieldId>,
}

impl Pass {
    fn holds(&self) -> bool {
        self.escapes.iter().all(|escape| escape.fits)
    }
}

pub(super) struct Passes<'a> {
    pub case: &'a Case<'a>,
    pub starts: &'a [State],
    pub rolls: bool,
    pub budget: &'a Budget,
    pub givens: Option<&'a Givens>,
    pub exchanged: Vec<FieldId>,
    pub graph: Graph,
    pub cache: &'a mut Cache,
}

impl Passes<'_> {
    /// The encoding, the moves, and the range of their costs.
    pub(super) fn run(mut self) -> Result<Step<(Encoding, Moves, Range)>> {
        let (encoding, mut pass) = match self.settle_guesses()? {
            Ok(found) => found,
            Err(stop) => return Ok(Err(stop)),
        };
        let is_large = self.graph.reachable(Statement::roots_of(&pass.statements)).len() > MOST_NODES;
        let work = if is_large || !pass.relied_on.is_empty() { SPLITTING } else { 0 };
        let operators = (work > 0)
            .then(|| split(&mut self.graph.clone(), &encoding.layout, &pass.statements, work, &mut |_, _| true));
        let operators = operators.flatten().map(Arc::new).ok_or(work);
        let is_exchanged =
            |&field: &FieldId| operators.as_ref().is_ok_and(|all| all.only_exchange(encoding.bits_of(field)));
        if !pass.relied_on.iter().all(is_exchanged) {
            self.exchanged.clear();
            return self.run();
        }
        if is_large && operators.is_err() {
            let smaller = self.pass(&encoding, MOST_NODES).ok();
            pass = smaller.filter(|smaller| smaller.holds() && smaller.relied_on.is_empty()).unwrap_or(pass);
        }
        let Pass { statements, choices, has_index, costs, relied_on, .. } = pass;
        Ok(Ok((encoding, Moves { graph: self.graph, statements, choices, has_index, relied_on, operators }, costs)))
    }

    fn settle_guesses(&mut self) -> Result<Step<(Encoding, Pass)>> {
        let mut guesses = Guesses::new(self.starts);
        // What held before the guesses were narrowed, and whether that was the last thing done to them.
        let (mut settled, mut is_narrowed) = (None, false);
        loop {
            let encoding = Encoding::new(self.case, Some(&mut guesses), self.graph.most_tabled, self.budget)?;
            let moves = match self.pass(&encoding, usize::MAX) {
                Ok(moves) => moves,
                Err(stop) => return Ok(settled.ok_or(stop)),
            };
            let may_narrow = !is_narrowed && !moves.escapes.iter().any(Escape::is_out_of_range);
            let narrower = may_narrow.then(|| guesses.narrowed(&moves.escapes)).flatten();
            is_narrowed = narrower.is_some();
            match narrower {
                Some(narrower) => (guesses, settled) = (narrower, moves.holds().then_some((encoding, moves))),
                None if moves.holds() => return Ok(Ok((encoding, moves))),
                None if settled.is_none() && !guesses.is_exhausted() => guesses.widen(&moves.escapes),
                None => return Ok(settled.ok_or(Stop::TooLarge)),
            }
        }
    }

    fn pass(&mut self, encoding: &Encoding, most_nodes: usize) -> Step<Pass> {
        let is_plain =
            |field: &FieldId| encoding.field(*field).0.item().and_then(Codec::values).is_some_and(|values| values > 1);
        let exchanged: Vec<FieldId> = self.exchanged.iter().copied().filter(is_plain).collect();
        let subject = Subject {
            case: self.case,
            starts: self.starts,
            encoding,
            exchanged: &exchanged,
            givens: self.givens,
            rolls: self.rolls,
            budget: self.budget,
        };
        let mut specialiser = Specialiser::new(subject, &mut self.graph, self.cache)?;
        let statements = specialiser.moves(most_nodes)?;
        let Specialiser { choices, costs, escapes, relied_on, has_index, .. } = specialiser;
        Ok(Pass { statements, choices, has_index, costs, escapes, relied_on })
    }
}
