//! `solve explore`

use clap::{Args, ValueHint};
use serde_json::json;

use super::exit::{Ending, Verdict};
use super::page::PageFile;
use super::settings::{Settings, Subject};
use super::stderr;
use super::stdout::Stdout;
use crate::Stats;
use crate::problem::Result;
use crate::report::html::Chart;
use crate::report::{self, CensusTable};
use crate::search::Census;
use crate::solver::{Job, Level, Solver};

const EXAMPLES: &str = "\
Examples:
  echo 3 5 | solve explore hanoi
  solve explore eight boards.txt --hardest 2
  echo 3 2 | solve explore hanoi --dot | dot -Tsvg > hanoi.svg";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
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

pub(super) fn run(arguments: &Arguments) -> Ending {
    let open = if arguments.hardest.is_some() { Subject::open_with_goal } else { Subject::open };
    let (puzzle, input, options) = open(&arguments.subject, &arguments.settings)?;
    if arguments.html.is_none() {
        Stdout.is_all_the_work();
    }
    let mut page = arguments.html.as_ref().map(|file| (file, Chart::new(puzzle.name())));
    puzzle
        .in_turn(&input, &options, |solver, job| arguments.explore(solver, job, page.as_mut().map(|it| &mut it.1)))?;
    if let Some((file, chart)) = page {
        file.write(&chart)?;
    }
    Ok(Verdict::Answered)
}

impl Arguments {
    fn explore(&self, solver: &mut Solver, job: &Job, mut chart: Option<&mut Chart>) -> Result<()> {
        if job.number() > 1 && !self.json {
            writeln!(Stdout)?;
        }
        let census = Census { depth: self.depth, ends: !self.csv || chart.is_some(), ..Census::default() };
        chart.iter_mut().for_each(|chart| chart.begin_case(self.depth.is_none()));
        let mut levels = |print: Print| {
            solver.explore(job, census, |level| {
                chart.iter_mut().for_each(|chart| chart.add(level));
                print(level)
            })
        };
        let stats = match self.hardest {
            Some(most) => self.print_hardest(solver, job, most)?,
            None if self.dot => return print_dot(solver, job, self.depth),
            None if self.csv => print_csv(&mut levels)?,
            None if self.json => print_json(job, &mut levels)?,
            None => print_table(&mut levels, census)?,
        };
        if self.stats {
            stderr::stats(job.number(), &stats);
        }
        Ok(())
    }

    fn print_hardest(&self, solver: &mut Solver, job: &Job, most: usize) -> Result<Stats> {
        let hardest = solver.hardest(job, most)?;
        let pictures = report::pictures(job, hardest.found.iter().map(|(_, state)| state))?;
        let drawn = hardest.found.iter().map(|&(distance, _)| distance).zip(pictures);
        if self.json {
            let states: Vec<_> =
                drawn.map(|(distance, picture)| json!({"distance": distance, "picture": picture})).collect();
            writeln!(Stdout, "{}", json!({"case": job.number(), "hardest": states}))?;
        } else if hardest.found.is_empty() && most > 0 {
            writeln!(Stdout, "no goal can be reached")?;
        } else {
            let states: Vec<_> = drawn.map(|(distance, picture)| format!("distance {distance}\n{picture}\n")).collect();
            write!(Stdout, "{}", states.join("\n"))?;
        }
        Ok(hardest.stats)
    }
}

type Print<'a> = &'a mut dyn FnMut(Level) -> Result<()>;
/// Runs the search, and has each level printed.
type Levels<'a> = &'a mut dyn FnMut(Print) -> Result<Stats>;

fn print_csv(levels: Levels) -> Result<Stats> {
    writeln!(Stdout, "distance,states")?;
    levels(&mut |level| writeln!(Stdout, "{},{}", level.distance, level.states))
}

/// The levels that were finished are printed even if the search was not.
fn print_table(levels: Levels, census: Census) -> Result<Stats> {
    let mut table = CensusTable::default();
    let ended = levels(&mut |level| write!(Stdout, "{}", table.add(level)));
    write!(Stdout, "{}", table.finish(ended.is_ok() && census.depth.is_none()))?;
    ended
}

/// Levels are written as they come, since a corridor has millions. The object is closed even if the search fails.
fn print_json(job: &Job, levels: Levels) -> Result<Stats> {
    write!(Stdout, r#"{{"case":{},"levels":["#, job.number())?;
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

fn print_dot(solver: &mut Solver, job: &Job, depth: Option<u64>) -> Result<()> {
    let graph = solver.graph(job, depth)?;
    let pictures = report::pictures(job, graph.nodes.iter().map(|node| &node.state))?;
    write!(Stdout, "{}", report::dot(&graph, &pictures))
}
