//! Runs the specialiser until what it assumes is shown to hold.

use super::Switches;
use super::encoding::{Codec, Encoding, Escape, Guesses};
use super::ir::{Graph, Range, Statement};
use super::mould::Givens;
use super::rows::{KnownRows, SPLITTING};
use super::specialise::{Cache, Choice, Specialiser, Step, Stop, Subject};
use crate::check::tree::FieldId;
use crate::eval::{Case, State};
use crate::limits::Budget;
use crate::problem::Result;

/// A move of more nodes than this takes longer to compile than unrolling it is worth, unless its rows are plain.
const MOST_NODES: usize = 1_500;

/// What one pass of the specialiser gives.
pub struct Moves {
    pub statements: Vec<Statement>,
    pub choices: Vec<Choice>,
    pub has_index: bool,
    pub costs: Range,
    escapes: Vec<Escape>,
    pub relied_on: Vec<FieldId>,
}

impl Moves {
    fn holds(&self) -> bool {
        self.escapes.iter().all(|escape| escape.fits)
    }
}

pub struct Passes<'a> {
    pub case: &'a Case<'a>,
    pub starts: &'a [State],
    pub switches: Switches,
    pub budget: &'a Budget,
    pub givens: Option<&'a Givens>,
    pub exchanged: Vec<FieldId>,
    pub graph: &'a mut Graph,
    pub cache: &'a mut Cache,
    pub rows: &'a mut KnownRows,
}

impl Passes<'_> {
    pub fn run(&mut self) -> Result<Step<(Encoding, Moves)>> {
        let (encoding, moves) = match self.settle_guesses()? {
            Ok(found) => found,
            stop => return Ok(stop),
        };
        let is_large = self.graph.reachable(Statement::roots_of(&moves.statements)).len() > MOST_NODES;
        let work = if is_large || !moves.relied_on.is_empty() { SPLITTING } else { 0 };
        let rows = self.rows.find(self.graph, &encoding.layout, &moves.statements, work, &mut |_, _| true);
        let is_exchanged =
            |&field: &FieldId| rows.as_ref().is_some_and(|rows| rows.only_exchange(encoding.bits_of(field)));
        if !moves.relied_on.iter().all(is_exchanged) {
            (self.exchanged, *self.rows) = Default::default();
            return self.run();
        }
        if is_large && rows.is_none() {
            let smaller =
                self.pass(&encoding, MOST_NODES).ok().filter(|smaller| smaller.holds() && smaller.relied_on.is_empty());
            return Ok(Ok((encoding, smaller.unwrap_or(moves))));
        }
        Ok(Ok((encoding, moves)))
    }

    fn settle_guesses(&mut self) -> Result<Step<(Encoding, Moves)>> {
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

    fn pass(&mut self, encoding: &Encoding, most_nodes: usize) -> Step<Moves> {
        let is_plain =
            |field: &FieldId| encoding.field(*field).0.item().and_then(Codec::values).is_some_and(|values| values > 1);
        let exchanged: Vec<FieldId> = self.exchanged.iter().copied().filter(is_plain).collect();
        let subject = Subject {
            case: self.case,
            starts: self.starts,
            encoding,
            exchanged: &exchanged,
            givens: self.givens,
            rolls: self.switches.roll,
            budget: self.budget,
        };
        let mut specialiser = Specialiser::new(subject, self.graph, self.cache)?;
        let statements = specialiser.moves(most_nodes)?;
        let Specialiser { choices, costs, escapes, relied_on, has_index, .. } = specialiser;
        Ok(Moves { statements, choices, has_index, costs, escapes, relied_on })
    }
}
