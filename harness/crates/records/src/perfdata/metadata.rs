//! What a file says about its recording.

use super::Buffer;
use crate::abi::attr;
use crate::capture::{Event, Origin, Tracepoint};
use crate::decode::{Endian, tracepoint};
use crate::pt;
use perf_event_open_sys::bindings::PERF_TYPE_TRACEPOINT;
use rustc_hash::FxHashMap;

/// In a pipe this grows as the records come.
#[derive(Default)]
pub struct Metadata {
    pub endian: Endian,
    pub events: Vec<Event>,
    pub origin: Origin,
    /// For people: the host, the command line and the like, each with a label.
    pub facts: Vec<(&'static str, String)>,
    pub pt: Option<pt::Config>,
    /// The AUX areas were overwritten, and copied on request.
    pub aux_snapshots: bool,
    /// Which buffer each descriptor wrote to, by id.
    pub buffers: FxHashMap<u64, Buffer>,
    /// About damage that costs no records.
    pub warnings: Vec<String>,
}

impl Metadata {
    /// Gives each format to the events that it describes.
    pub(super) fn add_tracepoints(&mut self, tracepoints: Vec<Tracepoint>) {
        let id = |tracepoint: &Tracepoint| tracepoint::heading(&tracepoint.format, "ID")?.parse::<u64>().ok();
        let by_id: FxHashMap<_, _> = tracepoints.iter().filter_map(|point| Some((id(point)?, point))).collect();
        for event in
            self.events.iter_mut().filter(|event| event.attr.get(attr::TYPE) == u64::from(PERF_TYPE_TRACEPOINT))
        {
            let Some(&found) = by_id.get(&event.attr.get(attr::CONFIG)) else { continue };
            if let Some(name) = tracepoint::heading(&found.format, "name").filter(|_| !event.name.contains(':')) {
                event.name = format!("{}:{name}", found.system);
            }
            event.tracepoint = Some(found.clone());
        }
    }
}
