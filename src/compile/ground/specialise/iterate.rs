//! Going through a collection: unrolled where it is short, and by a loop elsewhere.

use std::sync::Arc;

use super::fold::Going;
use super::symbolic::Symbolic;
use super::{OrStop, Residual, Specialiser, Stop};
use crate::compile::ir::{Binary, Column, Node, Range};

/// A loop of up to this many rounds is unrolled, where that takes no more than `UNROLLING` work.
const MOST_ROUNDS: usize = 128;

/// The most rounds that are unrolled of a loop that may end sooner.
const MOST_UNCERTAIN_ROUNDS: usize = 16;

pub(super) const UNROLLING: usize = 8_000;

type VisitItem<'v, 'a> = dyn FnMut(&mut Specialiser<'a>, Symbolic) -> OrStop<()> + 'v;

/// One loop's way through (part of) a collection. A register holds how far it has come.
pub(super) enum Cursor {
    /// Counts through positions of a collection.
    Count { collection: Symbolic, start: Node, end: Node },
    /// Strikes out the bits of one word of a set.
    Bits { word: Node, skipped: i64, universe: Arc<Column> },
}

impl<'a> Specialiser<'a> {
    /// Visits each item while `going` holds. If `unrolled`, it never makes a loop.
    pub(super) fn for_each(
        &mut self,
        collection: &Symbolic,
        unrolled: bool,
        going: &Going<'_, 'a>,
        visit: &mut VisitItem<'_, 'a>,
    ) -> OrStop<()> {
        let collection = &self.listed_if_few(collection)?;
        let unroll = |this: &mut Self, visit: &mut VisitItem<'_, 'a>| {
            for (present, item) in this.guarded_items(collection)? {
                let going = going(this);
                let runs = this.graph.and(going, present);
                this.when(runs, |this| visit(this, item))?;
            }
            Ok(())
        };
        if unrolled || matches!(collection, Symbolic::Filtered(_)) {
            return unroll(self, visit);
        }
        if !self.grounding.switches.roll && self.is_short(collection, MOST_ROUNDS, MOST_UNCERTAIN_ROUNDS) {
            match self.attempt(UNROLLING, |this| unroll(this, visit)) {
                Err(Stop::TooLarge) => self.check_work()?,
                outcome => return outcome,
            }
        }
        match self.attempt(usize::MAX, |this| this.roll(collection, going, visit)) {
            Err(reason @ Stop::Unsupported(..)) => unroll(self, visit).map_err(|stop| stop.or(reason)),
            outcome => outcome,
        }
    }

    /// Whether a collection has at most `most` items, or at most `most_uncertain` if the number is not a constant.
    pub(super) fn is_short(&mut self, collection: &Symbolic, most: usize, most_uncertain: usize) -> bool {
        match collection {
            Symbolic::Set(set) => set.universe.len() + set.extras.len() <= most_uncertain,
            _ => self.len(collection).is_ok_and(|len| {
                let len = self.known(len);
                self.most(collection, len) <= if self.graph.value(len).is_some() { most } else { most_uncertain }
            }),
        }
    }

    fn roll(&mut self, collection: &Symbolic, going: &Going<'_, 'a>, visit: &mut VisitItem<'_, 'a>) -> OrStop<()> {
        let mut unbroken = Symbolic::TRUE;
        for cursor in self.cursors(collection)? {
            let goes_on = self.node(&unbroken);
            let run = |this: &mut Self| {
                let (start, range) = this.begin(&cursor);
                let start = this.word(start);
                let counter = this.temporary(start);
                this.repeat_counting(Some((counter, range)), &mut |this| {
                    let (at, going) = (this.slot_node(counter), going(this));
                    let (more, next) = this.advance(&cursor, at);
                    this.leave_unless(going, false)?;
                    this.leave_unless(more, false)?;
                    *this.slot(counter) = this.word(next);
                    let item = this.item_at(&cursor, at)?;
                    this.scoped(|this| visit(this, item))
                })
            };
            unbroken = self.branch(goes_on, run, |_| Ok(Symbolic::FALSE))?;
        }
        Ok(())
    }

    pub(super) fn cursors(&mut self, collection: &Symbolic) -> OrStop<Vec<Cursor>> {
        if let Some((start, end)) = self.as_range(collection) {
            return Ok(vec![Cursor::Count { collection: Symbolic::Range(Node::ZERO, end), start, end }]);
        }
        if let Symbolic::Set(set) = collection
            && set.extras.is_empty()
            && set.universe.items().is_sorted()
        {
            let cursor =
                |(&word, at): (&Node, i64)| Cursor::Bits { word, skipped: 64 * at, universe: set.universe.clone() };
            return Ok(set.words.iter().zip(0..).map(cursor).collect());
        }
        let collection = self.indexable(collection)?;
        let end = self.len(&collection)?;
        Ok(vec![Cursor::Count { collection, start: Node::ZERO, end }])
    }

    /// A cursor's first value, and the range of all its values.
    pub(super) fn begin(&mut self, cursor: &Cursor) -> (Node, Range) {
        match *cursor {
            Cursor::Count { start, end, .. } => {
                let starts = self.range(start);
                (start, Range::new(starts.low, starts.high.max(self.range(end).high)))
            }
            Cursor::Bits { word, .. } => (word, Range::FULL),
        }
    }

    /// Whether there is an item at this value of the cursor, and its next value.
    pub(super) fn advance(&mut self, cursor: &Cursor, at: Node) -> (Node, Node) {
        match *cursor {
            Cursor::Count { end, .. } => (self.graph.less(at, end), self.graph.offset(at, 1)),
            Cursor::Bits { .. } => {
                let less = self.graph.offset(at, -1);
                (self.graph.is_not(at, 0), self.graph.and(at, less))
            }
        }
    }

    pub(super) fn item_at(&mut self, cursor: &Cursor, at: Node) -> Residual {
        match cursor {
            Cursor::Count { collection, .. } => self.item(collection, at),
            Cursor::Bits { skipped, universe, .. } => {
                let bit = self.graph.lowest_bit(at);
                let bit =
                    self.graph.binary_with(Binary::MinUnsigned, bit, (universe.len() as i64 - skipped - 1).min(63));
                let position = self.graph.offset(bit, *skipped);
                self.choose(position, universe)
            }
        }
    }
}
