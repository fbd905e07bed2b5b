//! A sink is the receiving end of a stream.

use super::order::OrderEntry;
use crate::abi::attr;
use crate::abi::bits::{branch, read, sample};
use crate::abi::callchain::{Cuts, UserFrames};
use crate::capture::{Event, Gap, Origin};
use crate::decode::{Malformed, Record};
use crate::perfdata::Buffer;
use crate::pt::Packet;
use crate::symbols::Symbolizer;
use crate::text::counted;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::{fmt, io};

/// A sink receives each record in time order. Records are decoded only by the sink, so the sink detects malformed ones.
pub trait Sink {
    const WANTS_PACKETS: bool = false;
    /// Whether the sink only counts samples. The samples between two other records may then come in any order, and many
    /// at once through [`samples`](Sink::samples).
    const COUNTS: bool = false;

    fn record(&mut self, record: &Record, entry: &OrderEntry) -> Result<(), Refusal>;

    /// Receives a file's events before its first record, and again if they change. `Break` ends the stream.
    fn describe(&mut self, _events: &[Event]) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Returns the symbolizer to use, if the sink needs symbols.
    fn symbolizer(&self) -> Option<Rc<Symbolizer>> {
        None
    }

    /// Whether all records must be read before the first is delivered. That is slower, but no record can be out of
    /// order.
    fn waits_for_all(&self) -> bool {
        false
    }

    /// Receives `count` well-formed samples that all have the header, event, task and `dso` of `first`.
    fn samples(&mut self, _first: &Record, _count: u64) {}

    /// Takes a packet of an Intel PT trace, if the sink wants them.
    fn packet(&mut self, _buffer: Buffer, _offset: u64, _bytes: &[u8], _packet: Packet) -> io::Result<()> {
        Ok(())
    }
}

pub enum Refusal {
    /// The record is malformed. The stream continues, and returns the first such error at its end.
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

/// What is known once the stream has ended, with or without an error.
#[derive(Debug, Default)]
pub struct Totals {
    pub events: Vec<Event>,
    pub origin: Origin,
    /// Other facts that a file gives about its recording, each with a label.
    pub facts: Vec<(&'static str, String)>,
    /// The number of records that arrived after a later record of their ring or, in a file, after their round.
    pub late: u64,
    /// The number of records that arrived so late that they were delivered out of order.
    pub misplaced: usize,
    /// Only the first 1,000 errors in traces are kept, but all are counted.
    pub trace_errors: Vec<String>,
    pub trace_error_count: u64,
    pub warnings: Vec<String>,
    /// Each gap also has an entry in `warnings`.
    pub gaps: Vec<Gap>,
    /// Whether copies of the stack were unwound.
    pub has_unwound: bool,
    /// For each event, the call stacks that were found to be cut short.
    pub cuts: Vec<Cuts>,
}

impl Totals {
    /// Returns a warning for each way in which an event's decoded samples are incomplete.
    pub fn unread_fields(&self) -> Vec<String> {
        let mut all = Vec::new();
        for (event @ Event { name, attr, .. }, cuts) in self.events.iter().zip(&self.cuts) {
            let incomplete = |why: &dyn fmt::Display| format!("the callchains of {name} are incomplete: {why}");
            all.extend(match event.user_frames() {
                Some(UserFrames::InStackCopy) if !self.has_unwound => {
                    Some(incomplete(&"the user frames are in DWARF stacks, which only `decode --symbols` unwinds"))
                }
                None | Some(UserFrames::InStackCopy | UserFrames::Deferred) => None,
                Some(place) => Some(incomplete(&place)),
            });
            all.extend(cuts.iter().map(|(cut, count)| {
                format!(
                    "{name} has {} with callchain_cut={}: {}",
                    counted(count, "short call stack"),
                    cut.name(),
                    cut.why()
                )
            }));
            if event.is_sampled_by_leader(&self.events) {
                all.push(format!("{name} has no samples of its own; its counts are in the leader's `read.values`"));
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
