//! The PMUs that an emulated guest can have: those of the CPUs that `ci/lab/model` simulates, and QEMU's own.

use crate::host::machine::kernel_log;
use anyhow::{Result, ensure};
use perfspec_arch::{Arch, Target};
use std::path::Path;

/// This kernel parameter switches the model on.
pub const BOOT_PARAMETER: &str = "pmu_model";
/// The error of a guest whose kernel has the model, but not the guest's CPU in it.
pub const LACKS_CHIP: &str = "this kernel's PMU model does not have the CPU that --pmu-model names; build a new kernel with perfspec's `ci/lab/build bzImage TREE`";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PmuModel {
    Haswell,
    Broadwell,
    Skylake,
    IceLake,
    SapphireRapids,
    GraniteRapids,
    SnowRidge,
    AlderLakeN,
    AlderLake,
    ClearwaterForest,
    Zen2,
    Zen4,
    Zen5,
    /// QEMU's own PMU, which needs nothing of the kernel.
    Qemu,
}

impl PmuModel {
    pub const ALL: [PmuModel; 14] = [
        PmuModel::Haswell,
        PmuModel::Broadwell,
        PmuModel::Skylake,
        PmuModel::IceLake,
        PmuModel::SapphireRapids,
        PmuModel::GraniteRapids,
        PmuModel::SnowRidge,
        PmuModel::AlderLakeN,
        PmuModel::AlderLake,
        PmuModel::ClearwaterForest,
        PmuModel::Zen2,
        PmuModel::Zen4,
        PmuModel::Zen5,
        PmuModel::Qemu,
    ];

    pub fn name(self) -> &'static str {
        match self {
            PmuModel::Haswell => "haswell",
            PmuModel::Broadwell => "broadwell",
            PmuModel::Skylake => "skylake",
            PmuModel::IceLake => "ice-lake",
            PmuModel::SapphireRapids => "sapphire-rapids",
            PmuModel::GraniteRapids => "granite-rapids",
            PmuModel::SnowRidge => "snow-ridge",
            PmuModel::AlderLakeN => "alder-lake-n",
            PmuModel::AlderLake => "alder-lake",
            PmuModel::ClearwaterForest => "clearwater-forest",
            PmuModel::Zen2 => "zen2",
            PmuModel::Zen4 => "zen4",
            PmuModel::Zen5 => "zen5",
            PmuModel::Qemu => "qemu",
        }
    }

    pub fn is_in_kernel(self) -> bool {
        self != PmuModel::Qemu
    }

    /// Returns the value of QEMU's `-cpu` and any further arguments, or `None` if the target cannot have this PMU. For a
    /// model in the kernel the hypervisor flag is hidden, because the PMU driver behaves differently in a guest.
    pub fn qemu_cpu(self, target: Target) -> Option<(String, &'static [&'static str])> {
        match self.identity() {
            Some(identity) => {
                (target.arch() == Arch::X86_64).then(|| (format!("{identity},-hypervisor,-erms,check=off"), &[][..]))
            }
            None => target.facts().emulator.own_pmu.map(|(cpu, arguments)| (cpu.to_owned(), arguments)),
        }
    }

    /// Returns the guest's default number of CPUs. The hybrid model's first two CPUs are big cores, so it needs four to
    /// have small cores too. QEMU's counters also count what the other CPUs run, so they are exact only with one.
    pub fn default_cpus(self) -> u8 {
        match self {
            PmuModel::AlderLake => 4,
            PmuModel::Qemu => 1,
            _ => 2,
        }
    }

    /// Returns the start of QEMU's `-cpu`, by whose family and model the kernel chooses a chip.
    fn identity(self) -> Option<String> {
        let intel = |model: u8| format!("Snowridge,model={model}");
        // The driver reads IBS's leaf only if the highest extended leaf reaches it.
        let amd = |family: u8, model: u8| format!("EPYC,family={family},model={model},xlevel=0x80000022");
        Some(match self {
            PmuModel::Haswell => intel(63),
            PmuModel::Broadwell => intel(79),
            PmuModel::Skylake => intel(85),
            PmuModel::IceLake => intel(106),
            PmuModel::SapphireRapids => intel(143),
            PmuModel::GraniteRapids => intel(173),
            PmuModel::SnowRidge => intel(134),
            PmuModel::AlderLakeN => intel(190),
            PmuModel::AlderLake => intel(151),
            PmuModel::ClearwaterForest => intel(221),
            PmuModel::Zen2 => amd(0x17, 0x31),
            PmuModel::Zen4 => amd(0x19, 0x11),
            PmuModel::Zen5 => amd(0x1a, 0x02),
            PmuModel::Qemu => return None,
        })
    }
}

/// Checks, in a guest, that the kernel simulates the PMU of the guest's CPU.
pub fn check_in_guest() -> Result<()> {
    ensure!(
        Path::new("/sys/module/pmu_model").exists(),
        "this kernel has no PMU model; add it to the kernel's source with perfspec's `ci/lab/add-model TREE` and \
         build again, or let `ci/lab/build bzImage TREE` do both"
    );
    ensure!(!kernel_log::has_line("pmu_model: no model for this CPU"), LACKS_CHIP);
    Ok(())
}
