//! A table as plain rows, for the analyses, and a table made of the rows that they give back.

use std::ops::Range;
use std::sync::Arc;

use super::Table;
use super::compiler::with_room;
use super::encoding::Layout;
use super::ir::Graph;
use super::native::{Kernel, Lowered, lower};
use super::rows::{Row, Rows, dispatch, dispatch_cost, keyed, slots_in, unrolled};
use crate::problem::Result;
use crate::search::{Shape, Space, Successors};

/// The most rows that get code of their own.
const MOST_UNROLLED: usize = 1_000;

pub struct Field<'a> {
    pub name: &'a str,
    pub bits: Range<usize>,
    pub slots: Range<usize>,
}

/// Other moves on the states of a table. They keep its laws, and no state is a goal.
pub struct RowTable<'a> {
    table: &'a Table<'a>,
    kernel: Kernel,
}

impl<'a> Table<'a> {
    /// The plain rows, if they are known or `work` is enough to find them. They leave bags unsorted.
    pub fn rows(&self, work: usize) -> Option<Arc<Rows>> {
        self.rules.rows(work)
    }

    pub fn is_compiled(&self) -> bool {
        self.rules.moves.is_some()
    }

    pub fn fields(&self, rows: &Rows) -> Vec<Field<'a>> {
        let field = |(number, declared): (usize, &'a crate::check::tree::Field)| {
            let bits = self.rules.encoding.bits_of(number);
            Field { name: &declared.name, slots: slots_in(&rows.slots, bits.clone()), bits }
        };
        self.case.program.fields.iter().enumerate().map(field).collect()
    }

    /// The name of the move that a row came from.
    pub fn move_of(&self, row: &Row) -> Option<&'a str> {
        let choice = &self.rules.moves.as_ref()?.choices[row.choice?];
        Some(&self.case.program.moves[choice.move_index].name)
    }

    pub fn sort_bags(&self, states: &mut [u64]) {
        self.rules.encoding.sort_bags(states);
    }

    /// Nothing if there can be no machine code for them.
    pub fn with_rows(&'a self, rows: &Rows) -> Option<RowTable<'a>> {
        let (graph, words, (least, most)) = (&mut Graph::default(), self.words(), self.rules.costs);
        let operations: usize = rows.rows.iter().map(|row| 3 + 2 * row.tests.len() + row.writes.len()).sum();
        let kernel = with_room(|| {
            let layout = &Layout { variables: rows.slots.clone(), bits: self.rules.encoding.layout.bits };
            let lowered = keyed(graph, words, rows)
                .or_else(|| (dispatch_cost(rows) < operations).then(|| dispatch(graph, words, rows))?)
                .map(|statements| Lowered { layout, statements })
                .or_else(|| {
                    let statements = (rows.rows.len() <= MOST_UNROLLED).then(|| unrolled(graph, rows))?;
                    Some(lower(graph, layout, &statements, Some(false)))
                })?;
            self.rules.kernel(&lowered, graph, words, least != most, self.budget)
        })?;
        Some(RowTable { table: self, kernel })
    }
}

impl Space for RowTable<'_> {
    fn shape(&self) -> &Shape {
        self.table.shape()
    }

    fn expand(&self, states: &[u64], out: &mut Successors) -> Result<usize> {
        let (first, words) = (out.len, self.words());
        let expanded = self.kernel.expand(states, &[], out, self.table.budget)?;
        self.table.sort_bags(&mut out.states[first * words..out.len * words]);
        Ok(expanded)
    }
}
