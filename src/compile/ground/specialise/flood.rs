//! `flood` through a set that depends on the state: all its members take a step at once, until none is new.

use std::collections::BTreeMap;

use super::symbolic::{Bitset, Form, Symbolic};
use super::{Residual, Slot, Specialiser, unsupported};
use crate::compile::ir::{Binary, Column, Node};
use crate::value::Value;

impl Specialiser<'_> {
    pub(super) fn flood(&mut self, from: &Symbolic, cells: &Symbolic) -> Residual {
        let from = if from.form() == Form::Tuple {
            self.set_of(vec![(Node::TRUE, from.clone())])?
        } else {
            self.as_set(from)?
        };
        let cells = [self.as_set(cells)?];
        let universe = self.universe(&cells, &cells)?;
        let (open, seeds) = (self.bitset(&cells[0], &universe)?, self.bitset(&from, &universe)?);
        if !open.extras.is_empty() {
            return unsupported("a flood through cells that are not drawn from a constant set");
        }
        let steps = side_steps(&universe);
        self.scoped(|this| {
            let mut reached: Vec<Slot> = vec![];
            for (&seed, &open) in seeds.words.iter().zip(&open.words) {
                let word = this.graph.and(seed, open);
                reached.push(this.temporary(this.word(word)));
            }
            let growing = this.temporary(Symbolic::TRUE);
            this.repeat(&mut |this| {
                let goes_on = this.slot_node(growing);
                this.leave_unless(goes_on, false)?;
                let old: Vec<Node> = reached.iter().map(|&slot| this.slot_node(slot)).collect();
                let (mut new, mut grew) = (old.clone(), Node::FALSE);
                for (&(from, to, distance), &mask) in &steps {
                    let stepping = this.graph.masked(old[from], mask, 0);
                    let stepped = this.graph.binary_with(Binary::RotateLeft, stepping, distance);
                    new[to] = this.graph.or(new[to], stepped);
                }
                for (at, &slot) in reached.iter().enumerate() {
                    let word = this.graph.and(new[at], open.words[at]);
                    let same = this.graph.equal(word, old[at]);
                    grew = this.graph.implies(same, grew);
                    *this.slot(slot) = this.word(word);
                }
                *this.slot(growing) = this.word(grew);
                Ok(())
            })?;
            let words = reached.iter().map(|&slot| this.slot_node(slot)).collect();
            Ok(this.set(Bitset { universe, words, extras: vec![] }))
        })
    }
}

/// The bits that have a neighbour, by their word, that neighbour's word, and how far up in it the neighbour lies.
fn side_steps(cells: &Column) -> BTreeMap<(usize, usize, i64), i64> {
    let mut steps = BTreeMap::new();
    for (from, (row, column)) in cells.iter().map(|cell| cell.pair()).enumerate() {
        let neighbour =
            |(down, right)| cells.position(&Value::Pair(row.checked_add(down)?, column.checked_add(right)?));
        for to in [(-1, 0), (0, 1), (1, 0), (0, -1)].into_iter().filter_map(neighbour) {
            *steps.entry((from / 64, to / 64, (to.wrapping_sub(from) % 64) as i64)).or_default() |= 1 << (from % 64);
        }
    }
    steps
}
