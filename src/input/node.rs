//! JSON and TOML as one kind of tree, whose nodes know their place in the text.
//!
//! A node is opened only when a form asks for it, so nesting in the input can't go deeper than the puzzle's own.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::problem::{Problem, Result, Span};

#[derive(Clone, Copy)]
pub(super) enum DocumentNode<'a> {
    Json(&'a RawValue),
    Toml(&'a Spanned<DeValue<'a>>),
}

pub(super) enum Content<'a> {
    /// An integer, or `None` if it does not fit in 64 bits.
    Int(Option<i64>),
    Bool(bool),
    Text(Cow<'a, str>),
    List(Vec<DocumentNode<'a>>),
    Other,
}

/// The names at the top of a document.
pub(super) enum Tree<'a> {
    Json(Vec<(&'a RawValue, &'a RawValue)>),
    Toml(DeTable<'a>),
}

pub(super) struct NamedNode<'a> {
    pub name: Cow<'a, str>,
    pub span: Span,
    pub value: DocumentNode<'a>,
}

impl<'a> Tree<'a> {
    pub(super) fn json(text: &'a str) -> Result<Self> {
        let mut parser = serde_json::Deserializer::from_str(text);
        let members = parser.deserialize_map(Members).and_then(|members| parser.end().map(|()| members));
        members.map(Self::Json).map_err(|error| {
            let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let start = text.floor_char_boundary(line_start + error.column().saturating_sub(1));
            let cause = error.to_string();
            let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
            Problem::input(format!("the input is not valid JSON: {}", cause.replace("EOF", "it ends")))
                .at_input(Span::new(start, text.ceil_char_boundary(start + 1)), "here")
                .help(r#"write one object, with double quotes and square brackets: {"start": [0, 0], "name": "text"}"#)
        })
    }

    pub(super) fn toml(text: &'a str) -> Result<Self> {
        DeTable::parse(text).map(|table| Self::Toml(table.into_inner())).map_err(|error| {
            let help = "write a line for each name, with quotes around text and square brackets around lists: \
                        start = [0, 0]";
            let place = error.span().unwrap_or_default();
            Problem::input(format!("the input is not valid TOML: {}", error.message()))
                .at_input(Span::new(place.start, place.end), "here")
                .help(help)
        })
    }

    pub(super) fn entries(&self, text: &str) -> Vec<NamedNode<'_>> {
        match self {
            Self::Json(members) => {
                let entry = |&(key, value): &(&'a RawValue, &'a RawValue)| NamedNode {
                    name: serde_json::from_str(key.get()).unwrap_or(Cow::Borrowed(key.get())),
                    span: DocumentNode::Json(key).span(text),
                    value: DocumentNode::Json(value),
                };
                members.iter().map(entry).collect()
            }
            Self::Toml(table) => table
                .iter()
                .map(|(key, value)| NamedNode {
                    name: Cow::Borrowed(key.get_ref()),
                    span: Span::new(key.span().start, key.span().end),
                    value: DocumentNode::Toml(value),
                })
                .collect(),
        }
    }
}

impl<'a> DocumentNode<'a> {
    /// The node's place in `text`, which must be what it was parsed from.
    pub(super) fn span(self, text: &str) -> Span {
        match self {
            Self::Json(raw) => {
                let start = raw.get().as_ptr().addr() - text.as_ptr().addr();
                Span::new(start, start + raw.get().len())
            }
            Self::Toml(value) => Span::new(value.span().start, value.span().end),
        }
    }

    pub(super) fn open(self) -> Content<'a> {
        match self {
            Self::Json(raw) => open_json(raw.get()).unwrap_or(Content::Other),
            Self::Toml(value) => match value.get_ref() {
                DeValue::Integer(int) => Content::Int(i64::from_str_radix(int.as_str(), int.radix()).ok()),
                DeValue::Boolean(bool) => Content::Bool(*bool),
                DeValue::String(text) => Content::Text(Cow::Borrowed(text)),
                DeValue::Array(items) => Content::List(items.iter().map(DocumentNode::Toml).collect()),
                DeValue::Float(_) | DeValue::Datetime(_) | DeValue::Table(_) => Content::Other,
            },
        }
    }
}

fn open_json(json: &str) -> serde_json::Result<Content<'_>> {
    Ok(match json.as_bytes() {
        [b'"', ..] => Content::Text(serde_json::from_str(json)?),
        [b'[', ..] => {
            Content::List(serde_json::from_str::<Vec<_>>(json)?.into_iter().map(DocumentNode::Json).collect())
        }
        [b't' | b'f', ..] => Content::Bool(json == "true"),
        number if number.iter().all(|byte| matches!(byte, b'-' | b'0'..=b'9')) => Content::Int(json.parse().ok()),
        _ => Content::Other,
    })
}

/// Keeps an object's members unparsed and in order, repeats included.
struct Members;

impl<'a> Visitor<'a> for Members {
    type Value = Vec<(&'a RawValue, &'a RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
