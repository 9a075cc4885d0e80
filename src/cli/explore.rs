//! `solve explore`

use clap::{Args, ValueHint};
use serde_json::json;

use super::exit::{Ending, Verdict};
use super::page::PageFile;
use super::settings::{Settings, Subject};
use super::stderr;
use super::stdout::Stdout;
use crate::report::html::Chart;
use crate::report::{self, CensusTable};
use crate::{Case, Error, Level, Stats};

const EXAMPLES: &str = "\
Examples:
  echo 3 5 | solve explore hanoi
  solve explore eight boards.txt --hardest 2
  echo 3 2 | solve explore hanoi --dot | dot -Tsvg > hanoi.svg";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub(super) struct ExploreArgs {
    #[command(flatten)]
    subject: Subject,
    /// Go no farther than this cost from the start
    #[arg(long, value_name = "N")]
    depth: Option<u64>,
    /// Print `distance,states`, and a row for each distance
    #[arg(long, conflicts_with_all = ["json", "dot", "hardest"])]
    csv: bool,
    /// Print one JSON object a case
    #[arg(long)]
    json: bool,
    /// Print a small space as a Graphviz graph
    #[arg(long, conflicts_with_all = ["json", "hardest", "stats"])]
    dot: bool,
    /// Also write a web page with a chart
    #[arg(long, value_name = "FILE", value_parser = PageFile::parse, value_hint = ValueHint::FilePath)]
    #[arg(conflicts_with_all = ["dot", "hardest"])]
    html: Option<PageFile>,
    /// Draw the N reachable states that are farthest from a goal
    #[arg(long, value_name = "N", conflicts_with = "depth")]
    hardest: Option<usize>,
    /// On standard error: the method, the states and the time of each phase
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    settings: Settings,
}

pub(super) fn run(arguments: &ExploreArgs) -> Ending {
    let open = if arguments.hardest.is_some() { Subject::open_with_goal } else { Subject::open };
    let (puzzle, input, options) = open(&arguments.subject, &arguments.settings)?;
    if arguments.html.is_none() {
        Stdout::is_all_the_work();
    }
    let mut page = arguments.html.as_ref().map(|file| (file, Chart::new(puzzle.name())));
    puzzle.each_case(input, &options, |case| arguments.explore(case, page.as_mut().map(|it| &mut it.1)))?;
    if let Some((file, chart)) = page {
        file.write(&chart)?;
    }
    Ok(Verdict::Answered)
}

impl ExploreArgs {
    fn explore(&self, case: &mut Case, mut chart: Option<&mut Chart>) -> Result<(), Error> {
        let (number, only_counts) = (case.number(), self.csv && chart.is_none());
        if number > 1 && !self.json {
            writeln!(Stdout)?;
        }
        if let Some(chart) = &mut chart {
            chart.begin_case(self.depth.is_none());
        }
        let mut levels = |print: Print| {
            case.explore(self.depth, |level| {
                if let Some(chart) = &mut chart {
                    chart.add(level);
                }
                print(level)
            })
        };
        let stats = match self.hardest {
            Some(most) => self.print_hardest(case, most)?,
            None if self.dot => return write!(Stdout, "{}", case.dot(self.depth)?),
            None if self.csv => {
                let row = |distance, states| writeln!(Stdout, "{distance},{states}");
                writeln!(Stdout, "distance,states")?;
                if only_counts {
                    case.count_states(self.depth, row)
                } else {
                    levels(&mut |it| row(it.distance, it.states))
                }?
            }
            None if self.json => print_json(number, &mut levels)?,
            None => print_table(&mut levels, self.depth)?,
        };
        if self.stats {
            stderr::stats(number, &stats);
        }
        Ok(())
    }

    fn print_hardest(&self, case: &mut Case, most: usize) -> Result<Stats, Error> {
        let hardest = case.hardest(most)?;
        let drawn = hardest.states.iter();
        if self.json {
            let states: Vec<_> =
                drawn.map(|(distance, picture)| json!({"distance": distance, "picture": picture})).collect();
            writeln!(Stdout, "{}", json!({"case": case.number(), "hardest": states}))?;
        } else if hardest.states.is_empty() && most > 0 {
            writeln!(Stdout, "no goal can be reached")?;
        } else {
            let states: Vec<_> = drawn.map(|(distance, picture)| format!("distance {distance}\n{picture}\n")).collect();
            write!(Stdout, "{}", states.join("\n"))?;
        }
        Ok(hardest.stats)
    }
}

type Print<'a> = &'a mut dyn FnMut(Level) -> Result<(), Error>;
/// Runs the search, and has each level printed.
type Levels<'a> = &'a mut dyn FnMut(Print) -> Result<Stats, Error>;

/// The levels that were finished are printed even if the search was not.
fn print_table(levels: Levels, depth: Option<u64>) -> Result<Stats, Error> {
    let mut table = CensusTable::default();
    let ended = levels(&mut |level| write!(Stdout, "{}", table.add(level)));
    write!(Stdout, "{}", table.finish(ended.is_ok() && depth.is_none()))?;
    ended
}

/// Levels are written as they come, since a long maze has millions. The object is closed even if the search fails.
fn print_json(case: usize, levels: Levels) -> Result<Stats, Error> {
    write!(Stdout, r#"{{"case":{case},"levels":["#)?;
    let mut total = Level::default();
    let ended = levels(&mut |level| {
        write!(Stdout, "{}{}", if total.states > 0 { "," } else { "" }, report::json::text(&level))?;
        total.absorb(level);
        Ok(())
    });
    let Level { states, goals, dead_ends, .. } = total;
    writeln!(Stdout, r#"],"states":{states},"goals":{goals},"dead_ends":{dead_ends},"finished":{}}}"#, ended.is_ok())?;
    ended
}
