//! The pictures that `draw` describes, each as its changes from the last. A lone picture is a first frame.
//!
//! A step through a large maze changes two cells of 250,000. So this keeps what the base and each layer last painted,
//! evaluates one again only when a field that it reads has changed, and looks only at the cells where its paint then
//! differs. A drawing that is text is one column of tiles, with a line for each glyph.

use std::fmt;

use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use super::glyphs::{BLANK, Glyph, Glyphs, Role};
use super::machine::At;
use super::{Machine, State, describe_state};
use crate::check::tree::{Clause, Draw, Expr, FieldId, Layer, Program};
use crate::check::visit::fields_read;
use crate::problem::Result;
use crate::value::{Axis, Items, Set, Type, Value, bounds, check_len, place};

/// A cell's glyph is kept for the base, for what shows, and for a frame that is painted whole.
const BYTES_A_CELL: usize = 3 * size_of::<u32>();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Change {
    pub row: usize,
    pub column: usize,
    pub glyph: u32,
}

pub(crate) struct FrameDiff<'a> {
    glyphs: Glyphs,
    /// The base of the drawing, and the fields that it reads. A drawing that is text has none.
    base: Option<(&'a Expr, Vec<FieldId>)>,
    overlays: Vec<Overlay<'a>>,
    rows: Axis,
    columns: Axis,
    /// The glyphs that the base painted, and those that show, row after row.
    background: Vec<u32>,
    cells: Vec<u32>,
    shown: Option<State>,
}

/// A layer, and what it last painted, in order of position.
struct Overlay<'a> {
    layer: &'a Layer,
    reads: Vec<FieldId>,
    role: Role,
    paint: Vec<(usize, u32)>,
}

impl<'a> FrameDiff<'a> {
    pub(crate) fn new(program: &'a Program) -> Self {
        let (base, layers) = match &program.draw {
            Some(Draw::Value(grid)) if matches!(grid.ty, Type::Grid(_, 2)) => (Some(grid), &[][..]),
            Some(Draw::Layers { base, layers }) => (Some(base), &layers[..]),
            _ => (None, &[][..]),
        };
        let overlay = |layer: &'a Layer| {
            let sources = layer.clauses.iter().map(|(Clause::For(_, expr) | Clause::If(expr))| expr);
            let reads = fields_read(program, sources.chain([&layer.cells, &layer.glyph]));
            let is_one_cell = layer.clauses.is_empty() && layer.cells.ty == Type::cell(2);
            let role = match is_one_cell && !fields_read(program, [&layer.cells]).is_empty() {
                true => Role::Walker,
                false if reads.is_empty() => Role::Mark,
                false => Role::Piece,
            };
            Overlay { layer, reads, role, paint: Vec::new() }
        };
        Self {
            glyphs: Glyphs::new(),
            base: base.map(|base| (base, fields_read(program, [base]))),
            overlays: layers.iter().map(overlay).collect(),
            rows: Axis::from_zero(0),
            columns: Axis::from_zero(0),
            background: Vec::new(),
            cells: Vec::new(),
            shown: None,
        }
    }

    pub(crate) fn glyphs(&self) -> &[Glyph] {
        &self.glyphs.list
    }

    pub(crate) fn is_text(&self) -> bool {
        self.base.is_none()
    }

    /// The numbers of rows and columns.
    pub(crate) fn size(&self) -> (usize, usize) {
        (self.rows.len, self.columns.len)
    }

    /// The number of each cell's glyph, row after row.
    pub(crate) fn cells(&self) -> &[u32] {
        &self.cells
    }

    /// The row and column of each walker, if it is on the picture.
    pub(crate) fn walkers(&self) -> impl Iterator<Item = Option<(usize, usize)>> {
        let walkers = self.overlays.iter().filter(|overlay| overlay.role == Role::Walker);
        walkers.map(|overlay| overlay.paint.first().map(|(at, _)| (at / self.columns.len, at % self.columns.len)))
    }

    /// Moves on to any state, and reports each cell that differs from the last frame, if there was one. After an error
    /// the frame must not be used again.
    pub(crate) fn show(&mut self, machine: &mut Machine, state: &State, mut report: impl FnMut(Change)) -> Result<()> {
        let before = self.shown.replace(state.clone());
        let is_stale = |reads: &[FieldId]| {
            before.as_ref().is_none_or(|before| reads.iter().any(|&field| before[field] != state[field]))
        };
        let (mut dirty, mut has_moved) = (Vec::new(), false);
        machine.enter(state);
        if self.base.as_ref().is_none_or(|(_, reads)| is_stale(reads)) {
            let (rows, columns, background) = self.paint_base(machine, state)?;
            has_moved = (rows, columns) != (self.rows, self.columns);
            if !has_moved {
                dirty.extend((0..background.len()).filter(|&at| background[at] != self.background[at]));
            }
            self.background = background;
            if before.is_some() {
                self.resize(rows, columns, &mut report);
            }
            (self.rows, self.columns) = (rows, columns);
        }
        for number in 0..self.overlays.len() {
            if has_moved || is_stale(&self.overlays[number].reads) {
                let new = self.paint_layer(machine, self.overlays[number].layer, self.overlays[number].role)?;
                let old = &self.overlays[number].paint;
                for (these, those) in [(old, &new), (&new, old)].into_iter().filter(|_| !has_moved) {
                    dirty.extend(
                        these.iter().filter(|painted| those.binary_search(painted).is_err()).map(|&(at, _)| at),
                    );
                }
                self.overlays[number].paint = new;
            }
        }
        let mut set = |at: usize, glyph: u32| {
            if std::mem::replace(&mut self.cells[at], glyph) != glyph {
                report(Change { row: at / self.columns.len, column: at % self.columns.len, glyph });
            }
        };
        if has_moved {
            let mut whole = self.background.clone();
            self.overlays.iter().flat_map(|overlay| &overlay.paint).for_each(|&(at, glyph)| whole[at] = glyph);
            if before.is_none() {
                self.cells = whole;
                return Ok(());
            }
            whole.into_iter().enumerate().for_each(|(at, glyph)| set(at, glyph));
        }
        for at in dirty {
            let painted =
                |Overlay { paint, .. }: &Overlay| Some(paint[paint.binary_search_by_key(&at, |it| it.0).ok()?].1);
            set(at, self.overlays.iter().rev().find_map(painted).unwrap_or(self.background[at]));
        }
        Ok(())
    }

    /// Paints lines of text (with no `draw`, the fields), a grid's items, or a dot for each of some cells.
    fn paint_base(&mut self, machine: &mut Machine, state: &State) -> Result<(Axis, Axis, Vec<u32>)> {
        let Some((base, reads)) = &self.base else {
            let text = match &machine.program.draw {
                Some(Draw::Value(value)) => machine.text(value)?,
                _ => describe_state(machine.program, state),
            };
            let lines: Vec<_> =
                text.split_terminator('\n').map(|it| self.glyphs.number(it.into(), Role::Piece)).collect();
            return Ok((Axis::from_zero(lines.len()), Axis::from_zero(1), lines));
        };
        let value = machine.value(base)?;
        let mut number = |text: String| self.glyphs.of_base(text, reads.is_empty());
        // The type decides, as in the checker: a grid of other dimensions is here only as a collection of cells.
        let Type::Grid(item, 2) = &base.ty else {
            check_len(value.len(), 0, &machine.budget).at(base.span)?;
            let (rows, columns) = bounds(value.iter()).unwrap_or((Axis::from_zero(0), Axis::from_zero(0)));
            let area = rows.len.saturating_mul(columns.len);
            check_len(area, BYTES_A_CELL, &machine.budget).at(base.span)?;
            let (mut cells, dot) = (vec![number(" ".into()); area], number(".".into()));
            each_position(&value, rows, columns, |at| cells[at] = dot);
            return Ok((rows, columns, cells));
        };
        check_len(value.len(), BYTES_A_CELL, &machine.budget).at(base.span)?;
        let (grid, mut known, mut of_byte) = (value.as_grid(), FxHashMap::default(), [None; 256]);
        let mut number = |it: Value| *known.entry(it).or_insert_with_key(|it| number(it.display(item).to_string()));
        let cells = match &grid.items {
            Items::Bytes(bytes) => {
                let numbered =
                    |&byte: &u8| *of_byte[usize::from(byte)].get_or_insert_with(|| number(Value::Int(byte.into())));
                bytes.iter().map(numbered).collect()
            }
            items => items.iter().map(number).collect(),
        };
        Ok((grid.axes[0], grid.axes[1], cells))
    }

    fn paint_layer(&mut self, machine: &mut Machine, layer: &Layer, role: Role) -> Result<Vec<(usize, u32)>> {
        let mut paint = Vec::new();
        machine.comprehend(&layer.clauses, &mut |machine| {
            let cells = machine.value(&layer.cells)?;
            let text = machine.value(&layer.glyph)?.display(&layer.glyph.ty).to_string();
            let glyph = self.glyphs.of_layer(text, role);
            each_position(&cells, self.rows, self.columns, |at| paint.push((at, glyph)));
            Ok(())
        })?;
        // Where a layer paints a cell twice, the last glyph shows.
        paint.reverse();
        paint.sort_by_key(|&(at, _)| at);
        paint.dedup_by_key(|&mut (at, _)| at);
        Ok(paint)
    }

    /// Changes the frame's size. The top left corner stays, and cells that are cut off are reported blank.
    fn resize(&mut self, rows: Axis, columns: Axis, report: &mut impl FnMut(Change)) {
        if (rows.len, columns.len) != self.size() {
            let old = std::mem::replace(&mut self.cells, vec![BLANK; rows.len * columns.len]);
            for (at, glyph) in old.into_iter().enumerate() {
                match (at / self.columns.len, at % self.columns.len) {
                    (row, column) if row < rows.len && column < columns.len => {
                        self.cells[row * columns.len + column] = glyph;
                    }
                    (row, column) => report(Change { row, column, glyph: BLANK }),
                }
            }
        }
    }
}

/// The frame as text, with no last newline. Tiles line up in columns as wide as the widest glyph so far.
impl fmt::Display for FrameDiff<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let texts = || self.glyphs().iter().map(|glyph| &glyph.text);
        if self.is_text() {
            let lines: Vec<_> = self.cells.iter().map(|&line| &*self.glyphs()[line as usize].text).collect();
            return out.write_str(&lines.join("\n"));
        }
        let width = texts().map(|text| text.width()).max().unwrap_or(0);
        let is_spaced = matches!(&self.base, Some((Expr { ty: Type::Grid(item, 2), .. }, _)) if **item != Type::Char);
        let separator = if is_spaced || texts().any(|text| text.chars().count() > 1) { " " } else { "" };
        let tiles: Vec<_> = texts().map(|text| " ".repeat(width - text.width()) + text + separator).collect();
        let mut line = String::new();
        for (number, row) in self.cells.chunks(self.columns.len.max(1)).enumerate() {
            line.clear();
            for tile in row.iter().map(|&glyph| &tiles[glyph as usize]) {
                // Most tiles are one byte, which is not worth a call to copy.
                if let &[byte] = tile.as_bytes() { line.push(byte.into()) } else { line.push_str(tile) }
            }
            write!(out, "{}{}", if number == 0 { "" } else { "\n" }, line.trim_end())?;
        }
        Ok(())
    }
}

/// Visits the place in a picture of a cell, or of each of some cells, unless it is off the picture.
fn each_position(cells: &Value, rows: Axis, columns: Axis, mut visit: impl FnMut(usize)) {
    let visit = |cell: Value| {
        if let Some((row, column)) = place(&cell, rows, columns) {
            visit(row * columns.len + column);
        }
    };
    match cells {
        Value::Pair(..) => [cells.clone()].into_iter().for_each(visit),
        Value::Set(set) if set.len() > rows.len * columns.len => {
            Set::Cells { rows, columns, bits: None }.iter().filter(|cell| set.contains(cell)).for_each(visit);
        }
        _ => cells.iter().for_each(visit),
    }
}

impl Machine<'_> {
    /// The picture of one state, as text.
    pub(crate) fn draw(&mut self, state: &State) -> Result<String> {
        let mut frame = FrameDiff::new(self.program);
        frame.show(self, state, drop)?;
        Ok(frame.to_string())
    }
}
