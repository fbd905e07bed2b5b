//! The CPUs whose PMU `ci/lab/model` can simulate, and the QEMU settings that each needs.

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
}

impl PmuModel {
    pub const ALL: [PmuModel; 9] = [
        PmuModel::Haswell,
        PmuModel::Broadwell,
        PmuModel::Skylake,
        PmuModel::IceLake,
        PmuModel::SapphireRapids,
        PmuModel::GraniteRapids,
        PmuModel::SnowRidge,
        PmuModel::AlderLakeN,
        PmuModel::AlderLake,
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
        }
    }

    /// Returns the value of QEMU's `-cpu`. The hypervisor flag is hidden, because the PMU driver behaves differently in
    /// a guest.
    pub fn qemu_cpu(self) -> String {
        format!("Snowridge,model={},-hypervisor,-erms,check=off", self.cpuid_model())
    }

    /// Returns the guest's default number of CPUs. The hybrid model's first two CPUs are big cores, so it needs four to
    /// have small cores too.
    pub fn default_cpus(self) -> u8 {
        if self == PmuModel::AlderLake { 4 } else { 2 }
    }

    fn cpuid_model(self) -> u8 {
        match self {
            PmuModel::Haswell => 63,
            PmuModel::Broadwell => 79,
            PmuModel::Skylake => 85,
            PmuModel::IceLake => 106,
            PmuModel::SapphireRapids => 143,
            PmuModel::GraniteRapids => 173,
            PmuModel::SnowRidge => 134,
            PmuModel::AlderLakeN => 190,
            PmuModel::AlderLake => 151,
        }
    }
}
