//! Turns lowered statements into kernels, and reuses the machine code of earlier cases.

use std::sync::Arc;

use cranelift_codegen::ir::Function;

use super::Kernel;
use super::control::{KernelSpec, translate};
use super::machine_code::{MachineCode, compile, host};
use crate::limits::Budget;
use crate::problem::{Kind, Problem};

/// How many functions are kept for later cases.
const KEPT: usize = 64;

/// The first few kernels have their constants written into the code. After that there are evidently many cases, so
/// constants become data, and cases that differ only in them share one function.
const TAILORED: usize = 4;

/// The bytes of arrays that one function may keep on the stack, which is short on a search's threads.
const MOST_STACK: usize = 1 << 19;

/// Cranelift polls no budget, so its memory is estimated beforehand, at somewhat more than an instruction takes.
const BYTES_AN_INSTRUCTION: usize = 1200;

#[derive(Default)]
pub(crate) struct Backend {
    kernels: usize,
    /// The functions that later cases may reuse, the most recently used last.
    shared: Vec<(Function, Arc<MachineCode>)>,
}

impl Backend {
    /// Compiles a kernel, or reuses the code of an earlier one. None if this host can't run it.
    pub(crate) fn kernel(&mut self, spec: &KernelSpec, budget: &Budget) -> Option<Kernel> {
        let isa = host()?;
        self.kernels += 1;
        let (function, data) = translate(spec, self.kernels > TAILORED, isa.as_ref());
        if function.sized_stack_slots.values().map(|slot| slot.size as usize).sum::<usize>() > MOST_STACK {
            return None;
        }
        let code = if let Some(at) = self.shared.iter().rposition(|(known, _)| known.stencil == function.stencil) {
            self.shared.remove(at).1
        } else {
            let compiled = if budget.affords(function.dfg.num_insts() * BYTES_AN_INSTRUCTION) {
                compile(function.clone(), spec.emits() > 0, isa).map_err(|error| error.to_string())
            } else {
                Err("compiling them would pass the memory limit".into())
            };
            let warning =
                |cause| Problem::new(Kind::Warning, "the moves run on the evaluator, which is far slower").note(cause);
            Arc::new(compiled.map_err(|cause| budget.warn(warning(cause))).ok()?)
        };
        if self.shared.len() == KEPT {
            self.shared.remove(0);
        }
        self.shared.push((function, code.clone()));
        Some(Kernel { code, words: (spec.layout.words(), spec.words), weighted: spec.weighted, data })
    }
}
