//! What `--stats` and `solve check` say about the shortcuts.

use std::fmt::Write;

use super::earn::MOST_SPLITTING;
use super::heuristics::Heuristics;
use super::pattern_cache::PatternCache;
use crate::analyse::{self, Analysis, Goals, Inverse, Obstacle};
use crate::compile::Table;
use crate::problem::{Count, Result};
use crate::search::Space;
use crate::solver::{Method, Stats};

/// The most states that `solve check` looks at to list the goals.
const CHECKED_GOALS: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shortcut {
    Bidirectional,
    Guided,
    Parity,
    DeadCells,
}

impl Shortcut {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Bidirectional => Method::Bidirectional.name(),
            Self::Guided => Method::Guided.name(),
            Self::Parity => "parity",
            Self::DeadCells => "dead cells",
        }
    }
}

/// What came of looking for shortcuts in one search.
#[derive(Default)]
pub(super) struct Taken {
    /// What showed that there is no solution, with no search.
    pub proof: Option<&'static str>,
    pub passed_over: Vec<(Shortcut, Obstacle)>,
}

impl Taken {
    pub(super) fn pass_over(&mut self, shortcut: Shortcut, obstacle: &Obstacle) {
        self.passed_over.retain(|(other, _)| *other != shortcut);
        self.passed_over.push((shortcut, obstacle.clone()));
    }

    pub(super) fn pass_over_all(&mut self, obstacle: &Obstacle) {
        self.pass_over(Shortcut::Bidirectional, obstacle);
        self.pass_over(Shortcut::Guided, obstacle);
    }

    pub(super) fn unless_refused<T>(&mut self, shortcut: Shortcut, found: Result<T, Obstacle>) -> Option<T> {
        found.inspect_err(|obstacle| self.pass_over(shortcut, obstacle)).ok()
    }

    /// Says why methods were passed over, or why the one that was `asked` for gave way.
    pub(super) fn record(&self, asked: Method, stats: &mut Stats) {
        let reasons = self.passed_over.iter().map(|(shortcut, obstacle)| (shortcut.name(), obstacle));
        if asked == Method::Auto {
            stats.passed_over = reasons.map(|(name, obstacle)| format!("{name}: {obstacle}")).collect();
        } else {
            let mut own = reasons.filter(|(name, _)| *name == asked.name());
            stats.gave_way = own.next().map(|(name, obstacle)| format!("{name} gave way: {obstacle}"));
        }
    }
}

/// A line for each shortcut: what it has to work with, or why it does not apply.
pub(crate) fn describe(table: &Table, starts: &[u64]) -> Result<String> {
    let operators = match analyse::is_fit(table).and_then(|()| analyse::find_operators(table, MOST_SPLITTING)) {
        Ok(operators) => operators,
        Err(obstacle) => return Ok(format!("Shortcuts: none, as {obstacle}\n")),
    };
    let analysis = Analysis::new(table, starts, operators);
    let (permutation, goals) = (analysis.permutation(), analysis.goals(CHECKED_GOALS)?);
    let bidirectional = analysis.inverse().and_then(|inverse| {
        let moves = if let Inverse::Itself = inverse { "the moves undo each other" } else { "the moves run backward" };
        match &goals {
            Goals::Listed(goals) => {
                Ok(format!("{moves}, from {}", Count((goals.len() / table.words()) as u64, "goal")))
            }
            Goals::OfOtherParity => Ok(moves.into()),
            Goals::TooMany => Err(Obstacle::ManyGoals),
        }
    });
    let guided = Heuristics::new(&analysis, &permutation, &PatternCache::default())
        .map(|heuristics| format!("by {}", heuristics.names().collect::<Vec<_>>().join(" and ")));
    let parity = match (permutation.and_then(|permutation| analysis.has_other_sign(&permutation)), goals) {
        (Ok(true), _) | (_, Goals::OfOtherParity) => Ok("it proves that there is no solution".into()),
        (Err(_), _) if !analysis.keeps_parity_of_flags() => Err(Obstacle::NoParity),
        _ => Ok("but it does not rule out a solution".into()),
    };
    let dead_cells = analysis.dead_cells().map(|dead| {
        let count = |mask: &[u64]| mask.iter().map(|word| u64::from(word.count_ones())).sum();
        format!("{} from which no goal can be reached", Count(count(&dead.forward), "place"))
    });

    let mut text = String::from("Shortcuts\n");
    let shortcuts = [Shortcut::Bidirectional, Shortcut::Guided, Shortcut::Parity, Shortcut::DeadCells];
    for (shortcut, found) in shortcuts.into_iter().zip([bidirectional, guided, parity, dead_cells]) {
        let verdict =
            found.map_or_else(|obstacle| format!("no, {obstacle}"), |detail: String| format!("yes, {detail}"));
        writeln!(text, "  {}: {verdict}", shortcut.name()).expect("a string takes any text");
    }
    Ok(text)
}
