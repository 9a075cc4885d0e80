//! A value as the specialiser sees it: constant where it can be, and nodes where it depends on the state.

use std::rc::Rc;
use std::sync::Arc;

use crate::compile::encoding::Codec;
use crate::compile::ir::{Column, Node};
use crate::value::{Axis, Items, Type, Value, interchangeable};

#[derive(Clone, Debug)]
pub(super) enum Symbolic {
    Const(Value),
    /// An integer, bool, char or variant. The node is no constant.
    Word(Node),
    Tuple(Rc<[Symbolic]>),
    /// The item at this position of a list of constants, which are not integers.
    Choice(Node, Arc<Column>),
    /// The integers from the first up to, but not including, the second.
    Range(Node, Node),
    Sequence(Rc<Sequence>),
    /// The array of those items whose condition holds.
    Filtered(Rc<[Guarded]>),
    Set(Rc<Bitset>),
}

/// An item, and the condition under which it is there.
pub(super) type Guarded = (Node, Symbolic);

/// Positions, each with the item that was stored there.
pub(super) type Stores = Vec<(Node, Symbolic)>;

/// An array, list or grid whose length has a small bound.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Sequence {
    /// The axes, if the sequence is a grid.
    pub axes: Option<Rc<[Axis]>>,
    /// An array's first index.
    pub first: Node,
    pub len: Node,
    /// Stores at positions that only the running code knows, which override the slots. The last one wins,
    /// and one outside the slots does nothing.
    pub stores: Stores,
    pub slots: Slots,
}

#[derive(Clone, Debug)]
pub(super) enum Slots {
    /// A value for each slot. Slots past the length hold anything.
    Each(Rc<[Symbolic]>),
    /// The codes of up to `most` items in one word, the first lowest, and zeros past the length.
    Packed { word: Node, most: usize, item: Arc<Codec> },
}

/// A set, as a bit for each member of a constant universe.
#[derive(Clone, Debug)]
pub(super) struct Bitset {
    pub universe: Arc<Column>,
    pub words: Vec<Node>,
    /// Members outside the universe, perhaps with repeats.
    pub extras: Vec<Guarded>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Scalar,
    Tuple,
    Array,
    Grid,
    Set,
    Map,
}

impl Form {
    pub(super) fn of(value: &Value) -> Self {
        match value {
            Value::Int(_) => Self::Scalar,
            Value::Pair(..) | Value::Tuple(_) => Self::Tuple,
            Value::Range(..) | Value::Array(_) => Self::Array,
            Value::Grid(_) => Self::Grid,
            Value::Set(_) => Self::Set,
            Value::Map(_) => Self::Map,
        }
    }
}

impl Symbolic {
    pub(super) const FALSE: Symbolic = Symbolic::Const(Value::Int(0));
    pub(super) const TRUE: Symbolic = Symbolic::Const(Value::Int(1));
    /// What a statement gives.
    pub(super) const NOTHING: Symbolic = Symbolic::FALSE;

    pub(super) fn tuple(parts: Vec<Symbolic>) -> Self {
        Self::constants(&parts).map_or_else(|| Self::Tuple(parts.into()), |parts| Self::Const(Value::tuple(parts)))
    }

    /// Some value of a type, to stand in a slot that is not yet in use.
    pub(super) fn blank(ty: &Type) -> Self {
        Self::Const(match ty {
            Type::Tuple(parts) => return Self::tuple(parts.iter().map(Self::blank).collect()),
            Type::Array(_) | Type::Bag(_) => Value::array([]),
            Type::Grid(_, dimensions) => Value::grid(vec![Axis::from_zero(0); *dimensions], Items::default()),
            Type::Set(_) => Value::set([]),
            Type::Map(..) => Value::map([]),
            _ => Value::Int(0),
        })
    }

    pub(super) fn constant(&self) -> Option<&Value> {
        if let Self::Const(value) = self { Some(value) } else { None }
    }

    pub(super) fn constants(values: &[Symbolic]) -> Option<Vec<Value>> {
        values.iter().map(|symbolic| symbolic.constant().cloned()).collect()
    }

    pub(super) fn form(&self) -> Form {
        match self {
            Self::Const(value) => Form::of(value),
            Self::Choice(_, column) => Form::of(&column.get(0)),
            Self::Word(_) => Form::Scalar,
            Self::Tuple(_) => Form::Tuple,
            Self::Sequence(sequence) if sequence.axes.is_some() => Form::Grid,
            Self::Range(..) | Self::Sequence(_) | Self::Filtered(_) => Form::Array,
            Self::Set(_) => Form::Set,
        }
    }

    /// The nodes that this value is made of.
    pub(super) fn nodes(&self) -> Vec<Node> {
        let mut nodes = vec![];
        self.push_nodes(&mut nodes);
        nodes
    }

    pub(super) fn push_nodes(&self, nodes: &mut Vec<Node>) {
        let guarded = |items: &[Guarded], nodes: &mut Vec<Node>| {
            for (node, item) in items {
                nodes.push(*node);
                item.push_nodes(nodes);
            }
        };
        match self {
            Self::Const(_) => {}
            Self::Word(node) | Self::Choice(node, _) => nodes.push(*node),
            Self::Tuple(parts) => parts.iter().for_each(|part| part.push_nodes(nodes)),
            Self::Range(start, end) => nodes.extend([start, end]),
            Self::Sequence(sequence) => {
                nodes.extend([sequence.first, sequence.len]);
                match &sequence.slots {
                    Slots::Each(items) => items.iter().for_each(|item| item.push_nodes(nodes)),
                    Slots::Packed { word, .. } => nodes.push(*word),
                }
                guarded(&sequence.stores, nodes);
            }
            Self::Filtered(items) => guarded(items, nodes),
            Self::Set(set) => {
                nodes.extend(&set.words);
                guarded(&set.extras, nodes);
            }
        }
    }
}

/// Whether two symbolic values are built alike, so that either can stand for the other. Equal values may be built
/// differently.
impl PartialEq for Symbolic {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Const(a), Self::Const(b)) => interchangeable(a, b),
            (Self::Word(a), Self::Word(b)) => a == b,
            (Self::Tuple(a), Self::Tuple(b)) => a == b,
            (Self::Choice(a, x), Self::Choice(b, y)) => a == b && Arc::ptr_eq(x, y),
            (Self::Range(a, x), Self::Range(b, y)) => (a, x) == (b, y),
            (Self::Sequence(a), Self::Sequence(b)) => Rc::ptr_eq(a, b) || a == b,
            (Self::Filtered(a), Self::Filtered(b)) => a == b,
            (Self::Set(a), Self::Set(b)) => {
                Arc::ptr_eq(&a.universe, &b.universe) && (&a.words, &a.extras) == (&b.words, &b.extras)
            }
            _ => false,
        }
    }
}

impl PartialEq for Slots {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Each(a), Self::Each(b)) => Rc::ptr_eq(a, b) || a == b,
            (Self::Packed { word: a, item: x, .. }, Self::Packed { word: b, item: y, .. }) => {
                a == b && Arc::ptr_eq(x, y)
            }
            _ => false,
        }
    }
}

impl Sequence {
    /// An array that starts at index 0.
    pub(super) fn list(len: Node, slots: Slots) -> Self {
        Self { axes: None, first: Node::ZERO, len, slots, stores: vec![] }
    }

    /// This sequence with other items, and no store outstanding.
    pub(super) fn with_items(&self, items: Vec<Symbolic>) -> Self {
        Self { axes: self.axes.clone(), first: self.first, ..Self::list(self.len, Slots::Each(items.into())) }
    }

    pub(super) fn capacity(&self) -> usize {
        match &self.slots {
            Slots::Each(items) => items.len(),
            Slots::Packed { most, .. } => *most,
        }
    }
}

impl From<Sequence> for Symbolic {
    fn from(sequence: Sequence) -> Self {
        Self::Sequence(Rc::new(sequence))
    }
}
