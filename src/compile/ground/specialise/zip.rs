//! Lining several symbolic values up node by node, as selecting, indexing and carrying a value round a loop all need.

use std::rc::Rc;
use std::sync::Arc;

use super::symbol::{Bitset, Form, Sequence, Slots, Stores, Symbol};
use super::{Specialiser, Step, unsupported};
use crate::compile::ir::{Column, Node, Range};
use crate::value::interchangeable;

/// Makes one node from a node of each symbol. The range holds every value that makes sense in that place.
pub(super) type Combine<'c, 'a> = dyn FnMut(&mut Specialiser<'a>, &[Node], Range) -> Node + 'c;

impl<'a> Specialiser<'a> {
    /// The symbol whose every node is `combine` of the nodes in that place of `symbols`, which have one type.
    pub(super) fn zip(&mut self, symbols: &[Symbol], combine: &mut Combine<'_, 'a>) -> Step<Symbol> {
        self.check_work()?;
        if symbols.iter().all(|symbol| *symbol == symbols[0]) {
            return Ok(symbols[0].clone());
        }
        let form = symbols[0].form();
        if form == Form::Scalar {
            let nodes: Vec<Node> = symbols.iter().map(|symbol| self.node(symbol)).collect();
            let node = combine(self, &nodes, Range::FULL);
            return Ok(self.word(node));
        }
        if let Some((column, positions)) = self.as_choices(symbols, form) {
            let position = combine(self, &positions, Range::starting(0, column.len()));
            return self.choose(position, &column);
        }
        match form {
            Form::Tuple => {
                let tuples: Vec<Vec<Symbol>> = symbols.iter().map(|symbol| self.parts(symbol)).collect::<Step<_>>()?;
                Ok(Symbol::tuple(self.zip_each(&tuples, combine)?))
            }
            Form::Array | Form::Grid => self.zip_sequences(symbols, combine),
            Form::Set => self.zip_sets(symbols, combine),
            Form::Scalar | Form::Map => unsupported("a map that depends on the state"),
        }
    }

    fn zip_nodes(&mut self, nodes: &[Node], range: Range, combine: &mut Combine<'_, 'a>) -> Node {
        if nodes.iter().all(|&node| node == nodes[0]) { nodes[0] } else { combine(self, nodes, range) }
    }

    /// Zips lists place by place. Past its end, a short list agrees with the longest.
    fn zip_each(&mut self, lists: &[Vec<Symbol>], combine: &mut Combine<'_, 'a>) -> Step<Vec<Symbol>> {
        let longest = lists.iter().max_by_key(|list| list.len()).expect("there are symbols to zip");
        let at = |place: usize| {
            lists.iter().map(|list| list.get(place).unwrap_or(&longest[place]).clone()).collect::<Vec<_>>()
        };
        (0..longest.len()).map(|place| self.zip(&at(place), combine)).collect()
    }

    /// One list of constants that all the symbols are chosen from, and their positions in it.
    fn as_choices(&mut self, symbols: &[Symbol], form: Form) -> Option<(Arc<Column>, Vec<Node>)> {
        let chosen =
            symbols.iter().find_map(|symbol| if let Symbol::Choice(_, column) = symbol { Some(column) } else { None });
        let Some(column) = chosen else {
            let values = Symbol::constants(symbols).filter(|_| form != Form::Tuple)?;
            let positions = (0..symbols.len()).map(|at| self.graph.constant(at as i64));
            return Some((Column::of_values(values), positions.collect()));
        };
        let position = |symbol: &Symbol| match symbol {
            Symbol::Choice(position, own) if Arc::ptr_eq(own, column) => Some(*position),
            Symbol::Const(value) => {
                let position = column.position(value).filter(|&at| interchangeable(&column.get(at), value))?;
                Some(self.graph.constant(position as i64))
            }
            _ => None,
        };
        Some((column.clone(), symbols.iter().map(position).collect::<Option<_>>()?))
    }

    fn zip_sequences(&mut self, symbols: &[Symbol], combine: &mut Combine<'_, 'a>) -> Step<Symbol> {
        if let Some(bounds) = symbols.iter().map(|symbol| self.as_range(symbol)).collect::<Option<Vec<_>>>() {
            let (starts, ends): (Vec<Node>, Vec<Node>) = bounds.into_iter().unzip();
            let [start, end] = [starts, ends].map(|nodes| self.zip_nodes(&nodes, Range::FULL, combine));
            return Ok(Symbol::Range(start, end));
        }
        let sequences: Vec<Rc<Sequence>> = symbols.iter().map(|symbol| self.sequence(symbol)).collect::<Step<_>>()?;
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
    fn zip_slots(&mut self, sequences: &[Rc<Sequence>], combine: &mut Combine<'_, 'a>) -> Step<(Slots, Stores)> {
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
            let lists: Vec<Vec<Symbol>> =
                sequences.iter().map(|sequence| self.slots_of(sequence)).collect::<Step<_>>()?;
            return Ok((Slots::Each(self.zip_each(&lists, combine)?.into()), vec![]));
        }
        // Each sequence takes on the others' stores, of the values that it has there anyway.
        let mut stores = Stores::new();
        for &(position, _) in sequences.iter().flat_map(|sequence| &sequence.stores) {
            if stores.iter().all(|store| store.0 != position) {
                let items: Vec<Symbol> =
                    sequences.iter().map(|sequence| self.read(sequence, position)).collect::<Step<_>>()?;
                stores.push((position, self.zip(&items, combine)?));
            }
        }
        Ok((model.slots.clone(), stores))
    }

    fn zip_sets(&mut self, symbols: &[Symbol], combine: &mut Combine<'_, 'a>) -> Step<Symbol> {
        let universe = self.universe(symbols, symbols)?;
        let sets: Vec<Bitset> = symbols.iter().map(|symbol| self.bitset(symbol, &universe)).collect::<Step<_>>()?;
        let word = |at: usize| {
            let words: Vec<Node> = sets.iter().map(|set| set.words[at]).collect();
            self.zip_nodes(&words, Range::of_bits(universe.len() - 64 * at), combine)
        };
        let words = (0..sets[0].words.len()).map(word).collect();
        let mut strays = vec![];
        for (owner, set) in sets.iter().enumerate() {
            for (present, item) in &set.strays {
                let only_here: Vec<Node> =
                    (0..sets.len()).map(|at| if at == owner { *present } else { Node::FALSE }).collect();
                strays.push((self.zip_nodes(&only_here, Range::BOOL, combine), item.clone()));
            }
        }
        Ok(self.set(Bitset { universe, words, strays }))
    }
}
