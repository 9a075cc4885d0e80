//! The race's command line.

use std::fmt;
use std::num::{NonZeroUsize, ParseIntError};
use std::path::PathBuf;
use std::str::FromStr;

use clap::{Parser, ValueEnum};

/// Races `solve` against hand-written C++. A ratio is the other side's time over ours, so more is better.
#[derive(Parser)]
#[command(name = "race", bin_name = "cargo bench --bench race --")]
pub(crate) struct Options {
    /// What to race
    #[arg(value_enum, default_value = "puzzles")]
    pub sections: Vec<Section>,
    /// Only these puzzles [default: all]
    #[arg(long, value_delimiter = ',')]
    pub puzzles: Vec<String>,
    /// The size of the inputs. With `sample` or `small`, the other sections shrink to a quick trial
    #[arg(long, value_enum, default_value = "medium")]
    pub size: Size,
    /// Seeds of the generated inputs. Six in a row meet every shape of input
    #[arg(long, value_delimiter = ',', default_value = "1,2,3,4,5,6")]
    pub seeds: Vec<u64>,
    /// Give every seed a row of its own
    #[arg(long)]
    pub each: bool,
    /// Search methods to show side by side. They pair up with the thread counts, and the shorter list repeats
    #[arg(long, value_delimiter = ',', default_value = "auto")]
    method: Vec<String>,
    /// Thread counts to show side by side, such as `1,all`
    #[arg(long, value_delimiter = ',', default_value = "all")]
    threads: Vec<Threads>,
    /// Run everything this many times, and keep the quickest
    #[arg(long, default_value = "1")]
    pub repeats: NonZeroUsize,
    /// Stop any run after this many seconds
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    pub time_limit: u64,
    /// Race this binary, in place of the one just built
    #[arg(long, value_name = "FILE")]
    pub solve: Option<PathBuf>,
    /// Fifteen-puzzles for `shortcuts`, a line each: a number, 16 tiles, the fewest moves [default: random boards]
    #[arg(long, value_name = "FILE")]
    pub korf: Option<PathBuf>,
    /// How many of the fifteen-puzzles to solve
    #[arg(long, default_value = "100")]
    pub boards: NonZeroUsize,
    /// Cargo passes this to every benchmark.
    #[arg(long = "bench", hide = true)]
    _bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Section {
    /// The library's puzzles, on generated inputs
    Puzzles,
    /// `solve explore` on four whole state spaces
    Censuses,
    /// Four censuses against the Rumur model checker, if it is installed
    Rumur,
    /// `--path` against the answer alone
    Path,
    /// Searches too large for plain BFS
    Shortcuts,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub(crate) enum Size {
    Sample,
    Small,
    Medium,
    Large,
}

impl Size {
    pub(crate) fn is_trial(self) -> bool {
        self <= Self::Small
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.to_possible_value().expect("no size is hidden").get_name())
    }
}

/// A number of threads, or `None` for as many as the machine has.
#[derive(Clone, Copy)]
pub(crate) struct Threads(pub Option<NonZeroUsize>);

impl FromStr for Threads {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        Ok(Self(if text == "all" { None } else { Some(text.parse()?) }))
    }
}

impl fmt::Display for Threads {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0.map(NonZeroUsize::get) {
            None => write!(f, "all threads"),
            Some(1) => write!(f, "1 thread"),
            Some(count) => write!(f, "{count} threads"),
        }
    }
}

/// One way to run `solve`.
pub(crate) struct Column<'a> {
    pub method: &'a str,
    pub threads: Threads,
}

impl Options {
    pub(crate) fn columns(&self) -> Vec<Column<'_>> {
        let pairs = self.method.iter().cycle().zip(self.threads.iter().cycle());
        pairs
            .take(self.method.len().max(self.threads.len()))
            .map(|(method, &threads)| Column { method, threads })
            .collect()
    }
}

impl fmt::Display for Column<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}, {}", self.method, self.threads)
    }
}
