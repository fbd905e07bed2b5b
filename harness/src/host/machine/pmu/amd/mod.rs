//! AMD's PMUs: the core PMU, and instruction-based sampling (IBS), to which the kernel forwards precise events.

use super::MODES;
use crate::host::machine::{Machine, sys};
use nix::errno::Errno;
use perfspec_records::abi::attr::{self, Attr};
use perfspec_records::abi::event_names::{TYPE_HARDWARE, TYPE_RAW};

/// The terms that only some generations of IBS have.
pub(super) const TERMS: &[&str] = &["cnt_ctl", "fetchlat", "l3missonly", "strmst", "swfilt"];

pub fn has_ibs(machine: &Machine) -> bool {
    machine.pmu("ibs_op").is_some()
}

/// Says why IBS would refuse the event. See `forward_event_to_ibs` in the kernel.
pub fn ibs_obstacle(attr: &Attr, machine: &Machine) -> Option<&'static str> {
    let event = (attr.get(attr::TYPE), attr.get(attr::CONFIG));
    if !matches!(event, (TYPE_HARDWARE, 0) | (TYPE_RAW, 0x76 | 0xc1)) {
        Some("AMD's IBS samples only cycles and retired micro-ops precisely")
    } else if attr.get(attr::PRECISE_IP) > 2 {
        Some("AMD's IBS has precise levels 1 and 2 only")
    } else if MODES.iter().any(|&field| attr.has(field)) && !ibs_filters_modes(machine) {
        Some("this CPU's IBS cannot tell user mode from kernel mode")
    } else if [attr::EXCLUDE_HOST, attr::EXCLUDE_GUEST, attr::EXCLUDE_IDLE].iter().any(|&field| attr.has(field)) {
        Some("AMD's IBS cannot exclude the host, guests or the idle task")
    } else {
        None
    }
}

/// Whether IBS can filter by privilege level. Only the newest versions can, and sysfs does not advertise it.
fn ibs_filters_modes(machine: &Machine) -> bool {
    let mut trial = sys::user_event(TYPE_HARDWARE, 0);
    trial.set(attr::SAMPLE_PERIOD, sys::TRIAL_PERIOD);
    trial.set(attr::PRECISE_IP, 1);
    !matches!(machine.try_open(&[trial], false), Err(Errno::EINVAL | Errno::EOPNOTSUPP))
}
