//! Provenance is what is known about the ring that a record came through.

use super::order::OrderEntry;
use crate::abi::attr;
use crate::capture::{Capture, Event, Ring};
use crate::decode::Scalars;
use crate::perfdata::Buffer;
use rustc_hash::FxHashMap;

pub enum Provenance<'a> {
    Live {
        capture: &'a Capture,
        /// For each ring, the process that writes to it, if only one does.
        owners: Vec<Option<u32>>,
    },
    /// A file mixes its rings, but may say which one each id belongs to.
    Mixed { buffers: FxHashMap<u64, Buffer>, per_cpu: bool },
}

impl Provenance<'_> {
    pub fn live(capture: &Capture) -> Provenance<'_> {
        let only_process = |ring: &Ring| {
            let mut events = ring.events.iter().filter_map(|&index| capture.events.get(index));
            ring.task.as_ref().filter(|_| !events.any(|event| event.attr.has(attr::INHERIT))).map(|task| task.pid)
        };
        Provenance::Live { capture, owners: capture.rings.iter().map(only_process).collect() }
    }

    pub fn ring(&self, entry: &OrderEntry) -> Option<u32> {
        matches!(self, Provenance::Live { .. }).then_some(entry.ring)
    }

    /// Returns the process whose mappings apply to a sample without a `pid`.
    #[inline]
    pub fn owner(&self, entry: &OrderEntry) -> Option<u32> {
        if let Provenance::Live { owners, .. } = self { owners[entry.ring as usize] } else { None }
    }

    /// Returns the buffer that a sideband record came through, and its event's id there.
    pub fn buffer_and_id(&self, entry: &OrderEntry, fields: &Scalars) -> Option<(Buffer, Option<u64>)> {
        let id = fields.find("identifier").or(fields.find("id"));
        match self {
            Provenance::Live { capture, .. } => {
                let (event, ring) = (entry.event as usize, entry.ring as usize);
                Some((Buffer::of(&capture.rings[ring]), id.or_else(|| capture.id_in_ring(event, ring))))
            }
            Provenance::Mixed { buffers, per_cpu } => {
                let number = |name| fields.find(name).map(|number| number as u32);
                let stated = if *per_cpu { number("cpu").map(Buffer::Cpu) } else { number("tid").map(Buffer::Thread) };
                Some((id.and_then(|id| buffers.get(&id).copied()).or(stated)?, id))
            }
        }
    }

    /// Returns the id of an event on a buffer.
    pub fn id_on(&self, buffer: Buffer, index: usize, event: &Event) -> Option<u64> {
        let own = match self {
            Provenance::Live { capture, .. } => {
                let is_its = |ring: &Ring| Buffer::of(ring) == buffer && ring.events.contains(&index);
                capture.rings.iter().position(is_its).and_then(|ring| capture.id_in_ring(index, ring))
            }
            Provenance::Mixed { buffers, .. } => event.ids.iter().copied().find(|id| buffers.get(id) == Some(&buffer)),
        };
        own.or(event.ids.first().copied())
    }
}
