//! A row is one record or one observation, with its fields by name.

use crate::journal::Observation;
use crate::spec::expect::{Path, Subject};
use crate::spec::results::{self, ResultKind};
use perfspec_records::abi::fields::{self, FieldInfo};
use perfspec_records::abi::record_type;
use perfspec_records::capture::Event;
use perfspec_records::decode::{Located, Symbols};
use perfspec_records::stream::Decoded;
use perfspec_records::value::{Fields, Value, field};
use std::borrow::Cow;
use std::sync::OnceLock;

/// The name for any task that the ledger does not know.
pub const OTHER_TASK: &str = "other";

#[derive(Clone)]
pub struct Row {
    pub kind: RowKind,
    pub event: Option<usize>,
    /// The row's rank in time, among the records or among the observations.
    pub sequence: usize,
    /// The row's rank in order of arrival, where each ring keeps the order in which it was written.
    pub arrival: u64,
    pub fields: Fields,
    /// The whole record, or the data that the kernel returned.
    pub bytes: Vec<u8>,
    /// The symbols at the row's addresses, if the spec uses symbols.
    pub symbols: Box<Symbols>,
    /// Whether the row is a sample whose symbols and frames are all known, so that their fields can be taken as they
    /// are.
    pub has_known_code: bool,
}

#[derive(Clone, Copy)]
pub enum RowKind {
    Record {
        record_type: u32,
        ring: usize,
        /// The record's position in the ring's bytes.
        offset: usize,
        /// The number of bytes that no field explains.
        unread: usize,
    },
    Result(&'static ResultKind),
}

impl Row {
    /// Turns this row into the record. The two swap their buffers, so that the decoder can reuse the old ones.
    #[inline]
    pub fn refill(&mut self, sequence: usize, record: &mut Decoded) {
        let Decoded { kind: record_type, event, ring, offset, arrival, unread, .. } = *record;
        self.kind = RowKind::Record { record_type, ring, offset, unread };
        (self.event, self.sequence, self.arrival) = (event, sequence, arrival);
        std::mem::swap(&mut self.fields, &mut record.fields);
        std::mem::swap(&mut self.bytes, &mut record.bytes);
        std::mem::swap(&mut self.symbols, &mut record.symbols);
    }

    /// Decodes an observation. The observation must have a part.
    pub fn of_observation(sequence: usize, seen: &Observation, events: &[Event]) -> Result<Row, String> {
        let kind = seen.kind.result();
        let fields = kind.decode(seen, seen.event.and_then(|event| events.get(event)))?;
        Ok(Row {
            event: seen.event,
            fields,
            bytes: seen.parts[0].data.clone(),
            ..Row::empty(RowKind::Result(kind), sequence)
        })
    }

    pub fn of_fields(kind: &'static ResultKind, sequence: usize, fields: Fields) -> Row {
        Row { fields, ..Row::empty(RowKind::Result(kind), sequence) }
    }

    fn empty(kind: RowKind, sequence: usize) -> Row {
        let (event, fields, bytes, symbols) = Default::default();
        Row { kind, event, sequence, arrival: sequence as u64, fields, bytes, symbols, has_known_code: false }
    }

    /// Makes a row of this subject that has no fields and no time. It counts as lying between any two marks.
    pub fn blank(subject: Subject) -> Row {
        let record = RowKind::Record { record_type: record_type::SAMPLE, ring: 0, offset: 0, unread: 0 };
        let kind = results::of_subject(subject).next().map_or(record, RowKind::Result);
        Row::empty(kind, usize::MAX)
    }

    pub fn is_blank(&self) -> bool {
        self.sequence == usize::MAX && self.event.is_none()
    }

    pub fn set(&mut self, path: &Path, value: Option<Value>) {
        self.has_known_code = false;
        path.set(&mut self.fields, &mut self.bytes, value);
    }

    pub fn of_trace_error(sequence: usize, message: String) -> Row {
        Row::of_fields(&results::TRACE_ERROR, sequence, vec![(results::MESSAGE.name.into(), Value::text(message))])
    }

    /// Returns the widest subject that selects the row.
    pub fn subject(&self) -> Subject {
        match self.kind {
            RowKind::Record { .. } => Subject::Records,
            RowKind::Result(kind) => kind.subject,
        }
    }

    #[inline]
    pub fn is_of(&self, subject: Subject) -> bool {
        if subject == Subject::Samples { self.is_record(record_type::SAMPLE) } else { self.subject() == subject }
    }

    pub fn ring(&self) -> Option<usize> {
        if let RowKind::Record { ring, .. } = self.kind { Some(ring) } else { None }
    }

    pub fn record_type(&self) -> Option<u32> {
        match self.kind {
            RowKind::Record { record_type, .. } => Some(record_type),
            RowKind::Result(_) => None,
        }
    }

    /// Returns the name of the row's record type, or a noun such as `counter`.
    pub fn kind_name(&self) -> String {
        match (self.record_type(), self.subject()) {
            (Some(kind), _) => record_type::label(kind),
            (None, Subject::Attr) if self.get(results::FAILS).is_some() || !self.bytes.is_empty() => "open".to_owned(),
            (None, Subject::Printed) => "printed".to_owned(),
            (None, other) => other.noun().to_owned(),
        }
    }

    pub fn is_record(&self, record_type: u32) -> bool {
        self.record_type() == Some(record_type)
    }

    /// Whether the row is a count of losses that `perf record` wrote at its end.
    pub fn is_closing_loss(&self) -> bool {
        self.is_record(record_type::LOST_SAMPLES) && self.get(fields::FROM_PERF).is_some()
    }

    /// Returns the flags with which an AUX record says that part of its trace is missing.
    pub fn trace_losses(&self) -> impl Iterator<Item = FieldInfo> {
        fields::TRACE_LOSSES
            .into_iter()
            .filter(|&flag| self.is_record(record_type::AUX) && self.number(flag) == Some(1))
    }

    /// Lists the fields that a row of this kind can have.
    pub fn table(&self) -> Cow<'static, [FieldInfo]> {
        // A transcript asks for each row, so the table of each of the kernel's record types is built only once.
        static OF_RECORDS: [OnceLock<Vec<FieldInfo>>; 32] = [const { OnceLock::new() }; 32];
        match self.kind {
            RowKind::Record { record_type, .. } => {
                let build = || fields::of_record(record_type).chain([fields::TASK]).collect();
                OF_RECORDS
                    .get(record_type as usize)
                    .map_or_else(|| Cow::Owned(build()), |table| table.get_or_init(build).into())
            }
            RowKind::Result(kind) => kind.fields().into(),
        }
    }

    pub fn symbol_at(&self, address: i128) -> Option<Located> {
        self.symbols.found.iter().find(|found| i128::from(found.address) == address).map(|found| found.symbol)
    }

    #[inline(always)]
    pub fn get(&self, info: FieldInfo) -> Option<&Value> {
        field(&self.fields, info.name)
    }

    #[inline(always)]
    pub fn number(&self, info: FieldInfo) -> Option<i128> {
        self.get(info)?.number()
    }

    #[inline(always)]
    pub fn value(&self, path: &Path) -> Option<Cow<'_, Value>> {
        path.find(&self.fields, &self.bytes)
    }
}
