//! `solve test`

use std::fmt::Write;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};

use super::exit::{Ending, Verdict};
use super::settings::Settings;
use super::stdout::Stdout;
use super::{files, save, stderr};
use crate::report::{Count, printable};
use crate::{Error, Input, Kind, Options, Puzzle};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  solve test maze.puzzle\n  solve test maze.puzzle --bless\n  solve test sokoban levels/"
)]
pub(super) struct TestArgs {
    /// A .puzzle file, or the name of a built-in puzzle
    #[arg(value_hint = ValueHint::FilePath)]
    puzzle: PathBuf,
    /// The folder of cases: CASE.in, .json or .toml, and CASE.out [default: the puzzle's path less .puzzle]
    #[arg(value_hint = ValueHint::DirPath)]
    dir: Option<PathBuf>,
    /// Write each .out file that is missing or differs
    #[arg(long)]
    bless: bool,
    #[command(flatten)]
    settings: Settings,
}

pub(super) fn run(arguments: &TestArgs) -> Ending {
    let options = arguments.settings.start();
    let puzzle = files::open_puzzle(&arguments.puzzle)?;
    let cases = cases_in(&arguments.dir.clone().unwrap_or_else(|| folder_of_cases(&arguments.puzzle)))?;
    let mut failed = 0;
    for case in &cases {
        let input = arguments.settings.read_input(&puzzle, Some(case), &options)?;
        let passed = match output_of(&puzzle, &input, &options) {
            Ok(output) => compare(case, &output, arguments.bless, &options)?,
            Err(error) if matches!(error.kind(), Kind::Puzzle | Kind::Input) => {
                writeln!(Stdout, "FAILED   {}: an error", name_of(case))?;
                stderr::report(error);
                false
            }
            Err(error) => {
                writeln!(Stdout, "STOPPED  {}", name_of(case))?;
                return Err(error);
            }
        };
        failed += usize::from(!passed);
    }
    writeln!(Stdout, "\n{}: {} passed, {failed} failed", Count(cases.len() as u64, "case"), cases.len() - failed)?;
    Ok(if failed == 0 { Verdict::Answered } else { Verdict::Failed })
}

pub(super) fn folder_of_cases(puzzle: &Path) -> PathBuf {
    if puzzle.extension().is_some_and(|it| it == "puzzle") { puzzle.with_extension("") } else { puzzle.into() }
}

/// What `solve` prints for this input.
pub(super) fn output_of(puzzle: &Puzzle, input: &Input, options: &Options) -> Result<String, Error> {
    let mut output = String::new();
    puzzle.solve_each(input, &options.clone().routes(false), |answer| {
        writeln!(output, "{}", answer.output()).expect("a string accepts every write");
        Ok::<_, Error>(())
    })?;
    Ok(output)
}

fn cases_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let error = match files::files_in(folder, &["in", "json", "toml"]) {
        Ok(cases) if !cases.is_empty() => return Ok(cases),
        Ok(_) => format!("there are no cases in `{}`", folder.display()),
        Err(error) => format!("can't read the folder of cases, `{}`: {error}", folder.display()),
    };
    let first = folder.join("first.in");
    Err(Error::usage(error).with_help(format!("save an input as `{}`, and run this with `--bless`", first.display())))
}

/// Says how a case did, and whether that is a pass.
fn compare(case: &Path, output: &str, bless: bool, options: &Options) -> Result<bool, Error> {
    let (file, name) = (case.with_extension("out"), name_of(case));
    let expected = file.exists().then(|| Input::read(Some(&file), options)).transpose()?;
    let (expected, actual) = (expected.map(|file| with_plain_line_ends(file.text())), with_plain_line_ends(output));
    match expected {
        Some(expected) if expected == actual => writeln!(Stdout, "ok       {name}").map(|()| true),
        _ if bless => {
            save::replace(&file, output)?;
            writeln!(Stdout, "blessed  {}", name_of(&file)).map(|()| true)
        }
        Some(expected) => {
            let diff = files::diff((&name_of(&file), &expected), ("the output", &actual));
            write!(Stdout, "FAILED   {name}\n{}", printable(&diff)).map(|()| false)
        }
        None => {
            writeln!(Stdout, "FAILED   {name}: there is no {}; `--bless` writes it", name_of(&file)).map(|()| false)
        }
    }
}

/// Editors and Git change line ends, and add or drop the last one.
fn with_plain_line_ends(text: &str) -> String {
    text.lines().flat_map(|line| [line, "\n"]).collect()
}

fn name_of(file: &Path) -> String {
    printable(&file.file_name().unwrap_or_default().to_string_lossy()).into_owned()
}
