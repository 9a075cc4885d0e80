//! What the cells of a picture show. Each different glyph has a number.

use rustc_hash::FxHashMap;
use serde::Serialize;

/// The glyph of a cell that is outside the picture.
pub(crate) const BLANK: u32 = 0;

/// What a glyph was painted by, which says how it should look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    /// A character that walls are usually drawn with.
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
pub(crate) struct Glyph {
    pub text: String,
    pub role: Role,
}

pub(crate) struct Glyphs {
    pub list: Vec<Glyph>,
    numbers: FxHashMap<Glyph, u32>,
}

impl Glyphs {
    pub(crate) fn new() -> Self {
        Self { list: vec![Glyph { text: String::new(), role: Role::Ground }], numbers: FxHashMap::default() }
    }

    pub(crate) fn number(&mut self, text: String, role: Role) -> u32 {
        *self.numbers.entry(Glyph { text, role }).or_insert_with_key(|glyph| {
            self.list.push(glyph.clone());
            self.list.len() as u32 - 1
        })
    }

    pub(crate) fn of_base(&mut self, text: String, is_constant: bool) -> u32 {
        let role = match &*text {
            "#" | "█" => Role::Wall,
            "X" | "x" if is_constant => Role::Wall,
            _ if is_constant => Role::Ground,
            _ => Role::Piece,
        };
        self.number(text, role)
    }

    pub(crate) fn of_layer(&mut self, text: String, role: Role) -> u32 {
        let role = if text == "#" && role != Role::Walker { Role::Wall } else { role };
        self.number(text, role)
    }
}
