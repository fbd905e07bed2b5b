//! Checks that a core PMU can sample an event precisely, at the requested level or through AMD's IBS.

use super::pmu::no_such_event;
use super::{LookedUp, MODES};
use crate::host::NotRun;
use crate::host::machine::{Machine, Pmu, sys};
use nix::errno::Errno;
use perfspec_core::event::syntax::Syntax;
use perfspec_core::needs::Capability;
use perfspec_records::abi::attr::{self, Attr};
use perfspec_records::abi::event_names::{TYPE_HARDWARE, TYPE_RAW};

/// Resolves `:P` to the highest precise level that opens. `caps/max_precise` is not enough, because some events support
/// less.
pub fn find_highest(machine: &Machine, resolved: &mut LookedUp) {
    let opens = |level: &u64| {
        let mut trial = resolved.attr.clone();
        trial.set(attr::PRECISE_IP, *level);
        if !trial.has(attr::SAMPLE_PERIOD) {
            trial.set(attr::SAMPLE_PERIOD, sys::TRIAL_PERIOD);
        }
        let leader = resolved.forced_leader.iter().map(|leader| leader.attr.clone());
        machine.try_open_between_cases(&leader.chain([trial]).collect::<Vec<_>>()).is_ok()
    };
    let level = (1..=3).rev().find(opens).unwrap_or(0);
    resolved.attr.set(attr::PRECISE_IP, level);
    resolved.notes.push(format!("`:P` resolved to precise_ip {level}"));
}

/// Skips an event whose precise level this CPU lacks.
pub fn check_level(syntax: &Syntax, core: &Pmu, machine: &Machine, resolved: &mut LookedUp) -> Result<(), NotRun> {
    let level = resolved.attr.get(attr::PRECISE_IP);
    if level == 0 {
        return Ok(());
    }
    resolved.need(Capability::Precise, machine)?;
    let obstacle = if machine.pmu("ibs_op").is_some() {
        resolved
            .notes
            .push("the kernel forwards this precise event to `ibs_op`, whose period is a multiple of 16".into());
        ibs_obstacle(&resolved.attr, machine).map(str::to_owned)
    } else {
        let highest = machine.max_precise(core).filter(|&highest| highest < level);
        if highest.is_some() {
            machine.fail_if_broken(Capability::Pebs)?;
        }
        highest.map(|highest| format!("the highest precise level of PMU `{}` is {highest}", core.name))
    };
    obstacle.map_or(Ok(()), |why| Err(no_such_event(&syntax.text, why)))
}

/// Says why IBS would refuse the event. See `forward_event_to_ibs` in the kernel.
fn ibs_obstacle(attr: &Attr, machine: &Machine) -> Option<&'static str> {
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
