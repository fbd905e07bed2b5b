//! One mapped ring, and all that has been drained from it.

use super::aux_area::AuxArea;
use super::drain::{Drain, Memory, whole_records};
use super::mapping::{DATA_HEAD, DATA_TAIL, SharedPages};
use crate::host::plan::Planned;
use perfspec_core::spec::events;
use perfspec_records::abi::attr;
use perfspec_records::capture;
use std::fs::File;
use std::io;

pub struct MappedRing {
    /// The ring and its AUX area, which are absent once the event is closed.
    mapped: Option<(SharedPages, Option<AuxArea>)>,
    drain: Drain,
    captured: capture::Ring,
    /// The number of trace chunks that have moved to the temporary file.
    spooled_chunks: usize,
    pub manual: bool,
    overwrites: bool,
    /// The count of written bytes at the last drain that found the ring too full for another of its records.
    full_at: Option<u64>,
    /// Whether the ring was full and got no later record. The kernel reports loss only with the next record, so there may
    /// have been loss that no LOST record shows.
    pub ended_full: bool,
}

impl MappedRing {
    pub fn map(
        event: &File,
        planned: &Planned,
        wanted: events::RingSpec,
        captured: capture::Ring,
    ) -> io::Result<MappedRing> {
        let mapping = SharedPages::ring(event, planned.pages, !wanted.read_only)?;
        let aux = planned.aux.map(|aux| AuxArea::map(event, &mapping, aux)).transpose()?;
        let drain = Drain::new(planned.described.attr.has(attr::WRITE_BACKWARD), wanted.read_only);
        let mapped = Some((mapping, aux));
        Ok(MappedRing {
            mapped,
            drain,
            captured,
            spooled_chunks: 0,
            manual: wanted.manual,
            overwrites: wanted.read_only,
            full_at: None,
            ended_full: false,
        })
    }

    pub fn owner(&self) -> usize {
        self.captured.events[0]
    }

    pub fn has_dropped(&self) -> bool {
        self.drain.has_dropped
    }

    pub fn cpu(&self) -> Option<u32> {
        self.captured.cpu
    }

    /// Returns how many drained bytes are in memory.
    pub fn held_bytes(&self) -> usize {
        self.drain.bytes.held.len()
            + self.captured.aux[self.spooled_chunks..].iter().map(|chunk| chunk.bytes.len()).sum::<usize>()
    }

    pub fn move_to(&mut self, spool: &mut capture::Spool) -> io::Result<()> {
        let first = std::mem::replace(&mut self.spooled_chunks, self.captured.aux.len());
        for chunk in &mut self.captured.aux[first..] {
            chunk.bytes.move_to(spool)?;
            // A piece of trace never grows again, so it needs no buffer.
            chunk.bytes.held.shrink_to_fit();
        }
        self.drain.bytes.move_to(spool)
    }

    pub fn control_page(&self) -> Option<Vec<u8>> {
        self.mapped.as_ref().map(|(mapping, _)| mapping.control_page())
    }

    /// Returns how many bytes the kernel has written so far, for `offset_of`.
    pub fn written(&self) -> u64 {
        self.mapped.as_ref().map_or(u64::MAX / 2, |(mapping, _)| self.drain.written(mapping.load(DATA_HEAD)))
    }

    pub fn offset_of(&self, written: u64) -> usize {
        self.drain.offset_of(written)
    }

    pub fn drain(&mut self, at_wakeup: bool) -> Result<(), String> {
        let Some((mapping, aux)) = &mut self.mapped else { return Ok(()) };
        let head = mapping.load(DATA_HEAD);
        // The trace is taken after the head is read, so that no AUX record comes without its data.
        if let Some(aux) = aux.as_mut().filter(|aux| !(at_wakeup && aux.is_snapshot())) {
            self.captured.aux.extend(aux.take(mapping)?);
        }
        let (before, tail) =
            (self.drain.bytes.held.len(), self.drain.written(head).wrapping_sub(self.drain.pending(head)));
        self.drain.take(head, mapping)?;
        // The kernel may have gone on writing meanwhile.
        let written = self.drain.written(mapping.load(DATA_HEAD));
        mapping.store(DATA_TAIL, head);
        if is_full(mapping.size().saturating_sub(written.wrapping_sub(tail)), &self.drain.bytes.held[before..]) {
            self.full_at = Some(written);
        }
        Ok(())
    }

    /// Drains the ring for the last time, and unmaps it.
    pub fn close(&mut self) -> Result<(), String> {
        if self.mapped.is_none() {
            return Ok(());
        }
        let drained = self.drain(false);
        self.ended_full = !self.overwrites && self.full_at == Some(self.written());
        self.mapped = None;
        drained
    }

    pub fn into_capture(self) -> capture::Ring {
        capture::Ring { bytes: self.drain.bytes, drains: self.drain.ends, ..self.captured }
    }
}

/// Whether one of these records is too large for the room that is left.
fn is_full(room: u64, records: &[u8]) -> bool {
    let fills = |record: &&[u8]| room <= record.len() as u64;
    room <= u16::MAX.into() && whole_records(records, true).unwrap_or_default().iter().any(fills)
}
