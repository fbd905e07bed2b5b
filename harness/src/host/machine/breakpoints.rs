//! Probes for hardware breakpoints. None opens an event, because even a disabled breakpoint would take a debug register
//! from a running case.

use super::Machine;
use super::capability::Probed;
use super::capability::State::{Absent, NotPermitted};
use super::probes::built;
use crate::host::program::at_first_instruction;
use perfspec_arch::native;
use perfspec_core::needs::Capability;

pub fn available(machine: &Machine) -> Probed {
    machine.probe(Capability::PerfEvents)?;
    built(machine.pmu("breakpoint").is_some(), "breakpoint PMU", "CONFIG_HAVE_HW_BREAKPOINT")
        // On these architectures, every kernel with perf events has hardware breakpoints.
        .map_err(|obstacle| obstacle.broken_if(machine.arch.facts().is_some() && machine.lists_pmus()))
}

pub fn four_watchpoints(machine: &Machine) -> Probed {
    let ask = || {
        at_first_instruction(std::process::Command::new(perfspec_workloads::interpreter_path()?), |pid| {
            native::watchpoints_of(pid.as_raw())
        })
    };
    let count = machine.target.facts().breakpoints.watchpoints.map_or_else(ask, Ok).map_err(|error| {
        NotPermitted.because(format!("ptrace cannot count the CPU's watchpoints: {error}"), "allow ptrace")
    })?;
    Absent.unless(count == 4, &format!("this CPU has {count} watchpoints"), "use a CPU that has four")
}

pub fn signals(machine: &Machine) -> Probed {
    Absent.unless(
        machine.target.facts().breakpoints.survive_signals,
        &format!("on {}, the instruction hits the breakpoint again after each signal's handler", machine.arch),
        "use an x86-64 machine",
    )
}
