//! Probes for PEBS, and for what its records hold on this generation of CPUs.

use super::generation::{Feature, Generation, is_unknown_to_driver};
use super::pt::trace;
use crate::host::machine::capability::State::Absent;
use crate::host::machine::capability::{Obstacle, Probed};
use crate::host::machine::hardware::{BARE_METAL, cycles, refused};
use crate::host::machine::{Machine, sys};
use nix::errno::Errno;
use perfspec_core::needs::Capability;
use perfspec_records::abi::attr;

pub fn pebs(machine: &Machine) -> Probed {
    machine.may_have_intels("PEBS")?;
    machine.probe(Capability::Hardware)?;
    let highest = machine.core_pmus().filter_map(|pmu| machine.max_precise(pmu)).max().unwrap_or(0);
    // Firmware can switch PEBS off, and the CPU then has no flag for it.
    let is_known = machine.is_known_to_have(Feature::PebsAndBranches) && machine.processor().has_flag("pebs");
    let (least, what) = if is_known { (3, "lacks a") } else { (1, "has no") };
    let why = format!("the core PMU {what} precise level (caps/max_precise is {highest})");
    let is_new = !machine.is_virtual() && machine.core_pmus().any(is_unknown_to_driver);
    let remedy = if is_new { "use a newer kernel, whose driver knows this CPU" } else { BARE_METAL };
    Absent.unless(highest >= least, &why, remedy).map_err(|obstacle| obstacle.broken_if(is_known))?;
    machine.advertised("PEBS", &[cycles(1)])
}

pub fn pebs_collisions(machine: &Machine) -> Probed {
    generation(
        machine,
        |own| own == Generation::Colliding,
        "only CPUs from Nehalem to Broadwell write PEBS records whose counter is ambiguous",
    )
}

pub fn pebs_time(machine: &Machine) -> Probed {
    generation(machine, |own| own >= Generation::Timed, "PEBS records have no timestamp before Skylake")
}

pub fn fixed_pebs(machine: &Machine) -> Probed {
    generation(machine, |own| own < Generation::Adaptive, "PEBS is adaptive from Ice Lake and Tremont on")
}

pub fn adaptive_pebs(machine: &Machine) -> Probed {
    generation(machine, |own| own >= Generation::Adaptive, "PEBS is not adaptive before Ice Lake and Tremont")
}

pub fn pebs_latencies(machine: &Machine) -> Probed {
    let why = "PEBS records have only one latency field before Sapphire Rapids and Gracemont";
    generation(machine, |own| own >= Generation::Latencies, why)
}

pub fn retire_latency(machine: &Machine) -> Probed {
    let why = "PEBS records have no retire latency before Granite Rapids and Meteor Lake";
    generation(machine, |own| own >= Generation::Retirement, why)?;
    Absent.unless(!machine.is_virtual(), "hypervisors do not expose timed PEBS to guests", BARE_METAL)
}

pub fn counter_snapshots(machine: &Machine) -> Probed {
    let why = "PEBS records hold no counts before Lunar Lake and Clearwater Forest";
    generation(machine, |own| own >= Generation::Snapshots, why)?;
    Absent.unless(!machine.is_virtual(), "hypervisors do not expose counter snapshots to guests", BARE_METAL)?;
    Absent.unless(
        machine.is_at_least("6.15"),
        "this kernel asks for no counts in PEBS records",
        "use Linux 6.15 or later",
    )
}

fn generation(machine: &Machine, is_suitable: fn(Generation) -> bool, why: &str) -> Probed {
    machine.probe_unless_broken(Capability::Pebs)?;
    Absent.unless(machine.core_pmus().map(Generation::of).all(is_suitable), why, BARE_METAL)
}

pub fn mem_loads(machine: &Machine) -> Probed {
    precise_alias(machine, "mem-loads")
}

pub fn mem_stores(machine: &Machine) -> Probed {
    precise_alias(machine, "mem-stores")
}

/// Probes a precise event that sysfs lists. A guest may have PEBS and list the alias, but lack the register for the
/// load latency threshold.
fn precise_alias(machine: &Machine, alias: &str) -> Probed {
    machine.may_have_intels(&format!("`{alias}`"))?;
    machine.probe(Capability::Hardware)?;
    machine.probe_unless_broken(Capability::Pebs)?;
    let unlisted = Absent.because(format!("the core PMU does not list `{alias}`"), BARE_METAL);
    let listed = machine.core_pmus().find_map(|pmu| pmu.alias_event(alias));
    let mut event = listed.ok_or_else(|| unlisted.broken_if(machine.is_known_to_have(Feature::MemoryEvents)))?;
    event.set(attr::SAMPLE_PERIOD, sys::TRIAL_PERIOD);
    event.set(attr::PRECISE_IP, 1);
    machine.advertised(&format!("`{alias}`"), &[event])
}

/// Probes by opening a group, because sysfs does not advertise PEBS via PT. A PMU without the feature returns
/// `EOPNOTSUPP` before it checks the group.
pub fn pebs_via_pt(machine: &Machine) -> Probed {
    machine.probe_unless_broken(Capability::IntelPt)?;
    machine.probe(Capability::Hardware)?;
    machine.probe_unless_broken(Capability::Pebs)?;
    let is_known = machine.is_known_to_have(Feature::PebsViaPt) && machine.is_at_least("5.4");
    let remedy = "use an Atom server or an Alder Lake-N machine; hybrid CPUs never have it";
    let mut precise = cycles(1);
    precise.set(attr::AUX_OUTPUT, 1);
    machine.try_open_between_cases(&[trace(machine)?, precise]).map_err(|errno| match errno {
        Errno::EACCES | Errno::EPERM => machine.denial_above(1),
        Errno::EOPNOTSUPP => {
            Absent.because("the core PMU cannot write PEBS records to an Intel PT trace", remedy).broken_if(is_known)
        }
        _ => Obstacle { remedy: remedy.to_owned(), ..refused("PEBS via PT", errno) }
            .broken_if(is_known && errno != Errno::EBUSY),
    })
}
