//! Totals that are gathered in one pass over all records. Most invariants need nothing else.

use super::{Row, RowKind, Witness};
use perfspec_records::abi::{fields, record_type};
use perfspec_records::capture::{Event, Gap};
use perfspec_records::value::{Value, field};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Census {
    pub records: usize,
    pub samples: usize,
    pub first_time: Option<i128>,
    /// The sum of what all LOST and LOST_SAMPLES records report.
    pub lost: i128,
    /// The events for which the kernel wrote a LOST_SAMPLES record.
    pub dropping: BTreeSet<Option<usize>>,
    /// The events whose loss only `perf record` counted, each with its ring.
    pub closing_losses: BTreeSet<(Option<usize>, usize)>,
    /// The events that have an AUX record.
    pub tracing: BTreeSet<usize>,
    /// The processes whose initial mappings `perf record` did not finish listing.
    pub partly_mapped: BTreeSet<i128>,
    /// The processes that have a record of an executable mapping, or whose parent had one.
    pub mapped: BTreeSet<i128>,
    /// The record types that perfspec does not know.
    pub unknown_types: BTreeSet<u32>,
    pub has_cut_trace: bool,
    pub has_unread_bytes: bool,
    /// One entry for each event, and a last entry for the records that belong to no event.
    pub events: Vec<EventCensus>,
    pub rings: Vec<RingCensus>,
}

#[derive(Clone, Default)]
pub struct EventCensus {
    pub samples: usize,
    /// The earliest and the latest time, each with its record.
    pub extremes: Option<[(i128, Witness); 2]>,
}

#[derive(Clone, Default)]
pub struct RingCensus {
    /// The events that have records in the ring.
    pub events: BTreeSet<usize>,
    last_event: Option<usize>,
    /// The arrival ranks of the ring's last record, and of each LOST record.
    pub last: Option<u64>,
    pub losses: Vec<u64>,
}

/// What is known once the source has been read to its end.
pub struct Ending {
    /// The number of records that arrived behind a later one.
    pub late: u64,
    /// The number of late records that were passed on out of time order.
    pub misplaced: usize,
    pub events: Vec<Event>,
    pub trace_errors: Vec<Row>,
    /// What the reader left out, or found damaged.
    pub warnings: Vec<String>,
    pub gaps: Vec<Gap>,
}

impl Census {
    pub fn new(events: usize) -> Census {
        Census { events: vec![EventCensus::default(); events + 1], ..Census::default() }
    }

    #[inline]
    pub fn count(&mut self, row: &Row) {
        let RowKind::Record { record_type: kind, ring: index, unread, .. } = row.kind else { return };
        let nobody = self.events.len() - 1;
        let event = &mut self.events[row.event.unwrap_or(nobody)];
        self.records += 1;
        self.has_unread_bytes |= unread > 0;
        if let Some(time) = row.number(fields::TIME) {
            self.first_time.get_or_insert(time);
            let own = (time, Witness::of(0, row));
            let [earliest, latest] = event.extremes.get_or_insert([own; 2]);
            if time >= latest.0 {
                *latest = own;
            } else if time < earliest.0 {
                *earliest = own;
            }
        }
        if self.rings.len() <= index {
            self.rings.resize(index + 1, RingCensus::default());
        }
        let ring = &mut self.rings[index];
        ring.last = ring.last.max(Some(row.arrival));
        if std::mem::replace(&mut ring.last_event, row.event) != row.event {
            ring.events.extend(row.event);
        }
        match kind {
            record_type::SAMPLE => (self.samples, event.samples) = (self.samples + 1, event.samples + 1),
            record_type::LOST | record_type::LOST_SAMPLES => {
                self.lost += row.number(fields::LOST).unwrap_or(0);
                if row.is_closing_loss() {
                    self.closing_losses.insert((row.event, index));
                } else if kind == record_type::LOST_SAMPLES {
                    self.dropping.insert(row.event);
                }
                ring.losses.extend((kind == record_type::LOST).then_some(row.arrival));
            }
            record_type::AUX => {
                self.has_cut_trace |= row.trace_losses().next().is_some();
                self.tracing.extend(row.event);
            }
            _ if row.get(fields::MAPPINGS_CUT).is_some() => self.partly_mapped.extend(row.number(fields::PID)),
            record_type::MMAP | record_type::MMAP2 => {
                let is_data = field(&row.fields, "mmap_data") == Some(&Value::Bool(true));
                self.mapped.extend(row.number(fields::PID).filter(|_| !is_data));
            }
            record_type::FORK => {
                let parent = field(&row.fields, "ppid").and_then(Value::number);
                let inherits = parent.is_some_and(|parent| self.mapped.contains(&parent));
                self.mapped.extend(row.number(fields::PID).filter(|_| inherits));
            }
            _ => self.unknown_types.extend(record_type::name(kind).is_none().then_some(kind)),
        }
    }
}
