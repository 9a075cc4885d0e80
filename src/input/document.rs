//! Reads values of some form, by name, from JSON or TOML.

use super::cursor::{Commas, Cursor};
use super::fault::{Fault, Read, quote};
use super::form::{Extent, Form, Shape};
use super::grid::{padded, wrong_length};
use super::node::{Content, DocumentNode, Tree};
use super::reader::{Ending, Reader};
use super::scalar::too_large;
use super::{Format, Text, items, listed};
use crate::check::tree::Program;
use crate::limits::Budget;
use crate::problem::{Problem, Result, Span, nearest};
use crate::value::{Items, Value};

/// About how much memory the TOML parser takes for each value.
const TOML_BYTES_PER_VALUE: usize = 300;

pub(super) struct Document<'a> {
    text: &'a str,
    tree: Tree<'a>,
    budget: Budget,
}

/// A grid that is being read: its sizes so far, and the first row along each dimension.
struct Rows {
    sizes: Vec<(Option<usize>, Option<Span>)>,
    items: Items,
}

impl<'a> Document<'a> {
    /// Parses the text, and checks that it has the names that the puzzle reads and no others.
    pub(super) fn new(program: &Program, text: &'a str, format: Format, budget: &Budget) -> Result<Self> {
        if let Some(repeat) = &program.repeat {
            return Err(Problem::input("a puzzle with `input repeat` can't read JSON or TOML")
                .at(repeat.span, "this reads cases from plain text")
                .help("give the items as plain text, in order"));
        }
        let tree = if format == Format::Json {
            Tree::json(text)?
        } else {
            budget.reserve(memchr::memchr2_iter(b',', b'\n', text.as_bytes()).count() * TOML_BYTES_PER_VALUE)?;
            Tree::toml(text)?
        };
        let document = Self { text, tree, budget: budget.clone() };
        document.check_names(program).map(|()| document)
    }

    fn check_names(&self, program: &Program) -> Result<()> {
        let entries = self.tree.entries(self.text);
        let names = || items(program).map(|(_, name)| name);
        let all = format!("the puzzle reads {}", listed(names()));
        for (position, entry) in entries.iter().enumerate() {
            let name = quote(&entry.name);
            if !names().any(|wanted| wanted == entry.name) {
                let help = nearest(&entry.name, names()).map_or(all, |near| format!("did you mean `{near}`?"));
                let problem = Problem::input(format!("the puzzle reads nothing called {name}"));
                return Err(problem.at_input(entry.span, "unknown name").help(help));
            }
            if let Some(first) = entries[..position].iter().find(|earlier| earlier.name == entry.name) {
                let problem = Problem::input(format!("{name} is given twice")).at_input(entry.span, "again here");
                return Err(problem.at_input(first.span, "first here").help("delete one of them"));
            }
        }
        match items(program).find(|(_, name)| entries.iter().all(|entry| entry.name != *name)) {
            Some((id, name)) => Err(Problem::input(format!("the input does not give `{name}`"))
                .at(program.constants[id].span, "it is needed here")
                .help(format!("add it: {all}"))),
            None => Ok(()),
        }
    }

    /// The value of one of the puzzle's items, and its place.
    pub(super) fn read(&self, name: &str, form: &Form) -> Read<(Value, Span)> {
        let entries = self.tree.entries(self.text);
        let node = entries.iter().find(|entry| entry.name == name).expect("the names were checked").value;
        Ok((self.value(node, form)?, node.span(self.text)))
    }

    fn value(&self, node: DocumentNode, form: &Form) -> Read<Value> {
        self.budget.poll()?;
        let span = node.span(self.text);
        let unexpected = || Fault::found(form, span, Cursor::new(self.text));
        let value = match (&form.shape, node.open()) {
            (Shape::Int, Content::Int(None)) => return Err(too_large(&self.text[span.start..span.end], span)),
            (Shape::Int, Content::Int(Some(int)))
            | (Shape::Digit, Content::Int(Some(int @ 0..=9)))
            | (Shape::Bool, Content::Int(Some(int @ 0..=1))) => Value::Int(int),
            (Shape::Char(_), Content::Int(Some(digit @ 0..=9))) => char::from(b'0' + digit as u8).into(),
            (Shape::Bool, Content::Bool(bool)) => bool.into(),
            (Shape::Int | Shape::Bool, Content::Text(_)) => return Err(unexpected().help("write it without quotes")),
            (Shape::Char(_), Content::Text(text)) => text.parse::<char>().map_err(|_| unexpected())?.into(),
            (Shape::Word | Shape::Line, Content::Text(text)) => Value::string(&text),
            (Shape::Tuple(parts), Content::List(nodes)) if nodes.len() == parts.len() => {
                let part = |(position, node): (usize, DocumentNode)| {
                    self.value(node, &parts[position]).map_err(|fault| fault.inside("part", position))
                };
                Value::tuple(nodes.into_iter().enumerate().map(part).collect::<Read<Vec<_>>>()?)
            }
            (Shape::Array { extent, item, .. }, Content::List(_) | Content::Text(_)) => {
                self.array(node, *extent, item)?
            }
            (Shape::Lines { item, .. }, Content::List(_)) => self.array(node, Extent::default(), item)?,
            (Shape::Set(array), Content::List(_)) => self.value(node, array)?.to_set(&self.budget)?,
            (Shape::Grid { extents, item }, Content::List(_)) => self.grid(node, extents, item)?,
            (Shape::Picture { rows }, Content::List(nodes)) => {
                let row = |(position, node)| self.picture_row(node).map_err(|fault| fault.inside("row", position));
                let lines = nodes.into_iter().enumerate().map(row).collect::<Read<Vec<_>>>()?;
                match *rows {
                    Some(rows) if rows != lines.len() => {
                        return Err(wrong_length(span, "row", lines.len(), rows, None));
                    }
                    None if lines.is_empty() => return Err(unexpected()),
                    _ => padded(&lines, &self.budget)?,
                }
            }
            (_, Content::Text(text)) => {
                return self.in_string(span, &text, |reader| reader.value(form, Ending::EndOfInput));
            }
            _ => return Err(unexpected()),
        };
        form.admit(value).ok_or_else(unexpected)
    }

    fn array(&self, node: DocumentNode, extent: Extent, item: &Form) -> Read<Value> {
        let mut items = Items::default();
        let count = self.row(node, item, &mut items)?;
        match extent.len {
            Some(wanted) if wanted != count => Err(wrong_length(node.span(self.text), "item", count, wanted, None)),
            _ => Ok(Value::array_from(extent.axis(count)?.first, items)),
        }
    }

    fn grid(&self, node: DocumentNode, extents: &[Extent], item: &Form) -> Read<Value> {
        let mut rows = Rows { sizes: extents.iter().map(|each| (each.len, None)).collect(), items: Items::default() };
        self.rows(node, 0, item, &mut rows)?;
        if rows.items.is_empty() && extents.iter().any(|extent| extent.len.is_none()) {
            let fault = Fault::new(node.span(self.text), "the grid is empty", "no items");
            return Err(fault.help("give it a row at least"));
        }
        let axes = extents.iter().zip(rows.sizes).map(|(extent, (len, _))| extent.axis(len.unwrap_or(0)));
        Ok(Value::grid(axes.collect::<Result<_>>()?, rows.items))
    }

    fn rows(&self, node: DocumentNode, dimension: usize, item: &Form, rows: &mut Rows) -> Read<()> {
        let span = node.span(self.text);
        let (noun, count) = if dimension + 1 == rows.sizes.len() {
            ("item", self.row(node, item, &mut rows.items)?)
        } else if let Content::List(nodes) = node.open() {
            for (position, &row) in nodes.iter().enumerate() {
                self.rows(row, dimension + 1, item, rows).map_err(|fault| fault.inside("row", position))?;
            }
            ("row", nodes.len())
        } else {
            return Err(Fault::found("an array of rows", span, Cursor::new(self.text)));
        };
        match rows.sizes[dimension] {
            (None, _) => rows.sizes[dimension] = (Some(count), Some(span)),
            (Some(wanted), first) if wanted != count => return Err(wrong_length(span, noun, count, wanted, first)),
            _ => {}
        }
        Ok(())
    }

    /// Adds the items of an array or a string, and gives how many there were.
    fn row(&self, node: DocumentNode, item: &Form, items: &mut Items) -> Read<usize> {
        let (span, first) = (node.span(self.text), items.len());
        match node.open() {
            Content::List(nodes) => {
                for (position, node) in nodes.into_iter().enumerate() {
                    items.push(self.value(node, item).map_err(|fault| fault.inside("item", position))?);
                }
            }
            // Within quotes, a blank or a comma that the item may be is meant as one.
            Content::Text(text) if matches!(item.shape, Shape::Char(_)) => self.in_string(span, &text, |reader| {
                for (at, char) in text.char_indices() {
                    match item.admit(char.into()) {
                        Some(value) => items.push(value),
                        None if char.is_whitespace() || char == ',' => {}
                        None => {
                            let fault = Fault::found(item, Span::new(at, at + char.len_utf8()), reader.cursor);
                            return Err(fault.inside("item", items.len() - first));
                        }
                    }
                }
                reader.cursor.at = text.len();
                Ok(())
            })?,
            Content::Text(text) => self.in_string(span, &text, |reader| reader.rest_of_line(item, items).map(drop))?,
            _ => return Err(Fault::found("an array or a string", span, Cursor::new(self.text))),
        }
        Ok(items.len() - first)
    }

    fn picture_row(&self, node: DocumentNode) -> Read<String> {
        let (char, mut chars) = (Form::from(Shape::Char(super::alphabet::Alphabet::ANY)), Items::default());
        self.row(node, &char, &mut chars)?;
        Ok(Value::from(chars).text())
    }

    /// Reads all of a string's content as plain text. Faults point into the string, unless escapes hide the place.
    fn in_string<T>(&self, string: Span, content: &str, read: impl FnOnce(&mut Reader) -> Read<T>) -> Read<T> {
        let text = Text::from(content.to_owned());
        let mut reader = Reader::new(&text, &self.budget);
        reader.cursor.extent = "string";
        let all = read(&mut reader).and_then(|value| {
            if reader.cursor.has_more(Commas::Separate) {
                Err(Fault::expected("the end of the string", reader.cursor))
            } else {
                Ok(value)
            }
        });
        all.map_err(|fault| match self.text[string.start + 1..string.end].find(content) {
            Some(offset) => fault
                .moved(|span| Span::new(string.start + 1 + offset + span.start, string.start + 1 + offset + span.end)),
            None => fault.moved(|_| string),
        })
    }
}
