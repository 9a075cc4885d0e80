//! Reads arrays and `lines`.

use super::bulk;
use super::cursor::Commas;
use super::fault::{Fault, Read, quote};
use super::form::{Extent, Form};
use super::reader::{Ending, Reader};
use crate::problem::{Result, Span};
use crate::value::{Items, Value, check_len};

/// Items read between two polls of the budget.
const POLL_INTERVAL: usize = 1024;

/// About how many bytes an empty array takes. Any number of them can be read from no text.
const EMPTY_ITEM_BYTES: usize = 100;

impl Reader<'_> {
    pub(super) fn array(&mut self, extent: Extent, item: &Form, until: Option<&str>) -> Read<Value> {
        let mut items = Items::default();
        match (extent.len, until) {
            (Some(len), _) => {
                self.exactly(len, item, &mut items, |fault, position| fault.inside("item", position))?;
                if let Some(sentinel) = until.filter(|sentinel| !self.cursor.eat_word(sentinel, item.commas())) {
                    return Err(Fault::expected(quote(sentinel), self.cursor));
                }
            }
            (None, Some(sentinel)) => {
                while !self.cursor.eat_word(sentinel, item.commas()) {
                    self.expect_more(item.commas(), sentinel)?;
                    self.push_next(item, &mut items, 0)?;
                }
            }
            (None, None) => {
                self.cursor.leave_finished_line(item.commas());
                self.cursor.skip_empty_lines(item.commas());
                self.rest_of_line(item, &mut items)?;
            }
        }
        Ok(Value::array_from(extent.axis(items.len())?.first, items))
    }

    pub(super) fn lines(&mut self, item: &Form, until: Option<&str>, ending: Ending) -> Read<Value> {
        let commas = item.commas();
        let mut items = Items::default();
        self.cursor.leave_finished_line(commas);
        self.cursor.skip_empty_lines(commas);
        loop {
            if let Some(sentinel) = until {
                self.cursor.skip_empty_lines(commas);
                self.expect_more(commas, sentinel)?;
                let mut after = self.cursor;
                if after.eat_word(sentinel, commas) && !after.has_more_on_line(commas) {
                    self.cursor.take_line();
                    break;
                }
            } else {
                if items.len() == bulk::WORTHWHILE {
                    bulk::number_lines(self, item, &mut items)?;
                }
                if !self.finds_row(commas, ending) {
                    break;
                }
            }
            let position = items.len();
            self.poll(position)?;
            items.push(self.whole_line(item).map_err(|fault| fault.inside("item", position))?);
        }
        Ok(items.into())
    }

    /// Adds `count` items, whatever lines they are on. `place` tells a fault which of them it is in.
    pub(super) fn exactly(
        &mut self,
        count: usize,
        item: &Form,
        items: &mut Items,
        place: impl Fn(Fault, usize) -> Fault,
    ) -> Read<()> {
        let mut done = bulk::numbers(self, item, count, items)?;
        while done < count {
            done += self.plain_chars(item, count - done, items);
            if done < count {
                self.poll(done)?;
                let before = self.cursor.at;
                items.push(self.item(item).map_err(|fault| place(fault, done))?);
                if self.cursor.at == before && done % POLL_INTERVAL == 0 {
                    check_len(count - done, EMPTY_ITEM_BYTES, self.budget)?;
                }
                done += 1;
            }
        }
        Ok(())
    }

    /// Adds the items up to the end of the line, and stops there. Gives how many there were.
    pub(super) fn rest_of_line(&mut self, item: &Form, items: &mut Items) -> Read<usize> {
        let (first, commas, whole) = (items.len(), item.commas(), self.cursor);
        self.cursor = whole.on(whole.line());
        let mut read_all = || {
            bulk::numbers(self, item, usize::MAX, items)?;
            loop {
                self.plain_chars(item, usize::MAX, items);
                match self.cursor.after_gap(commas).peek() {
                    next if next.is_none() || next == self.closer => return Ok(items.len() - first),
                    _ => self.push_next(item, items, first)?,
                }
            }
        };
        let count = read_all();
        let end = self.cursor.at;
        self.cursor = whole;
        self.cursor.at = end;
        // An array that is the whole of its line must not look, to the next item, like the start of that line.
        if self.closer.is_none() {
            self.cursor.at = self.cursor.line().end;
        }
        count
    }

    /// Adds a run of characters that need no more than copying, at most `most`. Gives how many there were.
    pub(super) fn plain_chars(&mut self, item: &Form, most: usize, items: &mut Items) -> usize {
        let (Some(alphabet), Items::Bytes(bytes)) = (item.alphabet(), items) else { return 0 };
        let rest = self.cursor.rest_bytes();
        let count = rest.iter().take(most).take_while(|&&byte| alphabet.has(byte)).count();
        bytes.extend(rest[..count].iter().map(|byte| byte - alphabet.zero));
        self.cursor.at += count;
        count
    }

    /// At the start of a line, whether a grid or `lines` has another row, here or past empty lines.
    /// The empty line that ends one is used up.
    pub(super) fn finds_row(&mut self, commas: Commas, ending: Ending) -> bool {
        if ending == Ending::EndOfInput {
            self.cursor.skip_empty_lines(commas);
        }
        let found = self.cursor.has_more_on_line(commas);
        if !found {
            self.cursor.take_line();
        }
        found
    }

    pub(super) fn poll(&self, position: usize) -> Result<()> {
        if position.is_multiple_of(POLL_INTERVAL) { self.budget.poll() } else { Ok(()) }
    }

    /// Adds one item to an array whose own items start at `first`, and whose end depends on the text moving on.
    fn push_next(&mut self, item: &Form, items: &mut Items, first: usize) -> Read<()> {
        let (position, before) = (items.len() - first, self.cursor.at);
        self.poll(position)?;
        items.push(self.item(item).map_err(|fault| fault.inside("item", position))?);
        if self.cursor.at == before {
            let next = self.cursor.after_gap(Commas::Separate).token();
            return Err(Fault::new(next, "its items have size 0, so it would never end", "this is never read"));
        }
        Ok(())
    }

    fn whole_line(&mut self, item: &Form) -> Read<Value> {
        let line = self.cursor.take_line();
        let mut reader = Reader { cursor: self.cursor.on(line), ..*self };
        let value = reader.item(item)?;
        let rest = reader.cursor.after_gap(Commas::Separate);
        if rest.is_at_end() {
            return Ok(value);
        }
        let extra = Span::new(rest.at, rest.at + rest.rest().trim_end().len());
        Err(Fault::found("the end of the line", extra, rest).help("put each item on a line of its own"))
    }

    fn expect_more(&self, commas: Commas, sentinel: &str) -> Read<()> {
        if self.cursor.has_more(commas) {
            return Ok(());
        }
        let sentinel = quote(sentinel);
        Err(Fault::expected(&sentinel, self.cursor).help(format!("put {sentinel} after the last item")))
    }
}
