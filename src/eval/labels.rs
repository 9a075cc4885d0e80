//! The labels of a solution's moves, and `path`. A route can have tens of millions, but few that differ.

use rustc_hash::FxHashMap;

use super::{Machine, Solution};
use crate::check::tree::{Expr, ExprKind};
use crate::check::visit::Visitor;
use crate::problem::Result;
use crate::value::{Items, Value, check_len};

#[derive(Clone, Debug, Default)]
pub struct Labels {
    texts: Vec<String>,
    /// For each move, an index into `texts`. Where no label reads the state there is a text for each of the
    /// solution's choices instead, and its own indices serve.
    order: Option<Vec<u32>>,
}

impl Labels {
    /// `solution` is the one that these were made for.
    pub fn iter<'a>(&'a self, solution: &'a Solution) -> impl ExactSizeIterator<Item = &'a str> {
        self.order(solution).iter().map(|&text| &*self.texts[text as usize])
    }

    pub fn get(&self, solution: &Solution, position: usize) -> &str {
        &self.texts[self.order(solution)[position] as usize]
    }

    fn order<'a>(&'a self, solution: &'a Solution) -> &'a [u32] {
        self.order.as_ref().unwrap_or(&solution.moves)
    }
}

impl Machine<'_> {
    pub fn labels(&mut self, solution: &Solution) -> Result<Labels> {
        if !self.labels_read_the_state() {
            let texts = solution.choices.iter().map(|it| self.label(&solution.start, it.move_index, &it.arguments));
            return Ok(Labels { texts: texts.collect::<Result<_>>()?, order: None });
        }
        let (mut texts, mut order, mut numbers) = (Vec::new(), Vec::new(), FxHashMap::default());
        let mut steps = solution.steps();
        self.sibling().replay(solution, |_, state, _| {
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
        let labels = self.sibling().labels(solution)?;
        let strings: Vec<_> = labels.texts.iter().map(|text| Value::string(text)).collect();
        check_len(solution.moves.len(), size_of::<Value>(), &self.budget)?;
        Ok(Value::array(labels.order(solution).iter().map(|&text| strings[text as usize].clone())))
    }

    /// `join(path, separator)`, without making `path`.
    pub(super) fn joined_path(&mut self, separator: &Expr) -> Result<Value> {
        let Some(solution) = self.solution else { return Ok(Value::string("")) };
        let labels = self.sibling().labels(solution)?;
        let separator = self.value(separator)?.text();
        let pieces: Vec<_> = labels.texts.iter().map(|text| format!("{text}{separator}")).collect();
        let pieces = labels.order(solution).iter().map(|&text| &*pieces[text as usize]);
        let length = pieces.clone().map(str::len).sum();
        check_len(length, 2, &self.budget)?;
        let mut joined = String::with_capacity(length);
        for piece in pieces {
            match *piece.as_bytes() {
                // The usual case, and several times quicker than a copy of unknown length.
                [letter] => joined.push(letter.into()),
                _ => joined.push_str(piece),
            }
        }
        Ok(Value::string(&joined[..length.saturating_sub(separator.len())]))
    }

    fn labels_read_the_state(&self) -> bool {
        let mut reads = false;
        let see = |expr: &Expr| reads |= matches!(expr.kind, ExprKind::Field(_));
        Visitor::new(self.program, see).exprs(self.program.moves.iter().map(|it| &it.label));
        reads
    }
}
