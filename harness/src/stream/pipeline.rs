//! The stages behind the source: order, resolve, deliver.

use super::error::{Error, Place};
use crate::abi::record_type as kind;
use crate::decode::{Catalog, Malformed, Record, Scalars};
use crate::order::{Entry, Limits, Sorter};
use crate::resolve::Resolver;
use std::io;

/// Receives each record, in time order. Decoding is lazy, so it is the sink that finds a malformed one.
pub trait Sink {
    fn record(&mut self, record: &Record, entry: &Entry) -> Result<(), Refusal>;
}

pub enum Refusal {
    /// The stream goes on, and ends in this error.
    Malformed(Malformed),
    /// The stream ends at once.
    Output(io::Error),
}

impl From<Malformed> for Refusal {
    fn from(cause: Malformed) -> Refusal {
        Refusal::Malformed(cause)
    }
}

/// What is known once the last record is delivered.
#[derive(Debug, Default)]
pub struct Totals {
    pub events: Vec<crate::capture::Event>,
    /// Records that arrived behind a later one of their ring or, in a file, after their round.
    pub late: u64,
    pub trace_errors: Vec<String>,
}

pub struct Pipeline<'a, S> {
    pub sorter: Sorter,
    pub stages: Stages<'a, S>,
}

pub struct Stages<'a, S> {
    pub catalog: Catalog,
    pub resolver: Resolver,
    /// For each ring of a live capture, the only process that writes to it. None for a file.
    pub ring_owners: Option<Vec<Option<u32>>>,
    scalars: Scalars,
    sink: &'a mut S,
    first_malformed: Option<Error>,
}

impl<'a, S: Sink> Pipeline<'a, S> {
    pub fn new(catalog: Catalog, resolver: Resolver, limits: Limits, sink: &'a mut S) -> Self {
        let stages =
            Stages { catalog, resolver, ring_owners: None, scalars: Scalars::default(), sink, first_malformed: None };
        Pipeline { sorter: Sorter::new(limits), stages }
    }

    /// Promises that no record earlier than `time` is still to come.
    pub fn release(&mut self, time: u64) -> Result<(), Error> {
        self.sorter.release(time, |entry, bytes| self.stages.deliver(entry, bytes))
    }

    pub fn finish(mut self, totals: &mut Totals) -> Result<(), Error> {
        self.sorter.finish(|entry, bytes| self.stages.deliver(entry, bytes))?;
        totals.events = self.stages.catalog.events.into_iter().map(|described| described.event).collect();
        self.stages.first_malformed.map_or(Ok(()), Err)
    }
}

impl<S: Sink> Stages<'_, S> {
    #[inline(always)]
    fn deliver(&mut self, entry: &Entry, bytes: &[u8]) -> Result<(), Error> {
        let mut record = self.catalog.record(entry.event, bytes, entry.source);
        if record.header.kind == kind::SAMPLE {
            let owner = self.ring_owners.as_ref().and_then(|owners| owners[entry.ring as usize]);
            record.resolved = self.resolver.resolve(&record, owner);
        } else if Resolver::follows(record.header.kind)
            && let Ok(fields) = self.scalars.read(&record)
        {
            self.resolver.apply(record.header, fields);
        }
        match self.sink.record(&record, entry) {
            Ok(()) => Ok(()),
            Err(Refusal::Output(error)) => Err(Error::Output(error)),
            Err(Refusal::Malformed(cause)) => {
                let place = Place { ring: self.ring_owners.is_some().then_some(entry.ring), offset: entry.offset };
                let (kind, size) = (record.header.kind, bytes.len());
                self.first_malformed.get_or_insert(Error::Record { place, kind, size, cause });
                Ok(())
            }
        }
    }
}
