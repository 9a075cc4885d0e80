//! Lining several symbolic values up node by node, as selecting, indexing and carrying a value round a loop all need.

use std::rc::Rc;
use std::sync::Arc;

use super::symbolic::{Bitset, Form, Sequence, Slots, Stores, Symbolic};
use super::{OrStop, Residual, Specialiser, unsupported};
use crate::compile::ir::{Column, Node, Range};
use crate::value::interchangeable;

/// Makes one node from a node of each symbolic value. The range holds every value that makes sense in that place.
pub(super) type Combine<'c, 'a> = dyn FnMut(&mut Specialiser<'a>, &[Node], Range) -> Node + 'c;

impl<'a> Specialiser<'a> {
    /// The value whose every node is `combine` of the nodes in that place of `inputs`, which have one type.
    pub(super) fn zip(&mut self, inputs: &[Symbolic], combine: &mut Combine<'_, 'a>) -> Residual {
        self.check_work()?;
        if inputs.iter().all(|input| *input == inputs[0]) {
            return Ok(inputs[0].clone());
        }
        let form = inputs[0].form();
        if form == Form::Scalar {
            let nodes: Vec<Node> = inputs.iter().map(|input| self.node(input)).collect();
            let node = combine(self, &nodes, Range::FULL);
            return Ok(self.word(node));
        }
        if let Some((column, positions)) = self.as_choices(inputs, form) {
            let position = combine(self, &positions, Range::starting(0, column.len()));
            return self.choose(position, &column);
        }
        match form {
            Form::Tuple => {
                let tuples: Vec<Vec<Symbolic>> = inputs.iter().map(|input| self.parts(input)).collect::<OrStop<_>>()?;
                Ok(Symbolic::tuple(self.zip_each(&tuples, combine)?))
            }
            Form::Array | Form::Grid => self.zip_sequences(inputs, combine),
            Form::Set => self.zip_sets(inputs, combine),
            Form::Scalar | Form::Map => unsupported("a map that depends on the state"),
        }
    }

    fn zip_nodes(&mut self, nodes: &[Node], range: Range, combine: &mut Combine<'_, 'a>) -> Node {
        if nodes.iter().all(|&node| node == nodes[0]) { nodes[0] } else { combine(self, nodes, range) }
    }

    /// Zips lists place by place. Past its end, a short list agrees with the longest.
    fn zip_each(&mut self, lists: &[Vec<Symbolic>], combine: &mut Combine<'_, 'a>) -> OrStop<Vec<Symbolic>> {
        let longest = lists.iter().max_by_key(|list| list.len()).expect("there are values to zip");
        let at = |place: usize| {
            lists.iter().map(|list| list.get(place).unwrap_or(&longest[place]).clone()).collect::<Vec<_>>()
        };
        (0..longest.len()).map(|place| self.zip(&at(place), combine)).collect()
    }

    /// One list of constants that all the symbolic values are chosen from, and their positions in it.
    fn as_choices(&mut self, inputs: &[Symbolic], form: Form) -> Option<(Arc<Column>, Vec<Node>)> {
        let chosen =
            inputs.iter().find_map(|input| if let Symbolic::Choice(_, column) = input { Some(column) } else { None });
        let Some(column) = chosen else {
            let values = Symbolic::constants(inputs).filter(|_| form != Form::Tuple)?;
            let positions = (0..inputs.len()).map(|at| self.graph.constant(at as i64));
            return Some((Column::of_values(values), positions.collect()));
        };
        let position = |input: &Symbolic| match input {
            Symbolic::Choice(position, own) if Arc::ptr_eq(own, column) => Some(*position),
            Symbolic::Const(value) => {
                let position = column.position(value).filter(|&at| interchangeable(&column.get(at), value))?;
                Some(self.graph.constant(position as i64))
            }
            _ => None,
        };
        Some((column.clone(), inputs.iter().map(position).collect::<Option<_>>()?))
    }

    fn zip_sequences(&mut self, inputs: &[Symbolic], combine: &mut Combine<'_, 'a>) -> Residual {
        if let Some(bounds) = inputs.iter().map(|input| self.as_range(input)).collect::<Option<Vec<_>>>() {
            let (starts, ends): (Vec<Node>, Vec<Node>) = bounds.into_iter().unzip();
            let [start, end] = [starts, ends].map(|nodes| self.zip_nodes(&nodes, Range::FULL, combine));
            return Ok(Symbolic::Range(start, end));
        }
        let sequences: Vec<Rc<Sequence>> = inputs.iter().map(|input| self.sequence(input)).collect::<OrStop<_>>()?;
        let model = &sequences[0];
        if sequences.iter().any(|sequence| sequence.axes != model.axes) {
            return unsupported("a grid whose shape depends on the state");
        }
        let each = |part: fn(&Sequence) -> Node| sequences.iter().map(|sequence| part(sequence)).collect::<Vec<_>>();
        let most = sequences.iter().map(|sequence| sequence.capacity()).max().unwrap_or(0);
        let first = self.zip_nodes(&each(|sequence| sequence.first), Range::FULL, combine);
        let len = self.zip_nodes(&each(|sequence| sequence.len), Range::new(0, most as i64), combine);
        let (slots, stores) = self.zip_slots(&sequences, combine)?;
        Ok(Sequence { axes: model.axes.clone(), first, len, slots, stores }.into())
    }

    /// The slots and the stores of zipped sequences.
    fn zip_slots(&mut self, sequences: &[Rc<Sequence>], combine: &mut Combine<'_, 'a>) -> OrStop<(Slots, Stores)> {
        let model = &sequences[0];
        if let Slots::Packed { most, item, .. } = &model.slots {
            let word = |sequence: &Rc<Sequence>| match &sequence.slots {
                Slots::Packed { word, item: own, .. } if Arc::ptr_eq(own, item) => Some(*word),
                _ => None,
            };
            if let Some(words) = sequences.iter().map(word).collect::<Option<Vec<_>>>() {
                let word = self.zip_nodes(&words, Range::of_bits(most * item.bits()), combine);
                return Ok((Slots::Packed { word, most: *most, item: item.clone() }, vec![]));
            }
        }
        if sequences.iter().any(|sequence| sequence.slots != model.slots) {
            let lists: Vec<Vec<Symbolic>> =
                sequences.iter().map(|sequence| self.slots_of(sequence)).collect::<OrStop<_>>()?;
            return Ok((Slots::Each(self.zip_each(&lists, combine)?.into()), vec![]));
        }
        // Each sequence takes on the others' stores, of the values that it has there anyway.
        let mut stores = Stores::new();
        for &(position, _) in sequences.iter().flat_map(|sequence| &sequence.stores) {
            if stores.iter().all(|store| store.0 != position) {
                let items: Vec<Symbolic> =
                    sequences.iter().map(|sequence| self.read(sequence, position)).collect::<OrStop<_>>()?;
                stores.push((position, self.zip(&items, combine)?));
            }
        }
        Ok((model.slots.clone(), stores))
    }

    fn zip_sets(&mut self, inputs: &[Symbolic], combine: &mut Combine<'_, 'a>) -> Residual {
        let universe = self.universe(inputs, inputs)?;
        let sets: Vec<Bitset> = inputs.iter().map(|input| self.bitset(input, &universe)).collect::<OrStop<_>>()?;
        let word = |at: usize| {
            let words: Vec<Node> = sets.iter().map(|set| set.words[at]).collect();
            self.zip_nodes(&words, Range::of_bits(universe.len() - 64 * at), combine)
        };
        let words = (0..sets[0].words.len()).map(word).collect();
        let mut extras = vec![];
        for (owner, set) in sets.iter().enumerate() {
            for (present, item) in &set.extras {
                let only_here: Vec<Node> =
                    (0..sets.len()).map(|at| if at == owner { *present } else { Node::FALSE }).collect();
                extras.push((self.zip_nodes(&only_here, Range::BOOL, combine), item.clone()));
            }
        }
        Ok(self.set(Bitset { universe, words, extras }))
    }
}
