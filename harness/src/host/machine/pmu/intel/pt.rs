//! Intel Processor Trace: its probe, its default terms, and what a capture keeps of its PMU.

use crate::host::machine::capability::State::Absent;
use crate::host::machine::capability::{Obstacle, Probed};
use crate::host::machine::hardware::BARE_METAL;
use crate::host::machine::{Machine, Pmu, sys};
use nix::errno::Errno;
use perfspec_core::needs::Capability;
use perfspec_records::abi::Attr;

pub const PMU: &str = "intel_pt";

pub(super) fn trace(machine: &Machine) -> Result<Attr, Obstacle> {
    let unlisted = Absent.because("sysfs lists no `intel_pt` PMU", BARE_METAL);
    let pmu = machine.pmu(PMU).ok_or_else(|| unlisted.broken_if(machine.cpu_shows_pmu(&["intel_pt"])))?;
    Ok(sys::user_event(pmu.number, 0))
}

pub fn intel_pt(machine: &Machine) -> Probed {
    if machine.pmu(PMU).is_none() {
        machine.may_have_intels("Intel PT")?;
    }
    let trace = trace(machine)?;
    machine.probe(Capability::PerfEvents)?;
    match machine.try_open_between_cases(std::slice::from_ref(&trace)) {
        // Some CPUs cannot trace while another event records branches. That conflict is temporary.
        Err(Errno::EBUSY) => Ok(()),
        _ => machine.advertised("Intel PT", &[trace]),
    }
}

/// Returns the terms that `perf record` enables by default: branches, and enough timing packets to order a trace.
pub fn defaults(pmu: &Pmu) -> Vec<(&'static str, u64)> {
    let has = |name: &str| pmu.read(&format!("caps/{name}")).is_none_or(|value| value != "0");
    // From a mask of supported periods, pick the largest that is at most 3, or else the smallest.
    let period = |name: &str| {
        let mask = u64::from_str_radix(&pmu.read(&format!("caps/{name}"))?, 16).ok()?;
        (0..=3).rev().chain(4..64).find(|period| mask >> period & 1 == 1)
    };
    let mut defaults = vec![("tsc", 1)];
    if let Some(mtc_period) = period("mtc_periods").filter(|_| has("mtc")) {
        defaults.extend([("mtc", 1), ("mtc_period", mtc_period)]);
        defaults.extend(period("psb_periods").filter(|_| has("psb_cyc")).map(|period| ("psb_period", period)));
    }
    if pmu.format("pt").is_some() {
        defaults.extend([("pt", 1), ("branch", 1)]);
    }
    defaults
}

/// Returns the sysfs files that a decoder of the trace needs, each with its text.
pub fn files(pmu: &Pmu) -> Vec<(String, String)> {
    let formats = pmu.list("format").into_iter().map(|name| format!("format/{name}"));
    let names = formats.chain(["tsc_art_ratio", "max_nonturbo_ratio"].map(str::to_owned));
    names.filter_map(|name| pmu.read(&name).map(|text| (name, text))).collect()
}
