//! What the system says of this process's memory, and of how much more it could have.

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// The bytes that the process holds.
#[cfg(not(target_os = "macos"))]
pub(super) fn resident() -> Option<usize> {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate};
    let (mut system, pid) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    let memory_only = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory_only);
    Some(system.process(pid)?.memory() as usize)
}

/// The bytes that the process holds. The resident size leaves out compressed pages, so it stops growing just when
/// memory runs short; the footprint does not.
#[cfg(target_os = "macos")]
#[allow(unsafe_code)]
pub fn resident() -> Option<usize> {
    let mut usage = std::mem::MaybeUninit::<libc::rusage_info_v0>::uninit();
    // SAFETY: the buffer is of the version that is asked for, and is read only if the call has filled it.
    unsafe {
        let status = libc::proc_pid_rusage(libc::getpid(), libc::RUSAGE_INFO_V0, usage.as_mut_ptr().cast());
        (status == 0).then(|| usage.assume_init().ri_phys_footprint as usize)
    }
}

/// The bytes that the machine, and the container if there is one, could still give without swapping.
pub(super) fn available() -> Option<u64> {
    let ram_only = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let system = System::new_with_specifics(ram_only).ok()?;
    // What macOS calls available includes the pages that other programs are working in.
    if cfg!(target_os = "macos") {
        return Some(system.total_memory().saturating_sub(system.used_memory()));
    }
    let in_groups = super::cgroup::available().unwrap_or(u64::MAX);
    Some(system.available_memory().min(in_groups))
}

/// `ulimit -v` and `ulimit -d`, in bytes. They count what is mapped, whether or not it is touched.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ulimits([Option<usize>; 2]);

impl Ulimits {
    /// Reads the limits on Linux, the only system that is known to hold every mapping to them.
    pub(crate) fn get() -> Self {
        std::cfg_select! {
            target_os = "linux" => {
                use rustix::process::{Resource, getrlimit};
                Self([Resource::As, Resource::Data].map(|resource| getrlimit(resource).current?.try_into().ok()))
            }
            _ => Self::default(),
        }
    }

    pub(crate) fn least(self) -> Option<usize> {
        self.0.into_iter().flatten().min()
    }

    /// The bytes that can still be mapped, less a sixteenth of the limit for the small blocks that nothing reserves.
    pub(crate) fn room(self) -> Option<usize> {
        self.least()?;
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let room = |(limit, name): (Option<usize>, &str)| {
            let mapped = super::cgroup::figure(&status, name)? as usize * 1024;
            Some((limit? / 16 * 15).saturating_sub(mapped))
        };
        self.0.into_iter().zip(["VmSize:", "VmData:"]).filter_map(room).min()
    }
}
