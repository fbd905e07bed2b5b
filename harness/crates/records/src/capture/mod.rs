//! A capture holds everything that one recording produced, with nothing interpreted and nothing dropped.
//!
//! `perfdata` stores these types as JSON, with the bytes of the rings and traces beside it. Stored captures must keep
//! opening, so a new field needs a step in `perfdata/migration.rs` unless leaving it out has a true meaning.

mod foreign;
mod frame_rule;
mod gap;
mod spooled;
mod symbols;

pub use foreign::ForeignData;
pub use frame_rule::{Cfa, FrameRule, Recovery, Unwinding};
pub use gap::Gap;
pub use spooled::{Spool, SpooledBytes};
pub use symbols::{FileLayout, KeptFile, KeptSymbols, MappedFile, Segment, SourceFrame};

use crate::abi::bits::{read, sample};
use crate::abi::callchain::UserFrames;
use crate::abi::{Arch, Attr, attr};
use perfspec_arch::{ByteOrder, PageSizes, Target};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Capture {
    pub events: Vec<Event>,
    pub rings: Vec<Ring>,
    /// The tasks and mappings that existed before the events were opened, which no record describes.
    pub tasks: Vec<Task>,
    pub mappings: Vec<Mapping>,
    /// The conversion from a TSC value to perf time, if the control page offered one.
    pub time_conversion: Option<TimeConversion>,
    pub origin: Origin,
    /// The ledger and what the steps observed, as JSON. Only the judge reads it.
    pub journal: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symbols: Option<KeptSymbols>,
    /// What another recorder wrote, if one took the place of perfspec's own. There are then no events and no rings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub foreign: Option<ForeignData>,
}

impl Capture {
    /// Yields each ring's bytes followed by its pieces of trace, and then the files of another recorder.
    pub fn spooled_bytes(&self) -> impl Iterator<Item = &SpooledBytes> {
        let rings = self.rings.iter();
        let own = rings.flat_map(|ring| [&ring.bytes].into_iter().chain(ring.aux.iter().map(|chunk| &chunk.bytes)));
        own.chain(self.foreign.iter().flat_map(|data| &data.files).map(|file| &file.bytes))
    }

    pub fn spooled_bytes_mut(&mut self) -> impl Iterator<Item = &mut SpooledBytes> {
        let own = self
            .rings
            .iter_mut()
            .flat_map(|ring| [&mut ring.bytes].into_iter().chain(ring.aux.iter_mut().map(|chunk| &mut chunk.bytes)));
        own.chain(self.foreign.iter_mut().flat_map(|data| &mut data.files).map(|file| &mut file.bytes))
    }

    /// Returns the id of the event's file descriptor on a ring. An event's ids are in the order of its rings.
    pub fn id_in_ring(&self, event: usize, ring: usize) -> Option<u64> {
        let earlier = self.rings.iter().take(ring).filter(|ring| ring.events.contains(&event)).count();
        let ids = &self.events.get(event)?.ids;
        ids.get(earlier).or(ids.first()).copied()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// The event's name in the spec, or in the perf.data file.
    pub name: String,
    /// The attr as it was given to the kernel.
    pub attr: Attr,
    /// One id for each file descriptor that was opened.
    pub ids: Vec<u64>,
    /// The index of the group's leader, if the event is a sibling.
    pub leader: Option<usize>,
    /// The sysfs name of the event's PMU, such as `intel_pt`.
    pub pmu: Option<String>,
    pub tracepoint: Option<Tracepoint>,
    /// Whether the period was changed after the event was opened. The attr has only the first period.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub period_changes: bool,
    /// Whether hiperf has moved the event's callchains to a table.
    #[serde(skip)]
    pub has_stack_table: bool,
}

impl Event {
    /// Whether the event is set up as `perf record` sets up a member of `{a,b}:S`. Such a member writes no samples, and
    /// `perf` synthesizes them from the counts in the leader's samples.
    pub fn is_sampled_by_leader(&self, all: &[Event]) -> bool {
        let reads_group = |event: &Event| {
            event.attr.get(attr::SAMPLE_TYPE) & sample::READ != 0
                && event.attr.get(attr::READ_FORMAT) & read::GROUP != 0
        };
        let samples = |event: &Event| event.attr.has(attr::SAMPLE_PERIOD);
        reads_group(self) && !samples(self) && all.iter().any(|leader| reads_group(leader) && samples(leader))
    }

    /// Says where the user frames are, if the event's callchains may lack them.
    pub fn user_frames(&self) -> Option<UserFrames> {
        if self.has_stack_table { Some(UserFrames::InTable) } else { UserFrames::of(&self.attr) }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tracepoint {
    pub system: String,
    /// The text of the tracepoint's `format` file in tracefs.
    pub format: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ring {
    /// The indexes of the events that write to this ring. The first event owns the mapping. A record with no known id
    /// belongs to the first event that can have written it.
    pub events: Vec<usize>,
    pub cpu: Option<u32>,
    /// The task that the first event monitors, unless that event is CPU-wide.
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
    /// The position in the trace, as in the `aux_offset` of an AUX record.
    pub offset: u64,
    /// Whether the bytes come from an overwritten area, and so may begin within a packet.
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
    /// The path is `//anon` for an anonymous mapping, as in the kernel's records.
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
    /// A capture that does not give these two was recorded on x86-64, which has the defaults.
    #[serde(default)]
    pub pages: PageSizes,
    #[serde(default)]
    pub byte_order: ByteOrder,
    /// The CPU's identity in perf's form, such as `GenuineIntel,6,190,0`.
    pub cpuid: String,
    /// One more than the highest CPU number.
    pub cpus: u32,
    /// The number of each NUMA node, and its CPUs as a list such as `0-3,8`. A kernel without NUMA has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub nodes: Vec<(u32, String)>,
    /// The relative path and the text of the `intel_pt` PMU's `format/*`, `tsc_art_ratio` and `max_nonturbo_ratio`
    /// files, if an event uses that PMU.
    pub pt_files: Vec<(String, String)>,
    /// The name and the text of each file in the `caps` folder of the `ibs_op` PMU, if IBS takes an event's samples.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ibs_caps: Vec<(String, String)>,
}

impl Origin {
    /// Returns `None` if this release cannot record on such a machine.
    pub fn target(&self) -> Option<Target> {
        let is_own = |target: &Target| (target.pages(), target.byte_order()) == (self.pages, self.byte_order);
        Target::new(Arch::named(&self.arch), self.pages.page()).filter(is_own)
    }
}
