//! What an Intel PMU is known to have, by the driver's name for it.

use super::{Machine, Pmu};

/// Each generation's PEBS records hold all that those of the one before do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Generation {
    /// Only one counter is precise.
    Single,
    /// A record does not say for certain which counter caused it.
    Colliding,
    /// A record has its counters and its time.
    Timed,
    /// The driver chooses the groups that a record holds.
    Adaptive,
    /// A load has two latencies, and a store has one.
    Latencies,
    /// A record says how long its instruction took to retire.
    Retirement,
}

impl Generation {
    /// Sysfs does not give the record format. A name that is not listed is a newer CPU's.
    pub fn of(pmu: &Pmu) -> Generation {
        match name(pmu).as_str() {
            "core2" | "bonnell" => Generation::Single,
            "nehalem" | "westmere" | "sandybridge" | "ivybridge" | "haswell" | "broadwell" | "silvermont"
            | "knights-landing" => Generation::Colliding,
            "skylake" | "goldmont" | "goldmont_plus" => Generation::Timed,
            "icelake" | "Tremont" => Generation::Adaptive,
            "sapphire_rapids" | "gracemont" | "alderlake_hybrid" => Generation::Latencies,
            _ => Generation::Retirement,
        }
    }
}

/// A feature that a kernel could lose without a word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    /// PEBS with all three precise levels, and a branch stack that can hold the calls.
    PebsAndBranches,
    /// The aliases `mem-loads` and `mem-stores`.
    MemoryEvents,
    PebsViaPt,
}

/// A name that is not listed promises nothing, since a driver may know a new CPU before it knows all of its features.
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

fn name(pmu: &Pmu) -> String {
    pmu.read("caps/pmu_name").unwrap_or_default()
}

impl Machine {
    /// A hypervisor may keep any feature back, so nothing is known in a guest.
    pub(super) fn is_known_to_have(&self, feature: Feature) -> bool {
        !self.processor().is_virtual() && self.core_pmus().any(|pmu| features(pmu).contains(&feature))
    }

    /// Whether the flags of a real CPU show a PMU, which sysfs must then list.
    pub(super) fn cpu_shows_pmu(&self, flags: &[&str]) -> bool {
        let processor = self.processor();
        self.lists_pmus() && !processor.is_virtual() && flags.iter().any(|flag| processor.has_flag(flag))
    }
}
