//! Lowers operators to look-ups, where one slot, such as a walker's cell, says which few of them can apply.
//!
//! The code tries the first operator of the slot's code, then the second, and so on. It reads each from tables, so its
//! size does not grow with the number of operators.

use super::dispatch::{effects, read};
use super::word_update::WordUpdate;
use crate::compile::ir::{Emit, Graph, Node, Op, Statement, Write};
use crate::compile::operators::{Operator, Operators};

/// The most operators that one code may allow.
const MOST_TRIES: usize = 24;

/// What an operator asks of one word, and does to it: the bits that it tests, their values, those it keeps, and those
/// it flips.
type Masks = [i64; 4];

/// A scope for each try. None unless every operator pins one slot, and only tests, sets and flips bits.
pub(super) fn keyed(graph: &mut Graph, words: usize, operators: &Operators) -> Option<Vec<Statement>> {
    let key = operators.keys().max_by_key(|&slot| operators.slots[slot].values)?;
    let mut by_code = vec![vec![]; 1 << operators.slots[key].width];
    for operator in &operators.list {
        by_code[operator.pinned(key)? as usize].push((masks(operators, operator, key, words)?, operator.cost));
    }
    let longest = by_code.iter().map(Vec::len).max().filter(|&tries| tries <= MOST_TRIES)?;
    let code = read(graph, &operators.slots[key]);
    let scope = |nth: usize| {
        let tried = || by_code.iter().map(|operators| operators.get(nth));
        let (mut wrong, mut writes) = (Node::ZERO, vec![]);
        for word in 0..words {
            // A missing operator asks for a bit that it does not test.
            let missing = [0, i64::from(word == 0), -1, 0];
            let [tested, wanted, kept, flipped] = std::array::from_fn(|part| {
                let masks = tried().map(|operator| operator.map_or(missing, |operator| operator.0[word])[part]);
                graph.look_up(code, masks.collect())
            });
            let old = graph.intern(Op::Word(word), &[]);
            let (found, kept) = (graph.and(old, tested), graph.and(old, kept));
            let differences = graph.xor(found, wanted);
            wrong = graph.or(wrong, differences);
            writes.push(Write::to(word, graph.xor(kept, flipped)));
        }
        let cost =
            graph.look_up(code, tried().map(|operator| operator.map_or(0, |operator| operator.1 as i64)).collect());
        Statement::Scope(vec![Statement::Guard(graph.is(wrong, 0)), Statement::Emit(Emit::new(writes, cost))])
    };
    Some((0..longest).map(scope).collect())
}

fn masks(operators: &Operators, operator: &Operator, key: usize, words: usize) -> Option<Vec<Masks>> {
    let (mut tested, mut wanted) = (vec![0; words], vec![0; words]);
    for &slot in operator.tests.keys() {
        if slot != key {
            operators.slots[slot].write(&mut tested, u64::MAX);
        }
        operators.slots[slot].write(&mut wanted, operator.pinned(slot)?);
    }
    let mut known = tested.clone();
    operators.slots[key].write(&mut known, u64::MAX);
    let masks = |(word, effect): (usize, &WordUpdate)| {
        let [tested, wanted, known] = [&tested, &wanted, &known].map(|bits| bits[word] as i64);
        // Bits whose old values are known can be flipped into place.
        let (kept, flipped) = (!effect.cleared | known, effect.flipped ^ wanted & effect.cleared);
        effect.copied.is_empty().then_some([tested, wanted & tested, kept, flipped])
    };
    effects(operators, operator, words)?.iter().enumerate().map(masks).collect()
}
