//! A puzzle that is parsed and checked.

use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Answer, BUILT_IN, BuiltIn, Input, Options};
use crate::check::tree::{ExprKind, Program};
use crate::check::visit::Visitor;
use crate::input::{self, Text};
use crate::limits::{self, Budget};
use crate::problem::{Origin, Problem};
use crate::report::{Error, Source};
use crate::solver::Pool;
use crate::{check, syntax};

/// A description of a puzzle, ready to solve any number of inputs, from any number of threads.
///
/// Clones are cheap. They share the machine code that earlier solves compiled.
#[derive(Clone)]
pub struct Puzzle(pub(super) Arc<Parts>);

pub(super) struct Parts {
    name: String,
    text: Text,
    pub program: Program,
    warnings: Vec<Error>,
    /// `output` needs more of a solution than its cost.
    pub output_reads_route: bool,
    pub parse_time: Duration,
    pub solvers: Pool,
}

impl Puzzle {
    /// Parses and checks a description. Any further errors are [related](miette::Diagnostic::related) to the first.
    ///
    /// ```
    /// use puzzle_dsl::{Kind, Puzzle};
    ///
    /// let error = Puzzle::parse("state { n = 0 }\ngoal m == 3").unwrap_err();
    /// assert_eq!((error.kind(), error.place()), (Kind::Puzzle, Some(("puzzle", 2, 6))));
    /// ```
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::new("puzzle".into(), text.into())
    }

    /// Reads a description from a file of UTF-8 or UTF-16.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::new(path.display().to_string(), Text::read(Some(path), &Budget::default())?)
    }

    /// One of the puzzles that come with the library. `None` if there is none of this name.
    ///
    /// # Panics
    /// If the thread has too little stack for parsing, and the system refuses memory for more.
    pub fn builtin(name: &str) -> Option<Self> {
        Some(Self::try_builtin(name)?.expect("the tests solve every built-in puzzle"))
    }

    /// Parsing a built-in puzzle fails only if the system has no memory left for a stack.
    pub(crate) fn try_builtin(name: &str) -> Option<Result<Self, Error>> {
        Some(Self::new(format!("{name}.puzzle"), BuiltIn::named(name)?.text.into()))
    }

    /// The names that [`builtin`](Self::builtin) knows, in order.
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|puzzle| puzzle.name)
    }

    fn new(name: String, text: Text) -> Result<Self, Error> {
        let began = Instant::now();
        let (program, problems) = analyse(&text);
        let source = Source { name: &name, text: &text };
        let program = program.ok_or_else(|| Error::of_all(&problems, source))?;
        let warnings = problems.iter().map(|problem| Error::new(problem, source, Source::default())).collect();
        let output_reads_route = limits::with_stack(program.depth, || Ok(output_reads_route(&program)))?;
        let (parse_time, solvers) = (began.elapsed(), Pool::default());
        Ok(Self(Arc::new(Parts { name, text, program, warnings, output_reads_route, parse_time, solvers })))
    }

    /// Lays out a description in the standard style. It need only parse.
    ///
    /// ```
    /// assert_eq!(puzzle_dsl::Puzzle::format("goal  1<2")?, "goal 1 < 2\n");
    /// # Ok::<(), puzzle_dsl::Error>(())
    /// ```
    pub fn format(text: impl Into<Input>) -> Result<String, Error> {
        let input = text.into();
        let verified = input.text.verify(Origin::Puzzle).map_err(|problem| vec![problem]);
        verified.and_then(|()| syntax::format(&input.text)).map_err(|problems| Error::of_all(&problems, input.source()))
    }

    /// What errors call the puzzle: its path, or `NAME.puzzle` if it is built in.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The names of the items that the puzzle reads, in order, or `None` if it takes no input.
    pub fn input_items(&self) -> Option<Vec<&str>> {
        input::is_read(self.program()).then(|| input::items(self.program()).map(|(_, name)| name).collect())
    }

    /// The description.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// What is legal but probably not meant, such as a name that is never used.
    pub fn warnings(&self) -> &[Error] {
        &self.0.warnings
    }

    /// Solves an input that has one case. "No solution" is an answer, and not an error.
    pub fn solve(&self, input: impl Into<Input>) -> Result<Answer, Error> {
        self.solve_with(input, &Options::new())
    }

    /// Solves an input that has one case, with params and limits.
    pub fn solve_with(&self, input: impl Into<Input>, options: &Options) -> Result<Answer, Error> {
        let not_one = |count| Problem::usage(format!("the input has {count} case")).help("call `Puzzle::solve_each`");
        let mut only = None;
        self.solve_each(input, options, |answer| match only.replace(answer) {
            Some(_) => Err(Error::from(not_one("more than one"))),
            None => Ok(()),
        })?;
        only.ok_or_else(|| not_one("no").into())
    }

    /// Solves each case of an input, on several threads if that pays, and gives `receive` their answers in order.
    ///
    /// It stops at the first error, whether a case's or `receive`'s.
    ///
    /// ```
    /// use puzzle_dsl::{Error, Options, Puzzle};
    ///
    /// let knight = Puzzle::builtin("knight").unwrap();
    /// let mut costs = Vec::new();
    /// knight.solve_each("2\n8  0 0  7 0\n100  0 0  30 50", &Options::new(), |answer| {
    ///     costs.push(answer.cost());
    ///     Ok::<_, Error>(())
    /// })?;
    /// assert_eq!(costs, [Some(5), Some(28)]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn solve_each<E: From<Error>>(
        &self,
        input: impl Into<Input>,
        options: &Options,
        receive: impl FnMut(Answer) -> Result<(), E>,
    ) -> Result<(), E> {
        self.require_goal()?;
        let find = |solver: &mut _, job: &crate::solver::Job| Answer::find(self, solver, job, !options.without_routes);
        self.side_by_side(&input.into(), options, find, receive)
    }

    /// Fails if the puzzle has no goal. It can then only be explored.
    pub fn require_goal(&self) -> Result<(), Error> {
        if !self.program().goal.is_empty() {
            return Ok(());
        }
        let problem = Problem::puzzle(format!("`{}` has no goal, so it can only be explored", self.name()));
        Err(problem.help("add a line such as `goal at == target`, or count its states with `solve explore`").into())
    }

    pub(super) fn program(&self) -> &Program {
        &self.0.program
    }

    /// An error that shows its place in the puzzle.
    pub(super) fn error(&self, problem: &Problem) -> Error {
        Error::new(problem, self.source(), Source::default())
    }

    pub(super) fn source(&self) -> Source<'_> {
        Source { name: self.name(), text: self.text() }
    }
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Puzzle").field(&self.name()).finish()
    }
}

/// The program, if there are no errors; and the errors and warnings.
fn analyse(text: &Text) -> (Option<Program>, Vec<Problem>) {
    match text.verify(Origin::Puzzle).map_err(|problem| vec![problem]).and_then(|()| syntax::parse(text)) {
        Ok(file) => {
            let checked = check::check(&file);
            (checked.program, checked.problems)
        }
        Err(problems) => (None, problems),
    }
}

fn output_reads_route(program: &Program) -> bool {
    let mut reads = false;
    let see = |expr: &check::tree::Expr| {
        reads |= matches!(expr.kind, ExprKind::Field(_) | ExprKind::Path | ExprKind::Trace(_));
    };
    Visitor::new(program, see).exprs(&program.solved);
    reads
}
