//! Sorting, in pieces that are short enough for a budget to be polled between them.

use std::cmp::Ordering;

use super::items::each_storage;
use super::{Items, Value};
use crate::limits::Budget;
use crate::problem::Result;

/// The most items that are sorted in one go.
const PIECE: usize = if cfg!(test) { 100 } else { 1 << 20 };

impl Items {
    pub(crate) fn is_sorted(&self) -> bool {
        each_storage!(self, vector => vector.is_sorted(), columns => {
            (1..self.len()).all(|row| Self::compare_rows(columns, row - 1, row).is_le())
        })
    }

    /// Sorts without polling a budget, so the items must be known to be few.
    pub(crate) fn sort(&mut self) {
        self.sort_within(None).expect("only a budget stops a sort");
    }

    pub(crate) fn sort_within(&mut self, budget: Option<&Budget>) -> Result<()> {
        if self.is_sorted() {
            return Ok(());
        }
        each_storage!(self, vector => sort(vector, Ord::cmp, budget), columns => sort_rows(columns, budget))
    }
}

fn sort_rows(columns: &mut [Items], budget: Option<&Budget>) -> Result<()> {
    if let Some(mut packed) = Packed::of(columns) {
        sort(&mut packed.words, Ord::cmp, budget)?;
        packed.unpack_into(columns);
    } else {
        let mut order: Vec<usize> = (0..columns[0].len()).collect();
        sort(&mut order, |&left, &right| Items::compare_rows(columns, left, right), budget)?;
        Items::keep_rows(columns, &order);
    }
    Ok(())
}

fn sort<T>(items: &mut [T], order: impl Fn(&T, &T) -> Ordering + Copy, budget: Option<&Budget>) -> Result<()> {
    let Some(polled) = budget.filter(|_| items.len() > PIECE) else {
        items.sort_unstable_by(order);
        return Ok(());
    };
    polled.poll()?;
    let (lower, _, higher) = items.select_nth_unstable_by(items.len() / 2, order);
    sort(lower, order, budget)?;
    sort(higher, order, budget)
}

/// Tuples of ints packed into one word each, so that the words sort as the tuples do.
struct Packed {
    words: Vec<u64>,
    /// For each column: its least value, its shift and its width.
    fields: Vec<(i64, u32, u32)>,
}

impl Packed {
    /// Packs the rows, unless they are too few to be worth it or don't fit in a word.
    fn of(columns: &[Items]) -> Option<Self> {
        let len = Some(columns[0].len()).filter(|&len| len > 64)?;
        let (mut words, mut fields, mut spare) = (vec![0u64; len], Vec::new(), u64::BITS - 1);
        for column in columns {
            let ints = (0..len).map_while(|row| column.int(row));
            let least = ints.clone().min()?;
            let width = u64::BITS - ints.clone().max()?.abs_diff(least).leading_zeros();
            spare = spare.checked_sub(width)?;
            words.iter_mut().zip(ints).for_each(|(word, int)| *word |= int.abs_diff(least) << spare);
            fields.push((least, spare, width));
        }
        Some(Self { words, fields })
    }

    fn unpack_into(&self, columns: &mut [Items]) {
        for (column, &(least, shift, width)) in columns.iter_mut().zip(&self.fields) {
            let unpack = |word: &u64| Value::Int(least + (word >> shift & !(!0 << width)) as i64);
            *column = self.words.iter().map(unpack).collect();
        }
    }
}
