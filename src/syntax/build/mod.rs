//! Builds the syntax tree from pest's pairs.
//!
//! What the grammar lets through but the language refuses is reported here, and building goes on with a stand-in.
//! Nothing deeper than `TREE_DEPTH` is ever built, since even dropping it could overflow the stack.

mod declarations;
mod domains;
mod literals;
mod operands;
mod operators;
mod statements;

use std::cell::{Cell, RefCell};

use super::ast::{Expr, ExprKind, File, Name, Pattern, PatternKind};
use super::grammar::{Pair, Parts, Rule, span};
use crate::limits::TREE_DEPTH;
use crate::problem::{Problem, Span};

/// Builds the tree of a `file` pair. The tree is sound only if no problems come with it.
pub(super) fn build(text: &str, file: Pair, nesting: usize) -> (File, Vec<Problem>) {
    let builder = Builder { text, ..Builder::default() };
    let declarations = Parts::of(file).map(|pair| builder.declaration(pair)).collect();
    // The builder counts no levels for the brackets of patterns and domains.
    (File { declarations, depth: builder.deepest.get() + nesting }, builder.problems.into_inner())
}

/// The builder's state is in cells because the closures of a `PrattParser` all borrow it at once.
#[derive(Default)]
struct Builder<'a> {
    text: &'a str,
    problems: RefCell<Vec<Problem>>,
    /// The levels of statements above what is being built.
    depth: Cell<usize>,
    /// The height of the tallest expression inside the operand that is being built.
    tallest: Cell<usize>,
    /// The most levels that were asked for so far.
    deepest: Cell<usize>,
}

impl Builder<'_> {
    fn source(&self, span: Span) -> &str {
        &self.text[span.start..span.end]
    }

    fn report(&self, problem: Problem) {
        self.problems.borrow_mut().push(problem);
    }

    /// Reports a problem, and gives a stand-in for the expression that has it.
    fn refuse(&self, problem: Problem) -> ExprKind {
        self.report(problem);
        ExprKind::Int(0)
    }

    /// Whether `levels` more fit under the current statement. Only the first refusal is reported.
    fn fits_depth(&self, levels: usize, span: Span) -> bool {
        let fits = self.depth.get() + levels <= TREE_DEPTH;
        self.deepest.update(|deepest| deepest.max(self.depth.get() + levels).min(TREE_DEPTH));
        if !fits && !self.problems.borrow().last().is_some_and(Problem::stops_the_run) {
            self.report(
                Problem::limit(format!("this is more than {TREE_DEPTH} levels deep"))
                    .at(span, "the limit is passed here")
                    .note("each operator in a row is a level, as is each `else if`, `for` clause and move parameter")
                    .help("put the items in an array or a map, as in `sum([a, b, c])`, or name parts with `let`"),
            );
        }
        fits
    }

    fn exprs<'a>(&self, pairs: impl Iterator<Item = Pair<'a>>) -> Vec<Expr> {
        pairs.map(|pair| self.expr(pair)).collect()
    }

    /// The expression that is a pair's only part.
    fn inner_expr(&self, pair: Pair) -> Expr {
        self.expr(Parts::of(pair).required())
    }
}

fn name(pair: &Pair) -> Name {
    Name { text: pair.as_str().to_owned(), span: span(pair) }
}

fn pattern(pair: Pair) -> Pattern {
    let span = span(&pair);
    let kind = match (pair.as_rule(), pair.as_str()) {
        (Rule::name, "_") => PatternKind::Ignore,
        (Rule::name, text) => PatternKind::Name(text.to_owned()),
        _ => match <[Pattern; 1]>::try_from(Parts::of(pair).map(pattern).collect::<Vec<_>>()) {
            Ok([only]) => return only,
            Err(parts) => PatternKind::Tuple(parts),
        },
    };
    Pattern { kind, span }
}
