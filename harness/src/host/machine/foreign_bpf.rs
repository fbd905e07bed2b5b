//! Finds the BPF that other programs have attached to a tracepoint. When such a program returns 0, as most do, the
//! kernel hides the hit from every perf event on the machine.

use super::capability::Probed;
use super::capability::State::NotPermitted;
use super::{Machine, claims, sys};
use perfspec_core::needs::{Capability, Missing};
use std::sync::PoisonError;

/// The tracepoints that monitoring agents favour. A case looks at its own, but to look at all would take minutes.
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
    NotPermitted.unless(ids.is_empty(), &why, "stop its owner, whom `bpftool perf` shows, or use `perfspec vm`")
}

impl Machine {
    /// Checks the tracepoint with this id, once in a run.
    pub fn require_clear_tracepoint(&self, name: &str, id: u64) -> Result<(), Missing> {
        clear(self, name, id).map_err(|lack| lack.of(Capability::ClearTracepoints))
    }
}

/// Lists the programs on a tracepoint. Those that cases attach are not among them, since such a case runs alone.
pub(super) fn attached_programs(tracepoint: u64) -> Vec<u32> {
    // To close an event on a tracepoint takes tens of milliseconds, so none is opened without cause.
    if sys::next_bpf_program(0) == Ok(None) {
        return Vec::new();
    }
    let mut ids = claims::beside_no_lone_case(|| sys::query_bpf(tracepoint)).unwrap_or_default();
    // The query is under test too. An id that no program has must not skip the case that would show it.
    ids.retain(|&id| id > 0 && sys::next_bpf_program(id - 1).map_or(true, |next| next == Some(id)));
    ids
}
