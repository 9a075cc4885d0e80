//! Statements: the guards, loops and successors that give expressions their effect.

use super::{Graph, Node};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Statement {
    /// Leaves the innermost scope unless the condition holds.
    Guard(Node),
    /// If the condition holds, marks the state as one in which a move fails, and leaves the innermost scope.
    Fail(Node),
    /// A block that a guard can leave. Usually it is one choice of a move: guards, and then a successor.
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

    /// The variable that is stored into for each index.
    pub(crate) fn targets(&self) -> impl Iterator<Item = usize> + use<> {
        let Self { first, stride, count, .. } = *self;
        (0..count).map(move |index| first + stride * index)
    }
}

impl Statement {
    /// The statements directly inside a scope or a loop.
    pub(crate) fn body(&self) -> &[Statement] {
        if let Self::Scope(body) | Self::Loop(_, body) = self { body } else { &[] }
    }

    /// Whether `test` holds for this statement or one inside it.
    fn any(&self, test: &impl Fn(&Statement) -> bool) -> bool {
        test(self) || self.body().iter().any(|inner| inner.any(test))
    }

    pub(crate) fn can_fail(&self) -> bool {
        self.any(&|statement| matches!(statement, Self::Fail(_)))
    }

    pub(crate) fn emits(&self) -> bool {
        self.any(&|statement| matches!(statement, Self::Emit(_)))
    }

    /// How many `Emit`s there are, where those in a loop count as many times as `rounds` says of it.
    pub(crate) fn count_emits(statements: &[Statement], rounds: &impl Fn(&[Carried], &[Statement]) -> usize) -> usize {
        let count = |statement: &Statement| match statement {
            Self::Scope(body) => Self::count_emits(body, rounds),
            Self::Loop(carried, body) => rounds(carried, body) * Self::count_emits(body, rounds),
            _ => matches!(statement, Self::Emit(_)).into(),
        };
        statements.iter().map(count).sum()
    }

    pub(crate) fn has_loop(&self) -> bool {
        self.any(&|statement| matches!(statement, Self::Loop(..)))
    }

    /// The nodes that some statements, and those inside them, use.
    pub(crate) fn roots_of<'a>(statements: impl IntoIterator<Item = &'a Statement>) -> Vec<Node> {
        let mut roots = vec![];
        statements.into_iter().for_each(|statement| statement.push_roots(&mut roots));
        roots
    }

    fn push_roots(&self, roots: &mut Vec<Node>) {
        match self {
            Self::Guard(node) | Self::Fail(node) | Self::Exit(node) => roots.push(*node),
            Self::Scope(_) => {}
            Self::Loop(carried, _) => roots.extend(carried.iter().flat_map(|carried| [carried.initial, carried.next])),
            Self::Emit(emit) => {
                roots.extend(emit.writes.iter().flat_map(|write| [write.index, write.code]).chain([emit.cost]));
            }
        }
        for inner in self.body() {
            inner.push_roots(roots);
        }
    }

    /// A copy of this statement, with `change` applied to each of its nodes.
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
            Self::Emit(Emit { writes, cost, choice, arguments }) => {
                let write = |old: &Write| Write { index: change(old.index), code: change(old.code), ..*old };
                let (writes, cost) = (writes.iter().map(write).collect(), change(*cost));
                let arguments = arguments.iter().map(|&node| change(node)).collect();
                Self::Emit(Emit { writes, cost, choice: *choice, arguments })
            }
        }
    }

    /// A copy of some statements, with `replace` applied to each that has none inside it. None drops a statement.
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
}

impl Graph {
    /// How many nodes it takes to compute what some statements use.
    pub(crate) fn size_of(&self, statements: &[Statement]) -> usize {
        self.reachable(Statement::roots_of(statements)).len()
    }

    /// How many guards a scope's body begins with, and the conditions that they are made of.
    pub(crate) fn leading_guards(&self, body: &[Statement]) -> (usize, Vec<Node>) {
        let count = body.iter().take_while(|statement| matches!(statement, Statement::Guard(_))).count();
        (count, Statement::roots_of(&body[..count]).into_iter().flat_map(|guard| self.conjuncts(guard)).collect())
    }
}
