//! The kinds of row that an expectation can select, and the fields of each kind.

use crate::spec::results;
use perfspec_records::abi::fields::{self, FieldInfo};
use perfspec_records::abi::{Arch, Attr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Samples,
    Records,
    Counter,
    Reads,
    Polls,
    Signals,
    Pending,
    Calls,
    Page,
    Attr,
    TraceErrors,
    Opens,
    Mmaps,
    Ioctls,
    Printed,
    Messages,
}

pub const USAGE_FIELDS: [&str; 4] = ["minor_faults", "major_faults", "voluntary_switches", "preemptions"];

impl Subject {
    /// Each subject, with the key that selects it.
    pub const ALL: [(&str, Subject); 16] = [
        ("samples", Subject::Samples),
        ("records", Subject::Records),
        ("counter", Subject::Counter),
        ("reads", Subject::Reads),
        ("polls", Subject::Polls),
        ("signals", Subject::Signals),
        ("pending", Subject::Pending),
        ("calls", Subject::Calls),
        ("page", Subject::Page),
        ("attr", Subject::Attr),
        ("trace_errors", Subject::TraceErrors),
        ("opens", Subject::Opens),
        ("mmaps", Subject::Mmaps),
        ("ioctls", Subject::Ioctls),
        ("printed", Subject::Printed),
        ("messages", Subject::Messages),
    ];

    pub fn noun(self) -> &'static str {
        match self {
            Subject::Samples => "sample",
            Subject::Records => "record",
            Subject::Counter => "counter",
            Subject::Reads => "read",
            Subject::Polls => "poll",
            Subject::Signals => "signal",
            Subject::Pending => "pending signal",
            Subject::Calls => "call",
            Subject::Page => "control page",
            Subject::Attr => "attr",
            Subject::TraceErrors => "trace error",
            Subject::Opens => "open",
            Subject::Mmaps => "mmap",
            Subject::Ioctls => "ioctl",
            Subject::Printed => "printed row",
            Subject::Messages => "message",
        }
    }

    pub fn is_recorded(self) -> bool {
        matches!(self, Subject::Samples | Subject::Records)
    }

    /// Whether the rows come from the file of another recorder, if the spec has one.
    pub fn is_of_file(self) -> bool {
        self.is_recorded() || matches!(self, Subject::Attr | Subject::TraceErrors)
    }

    pub fn is_tool_call(self) -> bool {
        matches!(self, Subject::Opens | Subject::Mmaps | Subject::Ioctls)
    }

    /// Whether only a spec with a `recorder` has such rows.
    pub fn is_of_tool(self) -> bool {
        self.is_tool_call() || matches!(self, Subject::Printed | Subject::Messages)
    }

    pub fn key(self) -> &'static str {
        Subject::ALL.iter().find(|(_, subject)| *subject == self).map_or("", |(key, _)| key)
    }

    /// Lists the fields that this subject's rows can have, for any event. `kinds` lists the record types, if the rows
    /// are records.
    pub fn fields(self, kinds: &[u32]) -> Vec<FieldInfo> {
        if self.is_recorded() {
            return kinds.iter().flat_map(|&kind| fields::of_record(kind)).chain([fields::TASK]).collect();
        }
        let mut all = Vec::new();
        for field in results::of_subject(self).flat_map(|kind| kind.fields()) {
            let is_selectable = field != results::FAILS || matches!(self, Subject::Attr | Subject::Calls);
            if is_selectable && all.iter().all(|known: &FieldInfo| known.name != field.name) {
                all.push(field);
            }
        }
        all
    }

    /// Lists the dotted paths of the fields that this subject's rows can have for `event`.
    pub fn paths(self, kinds: &[u32], event: &Attr, archs: &[Arch]) -> Vec<String> {
        let mut paths = Vec::new();
        for field in self.fields(kinds) {
            // A record's task can be identified only if the record has a tid.
            let is_unknown =
                self.is_recorded() && field == fields::TASK && !paths.iter().any(|path| path == fields::TID.name);
            if !is_unknown {
                field.add_paths("", event, archs, &mut paths);
            }
        }
        paths
    }
}
