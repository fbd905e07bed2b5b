//! The items of the kernel's interface, as `linux/perf_event.h` and `perf_event_open(2)` list them.

use perfspec_records::abi::bits::{BitSet, aux_flag, branch, open_flag, read, sample};
use perfspec_records::abi::{attr, control_page, misc, record_type};
use perfspec_workloads::ioctl;

pub struct Item {
    /// Such as `sample.addr` or `errno.E2BIG`.
    pub name: String,
    /// Whether only a hardware PMU, or a guest watched through one, can show it.
    pub needs_hardware: bool,
    /// Why no spec can assert it, if none can.
    pub obstacle: Option<&'static str>,
}

/// Software events, by their `config`.
pub(super) const SOFTWARE: [&str; 12] = [
    "cpu-clock",
    "task-clock",
    "page-faults",
    "context-switches",
    "cpu-migrations",
    "minor-faults",
    "major-faults",
    "alignment-faults",
    "emulation-faults",
    "dummy",
    "bpf-output",
    "cgroup-switches",
];

/// The fixed values of `type`.
pub(super) const TYPES: [&str; 6] = ["hardware", "software", "tracepoint", "hw_cache", "raw", "breakpoint"];

pub(super) const TRAILER: [&str; 6] = ["tid", "time", "id", "stream_id", "cpu", "identifier"];

const ERRNOS: [&str; 16] = [
    "E2BIG",
    "EACCES",
    "EBADF",
    "EBUSY",
    "EFAULT",
    "EINTR",
    "EINVAL",
    "EMFILE",
    "ENODEV",
    "ENOENT",
    "ENOSPC",
    "ENOSYS",
    "EOPNOTSUPP",
    "EOVERFLOW",
    "EPERM",
    "ESRCH",
];

/// Whole names, or beginnings of them that end in `*`.
const HARDWARE: &[&str] = &[
    "attr.precise_ip",
    "attr.branch_sample_type",
    "attr.aux_*",
    "attr.config3",
    "attr.config4",
    "attr.exclude_hv",
    "attr.exclude_host",
    "attr.exclude_guest",
    "type.hardware",
    "type.hw_cache",
    "type.raw",
    "sample.branch_stack",
    "sample.aux",
    "branch.*",
    "record.AUX*",
    "record.ITRACE_START",
    "record.LOST_SAMPLES",
    "aux_flag.*",
    "misc.exact_ip",
    "misc.hypervisor",
    "misc.guest_*",
    "page.aux_*",
    "page.pmc_width",
    "page.cap_user_*",
    "page.time_shift",
    "page.time_mult",
    "page.time_offset",
    "page.time_zero",
    "page.time_cycles",
    "page.time_mask",
];

const OBSTACLES: &[(&str, &str)] = &[
    ("errno.EINTR", "the open is interrupted only by a fatal signal while it waits for another task's exec"),
    ("errno.ENOSYS", "it comes only from a kernel or an architecture that lacks the feature, where the case skips"),
    ("errno.ENODEV", "it needs an offline CPU, or a CPU that lacks the event"),
];

pub fn items() -> Vec<Item> {
    let bits = |set: &'static BitSet| set.bits.iter().map(|&(name, _)| name).collect::<Vec<_>>();
    let flags = record_type::ALL.iter().flat_map(|&(_, kind)| misc::flags(kind)).map(|&(name, _)| name);
    let areas: [(&str, Vec<&str>); 16] = [
        ("attr", attr::FIELDS.iter().map(|field| field.name).collect()),
        ("type", [&TYPES[..], &["kprobe", "uprobe"]].concat()),
        ("software", SOFTWARE.to_vec()),
        ("sample", bits(&sample::SET)),
        ("trailer", TRAILER.to_vec()),
        ("branch", bits(&branch::SET)),
        ("read", bits(&read::SET)),
        ("record", record_type::ALL.iter().map(|&(name, _)| name).collect()),
        ("misc", (1..6).map(misc::cpumode).chain(flags).collect()),
        ("aux_flag", bits(&aux_flag::SET)),
        ("ioctl", ioctl::ALL.iter().map(|&(name, _)| name).chain(["FLAG_GROUP"]).collect()),
        ("prctl", vec!["enable", "disable"]),
        ("wakeup", vec!["POLLIN", "POLLHUP", "POLL_IN", "POLL_HUP", "TRAP_PERF"]),
        ("open_flag", bits(&open_flag::SET)),
        ("page", control_page::NAMES.iter().copied().filter(|&name| name != "capabilities").collect()),
        ("errno", ERRNOS.to_vec()),
    ];
    let mut seen = std::collections::HashSet::new();
    let names = areas.iter().flat_map(|(area, names)| names.iter().map(move |name| format!("{area}.{name}")));
    let item = |name: String| Item {
        needs_hardware: HARDWARE
            .iter()
            .any(|pattern| pattern.strip_suffix('*').map_or(name == *pattern, |start| name.starts_with(start))),
        obstacle: OBSTACLES.iter().find(|(blocked, _)| *blocked == name).map(|&(_, why)| why),
        name,
    };
    names.filter(|name| seen.insert(name.clone())).map(item).collect()
}
