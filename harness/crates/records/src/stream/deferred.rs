//! Keeps the frames of CALLCHAIN_DEFERRED records, so that the samples before them can be delivered with those frames.
//!
//! The records are noted as they arrive, before they are sorted. A sample whose record has not arrived yet holds back
//! everything after it, for as long as its task stays in the kernel.

use super::order::Block;
use crate::abi::bits::sample;
use crate::abi::record_type::{self as kind, HEADER_SIZE};
use crate::decode::{Catalog, Cursor, DeferredFrames, Header, Layout, Record, cookie};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// A task can still be sampled with a cookie just after its record, so frames are forgotten only after this many more
/// records.
const REMEMBERED: usize = 1024;

#[derive(Default)]
pub struct Deferred {
    frames: FxHashMap<u64, Box<[u64]>>,
    /// For each cookie whose record has not arrived, the time of its earliest sample.
    awaited: FxHashMap<u64, u64>,
    delivered: VecDeque<u64>,
}

impl Deferred {
    pub fn note(&mut self, block: &Block, catalog: &Catalog) {
        if !catalog.events.iter().any(|event| event.layout.defers_callchain) {
            return;
        }
        for entry in &block.entries {
            let (record, layout) = (block.record(entry), catalog.layout(entry.event));
            match Header::read(record, layout.endian).unwrap_or_default().kind {
                kind::SAMPLE if layout.defers_callchain => {
                    if let Some(cookie) = layout.callchain(record).and_then(cookie)
                        && !self.frames.contains_key(&cookie)
                    {
                        let earliest = self.awaited.entry(cookie).or_insert(entry.time);
                        *earliest = entry.time.min(*earliest);
                    }
                }
                kind::CALLCHAIN_DEFERRED => {
                    let body = &mut Cursor::new(&record[HEADER_SIZE..], layout.endian);
                    if let (Ok(cookie), Ok(frames)) = (body.u64("cookie"), body.counted_words("ips")) {
                        self.awaited.remove(&cookie);
                        self.frames.insert(cookie, frames.words().collect());
                    }
                }
                _ => {}
            }
        }
    }

    /// Returns the latest time up to `time` before which no sample waits for its record.
    pub fn settled(&self, time: u64) -> Option<u64> {
        self.awaited.values().min().map_or(Some(time), |earliest| Some(earliest.checked_sub(1)?.min(time)))
    }

    /// Notes that a record is being delivered. Its samples have been too, unless records without a time are in no order.
    pub fn pass(&mut self, record: &Record, catalog: &Catalog) {
        let is_in_order = |layout: &Layout| !layout.defers_callchain || layout.samples(sample::TIME);
        if record.time().is_some() && catalog.events.iter().all(|event| is_in_order(&event.layout)) {
            self.delivered.extend(record.layout.endian.u64_at(record.bytes, HEADER_SIZE));
        }
        if self.delivered.len() > REMEMBERED {
            self.delivered.pop_front().map(|oldest| self.frames.remove(&oldest));
        }
    }
}

impl DeferredFrames for Deferred {
    fn of(&self, cookie: u64) -> Option<&[u64]> {
        self.frames.get(&cookie).map(|frames| &**frames)
    }
}
