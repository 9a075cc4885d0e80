//! Calling generated code. It reads a batch of states and its own tables, and writes only within `room`.
#![allow(unsafe_code)]

use std::sync::Arc;

use super::machine_code::MachineCode;
use crate::compile::ir::Column;
use crate::limits::Budget;
use crate::problem::{Problem, Result};
use crate::search::Successors;

/// Machine code, with the tables and constants that it reads.
pub(crate) struct Kernel {
    pub(super) code: Arc<MachineCode>,
    /// The words of each state that the code reads, and of each successor that it writes.
    pub(super) words: (usize, usize),
    pub(super) weighted: bool,
    pub(super) data: Data,
}

/// What generated code reads besides the state.
#[derive(Default)]
pub(super) struct Data {
    pub constants: Vec<i64>,
    /// The code holds the addresses of these tables, so they must live as long as it does.
    pub tables: Vec<Arc<Column>>,
    /// How much of the buffer of template parameters the code reads.
    pub buffer_len: usize,
}

/// The one argument of generated code, which returns how many states it has expanded.
#[repr(C)]
pub(super) struct Call<'a> {
    pub states: *const u64,
    pub count: usize,
    pub successors: *mut u64,
    pub costs: *mut u64,
    pub ends: *mut u32,
    pub len: usize,
    pub room: usize,
    pub failed: usize,
    pub constants: *const i64,
    pub buffer: *const i64,
    /// Rounds of loops left until `poll` is called.
    pub fuel: usize,
    /// Gives more fuel, or 0 if the run must stop.
    pub poll: extern "C" fn(&mut Call) -> usize,
    budget: &'a Budget,
    stopped: Option<Problem>,
}

const FUEL: usize = 1 << 16;

extern "C" fn poll(call: &mut Call) -> usize {
    call.stopped = call.budget.poll().err();
    if call.stopped.is_some() { 0 } else { FUEL }
}

impl Kernel {
    /// Does what `Space::expand` promises.
    pub(crate) fn expand(
        &self,
        states: &[u64],
        buffer: &[i64],
        out: &mut Successors,
        budget: &Budget,
    ) -> Result<usize> {
        let states = &states[..states.len().min(out.ends.len() * self.words.0)];
        let expanded = self.run(states, buffer, out, budget)?;
        if !self.code.emits {
            out.ends[..expanded].fill(out.len as u32);
        }
        Ok(expanded)
    }

    /// The first of `states` in which code that emits nothing fails.
    pub(crate) fn first_failing(&self, states: &[u64], buffer: &[i64], budget: &Budget) -> Result<Option<usize>> {
        assert!(!self.code.emits);
        let mut out = Successors::default();
        let done = self.run(states, buffer, &mut out, budget)?;
        Ok(out.failed.then(|| done - 1))
    }

    fn run(&self, states: &[u64], buffer: &[i64], out: &mut Successors, budget: &Budget) -> Result<usize> {
        let per_state = |len: usize, words: usize| if words == 1 { len } else { len / words };
        let room =
            per_state(out.states.len(), self.words.1).min(if self.weighted { out.costs.len() } else { usize::MAX });
        assert!(out.len <= room && buffer.len() >= self.data.buffer_len);
        let mut call = Call {
            states: states.as_ptr(),
            count: per_state(states.len(), self.words.0),
            successors: out.states.as_mut_ptr(),
            costs: out.costs.as_mut_ptr(),
            ends: out.ends.as_mut_ptr(),
            len: out.len,
            room: room.min(u32::MAX as usize),
            failed: 0,
            constants: self.data.constants.as_ptr(),
            buffer: buffer.as_ptr(),
            fuel: FUEL,
            poll,
            budget,
            stopped: None,
        };
        // SAFETY: the code was generated with this signature, and `self.code` keeps it mapped. It reads `count` states,
        // checks `room` before it emits, and writes an end for each state only if it emits, where `expand` has cut the
        // batch to fit. Every table index is clamped unless the bits that it is made from keep it in bounds, and
        // so is every index into the buffer, which is no shorter than `buffer_len`.
        let done = unsafe {
            let function = std::mem::transmute::<*const u8, extern "C" fn(&mut Call) -> usize>(self.code.entry());
            function(&mut call)
        };
        (out.len, out.failed) = (call.len, call.failed != 0);
        call.stopped.map_or(Ok(done), Err)
    }
}
