//! `solve new`

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};

use super::exit::{Ending, Verdict};
use super::stdout::Stdout;
use super::{files, save, test};
use crate::api::BuiltIn;
use crate::{Error, Input, Options, Puzzle};

const STARTER: &str = include_str!("starter/starter.puzzle");
const STARTER_INPUT: &str = include_str!("starter/sample.in");

#[derive(Args)]
#[command(after_help = "Examples:\n  solve new maze\n  solve new boxes --from sokoban")]
pub(super) struct NewArgs {
    /// Writes NAME.puzzle, NAME/sample.in and NAME/sample.out, if none of them exists
    name: PathBuf,
    /// Start from a copy of this puzzle: a file, or the name of a built-in one
    #[arg(long, value_name = "PUZZLE", value_hint = ValueHint::FilePath)]
    from: Option<PathBuf>,
}

pub(super) fn run(NewArgs { name, from }: &NewArgs) -> Ending {
    let (puzzle, sample) = match from {
        Some(from) => copy_of(from)?,
        None => (Puzzle::parse(STARTER)?, Some(STARTER_INPUT.into())),
    };
    if name.file_name().is_none() {
        return Err(Error::usage(format!("`{}` can't be a puzzle's name", name.display())));
    }
    let folder = test::folder_of_cases(name);
    let file = folder.with_added_extension("puzzle");
    let mut new_files = vec![(file.clone(), puzzle.text().to_owned())];
    if let Some(sample) = sample {
        let output = test::output_of(&puzzle, &sample, &Options::new())?;
        new_files.extend([(folder.join("sample.in"), sample.text().into()), (folder.join("sample.out"), output)]);
    }

    if let Some((path, _)) = new_files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        let error = Error::usage(format!("`{}` already exists", path.display()));
        return Err(error.with_help("choose another name: nothing is overwritten"));
    }
    for (path, contents) in &new_files {
        save::create(path, contents)?;
        writeln!(Stdout, "wrote {}", path.display())?;
    }
    if let Some((input, _)) = new_files.get(1) {
        writeln!(Stdout, "\nTry:\n  solve {0} {1} --show\n  solve test {0}", file.display(), input.display())?;
    }
    Ok(Verdict::Answered)
}

/// A puzzle, and one of its inputs if it has any.
fn copy_of(path: &Path) -> Result<(Puzzle, Option<Input>), Error> {
    let puzzle = files::open_puzzle(path)?;
    if !files::is_file(path) {
        return Ok((puzzle, path.to_str().and_then(|name| BuiltIn::named(name)?.sample).map(Input::from)));
    }
    let inputs = files::files_in(&test::folder_of_cases(path), &["in"]).unwrap_or_default();
    let sample = inputs.iter().min_by_key(|input| !input.ends_with("sample.in"));
    Ok((puzzle, sample.map(Input::open).transpose()?))
}
