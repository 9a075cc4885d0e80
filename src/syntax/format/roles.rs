//! What only the grammar can say about a token, by the token's offset.

use rustc_hash::FxHashSet;

use crate::syntax::grammar::{Pair, Rule, span};

const SUFFIXES: [Rule; 7] =
    [Rule::arguments, Rule::index, Rule::parameters, Rule::choices, Rule::size_one, Rule::sizes, Rule::maximum];

#[derive(Default)]
pub(super) struct Roles {
    /// Both braces of each block, unlike those of a set or map.
    pub blocks: FxHashSet<usize>,
    /// The braces of the blocks that span several lines.
    pub multiline_blocks: FxHashSet<usize>,
    /// The first token of each item and statement, and a statement's `else`. Any other token continues a line.
    pub items: FxHashSet<usize>,
    /// Each minus that is a sign.
    pub signs: FxHashSet<usize>,
    /// Each bracket that belongs to what stands before it, as in `f(x)` and `array[3]`.
    pub suffixes: FxHashSet<usize>,
}

impl Roles {
    pub(super) fn of(file: Pair) -> Self {
        let mut roles = Self::default();
        roles.items.extend(file.clone().into_inner().map(|item| span(&item).start));
        for pair in file.into_inner().flatten() {
            let start = span(&pair).start;
            match pair.as_rule() {
                Rule::block | Rule::layers | Rule::enumeration | Rule::input | Rule::state => roles.add_block(pair),
                Rule::branch => {
                    let elses = pair.into_inner().filter(|part| matches!(part.as_rule(), Rule::ELSE | Rule::block));
                    roles.items.extend(elses.map(|part| span(&part).start));
                }
                Rule::negate => roles.signs.extend([start]),
                rule if SUFFIXES.contains(&rule) => roles.suffixes.extend([start]),
                _ => {}
            }
        }
        roles
    }

    fn add_block(&mut self, pair: Pair) {
        let (whole, text) = (span(&pair), pair.as_str());
        let parts = pair.into_inner().skip_while(|part| part.as_rule() != Rule::OPEN_BRACE);
        let starts: Vec<_> = parts.map(|part| span(&part).start).collect();
        let braces = [starts[0], whole.end - 1];
        self.blocks.extend(braces);
        if text[starts[0] - whole.start..].contains(['\n', '\r']) {
            self.multiline_blocks.extend(braces);
        }
        self.items.extend(starts);
    }
}
