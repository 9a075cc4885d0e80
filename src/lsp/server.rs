//! The protocol: which messages are answered, and by what.

use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::mpsc::Receiver;

use gen_lsp_types::TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument as WholeText;
use gen_lsp_types::{
    CompletionParams, DefinitionParams, DidChangeTextDocumentParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, DocumentFormattingParams, HoverParams, Location, PublishDiagnosticsParams,
    SemanticTokensParams, TextDocumentPositionParams, TextEdit, Uri,
};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, from_value, json};

use super::document::Document;
use super::{colours, completion, diagnostics, names};
use crate::problem::Span;
use crate::syntax;

const WHOLE_TEXT_ON_CHANGE: u8 = 1;

/// Answers messages until they end. Gives `false` if the editor said to exit without a shutdown.
pub(super) fn run(messages: &Receiver<io::Result<Message>>, output: &mut impl Write) -> io::Result<bool> {
    let mut server = Server::default();
    while let Ok(first) = messages.recv() {
        // While keystrokes are waiting, the errors would be out of date before they were shown.
        for message in [first].into_iter().chain(messages.try_iter()) {
            match message? {
                Message::Request(request) => Message::from(server.answer(request)).write(output)?,
                Message::Notification(it) if it.method == "exit" => return Ok(server.stage == Stage::ShutDown),
                // A notification has no reply, so a malformed or untimely one can only be passed over.
                Message::Notification(it) if server.stage == Stage::Serving => drop(server.handle_notification(it)),
                Message::Notification(_) | Message::Response(_) => {}
            }
        }
        for uri in std::mem::take(&mut server.changed) {
            server.report(uri).write(output)?;
        }
    }
    Ok(true)
}

fn capabilities() -> Value {
    json!({
        "textDocumentSync": WHOLE_TEXT_ON_CHANGE,
        "hoverProvider": true,
        "definitionProvider": true,
        "completionProvider": { "triggerCharacters": ["."] },
        "documentFormattingProvider": true,
        "semanticTokensProvider": { "legend": { "tokenTypes": colours::LEGEND, "tokenModifiers": [] }, "full": true },
    })
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Uninitialized,
    Serving,
    ShutDown,
}

#[derive(Default)]
struct Server {
    stage: Stage,
    documents: HashMap<Uri, Document>,
    /// The documents whose errors the editor has not seen yet.
    changed: Vec<Uri>,
}

impl Server {
    fn handle_notification(&mut self, Notification { method, params }: Notification) -> serde_json::Result<()> {
        let (uri, document) = match method.as_str() {
            "textDocument/didOpen" => {
                let opened = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                (opened.uri, Some(Document::new(opened.text, opened.version)))
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document, mut content_changes } = from_value(params)?;
                let Some(WholeText(whole)) = content_changes.pop() else {
                    return Ok(());
                };
                (text_document.text_document_identifier.uri, Some(Document::new(whole.text, text_document.version)))
            }
            "textDocument/didClose" => (from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri, None),
            _ => return Ok(()),
        };
        match document {
            Some(document) => self.documents.insert(uri.clone(), document),
            None => self.documents.remove(&uri),
        };
        self.changed.retain(|other| *other != uri);
        self.changed.push(uri);
        Ok(())
    }

    fn report(&self, uri: Uri) -> Message {
        let document = self.documents.get(&uri);
        let diagnostics = document.map(|document| diagnostics::of(document, &uri)).unwrap_or_default();
        let params = PublishDiagnosticsParams { uri, version: document.map(|it| it.version), diagnostics };
        Notification::new("textDocument/publishDiagnostics".into(), params).into()
    }

    fn answer(&mut self, request: Request) -> Response {
        let refuse = |code: ErrorCode, why: &str| Response::new_err(request.id.clone(), code as i32, why.into());
        match (self.stage, request.method.as_str()) {
            (Stage::Uninitialized, "initialize") => {
                self.stage = Stage::Serving;
                Response::new_ok(request.id, json!({ "capabilities": capabilities() }))
            }
            (Stage::Uninitialized, _) => refuse(ErrorCode::ServerNotInitialized, "`initialize` must come first"),
            (Stage::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "the server has been shut down"),
            (Stage::Serving, "initialize") => refuse(ErrorCode::InvalidRequest, "the server is initialized already"),
            (Stage::Serving, "shutdown") => {
                *self = Self { stage: Stage::ShutDown, ..Self::default() };
                Response::new_ok(request.id, ())
            }
            (Stage::Serving, _) => self.answer_about_a_document(request),
        }
    }

    fn answer_about_a_document(&self, request: Request) -> Response {
        match request.method.as_str() {
            "textDocument/hover" => reply(request, |params: HoverParams| {
                let (document, offset) = self.place(&params.text_document_position_params)?;
                names::hover(document, offset)
            }),
            "textDocument/definition" => reply(request, |params: DefinitionParams| {
                let (document, offset) = self.place(&params.text_document_position_params)?;
                let range = document.range(names::definition(document, offset)?);
                Some(Location { uri: params.text_document_position_params.text_document.uri, range })
            }),
            "textDocument/completion" => reply(request, |params: CompletionParams| {
                let (document, offset) = self.place(&params.text_document_position_params)?;
                Some(completion::at(&document.text, offset))
            }),
            "textDocument/formatting" => reply(request, |params: DocumentFormattingParams| {
                let document = self.documents.get(&params.text_document.uri)?;
                let new_text = syntax::format(&document.text).ok()?;
                let range = document.range(Span::new(0, document.text.len()));
                Some(Vec::from_iter((new_text != document.text).then_some(TextEdit { range, new_text })))
            }),
            "textDocument/semanticTokens/full" => reply(request, |params: SemanticTokensParams| {
                self.documents.get(&params.text_document.uri).map(colours::of)
            }),
            other => Response::new_err(request.id, ErrorCode::MethodNotFound as i32, format!("{other} is not served")),
        }
    }

    fn place(&self, params: &TextDocumentPositionParams) -> Option<(&Document, usize)> {
        let document = self.documents.get(&params.text_document.uri)?;
        Some((document, document.offset(params.position)))
    }
}

fn reply<P: DeserializeOwned, R: Serialize>(request: Request, answer: impl FnOnce(P) -> Option<R>) -> Response {
    match from_value(request.params) {
        Ok(params) => Response::new_ok(request.id, answer(params)),
        Err(error) => Response::new_err(request.id, ErrorCode::InvalidParams as i32, error.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_of_the_waiting_changes_is_checked() {
        let (sender, messages) = std::sync::mpsc::channel();
        sender.send(Ok(Request::new(1.into(), "initialize".into(), ()).into())).unwrap();
        for version in 1..=20 {
            let change = json!({"textDocument": {"uri": "a:b", "version": version}, "contentChanges": [{"text": "?"}]});
            sender.send(Ok(Notification::new("textDocument/didChange".into(), change).into())).unwrap();
        }
        drop(sender);
        let mut output = Vec::new();
        assert!(run(&messages, &mut output).unwrap());
        let output = String::from_utf8(output).unwrap();
        assert_eq!((output.matches("publishDiagnostics").count(), output.matches(r#""version":20"#).count()), (1, 1));
    }
}
