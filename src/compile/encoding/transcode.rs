//! Plain values to packed states and back.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::{Codec, Encoding, Placed};
use crate::check::tree::FieldId;
use crate::compile::ir::Range;
use crate::eval::State;
use crate::value::{Items, Set, Value};

/// The codes that one search has given to values that can't be packed.
#[derive(Debug, Default)]
pub(crate) struct Interner(Mutex<Interned>);

#[derive(Debug, Default)]
struct Interned {
    values: Vec<Value>,
    numbers: FxHashMap<Value, u64>,
}

impl Codec {
    /// The code of a value, for a codec of one plain variable.
    pub(crate) fn code(&self, value: &Value) -> Option<u64> {
        match self {
            Self::Span { range, .. } => {
                range.contains(value.int()).then(|| value.int().wrapping_sub(Self::origin(*range)) as u64)
            }
            Self::Listed { members, .. } => members.position(value).map(|position| position as u64),
            Self::Cell { rows, columns, .. } => {
                let (row, column) = value.pair();
                Some((rows.position(row)? * columns.len + columns.position(column)?) as u64)
            }
            _ => unreachable!("this codec has several variables"),
        }
    }

    fn value(&self, code: u64) -> Value {
        match self {
            Self::Span { range, .. } => Value::Int((code as i64).wrapping_add(Self::origin(*range)).min(range.high)),
            Self::Listed { members, .. } => members.get((code as usize).min(members.len() - 1)),
            Self::Cell { rows, columns, .. } => {
                Value::Pair(rows.index(code as usize / columns.len), columns.index(code as usize % columns.len))
            }
            _ => unreachable!("this codec has several variables"),
        }
    }

    /// One item of a packed list whose items have this codec.
    pub(crate) fn unpack(&self, word: u64, position: usize) -> Value {
        self.value(word >> (position * self.bits()) & Range::of_bits(self.bits()).bits() as u64)
    }
}

impl Encoding {
    /// Packs a state into words that are zero, and sorts its bags. Says whether the encoding has room for it.
    pub(crate) fn encode(&self, state: &[Value], words: &mut [u64], interner: &Interner) -> bool {
        let fits = state.iter().enumerate().all(|(field, value)| self.encode_field(field, value, words, interner));
        self.sort_bags(words);
        fits
    }

    pub(crate) fn encode_field(&self, field: FieldId, value: &Value, words: &mut [u64], interner: &Interner) -> bool {
        self.put(self.field(field), value, words, interner).is_some()
    }

    fn put(&self, (codec, first): Placed, value: &Value, words: &mut [u64], interner: &Interner) -> Option<()> {
        let variable = |number: usize| &self.layout.variables[first + number];
        let put_all = |item: &Codec, first: usize, words: &mut [u64]| {
            let stride = item.variables();
            let firsts = (0..).map(|at| first + at * stride);
            value.iter().zip(firsts).try_for_each(|(each, first)| self.put((item, first), &each, words, interner))
        };
        match codec {
            Codec::Tuple(parts) => {
                let mut parts = Codec::placed(parts, first).zip(value.parts());
                parts.try_for_each(|(placed, part)| self.put(placed, &part, words, interner))?;
            }
            Codec::Array { axes, count, item, .. } => {
                let same_shape = match value {
                    Value::Grid(grid) => grid.axes.iter().zip(axes).all(|(a, b)| a.len == b.len),
                    _ => value.len() == *count,
                };
                same_shape.then_some(())?;
                put_all(item, first, words)?;
            }
            Codec::List { most, item, packed } => {
                variable(0).write(words, Some(value.len()).filter(|len| len <= most)? as u64);
                if *packed {
                    let placed = |(at, each): (usize, Value)| Some(item.code(&each)? << (at * item.bits()));
                    variable(1).write(words, value.iter().enumerate().map(placed).sum::<Option<u64>>()?);
                } else {
                    put_all(item, first + 1, words)?;
                }
            }
            Codec::Set { members, .. } => {
                for member in value.iter() {
                    let bit = members.position(&member)? + variable(0).offset;
                    words[bit / 64] |= 1 << (bit % 64);
                }
            }
            Codec::Interned => {
                let Interned { values, numbers } = &mut *interner.0.lock().ok()?;
                let number = *numbers.entry(value.clone()).or_insert_with(|| {
                    values.push(value.clone());
                    values.len() as u64 - 1
                });
                variable(0).write(words, number);
            }
            _ => variable(0).write(words, codec.code(value)?),
        }
        Some(())
    }

    pub(crate) fn decode(&self, words: &[u64], interner: &Interner) -> State {
        self.fields.iter().map(|(codec, first)| self.get((codec, *first), words, interner)).collect()
    }

    fn get(&self, (codec, first): Placed, words: &[u64], interner: &Interner) -> Value {
        let code = |number: usize| self.layout.variables[first + number].read(words);
        let get_all = |item: &Codec, first: usize, count: usize| {
            let stride = item.variables();
            (0..count).map(|at| self.get((item, first + at * stride), words, interner)).collect::<Items>()
        };
        match codec {
            Codec::Tuple(parts) => Value::tuple(Codec::placed(parts, first).map(|it| self.get(it, words, interner))),
            Codec::Array { axes, is_grid: true, count, item } => {
                Value::grid(axes.clone(), get_all(item, first, *count))
            }
            Codec::Array { axes, count, item, .. } => Value::array_from(axes[0].first, get_all(item, first, *count)),
            Codec::List { item, packed: true, .. } => {
                Value::array((0..code(0) as usize).map(|at| item.unpack(code(1), at)))
            }
            Codec::List { item, .. } => get_all(item, first + 1, code(0) as usize).into(),
            Codec::Set { members, .. } => {
                let in_word = |number: usize| {
                    let rests = std::iter::successors(Some(code(number)), |rest| Some(rest & rest.wrapping_sub(1)));
                    let bits = rests.take_while(|&rest| rest != 0).map(u64::trailing_zeros);
                    bits.map(move |bit| members.get(64 * number + bit as usize))
                };
                Set::Sorted((0..codec.variables()).flat_map(in_word).collect()).into()
            }
            Codec::Interned => interner.0.lock().map(|all| all.values[code(0) as usize].clone()).unwrap_or_default(),
            _ => codec.value(code(0)),
        }
    }
}
