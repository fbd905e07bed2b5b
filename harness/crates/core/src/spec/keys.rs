//! The top-level keys of a spec.

use super::syntax::{Key, Shape, key, scalar};
use super::{bug, tool};
use crate::needs::PROBED_NAMES;

const EXPECT: Shape = Shape::List(&Shape::Expectation);

pub const ON: &[Key] = &[
    key("kernel", Shape::Text, "The kernel releases that have the bug, such as \">=5.19, <6.12.31 || 6.13\"."),
    key("arch", Shape::Text, "The architecture that has the bug, such as x86_64."),
    key("runner", Shape::Text, "The class of runner that has the bug, as its profile names it."),
    key("perf", Shape::Text, "The versions of the `perf` tool that have the bug, in the same form as `kernel`."),
];

/// The facts of a bug. Its own file gives them, or else a spec's `known_bug` does.
pub const BUG: &[Key] = &[
    key("title", Shape::Text, "One sentence that says what a program would see."),
    key("consequence", Shape::Words(|| scalar::names(bug::CONSEQUENCES)), "The worst kind of harm that the bug does."),
    key("trigger", Shape::Text, "What a program must do to meet the bug."),
    key("workaround", Shape::Text, "How a program can avoid the bug."),
    key("on", Shape::Table(ON), "The machines that are known to have the bug."),
    key(
        "introduced_by",
        Shape::Text,
        "The commit that caused the bug, as its id and its subject, or as a URL if it is not in mainline.",
    ),
    key("report", Shape::Text, "A link to the bug report."),
    key("fixed_by", Shape::Text, "The commit that fixed the bug, in the same form as `introduced_by`."),
];

pub const KNOWN_BUG: &[Key] = &{
    let mut all = [SHOWING[0]; SHOWING.len() + BUG.len()];
    let (own, facts) = all.split_at_mut(SHOWING.len());
    own.copy_from_slice(SHOWING);
    facts.copy_from_slice(BUG);
    all
};

/// The keys that name a bug, and say how it shows in one spec.
const SHOWING: &[Key] = &[
    key("bug", Shape::Text, "The id of a bug whose facts are in the file known_bugs/ID.yaml."),
    key("id", Shape::Text, "An id for a bug whose facts are given here."),
    key("link", Shape::Text, "A link to the bug report or the commit, for a bug that has no id."),
    key(
        "cases",
        Shape::Named(&Shape::List(&Shape::Text)),
        "The matrix values whose cases have the bug, such as { size: [4K, 2M] }. Default: every case.",
    ),
    key(
        "expect",
        EXPECT,
        "Expectations that describe the wrong result. On a machine that matches `on`, this result gives the verdict xfail.",
    ),
    key("errno", Shape::Text, "The errno that a call wrongly ends with, or 0 if the call wrongly succeeds."),
    key(
        "step",
        Shape::Text,
        "The step that `errno` applies to: a kind of step, a step's `name`, or an event's name for its open. Default: any step.",
    ),
    key(
        "ends",
        Shape::List(&Shape::Text),
        "The exit status or the signal with which the main task wrongly ends, or a recorder or a reader if there is one.",
    ),
    key("replaces", Shape::List(&Shape::Text), "The names of the spec's expectations that the bug makes fail."),
];

const LINKS: Key = key("links", Shape::List(&Shape::Text), "Links to related commits or bug reports.");
const TAGS: Key = key(
    "tags",
    Shape::List(&Shape::Text),
    "Labels for selecting specs. A spec with the tag `hazardous` runs only with `--hazardous`.",
);
const REQUIRES: Key = key(
    "requires",
    Shape::List(&Shape::Words(|| PROBED_NAMES.to_vec())),
    "What the machine must have besides what the events and steps imply: capabilities, pmu:NAME or linux:RELEASE.",
);
pub const SINCE_KEYS: &[Key] = &[
    key(
        "linux",
        Shape::Text,
        "The kernel release that added the feature. If an older kernel refuses a call, the case is skipped.",
    ),
    key(
        "perf",
        Shape::Text,
        "The version of `perf` that added the feature. If an older one refuses a command, the case is skipped.",
    ),
];
const SINCE: Key = key(
    "since",
    Shape::Table(SINCE_KEYS),
    "The kernel release that added the feature, in quotes, or a mapping with the keys `linux` and `perf`.",
);
const SNAPSHOT: Key =
    key("snapshot", Shape::Snapshot, "What the snapshot shows: `transcript`, `relations`, `shape` or `none`.");
const TIMEOUT: Key = key("timeout", Shape::Text, "How long the workload may run. Default: 30s.");
const ALONE: Key = key("alone", Shape::Flag, "Keeps other cases from running at the same time as this one.");

pub const SPEC: &[Key] = &[
    key("about", Shape::Text, "One sentence that states the behaviour that the spec checks."),
    LINKS,
    TAGS,
    REQUIRES,
    SINCE,
    key(
        "hazardous_before",
        Shape::List(&Shape::Text),
        "The kernel releases, in quotes, that fixed a crash or hang which the spec can trigger. On a kernel that may lack the fix, the spec runs only with `--hazardous`.",
    ),
    key(
        "use",
        Shape::Text,
        "The path of a file of shared values, relative to the spec. The spec refers to a value as $name.",
    ),
    key(
        "matrix",
        Shape::Named(&Shape::Any),
        "Variables, each with a list of values or a mapping from labels to values. The spec refers to a variable as $name, and each combination of values is one case.",
    ),
    key(
        "per_arch",
        Shape::Named(&Shape::Any),
        "A value for each architecture on which the spec runs, such as its machine code. The spec refers to this machine's as $arch.",
    ),
    key(
        "probes",
        Shape::Named(&Shape::Table(super::probes::KEYS)),
        "Dynamic probes to define through tracefs. An event uses one as perfspec:NAME. This counts as a host change.",
    ),
    key("events", Shape::Named(&Shape::Event), "The perf events to open, by name."),
    key(
        "keep_contexts",
        Shape::Flag,
        "Stops the kernel from swapping a parent's and a child's inherited events at a context switch. To do so, it adds an event named `anchor` that is not inherited. Unless this is `false`, perfspec also stops the swap for a `command` that inherits a uprobe.",
    ),
    key("setup", Shape::Steps, "The steps that run before the events are opened."),
    key("workload", Shape::Steps, "The steps that run while the events are enabled."),
    key(
        "ends",
        Shape::List(&Shape::Text),
        "How the main task must end: with an exit status, by a signal, or in any way from a list.",
    ),
    key(
        "capture",
        Shape::Text,
        "The path of a perf.data file, relative to the spec. The file is judged instead of running events and steps.",
    ),
    key(
        tool::RECORDER,
        Shape::Table(tool::RECORDER_KEYS),
        "A command such as `perf record` or `perf stat` that records the workload, in place of `events`.",
    ),
    key(
        tool::INJECT,
        Shape::Table(tool::COMMAND_KEYS),
        "A command such as `perf inject` that rewrites the recorder's data before anything reads them.",
    ),
    key(
        tool::READERS,
        Shape::Named(&Shape::Table(tool::COMMAND_KEYS)),
        "Commands such as `perf script` and `perf report` that read the recorder's data, by name.",
    ),
    key("expect", EXPECT, "The expectations. All of them are checked, and every failure is reported."),
    key(
        "laws",
        Shape::Flag,
        "Checks the rules that hold for any workload, such as that samples and lost records add up to the count.",
    ),
    key(
        "refusals",
        Shape::Words(|| vec!["fail", "show"]),
        "What happens when an open or a tested call fails unexpectedly. With `show`, the errno goes into the transcript and the steps continue. Default: `fail`.",
    ),
    key(
        "measure",
        Shape::Named(&Shape::Table(super::measure::KEYS)),
        "Numbers to compare between kernels, by name. No other case runs at the same time.",
    ),
    SNAPSHOT,
    key("known_bug", Shape::Table(KNOWN_BUG), "A wrong result that some kernels are known to give."),
    TIMEOUT,
    ALONE,
    key(
        "unpreempted",
        Shape::Flag,
        "Records the case again, before judging it, if getrusage shows that the main task was preempted.",
    ),
    key(
        "sysctl",
        Shape::Named(&Shape::Number),
        "The perf sysctls to set while the case runs. This counts as a host change.",
    ),
    key(
        "also_uses",
        Shape::List(&Shape::Text),
        "In a spec drafted from a program: the features that the program used and the spec leaves out. `diff --used-by` reads it.",
    ),
    key("definitions", Shape::Any, "A place to define YAML anchors. perfspec ignores this key."),
];

/// The keys of a file that specs draw on, which has no cases.
pub const SUPPORT_FILE: &[Key] = &[
    key("shared", Shape::Named(&Shape::Any), "Named values for the specs that name this file in `use`."),
    key(
        "defaults",
        Shape::Table(DEFAULTS),
        "In defaults.yaml only: default values of keys, for every spec in the same folder.",
    ),
    key("bug", Shape::Table(BUG), "In known_bugs/ID.yaml only: the facts of the bug that specs name by that id."),
];

/// The keys that `defaults.yaml` may set. None of them changes what a spec does or expects.
pub const DEFAULTS: &[Key] = &[LINKS, TAGS, REQUIRES, SINCE, SNAPSHOT, TIMEOUT, ALONE];
