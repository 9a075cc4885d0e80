//! `solve PUZZLE [INPUT]`

use std::num::NonZeroU64;
use std::ops::ControlFlow;

use clap::Args;

use super::exit::{Ending, Verdict};
use super::settings::{Settings, Subject};
use super::stderr;
use super::stdout::Stdout;
use crate::problem::Result;
use crate::report::{json, printable};
use crate::search::Count;
use crate::solver::{Job, Solver};
use crate::{Answer, Error, Route, Stats};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    what: What,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Args)]
#[command(next_help_heading = "What to print")]
struct What {
    /// After the output, the solution's moves, one a line
    #[arg(long)]
    path: bool,
    /// After the output, the solution as pictures
    #[arg(long, conflicts_with = "json")]
    show: bool,
    /// One JSON object a case: case, solved, cost, path and output
    #[arg(long)]
    json: bool,
    /// In place of the output, the number of cheapest solutions
    #[arg(long, conflicts_with_all = ["path", "show", "all"])]
    count: bool,
    /// In place of the output, the cheapest solutions, one a line; at most N
    #[arg(long, value_name = "N", require_equals = true, conflicts_with_all = ["path", "show"])]
    all: Option<Option<NonZeroU64>>,
    /// On standard error: the method, the states and the time of each phase
    #[arg(long)]
    stats: bool,
}

pub fn run(Arguments { subject, what, settings }: &Arguments) -> Ending {
    let (puzzle, input, options) = subject.open_with_goal(settings)?;
    if let Some(most) = what.all {
        puzzle.in_turn(&input, &options, |solver, job| what.print_all(solver, job, most))?;
    } else if what.count {
        puzzle.in_turn(&input, &options, |solver, job| what.print_count(solver, job))?;
    } else {
        let options = options.routes(what.path || what.show || what.json);
        puzzle.solve_each(&input, &options, |answer| what.print_answer(&answer))?;
    }
    Ok(Verdict::Answered)
}

impl What {
    fn print_answer(&self, answer: &Answer) -> Result<(), Error> {
        if self.json {
            let path = answer.route().map(|route| route.moves().collect()).unwrap_or_default();
            let stats = self.stats.then(|| answer.stats());
            return Ok(writeln!(
                Stdout,
                "{}",
                json::answer(answer.case(), answer.cost(), answer.output(), path, stats)
            )?);
        }
        Stdout.line(answer.output())?;
        if let Some(route) = answer.route() {
            if self.path {
                Stdout.lines(route.moves())?;
            }
            if self.show {
                show(route)?;
            }
        }
        self.print_stats(answer.case(), answer.stats());
        Ok(())
    }

    fn print_count(&self, solver: &mut Solver, job: &Job) -> Result<()> {
        let counted = solver.count(job)?;
        if self.json {
            let stats = self.stats.then_some(&counted.stats);
            return writeln!(Stdout, "{}", json::count(job.number(), counted.cost, &counted.found, stats));
        }
        match &counted.found {
            Count::Finite(count) => writeln!(Stdout, "{count}")?,
            Count::Infinite => writeln!(Stdout, "infinite")?,
        }
        self.print_stats(job.number(), &counted.stats);
        Ok(())
    }

    fn print_all(&self, solver: &mut Solver, job: &Job, most: Option<NonZeroU64>) -> Result<()> {
        if job.number() > 1 && !self.json {
            writeln!(Stdout)?;
        }
        let mut printed = 0;
        let listed = solver.all(job, |cost, labels| {
            match self.json {
                true => writeln!(Stdout, "{}", json::solution(job.number(), cost, labels))?,
                false => writeln!(Stdout, "{}", labels.join(", "))?,
            }
            printed += 1;
            Ok(if most.is_some_and(|most| printed == most.get()) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        })?;
        if listed.found == Count::Infinite {
            match self.json {
                true => writeln!(Stdout, "{}", json::count(job.number(), listed.cost, &listed.found, None))?,
                false => writeln!(Stdout, "infinite")?,
            }
            stderr::remark("Free moves can loop on a cheapest solution, so there is no end to them.");
        }
        self.print_stats(job.number(), &listed.stats);
        Ok(())
    }

    fn print_stats(&self, case: usize, stats: &Stats) {
        if self.stats {
            stderr::stats(case, stats);
        }
    }
}

fn show(route: &Route) -> Result<(), Error> {
    route.replay(|step| {
        match step.label() {
            Some(label) => writeln!(Stdout, "\n{}. {} (cost {})", step.number(), printable(label), step.cost())?,
            None => writeln!(Stdout, "\nstart")?,
        }
        Ok(Stdout.line(&step.picture()?)?)
    })
}
