//! The features that each Intel PMU is known to have, looked up by the driver's name for the PMU.

use crate::host::machine::{Machine, Pmu};

/// The generations of PEBS, oldest first. Each generation's records contain everything that the previous one's do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Generation {
    /// Only one counter supports PEBS.
    Single,
    /// A record does not reliably identify the counter that caused it.
    Colliding,
    /// A record identifies its counters and has a timestamp.
    Timed,
    /// The driver chooses which groups of fields a record contains.
    Adaptive,
    /// Records report two latencies for a load, and one for a store.
    Latencies,
    /// A record says how long its instruction took to retire.
    Retirement,
    /// A record can hold the values of other counters.
    Snapshots,
}

impl Generation {
    /// Infers the generation from the PMU's name, because sysfs does not give the record format. An unknown name is
    /// assumed to belong to a newer CPU.
    pub fn of(pmu: &Pmu) -> Generation {
        match name(pmu).as_str() {
            "core2" | "bonnell" => Generation::Single,
            "nehalem" | "westmere" | "sandybridge" | "ivybridge" | "haswell" | "broadwell" | "silvermont"
            | "knights-landing" => Generation::Colliding,
            "skylake" | "goldmont" | "goldmont_plus" => Generation::Timed,
            "icelake" | "Tremont" => Generation::Adaptive,
            "sapphire_rapids" | "gracemont" | "alderlake_hybrid" => Generation::Latencies,
            "granite_rapids" | "crestmont" | "meteorlake_hybrid" | "arrowlake_h_hybrid" => Generation::Retirement,
            _ => Generation::Snapshots,
        }
    }
}

/// A feature that a kernel bug could remove without causing any error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    /// PEBS with all three precise levels, and a branch stack that supports call-stack mode.
    PebsAndBranches,
    /// The aliases `mem-loads` and `mem-stores`.
    MemoryEvents,
    PebsViaPt,
}

/// Returns no features for an unknown name, because a driver may recognise a new CPU before it supports all of that
/// CPU's features.
fn features(pmu: &Pmu) -> &'static [Feature] {
    use Feature::{MemoryEvents, PebsAndBranches, PebsViaPt};
    match name(pmu).as_str() {
        "goldmont" | "goldmont_plus" => &[PebsAndBranches],
        "Tremont" => &[PebsAndBranches, PebsViaPt],
        "gracemont" => &[PebsAndBranches, MemoryEvents, PebsViaPt],
        "haswell" | "broadwell" | "skylake" | "icelake" | "sapphire_rapids" | "granite_rapids" | "crestmont"
        | "alderlake_hybrid" | "meteorlake_hybrid" => &[PebsAndBranches, MemoryEvents],
        _ => &[],
    }
}

pub fn is_unknown_to_driver(pmu: &Pmu) -> bool {
    name(pmu).starts_with("generic_arch")
}

fn name(pmu: &Pmu) -> String {
    pmu.read("caps/pmu_name").unwrap_or_default()
}

impl Machine {
    /// Always returns false in a guest, because a hypervisor may hide any feature.
    pub fn is_known_to_have(&self, feature: Feature) -> bool {
        !self.is_virtual() && self.core_pmus().any(|pmu| features(pmu).contains(&feature))
    }

    /// Whether a bare-metal CPU has one of these flags. If it does, sysfs must list the matching PMU.
    pub fn cpu_shows_pmu(&self, flags: &[&str]) -> bool {
        let processor = self.processor();
        self.lists_pmus() && !self.is_virtual() && flags.iter().any(|flag| processor.has_flag(flag))
    }
}
