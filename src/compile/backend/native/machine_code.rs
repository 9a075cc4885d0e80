//! Cranelift's side: compiling a function, and keeping its memory.
#![allow(unsafe_code)]

use std::sync::{Mutex, OnceLock, PoisonError};

use cranelift_codegen::Context;
use cranelift_codegen::ir::Function;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, ModuleError, default_libcall_names};

pub(super) struct MachineCode {
    entry: usize,
    /// Whether the code writes successors.
    pub emits: bool,
    module: Mutex<Option<JITModule>>,
}

impl MachineCode {
    pub(super) fn entry(&self) -> *const u8 {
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

/// Cranelift's description of this processor. None if Cranelift does not support it.
pub(super) fn host() -> Option<&'static OwnedTargetIsa> {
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

/// Compiles a function. This fails where the system allows no memory to be made executable.
pub(super) fn compile(function: Function, emits: bool, isa: &OwnedTargetIsa) -> Result<MachineCode, Box<ModuleError>> {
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
