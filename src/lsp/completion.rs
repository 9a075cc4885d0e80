//! The names and words that can be typed at the cursor.
//!
//! The line being typed rarely parses, and leaving it out would lose the parameters and loop variables that it
//! declares. So a few likely endings are put at the cursor, and the one that brings the most names into scope is used.

use std::cmp::Reverse;
use std::collections::HashSet;

use gen_lsp_types::{CompletionItem, CompletionItemKind, Documentation};

use super::document;
use super::names::{LIBRARY, builtin_docs, markdown};
use crate::check::{Definition, Role};
use crate::syntax::lexer::{Token, TokenKind, closer, tokens};
use crate::syntax::words;

pub(super) fn at(text: &str, offset: usize) -> Vec<CompletionItem> {
    // With a letter at the cursor, the last token is the word being typed, even before its first letter.
    let typed = format!("{}x", &text[..offset]);
    let before = tokens(&typed);
    if is_in_comment_or_string(text, offset) {
        return vec![];
    }
    let definitions = visible(text, offset, &before);
    if let [.., owner, Token { text: ".", .. }, _] = before[..] {
        let prefix = format!("{}.", owner.text);
        let variants = definitions.iter().filter(|it| it.kind == Role::Variant && it.detail.starts_with(&prefix));
        return variants.map(defined).collect();
    }
    let builtins = LIBRARY.iter().map(|entry| CompletionItem {
        detail: Some(entry.signature.clone()),
        documentation: Some(Documentation::MarkupContent(markdown(builtin_docs(entry.name)))),
        ..item(entry.name, kind(entry.role))
    });
    let keywords = words::ALL.iter().map(|word| item(word, CompletionItemKind::Keyword));
    // The latest name hides others, but functions have a namespace of their own.
    let mut seen = HashSet::new();
    let items = definitions.iter().rev().map(defined).chain(builtins).chain(keywords);
    items.filter(|item| seen.insert((item.label.clone(), item.kind == Some(CompletionItemKind::Function)))).collect()
}

fn is_in_comment_or_string(text: &str, offset: usize) -> bool {
    let marked = format!("{}x{}", &text[..offset], &text[offset..]);
    let token = tokens(&marked).into_iter().find(|token| token.span.end > offset);
    token.is_some_and(|token| matches!(token.kind, TokenKind::Comment | TokenKind::Text | TokenKind::Char))
}

fn visible(text: &str, offset: usize, before: &[Token]) -> Vec<Definition> {
    let closers = closers(before);
    let endings = ["x".to_owned(), format!("x{closers}"), format!("x{closers} {{}}"), format!("x{closers}\n}}")];
    let in_scope = |ending: &str| {
        let mut definitions = document::index(&[&text[..offset], ending, &text[offset..]].concat()).definitions;
        definitions.retain(|it| {
            let is_being_typed = it.span.start <= offset && offset < it.span.end;
            it.kind != Role::Move && (it.scope.start..=it.scope.end).contains(&offset) && !is_being_typed
        });
        definitions
    };
    let candidates = [""].into_iter().chain(endings.iter().map(String::as_str)).map(in_scope);
    candidates.min_by_key(|definitions| Reverse(definitions.len())).unwrap_or_default()
}

/// What closes the brackets that the last line leaves open.
fn closers(tokens: &[Token]) -> String {
    let mut open = vec![];
    for token in tokens {
        match token.kind {
            TokenKind::Open => open.push(closer(token.text)),
            TokenKind::Close => drop(open.pop()),
            TokenKind::Newline => open.clear(),
            _ => {}
        }
    }
    open.into_iter().rev().collect()
}

fn defined(definition: &Definition) -> CompletionItem {
    CompletionItem { detail: Some(definition.detail.clone()), ..item(&definition.name, kind(definition.kind)) }
}

fn item(label: &str, kind: CompletionItemKind) -> CompletionItem {
    CompletionItem { label: label.into(), kind: Some(kind), ..CompletionItem::default() }
}

fn kind(role: Role) -> CompletionItemKind {
    match role {
        Role::Enum => CompletionItemKind::Enum,
        Role::Variant => CompletionItemKind::EnumMember,
        Role::Param | Role::Input | Role::Constant => CompletionItemKind::Constant,
        Role::Field => CompletionItemKind::Field,
        Role::Function | Role::Procedure | Role::Move => CompletionItemKind::Function,
        Role::Parameter | Role::LoopVariable | Role::Local => CompletionItemKind::Variable,
        Role::Domain => CompletionItemKind::Class,
    }
}
