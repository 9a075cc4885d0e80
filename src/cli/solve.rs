//! `solve PUZZLE [INPUT]`

use std::num::NonZeroU64;
use std::ops::ControlFlow;

use clap::{Args, ValueHint};

use super::exit::{Ending, Verdict};
use super::page::PageFile;
use super::settings::{Settings, Subject};
use super::stdout::Stdout;
use super::{stderr, why};
use crate::problem::{Problem, Result};
use crate::report::html::Replay;
use crate::report::{json, printable};
use crate::search::Count;
use crate::solver::{Job, Solver};
use crate::{Answer, Error, Route, Stats};

#[derive(Args)]
pub(super) struct Arguments {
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
    /// Also write a web page that plays the solution
    #[arg(long, value_name = "FILE", value_parser = PageFile::parse, value_hint = ValueHint::FilePath)]
    #[arg(conflicts_with_all = ["count", "all"])]
    html: Option<PageFile>,
    /// On standard error: which rules refused which moves, and the values that each field took
    #[arg(long)]
    why: bool,
    /// On standard error: the method, the states and the time of each phase
    #[arg(long)]
    stats: bool,
}

pub(super) fn run(Arguments { subject, what, settings }: &Arguments) -> Ending {
    let (puzzle, input, options) = subject.open_with_goal(settings)?;
    if what.html.is_none() {
        Stdout.is_all_the_work();
    }
    let wants_route = what.path || what.show || what.json || what.html.is_some();
    if what.all.is_none() && !what.count && !what.why && what.html.is_none() {
        puzzle.solve_each(&input, &options.routes(wants_route), |answer| what.print_answer(&answer))?;
        return Ok(Verdict::Answered);
    }
    let (mut page, mut unprinted) = (what.html.as_ref().map(|file| (file, Replay::new(puzzle.name()))), None);
    let mut print = |solver: &mut Solver, job: &Job| match what.all {
        Some(most) => what.print_all(solver, job, most),
        None if what.count => what.print_count(solver, job),
        None => {
            let answer = Answer::find(&puzzle, solver, job, wants_route)?;
            what.print_answer(&answer).map_err(|error| Problem::usage(unprinted.insert(error).to_string()))?;
            let (solution, labels) = answer.route().map(|route| (route.solution(), route.moves())).unzip();
            let labels = labels.into_iter().flatten();
            page.as_mut().map_or(Ok(()), |(_, page)| page.add(job, answer.output(), solution, labels))
        }
    };
    let ended = puzzle.in_turn(&input, &options, |solver, job| {
        if what.why { why::around(&puzzle, solver, job, |solver| print(solver, job)) } else { print(solver, job) }
    });
    ended.map_err(|error| unprinted.unwrap_or(error))?;
    if let Some((file, page)) = page {
        file.write(&page)?;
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
            if self.json {
                writeln!(Stdout, "{}", json::solution(job.number(), cost, labels))?
            } else {
                writeln!(Stdout, "{}", labels.join(", "))?
            }
            printed += 1;
            Ok(if most.is_some_and(|most| printed == most.get()) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        })?;
        if listed.found == Count::Infinite {
            if self.json {
                writeln!(Stdout, "{}", json::count(job.number(), listed.cost, &listed.found, None))?
            } else {
                writeln!(Stdout, "infinite")?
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
