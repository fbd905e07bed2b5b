//! AMD's PMUs: the core PMU with its branch records, and instruction-based sampling (IBS).

pub mod ibs;

use crate::host::machine::Machine;
use crate::host::machine::capability::State::Absent;
use crate::host::machine::capability::{Obstacle, Probed};
use crate::host::machine::hardware::BARE_METAL;
use perfspec_core::needs::Capability;
use perfspec_records::abi::ibs::zen_generation;

/// The terms that only some generations of IBS have.
pub(super) const TERMS: &[&str] = &["cnt_ctl", "fetchlat", "l3missonly", "strmst", "swfilt"];

fn generation(machine: &Machine) -> Option<u32> {
    let processor = machine.processor();
    let (family, model) = processor.family_and_model().filter(|_| processor.is_amd())?;
    zen_generation(family, model)
}

pub fn zen(machine: &Machine) -> Probed {
    Absent.unless(generation(machine).is_some(), "the CPU is not an AMD Zen", "use an EPYC or Ryzen machine")?;
    machine.probe(Capability::Hardware)?;
    Absent.unless(
        machine.processor().has_flag("perfctr_core"),
        "the guest has only the four counters of AMD's older CPUs",
        "use bare metal, or give the guest's CPU the feature `perfctr-core`",
    )
}

/// Says why the core PMU of a Zen CPU has no usable branch stack. Returns `None` for any other CPU.
pub fn without_branch_stack(machine: &Machine) -> Option<Obstacle> {
    Some(if generation(machine)? < 4 {
        // Zen 3 may list a depth, but it samples branches for one special event only.
        Absent.because("AMD's CPUs have a general branch stack only from Zen 4 on", "use a Zen 4 or later CPU")
    } else if !machine.is_at_least("6.1") {
        Absent.because("this kernel has no driver for AMD's branch stack", "use Linux 6.1 or later")
    } else {
        let is_known = machine.cpu_shows_pmu(&["amd_lbr_v2"]);
        Absent.because("the core PMU lists no branch stack, or refuses it", BARE_METAL).broken_if(is_known)
    })
}
