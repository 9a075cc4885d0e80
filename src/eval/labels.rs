//! The labels of a solution's moves, and `path`. A route can have tens of millions, but few that differ.

use rustc_hash::FxHashMap;

use super::{Indices, Machine, Solution};
use crate::check::tree::{Expr, ExprKind};
use crate::check::visit::Visitor;
use crate::problem::Result;
use crate::value::{Items, Value, check_len};

#[derive(Clone, Debug, Default)]
pub(crate) struct Labels {
    texts: Vec<String>,
    /// For each move, an index into `texts`. Where no label reads the state there is a text for each of the
    /// solution's choices instead, and its own indices serve.
    order: Option<Indices>,
}

impl Labels {
    /// The label of each move of `solution`, which must be the one that the labels were made for.
    pub(crate) fn iter<'a>(&'a self, solution: &'a Solution) -> impl ExactSizeIterator<Item = &'a str> {
        self.order(solution).iter().map(|text| &*self.texts[text])
    }

    pub(crate) fn get(&self, solution: &Solution, position: usize) -> &str {
        &self.texts[self.order(solution).get(position)]
    }

    fn order<'a>(&'a self, solution: &'a Solution) -> &'a Indices {
        self.order.as_ref().unwrap_or(&solution.moves)
    }
}

impl Machine<'_> {
    pub(crate) fn labels(&mut self, solution: &Solution) -> Result<Labels> {
        if !self.labels_read_the_state() {
            let texts = solution.choices.iter().map(|it| self.label(&solution.start, it.move_index, &it.arguments));
            return Ok(Labels { texts: texts.collect::<Result<_>>()?, order: None });
        }
        let (mut texts, mut order, mut numbers) = (Vec::new(), Indices::default(), FxHashMap::default());
        let mut steps = solution.steps();
        self.fork().replay(solution, |_, state, _| {
            if let Some(next) = steps.next() {
                let text = self.label(state, next.move_index, &next.arguments)?;
                order.push(*numbers.entry(text).or_insert_with_key(|text: &String| {
                    texts.push(text.clone());
                    texts.len() as u32 - 1
                }));
            }
            Ok(())
        })?;
        Ok(Labels { texts, order: Some(order) })
    }

    pub(super) fn path(&mut self) -> Result<Value> {
        let Some(solution) = self.solution else { return Ok(Items::default().into()) };
        let labels = self.fork().labels(solution)?;
        let strings: Vec<_> = labels.texts.iter().map(|text| Value::string(text)).collect();
        check_len(solution.moves.len(), size_of::<Value>(), &self.budget)?;
        Ok(Value::array(labels.order(solution).iter().map(|text| strings[text].clone())))
    }

    /// Appends `join(path, separator)` to `text`, without making the array `path`.
    pub(super) fn join_path(&mut self, separator: &Expr, text: &mut String) -> Result<()> {
        let Some(solution) = self.solution else { return Ok(()) };
        let labels = self.fork().labels(solution)?;
        let separator = self.value(separator)?.text();
        let pieces: Vec<_> = labels.texts.iter().map(|text| format!("{text}{separator}")).collect();
        let (order, start) = (labels.order(solution), text.len());
        // A letter for each move is usual, and many times quicker than copies of unknown length.
        let letters = order.as_bytes().filter(|_| pieces.iter().all(|piece| piece.len() == 1));
        let length = letters.map_or_else(|| order.iter().map(|piece| pieces[piece].len()).sum(), <[u8]>::len);
        check_len(length, 1, &self.budget)?;
        text.reserve(length);
        match letters {
            Some(letters) => {
                let table: [u8; 256] = std::array::from_fn(|at| pieces.get(at).map_or(0, |piece| piece.as_bytes()[0]));
                for letters in letters.chunks(1 << 12) {
                    let letters: Vec<u8> = letters.iter().map(|&letter| table[usize::from(letter)]).collect();
                    text.push_str(str::from_utf8(&letters).expect("a text of one byte is ASCII"));
                }
            }
            None => order.iter().for_each(|piece| text.push_str(&pieces[piece])),
        }
        text.truncate(start + length.saturating_sub(separator.len()));
        Ok(())
    }

    fn labels_read_the_state(&self) -> bool {
        let mut reads = false;
        let see = |expr: &Expr| reads |= matches!(expr.kind, ExprKind::Field(_));
        Visitor::new(self.program, see).exprs(self.program.moves.iter().map(|it| &it.label));
        reads
    }
}
