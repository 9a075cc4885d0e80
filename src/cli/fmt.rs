//! `solve fmt`

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};

use super::exit::{Ending, Verdict};
use super::stdout::Stdout;
use super::{files, save, stderr};
use crate::report::printable;
use crate::{Input, Options, Puzzle};

#[derive(Args)]
#[command(after_help = "Examples:\n  solve fmt maze.puzzle\n  solve fmt --check *.puzzle\n  solve fmt - < maze.puzzle")]
pub(super) struct FmtArgs {
    /// The .puzzle files to rewrite, or - to format standard input to standard output
    #[arg(required = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    /// Change nothing: show what would change, and exit with 1 if anything would
    #[arg(long)]
    check: bool,
}

/// A file that fails does not stop the others. The last failure decides the exit code.
pub(super) fn run(FmtArgs { files, check }: &FmtArgs) -> Ending {
    let mut ending = Ok(Verdict::Answered);
    for file in files {
        match (format_file(file, *check), &ending) {
            (Ok(Verdict::Answered), _) | (Ok(_), Err(_)) => {}
            (worse, _) => std::mem::replace(&mut ending, worse).err().into_iter().for_each(stderr::report),
        }
    }
    ending
}

fn format_file(file: &Path, check: bool) -> Ending {
    let path = (file != Path::new("-")).then_some(file);
    let name = path.map_or("standard input".into(), Path::to_string_lossy);
    let input = Input::read(path, &Options::new())?.named(&*name);
    let (text, formatted) = (input.text(), Puzzle::format(&input)?);
    match path {
        None if !check => write!(Stdout, "{formatted}")?,
        _ if formatted == text => {}
        Some(path) if !check => save::replace(path, &formatted)?,
        _ => {
            write!(Stdout, "{}", printable(&files::diff((&name, text), ("formatted", &formatted))))?;
            return Ok(Verdict::Failed);
        }
    }
    Ok(Verdict::Answered)
}
