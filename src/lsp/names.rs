//! What the name under the cursor is, and where it comes from.

use std::sync::LazyLock;

use gen_lsp_types::{Contents, Hover, MarkupContent, MarkupKind};

use super::document::Document;
use crate::check::{self, Definition, Example, LibraryItem, Role, Target};
use crate::problem::Span;

pub(super) static LIBRARY: LazyLock<Vec<LibraryItem>> = LazyLock::new(check::library);

pub(super) fn hover(document: &Document, offset: usize) -> Option<Hover> {
    let (span, target) = reference(document, offset)?;
    let text = match target {
        Target::Defined(id) => describe(document, &document.index().definitions[id]),
        Target::Builtin(name) => builtin_docs(name),
    };
    Some(Hover { contents: Contents::MarkupContent(markdown(text)), range: Some(document.range(span)) })
}

pub(super) fn definition(document: &Document, offset: usize) -> Option<Span> {
    let (_, Target::Defined(id)) = reference(document, offset)? else { return None };
    Some(document.index().definitions[id].span).filter(|span| *span != Span::default())
}

/// Every signature of something built in, each with its docs and example.
pub(super) fn builtin_docs(name: &str) -> String {
    let section = |entry: &LibraryItem| {
        let example = match entry.example {
            Example::Expression(code, result) | Example::Output(code, result) => format!("`{code}` gives `{result}`."),
            Example::Statements(code, result) => format!("After `{code}`, `xs` is `{result}`."),
            Example::Input(text, result) => format!("It reads `{text}` as `{result}`."),
        };
        format!("```puzzle\n{}\n```\n{}\n\n{example}", entry.signature, entry.docs)
    };
    LIBRARY.iter().filter(|entry| entry.name == name).map(section).collect::<Vec<_>>().join("\n\n")
}

pub(super) fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

/// The name that a cursor is in, or just after.
fn reference(document: &Document, offset: usize) -> Option<(Span, Target)> {
    let references = &document.index().references;
    let before = references.partition_point(|(span, _)| span.start <= offset);
    references[..before].last().copied().filter(|(span, _)| offset <= span.end)
}

fn describe(document: &Document, definition: &Definition) -> String {
    let heading = format!("```puzzle\n{}\n```\n*{}*", definition.detail, definition.kind.noun());
    // A comment above a parameter or a loop variable is about its function or loop, not about it.
    if matches!(definition.kind, Role::Parameter | Role::LoopVariable) {
        return heading;
    }
    let lines_above = (0..document.line_of(definition.span.start)).rev().map(|line| document.line(line));
    let mut comment: Vec<_> = lines_above.map_while(|line| line.trim().strip_prefix('#')).map(str::trim).collect();
    comment.reverse();
    format!("{heading}\n\n{}", escaped(&comment.join("\n"))).trim_end().to_owned()
}

/// A comment is plain text, so nothing in it may act as Markdown or HTML.
fn escaped(text: &str) -> String {
    text.chars().flat_map(|it| "\\`*_[]<>#|&~".contains(it).then_some('\\').into_iter().chain([it])).collect()
}
