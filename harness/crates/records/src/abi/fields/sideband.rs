//! The table of the fields in the body and the trailer of each type of record.

use super::info::*;
use super::sample::{ADDR, CPU, CPU_RESERVED, ID, IDENTIFIER, LOST, PID, READ, STREAM_ID, TID, TIME, UNASKED};
use crate::abi::bits::{aux_flag, sample as bit};
use crate::abi::record_type as kind;

/// The members of the `sample_id` trailer. Each is also a top-level field, unless the body has a field of that name.
pub const TRAILER: &[FieldInfo] = &[
    PID.sampled_by(bit::TID),
    TID.sampled_by(bit::TID),
    TIME.sampled_by(bit::TIME),
    ID.sampled_by(bit::ID),
    STREAM_ID.sampled_by(bit::STREAM_ID),
    CPU.sampled_by(bit::CPU),
    CPU_RESERVED.sampled_by(bit::CPU),
    IDENTIFIER.sampled_by(bit::IDENTIFIER),
];
pub const SAMPLE_ID: FieldInfo = shaped("sample_id", Form::Map(TRAILER)).only(When::Trailer);
/// Marks a record that `perf record` synthesized.
pub const FROM_PERF: FieldInfo = flag("from_perf");
/// Marks a count of samples that the BPF filter of `perf record` dropped on purpose.
pub const FILTERED: FieldInfo = flag("lost_samples_bpf");
/// Marks the last mapping of a process that `perf record` listed before it timed out reading `/proc/PID/maps`.
pub const MAPPINGS_CUT: FieldInfo = flag("proc_map_parse_timeout");

pub const FILENAME: FieldInfo = text("filename").means(Role::File);
pub const INO: FieldInfo = number("ino").varying(Varies::WithFile(2));
/// A file's device and inode, in the order that the ledger keeps them.
pub const FILE_IDENTITY: [FieldInfo; 3] =
    [number("maj").varying(Varies::WithFile(0)), number("min").varying(Varies::WithFile(1)), INO];
pub const AUX_OFFSET: FieldInfo = number("aux_offset").means(Role::Size);
pub const TRUNCATED: FieldInfo = flag("truncated");
/// The flags by which an AUX record says that some of the trace is missing.
pub const TRACE_LOSSES: [FieldInfo; 3] = [TRUNCATED, flag("partial"), flag("collision")];
pub const COOKIE: FieldInfo = number("cookie").varying(Varies::Always);
/// The kernel assigns a BPF program's id and tag, and the ledger has no name for them.
pub const PROGRAM_ID: FieldInfo = ID.varying(Varies::Always);
pub const PROGRAM_TAG: FieldInfo = bytes("tag").varying(Varies::Always);
pub const NAMESPACE: [FieldInfo; 2] = [number("dev"), number("inode")];
pub const NAMESPACES: FieldInfo = shaped("namespaces", Form::Maps(&NAMESPACE)).varying(Varies::Always);

const LEN: FieldInfo = number("len").means(Role::Size);
const PGOFF: FieldInfo = number("pgoff").means(Role::Offset);

/// Lists the fields that a type of record has whatever its event samples.
pub fn body(record_type: u32) -> &'static [FieldInfo] {
    match record_type {
        kind::SAMPLE => UNASKED,
        kind::MMAP => &[PID, TID, ADDR, LEN, PGOFF, FILENAME],
        kind::MMAP2 => MMAP2,
        kind::LOST => &[ID, LOST],
        kind::LOST_SAMPLES => &[LOST],
        kind::COMM => const { &[PID, TID, text("comm")] },
        kind::FORK | kind::EXIT => {
            const { &[PID, number("ppid").means(Role::Pid), TID, number("ptid").means(Role::Tid), TIME] }
        }
        kind::THROTTLE | kind::UNTHROTTLE => &[TIME, ID, STREAM_ID],
        kind::READ => &[PID, TID, READ],
        kind::AUX => AUX,
        kind::ITRACE_START => &[PID, TID],
        kind::SWITCH_CPU_WIDE => {
            const { &[number("next_prev_pid").means(Role::Pid), number("next_prev_tid").means(Role::Tid)] }
        }
        kind::NAMESPACES => const { &[PID, TID, number("nr_namespaces").listed(Listing::Never), NAMESPACES] },
        // The length is that of JIT-compiled code, so it varies.
        kind::KSYMBOL => {
            const { &[ADDR, LEN.varying(Varies::Always), number("ksym_type"), number("flags"), text("name")] }
        }
        kind::BPF_EVENT => const { &[number("bpf_type"), number("flags"), PROGRAM_ID, PROGRAM_TAG] },
        kind::CGROUP => const { &[ID.means(Role::Cgroup), text("path").means(Role::CgroupPath)] },
        kind::TEXT_POKE => {
            const { &[ADDR, number("old_len"), number("new_len"), bytes("old_bytes"), bytes("new_bytes")] }
        }
        kind::AUX_OUTPUT_HW_ID => const { &[number("hw_id")] },
        kind::CALLCHAIN_DEFERRED => const { &[COOKIE, code_addresses("ips")] },
        kind::STAT => STAT,
        _ => &[],
    }
}

const MMAP2: &[FieldInfo] = &[
    PID,
    TID,
    ADDR,
    LEN,
    PGOFF,
    FILE_IDENTITY[0],
    FILE_IDENTITY[1],
    INO,
    number("ino_generation").varying(Varies::Always),
    bytes("build_id"),
    number("prot").means(Role::Prot),
    number("flags").means(Role::MapFlags),
    FILENAME,
];

const AUX: &[FieldInfo] = &[
    AUX_OFFSET,
    number("aux_size").means(Role::Size),
    number("flags").listed(Listing::IfBeyond((1 << aux_flag::SET.bits.len()) - 1)),
    TRUNCATED,
    flag("overwrite"),
    TRACE_LOSSES[1],
    TRACE_LOSSES[2],
];

const STAT: &[FieldInfo] = &[
    ID,
    CPU,
    number("thread"),
    number("value"),
    number("time_enabled"),
    number("time_running"),
    number("delta"),
    number("interval"),
    number("elapsed"),
];
