//! The `misc` word of a record's header.

use super::record_type as kind;

pub const CPUMODE_MASK: u16 = 7;
pub const KERNEL: u16 = 1;
pub const USER: u16 = 2;
pub const GUEST_KERNEL: u16 = 4;
pub const GUEST_USER: u16 = 5;

pub const PROC_MAP_PARSE_TIMEOUT: u16 = 1 << 12;
pub const MMAP_DATA: u16 = 1 << 13;
pub const COMM_EXEC: u16 = 1 << 13;
pub const FORK_EXEC: u16 = 1 << 13;
pub const SWITCH_OUT: u16 = 1 << 13;
pub const EXACT_IP: u16 = 1 << 14;
pub const SWITCH_OUT_PREEMPT: u16 = 1 << 14;
pub const MMAP_BUILD_ID: u16 = 1 << 14;
/// On LOST_SAMPLES, `perf record` uses the last bit for samples that its BPF filter dropped.
pub const LOST_SAMPLES_BPF: u16 = 1 << 15;

pub fn cpumode(misc: u16) -> &'static str {
    const NAMES: [&str; 8] = ["unknown", "kernel", "user", "hypervisor", "guest_kernel", "guest_user", "6", "7"];
    NAMES[usize::from(misc & CPUMODE_MASK)]
}

/// Returns the flags that the kernel can set on a type of record.
#[inline]
pub fn flags(record_type: u32) -> &'static [(&'static str, u16)] {
    match record_type {
        kind::SAMPLE => &[("exact_ip", EXACT_IP)],
        kind::MMAP => &[("mmap_data", MMAP_DATA)],
        kind::MMAP2 => &[("mmap_data", MMAP_DATA), ("mmap_build_id", MMAP_BUILD_ID)],
        kind::COMM => &[("comm_exec", COMM_EXEC)],
        kind::SWITCH | kind::SWITCH_CPU_WIDE => {
            &[("switch_out", SWITCH_OUT), ("switch_out_preempt", SWITCH_OUT_PREEMPT)]
        }
        _ => &[],
    }
}

/// Returns the flags that only `perf record` sets, on the records that it synthesizes.
#[inline]
pub fn tool_flags(record_type: u32) -> &'static [(&'static str, u16)] {
    match record_type {
        kind::MMAP | kind::MMAP2 => &[("proc_map_parse_timeout", PROC_MAP_PARSE_TIMEOUT)],
        kind::FORK => &[("fork_exec", FORK_EXEC)],
        kind::LOST_SAMPLES => &[("lost_samples_bpf", LOST_SAMPLES_BPF)],
        _ => &[],
    }
}
