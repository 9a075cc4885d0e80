//! `require column == key` over a long collection: an index leads straight to the items that can pass.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Specialiser;
use super::symbol::Symbol;
use crate::compile::ir::{Binary, Carried, Column, Graph, Ints, Node, Op, Range, Rewriter, Statement};
use crate::value::Items;

/// A comparison of a function of the loop's counter with the key, and that function.
type Test = (Node, Node);

impl Specialiser<'_> {
    /// A loop over only those values of `counter` for which `body` can do anything, which counts in `spare`.
    pub(super) fn indexed(&mut self, body: &[Statement], counter: Node, spare: Node) -> Option<Statement> {
        // The counter's last value is the end, where no item is.
        let all = self.graph.range(counter);
        let items = Range::new(all.low, all.high - 1);
        if items.len() > 1 << 28 {
            return None;
        }
        let mut keys: Vec<(Node, Vec<Test>)> = self.tests(body, counter).into_iter().collect();
        keys.sort_by_key(|(key, _)| std::cmp::Reverse(self.graph.range(*key).len()));
        let (key, tests) = keys.into_iter().find_map(|(key, tests)| {
            let mut ways = tests.chunks(1).chain([&tests[..]]);
            Some((key, ways.find(|tests| does_nothing_without(self.graph, body, tests))?.to_vec()))
        })?;
        let mut columns: Vec<Arc<Column>> =
            tests.iter().map(|test| self.values_of(test.1, counter, items)).collect::<Option<_>>()?;

        let mut range = columns.iter().fold(Range::EMPTY, |range, column| range.hull(column.range()));
        let (mut found, mut bucket) = (self.graph.within(key, range), self.graph.offset(key, range.low.wrapping_neg()));
        if range.len() > 16 * items.len() + (1 << 16) {
            let distinct = self.distinct(&Column::of_values(columns.iter().flat_map(|column| column.iter())));
            let numbered = |column: &Arc<Column>| {
                Column::of_ints(column.iter().filter_map(|key| Some(distinct.position(&key)? as i64)).collect())
            };
            columns = columns.iter().map(numbered).collect();
            (found, bucket) = self.position(&Symbol::Word(key), &distinct).ok()?;
            range = Range::starting(0, distinct.len());
        }
        self.budget.reserve(16 * items.len() as usize * columns.len()).ok()?;
        let (starts, order) = grouped(&columns, range);
        let (starts, next_bucket) = (Column::of_items(Items::Narrow(starts)), self.graph.offset(bucket, 1));
        let (initial, end) = (self.graph.load(&starts, bucket), self.graph.load(&starts, next_bucket));
        let end = self.graph.select(found, end, Node::ZERO);

        let order = Column::of_items(Items::Narrow(order));
        let mut rewriter = Rewriter::default();
        if let [(test, _)] = tests[..] {
            rewriter.replace(test, Node::TRUE);
        }
        // The columns that the body reads are copied in the index's order, so that one key's items lie together.
        let mut rule = |graph: &mut Graph, node| match graph.op(node) {
            Op::Load { table, first }
                if graph.operand(node) == counter
                    && first == items.low
                    && graph.table(table).len() as u64 >= items.len() =>
            {
                Some(graph.load(&gathered(graph.table(table), &order), spare))
            }
            _ if node == counter => {
                let position = graph.load(&order, spare);
                Some(graph.offset(position, items.low))
            }
            _ => None,
        };
        let more = self.graph.less(spare, end);
        let mut indexed = vec![Statement::Exit(self.graph.not(more))];
        indexed.extend(
            body.iter().map(|statement| statement.map(&mut |node| rewriter.rewrite_with(self.graph, node, &mut rule))),
        );
        self.has_index = true;
        Some(Statement::Loop(vec![Carried { register: spare, initial, next: self.graph.offset(spare, 1) }], indexed))
    }

    /// The comparisons in `body` of something that the counter alone decides with something that it does not change.
    fn tests(&self, body: &[Statement], counter: Node) -> BTreeMap<Node, Vec<Test>> {
        let (graph, mut keys) = (&*self.graph, BTreeMap::<Node, Vec<Test>>::new());
        let comparisons = graph
            .reachable(Statement::roots_of(body))
            .into_iter()
            .filter(|&node| graph.op(node) == Op::Binary(Binary::Equal));
        for test in comparisons {
            let &[a, b] = graph.operands(test) else { unreachable!() };
            for (column, key) in [(a, b), (b, a)] {
                if graph.newest_register(key) < graph.newest_register(counter) && graph.leaves(column) == [counter] {
                    keys.entry(key).or_default().push((test, column));
                }
            }
        }
        keys
    }

    fn values_of(&self, node: Node, counter: Node, items: Range) -> Option<Arc<Column>> {
        if let Op::Load { table, first } = self.graph.op(node)
            && (self.graph.operand(node), Range::starting(first, self.graph.table(table).len())) == (counter, items)
        {
            return Some(self.graph.table(table).clone());
        }
        let counts: Vec<i64> = items.iter().collect();
        self.graph.evaluate(node, &[(counter, &counts)], counts.len()).map(Column::of_ints)
    }
}

fn does_nothing_without(graph: &mut Graph, body: &[Statement], tests: &[Test]) -> bool {
    fn is_idle(graph: &mut Graph, rewriter: &mut Rewriter, statements: &[Statement]) -> bool {
        for statement in statements {
            match statement {
                Statement::Guard(condition) if rewriter.rewrite(graph, *condition) == Node::FALSE => return true,
                Statement::Fail(condition) if rewriter.rewrite(graph, *condition) != Node::FALSE => return false,
                Statement::Scope(body) | Statement::Loop(_, body) if !is_idle(graph, rewriter, body) => return false,
                Statement::Emit(_) => return false,
                _ => {}
            }
        }
        true
    }
    let mut rewriter = Rewriter::default();
    tests.iter().for_each(|test| rewriter.replace(test.0, Node::FALSE));
    is_idle(graph, &mut rewriter, body)
}

/// Sorts the items by key, by counting. Gives where each key's items start, and the items, once for each of their keys.
fn grouped(columns: &[Arc<Column>], keys: Range) -> (Vec<i32>, Vec<i32>) {
    let each = |visit: &mut dyn FnMut(&[(usize, i32)])| {
        let mut entries = Vec::with_capacity(1024);
        for first in (0..columns[0].len()).step_by(512) {
            let items = first..columns[0].len().min(first + 512);
            entries.clear();
            match (columns, columns[0].ints()) {
                ([_], Ints::Narrow(all)) => {
                    entries.extend(items.map(|item| ((i64::from(all[item]) - keys.low) as usize, item as i32)))
                }
                _ => items.for_each(|item| {
                    let before = entries.len();
                    for entry in columns.iter().map(|column| ((column.int(item) - keys.low) as usize, item as i32)) {
                        entries.extend((!entries[before..].contains(&entry)).then_some(entry));
                    }
                }),
            }
            visit(&entries);
        }
    };
    // Counted two places up, so that placing the items leaves each key's start in its own place.
    let mut starts = vec![0; keys.len() as usize + 2];
    each(&mut |entries| entries.iter().for_each(|&(key, _)| starts[key + 2] += 1));
    (1..starts.len()).for_each(|key| starts[key] += starts[key - 1]);
    let mut order = vec![0; starts[starts.len() - 1] as usize];
    each(&mut |entries| {
        for &(key, item) in entries {
            order[starts[key + 1] as usize] = item;
            starts[key + 1] += 1;
        }
    });
    (starts, order)
}

fn gathered(column: &Column, order: &Column) -> Arc<Column> {
    fn gather<T: Copy>(all: &[T], order: &[i32]) -> Vec<T> {
        order.iter().map(|&item| all[item as usize]).collect()
    }
    let Ints::Narrow(order) = order.ints() else { unreachable!("the order is stored narrow") };
    Column::of_items(match column.ints() {
        Ints::Bytes(all) => Items::Bytes(gather(all, order)),
        Ints::Narrow(all) => Items::Narrow(gather(all, order)),
        Ints::Wide(all) => Items::Wide(gather(all, order)),
    })
}
