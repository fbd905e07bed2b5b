//! What a recording knows besides its records: the ledger, and what the steps saw.
//!
//! It is stored inside captures, so a change to these types needs a new version or a default.

use crate::spec::Identity;
pub use crate::spec::results::{Observation, ObservationKind, Part};
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Journal {
    version: u32,
    pub ledger: Ledger,
    /// The observations, in the order that they happened.
    pub observations: Vec<Observation>,
    /// Why the workload did not reach its end.
    pub stop: Option<Stop>,
    /// The rings that were too full for their largest record, and got no record after that.
    pub full_rings: Vec<usize>,
    /// The events whose read-only forward ring was lapped, so that none of its records could be read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lapped: Vec<usize>,
    pub notes: Vec<String>,
    /// The case that was recorded. The first captures lack it.
    #[serde(default)]
    pub identity: Option<Identity>,
    /// The end of what the workload wrote, if it did not stop.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
}

/// What the workload did, known without perf.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ledger {
    /// The CPUs that the spec counts from 0.
    pub cpus: Vec<u32>,
    pub regions: Vec<Region>,
    /// A task that is started in a loop appears once for each time.
    pub tasks: Vec<Task>,
    pub executable: String,
    /// There is one for the start, and one for each `exec`.
    pub images: Vec<Image>,
    pub stacks: Span,
    pub files: Vec<File>,
    pub cgroups: Vec<Cgroup>,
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
    /// Whether it starts with a copy of the built-in functions.
    pub code: bool,
    /// The kind of its pages, such as `thp`, for reports.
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
    /// Its device's major and minor numbers, and its inode.
    pub identity: [u64; 3],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cgroup {
    /// Its path in the spec.
    pub name: String,
    /// Its path in the hierarchy.
    pub path: String,
    pub id: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Mark {
    pub name: String,
    /// A clock id and its reading in nanoseconds.
    pub clocks: Vec<(i32, u64)>,
    /// For each ring, how many of its captured bytes had been written by then.
    pub rings: Vec<usize>,
    /// How many observations came before it.
    pub observations: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stop {
    pub reason: String,
    /// The step that it happened at.
    pub step: Option<u32>,
    /// How a call ended, if that is what went wrong; 0 for a success that should not have been one.
    pub errno: Option<i32>,
    /// The trouble is the harness's, and says nothing about the kernel.
    pub is_error: bool,
    /// The end of what the workload wrote.
    pub output: String,
}

impl Stop {
    pub fn failure(reason: String, step: Option<u32>) -> Stop {
        Stop { reason, step, errno: None, is_error: false, output: String::new() }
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

    pub fn from_json(text: &str) -> Result<Journal, String> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let damaged = |error| format!("the capture's ledger is damaged: {error}");
        match serde_json::from_str(text).map_err(damaged)? {
            Versioned { version: ..=VERSION } => serde_json::from_str(text).map_err(damaged),
            Versioned { version } => {
                Err(format!("the capture's ledger has version {version}, which needs a newer perfspec"))
            }
        }
    }
}
