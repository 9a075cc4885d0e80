//! The pictures of one state after another, each as its changes from the last.
//!
//! A step through a large maze changes two cells of 250,000. So a film keeps what the base and each layer of `draw`
//! last painted, evaluates one again only when a field that it reads has changed, and looks only at the cells where
//! its paint then differs. A drawing that is text is one column of tiles, with a line for each glyph.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::machine::At;
use super::picture::{Canvas, each_position};
use super::{Machine, State};
use crate::check::tree::{Clause, Draw, Expr, FieldId, Layer, Program};
use crate::check::visit::fields_read;
use crate::problem::Result;
use crate::value::{Axis, Type};

/// The glyph of a cell that is outside the picture.
pub const BLANK: u32 = 0;

/// What a glyph was painted by, which says how it should look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// One of the characters that people draw walls with.
    Wall,
    /// A base that never changes.
    Ground,
    /// A layer that never changes.
    Mark,
    Piece,
    /// A layer of one cell that moves.
    Walker,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Glyph {
    pub text: String,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    pub row: usize,
    pub column: usize,
    pub glyph: u32,
}

pub struct Film<'a> {
    pub glyphs: Vec<Glyph>,
    numbers: FxHashMap<Glyph, u32>,
    /// With the fields that it reads. Text has none.
    base: Option<(&'a Expr, Vec<FieldId>)>,
    sheets: Vec<Sheet<'a>>,
    rows: Axis,
    columns: Axis,
    /// What the base painted, and what shows, row after row.
    ground: Vec<u32>,
    cells: Vec<u32>,
    shown: Option<State>,
}

/// A layer, and what it last painted, in order of position.
struct Sheet<'a> {
    layer: &'a Layer,
    reads: Vec<FieldId>,
    role: Role,
    paint: Vec<(usize, u32)>,
}

impl<'a> Film<'a> {
    pub fn new(program: &'a Program) -> Self {
        let (base, layers) = match &program.draw {
            Some(Draw::Value(grid)) if matches!(grid.ty, Type::Grid(_, 2)) => (Some(grid), &[][..]),
            Some(Draw::Layers { base, layers }) => (Some(base), &layers[..]),
            _ => (None, &[][..]),
        };
        let sheet = |layer: &'a Layer| {
            let sources = layer.clauses.iter().map(|(Clause::For(_, expr) | Clause::If(expr))| expr);
            let reads = fields_read(program, sources.chain([&layer.cells, &layer.glyph]));
            let is_one_cell = layer.clauses.is_empty() && layer.cells.ty == Type::cell(2);
            let role = match is_one_cell && !fields_read(program, [&layer.cells]).is_empty() {
                true => Role::Walker,
                false if reads.is_empty() => Role::Mark,
                false => Role::Piece,
            };
            Sheet { layer, reads, role, paint: Vec::new() }
        };
        Self {
            glyphs: vec![Glyph { text: String::new(), role: Role::Ground }],
            numbers: FxHashMap::default(),
            base: base.map(|base| (base, fields_read(program, [base]))),
            sheets: layers.iter().map(sheet).collect(),
            rows: Axis::from_zero(0),
            columns: Axis::from_zero(0),
            ground: Vec::new(),
            cells: Vec::new(),
            shown: None,
        }
    }

    pub fn is_text(&self) -> bool {
        self.base.is_none()
    }

    /// Rows and columns.
    pub fn size(&self) -> (usize, usize) {
        (self.rows.len, self.columns.len)
    }

    /// The number of each cell's glyph, row after row.
    pub fn cells(&self) -> &[u32] {
        &self.cells
    }

    /// The row and column of each walker, if it is on the picture.
    pub fn walkers(&self) -> impl Iterator<Item = Option<(usize, usize)>> {
        let walkers = self.sheets.iter().filter(|sheet| sheet.role == Role::Walker);
        walkers.map(|sheet| sheet.paint.first().map(|(at, _)| (at / self.columns.len, at % self.columns.len)))
    }

    /// Moves on to any state, and reports each cell that changes. After an error the film is of no further use.
    pub fn show(&mut self, machine: &mut Machine, state: &State, mut report: impl FnMut(Change)) -> Result<()> {
        let before = self.shown.replace(state.clone());
        let is_stale = |reads: &[FieldId]| {
            before.as_ref().is_none_or(|before| reads.iter().any(|&field| before[field] != state[field]))
        };
        let (mut dirty, mut has_moved) = (Vec::new(), false);
        machine.enter(state);
        if self.base.as_ref().is_none_or(|(_, reads)| is_stale(reads)) {
            let (rows, columns, ground) = self.paint_base(machine, state)?;
            has_moved = (rows, columns) != (self.rows, self.columns);
            dirty.extend((0..ground.len()).filter(|&at| has_moved || ground[at] != self.ground[at]));
            self.ground = ground;
            self.resize(rows, columns, &mut report);
        }
        for number in 0..self.sheets.len() {
            if has_moved || is_stale(&self.sheets[number].reads) {
                let new = self.paint_layer(machine, self.sheets[number].layer, self.sheets[number].role)?;
                let old = &self.sheets[number].paint;
                for (these, those) in [(old, &new), (&new, old)].into_iter().filter(|_| !has_moved) {
                    dirty.extend(these.iter().filter(|dab| those.binary_search(dab).is_err()).map(|&(at, _)| at));
                }
                self.sheets[number].paint = new;
            }
        }
        for at in dirty {
            let dab = |Sheet { paint, .. }: &Sheet| Some(paint[paint.binary_search_by_key(&at, |dab| dab.0).ok()?].1);
            let glyph = self.sheets.iter().rev().find_map(dab).unwrap_or(self.ground[at]);
            if std::mem::replace(&mut self.cells[at], glyph) != glyph {
                report(Change { row: at / self.columns.len, column: at % self.columns.len, glyph });
            }
        }
        Ok(())
    }

    fn paint_base(&mut self, machine: &mut Machine, state: &State) -> Result<(Axis, Axis, Vec<u32>)> {
        let Some((base, reads)) = &self.base else {
            let text = machine.draw(state)?.to_string();
            let lines: Vec<_> = text.lines().map(|line| self.number(line.into(), Role::Piece)).collect();
            return Ok((Axis::from_zero(lines.len()), Axis::from_zero(1), lines));
        };
        let is_constant = reads.is_empty();
        let Canvas { rows, columns, glyphs, cells, .. } =
            Canvas::new(&machine.value(base)?, &base.ty, &machine.budget).at(base.span)?;
        let number = |text: String| {
            let role = match &*text {
                "#" | "█" => Role::Wall,
                "X" | "x" if is_constant => Role::Wall,
                _ if is_constant => Role::Ground,
                _ => Role::Piece,
            };
            self.number(text, role)
        };
        let numbers: Vec<_> = glyphs.into_iter().map(number).collect();
        Ok((rows, columns, cells.into_iter().map(|glyph| numbers[glyph as usize]).collect()))
    }

    fn paint_layer(&mut self, machine: &mut Machine, layer: &Layer, role: Role) -> Result<Vec<(usize, u32)>> {
        let mut paint = Vec::new();
        machine.comprehend(&layer.clauses, &mut |machine| {
            let cells = machine.value(&layer.cells)?;
            let text = machine.value(&layer.glyph)?.display(&layer.glyph.ty).to_string();
            let role = if text == "#" && role != Role::Walker { Role::Wall } else { role };
            let glyph = self.number(text, role);
            each_position(&cells, self.rows, self.columns, |at| paint.push((at, glyph)));
            Ok(())
        })?;
        // Of the dabs on one cell, the last shows.
        paint.reverse();
        paint.sort_by_key(|&(at, _)| at);
        paint.dedup_by_key(|&mut (at, _)| at);
        Ok(paint)
    }

    /// Keeps the top left corner, and blanks what is cut off.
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
        (self.rows, self.columns) = (rows, columns);
    }

    fn number(&mut self, text: String, role: Role) -> u32 {
        *self.numbers.entry(Glyph { text, role }).or_insert_with_key(|glyph| {
            self.glyphs.push(glyph.clone());
            self.glyphs.len() as u32 - 1
        })
    }
}
