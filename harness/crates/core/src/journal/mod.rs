//! The journal: what a recording holds besides its records, namely the ledger and what the steps observed.
//!
//! Captures store the journal as JSON. After a change to these types, `migration.rs` must still read every earlier
//! form.

mod migration;
mod tool;
mod windows;

pub use migration::{open, perf_version};
pub use tool::{Call, CallKind, CommandRun, IoctlArgument, Open, ToolRun};
pub use windows::Windows;

use crate::spec::Identity;
pub use crate::spec::results::{Observation, ObservationKind, Part};
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Journal {
    version: u32,
    pub ledger: Ledger,
    /// The observations, in the order that they happened.
    pub observations: Vec<Observation>,
    /// Why the workload did not reach its end.
    pub stop: Option<Stop>,
    /// The rings that had no room for their largest record at some point, and received no record afterwards.
    pub full_rings: Vec<usize>,
    /// The events whose read-only forward ring wrapped around, so that none of its records could be read.
    pub lapped: Vec<usize>,
    pub notes: Vec<String>,
    /// The case that was recorded.
    pub identity: Identity,
    /// The end of the workload's output. If the workload stopped early, `stop` holds the output instead.
    pub output: String,
    /// What the spec's recorder and readers did, if it has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<ToolRun>,
}

/// What the workload did, known without perf.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ledger {
    /// The machine's number for each CPU that the run may use. A spec names a CPU by its index in this list.
    pub cpus: Vec<u32>,
    pub regions: Vec<Region>,
    /// A task that is started in a loop has one entry for each iteration. The threads that programs named come last.
    pub tasks: Vec<Task>,
    pub executable: String,
    /// The programs of the `command` steps. They are listed only for a case with another recorder.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub programs: Vec<String>,
    /// The executable's mapping at the start, and again after each `exec`.
    pub images: Vec<Image>,
    pub stacks: Span,
    pub files: Vec<File>,
    pub cgroups: Vec<Cgroup>,
    /// A mark that a program sets several times has one entry for each time.
    pub marks: Vec<Mark>,
    /// The main task's minor faults, major faults, voluntary switches and preemptions during the measured steps.
    pub usage: Option<[u64; 4]>,
    /// The nanoseconds from before the workload started until after it ended.
    pub elapsed: u64,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Span {
    pub start: u64,
    pub len: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Region {
    pub name: String,
    pub span: Span,
    /// Whether the region starts with a copy of the built-in functions.
    pub code: bool,
    /// The kind of pages in the region, such as `thp`. Only reports use it.
    pub pages: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Task {
    pub name: String,
    pub pid: u32,
    pub tid: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Image {
    pub span: Span,
    /// The address of the built-in functions.
    pub functions: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    pub path: String,
    /// The major and minor numbers of the file's device, and the file's inode number.
    pub identity: [u64; 3],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cgroup {
    /// The path that the spec gives the cgroup.
    pub name: String,
    /// The cgroup's real path in the hierarchy.
    pub path: String,
    pub id: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Mark {
    pub name: String,
    /// Pairs of a clock id and that clock's reading in nanoseconds.
    pub clocks: Vec<(i32, u64)>,
    /// For each ring, how many of its captured bytes had been written when the workload reached the mark.
    pub rings: Vec<usize>,
    /// The number of observations that came before the mark.
    pub observations: usize,
    /// The index of the first observation that the harness itself made at or after the mark. The harness's observations
    /// follow all those of the steps.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub harness_observations: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stop {
    pub reason: String,
    /// The id of the step at which the workload stopped.
    pub step: Option<u32>,
    /// The errno of the call that ended wrongly, if one did. 0 means that a call succeeded where it should have failed.
    pub errno: Option<i32>,
    /// Whether the harness caused the stop, which then says nothing about the kernel.
    pub is_error: bool,
    /// The end of the workload's output.
    pub output: String,
    /// The recorder or reader that went wrong, if one did. The output is then that command's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<FailedCommand>,
    /// The wait status of the workload, if its sudden end is the stop.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<i32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FailedCommand {
    pub name: String,
    /// The wait status, if the command ended wrongly by itself.
    pub status: Option<i32>,
}

impl Stop {
    pub fn failure(reason: String, step: Option<u32>) -> Stop {
        Stop { reason, step, errno: None, is_error: false, output: String::new(), command: None, status: None }
    }

    pub fn error(reason: String) -> Stop {
        Stop { is_error: true, ..Stop::failure(reason, None) }
    }
}

impl Mark {
    pub fn reading(&self, clock: i32) -> Option<u64> {
        self.clocks.iter().find(|(id, _)| *id == clock).map(|&(_, time)| time)
    }
}

impl Span {
    pub fn contains(self, address: u64) -> bool {
        address.checked_sub(self.start).is_some_and(|offset| offset < self.len)
    }
}

impl Journal {
    pub fn new() -> Journal {
        Journal { version: VERSION, ..Journal::default() }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a journal has only string keys")
    }
}
