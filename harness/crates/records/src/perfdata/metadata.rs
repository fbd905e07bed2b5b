//! The metadata is what a file says about its recording.

use super::Buffer;
use crate::abi::attr;
use crate::capture::{Event, Gap, Origin, Tracepoint};
use crate::decode::{Endian, tracepoint};
use crate::pt;
use perf_event_open_sys::bindings::PERF_TYPE_TRACEPOINT;
use rustc_hash::FxHashMap;
use std::path::PathBuf;

/// The metadata of a pipe grows as the records come.
#[derive(Default)]
pub struct Metadata {
    pub endian: Endian,
    pub events: Vec<Event>,
    pub origin: Origin,
    /// Labelled facts for the summary, such as the host and the command line.
    pub facts: Vec<(&'static str, String)>,
    pub pt: Option<pt::Config>,
    /// Whether the AUX areas were in snapshot mode.
    pub aux_snapshots: bool,
    /// The buffer that each file descriptor wrote to, by the descriptor's id.
    pub buffers: FxHashMap<u64, Buffer>,
    /// The build id of each file that was sampled, by its path.
    pub build_ids: FxHashMap<String, Vec<u8>>,
    /// The `data.N` files of a folder, which hold only records.
    pub parts: Vec<PathBuf>,
    /// The folder's copy of the kernel's symbols.
    pub kallsyms: Option<PathBuf>,
    /// When the file was last written, unless it is a pipe.
    pub written: Option<std::time::SystemTime>,
    /// The pieces so far of a record that simpleperf has split.
    pub(super) pieces: Vec<u8>,
    /// Warnings about anything that is left out, and about damage that loses no records.
    pub warnings: Vec<String>,
    pub gaps: Vec<Gap>,
    /// The offset of each AUXTRACE_ERROR record.
    pub trace_errors: Vec<u64>,
}

impl Metadata {
    pub fn add_gap(&mut self, gap: Gap) {
        if !self.gaps.contains(&gap) {
            self.gaps.push(gap);
        }
    }

    /// Gives each format to the events that it describes.
    pub(super) fn add_tracepoints(&mut self, tracepoints: Vec<Tracepoint>) {
        let id = |tracepoint: &Tracepoint| tracepoint::heading(&tracepoint.format, "ID")?.parse::<u64>().ok();
        let by_id: FxHashMap<_, _> = tracepoints.iter().filter_map(|point| Some((id(point)?, point))).collect();
        for event in
            self.events.iter_mut().filter(|event| event.attr.get(attr::TYPE) == u64::from(PERF_TYPE_TRACEPOINT))
        {
            let Some(&found) = by_id.get(&event.attr.get(attr::CONFIG)) else { continue };
            if let Some(name) = tracepoint::heading(&found.format, "name")
                && !event.name.contains(':')
            {
                event.name = format!("{}:{name}", found.system);
            }
            event.tracepoint = Some(found.clone());
        }
    }
}
