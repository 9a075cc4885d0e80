//! Where side steps lead among a set of cells.

use std::collections::{BTreeMap, VecDeque};

use super::Shape::{Cell, Collection, Int, Map, Set};
use super::{Builtin, Call};
use crate::bitmap::Bitmap;
use crate::problem::Result;
use crate::value::{self, Axis, Items, Value, check_len};

const FLOOD: Builtin = Builtin {
    name: "flood",
    parameters: &[("from", Cell), ("cells", Collection(&Cell))],
    returns: Set(&Cell),
    docs: "Those of `cells` that side steps among them reach from a cell or cells. A start outside them is ignored.",
    example: ("flood((0, 0), cells(1, 4) - {(0, 2)})", "(0, 0) (0, 1)"),
    run: flood,
};

const DISTANCES: Builtin = Builtin {
    name: "distances",
    parameters: &[("from", Cell), ("cells", Collection(&Cell))],
    returns: Map(&Cell, &Int),
    docs: "A map from each cell that `flood` gives to the fewest steps that reach it.",
    example: ("distances((0, 0), cells(3, 3))[2, 1]", "3"),
    run: distances,
};

pub(super) const FAMILY: &[Builtin] = &[
    FLOOD,
    Builtin { parameters: &[("from", Collection(&Cell)), ("cells", Collection(&Cell))], ..FLOOD },
    DISTANCES,
    Builtin { parameters: &[("from", Collection(&Cell)), ("cells", Collection(&Cell))], ..DISTANCES },
];

const SIDE_STEPS: [(i64, i64); 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];

/// The arguments of `flood` or `distances`, as two sets.
struct Area {
    sources: Value,
    cells: Value,
}

impl Area {
    fn new(call: &Call) -> Result<Self> {
        let sources = match &call[0] {
            one @ Value::Pair(..) => Value::set([one.clone()]),
            several => several.to_set(call.budget)?,
        };
        Ok(Self { sources, cells: call[1].to_set(call.budget)? })
    }

    /// The rectangle around the cells, unless they are scattered too thinly for a bitmap.
    fn rectangle(&self) -> Option<(Axis, Axis)> {
        let cells = self.cells.as_set();
        let is_dense = |(rows, columns): &(Axis, Axis)| rows.len.saturating_mul(columns.len) / 64 <= cells.len();
        cells.rectangle().filter(|rectangle| matches!(cells, value::Set::Cells { .. }) || is_dense(rectangle))
    }

    fn flooded(&self, rows: Axis, columns: Axis, call: &Call) -> Result<Bitmap> {
        let sources = self.sources.as_set().mask(rows, columns, call.budget)?;
        Ok(self.cells.as_set().mask(rows, columns, call.budget)?.flood(&sources))
    }

    /// Breadth-first search. `enter` is offered each neighbour and its distance, and says whether that is new.
    fn breadth_first(&self, call: &Call, mut enter: impl FnMut(i64, i64, u32) -> bool) -> Result<()> {
        let starts = self.sources.iter().map(|start| start.pair()).filter(|&(row, column)| enter(row, column, 0));
        let mut queue: VecDeque<_> = starts.map(|cell| (cell, 0)).collect();
        for round in 1usize.. {
            let Some(((row, column), steps)) = queue.pop_front() else { break };
            let step = |&(down, right): &(i64, i64)| row.checked_add(down).zip(column.checked_add(right));
            let entered = SIDE_STEPS.iter().filter_map(step).filter(|&(row, column)| enter(row, column, steps + 1));
            queue.extend(entered.map(|cell| (cell, steps + 1)));
            if round.is_multiple_of(1 << 14) {
                call.budget.poll()?;
            }
        }
        Ok(())
    }

    fn scattered_distances(&self, call: &Call) -> Result<BTreeMap<Value, Value>> {
        let mut distances = BTreeMap::new();
        self.breadth_first(call, |row, column, steps| {
            let key = Value::Pair(row, column);
            let is_new = self.cells.contains(&key) && !distances.contains_key(&key);
            is_new && distances.insert(key, Value::Int(steps.into())).is_none()
        })?;
        Ok(distances)
    }
}

fn flood(call: &Call) -> Result<Value> {
    let area = Area::new(call)?;
    Ok(match area.rectangle() {
        Some((rows, columns)) => value::Set::cells(rows, columns, area.flooded(rows, columns, call)?).into(),
        None => value::Set::Sorted(area.scattered_distances(call)?.into_keys().collect::<Items>()).into(),
    })
}

fn distances(call: &Call) -> Result<Value> {
    let area = Area::new(call)?;
    let Some((rows, columns)) = area.rectangle() else { return Ok(Value::map(area.scattered_distances(call)?)) };
    check_len(rows.len.saturating_mul(columns.len), size_of::<u32>(), call.budget)?;
    let reached = area.flooded(rows, columns, call)?;
    let (mut unseen, mut numbers) = (reached.clone(), vec![0; rows.len * columns.len]);
    area.breadth_first(call, |row, column, steps| {
        let place = rows.position(row).zip(columns.position(column)).filter(|&(row, column)| unseen.get(row, column));
        if let Some((row, column)) = place {
            unseen.clear(row, column);
            numbers[row * columns.len + column] = steps;
        }
        place.is_some()
    })?;
    Ok(value::Map::Cells { rows, columns, keys: reached, numbers }.into())
}
