//! The language server. It parses and checks, but never evaluates, so no puzzle can keep it busy.

mod colours;
mod completion;
mod diagnostics;
mod document;
mod names;
mod server;

use lsp_server::Connection;

use crate::limits;
use crate::problem::{Problem, Result};

/// Serves an editor on standard input and output, until it says to stop or goes away.
pub fn serve() -> Result<()> {
    let (connection, threads) = Connection::stdio();
    let served = limits::with_deepest_stack(|| server::run(connection));
    // After a failure the thread that reads may still be waiting, so it is not joined.
    served.and_then(|()| Ok(threads.join()?)).map_err(|error| {
        Problem::usage(format!("the conversation with the editor broke down: {error}"))
            .help("`solve lsp` is for an editor to start: it speaks the Language Server Protocol")
    })
}
