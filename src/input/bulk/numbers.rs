//! Reads many integers, or many tuples of them, into columns.
//!
//! A round of text is cut into chunks between numbers. A chunk does not know which part of a tuple it starts with, so
//! it splits its numbers, round robin, into a stripe for each part. Once the counts are known, so is each one's column.

use super::scan::Stripe;
use super::{CHUNK, ROUND, WORTHWHILE, scan};
use crate::input::form::{Form, Shape};
use crate::input::jobs::map_jobs;
use crate::input::reader::Reader;
use crate::limits::Budget;
use crate::problem::Result;
use crate::value::{Items, Value};

struct Chunk {
    bytes: usize,
    count: usize,
    stripes: Vec<Stripe>,
}

/// Adds at most `most` items, whatever lines they are on, and gives how many.
#[inline]
pub(crate) fn numbers(reader: &mut Reader, item: &Form, most: usize, items: &mut Items) -> Result<usize> {
    let is_worthwhile = most.min(reader.cursor.rest_bytes().len() / 4) >= WORTHWHILE;
    if is_worthwhile { read(reader, item, most, false, items) } else { Ok(0) }
}

/// At the start of a line, adds whole lines of one item each.
pub(crate) fn number_lines(reader: &mut Reader, item: &Form, items: &mut Items) -> Result<()> {
    read(reader, item, usize::MAX, true, items).map(drop)
}

fn read(reader: &mut Reader, item: &Form, most: usize, by_line: bool, items: &mut Items) -> Result<usize> {
    let parts = match &item.shape {
        Shape::Tuple(parts) if item.members.is_none() => parts,
        _ => std::slice::from_ref(item),
    };
    if !parts.iter().all(Form::is_interval) {
        return Ok(0);
    }
    let (width, first) = (parts.len(), items.len());
    // A number and the gap before it take two bytes at least.
    let room = |reader: &Reader, done: usize| (most - done).min(reader.cursor.rest_bytes().len() / (2 * width));
    let mut done = 0;
    while room(reader, done) >= WORTHWHILE / 4 {
        reader.budget.poll()?;
        // Lines end without warning, so no more is tried than has been read.
        let ahead = if by_line { (first + done).min(room(reader, done)) } else { room(reader, done) };
        let text = &reader.cursor.rest_bytes()[..ROUND.min(ahead * 2 * width)];
        reader.budget.reserve(4 * text.len())?;
        let pieces = cut(text, by_line);
        let tried = pieces.len();
        let scanned = map_jobs(pieces, text.len(), reader.budget, |piece| Chunk::new(piece, width, by_line));
        let chunks = allowed(scanned, parts);
        let (count, bytes) = chunks.iter().fold((0, 0), |sum, chunk| (sum.0 + chunk.count, sum.1 + chunk.bytes));
        if count < width {
            break;
        }
        append(columns(items, item), &chunks, first + done + count / width, bytes, reader.budget);
        done += count / width;
        reader.cursor.at += if by_line { bytes } else { end_before(count % width, &text[..bytes]) };
        if chunks.len() < tried {
            break;
        }
    }
    Ok(done)
}

/// Cuts text into pieces that end at a line end, or else between numbers. What follows the last cut is left out.
fn cut(mut text: &[u8], by_line: bool) -> Vec<&[u8]> {
    let is_end = |byte: &u8| if by_line { *byte == b'\n' } else { byte.is_ascii_whitespace() || *byte == b',' };
    let mut pieces = Vec::new();
    while let Some(last) = text[..text.len().min(CHUNK)].iter().rposition(is_end) {
        pieces.extend(text.split_off(..=last));
    }
    pieces
}

/// The chunks before the first that is not plain or has a number out of range, with stripes in the parts' order.
fn allowed(chunks: Vec<Option<Chunk>>, parts: &[Form]) -> Vec<Chunk> {
    let mut count = 0;
    let align = |chunk: Option<Chunk>| {
        let mut chunk = chunk?;
        chunk.stripes.rotate_right(count % parts.len());
        count += chunk.count;
        let is_allowed = |(stripe, part): (&Stripe, &Form)| {
            stripe.bounds.iter().flatten().all(|&bound| part.admit(Value::Int(bound)).is_some())
        };
        chunk.stripes.iter().zip(parts).all(is_allowed).then_some(chunk)
    };
    chunks.into_iter().map_while(align).collect()
}

fn columns<'a>(items: &'a mut Items, item: &Form) -> &'a mut [Items] {
    if let Shape::Tuple(parts) = &item.shape
        && items.is_empty()
    {
        *items = Items::Columns(vec![Items::default(); parts.len()]);
    }
    match items {
        Items::Columns(columns) => columns,
        items => std::slice::from_mut(items),
    }
}

/// Brings each column to `len` items, which leaves out the parts of a last tuple that is not whole.
fn append(columns: &mut [Items], chunks: &[Chunk], len: usize, bytes: usize, budget: &Budget) {
    map_jobs(columns.iter_mut().enumerate().collect(), bytes, budget, |(part, column): (usize, &mut Items)| {
        for chunk in chunks {
            column.append(&chunk.stripes[part].items);
        }
        if column.len() > len {
            column.pop();
        }
    });
}

/// The offset in `text` just after the last number, not counting the `spare` numbers at its end.
fn end_before(spare: usize, text: &[u8]) -> usize {
    let ends = (1..text.len()).rev().filter(|&at| text[at - 1].is_ascii_digit() && !text[at].is_ascii_digit());
    { ends }.nth(spare).expect("a whole item was read")
}

impl Chunk {
    fn new(text: &[u8], width: usize, by_line: bool) -> Option<Self> {
        let stripes = scan::stripes(text, width, by_line)?;
        Some(Self { bytes: text.len(), count: stripes.iter().map(|stripe| stripe.items.len()).sum(), stripes })
    }
}
