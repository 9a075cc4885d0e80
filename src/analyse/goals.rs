//! Lists the goals, less those that are known to be out of reach.
//!
//! Slots get their codes one after another, within the goal's outline and what the moves conserve. The table's own
//! test then has the last word on each state.

use super::Analysis;
use crate::compile::{Size, Tests, Variable, allows};
use crate::problem::{Bug, Result};
use crate::search::Space;

/// Listing may take this many steps for each state that is asked for, beyond one for each slot.
const STEPS_A_STATE: usize = 16;
/// These two limits keep a listing to a fraction of a second, and a few tens of megabytes.
const MOST_STEPS: usize = 1 << 24;
const MOST_WORDS: usize = 1 << 21;
/// The listing recurses once for each slot.
const MOST_SLOTS: usize = 2048;

pub(crate) enum Goals {
    /// No reachable goal is missing from the list, and all in it keep the table's invariants.
    Listed(Vec<u64>),
    /// Each goal differs from each start in a parity.
    OfOtherParity,
    TooMany,
}

impl Goals {
    pub(crate) fn listed(self) -> Option<Vec<u64>> {
        match self {
            Self::Listed(goals) => Some(goals),
            Self::OfOtherParity => Some(vec![]),
            Self::TooMany => None,
        }
    }
}

impl Analysis<'_> {
    /// Lists the goals, but gives up after looking at about `most` states.
    pub(crate) fn goals(&self, most: usize) -> Result<Goals> {
        let (slots, words) = (&self.operators.slots, self.table.words());
        let unfilled = |size| PartialSize { size, set: 0, open: size.slots.len() as i64 };
        let mut lister = Lister {
            analysis: self,
            stock_of: vec![None; slots.len()],
            stocks: vec![],
            sizes: self.goal.sizes.iter().map(unfilled).collect(),
            codes: vec![0; slots.len()],
            states: vec![],
            states_left: most.min(MOST_WORDS / words),
            steps_left: most.saturating_mul(STEPS_A_STATE + slots.len()).min(MOST_STEPS),
        };
        for field in &self.fields {
            let Some(contents) = self.contents(field) else { continue };
            let mut stock = vec![0; contents.last().map_or(0, |&most| most as usize + 1)];
            for code in contents {
                stock[code as usize] += 1;
            }
            lister.stock_of[field.slots.clone()].fill(Some(lister.stocks.len()));
            lister.stocks.push(stock);
        }
        if slots.len() > MOST_SLOTS || !self.goal.cases.iter().all(|tests| lister.list(tests)) {
            return Ok(Goals::TooMany);
        }
        let mut candidates = lister.states;
        self.table.model().encoding.sort_bags(&mut candidates);
        let mut goals = vec![];
        let keeps_invariants = |state: &&[u64]| self.table.shape().admits(state) || Bug::UnlawfulGoal.is_planted();
        for state in candidates.chunks_exact(words).filter(keeps_invariants) {
            goals.extend(self.table.find_goal(state)?.map(|_| state));
        }
        let flips = self.flips();
        let kept = goals.iter().filter(|goal| flips.as_ref().is_none_or(|flips| flips.admits(goal)));
        let kept: Vec<u64> = kept.flat_map(|goal| goal.iter().copied()).collect();
        Ok(if kept.is_empty() && !goals.is_empty() { Goals::OfOtherParity } else { Goals::Listed(kept) })
    }
}

struct Lister<'a> {
    analysis: &'a Analysis<'a>,
    /// For a slot of a field whose codes are only exchanged: which of `stocks` says how many of each are left.
    stock_of: Vec<Option<usize>>,
    stocks: Vec<Vec<u32>>,
    sizes: Vec<PartialSize<'a>>,
    codes: Vec<u64>,
    states: Vec<u64>,
    states_left: usize,
    steps_left: usize,
}

/// How many of a size's slots are set so far, and how many have no code yet.
struct PartialSize<'a> {
    size: &'a Size,
    set: i64,
    open: i64,
}

/// A slot, and the codes to try in it.
type Choice = (usize, Vec<u64>);

impl Lister<'_> {
    /// Lists the states that pass `tests`. Says whether it finished within the limits.
    fn list(&mut self, tests: &Tests) -> bool {
        let choice = |(slot, variable): (usize, &Variable)| {
            let is_allowed = |&code: &u64| allows(tests, slot, code as usize);
            (slot, (0..variable.values).filter(is_allowed).collect())
        };
        let mut choices: Vec<Choice> = self.analysis.operators.slots.iter().enumerate().map(choice).collect();
        choices.sort_by_key(|(_, codes)| codes.len());
        self.fill(&choices).is_some()
    }

    fn fill(&mut self, choices: &[Choice]) -> Option<()> {
        let [(slot, codes), rest @ ..] = choices else { return self.keep() };
        self.steps_left = self.steps_left.checked_sub(1)?;
        for &code in codes {
            let stock = self.stock_of[*slot].map(|stock| &self.stocks[stock]);
            if stock.is_some_and(|stock| stock.get(code as usize).is_none_or(|&left| left == 0)) {
                continue;
            }
            self.codes[*slot] = code;
            self.count(*slot, 1);
            let may_fit =
                |it: &PartialSize| it.set <= *it.size.allowed.end() && it.set + it.open >= *it.size.allowed.start();
            if self.sizes.iter().all(may_fit) {
                self.fill(rest)?;
            }
            self.count(*slot, -1);
        }
        Some(())
    }

    /// Counts a slot's code as placed, or with -1 as taken back.
    fn count(&mut self, slot: usize, times: i32) {
        let code = self.codes[slot];
        if let Some(stock) = self.stock_of[slot] {
            let left = &mut self.stocks[stock][code as usize];
            *left = left.wrapping_add_signed(-times);
        }
        for partial in self.sizes.iter_mut().filter(|partial| partial.size.slots.binary_search(&slot).is_ok()) {
            partial.set += i64::from(times) * code as i64;
            partial.open -= i64::from(times);
        }
    }

    fn keep(&mut self) -> Option<()> {
        self.states_left = self.states_left.checked_sub(1)?;
        let Analysis { implied, operators, table, .. } = self.analysis;
        if implied.as_ref().is_none_or(|implied| implied.admits(&self.codes)) {
            let start = self.states.len();
            self.states.resize(start + table.words(), 0);
            for (slot, &code) in operators.slots.iter().zip(&self.codes) {
                slot.write(&mut self.states[start..], code);
            }
        }
        Some(())
    }
}
