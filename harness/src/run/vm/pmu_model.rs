//! The PMUs that an emulated guest can have: those of the CPUs that `ci/lab/model` simulates, and QEMU's own.

use perfspec_arch::{Arch, Target};

/// This kernel parameter switches the model on.
pub const BOOT_PARAMETER: &str = "pmu_model";
/// This path exists in a guest whose kernel has the model built in.
pub const SIGN_IN_GUEST: &str = "/sys/module/pmu_model";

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
    /// QEMU's own PMU, which needs nothing of the kernel.
    Qemu,
}

impl PmuModel {
    pub const ALL: [PmuModel; 10] = [
        PmuModel::Haswell,
        PmuModel::Broadwell,
        PmuModel::Skylake,
        PmuModel::IceLake,
        PmuModel::SapphireRapids,
        PmuModel::GraniteRapids,
        PmuModel::SnowRidge,
        PmuModel::AlderLakeN,
        PmuModel::AlderLake,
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
            PmuModel::Qemu => "qemu",
        }
    }

    pub fn is_in_kernel(self) -> bool {
        self.cpuid_model().is_some()
    }

    /// Returns the value of QEMU's `-cpu` and any further arguments, or `None` if the target cannot have this PMU. For a
    /// model in the kernel the hypervisor flag is hidden, because the PMU driver behaves differently in a guest.
    pub fn qemu_cpu(self, target: Target) -> Option<(String, &'static [&'static str])> {
        match self.cpuid_model() {
            Some(model) => (target.arch() == Arch::X86_64)
                .then(|| (format!("Snowridge,model={model},-hypervisor,-erms,check=off"), &[][..])),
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

    fn cpuid_model(self) -> Option<u8> {
        Some(match self {
            PmuModel::Haswell => 63,
            PmuModel::Broadwell => 79,
            PmuModel::Skylake => 85,
            PmuModel::IceLake => 106,
            PmuModel::SapphireRapids => 143,
            PmuModel::GraniteRapids => 173,
            PmuModel::SnowRidge => 134,
            PmuModel::AlderLakeN => 190,
            PmuModel::AlderLake => 151,
            PmuModel::Qemu => return None,
        })
    }
}
