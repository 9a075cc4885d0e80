//! `solve lsp`

use clap::Args;

use super::exit::{Ending, Verdict};

#[derive(Args)]
pub(super) struct LspArgs {
    /// Some editors pass this. Standard input and output are the only channel anyway.
    #[arg(long, hide = true)]
    stdio: bool,
}

pub(super) fn run() -> Ending {
    Ok(if crate::lsp::serve()? { Verdict::Answered } else { Verdict::Failed })
}
