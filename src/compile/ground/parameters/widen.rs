//! Making a shape large enough for a value, and finding it room in the buffer.

use super::{Members, Part, TemplateShape};
use crate::compile::ir::Range;
use crate::value::Value;

/// The most scalars in a buffer. A case with more takes far longer to search than to compile.
const MOST_SCALARS: usize = 1 << 16;
/// The most items of arrays, each of which becomes a symbolic value.
const MOST_ITEMS: usize = 1 << 10;
/// Room to spare on more axes than this would make a hull far too large.
const MOST_LOOSE_AXES: usize = 3;

impl Part {
    /// A number that has varied gets room up to the next power of two, so that few cases call for new code.
    fn widen(&mut self, values: Range, is_eager: bool) {
        let (old, new) = (self.range, self.range.hull(values));
        let is_loose = self.is_number && new != old && (is_eager || !old.is_empty());
        let below = if new.low < 0 { !Range::only(!new.low).bits() } else { 0 };
        self.range = if is_loose { Range::new(below, Range::only(new.high.max(0)).bits()) } else { new };
    }

    fn lay_out(&mut self, count: usize, buffer: &mut Vec<i64>) -> Option<()> {
        (count <= MOST_SCALARS - buffer.len()).then_some(())?;
        self.range = if self.range.is_empty() { Range::only(0) } else { self.range };
        (self.start, self.count) = (buffer.len(), count.max(1));
        buffer.resize(self.start + self.count, self.range.low);
        (buffer.len() < MOST_SCALARS).then_some(())
    }
}

impl Members {
    fn widen(&mut self, collection: &Value, is_eager: bool) -> Option<()> {
        let mut spans = vec![Range::EMPTY; self.hull.len()];
        for member in collection.iter() {
            self.each_coordinate(&member, |axis, value| {
                spans[axis] = spans[axis].hull(Range::only(value));
                Some(())
            })?;
        }
        for (part, span) in self.hull.iter_mut().zip(&spans) {
            part.is_number &= spans.len() <= MOST_LOOSE_AXES;
            part.widen(*span, is_eager);
        }
        Some(())
    }

    /// Appends room for `count` sets, and gives how many points their hulls have in all.
    fn lay_out(&mut self, count: usize, buffer: &mut Vec<i64>) -> Option<usize> {
        let points = self.hull.iter().fold(count, |points, part| points.saturating_mul(part.range.len() as usize));
        let (bits, words) = if self.is_word() { (self.hull[0].range.len() as usize, count) } else { (1, points) };
        self.flags.range = Range::of_bits(bits);
        self.flags.lay_out(words, buffer).map(|()| points)
    }
}

impl TemplateShape {
    /// Makes room for a value. None if it is too large, or of another form. `is_eager` treats numbers as if they had
    /// varied already.
    pub(super) fn widen(&mut self, value: &Value, is_eager: bool) -> Option<()> {
        let widen = |part: &mut Part, value: i64| part.widen(Range::only(value), is_eager);
        match (self, value) {
            (Self::Scalar(part), _) => widen(part, value.int()),
            (Self::Tuple(parts), _) => {
                parts.iter_mut().zip(value.parts()).try_for_each(|(part, value)| part.widen(&value, is_eager))?;
            }
            (Self::Range(parts), &Value::Range(start, end)) => {
                parts.iter_mut().zip([start, end]).for_each(|(part, value)| widen(part, value));
            }
            _ if value.len() > MOST_SCALARS => return None,
            (Self::Array { first, len, item }, Value::Array(array)) => {
                widen(first, array.first);
                widen(len, value.len() as i64);
                value.iter().try_for_each(|each| item.widen(&each, is_eager))?;
            }
            (Self::Set(members), _) => members.widen(value, is_eager)?,
            (Self::Map(keys, item), Value::Map(map)) => {
                keys.widen(value, is_eager)?;
                map.entries().try_for_each(|(_, each)| item.widen(&each, is_eager))?;
            }
            (Self::Grid { axes, items }, Value::Grid(grid)) => {
                for ([first, len], axis) in axes.iter_mut().zip(&grid.axes) {
                    widen(first, axis.first);
                    widen(len, axis.len as i64);
                }
                items.widen(Range::spanning(value.iter().map(|item| item.int())), is_eager);
            }
            _ => return None,
        }
        Some(())
    }

    /// Appends room for `count` values. All of it holds scalars within their parts' ranges, now and after each binding.
    pub(super) fn lay_out(&mut self, count: usize, buffer: &mut Vec<i64>) -> Option<()> {
        match self {
            Self::Scalar(part) => part.lay_out(count, buffer),
            Self::Tuple(parts) => parts.iter_mut().try_for_each(|part| part.lay_out(count, buffer)),
            Self::Range(parts) => parts.iter_mut().try_for_each(|part| part.lay_out(count, buffer)),
            Self::Array { first, len, item } => {
                first.lay_out(count, buffer)?;
                len.lay_out(count, buffer)?;
                item.lay_out(count.checked_mul(len.most()).filter(|&items| items <= MOST_ITEMS)?, buffer)
            }
            Self::Set(members) => members.lay_out(count, buffer).map(drop),
            Self::Map(keys, item) => item.lay_out(keys.lay_out(count, buffer)?, buffer),
            Self::Grid { axes, items } => {
                axes.iter_mut().flatten().try_for_each(|part| part.lay_out(count, buffer))?;
                items.lay_out(axes.iter().fold(count, |area, [_, len]| area.saturating_mul(len.most())), buffer)
            }
        }
    }
}
