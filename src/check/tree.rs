//! The typed tree: a puzzle with every name resolved and all sugar removed.
//!
//! There is no recursion, so every local of the whole program has its own slot, and there are no frames.

use crate::builtins::Builtin;
use crate::problem::Span;
pub(crate) use crate::syntax::ast::Operator;
use crate::value::{Type, Value};

pub(crate) type ConstantId = usize;
pub(crate) type FieldId = usize;
pub(crate) type FunctionId = usize;
pub(crate) type LocalId = usize;

#[derive(Debug, Default)]
pub(crate) struct Program {
    pub constants: Vec<Constant>,
    /// The type of each local.
    pub locals: Vec<Type>,
    /// One copy for each set of argument types that a function is called with.
    pub functions: Vec<Function>,
    /// Params, input items and constants that come before `input repeat`, in order.
    pub once: Vec<Step>,
    pub repeat: Option<Repeat>,
    pub fields: Vec<Field>,
    pub setup: Vec<Body>,
    pub moves: Vec<Move>,
    pub after: Vec<Body>,
    pub always: Vec<Expr>,
    /// The goal's conditions, all of which must hold. With none, the puzzle can only be explored.
    pub goal: Vec<Expr>,
    /// What to print with a solution, and without one. `None` prints the cost, or -1.
    pub solved: Option<Expr>,
    pub unsolved: Option<Expr>,
    pub draw: Option<Draw>,
    /// The deepest nesting, counted through calls.
    pub depth: usize,
}

impl Program {
    /// Whether running these statements may assign to `root`, or to a part of it.
    pub(crate) fn may_store(&self, statements: &[Statement], root: Root) -> bool {
        use StatementKind::{Assign, Break, Call, Continue, Cycle, For, If, Let, Pop, Push, Require, Return, While};
        let in_body = |body: &Body| match root {
            Root::Field(field) => body.stores.contains(&field),
            _ => self.may_store(&body.statements, root),
        };
        statements.iter().any(|statement| match &statement.kind {
            Assign(pairs) => pairs.iter().any(|(place, _)| place.root == root),
            Cycle(_, place) | Push(place, _) | Pop(place, _) => place.root == root,
            If(_, then, otherwise) => self.may_store(then, root) || self.may_store(otherwise, root),
            For(_, _, body) | While(_, body) => in_body(body),
            Call(procedure, _) => in_body(&self.functions[*procedure].body),
            Require(_) | Let(..) | Return(_) | Break | Continue => false,
        })
    }
}

#[derive(Debug)]
pub(crate) struct Constant {
    pub name: String,
    pub ty: Type,
    pub span: Span,
    /// The constant is read from the input, or computed from something that is.
    pub from_input: bool,
    /// The constant is read in `input repeat`, or computed from something that is.
    pub per_case: bool,
}

#[derive(Debug)]
pub(crate) struct Repeat {
    pub count: Option<Expr>,
    /// The block's items, then every later constant.
    pub steps: Vec<Step>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Step {
    Param(ConstantId, Expr),
    /// The pattern's slots are constants.
    Let(Pattern, Expr),
    Read(ConstantId, Domain),
    Skip(String, Span),
    Require {
        condition: Expr,
        message: Option<Expr>,
    },
    StopIf(Expr),
}

#[derive(Debug)]
pub(crate) struct Field {
    pub name: String,
    pub span: Span,
    /// An unordered field has a `Type::Bag`.
    pub ty: Type,
    pub domain: Option<Domain>,
    pub initial: Expr,
    /// `initial` is a collection, and each member is a start.
    pub any_of: bool,
    /// How many outer levels of arrays or grids one initial value fills.
    pub fills: usize,
    /// The domain or the initial value depends on the input.
    pub from_input: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Domain {
    pub kind: DomainKind,
    /// The type of its values.
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum DomainKind {
    /// Any value of the domain's type, which is an int, a bool, a char or an enum.
    Any,
    Digit,
    Word,
    Line,
    /// The members of a constant collection: a range, an alphabet, a set.
    Members(Expr),
    Tuple(Vec<Domain>),
    Array {
        extent: Extent,
        item: Box<Domain>,
        until: Option<String>,
        unordered: bool,
    },
    Grid {
        extents: Vec<Extent>,
        item: Box<Domain>,
    },
    Lines {
        item: Box<Domain>,
        until: Option<String>,
    },
    Picture {
        rows: Option<Expr>,
    },
    List {
        most: Expr,
        item: Box<Domain>,
    },
    Set(Box<Domain>),
}

/// The indices along one dimension.
#[derive(Clone, Debug)]
pub(crate) enum Extent {
    /// Indices from 0, as many as there are items.
    Open,
    /// Indices from this one, as many as there are items.
    From(Expr),
    Length(Expr),
    /// An array of consecutive integers, such as a range.
    Indices(Expr),
}

#[derive(Debug)]
pub(crate) struct Function {
    pub name: String,
    pub span: Span,
    pub parameters: Vec<Pattern>,
    /// `fn f(x) = e` is one `return e`. A procedure's `stores` are checked when it ends.
    pub body: Body,
    /// The type of the result, or `None` for a procedure.
    pub returns: Option<Type>,
}

#[derive(Debug)]
pub(crate) struct Move {
    pub name: String,
    pub span: Span,
    /// Each parameter, and the collection that it runs over.
    pub parameters: Vec<(Pattern, Expr)>,
    /// An expression that gives a string. The checker writes out the default label.
    pub label: Expr,
    pub body: Body,
}

/// Statements at whose end, by any way out, the fields that they stored into are tested against their domains.
#[derive(Clone, Debug, Default)]
pub(crate) struct Body {
    pub statements: Vec<Statement>,
    /// The fields that the statements may store into, through nested statements and procedures too.
    pub stores: Vec<FieldId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum StatementKind {
    Require(Expr),
    Let(Pattern, Expr),
    /// Evaluates every index, then every value, then stores from left to right. `+=`, `swap` and `cycle` become this.
    Assign(Vec<(Place, Expr)>),
    /// `cycle(place for …)`: each place's value goes to the next one.
    Cycle(Vec<Clause>, Place),
    Push(Place, Expr),
    /// Removes the last item, and puts it in the local if there is one.
    Pop(Place, Option<LocalId>),
    If(Expr, Vec<Statement>, Vec<Statement>),
    For(Pattern, Expr, Body),
    While(Expr, Body),
    Break,
    Continue,
    Return(Option<Expr>),
    Call(FunctionId, Vec<Expr>),
}

#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub root: Root,
    pub path: Vec<Access>,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Root {
    Field(FieldId),
    Local(LocalId),
    Cost,
}

#[derive(Clone, Debug)]
pub(crate) enum Access {
    /// An item of an array, grid or map.
    Index(Expr),
    Part(usize),
    /// From the first index up to, but not including, the second.
    Slice(Expr, Expr),
}

#[derive(Clone, Debug)]
pub(crate) enum Pattern {
    Ignore,
    /// A local, or in a `Step::Let` a constant.
    Slot(usize),
    Tuple(Vec<Pattern>),
}

impl Pattern {
    /// Whether `test` holds of some leaf, which is a slot or `None` for a `_`.
    pub(crate) fn any(&self, test: &impl Fn(Option<usize>) -> bool) -> bool {
        match self {
            Self::Ignore => test(None),
            Self::Slot(slot) => test(Some(*slot)),
            Self::Tuple(parts) => parts.iter().any(|part| part.any(test)),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    Literal(Value),
    Constant(ConstantId),
    Field(FieldId),
    Local(LocalId),
    /// The running cost in a move, and the solution's in `output`.
    Cost,
    /// In `output` only: the case's number, the labels, and a value in each state of the solution.
    Case,
    Path,
    Trace(Box<Expr>),

    Not(Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    /// Binds the first expression, then gives the second. Chained comparisons use it.
    Let(Pattern, Box<Expr>, Box<Expr>),
    /// A variant in arithmetic is already wrapped in `value(…)`, and `-x` is `-1 * x`.
    Binary(Operator, Box<Expr>, Box<Expr>),

    Tuple(Vec<Expr>),
    Array(Vec<Expr>),
    Set(Vec<Expr>),
    Map(Vec<(Expr, Expr)>),
    /// The parts, each printed by its type, joined into a string.
    Text(Vec<Expr>),
    /// A range of ints or chars. The flag says whether the end is included.
    Range(Box<Expr>, Box<Expr>, bool),

    /// An item of an array, grid or map.
    Index(Box<Expr>, Box<Expr>),
    Part(Box<Expr>, usize),
    /// From the first index up to, but not including, the second.
    Slice(Box<Expr>, Box<Expr>, Box<Expr>),

    Fold(Box<Fold>),
    Builtin(&'static Builtin, Vec<Expr>),
    Call(FunctionId, Vec<Expr>),
}

/// A comprehension, and what is made of its items.
#[derive(Clone, Debug)]
pub(crate) struct Fold {
    pub kind: FoldKind,
    pub clauses: Vec<Clause>,
    /// What each round gives: for a map, the tuple of a key and its value.
    pub item: Expr,
    /// Some clause runs over a bag: nothing stops early, and `sum` checks only its total.
    pub over_bag: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FoldKind {
    Array,
    Set,
    Map,
    All,
    Any,
    Count,
    Sum,
    Min,
    Max,
    First,
}

#[derive(Clone, Debug)]
pub(crate) enum Clause {
    For(Pattern, Expr),
    If(Expr),
}

#[derive(Debug)]
pub(crate) enum Draw {
    Value(Expr),
    Layers { base: Expr, layers: Vec<Layer> },
}

#[derive(Debug)]
pub(crate) struct Layer {
    pub clauses: Vec<Clause>,
    /// A cell, or a collection of them.
    pub cells: Expr,
    pub glyph: Expr,
}
