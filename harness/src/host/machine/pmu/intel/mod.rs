//! Intel's PMUs: the core PMU with PEBS, and Processor Trace.

pub mod generation;
pub mod leader;
pub mod pebs;
pub mod pt;

use super::Pmu;
use perfspec_arch::native::cpuid;

/// The terms of the core PMU and of the trace that other PMUs, or some of Intel's own, lack.
#[rustfmt::skip]
pub(super) const TERMS: &[&str] = &[
    "acr_mask", "any", "cmask", "edge", "eq", "frontend", "in_tx", "in_tx_cp", "inv", "ldlat", "metrics_clear", "offcore_rsp",
    "offmodule_rsp", "pc", "snoop_rsp", "umask", "notnt", "ptw", "fup_on_ptw", "pwr_evt",
];

/// A hybrid CPU's PMU keeps its name even when the other core type is switched off.
pub(super) fn is_of_core_type(pmu: &Pmu) -> bool {
    pmu.name.starts_with("cpu_")
}

/// Whether the CPU can disable user-mode `rdpmc` for individual counters.
pub fn can_forbid_rdpmc_by_counter() -> bool {
    const PERFMON_EXTENSIONS: u32 = 0x23;
    const RDPMC_USER_DISABLE: u32 = 1 << 2;
    cpuid(0).is_some_and(|[highest, ..]| highest >= PERFMON_EXTENSIONS)
        && cpuid(PERFMON_EXTENSIONS).is_some_and(|[_, features, ..]| features & RDPMC_USER_DISABLE != 0)
}
