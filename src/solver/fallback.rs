//! What a search does without, once it has run out of memory or a run-time check has failed.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use super::{Method, Plan};
use crate::compile::Engine;
use crate::limits::Budget;
use crate::problem::{Bug, Kind, Problem, Suspect};
use crate::search::FastPath;

/// The parts in which a puzzle has shown a fault. None of its later cases uses them.
#[derive(Default)]
pub(super) struct Suspects(AtomicU8);

impl Suspects {
    /// Says whether the suspect is new, so that there is a plainer way to try.
    pub(super) fn add(&self, suspect: Suspect, plan: &Plan, fault: &Problem, budget: &Budget) -> bool {
        debug_assert!(Bug::planted().is_some(), "{}", fault.message);
        self.0.fetch_or(1 << suspect as u8, Relaxed);
        let instead = match suspect {
            Suspect::Shortcuts => "the search starts again with no shortcuts",
            Suspect::GridEngines => "the search starts again without the grid engines",
            Suspect::Compiler => "the search starts again on the evaluator, which is far slower",
        };
        let warning = Problem::new(Kind::Warning, &fault.message).note(instead);
        budget.warn(warning.help("this is a bug in `solve`, not in the puzzle: please report it, with the input"));
        plan.without(suspect) != *plan
    }

    /// The plan less all suspects, if there are any.
    pub(super) fn trusted(&self, plan: &Plan) -> Option<Plan> {
        let bits = Some(self.0.load(Relaxed)).filter(|&bits| bits != 0)?;
        let all = [Suspect::Shortcuts, Suspect::GridEngines, Suspect::Compiler].into_iter();
        Some(all.filter(|&suspect| bits >> suspect as u8 & 1 == 1).fold(plan.clone(), |plan, it| plan.without(it)))
    }
}

impl Plan {
    pub(super) fn without(&self, suspect: Suspect) -> Self {
        let mut plan = self.clone();
        match suspect {
            Suspect::Shortcuts => plan.method = Method::Bfs,
            Suspect::GridEngines => plan.without_lattice = true,
            Suspect::Compiler => {
                (plan.method, plan.engine, plan.switches.template) =
                    (Method::Bfs, Some(Engine::Evaluator), Some(false));
                plan.forbidden = FastPath::ALL.into_iter().collect();
            }
        }
        plan
    }
}
