//! A successor's words, from the state's words and what a move writes.

use std::collections::BTreeMap;

use crate::compile::backend::word_update::WordUpdate;
use crate::compile::encoding::{Layout, Piece};
use crate::compile::ir::{Binary, Emit, Graph, Node, Op, Statement, Write};

/// Makes an `Emit` write whole words. Any other statement stays as it is.
pub(super) fn packed(graph: &mut Graph, layout: &Layout, statement: &Statement) -> Statement {
    let Statement::Emit(emit) = statement else { return statement.clone() };
    let words = pack(graph, layout, &emit.writes).into_iter().enumerate();
    Statement::Emit(Emit::new(words.map(|(word, node)| Write::to(word, node)).collect(), emit.cost))
}

fn pack(graph: &mut Graph, layout: &Layout, writes: &[Write]) -> Vec<Node> {
    let mut changes = vec![WordUpdate::default(); layout.words()];
    for write in writes.iter().filter(|write| write.count == 1) {
        record(graph, layout, write.first, write.code, &mut changes);
    }
    let mut words: Vec<Node> = changes.iter().enumerate().map(|(word, change)| apply(graph, word, change)).collect();
    for write in writes.iter().filter(|write| write.count > 1) {
        scatter(graph, layout, write, &mut words);
    }
    words
}

fn record(graph: &mut Graph, layout: &Layout, number: usize, code: Node, changes: &mut [WordUpdate]) {
    let variable = &layout.variables[number];
    let is_own = |node| matches!(graph.op(node), Op::Variable(own, _) if own == number);
    let (masked, keep, flip) = graph.as_masked(code);
    let (base, step) = graph.without_offset(code);
    let (only_masked, only_stepped) = (is_own(masked), is_own(base) && !variable.straddles());
    if let Op::Variable(source, _) = graph.op(code) {
        WordUpdate::copy(changes, &layout.variables[source], variable);
    }
    for piece in variable.pieces() {
        let change = &mut changes[piece.word];
        if only_masked {
            change.cleared |= piece.place(!keep);
            change.flipped |= piece.place(flip);
        } else if only_stepped {
            change.added = change.added.wrapping_add(step << piece.shift);
        } else {
            change.cleared |= piece.mask();
            match graph.op(code) {
                Op::Const(value) => change.flipped |= piece.place(value),
                Op::Variable(..) => {}
                _ => change.inserted.push(place(graph, piece, code)),
            }
        }
    }
}

/// The bits of `code` that `piece` holds, where it holds them.
fn place(graph: &mut Graph, piece: Piece, code: Node) -> Node {
    let rest = graph.binary_with(Binary::ShiftRight, code, piece.skipped.into());
    graph.scale(rest, 1 << piece.shift)
}

fn apply(graph: &mut Graph, word: usize, change: &WordUpdate) -> Node {
    let old = graph.intern(Op::Word(word), &[]);
    let mut new = graph.masked(old, !change.cleared, change.flipped);
    for (&(source, distance), &mask) in &change.copied {
        let source = graph.intern(Op::Word(source), &[]);
        let bits = graph.masked(source, mask, 0);
        let moved = graph.binary_with(Binary::RotateLeft, bits, distance.into());
        new = graph.or(new, moved);
    }
    graph.total(change.inserted.iter().copied().chain([new]), change.added)
}

/// A store at an index that only the running code knows: tables say which bits to clear, and where the code goes.
fn scatter(graph: &mut Graph, layout: &Layout, write: &Write, words: &mut [Node]) {
    let mut by_word: BTreeMap<usize, Vec<(usize, Piece)>> = BTreeMap::new();
    for (index, target) in write.targets().enumerate() {
        layout.variables[target].pieces().for_each(|piece| by_word.entry(piece.word).or_default().push((index, piece)));
    }
    for (word, pieces) in by_word {
        // An index outside the array takes the last entry, which changes nothing.
        let (mut kept, mut factors, mut spilt) = (vec![-1; write.count + 1], vec![0; write.count + 1], Node::ZERO);
        for (index, piece) in pieces {
            kept[index] = !piece.mask();
            if piece.skipped == 0 {
                factors[index] = 1 << piece.shift;
            } else {
                let (chosen, bits) = (graph.is(write.index, index as i64), place(graph, piece, write.code));
                spilt = graph.select(chosen, bits, Node::ZERO);
            }
        }
        let (kept, factor) = (graph.look_up(write.index, kept.into()), graph.look_up(write.index, factors.into()));
        let (rest, placed) = (graph.and(words[word], kept), graph.binary(Binary::Multiply, write.code, factor));
        let both = graph.or(rest, placed);
        words[word] = graph.or(both, spilt);
    }
}
