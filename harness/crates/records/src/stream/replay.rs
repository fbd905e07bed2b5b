//! All records at once, with owned fields: what expectations and transcripts work on.

use super::order::Entry;
use super::{Error, Refusal, Sink, Totals, file, rings};
use crate::capture::{Capture, Event};
use crate::decode::Record;
use crate::perfdata::Input;
use crate::value::Fields;
use std::path::Path;

#[derive(Debug, Default)]
pub struct Replay {
    pub events: Vec<Event>,
    /// In time order.
    pub records: Vec<Decoded>,
    /// Records that arrived behind a later one of their ring or, in a file, after their round.
    pub late: u64,
    pub trace_errors: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Decoded {
    pub kind: u32,
    pub event: Option<usize>,
    /// Zero in a file that `perf` wrote.
    pub ring: usize,
    /// In the ring's bytes, or in the file. For a sample from Intel PT, that of the AUX record that covers it.
    pub offset: usize,
    /// Rises in the order of arrival: ring after ring, oldest first.
    pub arrival: u64,
    pub fields: Fields,
    /// The whole record.
    pub bytes: Vec<u8>,
    /// The number of bytes that no known field explains.
    pub unread: usize,
}

/// What decoded records may take in memory: about three million small ones.
const MEMORY_LIMIT: u64 = 4 << 30;

pub fn replay(capture: &Capture) -> Result<Replay, Error> {
    within_limit(|estimate, totals| rings::read(capture, estimate, totals))?;
    collect(|records, totals| rings::read(capture, records, totals))
}

/// Any perf.data file. The error does not name it.
pub fn replay_file(path: &Path) -> Result<Replay, Error> {
    within_limit(|estimate, totals| file::read(Input::open(path)?, estimate, |_| {}, totals))?;
    collect(|records, totals| file::read(Input::open(path)?, records, |_| {}, totals))
}

/// A first pass that keeps nothing, so that too large a capture is refused before it fills memory.
fn within_limit(read: impl FnOnce(&mut SizeEstimate, &mut Totals) -> Result<(), Error>) -> Result<(), Error> {
    let mut estimate = SizeEstimate(0);
    // Any other error comes again in the second pass.
    _ = read(&mut estimate, &mut Totals::default());
    if estimate.0 > MEMORY_LIMIT { Err(Error::TooLarge { gibibytes: MEMORY_LIMIT >> 30 }) } else { Ok(()) }
}

/// Adds up roughly what the records will take once decoded.
struct SizeEstimate(u64);

impl Sink for SizeEstimate {
    fn record(&mut self, record: &Record, _: &Entry) -> Result<(), Refusal> {
        self.0 += 1024 + 8 * record.bytes.len() as u64;
        if self.0 > MEMORY_LIMIT { Err(Refusal::Output(std::io::ErrorKind::OutOfMemory.into())) } else { Ok(()) }
    }
}

fn collect(read: impl FnOnce(&mut Vec<Decoded>, &mut Totals) -> Result<(), Error>) -> Result<Replay, Error> {
    let (mut records, mut totals) = Default::default();
    read(&mut records, &mut totals)?;
    Ok(Replay { events: totals.events, records, late: totals.late, trace_errors: totals.trace_errors })
}

impl Sink for Vec<Decoded> {
    fn record(&mut self, record: &Record, entry: &Entry) -> Result<(), Refusal> {
        let (fields, unread) = record.fields()?;
        self.push(Decoded {
            kind: record.header.kind,
            event: record.event.map(|event| event.name.index),
            ring: entry.ring as usize,
            offset: entry.offset as usize,
            arrival: entry.arrival,
            fields,
            bytes: record.bytes.to_vec(),
            unread,
        });
        Ok(())
    }
}
