//! A replay reads a recording's records with owned fields, any number of times. The judge reads records only through a
//! replay.

use super::order::OrderEntry;
use super::{Error, Refusal, Sink, Totals, file, rings};
use crate::abi::{fields, record_type};
use crate::capture::{Capture, Event};
use crate::decode::{FieldSet, Locate, Malformed, Place, Record, Refiller, Symbols, Visitor};
use crate::perfdata::Input;
use crate::symbols::Symbolizer;
use crate::value::Fields;
use std::ops::ControlFlow;
use std::path::Path;
use std::rc::Rc;

/// The callback for each record. It may swap out the record's buffers.
pub type EachRecord<'a> = &'a mut dyn FnMut(&mut Decoded) -> ControlFlow<()>;

pub trait Replay {
    /// Passes the records to `each` in time order. A sample may lack the fields that are not in `selected`.
    fn read(&self, selected: FieldSet, each: EachRecord<'_>, totals: &mut Totals) -> Result<(), Error>;

    /// Returns the events that are known before the first record.
    fn events(&self) -> Result<Vec<Event>, Error>;

    /// Returns roughly how many bytes there are to read.
    fn size(&self) -> u64;

    /// Returns the symbolizer, if symbols were asked for.
    fn symbolizer(&self) -> Option<&Symbolizer>;

    /// Returns a replay that reads all records before it delivers the first, so that none can be out of order.
    fn waiting_for_all(&self) -> Option<Box<dyn Replay + '_>> {
        None
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Decoded {
    pub kind: u32,
    pub event: Option<usize>,
    /// The ring's index is zero in a file that `perf` wrote.
    pub ring: usize,
    /// The offset in the ring's bytes or in the file. A sample from Intel PT has the offset of the AUX record that
    /// covers it.
    pub offset: usize,
    /// The arrival number, which rises ring after ring, and within a ring from the oldest record on.
    pub arrival: u64,
    pub fields: Fields,
    /// The whole record with its header, if that is selected.
    pub bytes: Vec<u8>,
    /// The number of bytes that belong to no known field.
    pub unread: usize,
    /// The symbols at the addresses in the record.
    pub symbols: Box<Symbols>,
    /// The receiver can set this to get every field of the next record.
    pub wants_next_whole: bool,
}

#[derive(Clone, Copy)]
pub enum Stored<'a> {
    Capture(&'a Capture),
    /// Any perf.data file. Errors do not include its path.
    File(&'a Path),
}

pub struct StoredReplay<'a> {
    pub stored: Stored<'a>,
    pub symbolizer: Option<Rc<Symbolizer>>,
}

impl StoredReplay<'_> {
    fn decode(
        &self,
        selected: FieldSet,
        waits_for_all: bool,
        each: EachRecord<'_>,
        totals: &mut Totals,
    ) -> Result<(), Error> {
        let mut sink = Decoder {
            selected,
            waits_for_all,
            each,
            symbolizer: self.symbolizer.clone(),
            refiller: Refiller::default(),
            decoded: Decoded::default(),
        };
        match self.stored {
            Stored::Capture(capture) => rings::read(capture, &mut sink, totals),
            Stored::File(path) => file::read(Input::open(path)?, &mut sink, |_| {}, totals),
        }
    }
}

impl Replay for StoredReplay<'_> {
    fn read(&self, selected: FieldSet, each: EachRecord<'_>, totals: &mut Totals) -> Result<(), Error> {
        self.decode(selected, false, each, totals)
    }

    fn events(&self) -> Result<Vec<Event>, Error> {
        match self.stored {
            Stored::Capture(capture) => rings::first_events(capture),
            Stored::File(path) => file::first_events(Input::open(path)?),
        }
    }

    fn size(&self) -> u64 {
        match self.stored {
            Stored::Capture(capture) => capture.spooled_bytes().map(|bytes| bytes.len() as u64).sum(),
            Stored::File(path) => {
                path.metadata().ok().filter(|status| status.is_file()).map_or(u64::MAX, |status| status.len())
            }
        }
    }

    fn symbolizer(&self) -> Option<&Symbolizer> {
        self.symbolizer.as_deref()
    }

    fn waiting_for_all(&self) -> Option<Box<dyn Replay + '_>> {
        Some(Box::new(WaitingForAll(self)))
    }
}

struct WaitingForAll<'a>(&'a StoredReplay<'a>);

impl Replay for WaitingForAll<'_> {
    fn read(&self, selected: FieldSet, each: EachRecord<'_>, totals: &mut Totals) -> Result<(), Error> {
        self.0.decode(selected, true, each, totals)
    }

    fn events(&self) -> Result<Vec<Event>, Error> {
        self.0.events()
    }

    fn size(&self) -> u64 {
        self.0.size()
    }

    fn symbolizer(&self) -> Option<&Symbolizer> {
        self.0.symbolizer()
    }
}

struct Decoder<'a> {
    selected: FieldSet,
    waits_for_all: bool,
    each: EachRecord<'a>,
    symbolizer: Option<Rc<Symbolizer>>,
    refiller: Refiller,
    decoded: Decoded,
}

impl Sink for Decoder<'_> {
    fn record(&mut self, record: &Record, entry: &OrderEntry) -> Result<(), Refusal> {
        let is_wanted = std::mem::take(&mut self.decoded.wants_next_whole);
        let selected = match record.header.kind {
            record_type::SAMPLE if !is_wanted && has_known_ip(record) => self.selected,
            record_type::SAMPLE if !is_wanted => self.selected.and(FieldSet::of(CONTEXT)),
            _ => FieldSet::ALL,
        };
        self.decoded.refill(&mut self.refiller, record, entry, selected)?;
        if (self.each)(&mut self.decoded).is_break() { Err(Refusal::Stop) } else { Ok(()) }
    }

    fn symbolizer(&self) -> Option<Rc<Symbolizer>> {
        self.symbolizer.clone()
    }

    fn waits_for_all(&self) -> bool {
        self.waits_for_all
    }
}

/// A sample always has these fields if symbols are wanted and the file or the symbol at its `ip` is not known. They
/// help to say why.
const CONTEXT: [&str; 4] = [fields::IP.name, fields::CPUMODE.name, fields::PID.name, fields::TID.name];

#[inline]
fn has_known_ip(record: &Record) -> bool {
    let Some((symbols, ip)) = record.resolved.symbols.zip(record.layout.ip(record.bytes)) else { return true };
    record.resolved.dso.is_some() && matches!(symbols.at(ip), Place::Symbol(_) | Place::Nowhere)
}

impl Decoded {
    #[inline(always)]
    fn refill(
        &mut self,
        refiller: &mut Refiller,
        record: &Record,
        entry: &OrderEntry,
        selected: FieldSet,
    ) -> Result<(), Malformed> {
        self.unread = refiller.refill(record, selected, &mut self.fields, &mut self.symbols)?;
        (self.kind, self.event) = (record.header.kind, record.event.map(|event| event.name.index));
        (self.ring, self.offset, self.arrival) = (entry.ring as usize, entry.offset as usize, entry.arrival);
        self.bytes.clear();
        if selected.has(FieldSet::BYTES) {
            self.bytes.extend(record.bytes);
        }
        Ok(())
    }
}

/// Looks up every address in a capture, so that the symbolizer knows which symbols, unwind rules and
/// source lines the capture must keep.
pub fn look_up_symbols(capture: &Capture, symbolizer: Rc<Symbolizer>) {
    struct LookupVisitor<'a>(&'a dyn Locate);
    impl Visitor for LookupVisitor<'_> {
        fn hex(&mut self, address: u64) {
            self.0.at(address);
        }
    }
    struct LookupSink(Rc<Symbolizer>);
    impl Sink for LookupSink {
        fn record(&mut self, record: &Record, _: &OrderEntry) -> Result<(), Refusal> {
            let Some(symbols) = record.resolved.symbols else { return Ok(()) };
            Ok(record.describe(&mut LookupVisitor(symbols)).map(drop)?)
        }

        fn symbolizer(&self) -> Option<Rc<Symbolizer>> {
            Some(self.0.clone())
        }
    }
    // Judging meets the same errors, and reports them.
    _ = rings::read(capture, &mut LookupSink(symbolizer), &mut Totals::default());
}

#[cfg(any(test, fuzzing))]
impl Sink for Vec<Decoded> {
    fn record(&mut self, record: &Record, entry: &OrderEntry) -> Result<(), Refusal> {
        let mut decoded = Decoded::default();
        decoded.refill(&mut Refiller::default(), record, entry, FieldSet::ALL)?;
        assert_eq!(record.fields().as_ref(), Ok(&(decoded.fields.clone(), decoded.unread)));
        self.push(decoded);
        Ok(())
    }
}

/// All the records of a capture, for tests.
#[cfg(any(test, fuzzing))]
pub struct Replayed {
    pub records: Vec<Decoded>,
    pub late: u64,
    pub trace_errors: Vec<String>,
}

#[cfg(any(test, fuzzing))]
pub fn replay(capture: &Capture) -> Result<Replayed, Error> {
    let (mut records, mut totals) = (Vec::new(), Totals::default());
    rings::read(capture, &mut records, &mut totals)?;
    Ok(Replayed { records, late: totals.late, trace_errors: totals.trace_errors })
}
