//! What every section shares: the built programs, the inputs, and the count of disagreements.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::Result;
use crate::options::{Column, Options, Size};
use crate::process::{self, End, Run, prepare};

/// Names the folder where generated inputs are kept, as `NAME-SIZE-SEED`.
const CACHE_VARIABLE: &str = "SOLVE_RACE_INPUTS";

pub(crate) struct Track {
    pub options: Options,
    /// The folder for built programs and other things that can be made again.
    pub scratch: PathBuf,
    cache: PathBuf,
    faults: Cell<usize>,
}

/// One input, run by the other side and then by us in each of the chosen ways.
pub(crate) struct Heat {
    pub theirs: Run,
    pub ours: Vec<Run>,
}

pub(crate) fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub(crate) fn puzzle_file(name: &str) -> PathBuf {
    in_project(&format!("puzzles/{name}.puzzle"))
}

impl Track {
    pub(crate) fn new(options: Options) -> Result<Self> {
        let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("race");
        let cache = std::env::var_os(CACHE_VARIABLE).map_or_else(|| scratch.join("inputs"), PathBuf::from);
        fs::create_dir_all(&scratch)?;
        fs::create_dir_all(&cache)?;
        Ok(Self { options, scratch, cache, faults: Cell::new(0) })
    }

    /// The chosen puzzles, or else each that has both a baseline and a description.
    pub(crate) fn puzzles(&self) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for entry in fs::read_dir(in_project("benches/baselines"))? {
            let file = entry?.file_name().to_string_lossy().into_owned();
            names.extend(file.strip_suffix(".cpp").filter(|name| puzzle_file(name).exists()).map(String::from));
        }
        names.sort();
        let chosen = &self.options.puzzles;
        match chosen.iter().find(|name| !names.contains(name)) {
            Some(unknown) => Err(format!("no puzzle is called `{unknown}`; there are {}", names.join(", ")).into()),
            None => Ok(if chosen.is_empty() { names } else { chosen.clone() }),
        }
    }

    /// The puzzle's inputs of the chosen size, each with a name. They are generated if they are not in the cache.
    pub(crate) fn inputs(&self, name: &str) -> Result<Vec<(String, PathBuf)>> {
        let size = self.options.size;
        if size == Size::Sample {
            let sample = in_project(&format!("puzzles/{name}/sample.in"));
            return Ok(Vec::from_iter(sample.exists().then(|| (name.to_owned(), sample))));
        }
        let generated = |seed: &u64| {
            let path = self.cache.join(format!("{name}-{size}-{seed}"));
            if !path.exists() {
                let file = tempfile::NamedTempFile::new_in(&self.cache)?;
                let mut generator = Command::new("python3");
                generator.arg(in_project("benches/baselines/generate.py"));
                prepare(generator.args([name, &size.to_string(), &seed.to_string()]).stdout(file.reopen()?))?;
                file.persist(&path)?;
            }
            Ok((format!("{name} {seed}"), path))
        };
        self.options.seeds.iter().map(generated).collect()
    }

    /// Saves a file that a section spells out.
    pub(crate) fn save(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.scratch.join(name);
        fs::write(&path, text)?;
        Ok(path)
    }

    /// The C++ solver, built if it is out of date.
    pub(crate) fn baseline(&self, name: &str) -> Result<Command> {
        let program = self.scratch.join(name);
        let mut make = Command::new("make");
        make.current_dir(in_project("benches/baselines")).arg("--silent");
        prepare(make.arg(format!("BUILD={}", self.scratch.display())).arg(&program))?;
        Ok(Command::new(program))
    }

    /// Runs `solve SUBCOMMAND… PUZZLE OPTIONS…` in each of the chosen ways.
    pub(crate) fn ours(&self, subcommand: &[&str], puzzle: &Path, options: &[&str], input: &Path) -> Result<Vec<Run>> {
        let binary = self.options.solve.as_deref().unwrap_or(Path::new(env!("CARGO_BIN_EXE_solve")));
        let on = |column: &Column| {
            let mut command = Command::new(binary);
            command.args(subcommand).arg(puzzle).args(options).args(["--method", column.method]);
            command.args(column.threads.0.map(|count| format!("--threads={count}")));
            self.time(&mut command, input)
        };
        self.options.columns().iter().map(on).collect()
    }

    /// Races a puzzle against a baseline, and checks that they print the same.
    pub(crate) fn heat(&self, baseline: &str, puzzle: &str, input: &Path) -> Result<Heat> {
        let theirs = self.time(&mut self.baseline(baseline)?, input)?;
        let ours = self.ours(&[], &puzzle_file(puzzle), &[], input)?;
        if theirs.end == End::Finished {
            self.check(input, &ours, |run| run.digest == theirs.digest);
        }
        Ok(Heat { theirs, ours })
    }

    /// Runs a command as often as `--repeats` says, and gives the quickest run.
    pub(crate) fn time(&self, command: &mut Command, input: &Path) -> Result<Run> {
        let mut once = || process::run(command, input, Duration::from_secs(self.options.time_limit));
        let mut best = once()?;
        for _ in 1..self.options.repeats.get() {
            if best.end == End::Finished {
                let again = once()?;
                if again.seconds < best.seconds || matches!(again.end, End::Failed(_)) {
                    best = again;
                }
            }
        }
        if let End::Failed(status) = best.end {
            self.fault(&format!("{command:?} ended with {status} on {}", input.display()));
        }
        Ok(best)
    }

    /// Counts a fault for each finished run whose answer is not right.
    pub(crate) fn check(&self, input: &Path, runs: &[Run], is_right: impl Fn(&Run) -> bool) {
        for run in runs.iter().filter(|run| run.end == End::Finished && !is_right(run)) {
            self.fault(&format!("the answers differ on {}: got {:.60}", input.display(), run.output.trim_end()));
        }
    }

    fn fault(&self, message: &str) {
        eprintln!("FAULT: {message}");
        self.faults.set(self.faults.get() + 1);
    }

    pub(crate) fn verdict(&self) -> Result<()> {
        match self.faults.get() {
            0 => Ok(()),
            faults => Err(format!("runs that failed or gave another answer: {faults}").into()),
        }
    }
}
