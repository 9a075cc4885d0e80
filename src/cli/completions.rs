//! `solve completions`

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::Cli;
use super::exit::{Ending, Verdict};
use super::stdout::Stdout;

#[derive(Args)]
#[command(after_help = "Example:\n  source <(solve completions bash)")]
pub(super) struct CompletionsArgs {
    /// The shell to write for
    shell: Shell,
}

pub(super) fn run(arguments: &CompletionsArgs) -> Ending {
    // The generator panics if a write fails, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "solve", &mut script);
    write!(Stdout, "{}", String::from_utf8_lossy(&script))?;
    Ok(Verdict::Answered)
}
