//! The table on the evaluator: decode, run, encode. Small searches end before compiling would have paid.

use std::ops::ControlFlow::{Break, Continue};

use super::Table;
use crate::compile::backend::Sought;
use crate::eval::Outcome;
use crate::limits::{Budget, with_stack};
use crate::problem::{Result, Suspect};
use crate::search::{Space, Successors};

impl Table<'_> {
    pub(super) fn expand_by_evaluator(&self, states: &[u64], out: &mut Successors, budget: &Budget) -> Result<usize> {
        let (words, is_weighted) = (self.words(), !self.model().has_equal_costs());
        let room = (out.states.len() / words).min(if is_weighted { out.costs.len() } else { usize::MAX });
        with_stack(self.case.program.depth, || {
            let mut machine = self.case.machine(budget);
            out.failed = false;
            for (done, state) in states.chunks_exact(words).enumerate() {
                budget.poll()?;
                let (state, before) = (self.decode(state), out.len);
                for move_index in 0..self.case.program.moves.len() {
                    let mut packed = Ok(());
                    let flow = machine.attempts(&state, move_index, |_, outcome| {
                        match outcome {
                            Outcome::Taken { .. } if out.len == room => return Break(()),
                            Outcome::Taken { state, cost, .. } => {
                                let successor = &mut out.states[out.len * words..][..words];
                                successor.fill(0);
                                let is_foreseen = (self.model().costs.0..=self.model().costs.1).contains(&cost);
                                packed = Suspect::Compiler
                                    .unless(is_foreseen, "a move has a cost that was ruled out")
                                    .and_then(|()| self.pack(state, successor));
                                if packed.is_err() {
                                    return Break(());
                                }
                                if is_weighted {
                                    out.costs[out.len] = cost;
                                }
                                out.len += 1;
                            }
                            Outcome::Failed(_) => out.failed = true,
                            Outcome::Refused(_) => {}
                        }
                        Continue(())
                    })?;
                    packed?;
                    if flow.is_break() {
                        (out.len, out.failed) = (before, false);
                        return Ok(done);
                    }
                }
                out.ends[done] = out.len as u32;
                if out.failed {
                    return Ok(done + 1);
                }
            }
            Ok(states.len() / words)
        })
    }

    pub(super) fn find_by_evaluator(&self, sought: Sought, states: &[u64], budget: &Budget) -> Result<Option<usize>> {
        with_stack(self.case.program.depth, || {
            let mut machine = self.case.machine(budget);
            for (position, state) in states.chunks_exact(self.words()).enumerate() {
                let found = match machine.is_goal(&self.decode(state)) {
                    Err(problem) if problem.stops_the_run() => return Err(problem),
                    Err(_) => sought == Sought::Failure,
                    Ok(is_goal) => is_goal && sought == Sought::Goal,
                };
                if found {
                    return Ok(Some(position));
                }
            }
            Ok(None)
        })
    }
}
