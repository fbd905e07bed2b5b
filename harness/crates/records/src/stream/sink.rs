//! The receiving end of a stream.

use super::order::OrderEntry;
use crate::capture::{Event, Origin};
use crate::decode::{Malformed, Record};
use crate::perfdata::Buffer;
use crate::pt::Packet;
use std::io;

/// Receives each record, in time order. Decoding is lazy, so it is the sink that finds a malformed one.
pub trait Sink {
    const WANTS_PACKETS: bool = false;
    /// It only counts samples, so those between two other records may come in any order, and many at once.
    const COUNTS: bool = false;

    fn record(&mut self, record: &Record, entry: &OrderEntry) -> Result<(), Refusal>;

    /// For a sink that counts: this many well-formed samples, with the header, event, task and `dso` of this one.
    fn samples(&mut self, _first: &Record, _count: u64) {}

    /// A packet of an Intel PT trace, if the sink wants them.
    fn packet(&mut self, _buffer: Buffer, _offset: u64, _bytes: &[u8], _packet: Packet) -> io::Result<()> {
        Ok(())
    }
}

pub enum Refusal {
    /// The stream goes on, and ends in this error.
    Malformed(Malformed),
    /// The stream ends at once.
    Output(io::Error),
    /// The sink wants no more records, so the stream ends at once in [`Error::Stopped`](super::Error::Stopped).
    Stop,
}

impl From<Malformed> for Refusal {
    fn from(cause: Malformed) -> Refusal {
        Refusal::Malformed(cause)
    }
}

/// What is known once the stream has ended, well or badly.
#[derive(Debug, Default)]
pub struct Totals {
    pub events: Vec<Event>,
    pub origin: Origin,
    /// What else a file says about its recording, with labels.
    pub facts: Vec<(&'static str, String)>,
    /// Records that arrived behind a later one of their ring or, in a file, after their round.
    pub late: u64,
    /// The first few.
    pub trace_errors: Vec<String>,
    pub trace_error_count: u64,
    pub warnings: Vec<String>,
}

impl Totals {
    pub(super) fn add_trace_error(&mut self, describe: impl FnOnce() -> String) {
        const MOST_KEPT: usize = 1000;
        self.trace_error_count += 1;
        if self.trace_errors.len() < MOST_KEPT {
            self.trace_errors.push(describe());
        }
    }
}
