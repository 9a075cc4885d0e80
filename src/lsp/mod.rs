//! The language server. It parses and checks, but never evaluates, so no puzzle can keep it busy.

mod colours;
mod completion;
mod diagnostics;
mod document;
mod names;
mod server;
mod transport;

use std::io;
use std::sync::mpsc;

use crate::limits;
use crate::problem::{Problem, Result};

/// Serves an editor on standard input and output, until it says to exit or goes away.
///
/// Gives `false` if it said to exit without a shutdown, which the protocol counts as a failure.
pub(crate) fn serve() -> Result<bool> {
    let (sender, messages) = mpsc::channel();
    // Reading runs ahead, so that the server can see which texts are out of date already.
    limits::spawn_watcher(move || {
        while let Some(message) = transport::read(&mut io::stdin().lock()).transpose() {
            let is_last = message.is_err();
            if sender.send(message).is_err() || is_last {
                break;
            }
        }
    })?;
    server::run(&messages, &mut io::stdout().lock()).map_err(|error| {
        Problem::usage(format!("the conversation with the editor broke down: {error}"))
            .help("`solve lsp` is for an editor to start: it speaks the Language Server Protocol")
    })
}
