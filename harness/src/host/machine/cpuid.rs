//! CPUID queries for features that have no flag in `/proc/cpuinfo`.

/// Returns EAX, EBX, ECX and EDX for the first subleaf.
#[cfg(target_arch = "x86_64")]
fn leaf(number: u32) -> [u32; 4] {
    let answer = std::arch::x86_64::__cpuid_count(number, 0);
    [answer.eax, answer.ebx, answer.ecx, answer.edx]
}

#[cfg(not(target_arch = "x86_64"))]
fn leaf(_: u32) -> [u32; 4] {
    [0; 4]
}

pub fn is_vmware() -> bool {
    const HYPERVISOR: u32 = 0x4000_0000;
    leaf(HYPERVISOR)[1..].iter().flat_map(|word| word.to_le_bytes()).eq(*b"VMwareVMware")
}

/// Whether an Intel CPU can disable user-mode `rdpmc` for individual counters.
pub fn can_forbid_rdpmc_by_counter() -> bool {
    const PERFMON_EXTENSIONS: u32 = 0x23;
    const RDPMC_USER_DISABLE: u32 = 1 << 2;
    leaf(0)[0] >= PERFMON_EXTENSIONS && leaf(PERFMON_EXTENSIONS)[1] & RDPMC_USER_DISABLE != 0
}
