//! Probes for the core PMU, precise sampling and branch stacks.

use super::capability::State::{Absent, NotPermitted, Refused};
use super::capability::{Obstacle, Probed};
use super::pmu::intel::generation::Feature;
use super::pmu::{amd, arm};
use super::{Machine, Pmu, sys};
use nix::errno::Errno;
use perfspec_core::needs::Capability;
use perfspec_records::abi::attr::{self, Attr};
use perfspec_records::abi::bits::{branch, open_flag, sample};
use std::hint::black_box;
use std::time::{Duration, Instant};

pub(super) const BARE_METAL: &str = "use a bare-metal machine that has this feature";
const COUNTING_TIMEOUT: Duration = Duration::from_millis(500);

pub(super) fn cycles(precise: u64) -> Attr {
    let mut event = sys::user_event(0, 0);
    event.set(attr::SAMPLE_PERIOD, sys::TRIAL_PERIOD);
    event.set(attr::PRECISE_IP, precise);
    event
}

impl Machine {
    /// Tries to open a feature that sysfs advertises. A refusal is normal in a guest, whose hypervisor may advertise
    /// more than it provides. On bare metal a refusal means that the kernel is broken.
    pub(super) fn advertised(&self, what: &str, group: &[Attr]) -> Probed {
        self.try_open_between_cases(group).map_err(|errno| self.refusal_of_advertised(what, errno))
    }

    pub(super) fn refusal_of_advertised(&self, what: &str, errno: Errno) -> Obstacle {
        match errno {
            Errno::EACCES | Errno::EPERM => self.denial_above(1),
            _ => refused(what, errno).broken_if(!self.is_virtual()),
        }
    }

    /// Fails if the CPU is known to be from another vendor than Intel. `what` names a feature that no other vendor has.
    pub(super) fn may_have_intels(&self, what: &str) -> Probed {
        let is_other = self.processor().is_amd() || (self.core_pmus().next().is_some() && !self.processor().is_intel());
        Absent.unless(!is_other, &format!("{what} needs an Intel CPU"), "use a bare-metal Intel machine")
    }
}

pub(super) fn refused(what: &str, errno: Errno) -> Obstacle {
    Refused.because(format!("{what} is advertised, but the kernel refuses it with {errno:?}"), BARE_METAL)
}

pub fn hardware(machine: &Machine) -> Probed {
    let (why, remedy) = match machine.is_virtual() {
        true if machine.target.facts().emulator.own_pmu.is_some() => {
            ("this virtual machine has no PMU", "use bare metal, a virtual PMU, or `perfspec vm --pmu-model qemu`")
        }
        true => ("this virtual machine has no PMU", "use bare metal, or enable the hypervisor's virtual PMU"),
        false => ("sysfs lists no core PMU", "see what the kernel logged under \"Performance Events\" at boot"),
    };
    let is_known = machine.cpu_shows_pmu(&["arch_perfmon", "perfctr_core"]);
    Absent
        .unless(machine.core_pmus().next().is_some(), why, remedy)
        .map_err(|obstacle| obstacle.broken_if(is_known))?;
    machine.probe(Capability::PerfEvents)?;
    arm::is_whole(machine)?;
    machine.advertised("the core PMU", &[sys::user_event(0, 0)])?;
    let counts = !machine.is_virtual() || machine.is_hybrid() || counts_cycles() != Ok(false);
    Refused.unless(counts, "the virtual PMU is advertised, but counts nothing", remedy)
}

/// Whether the cycle counter advances. Some hypervisors accept writes to the PMU's registers and ignore them.
fn counts_cycles() -> Result<bool, Errno> {
    let event = sys::perf_event_open(&sys::user_event(0, 0), 0, -1, None, open_flag::FD_CLOEXEC)?;
    let (start, mut count) = (Instant::now(), [0; 8]);
    while count == [0; 8] && start.elapsed() < COUNTING_TIMEOUT {
        (0..10_000).for_each(|round| _ = black_box(round));
        nix::unistd::read(&event, &mut count)?;
    }
    Ok(count != [0; 8])
}

pub fn free_cycle_counter(machine: &Machine) -> Probed {
    machine.probe_unless_broken(Capability::Hardware)?;
    let is_free = machine.sysctl("nmi_watchdog").is_none_or(|switch| switch == 0);
    NotPermitted.unless(is_free, "the NMI watchdog is on", "`sudo sysctl kernel.nmi_watchdog=0`")
}

impl Machine {
    /// Reads the highest precise level. The driver reports 0 until the first hardware event is opened after boot, and
    /// again briefly whenever a hardware event is opened while no other is open. Holding an event open during the read
    /// avoids both cases.
    pub fn max_precise(&self, pmu: &Pmu) -> Option<u64> {
        let _held = sys::open_disabled(&cycles(0), 0, -1, None);
        pmu.read("caps/max_precise")?.parse().ok()
    }
}

pub fn precise(machine: &Machine) -> Probed {
    if machine.probe(Capability::IbsModeFilter).is_ok() {
        // With the filter, an event that excludes kernel mode needs no privilege.
        machine.probe(Capability::PerfEvents)
    } else {
        machine.probe(if machine.processor().is_amd() { Capability::Ibs } else { Capability::Pebs })
    }
}

fn with_branches(kinds: u64) -> Attr {
    let mut event = cycles(0);
    event.set(attr::SAMPLE_TYPE, sample::BRANCH_STACK);
    event.set(attr::BRANCH_SAMPLE_TYPE, kinds | branch::USER);
    event
}

pub fn branch_stack(machine: &Machine) -> Probed {
    machine.probe(Capability::Hardware)?;
    let has_branches = |pmu: &Pmu| pmu.read("caps/branches").is_some_and(|depth| depth != "0");
    let probed = Absent
        .unless(machine.core_pmus().any(has_branches), "the core PMU records no branches", BARE_METAL)
        .map_err(|obstacle| obstacle.broken_if(machine.is_known_to_have(Feature::PebsAndBranches)))
        .and_then(|()| machine.advertised("the branch stack", &[with_branches(branch::ANY)]));
    probed.map_err(|obstacle| match obstacle.state {
        NotPermitted => obstacle,
        _ => amd::without_branch_stack(machine).unwrap_or(obstacle),
    })
}

/// Probes by opening an event, because sysfs does not advertise call-stack mode. Intel CPUs have it from Haswell on.
pub fn lbr_call_stack(machine: &Machine) -> Probed {
    if machine.processor().is_amd() {
        machine.may_have_intels("a branch stack with a call-stack mode")?;
    }
    machine.probe(Capability::BranchStack)?;
    match machine.try_open_between_cases(&[with_branches(branch::CALL_STACK)]) {
        Err(Errno::EOPNOTSUPP) => Err(Absent
            .because("the core PMU's branch stack has no call-stack mode", BARE_METAL)
            .broken_if(machine.is_known_to_have(Feature::PebsAndBranches))),
        _ => Ok(()),
    }
}
