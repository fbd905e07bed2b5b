//! The items of the kernel's interface, as `linux/perf_event.h` and `perf_event_open(2)` list them.

use crate::spec::events::TYPES;
use perfspec_records::abi::bits::{BitSet, aux_flag, branch, open_flag, read, sample};
use perfspec_records::abi::{attr, control_page, event_names, fields, misc, record_type};
use perfspec_records::text::matches_pattern;
use perfspec_workloads::ioctl;

pub struct InterfaceItem {
    /// The item's name, such as `sample.addr` or `errno.E2BIG`.
    pub name: String,
    /// Whether testing the item takes a hardware PMU, or a guest that is watched through one.
    pub needs_hardware: bool,
    /// Why no spec can assert the item, if none can.
    pub obstacle: Option<&'static str>,
}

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

/// The items that need hardware. A `*` matches any ending.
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
];

pub fn items() -> Vec<InterfaceItem> {
    let bits = |set: &'static BitSet| set.bits.iter().map(|&(name, _)| name).collect::<Vec<_>>();
    let flags = record_type::ALL.iter().flat_map(|&(_, kind)| misc::flags(kind)).map(|&(name, _)| name);
    let areas: [(&str, Vec<&str>); 16] = [
        ("attr", attr::FIELDS.iter().map(|field| field.name).collect()),
        ("type", [&TYPES[..], &["kprobe", "uprobe"]].concat()),
        ("software", event_names::software().collect()),
        ("sample", bits(&sample::SET)),
        ("trailer", fields::TRAILER.iter().filter_map(|member| sample::SET.name(member.sample_bit)).collect()),
        ("branch", bits(&branch::SET)),
        ("read", bits(&read::SET)),
        ("record", record_type::ALL.iter().map(|&(name, _)| name).collect()),
        ("misc", (1..6).map(misc::cpumode).chain(flags).collect()),
        ("aux_flag", bits(&aux_flag::SET)),
        ("ioctl", ioctl::ALL.iter().map(|&(name, _)| name).chain(["FLAG_GROUP"]).collect()),
        ("prctl", vec!["enable", "disable"]),
        ("wakeup", vec!["POLLIN", "POLLHUP", "POLL_IN", "POLL_HUP", "TRAP_PERF"]),
        ("open_flag", bits(&open_flag::SET)),
        (
            "page",
            control_page::members()
                .filter(|&member| member != control_page::CAPABILITIES)
                .map(|member| member.name)
                .collect(),
        ),
        ("errno", ERRNOS.to_vec()),
    ];
    let mut seen = std::collections::HashSet::new();
    let names = areas.iter().flat_map(|(area, names)| names.iter().map(move |name| format!("{area}.{name}")));
    let item = |name: String| InterfaceItem {
        needs_hardware: HARDWARE.iter().any(|pattern| matches_pattern(pattern, &name)),
        obstacle: OBSTACLES.iter().find(|(blocked, _)| *blocked == name).map(|&(_, why)| why),
        name,
    };
    names.filter(|name| seen.insert(name.clone())).map(item).collect()
}
