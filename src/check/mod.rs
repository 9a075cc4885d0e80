//! Names, types and bags: a syntax tree to a small typed tree.
//!
//! One pass goes through the declarations in order. A function's body is checked when it is first called with each set
//! of argument types. A fault is reported where it is found, and ends only its own statement or declaration; the
//! names which that would have bound stay in scope without a type, and what uses them fails silently, so no fault is
//! reported twice.

mod advice;
mod assignments;
mod bags;
mod calls;
mod collections;
mod declarations;
mod describe;
mod domains;
mod effects;
mod enums;
mod expressions;
mod finish;
mod folds;
mod functions;
mod index;
mod inputs;
mod library;
mod moves;
mod names;
mod operators;
mod procedures;
mod scope;
mod signatures;
mod state;
mod statements;
#[cfg(test)]
mod tests;
pub(crate) mod tree;
mod unify;
pub(crate) mod visit;
mod warnings;

use rustc_hash::FxHashMap;

pub(crate) use self::index::{Definition, Index, Target, index};
pub(crate) use self::library::{Example, LibraryItem, library};
pub(crate) use self::scope::Role;
use self::{functions::Frame, functions::Instances, scope::Scope, tree::ConstantId, tree::Program, unify::Unifier};
use crate::limits::{INLINED_DEPTH, INLINED_SIZE, REPORTED_PROBLEMS, TYPE_SIZE, with_stack};
use crate::problem::{Grouped, Kind, Problem, Span};
use crate::syntax::ast;
use crate::value::Type;

pub(crate) struct Checked {
    /// The typed tree, or `None` if any problem is more than a warning.
    pub program: Option<Program>,
    /// The errors and warnings, in the order of their places in the text.
    pub problems: Vec<Problem>,
}

pub(crate) fn check(file: &ast::File) -> Checked {
    let checker = Checker::run(file);
    Checked { program: (!checker.failed()).then_some(checker.program), problems: checker.problems }
}

/// Proof that the fault which stopped some work has been reported, or will be.
#[derive(Clone, Copy, Debug)]
struct Reported;

type Outcome<T> = Result<T, Reported>;

/// The type that an expression's surroundings expect. It only settles which enum an ambiguous variant belongs to.
type Hint<'t> = Option<&'t Type>;

/// Like `collect`, but goes on after a failure, so that the faults of the later items are reported too.
fn every<T>(outcomes: impl Iterator<Item = Outcome<T>>) -> Outcome<Vec<T>> {
    let mut failed = false;
    let items = outcomes.filter_map(|outcome| outcome.inspect_err(|_| failed = true).ok()).collect();
    if failed { Err(Reported) } else { Ok(items) }
}

fn type_of(value: &Outcome<tree::Expr>) -> Outcome<Type> {
    value.as_ref().map(|value| value.ty.clone()).map_err(|reported| *reported)
}

#[derive(Default)]
struct Checker<'a> {
    declarations: &'a [ast::Declaration],
    /// The most levels that any one declaration has.
    file_depth: usize,
    program: Program,
    problems: Vec<Problem>,
    scope: Scope<'a>,
    types: Unifier,
    frame: Frame,
    instances: Instances,
    /// The constant that holds the values of an enum's variants, by the enum's name, if they are not all literals.
    enum_tables: FxHashMap<String, ConstantId>,
    /// True in labels, `draw` and `output`, where a bag is an ordinary array.
    bags_are_arrays: bool,
    /// Some array's indices may start below 0.
    negative_indices: bool,
    /// The nodes so far, and the depth of the current one, with every call counted as its function's body.
    size: usize,
    depth: usize,
    inference: Inference,
    /// A limit was reached, and nothing more is checked.
    halted: bool,
}

/// How one pass deals with the types that are not known yet.
#[derive(Default)]
struct Inference {
    /// The first value that could not be checked because its type was not known yet.
    stuck: Option<Span>,
    /// A value of unknown type was taken to have the likeliest one.
    guessed: bool,
    /// The pass only learns types. It guesses none, and a value that can't be checked stands for one of any type.
    is_learning: bool,
}

impl<'a> Checker<'a> {
    /// An empty `[]` or `{}` may be read above the line that shows what it holds, or in that very line. So a pass that
    /// fails for want of a type is repeated with the types that the rest of the puzzle shows, or else that it guessed.
    fn run(file: &'a ast::File) -> Self {
        const MOST_RETRIES: usize = 8;
        let mut checker = Self::pass(file, Unifier::default(), false);
        for _ in 0..MOST_RETRIES {
            if !checker.failed() || checker.inference.stuck.is_none() && !checker.inference.guessed {
                break;
            }
            let shown = Self::pass(file, checker.types.restarted(), true).types.second_try();
            let Some(types) = shown.or_else(|| checker.inference.stuck.and(checker.types.second_try())) else { break };
            checker = Self::pass(file, types, false);
        }
        checker.problems.sort_by_key(|problem| problem.labels.first().map(|label| label.span.start));
        checker
    }

    fn pass(file: &'a ast::File, types: Unifier, is_learning: bool) -> Self {
        let (declarations, file_depth) = (&file.declarations[..], file.depth);
        let inference = Inference { is_learning, ..Inference::default() };
        let mut checker = Self { declarations, file_depth, scope: Scope::new(), types, inference, ..Self::default() };
        checker.with_stack(file.depth, Self::check_file).ok();
        checker
    }

    fn check_file(&mut self) -> Outcome<()> {
        for declaration in self.declarations {
            self.declaration(declaration).ok();
        }
        if self.inference.is_learning {
            return Ok(());
        }
        // Another fault may be why a type is unknown, and in a function that nothing calls most types are.
        if let Some(span) = self.inference.stuck.filter(|_| !self.failed()) {
            self.report(describe::unknown_type(span));
        }
        self.check_uncalled_functions();
        self.with_stack(self.program.depth, |checker| {
            if !checker.failed() {
                checker.finish();
            }
            if !checker.failed() {
                checker.warn();
            }
            Ok(())
        })
    }

    /// Runs `check` on a stack that has room for `depth` more levels.
    fn with_stack<T>(&mut self, depth: usize, check: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        with_stack(depth, || Ok(check(self))).unwrap_or_else(|refused| self.fail(refused))
    }

    fn failed(&self) -> bool {
        self.problems.iter().any(|problem| problem.kind != Kind::Warning)
    }

    /// Records a problem, unless there is one at its place already: a function's body may be checked many times.
    fn report(&mut self, problem: Problem) -> Reported {
        if !self.halted && !problem.labels.first().is_some_and(|label| self.has_reported(label.span)) {
            self.halted = problem.kind == Kind::Limit || self.problems.len() + 1 == REPORTED_PROBLEMS;
            self.problems.push(problem);
        }
        Reported
    }

    fn has_reported(&self, span: Span) -> bool {
        self.problems.iter().any(|problem| problem.labels.first().is_some_and(|label| label.span == span))
    }

    fn fail<T>(&mut self, problem: Problem) -> Outcome<T> {
        Err(self.report(problem))
    }

    /// Reports a type error. In a function the types come from the call, so the call is shown too.
    fn mistyped<T>(&mut self, mut problem: Problem) -> Outcome<T> {
        if let Some((span, arguments)) = self.frame.call.as_ref().filter(|(_, arguments)| !arguments.is_empty()) {
            problem = problem.at(*span, format!("called here with {}", self.describe_all(arguments)));
        }
        self.fail(problem)
    }

    /// Checks a node that lies `levels` below the current one.
    fn nested<T>(&mut self, levels: usize, span: Span, check: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.count_nodes(1, levels, span)?;
        self.depth += levels;
        let outcome = check(self);
        self.depth -= levels;
        outcome
    }

    /// Accounts for a subtree of the current node, so that later stages can inline and recurse without care.
    fn count_nodes(&mut self, nodes: usize, levels: usize, span: Span) -> Outcome<()> {
        self.size += nodes;
        self.frame.deepest = self.frame.deepest.max(self.depth + levels);
        self.program.depth = self.program.depth.max(self.depth + levels);
        if self.halted || self.size > INLINED_SIZE || self.depth + levels > INLINED_DEPTH {
            return Err(self.report_excess(span));
        }
        Ok(())
    }

    #[cold]
    fn report_excess(&mut self, span: Span) -> Reported {
        if self.halted {
            return Reported;
        }
        let (what, limit, help) = if self.size > INLINED_SIZE {
            let help = "call functions from fewer places: keep a result in a `let`, or use a loop";
            ("large", format!("{} parts", Grouped(INLINED_SIZE as u64)), help)
        } else {
            let help = "use a loop or a table in place of a long chain";
            ("deeply nested", format!("{} levels", Grouped(INLINED_DEPTH as u64)), help)
        };
        let problem = Problem::limit(format!("the puzzle is too {what} once every call is written out"));
        self.report(problem.at(span, format!("the limit of {limit} is passed here")).help(help))
    }

    /// A type with all that is known of it filled in. Reports a type that is too large.
    fn resolved(&mut self, ty: &Type, span: Span) -> Outcome<Type> {
        self.types.resolve(ty).ok_or_else(|| self.report(type_too_large(span)))
    }
}

fn type_too_large(span: Span) -> Problem {
    Problem::limit("this value's type is too large")
        .at(span, format!("it has more than {TYPE_SIZE} parts"))
        .help("use an array in place of long or nested tuples")
}
