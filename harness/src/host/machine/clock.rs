//! Finds out whether perf's clock is the time-stamp counter, which on Arm is the generic timer's count.

use super::capability::Probed;
use super::capability::State::Absent;
use super::{Machine, sys};
use perfspec_arch::native::cpuid;
use perfspec_core::needs::Capability;

const CLOCK_SOURCES: &str = "sys/devices/system/clocksource/clocksource0";

pub fn tsc_clock(machine: &Machine) -> Probed {
    const CAP_USER_TIME_ZERO: u64 = 1 << 4;
    machine.probe(Capability::PerfEvents)?;
    let converts = (machine.page_reader)(&sys::dummy()).is_none_or(|bits| bits & CAP_USER_TIME_ZERO != 0);
    Absent
        .unless(
            converts,
            "the control page has no parameters for converting TSC values to perf time",
            "use bare metal with a stable TSC",
        )
        .map_err(|obstacle| obstacle.broken_if(scheduler_runs_on_tsc(machine)))
}

/// perf uses the scheduler's clock. That clock is the TSC if the TSC is the current clock source and no hypervisor has
/// installed a paravirtual clock. VMware is the only hypervisor that installs one without also listing a clock source.
fn scheduler_runs_on_tsc(machine: &Machine) -> bool {
    let folder = machine.root.join(CLOCK_SOURCES);
    let is_hypervisors = |source: &str| ["kvm", "xen", "hyperv"].iter().any(|name| source.starts_with(name));
    folder.read("current_clocksource").is_some_and(|source| source == "tsc")
        && !folder.read("available_clocksource").unwrap_or_default().split_whitespace().any(is_hypervisors)
        && !(machine.is_virtual() && is_vmware())
}

fn is_vmware() -> bool {
    const HYPERVISOR: u32 = 0x4000_0000;
    cpuid(HYPERVISOR).is_some_and(|[_, name @ ..]| name.map(u32::to_le_bytes).as_flattened() == b"VMwareVMware")
}

/// Returns by how many nanoseconds a workload's clock is ahead of the kernel's own, which perf's records use. They
/// differ in a time namespace.
pub fn clock_offset(clock: i32) -> i64 {
    static OFFSETS: std::sync::LazyLock<String> =
        std::sync::LazyLock::new(|| std::fs::read_to_string("/proc/self/timens_offsets").unwrap_or_default());
    let name = match clock {
        libc::CLOCK_MONOTONIC | libc::CLOCK_MONOTONIC_RAW => "monotonic",
        libc::CLOCK_BOOTTIME => "boottime",
        _ => return 0,
    };
    let line = OFFSETS.lines().find_map(|line| line.strip_prefix(name)).unwrap_or_default();
    match line.split_whitespace().filter_map(|number| number.parse::<i64>().ok()).collect::<Vec<_>>()[..] {
        [seconds, nanoseconds] => seconds.wrapping_mul(1_000_000_000).wrapping_add(nanoseconds),
        _ => 0,
    }
}
