//! A problem together with the lines that it points at, so that it can outlive the puzzle and the input.

use std::fmt;

use miette::{Diagnostic, LabeledSpan, Severity, SourceCode};

use super::excerpts::{Excerpts, Source};
use super::printable;
use crate::problem::{Kind, Problem};

/// Why a puzzle could not be parsed or solved, or a warning about it.
///
/// It prints as its message alone. As a [`miette::Diagnostic`] it also has the lines at fault, with labels, what to
/// do about it, and any other errors that were found at the same time.
#[derive(Clone, Debug)]
pub struct Error(Box<Parts>);

#[derive(Clone, Debug)]
struct Parts {
    kind: Kind,
    message: String,
    help: Option<String>,
    excerpts: Excerpts,
    others: Vec<Error>,
}

impl Error {
    pub(crate) fn new(problem: &Problem, puzzle: Source, input: Source) -> Self {
        let lines: Vec<_> = [&problem.message].into_iter().chain(&problem.notes).map(|line| printable(line)).collect();
        Self(Box::new(Parts {
            kind: problem.kind,
            message: lines.join("\n"),
            help: problem.help.as_deref().map(|help| printable(help).into_owned()),
            excerpts: Excerpts::new(&problem.labels, puzzle, input),
            others: Vec::new(),
        }))
    }

    /// A wrong option, or a file that can't be read or written.
    pub(crate) fn usage(message: impl Into<String>) -> Self {
        Problem::usage(message).into()
    }

    /// Something that the system refused.
    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Problem::limit(message).into()
    }

    pub(crate) fn with_help(mut self, help: impl AsRef<str>) -> Self {
        self.0.help = Some(printable(help.as_ref()).into_owned());
        self
    }

    /// The first of several problems in a puzzle's text, with the others related to it.
    pub(crate) fn of_all(problems: &[Problem], puzzle: Source) -> Self {
        let mut errors: Vec<_> = problems.iter().map(|problem| Self::new(problem, puzzle, Source::default())).collect();
        let first = errors.iter().position(|error| error.kind() != Kind::Warning).unwrap_or(0);
        errors.remove(first).with_others(errors)
    }

    pub(crate) fn with_others(mut self, others: Vec<Error>) -> Self {
        self.0.others = others;
        self
    }

    /// Takes away the errors that were found with this one.
    pub(crate) fn take_others(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.0.others)
    }

    /// Whose fault it is.
    pub fn kind(&self) -> Kind {
        self.0.kind
    }

    /// The name of the puzzle or the input, and the line and column in it, counted from 1.
    pub fn place(&self) -> Option<(&str, usize, usize)> {
        self.0.excerpts.main_place()
    }
}

/// For a problem that points at no text.
impl From<Problem> for Error {
    fn from(mut problem: Problem) -> Self {
        problem.labels.clear();
        Self::new(&problem, Source::default(), Source::default())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}

impl Diagnostic for Error {
    fn severity(&self) -> Option<Severity> {
        Some(if self.kind() == Kind::Warning { Severity::Warning } else { Severity::Error })
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(self.0.help.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.0.excerpts)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.0.excerpts.labels.iter().cloned()))
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn Diagnostic> + '_>> {
        Some(Box::new(self.0.others.iter().map(|other| other as &dyn Diagnostic)))
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use miette::{GraphicalReportHandler, GraphicalTheme};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::problem::Span;

    fn drawn(problem: &Problem, puzzle: &str, input: &str) -> String {
        let error = Error::new(problem, Source { name: "p", text: puzzle }, Source { name: "i", text: input });
        let mut text = String::new();
        GraphicalReportHandler::new_themed(GraphicalTheme::unicode_nocolor()).render_report(&mut text, &error).unwrap();
        text
    }

    #[test]
    fn a_fault_far_into_a_line_is_shown_in_a_window_at_its_true_place() {
        let input = format!("a\nb\n{}x{}\n", "1 ".repeat(100_000), " 2".repeat(100_000));
        let problem = Problem::input("no").at_input(Span::new(200_004, 200_005), "here").at(Span::new(0, 5), "read");
        let text = drawn(&problem, "input {}", &input);
        assert!(text.contains("[i:3:200001]") && text.contains(" 3 │ …1 1") && text.contains("[p:1:1]"), "{text}");
        assert!(text.len() < 1000, "{text}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn every_label_is_drawn_and_no_control_character(
            text in "([aö字 \t\r\n\x1b]{0,9}(x{200})?){0,5}",
            spans in prop::collection::vec((0..300usize, 0..300usize, 1..30usize), 1..4),
        ) {
            let mut problem = Problem::puzzle("\x1b");
            for (index, &(start, length, scale)) in spans.iter().enumerate() {
                problem = problem.at(Span::new(start / scale, (start + length) / scale), format!("label {index}"));
            }
            let drawn = drawn(&problem, &text, "");
            prop_assert!((0..spans.len()).all(|index| drawn.contains(&format!("label {index}"))), "{drawn}");
            prop_assert!(!drawn.contains(['\x1b', '\r']));
        }
    }
}
