//! A puzzle as it was written: names are not resolved and nothing has a type.
//!
//! No tree is deeper than `limits::TREE_DEPTH`, so a recursive walk is safe. A chain counts a level for each link.

use crate::problem::Span;

/// A node and its place in the text. An expression's span takes in any parentheses around it.
#[derive(Clone, Debug)]
pub(crate) struct Spanned<Kind> {
    pub kind: Kind,
    pub span: Span,
}

pub(crate) type Declaration = Spanned<DeclarationKind>;
pub(crate) type InputItem = Spanned<InputItemKind>;
pub(crate) type Domain = Spanned<DomainKind>;
pub(crate) type Pattern = Spanned<PatternKind>;
pub(crate) type Statement = Spanned<StatementKind>;
pub(crate) type Expr = Spanned<ExprKind>;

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
pub(crate) enum DeclarationKind {
    Enum(Name, Vec<Variant>),
    Param(Name, Expr),
    Input {
        repeat: Repeat,
        items: Vec<InputItem>,
    },
    Let(Pattern, Expr),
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
        layers: Option<Vec<DrawLayer>>,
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
pub(crate) enum InputItemKind {
    Read(Name, Domain),
    Skip(Expr),
    Let(Pattern, Expr),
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
pub(crate) struct DrawLayer {
    pub cells: Expr,
    pub glyph: Expr,
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Debug)]
pub(crate) enum DomainKind {
    /// A collection, or what only the scope can tell from one: `int`, `word`, `cell`, `Colour`, `picture[rows]`.
    Expr(Expr),
    /// A tuple has two or more parts.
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
pub(crate) enum PatternKind {
    /// `_`
    Ignore,
    Name(String),
    /// A tuple has two or more parts.
    Tuple(Vec<Pattern>),
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub statements: Vec<Statement>,
    /// The span takes in the braces.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum StatementKind {
    Require(Expr),
    Let(Pattern, Expr),
    /// `a = e` or `a, b = b, a`. The targets may be any expressions, and the two counts may differ.
    Assign {
        targets: Vec<Expr>,
        values: Vec<Expr>,
    },
    /// `target += value` and its like.
    Update(Expr, Operator, Expr),
    /// An `else if` is an `otherwise` whose one statement is an `If`.
    If(Expr, Block, Option<Block>),
    For(Binding, Block),
    While(Expr, Block),
    Break,
    Continue,
    Return(Option<Expr>),
    /// A call is the only expression that the parser lets stand alone.
    Call(Call),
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
    /// A tuple has two or more parts.
    Tuple(Vec<Expr>),
    Array(Vec<Expr>),
    /// A set with no members is `{}`, which may also be a map.
    Set(Vec<Expr>),
    /// A map has one or more entries.
    Map(Vec<(Expr, Expr)>),
    /// The first clause is a `for`.
    Comprehension(Box<Yield>, Vec<Clause>),
    Call(Call),
    /// `g[r, c]` has a tuple for its index, and a slice a range.
    Index(Box<Expr>, Box<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    /// `0 <= x < n`: one or more links.
    Compare {
        first: Box<Expr>,
        rest: Vec<(Operator, Expr)>,
    },
    /// `item in collection`, or `not in`. Unlike a comparison, `in` does not chain.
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
    /// A comprehension with no brackets of its own, as a call's only argument.
    Bare(Expr),
    Set(Expr),
    Map(Expr, Expr),
}

#[derive(Clone, Debug)]
pub(crate) enum Clause {
    For(Binding),
    If(Expr),
}

/// The parser gives only the operators in `SYMBOLS`. The checker resolves overloads: `+` on arrays becomes `Join`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    /// `Add` and `Subtract` work on ints, and part by part on tuples.
    Add,
    Subtract,
    /// Two ints, or an int and a tuple in either order.
    Multiply,
    Divide,
    Remainder,
    Power,
    ShiftLeft,
    ShiftRight,
    /// The bitwise operators work on ints and bools.
    BitAnd,
    BitOr,
    BitXor,
    /// Joins two arrays.
    Join,
    Union,
    Intersection,
    Difference,
    SymmetricDifference,
    Subset,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    /// `x not in xs` becomes `Not` of `In`.
    In,
}

const SYMBOLS: [(&str, Operator); 17] = [
    ("+", Operator::Add),
    ("-", Operator::Subtract),
    ("*", Operator::Multiply),
    ("/", Operator::Divide),
    ("%", Operator::Remainder),
    ("**", Operator::Power),
    ("<<", Operator::ShiftLeft),
    (">>", Operator::ShiftRight),
    ("&", Operator::BitAnd),
    ("|", Operator::BitOr),
    ("^", Operator::BitXor),
    ("==", Operator::Equal),
    ("!=", Operator::NotEqual),
    ("<", Operator::Less),
    ("<=", Operator::LessOrEqual),
    (">", Operator::Greater),
    (">=", Operator::GreaterOrEqual),
];

impl Operator {
    pub(super) fn from_symbol(symbol: &str) -> Self {
        SYMBOLS.iter().find(|(known, _)| *known == symbol).expect("the grammar lists the same symbols").1
    }

    pub(crate) fn symbol(self) -> &'static str {
        SYMBOLS.iter().find(|(_, known)| *known == self).expect("messages quote only written operators").0
    }
}
