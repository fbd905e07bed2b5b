//! The keys at the top of a spec.

use super::syntax::{Key, Shape, key};
use crate::needs::Capability;

const EXPECT: Shape = Shape::List(&Shape::Expectation);

pub const ON: &[Key] = &[
    key("kernel", Shape::Text, "Releases, such as \">=5.19, <6.12.31 || 6.13\"."),
    key("arch", Shape::Text, "An architecture, such as x86_64."),
    key("runner", Shape::Text, "A runner profile's class."),
];

pub const KNOWN_BUG: &[Key] = &[
    key("link", Shape::Text, "The report or the commit."),
    key("on", Shape::Table(ON), "Where it is known."),
    key("expect", EXPECT, "The wrong result. There, and only there, it makes the verdict xfail."),
    key("errno", Shape::Text, "The wrong result, if it is that a call ends with this errno; 0 for success."),
];

pub const SPEC: &[Key] = &[
    key("about", Shape::Text, "One sentence: the behaviour promised."),
    key("links", Shape::List(&Shape::Text), "Commits or reports."),
    key("tags", Shape::List(&Shape::Text), "Free labels. A spec tagged hazardous runs only on request."),
    key(
        "requires",
        Shape::List(&Shape::Words(|| Capability::ALL.iter().map(|capability| capability.name()).collect())),
        "Capabilities, or pmu:NAME, beyond those that its events and steps imply.",
    ),
    key(
        "since",
        Shape::Text,
        "The release that brought the feature, in quotes. A refusal on an older kernel is a skip.",
    ),
    key(
        "matrix",
        Shape::Named(&Shape::Any),
        "Lists of values, or mappings from labels to values, used as $name. Each combination is a case.",
    ),
    key("events", Shape::Named(&Shape::Event), "The events, by name."),
    key("setup", Shape::Steps, "Steps before the events open."),
    key("workload", Shape::Steps, "The measured steps."),
    key("capture", Shape::Text, "A perf.data file to judge in place of events and steps, relative to the spec."),
    key("expect", EXPECT, "Expectations. All are checked, and all failures reported."),
    key("snapshot", Shape::Snapshot, "What the snapshot holds: transcript, shape or none."),
    key("known_bug", Shape::Table(KNOWN_BUG), "A wrong result that some kernels are known to give."),
    key("timeout", Shape::Text, "How long the workload may take. Default: 30s."),
    key("alone", Shape::Flag, "No other case runs meanwhile."),
    key(
        "unpreempted",
        Shape::Flag,
        "Records again, before judging, if getrusage shows that the main task was preempted.",
    ),
    key("sysctl", Shape::Named(&Shape::Number), "perf's sysctls to set for the case. This is a host change."),
    key("definitions", Shape::Any, "Not read: a place for YAML anchors."),
];
