//! The stages take records in time order, resolve each one, and pass it to the sink.

use super::deferred::Deferred;
use super::error::{Error, InputPosition};
use super::order::{Block, OrderEntry};
use super::provenance::Provenance;
use super::tasks::Resolver;
use super::trace::{self, Attribution, Counter, Traces};
use super::{Refusal, Sink};
use crate::abi::record_type as kind;
use crate::decode::{Catalog, DeferredFrames, Described, Header, Layout, Record, Resolved, Scalars, off_cpu};
use crate::perfdata::Buffer;
use crate::pt::{self, Items, Owner, Synthesizer};

pub struct Stages<'a, S> {
    pub catalog: Catalog,
    /// The configuration is present if there are traces to decode.
    pub pt: Option<pt::Config>,
    pub deferred: Deferred,
    attribution: Attribution,
    scalars: Scalars,
    /// The number of samples of each event in a series of like samples, and the first sample of each of those events.
    counts: Vec<u64>,
    counted: Vec<OrderEntry>,
    pub output: Delivery<'a, S>,
}

pub struct Delivery<'a, S> {
    pub sink: &'a mut S,
    pub provenance: Provenance<'a>,
    resolver: Resolver,
    first_malformed: Option<Error>,
}

/// The state for turning the PEBS records of traces into samples.
pub struct Pebs {
    /// Each trace's buffer, and the counter to assume where the sideband names none. An entry's `event` is the index.
    pub traces: Vec<(Buffer, Option<Counter>)>,
    pub synthesizer: Synthesizer,
    pub items: Items,
}

impl<'a, S: Sink> Stages<'a, S> {
    pub fn new(provenance: Provenance<'a>, resolver: Resolver, sink: &'a mut S) -> Self {
        let output = Delivery { sink, provenance, resolver, first_malformed: None };
        let (catalog, deferred, attribution, scalars, counts, counted) = Default::default();
        Stages { catalog, pt: None, deferred, attribution, scalars, counts, counted, output }
    }

    /// Notes what a record says about a trace when the record arrives, before it is sorted.
    #[cold]
    pub fn preview(&mut self, entry: &OrderEntry, bytes: &[u8], traces: &mut Traces) {
        let record = self.catalog.record(entry.event, bytes, entry.source);
        let Ok(fields) = self.scalars.read(&record) else { return };
        let Some((buffer, id)) = self.output.provenance.buffer_and_id(entry, fields) else { return };
        if record.header.kind == kind::AUX {
            traces.announce(buffer, fields, *entry);
        }
        self.attribution.preview(buffer, &record, fields, id);
    }

    /// Returns the error of the first malformed record, if there was one.
    pub fn finish(self) -> Result<(), Error> {
        self.output.first_malformed.map_or(Ok(()), Err)
    }

    #[inline]
    pub fn deliver(&mut self, entry: &OrderEntry, bytes: &[u8]) -> Result<(), Error> {
        let (event, layout) = (self.catalog.events.get(entry.event as usize), self.catalog.layout(entry.event));
        if layout.endian.u32_at(bytes, 0) != Some(kind::SAMPLE) {
            self.deliver_sideband(entry, bytes)
        } else if layout.is_off_cpu {
            self.deliver_off_cpu(entry, bytes)
        } else {
            let deferred = layout.defers_callchain.then_some(&self.deferred as &dyn DeferredFrames);
            self.output.sample(bytes, layout, event, entry, deferred)
        }
    }

    #[cold]
    #[inline(never)]
    fn deliver_off_cpu(&mut self, entry: &OrderEntry, bytes: &[u8]) -> Result<(), Error> {
        match off_cpu::unpack(bytes, self.catalog.layout(entry.event)) {
            Ok((sample, layout)) => {
                self.output.sample(&sample, &layout, self.catalog.events.get(entry.event as usize), entry, None)
            }
            Err(cause) => self.output.account(Err(cause.into()), kind::SAMPLE, bytes.len(), entry),
        }
    }

    /// Delivers a series to a sink that only counts. Consecutive samples are usually from one task and file, so only
    /// the first is resolved, and the following ones are just compared with it.
    pub fn count(&mut self, mut entries: &[OrderEntry], block: &Block) -> Result<(), Error> {
        while let Some(first) = entries.first() {
            let record = self.catalog.record(first.event, block.record(first), first.source);
            let Record { header, bytes, layout, .. } = record;
            if !first.is_inert || record.event.is_none() || layout.is_off_cpu || !layout.is_plainly_whole(bytes) {
                self.deliver(first, block.record(first))?;
                entries = &entries[1..];
                continue;
            }
            let owner = self.output.provenance.owner(first);
            let (resolved, code) = self.output.resolver.resolve_with_code(header.misc, bytes, layout, owner);
            let (task, has_ip, mut alike) = (layout.pid_and_tid(bytes), layout.ip(bytes).is_some(), 0);
            self.counts.resize(self.catalog.events.len(), 0);
            for entry in entries {
                let Some(Described { layout, .. }) = self.catalog.events.get(entry.event as usize) else { break };
                let other = block.record(entry);
                // These bytes of the header have the type and `misc`.
                let is_alike = entry.is_inert
                    && entry.ring == first.ring
                    && other.first_chunk::<6>() == bytes.first_chunk()
                    && !layout.is_off_cpu
                    && layout.is_plainly_whole(other)
                    && layout.pid_and_tid(other) == task
                    && layout.ip(other).map_or(!has_ip, |ip| has_ip && code.holds(ip));
                if !is_alike {
                    break;
                }
                let count = &mut self.counts[entry.event as usize];
                if *count == 0 {
                    self.counted.push(*entry);
                }
                (*count, alike) = (*count + 1, alike + 1);
            }
            for entry in self.counted.drain(..) {
                let record =
                    Record { resolved, ..self.catalog.record(entry.event, block.record(&entry), entry.source) };
                self.output.sink.samples(&record, std::mem::take(&mut self.counts[entry.event as usize]));
            }
            entries = &entries[alike..];
        }
        Ok(())
    }

    #[inline(never)]
    fn deliver_sideband(&mut self, entry: &OrderEntry, bytes: &[u8]) -> Result<(), Error> {
        let record = self.catalog.record(entry.event, bytes, entry.source);
        let for_trace = trace::concerns(record.header.kind) && self.pt.is_some();
        if (for_trace || Resolver::follows(record.header.kind))
            && let Ok(fields) = self.scalars.read(&record)
        {
            if !for_trace {
                self.output.resolver.apply(record.header, fields);
            } else if let Some((buffer, id)) = self.output.provenance.buffer_and_id(entry, fields) {
                self.attribution.apply(buffer, &record, fields, id);
            }
        }
        if record.header.kind == kind::CALLCHAIN_DEFERRED {
            self.deferred.pass(&record, &self.catalog);
        }
        let outcome = self.output.sink.record(&record, entry);
        self.output.account(outcome, record.header.kind, bytes.len(), entry)
    }

    /// Delivers one sample for each event that a PEBS record names.
    pub fn deliver_pebs(&mut self, pebs: &mut Pebs, entry: &OrderEntry, packed: &[u8]) -> Result<(), Error> {
        pebs.items.unpack(packed);
        let (buffer, assumed) = pebs.traces[entry.event as usize];
        let (task, mut counters) = self.attribution.of(buffer, &pebs.items);
        let (task, cpu) = match buffer {
            Buffer::Cpu(cpu) => (task, Some(cpu)),
            Buffer::Thread(tid) => {
                let pid = self.output.resolver.pid(tid).or(task.map(|(pid, _)| pid));
                (Some((pid.unwrap_or(tid), tid)), None)
            }
        };
        for (index, id) in counters.next().or(assumed).into_iter().chain(counters) {
            let event = &self.catalog.events[index as usize];
            let (bytes, layout) = pebs.synthesizer.sample(&pebs.items, &Owner { event, id, task, cpu });
            self.output.sample(bytes, &layout, Some(event), entry, None)?;
        }
        Ok(())
    }
}

impl<S: Sink> Delivery<'_, S> {
    #[inline]
    fn sample(
        &mut self,
        bytes: &[u8],
        layout: &Layout,
        event: Option<&Described>,
        entry: &OrderEntry,
        deferred: Option<&dyn DeferredFrames>,
    ) -> Result<(), Error> {
        let owner = self.provenance.owner(entry);
        let header = Header { kind: kind::SAMPLE, ..Header::read(bytes, layout.endian).unwrap_or_default() };
        let resolved = Resolved { deferred, ..self.resolver.resolve(header.misc, bytes, layout, owner) };
        let outcome = self.sink.record(&Record { header, bytes, event, layout, source: entry.source, resolved }, entry);
        self.account(outcome, kind::SAMPLE, bytes.len(), entry)
    }

    #[inline]
    fn account(
        &mut self,
        outcome: Result<(), Refusal>,
        kind: u32,
        size: usize,
        entry: &OrderEntry,
    ) -> Result<(), Error> {
        match outcome {
            Ok(()) => Ok(()),
            Err(Refusal::Output(error)) => Err(Error::Output(error)),
            Err(Refusal::Stop) => Err(Error::Stopped),
            Err(Refusal::Malformed(cause)) => {
                let place = InputPosition { ring: self.provenance.ring(entry), offset: entry.offset };
                self.first_malformed.get_or_insert(Error::Record { place, kind, size, cause });
                Ok(())
            }
        }
    }
}
