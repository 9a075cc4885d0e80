//! Cuts a puzzle down to a small one that still shows a fault.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::grammar::Derivation;

/// Each try at a mid-sized puzzle is a whole search, so reducing one stops after this long.
const TIME_LIMIT: Duration = Duration::from_secs(20);

impl Derivation {
    /// Changes a part of the text, and forgets the symbols inside it.
    pub(super) fn replace(&mut self, range: Range<usize>, text: &str) {
        let moved = |offset: usize| if offset >= range.end { offset - range.len() + text.len() } else { offset };
        self.parts
            .retain(|(_, part)| [part.start, part.end].iter().all(|end| *end <= range.start || *end >= range.end));
        self.parts.iter_mut().for_each(|(_, part)| *part = moved(part.start)..moved(part.end));
        self.text.replace_range(range, text);
    }

    /// Shorter texts for each symbol and line, the largest savings first.
    fn edits(&self) -> Vec<(Range<usize>, String)> {
        let mut edits = Vec::new();
        for (symbol, outer) in &self.parts {
            let inner = self
                .parts
                .iter()
                .filter(|(other, it)| other == symbol && outer.start <= it.start && it.end <= outer.end);
            let texts = ["", "0", "1", "true", "false"].into_iter().chain(inner.map(|(_, it)| &self.text[it.clone()]));
            edits.extend(texts.filter(|text| text.len() < outer.len()).map(|text| (outer.clone(), text.to_string())));
        }
        let starts: Vec<usize> = [0].into_iter().chain(self.text.match_indices('\n').map(|(end, _)| end + 1)).collect();
        for lines in 1..=6 {
            edits.extend(starts.windows(lines + 1).map(|run| (run[0]..run[lines], String::new())));
        }
        edits.sort_by_key(|(range, text)| std::cmp::Reverse(range.len() - text.len()));
        edits
    }

    /// Makes every edit after which the text `still_fails`.
    pub(super) fn reduced(mut self, still_fails: impl Fn(&str) -> bool) -> String {
        let edited = |from: &Self, (range, text): (Range<usize>, String)| {
            let mut smaller = from.clone();
            smaller.replace(range, &text);
            smaller
        };
        let began = Instant::now();
        while let Some(smaller) = (self.edits().into_iter().take_while(|_| began.elapsed() < TIME_LIMIT))
            .map(|edit| edited(&self, edit))
            .find(|it| still_fails(&it.text))
        {
            self = smaller;
        }
        self.text
    }
}
