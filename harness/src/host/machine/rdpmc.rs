//! Probes for reading a counter from user space.

use super::capability::Probed;
use super::capability::State::NotPermitted;
use super::pmu::{arm, intel};
use super::{Machine, sys};
use perfspec_core::needs::Capability;

const NEVER: u64 = 0;
const ALWAYS: u64 = 2;

/// Reads the core PMU's `rdpmc` setting. Only root may read the file.
fn switch(machine: &Machine) -> Option<u64> {
    machine.core_pmus().find_map(|pmu| pmu.read("rdpmc")?.parse().ok())
}

fn remedy(value: u64) -> String {
    format!("`echo {value} | sudo tee /sys/bus/event_source/devices/cpu*/rdpmc`")
}

pub fn rdpmc(machine: &Machine) -> Probed {
    const CAP_USER_RDPMC: u64 = 1 << 2;
    machine.probe_unless_broken(Capability::Hardware)?;
    arm::offers_every_counter(machine)?;
    if let Some(value) = switch(machine) {
        return NotPermitted.unless(value != NEVER, "the core PMU's `rdpmc` is 0", &remedy(1));
    }
    // An ordinary user can only check the control page.
    let is_offered = machine.probe(Capability::Root).is_ok()
        || (machine.page_reader)(&sys::user_event(0, 0)).is_none_or(|bits| bits & CAP_USER_RDPMC != 0);
    let why = "the control page does not offer rdpmc, and only root can check whether it is disabled in sysfs";
    NotPermitted.unless(is_offered, why, &format!("run as root, or {}", remedy(1)))
}

pub fn cpu_wide_rdpmc(machine: &Machine) -> Probed {
    machine.probe(Capability::Rdpmc)?;
    let is_selective = machine.processor().is_intel() && intel::can_forbid_rdpmc_by_counter();
    let why = "on this CPU the kernel lets rdpmc read only a task's counters";
    NotPermitted.unless(!is_selective || switch(machine) == Some(ALWAYS), why, &remedy(ALWAYS))
}
