//! Lowers operators to loops that look up which of them apply.
//!
//! Where there are many operators and few apply to any state, each window of the state's bits indexes a mask of the
//! operators that it allows. A loop then visits the operators that all windows allow, and reads what each does from
//! tables. A loop's end is costly, so operators that need different values of one small slot go into *buckets*, which
//! share the loops.

use std::collections::BTreeSet;

use super::word_update::WordUpdate;
use crate::compile::encoding::Variable;
use crate::compile::ir::{Binary, Carried, Emit, Graph, Node, Op, Range, Statement, Write};
use crate::compile::operators::{NewCode, Operator, Operators};

/// The most bits that index one table of masks, unless one slot is wider.
const WINDOW_BITS: usize = 9;

/// The widest slot that sorts operators into buckets.
const KEY_BITS: usize = 2;

/// The most runs of bits that an operator may copy into one word.
const COPIES: usize = 3;

/// About how many operations dispatch takes for a state. A loop's end is hard to foresee, and counts as many.
pub(super) fn dispatch_cost(operators: &Operators) -> usize {
    match windows(operators).len() {
        0 => usize::MAX,
        windows => operators.list.len().div_ceil(64) * (2 * windows + 25),
    }
}

/// The loops that dispatch these operators. None if some operator does more than set, flip and copy bits.
pub(super) fn dispatch(graph: &mut Graph, words: usize, operators: &Operators) -> Option<Vec<Statement>> {
    let (key, buckets) = buckets(operators);
    let windows = windows(operators);
    let visit = |first: usize| {
        // Each bucket's operators, from the first on, as far as a word has bits for them.
        let group: Vec<&[&Operator]> =
            buckets.iter().map(|bucket| &bucket[first.min(bucket.len())..bucket.len().min(first + 64)]).collect();
        let bucket = key.map_or(Node::ZERO, |key| read(graph, &operators.slots[key]));
        let mut initial = graph.constant(Range::of_bits(group.iter().map(|bucket| bucket.len()).max()?).bits());
        for window in &windows {
            let allowed = allowed(graph, operators, window, bucket, &group);
            initial = graph.and(initial, allowed);
        }
        // Operators are numbered 64 to a bucket, and any operator fills the gaps.
        let filler = *group.iter().find_map(|bucket| bucket.first())?;
        let numbered = group.iter().flat_map(|bucket| (0..64).map(|bit| bucket.get(bit).copied().unwrap_or(filler)));
        let numbered: Vec<&Operator> = numbered.collect();
        let effects: Vec<_> =
            numbered.iter().map(|operator| effects(operators, operator, words)).collect::<Option<_>>()?;
        let register = graph.register(Range::FULL);
        let (less, done) = (graph.offset(register, -1), graph.is(register, 0));
        let next = graph.and(register, less);
        let bit = graph.lowest_bit(register);
        let operator = graph.linear(&[(bucket, 64), (bit, 1)], 0);
        let writes = (0..words).map(|word| Write::to(word, new_word(graph, operator, word, &effects))).collect();
        let cost = graph.look_up(operator, numbered.iter().map(|operator| operator.cost as i64).collect());
        let emit = Statement::Emit(Emit::new(writes, cost));
        Some(Statement::Loop(vec![Carried { register, initial, next }], vec![Statement::Exit(done), emit]))
    };
    (0..buckets.iter().map(Vec::len).max()?).step_by(64).map(visit).collect()
}

/// The operators for each code of a small slot that all of them pin, if that makes for fewer loops. Otherwise one
/// bucket of all.
fn buckets(operators: &Operators) -> (Option<usize>, Vec<Vec<&Operator>>) {
    let key =
        operators.keys().find(|&slot| operators.slots[slot].width <= KEY_BITS).filter(|_| operators.list.len() > 64);
    let bucket = |code| {
        operators.list.iter().filter(|operator| key.is_none_or(|key| operator.pinned(key) == Some(code))).collect()
    };
    (key, (0..1 << key.map_or(0, |key| operators.slots[key].width)).map(bucket).collect())
}

pub(super) fn effects(operators: &Operators, operator: &Operator, words: usize) -> Option<Vec<WordUpdate>> {
    let mut effects = vec![WordUpdate::default(); words];
    for (&slot, source) in &operator.writes {
        let target = &operators.slots[slot];
        let (cleared, flipped) = match source {
            NewCode::Constant(code) => operator.pinned(slot).map_or((-1, *code as i64), |old| (0, (old ^ code) as i64)),
            NewCode::Table(from, _) if *from == slot && target.width == 1 => (0, 1),
            NewCode::Table(..) => return None,
            NewCode::Copy(from) => {
                WordUpdate::copy(&mut effects, &operators.slots[*from], target);
                (-1, 0)
            }
        };
        for piece in target.pieces() {
            effects[piece.word].cleared |= piece.place(cleared);
            effects[piece.word].flipped |= piece.place(flipped);
        }
    }
    effects.iter().all(|effect| effect.copied.len() <= COPIES).then_some(effects)
}

/// The tested slots, in runs that are each narrow enough to index a table.
fn windows(operators: &Operators) -> Vec<Vec<usize>> {
    let tested: BTreeSet<usize> = operators.list.iter().flat_map(|operator| operator.tests.keys().copied()).collect();
    let mut windows: Vec<Vec<usize>> = vec![];
    for slot in tested {
        let end = operators.slots[slot].offset + operators.slots[slot].width;
        match windows.last_mut() {
            Some(window) if end - operators.slots[window[0]].offset <= WINDOW_BITS => window.push(slot),
            _ => windows.push(vec![slot]),
        }
    }
    windows
}

/// The mask of the operators in one bucket of `group` that the state's bits in one window allow.
fn allowed(graph: &mut Graph, operators: &Operators, window: &[usize], bucket: Node, group: &[&[&Operator]]) -> Node {
    let (first, last) = (operators.slots[window[0]], operators.slots[window[window.len() - 1]]);
    let bits = Variable::of_bits(first.offset, last.offset + last.width - first.offset);
    let mut masks = vec![];
    for members in group {
        let start = masks.len();
        masks.resize(start + (1 << bits.width), Range::of_bits(members.len()).bits());
        for &slot in window {
            let variable = operators.slots[slot];
            let mut refused = vec![0i64; 1 << variable.width];
            for (number, operator) in members.iter().enumerate() {
                let Some(allowed) = operator.tests.get(&slot) else { continue };
                refused.iter_mut().zip(&**allowed).for_each(|(mask, &allowed)| *mask |= i64::from(!allowed) << number);
            }
            for (index, mask) in masks[start..].iter_mut().enumerate() {
                *mask &= !refused[index >> (variable.offset - first.offset) & (refused.len() - 1)];
            }
        }
    }
    let index = read(graph, &bits);
    let index = graph.linear(&[(bucket, 1 << bits.width), (index, 1)], 0);
    graph.look_up(index, masks.into())
}

pub(super) fn read(graph: &mut Graph, bits: &Variable) -> Node {
    let pieces = bits.pieces().map(|piece| {
        let (word, shift) = (graph.intern(Op::Word(piece.word), &[]), graph.constant(piece.shift.into()));
        (graph.bit_field(word, shift, piece.width as usize), 1 << piece.skipped)
    });
    let pieces: Vec<_> = pieces.collect();
    graph.linear(&pieces, 0)
}

fn new_word(graph: &mut Graph, operator: Node, word: usize, effects: &[Vec<WordUpdate>]) -> Node {
    let column = |graph: &mut Graph, entry: &dyn Fn(&WordUpdate) -> i64| {
        graph.look_up(operator, effects.iter().map(|effects| entry(&effects[word])).collect())
    };
    let (kept, flipped) = (column(graph, &|effect| !effect.cleared), column(graph, &|effect| effect.flipped));
    let old = graph.intern(Op::Word(word), &[]);
    let kept = graph.and(old, kept);
    let mut new = graph.xor(kept, flipped);
    for source in 0..effects[0].len() {
        let runs = |effect: &WordUpdate| {
            effect.copied.range((source, 0)..(source + 1, 0)).map(|(key, &bits)| (key.1, bits)).collect::<Vec<_>>()
        };
        for run in 0..effects.iter().map(|effects| runs(&effects[word]).len()).max().unwrap_or(0) {
            let distance = column(graph, &|effect| runs(effect).get(run).map_or(0, |run| run.0.into()));
            let mask = column(graph, &|effect| runs(effect).get(run).map_or(0, |run| run.1));
            let old = graph.intern(Op::Word(source), &[]);
            let bits = graph.and(old, mask);
            let moved = graph.binary(Binary::RotateLeft, bits, distance);
            new = graph.or(new, moved);
        }
    }
    new
}

/// A scope for each operator, not yet lowered, in a layout that has a variable for each slot.
pub(super) fn unrolled(graph: &mut Graph, operators: &Operators) -> Vec<Statement> {
    let variable = |graph: &mut Graph, slot: usize| graph.variable(slot, operators.slots[slot].range());
    let scope = |operator: &Operator| {
        let mut condition = Node::TRUE;
        for (&slot, allowed) in &operator.tests {
            let slot = variable(graph, slot);
            let test = graph.look_up(slot, allowed.iter().map(|&allowed| allowed.into()).collect());
            condition = graph.and(condition, test);
        }
        let write = |(&slot, source): (&usize, &NewCode)| match source {
            NewCode::Constant(code) => Write::to(slot, graph.constant(*code as i64)),
            NewCode::Copy(from) => Write::to(slot, variable(graph, *from)),
            NewCode::Table(from, codes) => {
                let from = variable(graph, *from);
                Write::to(slot, graph.look_up(from, bytemuck::cast_slice(codes).into()))
            }
        };
        let writes = operator.writes.iter().map(write).collect();
        let emit = Emit::new(writes, graph.constant(operator.cost as i64));
        Statement::Scope(vec![Statement::Guard(condition), Statement::Emit(emit)])
    };
    operators.list.iter().map(scope).collect()
}
