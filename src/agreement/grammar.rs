//! Expands a grammar from `tests/grammars` into random text.
//!
//! A grammar is a list of features. Each starts with `[name]`, and has rules such as `int: 1 ¦ ($int + $int)`, which
//! give a symbol some alternatives. An indented line continues a rule, and `\n` is a line end. The first feature is
//! always active; another adds its rules where it is named, which is how a field or local comes into scope.
//!
//! | In a rule | Stands for |
//! |---|---|
//! | `$int` | one of the alternatives that the active features have for `int` |
//! | `$!int` | the same, but each seed takes the next alternative, so that a few seeds cover them all |
//! | `$(int i ?risky @field)` | the same, with the feature `i`, perhaps `risky`, and some feature that has a `field` |
//! | `$3*int` | three of them |
//! | `$*field` | one from each active feature that has any, each on its own line |
//! | `m#` | `m` and a number that is used once |

use std::ops::Range;

use super::dice::Dice;

struct Feature {
    name: String,
    rules: Vec<(String, String)>,
}

impl Feature {
    fn alternatives(&self, symbol: &str) -> impl Iterator<Item = &str> {
        self.rules.iter().filter(move |(name, _)| name == symbol).map(|(_, template)| template.as_str())
    }
}

pub(super) struct Grammar(Vec<Feature>);

/// A text, and the symbol that each part of it came from.
#[derive(Clone, Default)]
pub(super) struct Derivation {
    pub text: String,
    pub parts: Vec<(String, Range<usize>)>,
}

impl Grammar {
    pub(super) fn named(name: &str) -> Self {
        let path = format!("{}/tests/grammars/{name}.grammar", env!("CARGO_MANIFEST_DIR"));
        let source = std::fs::read_to_string(path).expect("the grammar is there");
        let mut features: Vec<Feature> = Vec::new();
        for line in source.replace("\n  ", "\\n").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            if let Some(name) = line.strip_prefix('[') {
                features.push(Feature { name: name.trim_end_matches(']').into(), rules: vec![] });
            } else {
                let (symbol, templates) = line.split_once(':').expect("a rule has a colon");
                let rules = templates.split('¦').map(|template| (symbol.into(), template.trim().replace("\\n", "\n")));
                features.last_mut().expect("a grammar starts with a feature").rules.extend(rules);
            }
        }
        Self(features)
    }

    /// Expands the symbol `puzzle`.
    pub(super) fn derive(&self, seed: u64, dice: &mut Dice) -> Derivation {
        let (deepest, active, made) = (3 + dice.below(3), vec![&self.0[0]], Derivation::default());
        let mut expander = Expander { features: &self.0, active, dice, deepest, seed_digits: seed as usize, made };
        expander.symbol("puzzle", 0);
        expander.made
    }
}

struct Expander<'g> {
    features: &'g [Feature],
    active: Vec<&'g Feature>,
    dice: &'g mut Dice,
    /// The nearer to this depth, the likelier an alternative with no symbols in it. Past it, a symbol that has none
    /// takes its first alternative.
    deepest: usize,
    /// What is left of the seed, whose digits choose for one `$!` after another.
    seed_digits: usize,
    made: Derivation,
}

impl<'g> Expander<'g> {
    fn symbol(&mut self, symbol: &str, depth: usize) {
        let is_leaf = |template: &&str| !template.contains('$');
        let of = |features: &[&'g Feature]| features.iter().flat_map(|it| it.alternatives(symbol)).collect::<Vec<_>>();
        let (mut general, mut special) = (of(&self.active[..1]), of(&self.active[1..]));
        let is_recursive = self.made.parts.iter().any(|(open, span)| span.end == usize::MAX && open == symbol);
        let has_leaf = general.iter().chain(&special).any(is_leaf);
        if has_leaf && self.dice.below(self.deepest) < depth {
            general.retain(is_leaf);
            special.retain(is_leaf);
        } else if is_recursive && depth >= self.deepest {
            return self.template(symbol, general[0], depth);
        }
        assert!(!general.is_empty() || !special.is_empty(), "no active feature has a rule for `{symbol}`");
        // A lone general alternative is a default, which any other replaces.
        let is_special = general.len() <= 1 || self.dice.below(3) < 1 + usize::from(general.iter().all(is_leaf));
        let template = self.dice.pick(if is_special && !special.is_empty() { &special } else { &general });
        self.template(symbol, template, depth + usize::from(has_leaf || is_recursive));
    }

    fn template(&mut self, symbol: &str, template: &str, depth: usize) {
        let part = self.made.parts.len();
        self.made.parts.push((symbol.into(), self.made.text.len()..usize::MAX));
        let mut pieces = template.split('$');
        self.made.text += &pieces.next().unwrap_or("").replace("m#", &format!("m{part}"));
        for piece in pieces {
            let rest = self.hole(piece, depth);
            self.made.text += rest;
        }
        self.made.parts[part].1.end = self.made.text.len();
    }

    /// Expands what follows a `$`, and gives the text after it.
    fn hole<'t>(&mut self, text: &'t str, depth: usize) -> &'t str {
        if let Some((inside, rest)) = text.strip_prefix('(').and_then(|text| text.split_once(')')) {
            let (outer, words) = (self.active.len(), inside.split(' ').collect::<Vec<_>>());
            words[1..].iter().for_each(|word| self.activate(word));
            self.symbol(words[0], depth);
            self.active.truncate(outer);
            return rest;
        }
        let (is_in_turn, text) = text.strip_prefix('!').map_or((false, text), |text| (true, text));
        let starred = text.split_once('*').filter(|(count, _)| count.bytes().all(|byte| byte.is_ascii_digit()));
        let (count, text) = starred.unwrap_or(("1", text));
        let (symbol, rest) = text.split_at(text.find(|char: char| !char.is_ascii_lowercase()).unwrap_or(text.len()));
        match count.parse() {
            _ if is_in_turn => self.in_turn(symbol, depth),
            Ok(count) => (0..count).for_each(|_: usize| self.symbol(symbol, depth)),
            Err(_) => self.one_from_each(symbol, depth),
        }
        rest
    }

    fn in_turn(&mut self, symbol: &str, depth: usize) {
        let alternatives: Vec<&str> = self.active.iter().flat_map(|feature| feature.alternatives(symbol)).collect();
        let template = alternatives[self.seed_digits % alternatives.len()];
        self.seed_digits /= alternatives.len();
        self.template(symbol, template, depth);
    }

    fn one_from_each(&mut self, symbol: &str, depth: usize) {
        for feature in self.active.clone() {
            let alternatives: Vec<&str> = feature.alternatives(symbol).collect();
            if !alternatives.is_empty() {
                let template = self.dice.pick(&alternatives);
                self.template(symbol, template, depth);
                self.made.text.push('\n');
            }
        }
    }

    fn activate(&mut self, word: &str) {
        let fits = |feature: &&Feature| match word.strip_prefix('@') {
            Some(symbol) => feature.alternatives(symbol).next().is_some(),
            None => feature.name == word.trim_start_matches('?'),
        };
        let feature = self.dice.pick(&self.features.iter().filter(fits).collect::<Vec<_>>());
        let is_active = self.active.iter().any(|active| active.name == feature.name);
        if !is_active && (!word.starts_with('?') || self.dice.below(2) == 0) {
            self.active.push(feature);
        }
    }
}
