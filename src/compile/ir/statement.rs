use super::Node;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Statement {
    /// Leaves the innermost scope unless the condition holds.
    Guard(Node),
    /// If the condition holds, marks the state as one in which a move fails, and leaves the innermost scope.
    Fail(Node),
    /// One row of the table: guards, and then a successor.
    Scope(Vec<Statement>),
    /// Repeats its body until an `Exit`. Afterwards its registers are as they were at the start of the last round.
    Loop(Vec<Carried>, Vec<Statement>),
    /// Leaves the loop in whose body it stands, if the condition holds.
    Exit(Node),
    Emit(Emit),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Carried {
    pub register: Node,
    pub initial: Node,
    pub next: Node,
}

/// A successor: the state with these writes made in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Emit {
    pub writes: Vec<Write>,
    pub cost: Node,
    /// Which of the table's choices this is, and the nodes that say which arguments it has.
    pub choice: Option<usize>,
    pub arguments: Vec<Node>,
}

/// Stores `code` in variable number `first + stride * index`, if `index` is one of `0..count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Write {
    pub first: usize,
    pub stride: usize,
    pub count: usize,
    pub index: Node,
    pub code: Node,
}

impl Emit {
    pub(crate) fn new(writes: Vec<Write>, cost: Node) -> Self {
        Self { writes, cost, choice: None, arguments: vec![] }
    }
}

impl Write {
    pub(crate) fn to(variable: usize, code: Node) -> Self {
        Self { first: variable, stride: 1, count: 1, index: Node::ZERO, code }
    }

    /// The variable that it stores into for each index.
    pub(crate) fn targets(&self) -> impl Iterator<Item = usize> + use<> {
        let Self { first, stride, count, .. } = *self;
        (0..count).map(move |index| first + stride * index)
    }
}

impl Statement {
    /// Whether `test` holds for this statement or one inside it.
    pub(crate) fn any(&self, test: &impl Fn(&Statement) -> bool) -> bool {
        test(self)
            || matches!(self, Self::Scope(body) | Self::Loop(_, body) if body.iter().any(|inner| inner.any(test)))
    }

    pub(crate) fn can_fail(&self) -> bool {
        self.any(&|statement| matches!(statement, Self::Fail(_)))
    }

    pub(crate) fn emits(&self) -> bool {
        self.any(&|statement| matches!(statement, Self::Emit(_)))
    }

    pub(crate) fn count_emits(statements: &[Statement]) -> usize {
        let count = |statement: &Statement| match statement {
            Self::Scope(body) | Self::Loop(_, body) => Self::count_emits(body),
            _ => matches!(statement, Self::Emit(_)).into(),
        };
        statements.iter().map(count).sum()
    }

    pub(crate) fn has_loop(&self) -> bool {
        self.any(&|statement| matches!(statement, Self::Loop(..)))
    }

    /// Appends the nodes that it, and the statements inside it, use.
    pub(crate) fn roots(&self, roots: &mut Vec<Node>) {
        match self {
            Self::Guard(node) | Self::Fail(node) | Self::Exit(node) => roots.push(*node),
            Self::Scope(body) => body.iter().for_each(|inner| inner.roots(roots)),
            Self::Loop(carried, body) => {
                roots.extend(carried.iter().flat_map(|carried| [carried.initial, carried.next]));
                body.iter().for_each(|inner| inner.roots(roots));
            }
            Self::Emit(emit) => {
                roots.extend(emit.writes.iter().flat_map(|write| [write.index, write.code]));
                roots.push(emit.cost);
            }
        }
    }

    /// The same statement, with `change` of each of its nodes.
    pub(crate) fn map(&self, change: &mut impl FnMut(Node) -> Node) -> Statement {
        match self {
            Self::Guard(node) => Self::Guard(change(*node)),
            Self::Fail(node) => Self::Fail(change(*node)),
            Self::Exit(node) => Self::Exit(change(*node)),
            Self::Scope(body) => Self::Scope(body.iter().map(|inner| inner.map(change)).collect()),
            Self::Loop(carried, body) => {
                let carried =
                    carried.iter().map(|old| Carried { initial: change(old.initial), next: change(old.next), ..*old });
                Self::Loop(carried.collect(), body.iter().map(|inner| inner.map(change)).collect())
            }
            Self::Emit(emit) => Self::Emit(Emit {
                writes: emit
                    .writes
                    .iter()
                    .map(|old| Write { index: change(old.index), code: change(old.code), ..*old })
                    .collect(),
                cost: change(emit.cost),
                choice: emit.choice,
                arguments: emit.arguments.iter().map(|&node| change(node)).collect(),
            }),
        }
    }

    /// The same statements, with `replace` of each that has none inside it.
    pub(crate) fn replace(
        statements: &[Statement],
        replace: &mut impl FnMut(&Statement) -> Option<Statement>,
    ) -> Vec<Statement> {
        let replaced = |statement: &Statement| match statement {
            Self::Scope(body) => Some(Self::Scope(Self::replace(body, replace))),
            Self::Loop(carried, body) => Some(Self::Loop(carried.clone(), Self::replace(body, replace))),
            _ => replace(statement),
        };
        statements.iter().filter_map(replaced).collect()
    }

    pub(crate) fn roots_of(statements: &[Statement]) -> Vec<Node> {
        let mut roots = vec![];
        statements.iter().for_each(|statement| statement.roots(&mut roots));
        roots
    }
}
