//! The picture of a state that `draw` describes.

use std::fmt;

use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use super::machine::At;
use super::{Machine, describe_state};
use crate::check::tree::{Draw, Expr, Layer};
use crate::limits::Budget;
use crate::problem::Result;
use crate::value::{Axis, Items, Type, Value, bounds, check_len};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Picture {
    Text(String),
    /// `cells` holds an index into `glyphs` for each cell, row after row.
    Tiles {
        rows: Axis,
        columns: Axis,
        glyphs: Vec<String>,
        cells: Vec<u32>,
        spaced: bool,
    },
}

/// Tiles line up in columns. There is no last newline.
impl fmt::Display for Picture {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (columns, glyphs, cells, spaced) = match self {
            Self::Text(text) => return out.write_str(text),
            Self::Tiles { columns, glyphs, cells, spaced, .. } => (columns, glyphs, cells, *spaced),
        };
        let width = glyphs.iter().map(|glyph| glyph.width()).max().unwrap_or(0);
        let padded: Vec<String> = glyphs.iter().map(|glyph| " ".repeat(width - glyph.width()) + glyph).collect();
        let parting = if spaced || glyphs.iter().any(|glyph| glyph.chars().count() > 1) { " " } else { "" };
        for (number, row) in cells.chunks(columns.len.max(1)).enumerate() {
            let row: Vec<&str> = row.iter().map(|&glyph| &*padded[glyph as usize]).collect();
            write!(out, "{}{}", if number == 0 { "" } else { "\n" }, row.join(parting).trim_end())?;
        }
        Ok(())
    }
}

pub(super) struct Canvas {
    pub rows: Axis,
    pub columns: Axis,
    numbers: FxHashMap<String, u32>,
    pub glyphs: Vec<String>,
    pub cells: Vec<u32>,
}

impl Canvas {
    /// A grid's items, or a dot for each of some cells.
    pub fn new(base: &Value, ty: &Type, budget: &Budget) -> Result<Self> {
        let (rows, columns) = match base {
            Value::Grid(grid) => (grid.axes[0], grid.axes[1]),
            _ => check_len(base.len(), 0, budget)
                .map(|()| bounds(base.iter()))?
                .unwrap_or((Axis::from_zero(0), Axis::from_zero(0))),
        };
        let area = rows.len.saturating_mul(columns.len);
        check_len(area, size_of::<u32>(), budget)?;
        let mut canvas = Self { rows, columns, numbers: FxHashMap::default(), glyphs: Vec::new(), cells: Vec::new() };
        if let (Value::Grid(grid), Some(item)) = (base, ty.item()) {
            let mut known = FxHashMap::default();
            let mut number = |value: Value| *known.entry(value).or_insert_with_key(|value| canvas.glyph(value, item));
            let mut of_byte = [None; 256];
            let cells = match &grid.items {
                Items::Bytes(bytes) => {
                    let numbered =
                        |&byte: &u8| *of_byte[usize::from(byte)].get_or_insert_with(|| number(Value::Int(byte.into())));
                    bytes.iter().map(numbered).collect()
                }
                items => items.iter().map(number).collect(),
            };
            canvas.cells = cells;
        } else {
            canvas.cells = vec![canvas.glyph(&' '.into(), &Type::Char); area];
            canvas.paint(base, &'.'.into(), &Type::Char);
        }
        Ok(canvas)
    }

    fn glyph(&mut self, value: &Value, ty: &Type) -> u32 {
        *self.numbers.entry(value.display(ty).to_string()).or_insert_with_key(|text| {
            self.glyphs.push(text.clone());
            self.glyphs.len() as u32 - 1
        })
    }

    fn paint(&mut self, cells: &Value, glyph: &Value, ty: &Type) {
        let glyph = self.glyph(glyph, ty);
        each_position(cells, self.rows, self.columns, |position| self.cells[position] = glyph);
    }
}

/// Visits the place in a picture of a cell, or of each of some cells, unless it is off the picture.
pub(super) fn each_position(cells: &Value, rows: Axis, columns: Axis, mut visit: impl FnMut(usize)) {
    let visit = |cell: Value| {
        let (row, column) = cell.pair();
        if let (Some(row), Some(column)) = (rows.position(row), columns.position(column)) {
            visit(row * columns.len + column);
        }
    };
    match cells {
        Value::Pair(..) => [cells.clone()].into_iter().for_each(visit),
        Value::Set(set) if set.len() > rows.len * columns.len => {
            let all = crate::value::Set::Cells { rows, columns, bits: None };
            all.iter().filter(|cell| set.contains(cell)).for_each(visit);
        }
        _ => cells.iter().for_each(visit),
    }
}

impl Machine<'_> {
    /// With no `draw`, the picture lists the fields.
    pub fn draw(&mut self, state: &[Value]) -> Result<Picture> {
        self.enter(state);
        match &self.program.draw {
            None => Ok(Picture::Text(describe_state(self.program, state))),
            Some(Draw::Value(grid)) if matches!(grid.ty, Type::Grid(_, 2)) => self.tiles(grid, &[]),
            Some(Draw::Value(value)) => self.text(value).map(Picture::Text),
            Some(Draw::Layers { base, layers }) => self.tiles(base, layers),
        }
    }

    fn tiles(&mut self, base: &Expr, layers: &[Layer]) -> Result<Picture> {
        let mut canvas = Canvas::new(&self.value(base)?, &base.ty, &self.budget).at(base.span)?;
        for layer in layers {
            self.comprehend(&layer.clauses, &mut |machine| {
                canvas.paint(&machine.value(&layer.cells)?, &machine.value(&layer.glyph)?, &layer.glyph.ty);
                Ok(())
            })?;
        }
        let Canvas { rows, columns, glyphs, cells, .. } = canvas;
        let spaced = matches!(&base.ty, Type::Grid(item, _) if **item != Type::Char);
        Ok(Picture::Tiles { rows, columns, glyphs, cells, spaced })
    }
}
