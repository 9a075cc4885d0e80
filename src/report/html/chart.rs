//! The page that charts the number of states at each distance.

use askama::Template;

use crate::problem::Grouped;
use crate::solver::Level;

/// Beyond this many distances, each bar stands for several.
const MOST_BARS: u64 = 160;

#[derive(Template)]
#[template(path = "chart.html")]
pub(crate) struct Chart {
    title: String,
    cases: Vec<Histogram>,
}

struct Histogram {
    /// Each sums `span` distances.
    bars: Vec<Level>,
    span: u64,
    total: Level,
    is_whole: bool,
}

impl Chart {
    pub(crate) fn new(puzzle: &str) -> Self {
        Self { title: super::title(puzzle), cases: Vec::new() }
    }

    /// `is_whole` says that no depth was set.
    pub(crate) fn begin_case(&mut self, is_whole: bool) {
        self.cases.push(Histogram { bars: Vec::new(), span: 1, total: Level::default(), is_whole });
    }

    /// Levels come in order of distance.
    pub(crate) fn add(&mut self, level: Level) {
        let Histogram { bars, span, total, .. } = self.cases.last_mut().expect("a case has begun");
        while level.distance / *span >= MOST_BARS {
            let sum = |pair: &[Level]| {
                let mut sum = pair[0];
                sum.absorb(pair.get(1).copied().unwrap_or_default());
                sum
            };
            (*bars, *span) = (bars.chunks(2).map(sum).collect(), *span * 2);
        }
        let bar = (level.distance / *span) as usize;
        bars.resize(bar + 1, Level::default());
        bars[bar].absorb(level);
        total.absorb(level);
    }
}

impl Histogram {
    /// The top of the scale: a round number whose quarters are whole.
    fn top(&self) -> u64 {
        let quarter = self.bars.iter().map(|bar| bar.states).max().unwrap_or(0).div_ceil(4).max(1);
        4 * quarter.next_multiple_of(10u64.pow(quarter.ilog10()))
    }

    fn height(&self, bar: &Level) -> String {
        format!("{:.2}", 100.0 * bar.states as f64 / self.top() as f64)
    }

    fn distances(&self, bar: usize) -> String {
        let first = bar as u64 * self.span;
        match first.saturating_add(self.span - 1).min(self.total.distance) {
            last if last == first => Grouped(first).to_string(),
            last => format!("{} to {}", Grouped(first), Grouped(last)),
        }
    }

    /// The text under a bar. Only a few have one, so that they fit on a phone.
    fn tick(&self, bar: usize) -> Option<Grouped> {
        let most = if self.total.distance < 10_000 { 8 } else { 3 };
        let every = [1, 2, 5, 10, 20, 50].into_iter().find(|every| self.bars.len() <= every * most).unwrap_or(80);
        bar.is_multiple_of(every).then(|| Grouped(bar as u64 * self.span))
    }
}
