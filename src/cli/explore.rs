//! `solve explore`

use clap::Args;
use serde_json::json;

use super::exit::{Ending, Verdict};
use super::settings::{Settings, Subject};
use super::stderr;
use super::stdout::Stdout;
use crate::Stats;
use crate::problem::Result;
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
pub struct Arguments {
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
    /// Draw the N reachable states that are farthest from a goal
    #[arg(long, value_name = "N", conflicts_with = "depth")]
    hardest: Option<usize>,
    /// On standard error: the method, the states and the time of each phase
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(arguments: &Arguments) -> Ending {
    let open = if arguments.hardest.is_some() { Subject::open_with_goal } else { Subject::open };
    let (puzzle, input, options) = open(&arguments.subject, &arguments.settings)?;
    puzzle.in_turn(&input, &options, |solver, job| arguments.explore(solver, job))?;
    Ok(Verdict::Answered)
}

impl Arguments {
    fn explore(&self, solver: &mut Solver, job: &Job) -> Result<()> {
        if job.number() > 1 && !self.json {
            writeln!(Stdout)?;
        }
        let census = Census { depth: self.depth, ends: !self.csv, states: false };
        let stats = match self.hardest {
            Some(most) => self.print_hardest(solver, job, most)?,
            None if self.dot => return print_dot(solver, job, self.depth),
            None if self.csv => print_csv(solver, job, census)?,
            None if self.json => print_json(solver, job, census)?,
            None => print_table(solver, job, census)?,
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

fn print_csv(solver: &mut Solver, job: &Job, census: Census) -> Result<Stats> {
    writeln!(Stdout, "distance,states")?;
    solver.explore(job, census, |level| writeln!(Stdout, "{},{}", level.distance, level.states))
}

/// The levels that were finished are printed even if the search was not.
fn print_table(solver: &mut Solver, job: &Job, census: Census) -> Result<Stats> {
    let mut table = CensusTable::default();
    let ended = solver.explore(job, census, |level| write!(Stdout, "{}", table.add(level)));
    write!(Stdout, "{}", table.finish(ended.is_ok() && census.depth.is_none()))?;
    ended
}

/// Levels are written as they come, since a corridor has millions. The object is closed even if the search fails.
fn print_json(solver: &mut Solver, job: &Job, census: Census) -> Result<Stats> {
    write!(Stdout, r#"{{"case":{},"levels":["#, job.number())?;
    let mut total = Level::default();
    let ended = solver.explore(job, census, |level| {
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
