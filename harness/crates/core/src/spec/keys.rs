//! The keys at the top of a spec.

use super::syntax::{Key, Shape, key};
use crate::needs::PROBED_NAMES;

const EXPECT: Shape = Shape::List(&Shape::Expectation);

pub const ON: &[Key] = &[
    key("kernel", Shape::Text, "Releases, such as \">=5.19, <6.12.31 || 6.13\"."),
    key("arch", Shape::Text, "An architecture, such as x86_64."),
    key("runner", Shape::Text, "A runner profile's class."),
];

pub const KNOWN_BUG: &[Key] = &[
    key("link", Shape::Text, "The report or the commit."),
    key("on", Shape::Table(ON), "Where it is known."),
    key(
        "cases",
        Shape::Named(&Shape::List(&Shape::Text)),
        "The matrix values whose cases have the bug, such as { size: [4K, 2M] }. Default: every case.",
    ),
    key("expect", EXPECT, "The wrong result. There, and only there, it makes the verdict xfail."),
    key("errno", Shape::Text, "The wrong result, if it is that a call ends with this errno; 0 for success."),
    key("step", Shape::Text, "The step that ends with that errno: its key, its name or its event. Default: any."),
    key("replaces", Shape::List(&Shape::Text), "The names of further expectations that the bug makes fail."),
];

const LINKS: Key = key("links", Shape::List(&Shape::Text), "Commits or reports.");
const TAGS: Key = key("tags", Shape::List(&Shape::Text), "Free labels. A spec tagged hazardous runs only on request.");
const REQUIRES: Key = key(
    "requires",
    Shape::List(&Shape::Words(|| PROBED_NAMES.to_vec())),
    "Capabilities, pmu:NAME or linux:RELEASE, beyond those that its events and steps imply.",
);
const SINCE: Key = key(
    "since",
    Shape::Text,
    "The release that brought the feature, in quotes. A refusal on an older kernel is a skip.",
);
const SNAPSHOT: Key =
    key("snapshot", Shape::Snapshot, "What the snapshot holds: transcript, relations, shape or none.");
const TIMEOUT: Key = key("timeout", Shape::Text, "How long the workload may take. Default: 30s.");
const ALONE: Key = key("alone", Shape::Flag, "No other case runs meanwhile.");

pub const SPEC: &[Key] = &[
    key("about", Shape::Text, "One sentence: the behaviour promised."),
    LINKS,
    TAGS,
    REQUIRES,
    SINCE,
    key(
        "hazardous_before",
        Shape::List(&Shape::Text),
        "The releases that fixed a crash which the spec sets up, in quotes. On any other kernel it runs only on request.",
    ),
    key("use", Shape::Text, "A file of shared values, relative to the spec. Each is used as $name."),
    key(
        "matrix",
        Shape::Named(&Shape::Any),
        "Lists of values, or mappings from labels to values, used as $name. Each combination is a case.",
    ),
    key(
        "probes",
        Shape::Named(&Shape::Table(super::probes::KEYS)),
        "Probes to define through tracefs, each for the event perfspec:NAME. This is a host change.",
    ),
    key("events", Shape::Named(&Shape::Event), "The events, by name."),
    key(
        "keep_contexts",
        Shape::Flag,
        "Each child keeps its own copies of inherited events. It adds the event `anchor`, which is not inherited.",
    ),
    key("setup", Shape::Steps, "Steps before the events open."),
    key("workload", Shape::Steps, "The measured steps."),
    key(
        "ends",
        Shape::List(&Shape::Text),
        "The signal that must kill the main task or its exit status, or a list of such.",
    ),
    key("capture", Shape::Text, "A perf.data file to judge in place of events and steps, relative to the spec."),
    key("expect", EXPECT, "Expectations. All are checked, and all failures reported."),
    key("laws", Shape::Flag, "Checks what must hold whatever the steps are, such as that samples and losses add up."),
    key(
        "refusals",
        Shape::Words(|| vec!["fail", "show"]),
        "With `show`, an errno from an open or from a call under test goes into the transcript, and the steps go on.",
    ),
    key(
        "measure",
        Shape::Named(&Shape::Table(super::measure::KEYS)),
        "Numbers to compare between kernels, by name. The case runs alone.",
    ),
    SNAPSHOT,
    key("known_bug", Shape::Table(KNOWN_BUG), "A wrong result that some kernels are known to give."),
    TIMEOUT,
    ALONE,
    key(
        "unpreempted",
        Shape::Flag,
        "Records again, before judging, if getrusage shows that the main task was preempted.",
    ),
    key("sysctl", Shape::Named(&Shape::Number), "perf's sysctls to set for the case. This is a host change."),
    key("definitions", Shape::Any, "Not read: a place for YAML anchors."),
];

/// The keys of a file that is no spec.
pub const SUPPORT_FILE: &[Key] = &[
    key("shared", Shape::Named(&Shape::Any), "Values by name, for the specs that name this file under `use`."),
    key("defaults", Shape::Table(DEFAULTS), "In defaults.yaml: keys for each spec of that folder that lacks them."),
];

/// The keys that a folder may give its specs. None of them changes what a spec does or expects.
pub const DEFAULTS: &[Key] = &[LINKS, TAGS, REQUIRES, SINCE, SNAPSHOT, TIMEOUT, ALONE];
