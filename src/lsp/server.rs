//! The protocol: which messages are answered, and by what.

use std::collections::HashMap;
use std::error::Error;

use gen_lsp_types::{
    CompletionParams, DefinitionParams, DidChangeTextDocumentParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, DocumentFormattingParams, HoverParams, Location, PublishDiagnosticsParams,
    SemanticTokensParams, TextDocumentContentChangeEvent, TextDocumentPositionParams, TextEdit, Uri,
};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{from_value, json};

use super::document::Document;
use super::{colours, completion, diagnostics, names};
use crate::problem::Span;
use crate::syntax;

const WHOLE_TEXT_ON_CHANGE: u8 = 1;

pub fn run(connection: Connection) -> Result<(), Box<dyn Error>> {
    connection.initialize(json!({
        "textDocumentSync": WHOLE_TEXT_ON_CHANGE,
        "hoverProvider": true,
        "definitionProvider": true,
        "completionProvider": { "triggerCharacters": ["."] },
        "documentFormattingProvider": true,
        "semanticTokensProvider": { "legend": { "tokenTypes": colours::LEGEND, "tokenModifiers": [] }, "full": true },
    }))?;
    let mut server = Server::default();
    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => break,
            Message::Request(request) => connection.sender.send(server.answer(request).into())?,
            // A notification has no reply, so a malformed one can only be passed over.
            Message::Notification(notification) => drop(server.take_note(notification)),
            Message::Response(_) => {}
        }
        // While keystrokes are waiting, the errors would be out of date before they were shown.
        if connection.receiver.is_empty() {
            for uri in std::mem::take(&mut server.changed) {
                connection.sender.send(server.report(uri))?;
            }
        }
    }
    Ok(())
}

#[derive(Default)]
struct Server {
    documents: HashMap<Uri, Document>,
    /// The documents whose errors the editor has not seen yet.
    changed: Vec<Uri>,
}

impl Server {
    fn take_note(&mut self, Notification { method, params }: Notification) -> serde_json::Result<()> {
        let (uri, document) = match method.as_str() {
            "textDocument/didOpen" => {
                let opened = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                (opened.uri, Some(Document::new(opened.text, opened.version)))
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document, mut content_changes } = from_value(params)?;
                let Some(TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole)) =
                    content_changes.pop()
                else {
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

    fn answer(&self, request: Request) -> Response {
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
