//! Merges PEBS samples from Intel PT into the ordered stream.
//!
//! While records arrive, the pieces of trace are put aside and the AUX records are noted. Each trace is then decoded,
//! with its truncation points known, and its PEBS records are sorted with the other records. A PEBS record gets its
//! thread and its events only when it is delivered, from the sideband that came before it.

mod attribution;
mod reader;

pub use attribution::{Attribution, Counter};
pub use reader::{Piece, PieceStorage, TraceReader, TraceSetup};

use super::order::OrderEntry;
use crate::abi::bits::aux_flag;
use crate::abi::record_type as kind;
use crate::decode::Scalars;
use crate::perfdata::Buffer;
use rustc_hash::FxHashMap;

/// An announcement is what an AUX record says about a trace.
#[derive(Clone, Copy)]
pub struct Announcement {
    /// The announced bytes end at this offset of the trace.
    end: u64,
    flags: u64,
    task: Option<(u32, u32)>,
    /// The AUX record's place in the ordered stream. The numbers before its `arrival` are reserved for the trace's
    /// records.
    entry: OrderEntry,
}

/// The trace of one AUX area.
pub struct Trace<'a> {
    pub buffer: Buffer,
    pieces: Vec<Piece<'a>>,
    announcements: Vec<Announcement>,
    /// The ring and the offset that are reported for a record that no AUX record covers.
    home: (u32, u64),
    /// The reference is a TSC value from about the time of the trace.
    reference: Option<u64>,
}

/// The traces of a recording, in the order in which they first appear.
#[derive(Default)]
pub struct Traces<'a> {
    indexes: FxHashMap<Buffer, usize>,
    traces: Vec<Trace<'a>>,
}

impl<'a> Traces<'a> {
    pub fn add_piece(&mut self, buffer: Buffer, piece: Piece<'a>, home: (u32, u64), reference: Option<u64>) {
        let trace = self.trace(buffer);
        trace.pieces.push(piece);
        trace.home = home;
        trace.reference = trace.reference.or(reference);
    }

    /// Notes an AUX record.
    pub fn announce(&mut self, buffer: Buffer, fields: &Scalars, entry: OrderEntry) {
        let end = fields.get("aux_offset").wrapping_add(fields.get("aux_size"));
        let announcement = Announcement { end, flags: fields.get("flags"), task: fields.task(), entry };
        self.trace(buffer).announcements.push(announcement);
    }

    pub fn into_vec(self) -> Vec<Trace<'a>> {
        self.traces
    }

    fn trace(&mut self, buffer: Buffer) -> &mut Trace<'a> {
        let index = *self.indexes.entry(buffer).or_insert(self.traces.len());
        if index == self.traces.len() {
            self.traces.push(Trace {
                buffer,
                pieces: Vec::new(),
                announcements: Vec::new(),
                home: (0, 0),
                reference: None,
            });
        }
        &mut self.traces[index]
    }
}

impl Announcement {
    /// Says whether the offsets can be trusted. Those of an overwritten area do not match the offsets of its snapshots.
    fn is_exact(&self) -> bool {
        self.flags & aux_flag::OVERWRITE == 0
    }
}

/// Says whether a type of record is needed to decode or attribute a trace.
pub fn concerns(record_type: u32) -> bool {
    matches!(
        record_type,
        kind::AUX | kind::ITRACE_START | kind::AUX_OUTPUT_HW_ID | kind::SWITCH | kind::SWITCH_CPU_WIDE
    )
}
