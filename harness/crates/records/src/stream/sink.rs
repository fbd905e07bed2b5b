//! A sink is the receiving end of a stream.

use super::order::OrderEntry;
use crate::abi::attr;
use crate::abi::bits::{branch, read, sample};
use crate::capture::{Event, Gap, Origin};
use crate::decode::{Malformed, Record};
use crate::perfdata::Buffer;
use crate::pt::Packet;
use crate::symbols::Symbolizer;
use std::io;
use std::ops::ControlFlow;
use std::rc::Rc;

/// A sink receives each record, in time order. Decoding is lazy, so it is the sink that finds a malformed one.
pub trait Sink {
    const WANTS_PACKETS: bool = false;
    /// This is set if the sink only counts samples. Those between two other records may then come in any order, and
    /// many at once.
    const COUNTS: bool = false;

    fn record(&mut self, record: &Record, entry: &OrderEntry) -> Result<(), Refusal>;

    /// Is told of a file's events ahead of its first record, and again if they change. It may end the stream.
    fn describe(&mut self, _events: &[Event]) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Gives the library to take symbols from, if the sink wants any.
    fn symbolizer(&self) -> Option<Rc<Symbolizer>> {
        None
    }

    /// Whether it takes no record until all have been read. That is slower, but no record can come too late.
    fn waits_for_all(&self) -> bool {
        false
    }

    /// Gives a sink that counts a burst of well-formed samples, which share the header, event, task and `dso` of the
    /// first.
    fn samples(&mut self, _first: &Record, _count: u64) {}

    /// Takes a packet of an Intel PT trace, if the sink wants them.
    fn packet(&mut self, _buffer: Buffer, _offset: u64, _bytes: &[u8], _packet: Packet) -> io::Result<()> {
        Ok(())
    }
}

pub enum Refusal {
    /// The record is malformed. The stream goes on, and ends in this error.
    Malformed(Malformed),
    /// The sink cannot write, so the stream ends at once.
    Output(io::Error),
    /// The sink wants no more records, so the stream ends at once in [`Error::Stopped`](super::Error::Stopped).
    Stop,
}

impl From<Malformed> for Refusal {
    fn from(cause: Malformed) -> Refusal {
        Refusal::Malformed(cause)
    }
}

/// The totals hold what is known once the stream has ended, well or badly.
#[derive(Debug, Default)]
pub struct Totals {
    pub events: Vec<Event>,
    pub origin: Origin,
    /// These labelled facts are what else a file says about its recording.
    pub facts: Vec<(&'static str, String)>,
    /// This counts the records that arrived behind a later one of their ring or, in a file, after their round.
    pub late: u64,
    /// This counts the records that came so late that they were delivered out of order.
    pub misplaced: usize,
    /// Only the first 1,000 errors in traces are kept, but all are counted.
    pub trace_errors: Vec<String>,
    pub trace_error_count: u64,
    pub warnings: Vec<String>,
    /// Each of these has a warning too.
    pub gaps: Vec<Gap>,
}

impl Totals {
    /// Says for each event in which ways its samples' fields fall short of what it recorded.
    pub fn unread_fields(&self) -> Vec<String> {
        let mut all = Vec::new();
        for event @ Event { name, attr, .. } in &self.events {
            all.extend(event.user_frames().map(|place| format!("the callchains of {name} are not whole: {place}")));
            if event.is_sampled_by_leader(&self.events) {
                all.push(format!("{name} has no samples of its own; its counts are in `read.values` of its leader's"));
            }
            for (field, set) in [
                (attr::SAMPLE_TYPE, sample::SET),
                (attr::READ_FORMAT, read::SET),
                (attr::BRANCH_SAMPLE_TYPE, branch::SET),
            ] {
                if let bits @ 1.. = set.unknown(attr.get(field)) {
                    all.push(format!(
                        "{name} has the unknown bits {bits:#x} in {}, so a sample with `unknown` bytes may be misread",
                        field.name
                    ));
                }
            }
        }
        all
    }

    pub(super) fn add_gap(&mut self, gap: Gap) {
        self.warnings.push(gap.to_string());
        self.gaps.push(gap);
    }

    pub(super) fn add_trace_error(&mut self, describe: impl FnOnce() -> String) {
        const MOST_KEPT: usize = 1000;
        self.trace_error_count += 1;
        if self.trace_errors.len() < MOST_KEPT {
            self.trace_errors.push(describe());
        }
    }
}
