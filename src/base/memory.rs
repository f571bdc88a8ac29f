//! What the operating system says about memory.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// The bytes that this process has resident, or 0 where the system does not tell.
pub(super) fn resident() -> u64 {
    let (Ok(pid), Ok(mut system)) = (sysinfo::get_current_pid(), System::new()) else { return 0 };
    let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory);
    system.process(pid).map_or(0, sysinfo::Process::memory)
}

/// The resident size to which this process can grow without crowding its machine or container.
pub(super) fn affordable() -> u64 {
    let Ok(mut system) = System::new() else { return u64::MAX };
    system.refresh_memory();
    if system.total_memory() == 0 {
        return u64::MAX;
    }
    // A container's file cache counts as used, but gives way, so only its `rss` is taken off.
    let in_container =
        system.cgroup_limits().map_or(u64::MAX, |it| it.total_memory.saturating_sub(it.rss));
    resident() + system.available_memory().min(in_container) / 5 * 4
}
