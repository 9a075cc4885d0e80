//! Binds a template parameter to one case's value, by writing that value into the buffer.

use std::ops::Range;

use super::{Members, Part, TemplateShape};
use crate::value::{Grid, Items, Value};

impl Part {
    #[inline]
    fn bind(&self, value: i64, nth: usize, buffer: &mut [i64]) -> Option<()> {
        self.range.contains(value).then(|| buffer[self.start + nth] = value)
    }

    /// Appends a coordinate to a point's number, as its last digit.
    #[inline]
    fn append(&self, outer: usize, value: i64) -> Option<usize> {
        self.range.contains(value).then(|| outer * self.range.len() as usize + value.abs_diff(self.range.low) as usize)
    }

    /// Writes a run of scalars, as the nth and those after it.
    fn bind_run(&self, items: &Items, run: Range<usize>, nth: usize, buffer: &mut [i64]) -> Option<()> {
        let places = &mut buffer[self.start + nth..][..run.len()];
        places.iter_mut().zip(run).try_for_each(|(place, position)| {
            items.int(position).filter(|&item| self.range.contains(item)).map(|item| *place = item)
        })
    }
}

impl Members {
    /// A member's number among the points of the hull.
    #[inline]
    fn place(&self, member: &Value) -> Option<usize> {
        let mut place = 0;
        self.each_coordinate(member, |axis, value| self.hull[axis].append(place, value).map(|longer| place = longer))?;
        Some(place)
    }

    fn bind(&self, collection: &Value, nth: usize, buffer: &mut [i64]) -> Option<()> {
        if self.is_word() {
            let word = collection.iter().try_fold(0, |word, member| Some(word | 1 << self.place(&member)?))?;
            return self.flags.bind(word, nth, buffer);
        }
        let flags = &mut buffer[self.flags.start..][..self.flags.count];
        flags.fill(0);
        if let Some(Items::Columns(columns)) = collection.stored_items() {
            let axes = self.hull.iter().zip(columns);
            let place = |at| axes.clone().try_fold(0, |outer, (axis, column)| axis.append(outer, column.int(at)?));
            return (0..collection.len()).try_for_each(|position| place(position).map(|place| flags[place] = 1));
        }
        collection.iter().try_for_each(|member| self.place(&member).map(|place| flags[place] = 1))
    }
}

impl TemplateShape {
    /// Writes `value` as the nth of those that the shape has room for. None if it does not fit.
    pub(super) fn bind(&self, value: &Value, nth: usize, buffer: &mut [i64]) -> Option<()> {
        match (self, value) {
            (Self::Scalar(part), _) => part.bind(value.int(), nth, buffer),
            (Self::Tuple(parts), _) => {
                parts.iter().zip(value.parts()).try_for_each(|(part, value)| part.bind(&value, nth, buffer))
            }
            (Self::Range([first, last]), &Value::Range(start, end)) => {
                first.bind(start, nth, buffer).and(last.bind(end, nth, buffer))
            }
            (Self::Array { first, len, item }, Value::Array(array)) => {
                first.bind(array.first, nth, buffer).and(len.bind(value.len() as i64, nth, buffer))?;
                item.bind_all(&array.items, nth * len.most(), buffer)
            }
            (Self::Set(members), _) if members.is_word() || nth == 0 => members.bind(value, nth, buffer),
            (Self::Map(keys, item), Value::Map(map)) if nth == 0 => {
                keys.bind(value, nth, buffer)?;
                map.entries().try_for_each(|(key, each)| item.bind(&each, keys.place(&key)?, buffer))
            }
            (Self::Grid { axes, items }, Value::Grid(grid)) if nth == 0 => bind_grid(axes, items, grid, buffer),
            // Code can't read a large collection that is an item of another.
            _ => None,
        }
    }

    /// Writes `items` as the nth value and those after it.
    fn bind_all(&self, items: &Items, nth: usize, buffer: &mut [i64]) -> Option<()> {
        match (self, items) {
            (Self::Scalar(part), _) => part.bind_run(items, 0..items.len(), nth, buffer),
            (Self::Tuple(parts), Items::Columns(columns)) => {
                parts.iter().zip(columns).try_for_each(|(part, column)| part.bind_all(column, nth, buffer))
            }
            _ => (nth..).zip(items.iter()).try_for_each(|(nth, item)| self.bind(&item, nth, buffer)),
        }
    }
}

fn bind_grid(axes: &[[Part; 2]], items: &Part, grid: &Grid, buffer: &mut [i64]) -> Option<()> {
    for ([first, len], axis) in axes.iter().zip(&grid.axes) {
        first.bind(axis.first, 0, buffer).and(len.bind(axis.len as i64, 0, buffer))?;
    }
    let (width, room) = (grid.axes[axes.len() - 1].len, axes[axes.len() - 1][1].most());
    for row in 0..grid.items.len().checked_div(width).unwrap_or(0) {
        // The row's number has a digit for each other axis.
        let (mut rest, mut start, mut stride) = (row, 0, room);
        for ([_, len], axis) in axes.iter().zip(&grid.axes).rev().skip(1) {
            (start, rest, stride) = (start + rest % axis.len * stride, rest / axis.len, stride * len.most());
        }
        items.bind_run(&grid.items, row * width..(row + 1) * width, start, buffer)?;
    }
    Some(())
}
