//! A replay gives a recording's records with owned fields, as often as it is asked. The judge works on it.

use super::order::OrderEntry;
use super::{Error, Refusal, Sink, Totals, file, rings};
use crate::abi::record_type;
use crate::capture::{Capture, Event};
use crate::decode::{FieldSet, Locate, Located, Malformed, Record, Visitor};
use crate::perfdata::Input;
use crate::symbols::Symbolizer;
use crate::value::Fields;
use std::ops::ControlFlow;
use std::path::Path;
use std::rc::Rc;

/// It is given each record in turn, and may take its parts.
pub type EachRecord<'a> = &'a mut dyn FnMut(&mut Decoded) -> ControlFlow<()>;

pub trait Replay {
    /// Gives the records in time order. Of a sample, only the wanted fields need to be there.
    fn read(&self, wanted: FieldSet, each: EachRecord<'_>, totals: &mut Totals) -> Result<(), Error>;

    /// Gives the events that are known ahead of the first record.
    fn events(&self) -> Result<Vec<Event>, Error>;

    /// Gives roughly how many bytes there are to read.
    fn size(&self) -> u64;

    /// It is there if symbols were asked for.
    fn symbolizer(&self) -> Option<&Symbolizer>;

    /// Gives a replay of the same records that reads them all before it gives the first, so that none comes too late.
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
    /// The offset is into the ring's bytes, or into the file. A sample from Intel PT has that of the AUX record that
    /// covers it.
    pub offset: usize,
    /// This number rises in the order of arrival: ring after ring, oldest first.
    pub arrival: u64,
    pub fields: Fields,
    /// These bytes are the whole record, with its header.
    pub bytes: Vec<u8>,
    /// This counts the bytes that no known field explains.
    pub unread: usize,
    /// What is known of the symbol at each of its words that is an address.
    pub symbols: Symbols,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Symbols {
    pub found: Vec<SymbolAt>,
    /// Each is an address, and the path of the file there, whose symbols could not be read.
    pub unread: Vec<(u64, Rc<str>)>,
    /// Each is an address with no symbol, and the path of the user's own stripped file or anonymous code there.
    pub nameless: Vec<(u64, Rc<str>)>,
}

impl Symbols {
    pub fn is_empty(&self) -> bool {
        self.found.is_empty() && self.unread.is_empty() && self.nameless.is_empty()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SymbolAt {
    pub address: u64,
    pub name: String,
    pub offset: u64,
    pub size: u64,
}

#[derive(Clone, Copy)]
pub enum Stored<'a> {
    Capture(&'a Capture),
    /// Any perf.data file. Errors do not name it.
    File(&'a Path),
}

pub struct StoredReplay<'a> {
    pub stored: Stored<'a>,
    pub symbolizer: Option<Rc<Symbolizer>>,
}

impl StoredReplay<'_> {
    fn decode(
        &self,
        wanted: FieldSet,
        waits_for_all: bool,
        each: EachRecord<'_>,
        totals: &mut Totals,
    ) -> Result<(), Error> {
        let mut sink =
            Decoder { wanted, waits_for_all, each, symbolizer: self.symbolizer.clone(), decoded: Decoded::default() };
        match self.stored {
            Stored::Capture(capture) => rings::read(capture, &mut sink, totals),
            Stored::File(path) => file::read(Input::open(path)?, &mut sink, |_| {}, totals),
        }
    }
}

impl Replay for StoredReplay<'_> {
    fn read(&self, wanted: FieldSet, each: EachRecord<'_>, totals: &mut Totals) -> Result<(), Error> {
        self.decode(wanted, false, each, totals)
    }

    fn events(&self) -> Result<Vec<Event>, Error> {
        match self.stored {
            Stored::Capture(capture) => Ok(capture.events.clone()),
            Stored::File(path) => file::first_events(Input::open(path)?),
        }
    }

    fn size(&self) -> u64 {
        match self.stored {
            Stored::Capture(capture) => capture.spooled_bytes().map(|bulk| bulk.len() as u64).sum(),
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
    fn read(&self, wanted: FieldSet, each: EachRecord<'_>, totals: &mut Totals) -> Result<(), Error> {
        self.0.decode(wanted, true, each, totals)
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
    wanted: FieldSet,
    waits_for_all: bool,
    each: EachRecord<'a>,
    symbolizer: Option<Rc<Symbolizer>>,
    decoded: Decoded,
}

impl Sink for Decoder<'_> {
    fn record(&mut self, record: &Record, entry: &OrderEntry) -> Result<(), Refusal> {
        let wanted = if record.header.kind == record_type::SAMPLE { self.wanted } else { FieldSet::ALL };
        self.decoded.refill(record, entry, wanted)?;
        if (self.each)(&mut self.decoded).is_break() { Err(Refusal::Stop) } else { Ok(()) }
    }

    fn symbolizer(&self) -> Option<Rc<Symbolizer>> {
        self.symbolizer.clone()
    }

    fn waits_for_all(&self) -> bool {
        self.waits_for_all
    }
}

impl Decoded {
    #[inline]
    fn refill(&mut self, record: &Record, entry: &OrderEntry, wanted: FieldSet) -> Result<(), Malformed> {
        self.unread = record.refill(wanted, &mut self.fields)?;
        (self.kind, self.event) = (record.header.kind, record.event.map(|event| event.name.index));
        (self.ring, self.offset, self.arrival) = (entry.ring as usize, entry.offset as usize, entry.arrival);
        record.bytes.clone_into(&mut self.bytes);
        self.symbols.found.clear();
        self.symbols.unread.clear();
        self.symbols.nameless.clear();
        match record.resolved.symbols {
            Some(symbols) => record.describe(&mut Addresses(symbols, &mut self.symbols)).map(drop),
            None => Ok(()),
        }
    }
}

/// This visitor looks up each word that may be an address.
struct Addresses<'a>(&'a dyn Locate, &'a mut Symbols);

impl Visitor for Addresses<'_> {
    fn hex(&mut self, address: u64) {
        if let Some(Located { name, offset, size }) = self.0.symbol_at(address) {
            self.1.found.push(SymbolAt { address, name: name.text.clone(), offset, size });
        } else if let Some(path) = self.0.unread_at(address) {
            self.1.unread.push((address, path.clone()));
        } else if let Some(path) = self.0.nameless_at(address) {
            self.1.nameless.push((address, path.clone()));
        }
    }
}

/// Looks up every address of a capture, so that the library knows which symbols it needs.
pub fn look_up_symbols(capture: &Capture, symbolizer: Rc<Symbolizer>) {
    struct Looker<'a>(&'a dyn Locate);
    impl Visitor for Looker<'_> {
        fn hex(&mut self, address: u64) {
            self.0.symbol_at(address);
        }
    }
    struct Lookers(Rc<Symbolizer>);
    impl Sink for Lookers {
        fn record(&mut self, record: &Record, _: &OrderEntry) -> Result<(), Refusal> {
            let Some(symbols) = record.resolved.symbols else { return Ok(()) };
            Ok(Record { resolved: Default::default(), ..*record }.describe(&mut Looker(symbols)).map(drop)?)
        }

        fn symbolizer(&self) -> Option<Rc<Symbolizer>> {
            Some(self.0.clone())
        }
    }
    // Judging meets the same errors, and reports them.
    _ = rings::read(capture, &mut Lookers(symbolizer), &mut Totals::default());
}

#[cfg(any(test, fuzzing))]
impl Sink for Vec<Decoded> {
    fn record(&mut self, record: &Record, entry: &OrderEntry) -> Result<(), Refusal> {
        let mut decoded = Decoded::default();
        decoded.refill(record, entry, FieldSet::ALL)?;
        assert_eq!(record.fields().as_ref(), Ok(&(decoded.fields.clone(), decoded.unread)));
        self.push(decoded);
        Ok(())
    }
}

/// All of a capture at once, for tests.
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
