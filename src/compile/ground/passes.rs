//! Runs the specialiser until what it assumes is shown to hold.

use std::sync::Arc;

use super::specialise::{Cache, Findings, Grounding, OrStop, Specialiser, Stop};
use crate::check::tree::FieldId;
use crate::compile::encoding::{Codec, Encoding, Escape, Guesses};
use crate::compile::ir::{Graph, Range, Statement};
use crate::compile::model::Moves;
use crate::compile::operators::{SPLITTING, split};
use crate::problem::Result;

/// A move of more nodes than this takes longer to compile than unrolling it is worth, unless it has operators.
const MOST_NODES: usize = 1_500;

/// What one pass of the specialiser gives.
type Pass = (Vec<Statement>, Findings);

pub(super) struct Passes<'a> {
    pub grounding: Grounding<'a, 'a>,
    pub exchanged: Vec<FieldId>,
    pub graph: Graph,
    pub cache: &'a mut Cache,
}

impl Passes<'_> {
    /// The encoding, the moves, and the range of their costs.
    pub(super) fn run(mut self) -> Result<OrStop<(Encoding, Moves, Range)>> {
        let (encoding, (mut statements, mut found)) = match self.settle_guesses()? {
            Ok(found) => found,
            Err(stop) => return Ok(Err(stop)),
        };
        let is_large = self.graph.size_of(&statements) > MOST_NODES;
        let work = if is_large || !found.relied_on.is_empty() { SPLITTING } else { 0 };
        let split = || split(&mut self.graph.clone(), &encoding.layout, &statements, work, &mut |_, _| true);
        let operators = (work > 0).then(split).flatten().map(Arc::new).ok_or(work);
        let is_exchanged =
            |&field: &FieldId| operators.as_ref().is_ok_and(|all| all.only_exchange(encoding.bits_of(field)));
        if !found.relied_on.iter().all(is_exchanged) {
            self.exchanged.clear();
            return self.run();
        }
        if is_large && operators.is_err() {
            let smaller = self.pass(&encoding, MOST_NODES).ok();
            let is_sound = |(_, found): &Pass| found.guesses_hold() && found.relied_on.is_empty();
            (statements, found) = smaller.filter(is_sound).unwrap_or((statements, found));
        }
        let Findings { choices, has_index, costs, relied_on, .. } = found;
        Ok(Ok((encoding, Moves { graph: self.graph, statements, choices, has_index, relied_on, operators }, costs)))
    }

    fn settle_guesses(&mut self) -> Result<OrStop<(Encoding, Pass)>> {
        let Grounding { case, starts, budget, .. } = self.grounding;
        let mut guesses = Guesses::new(starts);
        // What held before the guesses were narrowed, and whether that was the last thing done to them.
        let (mut settled, mut is_narrowed) = (None, false);
        loop {
            let encoding = Encoding::new(case, Some(&mut guesses), self.graph.most_tabled, budget)?;
            let pass = match self.pass(&encoding, usize::MAX) {
                Ok(pass) => pass,
                Err(stop) => return Ok(settled.ok_or(stop)),
            };
            let (escapes, holds) = (&pass.1.escapes, pass.1.guesses_hold());
            let may_narrow = !is_narrowed && !escapes.iter().any(Escape::is_out_of_range);
            let narrower = may_narrow.then(|| guesses.narrowed(escapes)).flatten();
            is_narrowed = narrower.is_some();
            match narrower {
                Some(narrower) => (guesses, settled) = (narrower, holds.then_some((encoding, pass))),
                None if holds => return Ok(Ok((encoding, pass))),
                None if settled.is_none() && !guesses.is_exhausted() => guesses.widen(escapes),
                None => return Ok(settled.ok_or(Stop::TooLarge)),
            }
        }
    }

    fn pass(&mut self, encoding: &Encoding, most_nodes: usize) -> OrStop<Pass> {
        let is_plain =
            |field: &FieldId| encoding.field(*field).0.item().and_then(Codec::values).is_some_and(|values| values > 1);
        let exchanged: Vec<FieldId> = self.exchanged.iter().copied().filter(is_plain).collect();
        let mut specialiser = Specialiser::new(self.grounding, encoding, &exchanged, &mut self.graph, self.cache)?;
        Ok((specialiser.moves(most_nodes)?, specialiser.found))
    }
}
