//! The encoding and the moves of a case.

use std::ops::Range;
use std::sync::Arc;

use super::Choice;
use crate::compile::encoding::Encoding;
use crate::compile::ir::{Graph, Statement};
use crate::compile::operators::{Operator, Operators, Wanted, slots_in, split};
use crate::compile::stack::with_room;
use crate::problem::Problem;
use crate::value::Value;

/// All of a table that does not depend on the goal. The same case, starts and switches always give the same model.
pub(crate) struct Model {
    pub encoding: Encoding,
    pub field_names: Vec<String>,
    pub move_names: Vec<String>,
    /// None if the moves run on the evaluator.
    pub moves: Option<Moves>,
    /// Why the moves run on the evaluator, if they were to be compiled.
    pub uncompiled: Option<Problem>,
    /// The least and the most that a move costs.
    pub costs: (u64, u64),
    /// For each array or set that has the same contents in every start: the field, and its sorted items or its size.
    pub contents: Vec<(usize, Value)>,
}

pub(crate) struct Moves {
    /// The nodes of the statements. A pass that builds more works on a copy.
    pub graph: Graph,
    pub statements: Vec<Statement>,
    pub choices: Vec<Choice>,
    pub has_index: bool,
    /// The arrays whose contents the statements take for granted.
    pub relied_on: Vec<usize>,
    /// The operators, if grounding needed them, and otherwise the most work that it found too little for that.
    pub operators: Result<Arc<Operators>, usize>,
}

/// Where a field lies in a state, and among the operators' slots.
pub(crate) struct Field<'a> {
    pub name: &'a str,
    pub bits: Range<usize>,
    pub slots: Range<usize>,
}

impl Model {
    pub(crate) fn words(&self) -> usize {
        self.encoding.layout.words()
    }

    pub(crate) fn has_equal_costs(&self) -> bool {
        self.costs.0 == self.costs.1
    }

    /// Whether packing a state keeps the order of its successors, which sorting a bag does not.
    pub(crate) fn keeps_order(&self) -> bool {
        !self.encoding.has_bags()
    }

    /// The operators, if `work` is enough to find them and all are wanted. They leave bags unsorted.
    pub(crate) fn operators(&self, work: usize, is_wanted: Wanted) -> Option<Arc<Operators>> {
        let Moves { graph, statements, operators, .. } = self.moves.as_ref()?;
        match operators {
            Ok(operators) => Some(operators.clone()),
            Err(too_little) if work <= *too_little || statements.iter().any(Statement::has_loop) => None,
            Err(_) => with_room(|| split(&mut graph.clone(), &self.encoding.layout, statements, work, is_wanted))
                .map(Arc::new),
        }
    }

    pub(crate) fn fields(&self, operators: &Operators) -> Vec<Field<'_>> {
        let places = (0..).map(|number| self.encoding.bits_of(number));
        let fields = self.field_names.iter().zip(places);
        fields.map(|(name, bits)| Field { name, slots: slots_in(&operators.slots, bits.clone()), bits }).collect()
    }

    /// The name of the move that an operator came from.
    pub(crate) fn move_of(&self, operator: &Operator) -> Option<&str> {
        Some(&self.move_names[self.moves.as_ref()?.choices[operator.choice?].move_index])
    }
}
