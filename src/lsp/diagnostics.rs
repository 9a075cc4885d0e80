//! Problems as an editor shows them.

use gen_lsp_types::DiagnosticSeverity::{Error, Warning};
use gen_lsp_types::{Diagnostic, DiagnosticRelatedInformation, Location, Message, Uri};

use super::document::Document;
use crate::problem::{Kind, Label, Problem};

pub(super) fn of(document: &Document, uri: &Uri) -> Vec<Diagnostic> {
    let related = |label: &Label| DiagnosticRelatedInformation {
        location: Location { uri: uri.clone(), range: document.range(label.span) },
        message: label.text.clone(),
    };
    let diagnostic = |problem: &Problem| Diagnostic {
        range: document.range(problem.labels.first().map(|label| label.span).unwrap_or_default()),
        severity: Some(if problem.kind == Kind::Warning { Warning } else { Error }),
        source: Some("solve".into()),
        message: Message::String(message(problem)),
        related_information: Some(problem.labels.iter().skip(1).map(related).collect()),
        ..Diagnostic::default()
    };
    document.index().problems.iter().map(diagnostic).collect()
}

fn message(problem: &Problem) -> String {
    let label = problem.labels.first().map(|label| label.text.clone()).filter(|text| !text.is_empty());
    let help = problem.help.as_ref().map(|help| format!("help: {help}"));
    let lines = [problem.message.clone()].into_iter().chain(label).chain(problem.notes.clone()).chain(help);
    lines.collect::<Vec<_>>().join("\n")
}
