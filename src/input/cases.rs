//! Runs a puzzle's params, input items and constants, case after case.

use std::ops::ControlFlow::{self, Break, Continue};

use super::advice::advise;
use super::blame::{sources, sources_of_domain, sources_of_field};
use super::cursor::{Commas, Cursor};
use super::document::Document;
use super::fault::{Fault, quote};
use super::form_cache::FormCache;
use super::reader::{Ending, Reader};
use super::{Format, Text, is_read, params, reads};
use crate::check::tree::{ConstantId, Domain, Expr, Pattern, Program, Repeat, Step};
use crate::eval::{Constants, Machine};
use crate::limits::Budget;
use crate::problem::{Count, Grouped, Kind, Label, Origin, Problem, Result, Span};
use crate::value::Value;

/// The most items that are blamed for one problem. More would hide the cause.
const MOST_BLAMED: usize = 4;

/// An iterator over the constants of each case, which ends after an error.
pub(crate) struct Cases<'a> {
    program: &'a Program,
    text: &'a Text,
    budget: Budget,
    machine: Machine<'a>,
    forms: FormCache<'a>,
    params: Vec<(ConstantId, Value)>,
    cursor: Cursor<'a>,
    /// The input, if it is not plain text.
    document: Option<Document<'a>>,
    /// Where each constant was last read.
    places: Vec<Span>,
    /// Where each repeated case starts, from which its places can be found again.
    starts: Vec<usize>,
    /// How many cases `input repeat` announced.
    count: Option<u64>,
    /// Whether commas after the last case could be another case.
    commas: Commas,
    is_done: bool,
}

impl<'a> Cases<'a> {
    /// Reads all that comes before `input repeat`. `params` are names, and values as a user wrote them.
    pub(crate) fn new(
        program: &'a Program,
        params: &[(String, String)],
        text: &'a Text,
        format: Format,
        budget: &Budget,
    ) -> Result<Self> {
        let params = params::parse(program, params, budget)?;
        let mut document = None;
        if is_read(program) {
            text.verify(Origin::Input)?;
            document = (format != Format::Text).then(|| Document::new(program, text, format, budget)).transpose()?;
        }
        let mut cases = Self {
            program,
            text,
            budget: budget.clone(),
            machine: Machine::new(program, &Constants::new(program), budget),
            forms: FormCache::new(program),
            params,
            cursor: Cursor::new(text),
            document,
            places: vec![Span::default(); program.constants.len()],
            starts: Vec::new(),
            count: None,
            commas: Commas::Separate,
            is_done: false,
        };
        cases.is_done = cases.run(&program.once, None)?.is_break();
        if let Some(Repeat { count: Some(count), .. }) = &program.repeat {
            cases.count = Some(cases.count_of_cases(count)?);
        }
        Ok(cases)
    }

    /// Adds the places in the input that a field's initial value and domain came from, to a problem with that field.
    pub(crate) fn explain(&mut self, problem: Problem, number: u64) -> Problem {
        if problem.kind != Kind::Input || problem.labels.iter().any(|label| label.origin == Origin::Input) {
            return problem;
        }
        let start = (number as usize).checked_sub(1).and_then(|position| self.starts.get(position));
        if let (Some(repeat), Some(&start)) = (&self.program.repeat, start) {
            let resume = std::mem::replace(&mut self.cursor.at, start);
            let again = self.run(&repeat.steps, Some(number));
            self.cursor.at = resume;
            if again.is_err() {
                return problem;
            }
        }
        let read = sources_of_field(self.program, &problem);
        self.blame(problem, &read)
    }

    fn next_repeated(&mut self, repeat: &'a Repeat) -> Result<Option<Constants>> {
        let (number, start) = (self.starts.len() as u64 + 1, self.cursor.at);
        if self.count.map_or_else(|| !self.cursor.has_more(self.commas), |count| number > count) {
            let last = format!("its {}", Count(number - 1, "case"));
            let counted = sources(self.program, &repeat.count);
            return self.expect_end(&last, &counted).map(|()| None);
        }
        self.budget.poll()?;
        self.starts.push(start);
        self.machine.constants.case = number as i64;
        match self.run(&repeat.steps, Some(number))? {
            Break(()) => self.expect_end("the case that says to stop", &[]).map(|()| None),
            Continue(()) if self.count.is_none() && self.cursor.at == start => {
                Err(Problem::input("a case reads nothing, so the input would never end")
                    .at_input(self.cursor.after_gap(self.commas).token(), "this is never read")
                    .at(repeat.span, "this repeats until the input ends")
                    .help("read an item in each case, or give their number: `input repeat 3 { … }`"))
            }
            Continue(()) => Ok(Some(self.machine.constants.clone())),
        }
    }

    /// Runs some steps, and breaks at a true `stop if`. `number` is that of the case, for the steps that repeat.
    fn run(&mut self, steps: &'a [Step], number: Option<u64>) -> Result<ControlFlow<()>> {
        let last = if self.program.repeat.is_none() { steps.iter().rposition(reads) } else { None };
        for (position, step) in steps.iter().enumerate() {
            let is_last = last == Some(position);
            match step {
                Step::Read(id, domain) => {
                    self.read(*id, domain, if is_last { Ending::EndOfInput } else { Ending::EmptyLine }, number)?;
                }
                Step::Skip(wanted, span) => self.skip(wanted, *span, number)?,
                Step::Param(id, default) => {
                    let given = self.params.iter().rfind(|(set, _)| set == id).map(|(_, value)| value.clone());
                    let value = given.map_or_else(|| self.eval(default, number), Ok)?;
                    self.machine.constants.set(*id, value);
                }
                Step::Let(pattern, _) if number > Some(1) && !self.is_per_case(pattern) => {}
                Step::Let(pattern, expr) => {
                    self.machine.define(pattern, expr).map_err(|problem| self.failed(problem, expr, number))?;
                }
                Step::Require { condition, message } => {
                    let met = self.machine.require(condition, message.as_ref());
                    met.map_err(|problem| self.failed(problem, condition, number))?;
                }
                Step::StopIf(condition) if self.eval(condition, number)?.is_true() => return Ok(Break(())),
                Step::StopIf(_) => {}
            }
            if is_last {
                self.expect_end("the last item", &[])?;
            }
        }
        Ok(Continue(()))
    }

    /// Whether a `let` must run for each case, or may keep what the first gave. A `_` must run, since it may fail.
    fn is_per_case(&self, pattern: &Pattern) -> bool {
        pattern.any(&|slot| slot.is_none_or(|id| self.program.constants[id].per_case))
    }

    fn read(&mut self, id: ConstantId, domain: &'a Domain, ending: Ending, number: Option<u64>) -> Result<()> {
        let constant = &self.program.constants[id];
        let form = match self.forms.get(id, domain, &mut self.machine) {
            Ok(form) => form,
            Err(problem) => {
                let read = sources_of_domain(self.program, domain, &problem);
                return Err(in_case(self.blame(problem, &read), number));
            }
        };
        if form.commas() == Commas::Literal {
            self.commas = Commas::Literal;
        }
        let read = if let Some(document) = &self.document {
            document.read(&constant.name, form)
        } else {
            let mut reader = Reader { cursor: self.cursor, budget: &self.budget, closer: None };
            let value = reader.value(form, ending);
            let place = reader.span_since(self.cursor, form);
            self.cursor.at = reader.cursor.at;
            value.map(|value| (value, place))
        };
        let (value, place) = read.map_err(|fault| {
            let problem = self.worded(fault, &format!("`{}`", constant.name), number);
            problem.at(domain.span, format!("how `{}` is read", constant.name))
        })?;
        self.places[id] = place;
        self.machine.constants.set(id, value);
        Ok(())
    }

    fn skip(&mut self, wanted: &str, span: Span, number: Option<u64>) -> Result<()> {
        if self.document.is_none() {
            let mut reader = Reader { cursor: self.cursor, budget: &self.budget, closer: None };
            let fault = |fault: Fault| fault.help(format!("write {} here, exactly", quote(wanted)));
            let problem = |fault| self.worded(fault, "the input", number).at(span, "this must be there");
            reader.skip(wanted).map_err(fault).map_err(problem)?;
            self.cursor.at = reader.cursor.at;
        }
        Ok(())
    }

    fn count_of_cases(&mut self, count: &'a Expr) -> Result<u64> {
        let value = self.eval(count, None)?.int();
        u64::try_from(value).map_err(|_| {
            let problem = Problem::puzzle(format!("the number of cases can't be negative, and it is {value}"));
            let problem = problem.at(count.span, "the number of cases").help("make it 0 or more");
            self.blame(problem, &sources(self.program, [count]))
        })
    }

    /// Fails if any input is left after what `last` describes. `counted` has the items that gave the number of cases.
    fn expect_end(&self, last: &str, counted: &[ConstantId]) -> Result<()> {
        let next = self.cursor.after_gap(Commas::Separate);
        if self.document.is_some() || next.is_at_end() {
            return Ok(());
        }
        let extra = quote(next.slice(next.token()));
        let mut problem = Problem::input(format!("the input goes on after {last}, with {extra}"));
        problem = problem.at_input(next.token(), "nothing reads this");
        for &id in counted {
            problem = problem.at_input(self.places[id], "the number of cases").help("correct the number of cases");
        }
        Err(advise(problem, self.program, self.text))
    }

    fn eval(&mut self, expr: &'a Expr, number: Option<u64>) -> Result<Value> {
        self.machine.eval(expr).map_err(|problem| self.failed(problem, expr, number))
    }

    /// Blames a failure on the input, if the expression depends on it.
    #[cold]
    fn failed(&self, problem: Problem, expr: &Expr, number: Option<u64>) -> Problem {
        in_case(self.blame(problem, &sources(self.program, [expr])), number)
    }

    /// Makes a problem the input's if it depends on any items that were `read`, and shows their places first.
    fn blame(&self, mut problem: Problem, read: &[ConstantId]) -> Problem {
        if read.is_empty() || problem.stops_the_run() {
            return problem;
        }
        problem.kind = Kind::Input;
        problem.help.get_or_insert_with(|| "correct the input".into());
        let label = |&id: &ConstantId| {
            let (place, name) = (self.places[id], &self.program.constants[id].name);
            let line = self.cursor.on(place).line();
            let is_one_line = self.text[line.end..place.end].trim().is_empty();
            let text = if is_one_line { format!("`{name}` was read here") } else { format!("`{name}` starts here") };
            Label { origin: Origin::Input, span: line, text }
        };
        problem.labels.splice(..0, read.iter().take(MOST_BLAMED).map(label));
        problem
    }

    #[cold]
    fn worded(&self, fault: Fault, item: &str, number: Option<u64>) -> Problem {
        let case = number.map_or(String::new(), |number| format!(" in case {}", Grouped(number)));
        let problem = fault.reading(&format!("{item}{case}"));
        match self.document {
            None => advise(problem, self.program, self.text),
            Some(_) if problem.help.is_none() && !problem.stops_the_run() => problem.help("correct the input"),
            Some(_) => problem,
        }
    }
}

impl Iterator for Cases<'_> {
    type Item = Result<Constants>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.is_done {
            return None;
        }
        let next = match &self.program.repeat {
            Some(repeat) => self.next_repeated(repeat).transpose(),
            None => Some(Ok(self.machine.constants.clone())),
        };
        self.is_done = self.program.repeat.is_none() || !matches!(next, Some(Ok(_)));
        next
    }
}

fn in_case(problem: Problem, number: Option<u64>) -> Problem {
    match number {
        Some(number) => problem.note(format!("in case {}", Grouped(number))),
        None => problem,
    }
}
