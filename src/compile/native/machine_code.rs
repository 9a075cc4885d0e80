//! Cranelift's side: compiling a function, keeping its memory, and reusing it for later cases.
#![allow(unsafe_code)]

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use cranelift_codegen::Context;
use cranelift_codegen::ir::Function;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, ModuleError, default_libcall_names};

use super::control::{Plan, translate};
use super::expression::Data;
use super::{Kernel, Lowered};
use crate::compile::ir::Graph;
use crate::limits::Budget;
use crate::problem::{Kind, Problem};

/// How many functions are kept for later cases.
const KEPT: usize = 64;

/// The first few kernels have their constants written into the code. After that there are evidently many cases, so
/// constants become data, and cases that differ only in them share one function.
const TAILORED: usize = 4;

/// The bytes of arrays that one function may keep on the stack, which is short on a search's threads.
const MOST_STACK: usize = 1 << 19;

/// Cranelift polls no budget. This is somewhat more than it takes to compile an instruction.
const BYTES_AN_INSTRUCTION: usize = 1200;

pub struct MachineCode {
    entry: usize,
    /// Whether it writes successors.
    pub emits: bool,
    module: Mutex<Option<JITModule>>,
}

impl MachineCode {
    pub fn entry(&self) -> *const u8 {
        self.entry as *const u8
    }
}

impl Drop for MachineCode {
    fn drop(&mut self) {
        if let Ok(module) = self.module.get_mut()
            && let Some(module) = module.take()
        {
            // SAFETY: the function is only ever called through a borrow of `self`, so no call is running or can start.
            unsafe { module.free_memory() };
        }
    }
}

#[derive(Default)]
pub struct Backend {
    kernels: usize,
    /// Most recently used last.
    shared: Vec<(Function, Arc<MachineCode>)>,
}

fn host() -> Option<&'static OwnedTargetIsa> {
    static HOST: OnceLock<Option<OwnedTargetIsa>> = OnceLock::new();
    HOST.get_or_init(|| {
        let mut flags = settings::builder();
        flags.set("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }).ok()?;
        flags.set("enable_probestack", "true").ok()?;
        flags.set("probestack_strategy", "inline").ok()?;
        flags.set("unwind_info", "false").ok()?;
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        (isa.pointer_bits() == 64).then_some(isa)
    })
    .as_ref()
}

impl Backend {
    /// Compiles lowered statements, each of whose `Emit`s writes `words` words. Gives nothing if this host can't run them.
    pub fn kernel(
        &mut self,
        graph: &Graph,
        Lowered { layout, statements }: &Lowered,
        words: usize,
        weighted: bool,
        budget: &Budget,
    ) -> Option<Kernel> {
        let isa = host()?;
        self.kernels += 1;
        let plan = Plan { graph, layout, statements, words, weighted, constants_as_data: self.kernels > TAILORED };
        let (function, data) = translate(&plan, isa.as_ref());
        if function.sized_stack_slots.values().map(|slot| slot.size as usize).sum::<usize>() > MOST_STACK {
            return None;
        }
        let code = match self.shared.iter().rposition(|(known, _)| known.stencil == function.stencil) {
            Some(at) => self.shared.remove(at).1,
            None => {
                let compiled = match budget.affords(function.dfg.num_insts() * BYTES_AN_INSTRUCTION) {
                    true => compile(function.clone(), plan.emits() > 0, isa).map_err(|error| error.to_string()),
                    false => Err("compiling them would pass the memory limit".into()),
                };
                let warning = |cause| {
                    Problem::new(Kind::Warning, "the moves run on the evaluator, which is far slower").note(cause)
                };
                Arc::new(compiled.map_err(|cause| budget.warn(warning(cause))).ok()?)
            }
        };
        if self.shared.len() == KEPT {
            self.shared.remove(0);
        }
        self.shared.push((function, code.clone()));
        let Data { constants, tables, buffer_len } = data;
        Some(Kernel { code, words: (layout.words(), words), weighted, constants, buffer_len, _tables: tables })
    }
}

/// It fails where the system allows no memory to be made executable.
fn compile(function: Function, emits: bool, isa: &OwnedTargetIsa) -> Result<MachineCode, Box<ModuleError>> {
    let module = JITModule::new(JITBuilder::with_isa(isa.clone(), default_libcall_names()));
    let mut code = MachineCode { entry: 0, emits, module: Mutex::new(None) };
    let module = code.module.get_mut().unwrap_or_else(PoisonError::into_inner).insert(module);
    let id = module.declare_anonymous_function(&function.signature)?;
    let defined = module.define_function(id, &mut Context::for_function(function));
    debug_assert!(!matches!(defined, Err(ModuleError::Compilation(_))), "{defined:?}");
    defined?;
    module.finalize_definitions()?;
    code.entry = module.get_finalized_function(id) as usize;
    Ok(code)
}
