//! A puzzle as it was written: names are not resolved and nothing has a type.
//!
//! No tree is deeper than `limits::TREE_DEPTH`, so a recursive walk is safe. A chain counts a level for each link.

use crate::problem::Span;

#[derive(Clone, Debug, Default)]
pub(crate) struct File {
    pub declarations: Vec<Declaration>,
    /// No declaration has more levels than this.
    pub depth: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Declaration {
    pub kind: DeclarationKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum DeclarationKind {
    Enum {
        name: Name,
        variants: Vec<Variant>,
    },
    Param {
        name: Name,
        value: Expr,
    },
    Input {
        repeat: Repeat,
        items: Vec<InputItem>,
    },
    Let {
        pattern: Pattern,
        value: Expr,
    },
    Function(Function),
    State(Vec<Field>),
    Setup(Block),
    Move(Move),
    After(Block),
    Always(Expr),
    Goal(Expr),
    Output {
        solved: Expr,
        unsolved: Option<Expr>,
    },
    /// `layers` is `None` for `draw expr` alone.
    Draw {
        base: Expr,
        layers: Option<Vec<Layer>>,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Variant {
    pub name: Name,
    pub value: Option<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) enum Repeat {
    /// `input { … }`
    Once,
    /// `input repeat tests { … }`
    Times(Expr),
    /// `input repeat { … }`
    UntilEnd,
}

#[derive(Clone, Debug)]
pub(crate) struct InputItem {
    pub kind: InputItemKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum InputItemKind {
    Read { name: Name, domain: Domain },
    Skip(Expr),
    Let { pattern: Pattern, value: Expr },
    Require { condition: Expr, message: Option<Expr> },
    StopIf(Expr),
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub name: Name,
    pub parameters: Vec<Pattern>,
    pub body: FunctionBody,
}

#[derive(Clone, Debug)]
pub(crate) enum FunctionBody {
    Expr(Expr),
    Block(Block),
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub name: Name,
    pub domain: Option<Domain>,
    /// Whether `initial` follows `any of`, and so is a collection of initial values.
    pub any_of: bool,
    pub initial: Expr,
}

#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub name: Name,
    pub parameters: Vec<Binding>,
    pub label: Option<Expr>,
    pub body: Block,
}

/// `pattern in collection`
#[derive(Clone, Debug)]
pub(crate) struct Binding {
    pub pattern: Pattern,
    pub collection: Expr,
}

/// `cells: glyph`, and any clauses after it.
#[derive(Clone, Debug)]
pub(crate) struct Layer {
    pub cells: Expr,
    pub glyph: Expr,
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Debug)]
pub(crate) struct Domain {
    pub kind: DomainKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum DomainKind {
    /// A collection, or what only the scope can tell from one: `int`, `word`, `cell`, `Colour`, `picture[rows]`.
    Expr(Expr),
    /// Two or more parts.
    Tuple(Vec<Domain>),
    Array {
        unordered: bool,
        size: Option<Size>,
        item: Box<Domain>,
        until: Option<Expr>,
    },
    /// `sizes` is empty when there are no brackets.
    Grid {
        sizes: Vec<Size>,
        item: Box<Domain>,
    },
    Lines {
        item: Box<Domain>,
        until: Option<Expr>,
    },
    List {
        max: Option<Expr>,
        item: Box<Domain>,
    },
    Set(Box<Domain>),
}

#[derive(Clone, Debug)]
pub(crate) enum Size {
    /// A length or a range.
    Given(Expr),
    /// `1..`: only the first index.
    From(Expr),
}

#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum PatternKind {
    /// `_`
    Ignore,
    Name(String),
    /// Two or more parts.
    Tuple(Vec<Pattern>),
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub statements: Vec<Statement>,
    /// With the braces.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum StatementKind {
    Require(Expr),
    Let {
        pattern: Pattern,
        value: Expr,
    },
    /// `a = e` or `a, b = b, a`. The targets may be any expressions, and the two counts may differ.
    Assign {
        targets: Vec<Expr>,
        values: Vec<Expr>,
    },
    /// `target += value` and its like.
    Update {
        target: Expr,
        operator: Operator,
        value: Expr,
    },
    /// An `else if` is an `otherwise` whose one statement is an `If`.
    If {
        condition: Expr,
        then: Block,
        otherwise: Option<Block>,
    },
    For {
        binding: Binding,
        body: Block,
    },
    While {
        condition: Expr,
        body: Block,
    },
    Break,
    Continue,
    Return(Option<Expr>),
    /// The parser refuses any other expression that stands alone.
    Call(Call),
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    /// With any parentheses around it.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    /// Never negative, but for `-9223372036854775808`, which has no other spelling.
    Int(i64),
    Bool(bool),
    Char(char),
    /// Escapes are resolved, and no two texts are adjacent. `""` has no parts.
    String(Vec<StringPart>),
    Name(Name),
    /// `Colour.R`. Any two names parse, so `xs.len` does too.
    Variant {
        owner: Name,
        variant: Name,
    },
    /// Two or more parts.
    Tuple(Vec<Expr>),
    Array(Vec<Expr>),
    /// With no members it is `{}`, which may also be a map.
    Set(Vec<Expr>),
    /// One or more entries.
    Map(Vec<(Expr, Expr)>),
    /// The first clause is a `for`.
    Comprehension {
        yields: Box<Yield>,
        clauses: Vec<Clause>,
    },
    Call(Call),
    /// `g[r, c]` has a tuple for its index, and a slice a range.
    Index {
        base: Box<Expr>,
        index: Box<Expr>,
    },
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary {
        operator: Operator,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    /// `0 <= x < n`: one or more links.
    Compare {
        first: Box<Expr>,
        rest: Vec<(Comparison, Expr)>,
    },
    /// `item in collection`, or `not in`. It does not chain.
    In {
        negated: bool,
        item: Box<Expr>,
        collection: Box<Expr>,
    },
    Range {
        inclusive: bool,
        start: Box<Expr>,
        end: Box<Expr>,
    },
    /// `then if condition else otherwise`
    Conditional {
        then: Box<Expr>,
        condition: Box<Expr>,
        otherwise: Box<Expr>,
    },
}

#[derive(Clone, Debug)]
pub(crate) enum StringPart {
    Text(String),
    Expr(Expr),
}

#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub name: Name,
    pub arguments: Vec<Expr>,
}

/// What each round of a comprehension gives.
#[derive(Clone, Debug)]
pub(crate) enum Yield {
    Array(Expr),
    /// With no brackets of its own, as a call's only argument.
    Bare(Expr),
    Set(Expr),
    Map(Expr, Expr),
}

#[derive(Clone, Debug)]
pub(crate) enum Clause {
    For(Binding),
    If(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
}

impl Operator {
    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Power => "**",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::BitAnd => "&",
            Self::BitOr => "|",
            Self::BitXor => "^",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
        }
    }
}
