//! `require column == key` over a long collection: an index leads straight to the items that can pass.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::Specialiser;
use crate::compile::ir::{Binary, Carried, Column, Graph, Ints, Node, Op, Range, Rewriter, SMALL, Statement};
use crate::limits::Budget;
use crate::problem::{Kind, Problem};
use crate::value::Items;

/// A comparison of a function of the loop's counter with the key, and that function.
type Test = (Node, Node);

/// This many items are worth gathering on all threads.
const WORTH_THREADS: usize = 1 << 18;

/// A collection's items by key.
pub(crate) struct Index {
    /// The keys, if they lie too far apart for each integer of their range to have a bucket.
    keys: Option<Arc<Column>>,
    range: Range,
    /// Where each bucket starts in the order.
    starts: Arc<Column>,
    order: Arc<Column>,
}

impl Index {
    fn new(columns: &[Arc<Column>]) -> Self {
        let range = columns.iter().fold(Range::EMPTY, |range, column| range.hull(column.range()));
        if range.len() <= 16 * columns[0].len() as u64 + SMALL {
            let (starts, order) = grouped(columns, range);
            let [starts, order] = [starts, order].map(|ints| Column::of_items(Items::Narrow(ints)));
            return Self { keys: None, range, starts, order };
        }
        let keys = Column::of_values(columns.iter().flat_map(|column| column.iter())).distinct();
        let numbered =
            |column: &Arc<Column>| Column::of_ints(column.iter().filter_map(|key| Some(keys.position(&key)? as i64)));
        let buckets = Self::new(&columns.iter().map(numbered).collect::<Vec<_>>());
        Self { keys: Some(keys), ..buckets }
    }
}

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
        let columns: Vec<Arc<Column>> =
            tests.iter().map(|test| self.values_of(test.1, counter, items)).collect::<Option<_>>()?;

        if self.budget.reserve(16 * items.len() as usize * columns.len()).is_err() {
            let warning = "there is too little memory to index a move's choices, so the search will be far slower";
            self.budget.warn(Problem::new(Kind::Warning, warning).help("allow more with `--memory`"));
            return None;
        }
        let index = self.cache.indexes.of(&columns, || Arc::new(Index::new(&columns)));
        let Index { keys, range, starts, order } = &*index;
        let (found, bucket) = match keys {
            Some(keys) => self.position(&self.word(key), keys).ok()?,
            None => (self.graph.within(key, *range), self.graph.offset(key, range.low.wrapping_neg())),
        };
        let (found, next_bucket) = (self.known(found), self.graph.offset(bucket, 1));
        let (initial, end) = (self.graph.load(starts, bucket), self.graph.load(starts, next_bucket));
        let end = self.graph.select(found, end, Node::ZERO);

        let mut rewriter = Rewriter::replacing((tests.len() == 1).then(|| (tests[0].0, Node::TRUE)));
        // The columns that the body reads are copied in the index's order, so that one key's items lie together.
        let mut rule = |graph: &mut Graph, node| match graph.op(node) {
            Op::Load { table, first }
                if graph.operand(node) == counter
                    && first == items.low
                    && graph.table(table).len() as u64 >= items.len() =>
            {
                let table = graph.table(table).clone();
                let gather = || gathered(&table, order, self.budget);
                Some(graph.load(&self.cache.gathered.of(&[order.clone(), table.clone()], gather), spare))
            }
            _ if node == counter => {
                let position = graph.load(order, spare);
                Some(graph.offset(position, items.low))
            }
            _ => None,
        };
        let more = self.graph.less(spare, end);
        let mut indexed = vec![Statement::Exit(self.graph.not(more))];
        let mut rewrite = |node| rewriter.rewrite_with(self.graph, node, &mut rule);
        indexed.extend(body.iter().map(|statement| statement.map(&mut rewrite)));
        self.found.has_index = true;
        Some(Statement::Loop(vec![Carried { register: spare, initial, next: self.graph.offset(spare, 1) }], indexed))
    }

    /// The comparisons in `body` of something that the counter alone decides with something that it does not change.
    fn tests(&self, body: &[Statement], counter: Node) -> BTreeMap<Node, Vec<Test>> {
        let (graph, mut keys) = (&*self.graph, BTreeMap::<Node, Vec<Test>>::new());
        for test in graph.reachable(Statement::roots_of(body)) {
            let (Op::Binary(Binary::Equal), &[a, b]) = (graph.op(test), graph.operands(test)) else { continue };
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
    is_idle(graph, &mut Rewriter::replacing(tests.iter().map(|test| (test.0, Node::FALSE))), body)
}

/// Sorts the items by key, by counting. Gives where each key's items start, and the items, once for each of their keys.
fn grouped(columns: &[Arc<Column>], keys: Range) -> (Vec<i32>, Vec<i32>) {
    // Counted two places up, so that placing the items leaves each key's start in its own place.
    let mut starts = vec![0; keys.len() as usize + 2];
    each_entry(columns, keys.low, |key, _| starts[key + 2] += 1);
    (1..starts.len()).for_each(|key| starts[key] += starts[key - 1]);
    let mut order = vec![0; starts[starts.len() - 1] as usize];
    each_entry(columns, keys.low, |key, item| {
        order[starts[key + 1] as usize] = item as i32;
        starts[key + 1] += 1;
    });
    (starts, order)
}

/// Visits each item with each of its different keys, counted from `least`.
fn each_entry(columns: &[Arc<Column>], least: i64, mut visit: impl FnMut(usize, usize)) {
    if let ([_], Ints::Narrow(keys)) = (columns, columns[0].ints()) {
        return keys.iter().enumerate().for_each(|(item, &key)| visit((i64::from(key) - least) as usize, item));
    }
    for item in 0..columns[0].len() {
        for (at, key) in columns.iter().map(|column| column.int(item)).enumerate() {
            if columns[..at].iter().all(|earlier| earlier.int(item) != key) {
                visit((key - least) as usize, item);
            }
        }
    }
}

fn gathered(column: &Column, order: &Column, budget: &Budget) -> Arc<Column> {
    fn gather<T: Copy + Send + Sync>(all: &[T], order: &[i32], budget: &Budget) -> Vec<T> {
        let item = |&item: &i32| all[item as usize];
        if order.len() < WORTH_THREADS || budget.threads() == 1 {
            order.iter().map(item).collect()
        } else {
            order.par_iter().map(item).collect()
        }
    }
    let Ints::Narrow(order) = order.ints() else { unreachable!("the order is stored narrow") };
    Column::of_items(match column.ints() {
        Ints::Bytes(all) => Items::Bytes(gather(all, order, budget)),
        Ints::Narrow(all) => Items::Narrow(gather(all, order, budget)),
        Ints::Wide(all) => Items::Wide(gather(all, order, budget)),
    })
}
