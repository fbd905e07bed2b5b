//! The kinds of rows that an expectation can select, and the fields that each has.

use perfspec_records::abi::{Attr, attr, control_page, record_type};
use perfspec_records::decode;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Samples,
    Records,
    Counter,
    Reads,
    Polls,
    Signals,
    Calls,
    Page,
    Attr,
    TraceErrors,
}

pub const USAGE_FIELDS: [&str; 4] = ["minor_faults", "major_faults", "voluntary_switches", "preemptions"];
pub const FILE_FIELDS: [&str; 3] = ["maj", "min", "ino"];

/// `si_code` values, by signal.
pub const POLL_CODES: [&str; 6] = ["POLL_IN", "POLL_OUT", "POLL_MSG", "POLL_ERR", "POLL_PRI", "POLL_HUP"];
pub const TRAP_CODES: [&str; 6] = ["TRAP_BRKPT", "TRAP_TRACE", "TRAP_BRANCH", "TRAP_HWBKPT", "TRAP_UNK", "TRAP_PERF"];

impl Subject {
    /// The key that selects it.
    pub const ALL: [(&str, Subject); 10] = [
        ("samples", Subject::Samples),
        ("records", Subject::Records),
        ("counter", Subject::Counter),
        ("reads", Subject::Reads),
        ("polls", Subject::Polls),
        ("signals", Subject::Signals),
        ("calls", Subject::Calls),
        ("page", Subject::Page),
        ("attr", Subject::Attr),
        ("trace_errors", Subject::TraceErrors),
    ];

    pub fn noun(self) -> &'static str {
        match self {
            Subject::Samples => "sample",
            Subject::Records => "record",
            Subject::Counter => "counter",
            Subject::Reads => "read",
            Subject::Polls => "poll",
            Subject::Signals => "signal",
            Subject::Calls => "call",
            Subject::Page => "control page",
            Subject::Attr => "attr",
            Subject::TraceErrors => "trace error",
        }
    }

    pub fn is_recorded(self) -> bool {
        matches!(self, Subject::Samples | Subject::Records)
    }

    /// The subject whose rows hold the result of this kind of step.
    pub fn of_step(step: &str) -> Option<Subject> {
        match step {
            "read" => Some(Subject::Reads),
            "poll" => Some(Subject::Polls),
            "ioctl" | "syscall" | "bpf" | "unshare" => Some(Subject::Calls),
            _ => None,
        }
    }

    /// Every field that a row can have, given the record types and the event it may come from.
    pub fn fields(self, kinds: &[u32], attr: &Attr) -> Vec<String> {
        let own: &[&str] = match self {
            Subject::Samples | Subject::Records | Subject::Counter | Subject::Attr => &[],
            Subject::Reads => &["name", "task", "bytes"],
            Subject::Polls => &["name", "task", "in", "hup", "err", "revents"],
            Subject::Signals => &["signal", "code", "task", "band", "addr", "perf_data", "perf_type", "perf_flags"],
            Subject::Calls => &[
                "name",
                "step",
                "task",
                "result",
                "data",
                "id",
                "tag",
                "namespaces",
                "namespaces.dev",
                "namespaces.inode",
            ],
            Subject::Page => &["at", "cpu"],
            Subject::TraceErrors => return vec!["message".to_owned()],
        };
        let mut fields: Vec<String> = ["event"].iter().chain(own).map(|&name| name.to_owned()).collect();
        match self {
            Subject::Samples | Subject::Records => {
                fields.extend(kinds.iter().flat_map(|&kind| decode::field_names(kind, attr)));
                fields.push("unknown".to_owned());
                for (source, derived) in [("tid", "task"), ("stack_user.data", "stack_user.words")] {
                    if fields.iter().any(|name| name == source) {
                        fields.push(derived.to_owned());
                    }
                }
            }
            Subject::Counter | Subject::Reads => {
                let in_record = decode::field_names(record_type::READ, attr);
                fields.extend(in_record.iter().filter_map(|name| name.strip_prefix("read.")).map(str::to_owned));
            }
            Subject::Page => fields.extend(control_page::NAMES.iter().map(|&name| name.to_owned())),
            Subject::Attr => fields.extend(attr::FIELDS.iter().map(|field| field.name.to_owned())),
            _ => {}
        }
        fields
    }
}
