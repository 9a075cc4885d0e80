//! Reads grids and pictures.

use super::bulk;
use super::cursor::{Commas, Cursor};
use super::fault::{Fault, Read};
use super::form::{Extent, Form, Shape};
use super::reader::{Ending, Reader};
use crate::limits::Budget;
use crate::problem::{Count, Problem, Span};
use crate::value::{Axis, Items, Value, check_len};

impl Reader<'_> {
    pub(super) fn grid(&mut self, extents: &[Extent], item: &Form, ending: Ending) -> Read<Value> {
        let sizes: Option<Vec<Axis>> =
            extents.iter().map(|extent| Some(Axis { first: extent.first, len: extent.len? })).collect();
        match (sizes, extents) {
            (Some(axes), _) => self.sized_grid(axes, item),
            (None, &[rows, columns]) => self.row_a_line(rows, columns, item, ending),
            _ => Err(Problem::puzzle("a grid of more than two dimensions needs all its sizes").into()),
        }
    }

    fn sized_grid(&mut self, axes: Vec<Axis>, item: &Form) -> Read<Value> {
        // No input is as long as a product that saturates, so the text runs out first.
        let count = axes.iter().fold(1usize, |count, axis| count.saturating_mul(axis.len));
        let width = axes[axes.len() - 1].len;
        let mut items = Items::default();
        if matches!(item.shape, Shape::Char(_) | Shape::Digit) && count > 0 {
            let (mut row, rows) = (0, count.div_ceil(width));
            while row < rows {
                self.poll(row)?;
                self.row_of_chars(width, item, &mut items).map_err(|fault| fault.inside("row", row))?;
                row += 1 + if row == 0 { bulk::rows(self, item, rows - 1, &mut items)? } else { 0 };
            }
        } else {
            let place = |fault: Fault, position| fault.inside("item", position % width).inside("row", position / width);
            self.exactly(count, item, &mut items, place)?;
        }
        Ok(Value::grid(axes, items))
    }

    fn row_of_chars(&mut self, width: usize, item: &Form, items: &mut Items) -> Read<()> {
        let commas = item.commas();
        self.cursor.skip_gap(commas);
        let (start, mut done) = (self.cursor, 0);
        loop {
            done += self.plain_chars(item, width - done, items);
            if done == width {
                return Ok(());
            }
            if done > 0 && matches!(item.shape, Shape::Char(_)) && !self.cursor.has_more_on_line(commas) {
                return Err(short_row(start, done, width));
            }
            self.poll(done + 1)?;
            items.push(self.item(item).map_err(|fault| fault.inside("item", done))?);
            done += 1;
        }
    }

    fn row_a_line(&mut self, rows: Extent, columns: Extent, item: &Form, ending: Ending) -> Read<Value> {
        let commas = item.commas();
        self.cursor.leave_finished_line(commas);
        self.cursor.skip_empty_lines(commas);
        let (first_line, most) = (self.cursor, rows.len.unwrap_or(usize::MAX));
        let ending = if rows.len.is_some() { Ending::EndOfInput } else { ending };
        let (mut items, mut height, mut width) = (Items::default(), 0, columns.len);
        while height < most && self.finds_row(commas, ending) {
            self.poll(height)?;
            let line = self.cursor;
            let count = self.rest_of_line(item, &mut items).map_err(|fault| fault.inside("row", height))?;
            let wanted = *width.get_or_insert(count);
            if count != wanted {
                let first = columns.len.is_none().then(|| first_line.line());
                return Err(wrong_length(line.line(), "item", count, wanted, first).inside("row", height));
            }
            height += 1 + if height == 0 { bulk::rows(self, item, most - 1, &mut items)? } else { 0 };
            self.cursor.take_line();
        }
        if height < rows.len.unwrap_or(1) {
            return Err(Fault::expected("a row", self.cursor).inside("row", height));
        }
        Ok(Value::grid(vec![rows.axis(height)?, columns.axis(width.unwrap_or(0))?], items))
    }

    pub(super) fn picture(&mut self, rows: Option<usize>, ending: Ending) -> Read<Value> {
        self.cursor.leave_finished_line(Commas::Literal);
        let skip_empty_lines = |cursor: &mut Cursor| while cursor.eat('\n') || cursor.eat('\r') {};
        if rows.is_none() {
            skip_empty_lines(&mut self.cursor);
        }
        let mut lines = Vec::new();
        while !self.cursor.is_at_end() && Some(lines.len()) != rows {
            self.poll(lines.len())?;
            let line = self.cursor.take_line();
            if line.start == line.end && rows.is_none() && ending == Ending::EmptyLine {
                break;
            }
            lines.push(self.cursor.slice(line));
        }
        while rows.is_none() && lines.pop_if(|line| line.is_empty()).is_some() {}
        if lines.len() < rows.unwrap_or(1) {
            return Err(Fault::expected("a line", self.cursor).inside("row", lines.len()));
        }
        padded(&lines, self.budget)
    }
}

/// A grid of these lines, the short ones padded with spaces.
pub(super) fn padded(lines: &[impl AsRef<str>], budget: &Budget) -> Read<Value> {
    let width = lines.iter().map(|line| line.as_ref().chars().count()).max().unwrap_or(0);
    let count = lines.len().saturating_mul(width);
    let is_ascii = lines.iter().all(|line| line.as_ref().is_ascii());
    check_len(count, if is_ascii { 1 } else { size_of::<char>() }, budget)?;
    let items = if is_ascii {
        let mut bytes = vec![0; count];
        for (row, line) in bytes.chunks_mut(width.max(1)).zip(lines) {
            let (written, padding) = row.split_at_mut(line.as_ref().len());
            written.copy_from_slice(line.as_ref().as_bytes());
            padding.fill(b' ');
        }
        Items::Bytes(bytes)
    } else {
        let rows = lines.iter().flat_map(|line| line.as_ref().chars().chain(std::iter::repeat(' ')).take(width));
        rows.map(Value::from).collect()
    };
    Ok(Value::grid(vec![Axis::from_zero(lines.len()), Axis::from_zero(width)], items))
}

#[cold]
fn short_row(start: Cursor, count: usize, width: usize) -> Fault {
    let (has, needs) = (Count(count as u64, "character"), Count(width as u64, "character"));
    let fault =
        Fault::new(start.line(), format!("expected {needs}, but the line ends after {count}"), format!("{has}"));
    if start.on(start.whole_line()).after_gap(Commas::Separate).at == start.at {
        fault.help("complete the row, or correct the grid's size")
    } else {
        fault.help("this row starts inside a line: is that line too long, or the grid's size wrong?")
    }
}

/// The fault of a row or array of the wrong length. `first` is the row that set the length, if one did.
#[cold]
pub(super) fn wrong_length(row: Span, noun: &str, count: usize, wanted: usize, first: Option<Span>) -> Fault {
    let (has, needs) = (Count(count as u64, noun), Count(wanted as u64, noun));
    match first {
        Some(first) => Fault::new(row, format!("it has {has}, but the first row has {wanted}"), has.to_string())
            .also_at(first, needs.to_string())
            .help("make every row the same length"),
        None => Fault::new(row, format!("expected {needs}, but found {count}"), has.to_string())
            .help(format!("write exactly {needs} here")),
    }
}
