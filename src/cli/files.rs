//! Finding puzzles and other files, and comparing them.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io, iter};

use clap::CommandFactory;
use similar::TextDiff;

use super::Cli;
use crate::report::nearest;
use crate::{Error, Puzzle};

/// The puzzle in this file or, where there is no such file, the built-in one of this name.
pub(super) fn open_puzzle(path: &Path) -> Result<Puzzle, Error> {
    if is_file(path) {
        return Puzzle::open(path);
    }
    path.to_str().and_then(Puzzle::try_builtin).unwrap_or_else(|| Err(no_such_puzzle(path)))
}

/// Whether the path can be read as a file. Pipes count, as in `solve <(…)`.
pub(super) fn is_file(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| !metadata.is_dir())
}

pub(super) fn no_such_puzzle(path: &Path) -> Error {
    let word = path.to_string_lossy();
    let error = Error::usage(format!("there is no file or built-in puzzle called `{word}`"));
    if let Some(command) = nearest_command(&word) {
        return if command == word {
            error.with_help(format!("a command comes before its options: `solve {command} …`"))
        } else {
            error.with_help(format!("did you mean the command `solve {command}`?"))
        };
    }
    let files = files_in(folder_of(path), &["puzzle"]).unwrap_or_default();
    let files = files.iter().filter_map(|file| Some(path.with_file_name(file.file_name()?).to_str()?.to_owned()));
    let mut names: Vec<_> = files.collect();
    names.extend(Puzzle::builtin_names().map(String::from));
    let spellings = iter::once(word.to_string()).chain([format!("{word}.puzzle"), word.replace(".puzzle", "")]);
    match spellings.into_iter().find_map(|word| nearest(&word, names.iter().map(String::as_str))) {
        Some(name) => error.with_help(format!("did you mean `{name}`?")),
        None => error.with_help("`solve list` shows the built-in puzzles, and `solve new NAME` starts one of your own"),
    }
}

pub(super) fn nearest_command(word: &str) -> Option<String> {
    nearest(word, Cli::command().get_subcommands().map(clap::Command::get_name)).map(String::from)
}

/// The files in a folder that have one of these extensions, in order of name.
pub(super) fn files_in(folder: &Path, extensions: &[&str]) -> io::Result<Vec<PathBuf>> {
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| extensions.iter().any(|wanted| file.extension().is_some_and(|it| it == *wanted)));
    files.sort();
    Ok(files)
}

/// A unified diff of two texts, each given after its name.
pub(super) fn diff((old_name, old): (&str, &str), (new_name, new): (&str, &str)) -> String {
    let diff = TextDiff::configure().timeout(Duration::from_millis(500)).diff_lines(old, new);
    diff.unified_diff().header(old_name, new_name).to_string()
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
