//! Arm's core PMU, PMUv3.

use super::Pmu;
use crate::host::machine::Machine;
use crate::host::machine::capability::Probed;
use crate::host::machine::capability::State::{Absent, Refused};

/// The terms that only Arm's PMUs have.
pub(super) const TERMS: &[&str] = &["long", "rdpmc", "threshold", "threshold_compare", "threshold_count"];

fn is_own(pmu: &Pmu) -> bool {
    pmu.is_core() && pmu.name.starts_with("armv")
}

/// Checks that the PMU counts instructions, as the architecture requires. QEMU's does so only with `-icount`, and its
/// cycles are otherwise the host's time.
pub fn is_whole(machine: &Machine) -> Probed {
    let is_partial = |pmu: &Pmu| is_own(pmu) && pmu.alias("inst_retired").is_none();
    Refused.unless(
        !(machine.is_virtual() && machine.core_pmus().any(is_partial)),
        "the virtual PMU counts no instructions",
        "use bare metal, or `perfspec vm --pmu-model qemu`",
    )
}

/// Fails on Arm, where a task can read a counter only if the event asks for that.
pub fn offers_every_counter(machine: &Machine) -> Probed {
    Absent.unless(
        !machine.core_pmus().any(is_own),
        "Arm's PMU lets a task read only the events that have the term `rdpmc`",
        "give the event that term, and the spec `sysctl: { perf_user_access: 1 }`, in place of this requirement",
    )
}
