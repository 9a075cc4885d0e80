//! `solve PUZZLE [INPUT]`

use std::num::NonZeroU64;
use std::ops::ControlFlow::{Break, Continue};

use clap::{Args, ValueHint};

use super::exit::{Ending, Verdict};
use super::page::PageFile;
use super::settings::{Settings, Subject};
use super::stderr;
use super::stdout::Stdout;
use crate::report::html::Replay;
use crate::report::{json, printable};
use crate::{Answer, Case, Error, Route, Solutions, Stats};

#[derive(Args)]
pub(super) struct SolveArgs {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    what: What,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Args)]
#[command(next_help_heading = "What to print")]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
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
    #[expect(clippy::option_option, reason = "clap reads this as a flag with an optional value")]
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

pub(super) fn run(SolveArgs { subject, what, settings }: &SolveArgs) -> Ending {
    let (puzzle, input, options) = subject.open_with_goal(settings)?;
    if what.html.is_none() {
        Stdout::is_all_the_work();
    }
    let options = options.routes(what.path || what.show || what.json || what.html.is_some());
    if what.all.is_none() && !what.count && !what.why && what.html.is_none() {
        puzzle.solve_each(input, &options, |answer| what.print_answer(&answer))?;
        return Ok(Verdict::Answered);
    }
    let mut page = what.html.as_ref().map(|file| (file, Replay::new(puzzle.name())));
    let mut print = |case: &mut Case| match what.all {
        Some(most) => what.print_all(case, most),
        None if what.count => what.print_count(case),
        None => {
            let answer = case.solve()?;
            what.print_answer(&answer)?;
            page.as_mut().map_or(Ok(()), |(_, page)| case.record(&answer, page))
        }
    };
    puzzle.each_case(input, &options, |case| {
        if !what.why {
            return print(case);
        }
        let (explanation, printed) = case.explain_after(&mut print)?;
        stderr::remark(explanation + "\n");
        printed
    })?;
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
            return Stdout::line(&json::answer(answer.case(), answer.cost(), answer.output(), path, stats));
        }
        Stdout::line(answer.output())?;
        if let Some(route) = answer.route() {
            if self.path {
                Stdout::lines(route.moves())?;
            }
            if self.show {
                show(route)?;
            }
        }
        self.print_stats(answer.case(), answer.stats());
        Ok(())
    }

    fn print_count(&self, case: &mut Case) -> Result<(), Error> {
        let solutions = case.count()?;
        self.print_number(case, &solutions, self.stats.then_some(&solutions.stats))?;
        if !self.json {
            self.print_stats(case.number(), &solutions.stats);
        }
        Ok(())
    }

    fn print_number(&self, case: &Case, solutions: &Solutions, stats: Option<&Stats>) -> Result<(), Error> {
        let count = solutions.to_string();
        Stdout::line(&if self.json { json::count(case.number(), solutions.cost, count, stats) } else { count })
    }

    fn print_all(&self, case: &mut Case, most: Option<NonZeroU64>) -> Result<(), Error> {
        let (number, mut printed) = (case.number(), 0);
        if number > 1 && !self.json {
            writeln!(Stdout)?;
        }
        let solutions = case.list(|cost, labels| {
            Stdout::line(&if self.json { json::solution(number, cost, labels) } else { labels.join(", ") })?;
            printed += 1;
            Ok::<_, Error>(if most.is_some_and(|most| printed == most.get()) { Break(()) } else { Continue(()) })
        })?;
        if solutions.is_infinite() {
            self.print_number(case, &solutions, None)?;
            stderr::remark("Free moves can loop on a cheapest solution, so there is no end to them.");
        }
        self.print_stats(number, &solutions.stats);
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
        Stdout::line(&step.picture()?)
    })
}
