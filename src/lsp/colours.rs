//! Semantic colouring: a name by what the checker found it to be, and any other token by its kind.

use gen_lsp_types::{SemanticToken, SemanticTokens};

use super::document::{Document, columns};
use super::names::LIBRARY;
use crate::check::{Role, Target};
use crate::syntax::lexer::{Token, TokenKind, tokens};
use crate::syntax::words;

pub(super) const LEGEND: [&str; 13] = [
    "keyword",
    "comment",
    "string",
    "number",
    "operator",
    "type",
    "enum",
    "enumMember",
    "variable",
    "property",
    "parameter",
    "function",
    "method",
];

pub(super) fn of(document: &Document) -> SemanticTokens {
    let (mut last_line, mut last_start) = (0, 0);
    let encode = |token: Token| {
        let colour = colour(document, token)?;
        let (line, start) = (document.line_of(token.span.start), token.span.start);
        let delta_start = if line == last_line {
            columns(&document.text[last_start..start])
        } else {
            document.position(start).character
        };
        let delta_line = (line - last_line) as u32;
        (last_line, last_start) = (line, start);
        let token_type = LEGEND.iter().position(|name| *name == colour).expect("each colour is in the legend") as u32;
        let length = columns(token.text);
        Some(SemanticToken { delta_line, delta_start, length, token_type, token_modifiers_bitset: 0 })
    };
    let visible = tokens(&document.text).into_iter().filter(|token| !token.text.is_empty());
    SemanticTokens { result_id: None, data: visible.filter_map(encode).collect() }
}

fn colour(document: &Document, token: Token) -> Option<&'static str> {
    match token.kind {
        TokenKind::Word => match role(document, token) {
            Some(role) => Some(colour_of_role(role)),
            None => words::ALL.contains(token.text).then_some("keyword"),
        },
        TokenKind::Comment => Some("comment"),
        TokenKind::Text | TokenKind::Char => Some("string"),
        TokenKind::Number => Some("number"),
        TokenKind::Symbol if [",", ";", ":", "."].contains(&token.text) => None,
        TokenKind::Symbol | TokenKind::Enter | TokenKind::Leave => Some("operator"),
        TokenKind::Open | TokenKind::Close | TokenKind::Newline | TokenKind::Invalid(_) => None,
    }
}

fn role(document: &Document, token: Token) -> Option<Role> {
    let index = document.index();
    let position = index.references.binary_search_by_key(&token.span, |(span, _)| *span).ok()?;
    match index.references[position].1 {
        Target::Defined(id) => Some(index.definitions[id].kind),
        Target::Builtin(name) => {
            // `int` is both a function and a domain.
            let is_called = document.text[token.span.end..].starts_with('(');
            let roles = LIBRARY.iter().filter(|entry| entry.name == name).map(|entry| entry.role);
            roles.min_by_key(|role| (*role == Role::Domain) == is_called)
        }
    }
}

fn colour_of_role(role: Role) -> &'static str {
    match role {
        Role::Domain => "type",
        Role::Enum => "enum",
        Role::Variant => "enumMember",
        Role::Param | Role::Input | Role::Constant | Role::LoopVariable | Role::Local => "variable",
        Role::Field => "property",
        Role::Parameter => "parameter",
        Role::Function | Role::Procedure => "function",
        Role::Move => "method",
    }
}
