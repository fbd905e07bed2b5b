//! Everything one recording produced, with nothing interpreted and nothing dropped.
//!
//! `perfdata` stores these types as JSON, and the bulk of bytes beside it. A new field needs `#[serde(default)]`.

mod gap;
mod spooled;
mod symbols;

pub use gap::Gap;
pub use spooled::{Spool, SpooledBytes};
pub use symbols::{FileLayout, KeptFile, KeptSymbols, MappedFile, Segment};

use crate::abi::bits::{read, sample};
use crate::abi::callchain::UserFrames;
use crate::abi::{Attr, attr};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Capture {
    pub events: Vec<Event>,
    pub rings: Vec<Ring>,
    /// Tasks and mappings that existed before the events opened, so no record announces them.
    pub tasks: Vec<Task>,
    pub mappings: Vec<Mapping>,
    /// How to turn a TSC value into perf time, where the control page offered it.
    pub time_conversion: Option<TimeConversion>,
    pub origin: Origin,
    /// The ledger and what the steps observed, as JSON. Only the judge reads it.
    pub journal: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symbols: Option<KeptSymbols>,
}

impl Capture {
    /// Yields each ring's bytes, followed by its pieces of trace.
    pub fn spooled_bytes(&self) -> impl Iterator<Item = &SpooledBytes> {
        self.rings.iter().flat_map(|ring| [&ring.bytes].into_iter().chain(ring.aux.iter().map(|chunk| &chunk.bytes)))
    }

    /// The id of the event's descriptor on a ring. Ids are in the order of the event's rings.
    pub fn id_in_ring(&self, event: usize, ring: usize) -> Option<u64> {
        let earlier = self.rings.iter().take(ring).filter(|ring| ring.events.contains(&event)).count();
        let ids = &self.events.get(event)?.ids;
        ids.get(earlier).or(ids.first()).copied()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// The spec's name for it.
    pub name: String,
    /// As given to the kernel.
    pub attr: Attr,
    /// One for each descriptor that was opened.
    pub ids: Vec<u64>,
    /// The index of its group's leader, if it is a sibling.
    pub leader: Option<usize>,
    /// The sysfs name of its PMU, such as `intel_pt`.
    pub pmu: Option<String>,
    pub tracepoint: Option<Tracepoint>,
    /// Whether its period was changed after the open, so that the attr has only the first.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub period_changes: bool,
    /// Whether hiperf has moved its callchains to a table.
    #[serde(skip)]
    pub has_stack_table: bool,
}

impl Event {
    /// Whether it is set up as `perf record` sets up a member of `{a,b}:S`. Such a member writes no samples, and `perf`
    /// makes them up from the counts in its leader's.
    pub fn is_sampled_by_leader(&self, all: &[Event]) -> bool {
        let reads_group = |event: &Event| {
            event.attr.get(attr::SAMPLE_TYPE) & sample::READ != 0
                && event.attr.get(attr::READ_FORMAT) & read::GROUP != 0
        };
        let samples = |event: &Event| event.attr.has(attr::SAMPLE_PERIOD);
        reads_group(self) && !samples(self) && all.iter().any(|leader| reads_group(leader) && samples(leader))
    }

    /// Says where the user frames are, if its callchains may lack them.
    pub fn user_frames(&self) -> Option<UserFrames> {
        if self.has_stack_table { Some(UserFrames::InTable) } else { UserFrames::of(&self.attr) }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tracepoint {
    pub system: String,
    /// The text of its `format` file in tracefs.
    pub format: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ring {
    /// Indexes of the events that write here; the first owns the mapping. A record with no
    /// known id belongs to the first of them that can have written it.
    pub events: Vec<usize>,
    pub cpu: Option<u32>,
    /// The task the owner follows, unless it is CPU-wide.
    pub task: Option<Task>,
    /// Whole records, oldest first, also for a backward ring.
    #[serde(skip)]
    pub bytes: SpooledBytes,
    /// The length of `bytes` after each drain.
    pub drains: Vec<usize>,
    pub aux: Vec<AuxChunk>,
}

/// Bytes copied from an AUX area in one go.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AuxChunk {
    /// Position in the trace, as AUX records count it.
    pub offset: u64,
    /// Taken from an overwritten area, so it may begin anywhere in a packet.
    pub snapshot: bool,
    #[serde(skip)]
    pub bytes: SpooledBytes,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub pid: u32,
    pub tid: u32,
    pub comm: String,
}

/// A line of `/proc/PID/maps`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mapping {
    pub pid: u32,
    pub start: u64,
    pub len: u64,
    pub offset: u64,
    /// `PROT_*` bits.
    pub prot: u32,
    pub shared: bool,
    pub major: u32,
    pub minor: u32,
    pub inode: u64,
    /// `//anon` for an anonymous mapping, as in the kernel's records.
    pub path: String,
}

/// The `time_*` fields of the control page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TimeConversion {
    pub shift: u16,
    pub mult: u32,
    pub zero: u64,
}

/// The machine, as far as `perf` and the trace decoder need to know it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub kernel_release: String,
    pub arch: String,
    /// In perf's form: `GenuineIntel,6,190,0`.
    pub cpuid: String,
    /// One more than the highest CPU number.
    pub cpus: u32,
    /// For an `intel_pt` event: its PMU's `format/*`, `tsc_art_ratio` and `max_nonturbo_ratio` files, by relative path.
    pub pt_files: Vec<(String, String)>,
}
