//! The stages behind a source: order, decode traces, resolve, deliver.

use super::arrivals::{Arrivals, ROOM_FOR_TRACE};
use super::error::{Error, Place};
use super::trace::{self, Attribution, Reader, Traces};
use crate::abi::bits::sample;
use crate::abi::{attr, record_type as kind};
use crate::capture::{Capture, Event, Origin};
use crate::decode::{Catalog, Described, Header, Layout, Malformed, Record, Scalars, Source};
use crate::order::{Entry, Sorter};
use crate::perfdata::Buffer;
use crate::pt::{self, Items, Owner, Packet, Synthesizer};
use crate::resolve::Resolver;
use crate::terminal::counted;
use rustc_hash::FxHashMap;
use std::fs::File;
use std::io;

/// Bytes of records held back, since the time in a trace can step back a little.
const TRACE_SLACK: usize = 1 << 20;

/// Receives each record, in time order. Decoding is lazy, so it is the sink that finds a malformed one.
pub trait Sink {
    const WANTS_PACKETS: bool = false;

    fn record(&mut self, record: &Record, entry: &Entry) -> Result<(), Refusal>;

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

/// Where records come from.
pub enum Rings<'a> {
    Live {
        capture: &'a Capture,
        /// For each ring, the only process that writes to it.
        owners: Vec<Option<u32>>,
    },
    /// A file mixes its rings, but may say which one each id belongs to.
    Mixed { buffers: FxHashMap<u64, Buffer>, per_cpu: bool },
}

pub struct Pipeline<'a, S> {
    pub sorter: Sorter,
    pub arrivals: Arrivals,
    pub traces: Traces<'a>,
    pub stages: Stages<'a, S>,
}

pub struct Stages<'a, S> {
    pub catalog: Catalog,
    pub rings: Rings<'a>,
    /// Present if there are traces to decode.
    pub pt: Option<pt::Config>,
    attribution: Attribution,
    scalars: Scalars,
    output: Output<'a, S>,
}

struct Output<'a, S> {
    resolver: Resolver,
    sink: &'a mut S,
    first_malformed: Option<Error>,
    latest: u64,
    misplaced: usize,
}

/// Turns the PEBS records of traces into samples.
struct Pebs {
    /// By the number in an entry's `event`: the buffer, and the counter to assume where the sideband names none.
    buffers: Vec<(Buffer, Option<(u32, Option<u64>)>)>,
    synthesizer: Synthesizer,
    items: Items,
}

impl<'a, S: Sink> Pipeline<'a, S> {
    pub fn new(rings: Rings<'a>, resolver: Resolver, budget: usize, sink: &'a mut S) -> Self {
        let output = Output { resolver, sink, first_malformed: None, latest: 0, misplaced: 0 };
        let (catalog, attribution, scalars, arrivals, traces) = Default::default();
        let stages = Stages { catalog, rings, pt: None, attribution, scalars, output };
        Pipeline { sorter: Sorter::new(budget), arrivals, traces, stages }
    }

    /// Notes what a record that has arrived says about a trace, and returns its number.
    #[inline(always)]
    pub fn admit(&mut self, record_type: u32, bytes: &[u8], entry: Entry) -> u64 {
        if trace::concerns(record_type) && self.stages.pt.is_some() {
            let arrival = self.arrivals.after(if record_type == kind::AUX { ROOM_FOR_TRACE } else { 0 });
            self.note_for_trace(bytes, &Entry { arrival, ..entry });
            return arrival;
        }
        self.arrivals.next()
    }

    #[cold]
    fn note_for_trace(&mut self, bytes: &[u8], entry: &Entry) {
        let Stages { catalog, rings, attribution, scalars, .. } = &mut self.stages;
        let record = catalog.record(entry.event, bytes, entry.source);
        let Ok(fields) = scalars.read(&record) else { return };
        let Some((buffer, id)) = rings.origin_of(entry, fields) else { return };
        if record.header.kind == kind::AUX {
            self.traces.announce(buffer, fields, *entry);
        }
        attribution.preview(buffer, &record, fields, id);
    }

    /// Promises that no record earlier than `time` is still to come.
    pub fn release(&mut self, time: u64, slack: usize) -> Result<(), Error> {
        self.sorter.release(time, slack, |entry, bytes| self.stages.deliver(entry, bytes))
    }

    /// `store` holds the pieces of trace that are not in memory.
    pub fn finish(mut self, store: Option<&File>, totals: &mut Totals) -> Result<(), Error> {
        totals.events = self.stages.catalog.events.iter().map(|described| described.event.clone()).collect();
        match self.stages.pt {
            Some(config) => self.finish_with_traces(config, store, totals)?,
            None => self.sorter.finish(|entry, bytes| self.stages.deliver(entry, bytes))?,
        }
        let output = self.stages.output;
        if output.misplaced > 0 {
            totals
                .warnings
                .push(format!("{} came too late to be put in time order", counted(output.misplaced, "record")));
        }
        output.first_malformed.map_or(Ok(()), Err)
    }

    /// Decodes whichever trace lags most, so that few records wait at any time.
    fn finish_with_traces(
        &mut self,
        config: pt::Config,
        store: Option<&File>,
        totals: &mut Totals,
    ) -> Result<(), Error> {
        let events = &totals.events;
        let mtc_shift = events.iter().find(|event| config.traces(event)).map_or(0, |event| config.mtc_shift(event));
        let feeds_trace = |event: &Event| event.attr.has(attr::AUX_OUTPUT);
        let has_time =
            events.iter().any(|event| feeds_trace(event) && event.attr.get(attr::SAMPLE_TYPE) & sample::TIME != 0);
        let conversion = config.conversion.filter(|_| has_time);
        let first_event = events.iter().position(feeds_trace);

        let synthesizer = Synthesizer::new(config.conversion, &totals.origin.cpuid);
        let mut pebs = Pebs { buffers: Vec::new(), synthesizer, items: Items::default() };
        let mut readers = Vec::new();
        for (number, (buffer, trace)) in std::mem::take(&mut self.traces).into_vec().into_iter().enumerate() {
            let assumed =
                first_event.map(|event| (event as u32, self.stages.rings.id_on(buffer, event, &events[event])));
            pebs.buffers.push((buffer, assumed));
            let arrival = self.arrivals.after(ROOM_FOR_TRACE).wrapping_sub(ROOM_FOR_TRACE);
            readers.push(Reader::new((number as u32, buffer, trace), (config, mtc_shift), conversion, arrival));
        }

        let mut scratch = Vec::new();
        loop {
            let lagging =
                readers.iter_mut().filter_map(|reader| Some((reader.progress()?, reader))).min_by_key(|r| r.0);
            let deliver = |entry: &Entry, bytes: &[u8]| match entry.source {
                Source::Trace => self.stages.deliver_pebs(&mut pebs, entry, bytes),
                _ => self.stages.deliver(entry, bytes),
            };
            let Some((time, reader)) = lagging else { return self.sorter.finish(deliver) };
            if let Some(settled) = time.checked_sub(1) {
                self.sorter.release(settled, TRACE_SLACK, deliver)?;
            }
            let mut block = self.sorter.spare_block();
            block.bytes.clear();
            reader.step((store, &mut scratch), &mut block, self.stages.output.sink, totals)?;
            self.sorter.push(block)?;
        }
    }
}

impl Rings<'_> {
    /// The buffer that a sideband record came through, and its event's id there.
    fn origin_of(&self, entry: &Entry, fields: &Scalars) -> Option<(Buffer, Option<u64>)> {
        let id = fields.find("identifier").or(fields.find("id"));
        match self {
            Rings::Live { capture, .. } => {
                let (event, ring) = (entry.event as usize, entry.ring as usize);
                Some((Buffer::of(&capture.rings[ring]), id.or_else(|| capture.id_in_ring(event, ring))))
            }
            Rings::Mixed { buffers, per_cpu } => {
                let number = |name| fields.find(name).map(|number| number as u32);
                let stated = if *per_cpu { number("cpu").map(Buffer::Cpu) } else { number("tid").map(Buffer::Thread) };
                Some((id.and_then(|id| buffers.get(&id).copied()).or(stated)?, id))
            }
        }
    }

    fn id_on(&self, buffer: Buffer, index: usize, event: &Event) -> Option<u64> {
        let own = match self {
            Rings::Live { capture, .. } => {
                let is_its = |ring: &crate::capture::Ring| Buffer::of(ring) == buffer && ring.events.contains(&index);
                capture.rings.iter().position(is_its).and_then(|ring| capture.id_in_ring(index, ring))
            }
            Rings::Mixed { buffers, .. } => event.ids.iter().copied().find(|id| buffers.get(id) == Some(&buffer)),
        };
        own.or(event.ids.first().copied())
    }
}

impl<S: Sink> Stages<'_, S> {
    #[inline(always)]
    fn deliver(&mut self, entry: &Entry, bytes: &[u8]) -> Result<(), Error> {
        let (event, layout) = (self.catalog.events.get(entry.event as usize), self.catalog.layout(entry.event));
        if layout.endian.u32_at(bytes, 0) == Some(kind::SAMPLE) {
            self.output.sample(bytes, layout, event, entry, &self.rings)
        } else {
            self.deliver_sideband(entry, bytes)
        }
    }

    #[inline(never)]
    fn deliver_sideband(&mut self, entry: &Entry, bytes: &[u8]) -> Result<(), Error> {
        let record = self.catalog.record(entry.event, bytes, entry.source);
        let for_trace = trace::concerns(record.header.kind) && self.pt.is_some();
        if (for_trace || Resolver::follows(record.header.kind))
            && let Ok(fields) = self.scalars.read(&record)
        {
            if !for_trace {
                self.output.resolver.apply(record.header, fields);
            } else if let Some((buffer, id)) = self.rings.origin_of(entry, fields) {
                self.attribution.apply(buffer, &record, fields, id);
            }
        }
        let outcome = self.output.sink.record(&record, entry);
        self.output.account(outcome, record.header.kind, bytes.len(), entry, &self.rings)
    }

    /// One sample for each event that the record names.
    fn deliver_pebs(&mut self, pebs: &mut Pebs, entry: &Entry, packed: &[u8]) -> Result<(), Error> {
        let (buffer, assumed) = pebs.buffers[entry.event as usize];
        pebs.items.unpack(packed);
        let (task, mut counters) = self.attribution.of(buffer, &pebs.items);
        let (task, cpu) = match buffer {
            Buffer::Cpu(cpu) => (task, Some(cpu)),
            Buffer::Thread(tid) => {
                let pid = self.output.resolver.pid(tid).or(task.map(|(pid, _)| pid));
                (Some((pid.unwrap_or(tid), tid)), None)
            }
        };
        let mut next = counters.next().or(assumed);
        while let Some((index, id)) = next {
            let event = &self.catalog.events[index as usize];
            let (bytes, layout) = pebs.synthesizer.sample(&pebs.items, &Owner { event, id, task, cpu });
            self.output.sample(bytes, layout, Some(event), entry, &self.rings)?;
            next = counters.next();
        }
        Ok(())
    }
}

impl<S: Sink> Output<'_, S> {
    #[inline(always)]
    fn sample(
        &mut self,
        bytes: &[u8],
        layout: &Layout,
        event: Option<&Described>,
        entry: &Entry,
        rings: &Rings,
    ) -> Result<(), Error> {
        let owner = if let Rings::Live { owners, .. } = rings { owners[entry.ring as usize] } else { None };
        let header = Header { kind: kind::SAMPLE, ..Header::read(bytes, layout.endian).unwrap_or_default() };
        let resolved = self.resolver.resolve(header.misc, bytes, layout, owner);
        let outcome = self.sink.record(&Record { header, bytes, event, layout, source: entry.source, resolved }, entry);
        self.account(outcome, kind::SAMPLE, bytes.len(), entry, rings)
    }

    #[inline(always)]
    fn account(
        &mut self,
        outcome: Result<(), Refusal>,
        kind: u32,
        size: usize,
        entry: &Entry,
        rings: &Rings,
    ) -> Result<(), Error> {
        if entry.time >= self.latest {
            self.latest = entry.time;
        } else if entry.source != Source::Tool {
            self.misplaced += 1;
        }
        match outcome {
            Ok(()) => Ok(()),
            Err(Refusal::Output(error)) => Err(Error::Output(error)),
            Err(Refusal::Malformed(cause)) => {
                let ring = matches!(rings, Rings::Live { .. }).then_some(entry.ring);
                let place = Place { ring, offset: entry.offset };
                self.first_malformed.get_or_insert(Error::Record { place, kind, size, cause });
                Ok(())
            }
        }
    }
}
