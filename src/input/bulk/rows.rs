//! Copies the rows of a grid of characters, where each stands a fixed distance after the last.

use super::{CHUNK, ROUND, WORTHWHILE};
use crate::input::form::Form;
use crate::input::jobs::map_jobs;
use crate::input::reader::Reader;
use crate::problem::Result;
use crate::value::Items;

/// With the first row in `items` and the cursor at its end, adds fewer than `most` further rows, and gives how many.
///
/// The last regular row is left unread, since only the reader can tell whether more follows on its line.
pub(crate) fn rows(reader: &mut Reader, item: &Form, most: usize, items: &mut Items) -> Result<usize> {
    let (Some(alphabet), Items::Bytes(first_row)) = (item.alphabet(), items) else { return Ok(0) };
    let (width, text, mut next_line) = (first_row.len(), reader.cursor.rest_bytes(), reader.cursor);
    if most.saturating_mul(width).min(text.len()) < WORTHWHILE || next_line.has_more_on_line(item.commas()) {
        return Ok(0);
    }
    next_line.take_line();
    let line_end = &text[..next_line.at - reader.cursor.at];
    let stride = line_end.len() + width;
    let is_regular =
        |line: &&[u8]| line.iter().zip(line_end).all(|(a, b)| a == b) && alphabet.has(line[line_end.len()]);
    let regular = text.chunks_exact(stride).take(most).take_while(is_regular).count();
    if width == 0 || regular * width < WORTHWHILE {
        return Ok(0);
    }

    let mut bytes = vec![0; (1 + regular) * width];
    bytes[..width].copy_from_slice(first_row);
    let allowed = alphabet.byte_set();
    let copy = |(rows, lines): (&mut [u8], &[u8])| {
        for (row, line) in rows.chunks_exact_mut(width).zip(lines.chunks_exact(stride)) {
            row.copy_from_slice(&line[line_end.len()..]);
        }
        let fault = allowed.first_outside(rows);
        if alphabet.zero != 0 {
            for byte in &mut *rows {
                *byte = byte.wrapping_sub(alphabet.zero);
            }
        }
        (fault.unwrap_or(rows.len()) / width, fault.is_none())
    };
    let (per_chunk, mut done, mut is_plain) = (CHUNK.div_ceil(stride), 0, true);
    while is_plain && done + 1 < regular {
        let count = ROUND.div_ceil(stride).min(regular - 1 - done);
        reader.budget.poll()?;
        reader.budget.reserve(count * width)?;
        let rows = bytes[(1 + done) * width..][..count * width].chunks_mut(per_chunk * width);
        let jobs = rows.zip(text[done * stride..].chunks(per_chunk * stride)).collect();
        for (copied, is_whole) in map_jobs(jobs, count * stride, reader.budget, copy) {
            if is_plain {
                done += copied;
                reader.cursor.at += copied * stride;
                is_plain = is_whole;
            }
        }
    }
    bytes.truncate((1 + done) * width);
    *first_row = bytes;
    Ok(done)
}
