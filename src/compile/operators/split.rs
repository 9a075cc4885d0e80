//! Splitting a move into operators: whatever keeps an operator from being plain is tried for each of its values.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{NewCode, Operator, Operators};
use crate::compile::encoding::{Layout, Variable, require_bits};
use crate::compile::ir::{Emit, Graph, Node, Op, Range, Rewriter, SMALL, Statement, Write};

/// A set of up to this many members stays one slot.
const SMALL_SET: usize = 6;

/// The work that even a simple part takes. Splitting stops as soon as the parts that it foresees would take too much.
const LEAST_WORK: usize = 100;

/// The memory for lists of codes, in operators and in the graph. Over long lists, modest work could fill gigabytes.
const MOST_BYTES: usize = 48 << 20;

/// The work that splitting may take before the search starts.
pub(crate) const SPLITTING: usize = 300_000;

/// The operators that mean the same as `statements`, unless there are none, finding them takes more than `work`, or
/// `is_wanted` turns one down.
pub(crate) fn split(
    graph: &mut Graph,
    layout: &Layout,
    statements: &[Statement],
    work: usize,
    is_wanted: Wanted,
) -> Option<Operators> {
    if statements.iter().any(Statement::has_loop) {
        return None;
    }
    let (mut slots, mut first_slots) = (vec![], vec![]);
    for variable in &layout.variables {
        first_slots.push(slots.len());
        if is_split(variable) {
            slots.extend((0..variable.width).map(|bit| Variable::of_bits(variable.offset + bit, 1)));
        } else {
            slots.push(*variable);
        }
    }
    let (began, work) = (graph.work, graph.work.saturating_add(work));
    let mut splitter = Splitter {
        most_listed: graph.listed_bytes() + MOST_BYTES,
        graph,
        layout,
        slots: &slots,
        is_wanted,
        first_slots,
        operators: vec![],
        scopes: statements.len(),
        began,
        work,
    };
    splitter.split_scope(statements, vec![])?;
    Some(Operators { list: splitter.operators, slots })
}

fn is_split(variable: &Variable) -> bool {
    variable.is_set && variable.width > SMALL_SET
}

/// A callback that is shown the slots and each operator as it is found, and says whether to go on.
pub(crate) type Wanted<'a> = &'a mut dyn FnMut(&[Variable], &Operator) -> bool;

struct Splitter<'a> {
    graph: &'a mut Graph,
    layout: &'a Layout,
    slots: &'a [Variable],
    is_wanted: Wanted<'a>,
    first_slots: Vec<usize>,
    operators: Vec<Operator>,
    scopes: usize,
    /// The graph's work before splitting, and at which to give up.
    began: usize,
    work: usize,
    /// The graph's listed bytes at which to give up. Each operator lowers it by its own.
    most_listed: usize,
}

/// What is left of an operator, for the states that have been singled out so far.
#[derive(Clone, Default)]
struct Part {
    body: Vec<Statement>,
    allowed: BTreeMap<Node, Arc<[bool]>>,
    /// For a set's variable: which bits are known, and their values.
    bits: BTreeMap<Node, (u64, u64)>,
    /// About how many parts like this one its scope is split into.
    siblings: usize,
}

/// One way to single out states.
enum Case {
    Holds(Node),
    /// The searched value is at this place.
    Found(Node, usize),
}

impl Splitter<'_> {
    /// Splits a scope into operators. The scope comes after the guards and failures in `before`.
    fn split_scope(&mut self, statements: &[Statement], mut before: Vec<Statement>) -> Option<()> {
        for statement in statements {
            match statement {
                Statement::Scope(body) => self.split_scope(body, before.clone())?,
                _ => before.push(statement.clone()),
            }
        }
        if !matches!(before.last(), Some(Statement::Emit(_))) {
            if !statements.iter().any(|statement| matches!(statement, Statement::Fail(_))) {
                return Some(());
            }
            before.push(Statement::Guard(Node::FALSE));
        }
        self.split(Part { body: before, ..Part::default() }, Rewriter::default())
    }

    fn split(&mut self, mut part: Part, mut rewriter: Rewriter) -> Option<()> {
        loop {
            if self.graph.work > self.work || self.graph.listed_bytes() > self.most_listed {
                return None;
            }
            self.simplify(&mut part, &mut rewriter);
            rewriter.clear();
            match self.absorb_guards(&mut part) {
                Absorbed::Impossible => return Some(()),
                Absorbed::Some => {}
                Absorbed::None => break,
            }
        }
        let mut obstacles = vec![];
        if let Some(operator) = self.operator(&part, &mut obstacles) {
            self.most_listed = self.most_listed.saturating_sub(operator.table_bytes());
            return (self.is_wanted)(self.slots, &operator).then(|| self.operators.push(operator));
        }
        let cases = self.cases(&part, &obstacles)?;
        part.siblings = part.siblings.max(1).saturating_mul(if cases.len() > 2 { cases.len() } else { 1 });
        if part.siblings.saturating_mul(self.scopes * LEAST_WORK) > self.work - self.began {
            return None;
        }
        for case in cases {
            let (mut narrower, mut rewriter) = (part.clone(), Rewriter::default());
            let condition = match case {
                Case::Holds(condition) => condition,
                Case::Found(find, place) => {
                    let Op::Find(value) = self.graph.op(find) else { unreachable!() };
                    rewriter.replace(find, self.graph.constant(place as i64));
                    self.graph.is(self.graph.operands(find)[place], value)
                }
            };
            narrower.body.insert(0, Statement::Guard(condition));
            if !matches!(self.absorb_guards(&mut narrower), Absorbed::Impossible) {
                self.split(narrower, rewriter)?;
            }
        }
        Some(())
    }

    /// Builds the body again with what is known.
    fn simplify(&mut self, part: &mut Part, rewriter: &mut Rewriter) {
        for (&variable, &(mask, value)) in &part.bits {
            rewriter.replace(variable, self.graph.masked(variable, !mask as i64, value as i64));
        }
        let mut rule = |graph: &mut Graph, node| {
            let allowed = part.allowed.get(&graph.pivot(node)?)?;
            let mut codes = allowed.iter().enumerate().filter(|(_, allowed)| **allowed).map(|(code, _)| code);
            let values = graph.values(node);
            let first = values[codes.next()?];
            codes.all(|code| values[code] == first).then(|| graph.constant(first))
        };
        let mut rewrite = |node| rewriter.rewrite_with(self.graph, node, &mut rule);
        for statement in &mut part.body {
            *statement = statement.map(&mut rewrite);
            if *statement == Statement::Guard(Node::FALSE) {
                break;
            }
        }
        part.body.retain(|statement| *statement != Statement::Fail(Node::FALSE));
    }

    /// Turns each guard that tests one variable, and comes before every failure, into a test.
    fn absorb_guards(&mut self, part: &mut Part) -> Absorbed {
        let (leading, conditions) = self.graph.leading_guards(&part.body);
        let (mut absorbed, mut left) = (Absorbed::None, vec![]);
        for condition in conditions {
            let possible = if let Some(variable) = self.small_variable(condition) {
                let before = part.allowed.get(&variable);
                let values = self.graph.values(condition).iter().enumerate();
                let allowed: Arc<[bool]> =
                    values.map(|(code, &x)| x != 0 && before.is_none_or(|was| was[code])).collect();
                let possible = allowed.contains(&true);
                part.allowed.insert(variable, allowed);
                possible
            } else if let Some((variable, mask, value)) = self.set_test(condition) {
                require_bits(part.bits.entry(variable).or_default(), mask as u64, value as u64)
            } else if condition != Node::FALSE {
                left.push(Statement::Guard(condition));
                continue;
            } else {
                false
            };
            if !possible {
                return Absorbed::Impossible;
            }
            absorbed = Absorbed::Some;
        }
        part.body.splice(..leading, left);
        absorbed
    }

    fn variable(&self, node: Node) -> Option<(usize, &Variable)> {
        let Op::Variable(number, _) = self.graph.op(node) else { return None };
        Some((self.first_slots[number], &self.layout.variables[number]))
    }

    /// The one slot of few values that `node` is a function of.
    fn small_variable(&self, node: Node) -> Option<Node> {
        self.graph.pivot(node).filter(|&pivot| self.variable(pivot).is_some_and(|(_, variable)| !is_split(variable)))
    }

    fn set_test(&self, condition: Node) -> Option<(Node, i64, i64)> {
        self.graph.as_bit_test(condition).filter(|test| self.variable(test.0).is_some_and(|(_, set)| is_split(set)))
    }

    /// The operator, or else the nodes that are in its way.
    fn operator(&mut self, part: &Part, obstacles: &mut Vec<Node>) -> Option<Operator> {
        let [Statement::Emit(Emit { writes, cost, choice, .. })] = &part.body[..] else {
            let conditions = part.body.iter().filter(|statement| !matches!(statement, Statement::Emit(_)));
            obstacles.extend(Statement::roots_of(conditions));
            return None;
        };
        let mut operator = Operator { tests: BTreeMap::new(), writes: BTreeMap::new(), cost: 0, choice: *choice };
        for (&variable, allowed) in &part.allowed {
            operator.test(self.variable(variable)?.0, allowed.clone());
        }
        for (&variable, &(mask, value)) in &part.bits {
            for bit in bits_of(mask as i64) {
                let is_set = value >> bit & 1 == 1;
                operator.test(self.variable(variable)?.0 + bit, [!is_set, is_set].into());
            }
        }
        match self.graph.value(*cost) {
            Some(cost) => operator.cost = cost as u64,
            None => obstacles.push(*cost),
        }
        obstacles.extend(writes.iter().filter_map(|write| self.write(&mut operator, write).err()));
        self.graph.work += 4 * (operator.tests.len() + operator.writes.len());
        obstacles.is_empty().then_some(operator)
    }

    fn write(&self, operator: &mut Operator, write: &Write) -> Result<(), Node> {
        let index = self.graph.value(write.index).ok_or(write.index)?;
        let Some(number) = write.targets().nth(index as usize) else { return Ok(()) };
        let (slot, variable, code) = (self.first_slots[number], &self.layout.variables[number], write.code);
        if is_split(variable) {
            let (keep, flip) = match (self.graph.value(code), self.graph.as_masked(code)) {
                (Some(value), _) => (0, value),
                (_, (word, keep, flip)) if self.variable(word).is_some_and(|own| own.0 == slot) => (keep, flip),
                _ => return Err(code),
            };
            for bit in bits_of((!keep | flip) & Range::of_bits(variable.width).bits()) {
                let codes = [0, -1].map(|old: i64| ((old & keep ^ flip) >> bit & 1) as u64);
                operator.write_table(slot + bit, slot + bit, &codes);
            }
        } else if let Some(code) = self.graph.value(code) {
            operator.write(slot, NewCode::Constant(code as u64));
        } else if let Some((source, _)) = self.variable(code).filter(|(_, source)| !is_split(source)) {
            operator.write(slot, NewCode::Copy(source));
        } else {
            let source = self.small_variable(code).and_then(|source| self.variable(source)).ok_or(code)?.0;
            operator.write_table(slot, source, bytemuck::cast_slice(self.graph.values(code)));
        }
        Ok(())
    }

    /// Cases that cover all states without overlap, chosen to clear the most obstacles.
    fn cases(&mut self, part: &Part, obstacles: &[Node]) -> Option<Vec<Case>> {
        let graph = &mut *self.graph;
        let nodes = graph.reachable(obstacles.iter().copied());
        graph.work += nodes.len();
        if let Some(&find) = nodes.iter().find(|&&node| matches!(graph.op(node), Op::Find(_))) {
            return Some((0..graph.operands(find).len()).map(|place| Case::Found(find, place)).collect());
        }
        let mut uses: BTreeMap<Node, usize> = BTreeMap::new();
        for leaf in obstacles.iter().flat_map(|&obstacle| self.graph.leaves(obstacle)) {
            *uses.entry(leaf).or_default() += 1;
        }
        // An index decides which variables matter at all, so it goes before them.
        let picks = nodes.iter().filter(|&&node| self.graph.op(node) == Op::Pick);
        for leaf in picks.flat_map(|&pick| self.graph.leaves(self.graph.operand(pick))) {
            *uses.entry(leaf).or_default() += obstacles.len();
        }
        let size = |variable| self.graph.range(variable).len();
        let small = uses.into_iter().filter(|&(leaf, _)| size(leaf) <= SMALL && self.small_variable(leaf).is_some());
        if let Some((variable, _)) = small.max_by_key(|&(leaf, uses)| (uses, std::cmp::Reverse(size(leaf)))) {
            let allowed = |code: &i64| part.allowed.get(&variable).is_none_or(|allowed| allowed[*code as usize]);
            self.graph.work += (size(variable) * size(variable) / 32) as usize;
            let codes = self.graph.range(variable).iter().filter(allowed);
            return Some(codes.map(|code| Case::Holds(self.graph.is(variable, code))).collect());
        }
        let (set, mask, _) =
            nodes.iter().filter(|&&node| self.graph.is_bool(node)).find_map(|&node| self.set_test(node))?;
        let bit = mask & mask.wrapping_neg();
        Some([0, bit].map(|value| Case::Holds(self.graph.bit_test(set, bit, value))).into())
    }
}

enum Absorbed {
    None,
    Some,
    Impossible,
}

fn bits_of(mask: i64) -> impl Iterator<Item = usize> {
    (0..64).filter(move |bit| mask >> bit & 1 == 1)
}
