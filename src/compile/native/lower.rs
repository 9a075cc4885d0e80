//! From variables to the words that hold them, and from sheets to flat tables.

use rustc_hash::FxHashMap;

use super::pack::pack;
use crate::compile::encoding::Layout;
use crate::compile::ir::{Binary, Column, Emit, Graph, Node, Op, Range, Rewriter, Statement, Write};

/// A sheet up to this many cells is copied with a margin of zeros, which saves testing its bounds.
const MOST_PADDED: u64 = 1 << 24;

/// The margin that serves all the look-ups of a sheet, unless one reaches farther.
const MARGIN: i64 = 8;

/// The same statements, with each `Emit` writing whole words: a write's `first` is then a word's number.
pub fn lower(graph: &mut Graph, layout: &Layout, statements: &[Statement]) -> Vec<Statement> {
    let packed = Statement::replace(statements, &mut |statement| {
        let Statement::Emit(emit) = statement else { return Some(statement.clone()) };
        let words = pack(graph, layout, &emit.writes).into_iter().enumerate();
        Some(Statement::Emit(Emit::new(words.map(|(word, node)| Write::to(word, node)).collect(), emit.cost)))
    });
    lower_nodes(graph, layout, &nested(packed))
}

/// Puts neighbouring rows that begin with the same guard in one scope, which tests it once.
fn nested(statements: Vec<Statement>) -> Vec<Statement> {
    let first_guard = |statement: &Statement| match statement {
        Statement::Scope(body) if let Some(Statement::Guard(condition)) = body.first() => Some(*condition),
        _ => None,
    };
    let nest = |rows: &[Statement]| match (rows, first_guard(&rows[0])) {
        ([Statement::Scope(body)], _) => Statement::Scope(nested(body.clone())),
        ([Statement::Loop(carried, body)], _) => Statement::Loop(carried.clone(), nested(body.clone())),
        ([_, _, ..], Some(shared)) => {
            let rest = |row: &Statement| {
                if let Statement::Scope(body) = row { Statement::Scope(body[1..].to_vec()) } else { row.clone() }
            };
            Statement::Scope(
                [Statement::Guard(shared)].into_iter().chain(nested(rows.iter().map(rest).collect())).collect(),
            )
        }
        _ => rows[0].clone(),
    };
    statements.chunk_by(|a, b| first_guard(a).is_some() && first_guard(a) == first_guard(b)).map(nest).collect()
}

/// Lowers only the expressions, and leaves what each `Emit` writes as it is.
pub fn lower_nodes(graph: &mut Graph, layout: &Layout, statements: &[Statement]) -> Vec<Statement> {
    let (mut rewriter, mut padded) = (Rewriter::default(), Padded::default());
    let mut rule = |graph: &mut Graph, node| match graph.op(node) {
        Op::Within(_) => test_in_place(graph, layout, node),
        Op::Pick => pick_by_shifting(graph, layout, node),
        Op::Find(value) => {
            let places = graph.operands(node).to_vec().into_iter().zip(0..);
            let terms: Vec<_> = places.map(|(item, place)| (graph.is(item, value), place)).collect();
            Some(graph.linear(&terms, 0))
        }
        Op::Cell(sheet) => Some(flatten(graph, &mut padded, sheet, node)),
        _ => None,
    };
    statements
        .iter()
        .map(|statement| statement.map(&mut |node| rewriter.rewrite_with(graph, node, &mut rule)))
        .collect()
}

/// Copies of sheets, by the rows and columns that they cover.
type Padded = FxHashMap<(usize, Range, Range), std::sync::Arc<Column>>;

/// The word that holds all of a variable, and how far up it lies.
fn home(graph: &Graph, layout: &Layout, node: Node) -> Option<(usize, usize, usize)> {
    let Op::Variable(number, _) = graph.op(node) else { return None };
    let variable = &layout.variables[number];
    (!variable.straddles()).then_some((variable.offset / 64, variable.offset % 64, variable.width))
}

/// Tests a variable's bits where they lie, so that neighbouring tests merge.
fn test_in_place(graph: &mut Graph, layout: &Layout, node: Node) -> Option<Node> {
    let (variable, mask, value) = graph.as_bit_test(node)?;
    let (word, shift, _) = home(graph, layout, variable)?;
    let word = graph.intern(Op::Word(word), &[]);
    Some(graph.bit_test(word, mask << shift, value << shift))
}

fn pick_by_shifting(graph: &mut Graph, layout: &Layout, node: Node) -> Option<Node> {
    let homes: Vec<_> =
        graph.operands(node)[1..].iter().map(|&item| home(graph, layout, item)).collect::<Option<_>>()?;
    let (word, _, width) = homes[0];
    if homes.iter().any(|home| (home.0, home.2) != (word, width)) {
        return None;
    }
    let shift = graph.look_up(graph.operand(node), homes.iter().map(|home| home.1 as i64).collect());
    let word = graph.intern(Op::Word(word), &[]);
    let shifted = graph.binary(Binary::ShiftRight, word, shift);
    Some(graph.masked(shifted, Range::of_bits(width).bits(), 0))
}

fn flatten(graph: &mut Graph, padded: &mut Padded, number: usize, node: Node) -> Node {
    let sheet = graph.sheet(number).clone();
    let (row, column) = (graph.operand(node), graph.operands(node)[1]);
    let (rows, columns) = sheet.bounds();
    let reach = |bounds: Range, used: Range| {
        used.hull(Range::new(bounds.low.saturating_sub(MARGIN), bounds.high.saturating_add(MARGIN)))
    };
    let (all_rows, all_columns) = (reach(rows, graph.range(row)), reach(columns, graph.range(column)));
    let inside = rows.covers(graph.range(row)) && columns.covers(graph.range(column));
    let area = all_rows.len().saturating_mul(all_columns.len());
    let place = |graph: &mut Graph, rows: Range, columns: Range, width: i64| {
        graph.linear(&[(row, width), (column, 1)], rows.low.wrapping_mul(-width).wrapping_sub(columns.low))
    };
    let close = area <= (rows.len() * columns.len()).saturating_mul(2).max(1 << 16);
    if (!inside || sheet.is_bitmap()) && area <= MOST_PADDED && close {
        let table =
            padded.entry((number, all_rows, all_columns)).or_insert_with(|| sheet.padded(all_rows, all_columns));
        let place = place(graph, all_rows, all_columns, all_columns.len() as i64);
        return graph.load(table, place);
    }
    let (table, width) = sheet.storage();
    let place = place(graph, rows, columns, width as i64);
    let value = if sheet.is_bitmap() {
        let word = graph.binary_with(Binary::ShiftRight, place, 6);
        let word = graph.load(&table, word);
        let bit = graph.binary(Binary::ShiftRight, word, place);
        graph.masked(bit, 1, 0)
    } else {
        graph.load(&table, place)
    };
    let (row_inside, column_inside) = (graph.within(row, rows), graph.within(column, columns));
    let inside = graph.and(row_inside, column_inside);
    graph.select(inside, value, Node::ZERO)
}
