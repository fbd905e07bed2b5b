//! Probes for IBS and its filters, and the rules by which the kernel forwards precise events to it.

use crate::host::machine::capability::State::Absent;
use crate::host::machine::capability::{Obstacle, Probed};
use crate::host::machine::pmu::MODES;
use crate::host::machine::{Machine, Pmu, sys};
use nix::errno::Errno;
use perfspec_core::needs::Capability;
use perfspec_records::abi::attr::{self, Attr};
use perfspec_records::abi::event_names::{TYPE_HARDWARE, TYPE_RAW};
use perfspec_records::abi::ibs::{FETCH_PMU, GRANULE, OP_PMU};

pub const PMUS: [&str; 2] = [OP_PMU, FETCH_PMU];

/// The bit of `config2` that the term `swfilt` sets.
const SOFTWARE_FILTER: u64 = 1;

pub fn is_present(machine: &Machine) -> bool {
    machine.pmu(OP_PMU).is_some()
}

/// Checks that sysfs lists one of [`PMUS`].
pub fn listed(machine: &Machine, name: &str) -> Probed {
    if machine.pmu(name).is_some() {
        return Ok(());
    }
    let processor = machine.processor();
    Err(if !processor.is_amd() {
        Absent.because("IBS needs an AMD CPU", "use an EPYC or Ryzen machine")
    } else if machine.is_virtual() {
        Absent.because("this virtual machine has no IBS", "use bare metal, because hypervisors seldom pass IBS on")
    } else if !processor.has_flag("ibs") {
        Absent.because("the CPU does not advertise IBS", "switch IBS on in the firmware's CPU settings")
    } else {
        let why = format!("sysfs lists no PMU `{name}`; the kernel's log may blame the firmware's interrupt offset");
        Absent.because(why, "make /sys/bus/event_source visible").broken_if(machine.cpu_shows_pmu(&["ibs"]))
    })
}

/// Tries to open both units. Before Linux 6.2 they cannot follow a task, so there the trial is on a whole CPU.
pub fn ibs(machine: &Machine) -> Probed {
    PMUS.iter().try_for_each(|name| listed(machine, name))?;
    // Without a filter, IBS samples kernel mode too.
    machine.probe(Capability::KernelEvents)?;
    let follows_tasks = machine.is_at_least("6.2");
    if !follows_tasks {
        machine.probe(Capability::CpuWide)?;
    }
    PMUS.iter().filter_map(|name| machine.pmu(name)).try_for_each(|pmu| {
        let mut trial = sys::user_event(pmu.number, 0);
        MODES.iter().for_each(|&mode| trial.set(mode, 0));
        trial.set(attr::SAMPLE_PERIOD, sys::TRIAL_PERIOD);
        machine.try_open(&[trial], !follows_tasks).map_err(|errno| machine.refusal_of_advertised("IBS", errno))
    })
}

/// Goes by the CPU's generation and not by a trial, so that a kernel which wrongly accepts `:u` does not cause a skip.
pub fn all_modes(machine: &Machine) -> Probed {
    listed(machine, OP_PMU)?;
    let is_older = super::generation(machine).is_none_or(|own| own < 6);
    Absent.unless(is_older, "from Zen 6 on, IBS tells user mode from kernel mode", "use a Zen 5 or earlier CPU")
}

/// A filter of `ibs_op`, which sysfs lists as a term.
pub struct Filter {
    capability: Capability,
    term: &'static str,
    /// The first generation of Zen that has it, unless the kernel does all the work.
    zen: Option<u32>,
    linux: &'static str,
}

pub const MODE_FILTER: Filter =
    Filter { capability: Capability::IbsModeFilter, term: "swfilt", zen: None, linux: "6.14" };
pub const L3_FILTER: Filter =
    Filter { capability: Capability::IbsL3Filter, term: "l3missonly", zen: Some(4), linux: "5.19" };
pub const LATENCY_FILTER: Filter =
    Filter { capability: Capability::IbsLatencyFilter, term: "ldlat", zen: Some(5), linux: "6.15" };

impl Filter {
    /// Returns the capability that this term of this PMU stands for, if it is a filter of IBS.
    pub fn named(pmu: &Pmu, term: &str) -> Option<Capability> {
        let filter = [MODE_FILTER, L3_FILTER, LATENCY_FILTER].into_iter().find(|filter| filter.term == term)?;
        PMUS.contains(&pmu.name.as_str()).then_some(filter.capability)
    }

    pub fn probe(&self, machine: &Machine) -> Probed {
        let Filter { term, zen, linux, .. } = *self;
        listed(machine, OP_PMU)?;
        if machine.pmu(OP_PMU).is_some_and(|pmu| pmu.format(term).is_some()) {
            return Ok(());
        }
        let why = format!("PMU `{OP_PMU}` has no term `{term}`");
        let newer_cpu = zen.filter(|&zen| super::generation(machine).is_none_or(|own| own < zen));
        Err(match (newer_cpu, machine.is_at_least(linux)) {
            (Some(zen), true) => Absent.because(why, format!("use a Zen {zen} or later CPU")),
            (Some(zen), false) => {
                Absent.because(why, format!("use a Zen {zen} or later CPU, and Linux {linux} or later"))
            }
            (None, false) => Absent.because(why, format!("use Linux {linux} or later")),
            (None, true) => Absent.because(why, "use bare metal").broken_if(!machine.is_virtual()),
        })
    }
}

/// Says why IBS would refuse a precise event of the core PMU. See `forward_event_to_ibs` in the kernel.
pub fn forwarding_obstacle(attr: &Attr, machine: &Machine) -> Option<Obstacle> {
    let event = (attr.get(attr::TYPE), attr.get(attr::CONFIG));
    let (why, remedy) = if !matches!(event, (TYPE_HARDWARE, 0) | (TYPE_RAW, 0x76 | 0xc1)) {
        ("AMD's IBS samples only cycles and retired micro-ops precisely", "use `cycles` or `rc1`, or an Intel CPU")
    } else if attr.get(attr::PRECISE_IP) > 2 {
        ("AMD's IBS has precise levels 1 and 2 only", "use `pp`, or an Intel CPU")
    } else if [attr::EXCLUDE_HOST, attr::EXCLUDE_GUEST, attr::EXCLUDE_IDLE].iter().any(|&field| attr.has(field)) {
        ("AMD's IBS cannot exclude the host, guests or the idle task", "leave out `G`, `H` and `I`")
    } else if !MODES.iter().any(|&field| attr.has(field)) || hardware_filters_modes(machine) {
        return None;
    } else if machine.probe_unless_broken(Capability::IbsModeFilter).is_err() {
        (NO_MODES, "leave out `u` and `k`, or use Linux 6.14 or later and add the term `config2=1`")
    } else if attr.get(attr::CONFIG2) & SOFTWARE_FILTER == 0 {
        (NO_MODES, "add the term `config2=1`, which makes the kernel drop the other mode's samples")
    } else {
        return None;
    };
    Some(Absent.because(why, remedy))
}

/// Says what the kernel will change in an event of IBS, or why it will refuse it. `pmu` is the PMU that the event names.
pub fn remarks(attr: &Attr, pmu: Option<&str>, machine: &Machine) -> Vec<String> {
    let is_forwarded = pmu == Some("cpu") && attr.has(attr::PRECISE_IP) && is_present(machine);
    let least = match pmu {
        Some(FETCH_PMU) => GRANULE,
        _ if is_forwarded || pmu == Some(OP_PMU) => 9 * GRANULE,
        _ => return Vec::new(),
    };
    let period = Some(attr.get(attr::SAMPLE_PERIOD)).filter(|&period| period != 0 && !attr.has(attr::FREQ));
    let of_period =
        period.filter(|period| period % GRANULE != 0 || *period < least).map(|period| match period < least {
            true => format!("this unit of IBS needs a period of at least {least}"),
            false => format!("IBS rounds the period down to {}, a multiple of {GRANULE}", period - period % GRANULE),
        });
    let is_unfiltered = MODES.iter().any(|&mode| attr.has(mode)) && attr.get(attr::CONFIG2) & SOFTWARE_FILTER == 0;
    let of_modes = (is_unfiltered && all_modes(machine).is_ok())
        .then(|| format!("{NO_MODES}, so `u` and `k` need the term `swfilt`, and Linux 6.14 or later"));
    let threshold = attr.get(attr::CONFIG1) & 0xfff;
    let of_latency = (pmu == Some(OP_PMU) && !matches!(threshold, 0 | 128..=2048))
        .then(|| "`ldlat` must be from 128 to 2048 cycles".to_owned());
    [of_period, of_modes, of_latency].into_iter().flatten().collect()
}

/// Returns the other unit, if only that one can have this term.
pub fn other_unit_with(pmu: &Pmu, term: &str) -> Option<&'static str> {
    match (pmu.name.as_str(), term) {
        (OP_PMU, "rand_en" | "fetchlat") => Some(FETCH_PMU),
        (FETCH_PMU, "cnt_ctl" | "ldlat" | "strmst") => Some(OP_PMU),
        _ => None,
    }
}

const NO_MODES: &str = "this CPU's IBS cannot tell user mode from kernel mode";

/// Only the newest CPUs can filter by privilege level themselves, and sysfs does not advertise it.
fn hardware_filters_modes(machine: &Machine) -> bool {
    let mut trial = sys::user_event(TYPE_HARDWARE, 0);
    trial.set(attr::SAMPLE_PERIOD, sys::TRIAL_PERIOD);
    trial.set(attr::PRECISE_IP, 1);
    !matches!(machine.try_open(&[trial], false), Err(Errno::EINVAL | Errno::EOPNOTSUPP))
}

/// Returns the name and the text of each file that tells a reader how to decode the raw data.
pub fn caps(machine: &Machine) -> Vec<(String, String)> {
    let Some(pmu) = machine.pmu(OP_PMU) else { return Vec::new() };
    let with_text = |name: String| pmu.read(&format!("caps/{name}")).map(|text| (name, text));
    pmu.list("caps").into_iter().filter_map(with_text).collect()
}
