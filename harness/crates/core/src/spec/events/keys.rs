//! The keys of an event.

use super::STARTS;
use super::attr::{CLOCKS, SIDEBAND};
use crate::spec::fit;
use crate::spec::steps::FAILS;
use crate::spec::syntax::{Key, Shape, key, scalar};
use perfspec_records::abi::attr::FIELDS;
use perfspec_records::abi::bits::{branch, open_flag, read, sample};
use perfspec_workloads::script::EVENT_SIGNALS;
use std::sync::LazyLock;

const OVERWRITE: Key = key(
    "overwrite",
    Shape::Flag,
    "Maps the ring buffer read-only and sets write_backward, so that new records overwrite the oldest.",
);
const SAMPLE: Shape = Shape::List(&Shape::Words(|| scalar::names(sample::SET.bits)));
const READ: Shape = Shape::List(&Shape::Words(|| scalar::names(read::SET.bits)));
const BRANCH: Shape = Shape::List(&Shape::Words(|| scalar::names(branch::SET.bits)));
const REGISTERS: Shape = Shape::List(&Shape::Words(fit::register_words));

pub(super) const RING: &[Key] = &[
    key(
        "pages",
        Shape::Number,
        "The number of data pages, which must be 0 or a power of two, or `none` for no ring buffer. Default: enough for the workload.",
    ),
    key(
        "size",
        Shape::Number,
        "The size of the data pages in bytes, in place of `pages`. A ring of 64K or more holds the same records with any page size.",
    ),
    key(
        "per",
        Shape::Words(|| vec!["task", "cpu"]),
        "`task` opens one file descriptor with one ring buffer, and `cpu` opens one of each for every CPU. Default: `task`, or `cpu` for an inherited event.",
    ),
    key(
        "drain",
        Shape::Words(|| vec!["auto", "manual"]),
        "When the harness reads the ring buffer. `auto` reads at each wakeup, and `manual` only at `drain` steps and at the end. Default: `auto`.",
    ),
    OVERWRITE,
    key("read_only", Shape::Flag, "Maps the ring buffer read-only, without setting write_backward."),
    key("with", Shape::Text, "An earlier event whose ring buffer this event writes to."),
    key("wakeup_events", Shape::Number, "Wakes the reader after this many samples."),
    key("watermark", Shape::Number, "Wakes the reader after more than this many bytes."),
];

pub(super) const AUX: &[Key] = &[
    key("pages", Shape::Number, "The size of the AUX area in pages, which must be a power of two. Default: 64."),
    key("snapshot", Shape::Flag, "Maps the AUX area read-only, so that new data overwrites the oldest."),
    key(
        "watermark",
        Shape::Number,
        "The value of aux_watermark, in bytes. Default: a quarter of the area, unless `snapshot` is set.",
    ),
];

pub(super) const SIGNAL: &[Key] = &[
    key("name", Shape::Words(|| scalar::names(&EVENT_SIGNALS)), "The signal to send."),
    key(
        "to",
        Shape::Text,
        "The task that gets the signal, which must exist when the event is opened. Default: the task that opens the event.",
    ),
    key(
        "process",
        Shape::Flag,
        "Sends the signal to the task's whole process, so that any of its threads may handle it.",
    ),
];

pub(super) const COPIES: &[Key] = &[
    key("most", Shape::Number, "The number of times to open the event."),
    key("until", Shape::List(&Shape::Text), "Stops opening copies when an open fails with this errno."),
];

pub(super) const TARGET: &[Key] = &[
    key(
        "task",
        Shape::Text,
        "The task to monitor, which must exist when the event is opened. Default: the task that opens the event.",
    ),
    key(
        "cpus",
        Shape::List(&Shape::Number),
        "The CPUs to monitor, as indexes from 0 into those that the run may use, or `all`. Without `task` or `cgroup`, the event monitors every task on them.",
    ),
    key("cgroup", Shape::Text, "The cgroup to monitor, which must exist when the event is opened."),
    key("raw_pid", Shape::Number, "A number to pass unchanged as the pid argument, to test how the kernel rejects it."),
    key(
        "raw_cpu",
        Shape::Any,
        "A number to pass unchanged as the cpu argument, to test how the kernel rejects it. `absent` is the lowest CPU number that the machine cannot have.",
    ),
];

const OWN: &[Key] = &[
    key(
        "event",
        Shape::Text,
        "The event, in perf's syntax, such as minor-faults:u, cycles:upp, sched:sched_switch or mem:heap+8/2:w.",
    ),
    key("period", Shape::Number, "The sample period: the event takes one sample for this many occurrences."),
    key("freq", Shape::Number, "The number of samples per second. Give either `freq` or `period`."),
    key("sample", SAMPLE, "The fields that each sample includes (sample_type)."),
    key("read", READ, "The values that a read returns besides the count (read_format)."),
    key(
        "track",
        Shape::List(&Shape::Words(|| SIDEBAND.map(|field| field.name).to_vec())),
        "The attr bits that request sideband records, such as `mmap` or `comm`.",
    ),
    key(
        "group",
        Shape::Text,
        "The group leader, which must be an earlier event. The leader's target is the default for this event.",
    ),
    key(
        "raw_group",
        Shape::Number,
        "A number to pass unchanged as the group_fd argument, to test how the kernel rejects it.",
    ),
    key(
        "copies",
        Shape::Table(COPIES),
        "Opens the event this many times. Steps act on every copy, and a read gives the sum of all copies.",
    ),
    key("target", Shape::Table(TARGET), "The task, CPUs or cgroup that the event monitors."),
    key("ring", Shape::Table(RING), "The ring buffer that the event writes its records to."),
    OVERWRITE,
    key("aux", Shape::Table(AUX), "Maps an AUX area."),
    key(
        "start",
        Shape::Words(|| scalar::names(STARTS)),
        "When the event is enabled. `auto` enables it before the first step of `workload`, `disabled` leaves that to a step, and `open` opens it enabled. Default: `auto`.",
    ),
    key(
        "signal",
        Shape::Table(SIGNAL),
        "A signal that the event sends to a task at each wakeup. SIGRT is queued, so no two are merged.",
    ),
    key("filter", Shape::Text, "A tracepoint filter or an address filter, in the kernel's syntax."),
    key(
        "flags",
        Shape::List(&Shape::Words(|| scalar::names(open_flag::SET.bits))),
        "The flags argument of perf_event_open.",
    ),
    FAILS,
    key(
        "may_lose",
        Shape::Flag,
        "Allows the event to lose records, drop samples or truncate its trace without failing the case.",
    ),
    key(
        "clockid",
        Shape::Words(|| scalar::names(CLOCKS)),
        "The clock for the event's timestamps. This key also sets use_clockid.",
    ),
    key("sample_type", SAMPLE, "The same as `sample`."),
    key("read_format", READ, "The same as `read`."),
    key("branch_sample_type", BRANCH, "The kinds of branch that the branch stack records."),
    key("sample_regs_user", REGISTERS, "The registers that the sample field regs_user holds, by role or by name."),
    key("sample_regs_intr", REGISTERS, "The registers that the sample field regs_intr holds, by role or by name."),
    key(
        "bits",
        Shape::List(&Shape::Number),
        "The bits to set in the attr's word of flags, by number. Bit 0 is `disabled`.",
    ),
    key(
        "bytes",
        Shape::Named(&Shape::List(&Shape::Number)),
        "The bytes to set in the attr, by offset. The attr grows to hold them.",
    ),
];

/// Lists perfspec's own event keys, and then every other attr field under its kernel name.
pub fn keys() -> &'static [Key] {
    static KEYS: LazyLock<Vec<Key>> = LazyLock::new(|| {
        let others = FIELDS.iter().filter(|field| OWN.iter().all(|own| own.name != field.name));
        let plain = others.map(|field| match field.width {
            1 => key(field.name, Shape::Flag, "Sets the bit of this name in perf_event_attr."),
            _ => key(
                field.name,
                Shape::Number,
                "Sets the field of this name in perf_event_attr. Give a number, or sysctl.NAME with an optional + N or - N.",
            ),
        });
        OWN.iter().copied().chain(plain).collect()
    });
    &KEYS
}
