//! From variables to the words that hold them, and from constant grids to flat tables.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::fork::forked;
use crate::compile::encoding::Layout;
use crate::compile::ir::{Binary, Column, Graph, Node, Op, Range, Rewriter, Statement};

/// A constant grid up to this many cells is copied with a margin of zeros, which saves testing its bounds.
const MOST_PADDED: usize = 1 << 24;

/// Statements that are ready for machine code, with the layout whose variables they read.
pub(crate) struct Lowered<'a> {
    pub layout: &'a Layout,
    pub statements: Vec<Statement>,
}

/// Lowers statements so that each `Emit` writes whole words: a write's `first` is then a word's number.
pub(crate) fn lower<'a>(
    graph: &mut Graph,
    layout: &'a Layout,
    statements: &[Statement],
    fork: Option<bool>,
) -> Lowered<'a> {
    let packed = forked(graph, layout, statements, fork);
    lower_nodes(graph, layout, &nested(&packed))
}

/// Puts neighbouring scopes that begin with the same guard in one scope, which tests it once.
fn nested(statements: &[Statement]) -> Vec<Statement> {
    let first_guard = |statement: &Statement| match statement {
        Statement::Scope(body) if let Some(Statement::Guard(condition)) = body.first() => Some(*condition),
        _ => None,
    };
    let nest = |group: &[Statement]| match (group, first_guard(&group[0])) {
        ([Statement::Scope(body)], _) => Statement::Scope(nested(body)),
        ([Statement::Loop(carried, body)], _) => Statement::Loop(carried.clone(), nested(body)),
        ([_, _, ..], Some(shared)) => {
            let rest: Vec<_> = group.iter().map(|scope| Statement::Scope(scope.body()[1..].to_vec())).collect();
            Statement::Scope([Statement::Guard(shared)].into_iter().chain(nested(&rest)).collect())
        }
        _ => group[0].clone(),
    };
    statements.chunk_by(|a, b| first_guard(a).is_some() && first_guard(a) == first_guard(b)).map(nest).collect()
}

/// Lowers only the expressions, and leaves what each `Emit` writes as it is.
pub(crate) fn lower_nodes<'a>(graph: &mut Graph, layout: &'a Layout, statements: &[Statement]) -> Lowered<'a> {
    let (mut rewriter, padded) = (Rewriter::default(), padded_grids(graph, statements));
    let mut rule = |graph: &mut Graph, node| match graph.op(node) {
        Op::Within(_) => test_in_place(graph, layout, node),
        Op::Select => change_by_table(graph, node),
        Op::Binary(Binary::Or) => need_by_table(graph, node),
        Op::Pick => pick_by_shifting(graph, layout, node),
        Op::Find(value) => {
            let places = graph.operands(node).to_vec().into_iter().zip(0..);
            let terms: Vec<_> = places.map(|(item, place)| (graph.is(item, value), place)).collect();
            Some(graph.linear(&terms, 0))
        }
        Op::Cell(grid) => Some(flatten(graph, &padded, grid, node)),
        _ => None,
    };
    let lower = |statement: &Statement| statement.map(&mut |node| rewriter.rewrite_with(graph, node, &mut rule));
    Lowered { layout, statements: statements.iter().map(lower).collect() }
}

/// Copies of constant grids, each with the rows and columns that it covers.
type Padded = FxHashMap<usize, (Range, Range, Arc<Column>)>;

/// One copy of each constant grid that is worth it, with a margin for all the look-ups that stay near.
fn padded_grids(graph: &Graph, statements: &[Statement]) -> Padded {
    let mut reaches: FxHashMap<usize, (Range, Range)> = FxHashMap::default();
    for node in graph.reachable(Statement::roots_of(statements)) {
        let (Op::Cell(number), &[row, column]) = (graph.op(node), graph.operands(node)) else { continue };
        let grid = graph.grid(number);
        let (rows, columns) = reaches.get(&number).copied().unwrap_or(grid.bounds());
        let wider = (rows.hull(graph.range(row)), columns.hull(graph.range(column)));
        let most = (2 * grid.rows.len * grid.columns.len).clamp(1 << 16, MOST_PADDED);
        if (wider != grid.bounds() || grid.is_bitmap()) && wider.0.len().saturating_mul(wider.1.len()) <= most as u64 {
            reaches.insert(number, wider);
        }
    }
    let pad = |(number, (rows, columns))| (number, (rows, columns, graph.grid(number).padded(rows, columns)));
    reaches.into_iter().map(pad).collect()
}

/// The word that holds all of a variable, how far up in it the variable lies, and its width.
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

/// A change that depends on one pivot, and is made only for some of its values, is made always: by one table.
fn change_by_table(graph: &mut Graph, select: Node) -> Option<Node> {
    let [condition, changed, kept] = graph.operands(select).try_into().ok()?;
    let Op::Binary(op @ (Binary::And | Binary::Or | Binary::Xor)) = graph.op(changed) else { return None };
    let change = graph.operands(changed)[1 - graph.operands(changed).iter().position(|&part| part == kept)?];
    graph.shared_pivot(&[condition, change]).filter(|_| !graph.is_bool(kept))?;
    let nothing = graph.constant(if op == Binary::And { -1 } else { 0 });
    let change = graph.select(condition, change, nothing);
    Some(graph.binary(op, kept, change))
}

/// "Either this pivot is excused, or a word has the one bit that it names" is one test against a table of what is
/// needed.
fn need_by_table(graph: &mut Graph, either: Node) -> Option<Node> {
    let both_ways = |pair: &[Node]| Some([(*pair.first()?, *pair.get(1)?), (pair[1], pair[0])]);
    let needs = |(excused, has): (Node, Node)| {
        let (Op::Within(nonzero), pivot) = (graph.op(has), graph.pivot(excused)?) else { return None };
        let common = graph.operand(has);
        (graph.op(common) == Op::Binary(Binary::And) && nonzero == Range::new(1, graph.range(common).high))
            .then_some(())?;
        let (word, bit) =
            both_ways(graph.operands(common))?.into_iter().find(|pair| graph.pivot(pair.1) == Some(pivot))?;
        // No word has the sign bit, which so stands for a need that can't be met.
        let need = |(&excused, &bit): (&i64, &i64)| match (excused, bit.count_ones()) {
            (1, _) => Some(0),
            (0, 0) => Some(i64::MIN),
            (0, 1) => Some(bit),
            _ => None,
        };
        let needs: Option<Arc<[i64]>> = graph.values(excused).iter().zip(graph.values(bit).iter()).map(need).collect();
        Some((word, pivot, needs.filter(|_| graph.range(word).low >= 0 && graph.pivot(word) != Some(pivot))?))
    };
    let (word, pivot, needs) = both_ways(graph.operands(either))?.into_iter().find_map(needs)?;
    let (lacking, needs) = (graph.masked(word, -1, -1), graph.function_of(pivot, needs));
    Some(graph.misses(lacking, needs))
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
    Some(graph.bit_field(word, shift, width))
}

fn flatten(graph: &mut Graph, padded: &Padded, number: usize, node: Node) -> Node {
    let grid = graph.grid(number).clone();
    let (row, column) = (graph.operand(node), graph.operands(node)[1]);
    let (rows, columns) = grid.bounds();
    let place = |graph: &mut Graph, rows: Range, columns: Range, width: i64| {
        graph.linear(&[(row, width), (column, 1)], rows.low.wrapping_mul(-width).wrapping_sub(columns.low))
    };
    if let Some((rows, columns, table)) = padded.get(&number)
        && rows.covers(graph.range(row))
        && columns.covers(graph.range(column))
    {
        let place = place(graph, *rows, *columns, columns.len() as i64);
        return graph.load(table, place);
    }
    let (table, width) = grid.storage();
    let place = place(graph, rows, columns, width as i64);
    let value = if grid.is_bitmap() {
        let word = graph.binary_with(Binary::ShiftRight, place, 6);
        let word = graph.load(&table, word);
        graph.bit_field(word, place, 1)
    } else {
        graph.load(&table, place)
    };
    let (row_inside, column_inside) = (graph.within(row, rows), graph.within(column, columns));
    let inside = graph.and(row_inside, column_inside);
    graph.select(inside, value, Node::ZERO)
}
