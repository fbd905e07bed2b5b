//! Finds BPF programs that other processes have attached to a tracepoint. When such a program returns 0, as most do,
//! the kernel hides the hit from every perf event on the machine.

use super::capability::Probed;
use super::capability::State::NotPermitted;
use super::{Machine, claims, sys};
use perfspec_core::needs::{Capability, Missing};
use std::sync::PoisonError;

/// The tracepoints that monitoring agents commonly use. `perfspec probe` checks only these, because checking every
/// tracepoint would take minutes. A case checks the tracepoints that it uses.
const USUAL: [&str; 7] = [
    "task:task_rename",
    "sched:sched_switch",
    "sched:sched_waking",
    "sched:sched_process_exec",
    "sched:sched_process_fork",
    "sched:sched_process_exit",
    "syscalls:sys_enter_openat",
];

pub fn clear_tracepoints(machine: &Machine) -> Probed {
    let events = machine.tracefs_mount()?.folder.join("events");
    USUAL.into_iter().try_for_each(|name| match events.join(&name.replace(':', "/")).number("id") {
        Some(id) => clear(machine, name, id),
        None => Ok(()),
    })
}

fn clear(machine: &Machine, name: &str, id: u64) -> Probed {
    let known = || machine.foreign_programs.lock().unwrap_or_else(PoisonError::into_inner);
    let earlier = known().get(&id).cloned();
    let programs = earlier.unwrap_or_else(|| (machine.program_lister)(id));
    let ids: Vec<String> = programs.iter().map(u32::to_string).collect();
    known().insert(id, programs);
    let why = format!("BPF program {} is attached to `{name}`, and can hide its hits", ids.join(", "));
    NotPermitted.unless(
        ids.is_empty(),
        &why,
        "stop the process that attached it (`bpftool perf` lists them), or use `perfspec vm`",
    )
}

impl Machine {
    /// Checks that no other process has a BPF program on this tracepoint. The result is cached for the run.
    pub fn require_clear_tracepoint(&self, name: &str, id: u64) -> Result<(), Missing> {
        clear(self, name, id).map_err(|obstacle| obstacle.of(Capability::ClearTracepoints))
    }
}

/// Lists the BPF programs on a tracepoint. The list never includes a case's program, because a case that attaches one
/// runs alone and the query waits for it.
pub(super) fn attached_programs(tracepoint: u64) -> Vec<u32> {
    // Closing a tracepoint event takes tens of milliseconds, so none is opened if the machine has no BPF programs.
    if sys::next_bpf_program(0) == Ok(None) {
        return Vec::new();
    }
    let mut ids = claims::between_exclusive_cases(|| sys::query_bpf(tracepoint)).unwrap_or_default();
    // The query ioctl is under test too. An id that belongs to no program is dropped, so that it cannot skip the case
    // that would catch the bug.
    ids.retain(|&id| id > 0 && sys::next_bpf_program(id - 1).map_or(true, |next| next == Some(id)));
    ids
}
