//! The goal test. It is apart from the moves, so that cases that differ only in their goal share those.

use std::sync::OnceLock;

use smallvec::{SmallVec, smallvec};

use super::compiler::with_room;
use super::encoding::Variable;
use super::ir::{Graph, Node, Op, Statement};
use super::mould::Givens;
use super::native::{Kernel, lower_nodes};
use super::rules::{Rules, explain};
use super::specialise::{Cache, Specialiser, Subject};
use crate::check::tree::{Expr, ExprKind, Operator};
use crate::eval::{Case, Machine};
use crate::limits::Budget;
use crate::problem::{Problem, Result};

pub enum Goal {
    Never,
    /// For each word: which bits count, and what they must be.
    Bits(Pattern),
    Compiled(Box<Compiled>),
    /// With the reason, if it was to be compiled.
    Evaluated(Option<Problem>),
}

pub type Pattern = SmallVec<[(u64, u64); 2]>;

pub struct Compiled {
    pub graph: Graph,
    /// One scope, which emits where the state is a goal.
    pub statements: Vec<Statement>,
    /// Code that stops at the first goal, and code that stops where the test fails.
    kernels: [OnceLock<Option<Kernel>>; 2],
}

/// What to look for among states.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sought {
    Goal,
    Failure,
}

impl Goal {
    pub fn new(case: &Case, rules: &Rules, cache: &mut Cache, budget: &Budget) -> Result<Self> {
        match Self::of_equations(case, rules, budget) {
            Some(goal) => Ok(goal),
            None => Self::specialised(case, rules, None, cache, budget),
        }
    }

    pub fn specialised(
        case: &Case,
        rules: &Rules,
        givens: Option<&Givens>,
        cache: &mut Cache,
        budget: &Budget,
    ) -> Result<Self> {
        if case.program.goal.is_empty() {
            return Ok(Self::Never);
        }
        if rules.moves.is_none() {
            return Ok(Self::Evaluated(None));
        }
        let mut graph = Graph::default();
        graph.most_tabled = rules.graph().most_tabled;
        cache.next_case();
        let subject = Subject {
            case,
            starts: &[],
            encoding: &rules.encoding,
            exchanged: &[],
            givens,
            rolls: rules.switches.roll,
            budget,
        };
        Ok(match with_room(|| Specialiser::new(subject, &mut graph, cache)?.goal()) {
            Ok(statements) if statements.is_empty() => Self::Never,
            Ok(statements) => match pattern(&graph, rules, &statements) {
                Some(goal) => goal,
                None => Self::Compiled(Box::new(Compiled { graph, statements, kernels: Default::default() })),
            },
            Err(stop) => Self::Evaluated(Some(explain(stop, budget)?)),
        })
    }

    /// The usual goal, `field == constant and …`, takes no compiling, which counts where there are many tiny cases.
    fn of_equations(case: &Case, rules: &Rules, budget: &Budget) -> Option<Self> {
        fn is_constant(expr: &Expr) -> bool {
            match &expr.kind {
                ExprKind::Literal(_) | ExprKind::Constant(_) => true,
                ExprKind::Binary(_, a, b) => is_constant(a) && is_constant(b),
                ExprKind::Tuple(parts) | ExprKind::Array(parts) | ExprKind::Builtin(_, parts) => {
                    parts.iter().all(is_constant)
                }
                _ => false,
            }
        }
        let (encoding, mut machine, mut possible) = (&rules.encoding, None::<Machine>, !case.program.goal.is_empty());
        let mut pattern: Pattern = smallvec![(0, 0); encoding.layout.words()];
        let mut waiting: SmallVec<[&Expr; 4]> = case.program.goal.iter().collect();
        while let Some(condition) = waiting.pop() {
            let (a, b) = match &condition.kind {
                ExprKind::And(a, b) => {
                    waiting.extend([&**a, b]);
                    continue;
                }
                ExprKind::Binary(Operator::Equal, a, b) => {
                    if is_constant(a) {
                        (b, a)
                    } else {
                        (a, b)
                    }
                }
                _ => return None,
            };
            let (ExprKind::Field(field), true) = (&a.kind, is_constant(b)) else { return None };
            let value = match b.kind {
                ExprKind::Constant(id) => case.constants[id].clone(),
                _ => machine.get_or_insert_with(|| case.machine(budget)).eval(b).ok()?,
            };
            // Interning the value could give a state the wrong indices.
            if encoding.field(*field).0.is_opaque() {
                return None;
            }
            let mut words: SmallVec<[u64; 2]> = smallvec![0; pattern.len()];
            possible &= encoding.encode_field(*field, &value, &mut words);
            let bits = encoding.bits_of(*field);
            for piece in
                bits.clone().step_by(64).flat_map(|start| Variable::of_bits(start, (bits.end - start).min(64)).pieces())
            {
                possible &=
                    require(&mut pattern[piece.word], piece.mask() as u64, words[piece.word] & piece.mask() as u64);
            }
        }
        Some(if possible { Self::Bits(pattern) } else { Self::Never })
    }

    pub fn can_fail(&self) -> bool {
        match self {
            Self::Never | Self::Bits(_) => false,
            Self::Compiled(compiled) => compiled.statements.iter().any(Statement::can_fail),
            Self::Evaluated(_) => true,
        }
    }
}

/// Adds to what a word must be. Says whether it still can be.
fn require(word: &mut (u64, u64), mask: u64, value: u64) -> bool {
    let possible = (word.1 ^ value) & word.0 & mask == 0;
    *word = (word.0 | mask, word.1 | value);
    possible
}

/// The goal as bits, if it only tests bits.
fn pattern(graph: &Graph, rules: &Rules, statements: &[Statement]) -> Option<Goal> {
    let layout = &rules.encoding.layout;
    let (mut pattern, mut possible): (Pattern, _) = (smallvec![(0, 0); layout.words()], true);
    let [Statement::Scope(body)] = statements else { return None };
    let [guards @ .., Statement::Emit(_)] = &body[..] else { return None };
    for guard in guards {
        let Statement::Guard(condition) = guard else { return None };
        for test in graph.conjuncts(*condition) {
            let (variable, mask, value) = graph.as_bit_test(test)?;
            let Op::Variable(number, _) = graph.op(variable) else { return None };
            for piece in layout.variables[number].pieces() {
                possible &= require(&mut pattern[piece.word], piece.place(mask) as u64, piece.place(value) as u64);
            }
        }
    }
    Some(if possible { Goal::Bits(pattern) } else { Goal::Never })
}

/// The position of the first of `states` that has the pattern.
#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn first_match(pattern: &[(u64, u64)], states: &[u64]) -> Option<usize> {
    if let [(mask, value)] = *pattern {
        // Looking at all of them is quicker, as there is nearly never one.
        let any = states.iter().fold(false, |any, state| any | (state & mask == value));
        return if any { states.iter().position(|state| state & mask == value) } else { None };
    }
    states
        .chunks_exact(pattern.len())
        .position(|state| state.iter().zip(pattern).all(|(word, (mask, value))| word & mask == *value))
}

impl Compiled {
    /// Code that "fails" at the first state that is what is sought.
    pub fn kernel(&self, sought: Sought, rules: &Rules, budget: &Budget) -> Option<&Kernel> {
        let kernel = self.kernels[sought as usize].get_or_init(|| {
            let mut graph = self.graph.clone();
            let statements = Statement::replace(&self.statements, &mut |statement| match (statement, sought) {
                (Statement::Emit(_), _) => (sought == Sought::Goal).then_some(Statement::Fail(Node::TRUE)),
                (Statement::Fail(fails), Sought::Goal) => Some(Statement::Guard(graph.not(*fails))),
                _ => Some(statement.clone()),
            });
            with_room(|| {
                rules.kernel(&lower_nodes(&mut graph, &rules.encoding.layout, &statements), &graph, 1, false, budget)
            })
        });
        kernel.as_ref()
    }
}
