//! Values as text: as `output` prints them, and as messages quote them.

use std::fmt::{self, Display, Formatter, Write};
use std::iter::{once, repeat};

use super::{Type, Value, check_len};
use crate::limits::{Budget, COLLECTION_ITEMS};
use crate::problem::Result;

/// A quoted value is cut short after about this many bytes.
const QUOTED_LENGTH: usize = 120;

const BYTES_A_POLL: usize = 1 << 16;

impl Value {
    /// The value as `output` and interpolation print it.
    pub(crate) fn display<'a>(&'a self, ty: &'a Type) -> impl Display + 'a {
        fmt::from_fn(move |out| self.print(ty, out))
    }

    /// Appends `display` to `text`, unless that would be longer than a string may be.
    pub(crate) fn print_to(&self, text: &mut String, ty: &Type, budget: &Budget) -> Result<()> {
        let weight = self.weight(COLLECTION_ITEMS);
        if text.capacity() - text.len() < weight.max(32) {
            check_len(text.len().saturating_add(weight), 2, budget)?;
        }
        let mut out = Polled { due: text.len() + BYTES_A_POLL, text, budget, outcome: Ok(()) };
        write!(out, "{}", self.display(ty)).or(out.outcome)
    }

    /// The value as a puzzle would write it, on one line, with `…` for the rest of a long one.
    pub(crate) fn quoted(&self, ty: &Type) -> String {
        let mut text = String::new();
        self.quote(ty, &mut text);
        text
    }

    fn print(&self, ty: &Type, out: &mut Formatter) -> fmt::Result {
        let separator = |item: &Type| if *item == Type::Char { "" } else { " " };
        match ty {
            Type::Int | Type::Handle(_) | Type::Unknown(_) => write!(out, "{}", self.int()),
            Type::Bool => write!(out, "{}", self.is_true()),
            Type::Char => out.write_char(self.char()),
            Type::Enum(declared) => out.write_str(&declared.variants[self.variant(declared)]),
            Type::Tuple(types) => {
                out.write_char('(')?;
                print_all(self.parts().zip(types.iter()), ", ", out)?;
                out.write_char(')')
            }
            Type::Array(item) | Type::Bag(item) => print_all(self.iter().zip(repeat(&**item)), separator(item), out),
            Type::Set(item) => print_all(self.iter().zip(repeat(&**item)), " ", out),
            Type::Grid(item, _) => self.rows().enumerate().try_for_each(|(number, row)| {
                out.write_str(if number == 0 { "" } else { "\n" })?;
                print_all(row.iter().zip(repeat(&**item)), separator(item), out)
            }),
            Type::Map(key_type, value_type) => self.entries().enumerate().try_for_each(|(number, (key, value))| {
                let separator = if number == 0 { "" } else { ", " };
                write!(out, "{separator}{}: {}", key.display(key_type), value.display(value_type))
            }),
        }
    }

    fn quote(&self, ty: &Type, text: &mut String) {
        match (ty, self) {
            (Type::Char, _) => {
                quote_all(["'", "", "'"], once(self.char()), text, |char, text| escape(char, '\'', text));
            }
            (Type::Tuple(types), _) => {
                quote_all(["(", ", ", ")"], self.parts().zip(types.iter()), text, |(it, ty), text| it.quote(ty, text));
            }
            (Type::Array(item) | Type::Bag(item), _) if **item == Type::Char => {
                quote_all(["\"", "", "\""], self.iter(), text, |char, text| escape(char.char(), '"', text));
            }
            (Type::Array(item), Self::Range(start, end)) if **item == Type::Int => _ = write!(text, "{start}..{end}"),
            (Type::Array(item) | Type::Bag(item), _) => {
                quote_all(["[", ", ", "]"], self.iter(), text, |each, text| each.quote(item, text));
            }
            (Type::Set(item), _) => quote_all(["{", ", ", "}"], self.iter(), text, |each, text| each.quote(item, text)),
            (Type::Grid(item, _), _) => {
                quote_all(["[", ", ", "]"], self.rows(), text, |row, text| row.quote(&Type::Array(item.clone()), text));
            }
            (Type::Map(key_type, value_type), _) => {
                quote_all(["{", ", ", "}"], self.entries(), text, |(key, value), text| {
                    key.quote(key_type, text);
                    *text += ": ";
                    value.quote(value_type, text);
                });
            }
            _ => *text += &self.display(ty).to_string(),
        }
    }

    /// The innermost rows of a grid, as arrays.
    fn rows(&self) -> impl Iterator<Item = Value> {
        let grid = self.as_grid();
        let width = grid.axes.last().map_or(0, |axis| axis.len).max(1);
        (0..grid.items.len()).step_by(width).map(move |start| grid.items.slice(start..start + width).into())
    }

    fn entries(&self) -> impl Iterator<Item = (Value, Value)> {
        match self {
            Self::Map(map) => map.entries(),
            _ => self.wrong_type("map"),
        }
    }
}

/// Appends to a text until the budget runs out.
struct Polled<'a> {
    text: &'a mut String,
    budget: &'a Budget,
    /// The length at which the budget is next polled.
    due: usize,
    outcome: Result<()>,
}

impl Write for Polled<'_> {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        self.text.push_str(more);
        if self.text.len() >= self.due {
            self.due = self.text.len() + BYTES_A_POLL;
            self.outcome = self.budget.poll();
        }
        self.outcome.as_ref().copied().map_err(|_| fmt::Error)
    }
}

fn print_all<'a>(items: impl Iterator<Item = (Value, &'a Type)>, separator: &str, out: &mut Formatter) -> fmt::Result {
    items.enumerate().try_for_each(|(number, (item, ty))| {
        out.write_str(if number == 0 { "" } else { separator })?;
        item.print(ty, out)
    })
}

/// `marks` are what opens the items, separates them and closes them.
fn quote_all<T>(marks: [&str; 3], items: impl Iterator<Item = T>, text: &mut String, quote: impl Fn(T, &mut String)) {
    let [open, separator, close] = marks;
    *text += open;
    for (number, item) in items.enumerate() {
        *text += if number == 0 { "" } else { separator };
        if number > 0 && text.len() > QUOTED_LENGTH {
            text.push('…');
            break;
        }
        quote(item, text);
    }
    *text += close;
}

fn escape(char: char, quote: char, text: &mut String) {
    if char == quote || char == '\\' || char.is_control() {
        text.extend(char.escape_default());
    } else {
        text.push(char);
    }
}
