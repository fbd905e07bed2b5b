//! The pipeline takes records from a file or a capture, sorts them, merges in the samples from traces, and passes them
//! all to the stages.

use super::arrivals::{Arrivals, ROOM_FOR_TRACE};
use super::order::{Block, OrderEntry, Sorter};
use super::stages::{Pebs, Stages};
use super::trace::{self, TraceReader, TraceSetup, Traces};
use super::{Error, Sink, Totals};
use crate::abi::{attr, record_type as kind};
use crate::decode::Source;
use crate::pt::{self, Items, Synthesizer};
use crate::text::counted;
use std::fs::File;

/// Records that are waiting in the sorter may take this much memory.
pub const ORDERING_BUDGET: usize = 20 << 20;
/// This many bytes of records are held back, since the time in a trace can step back a little.
const TRACE_SLACK: usize = 1 << 20;

pub struct Pipeline<'a, S> {
    pub sorter: Sorter,
    pub arrivals: Arrivals,
    pub traces: Traces<'a>,
    pub stages: Stages<'a, S>,
}

impl<'a, S: Sink> Pipeline<'a, S> {
    /// `budget` is the memory, in bytes, that the sorter may use.
    pub fn new(budget: usize, stages: Stages<'a, S>) -> Self {
        Pipeline { sorter: Sorter::new(budget), arrivals: Arrivals::default(), traces: Traces::default(), stages }
    }

    /// Returns the arrival number of a new record, and notes anything that the record says about a trace.
    #[inline]
    pub fn admit(&mut self, record_type: u32, bytes: &[u8], entry: OrderEntry) -> u64 {
        if trace::concerns(record_type) && self.stages.pt.is_some() {
            let arrival = self.arrivals.after(if record_type == kind::AUX { ROOM_FOR_TRACE } else { 0 });
            self.stages.preview(&OrderEntry { arrival, ..entry }, bytes, &mut self.traces);
            return arrival;
        }
        self.arrivals.next()
    }

    /// Delivers records up to `time`. The caller promises that no earlier one is still to come.
    pub fn release(&mut self, time: u64, slack: usize) -> Result<(), Error> {
        let settled = self.stages.deferred.settled(time).filter(|_| !self.stages.output.sink.waits_for_all());
        settled.map_or(Ok(()), |time| self.deliver_until(time, slack))
    }

    /// Looks ahead at records that are about to enter the sorter.
    pub fn foresee(&mut self, block: &Block) {
        if !S::COUNTS {
            self.stages.deferred.note(block, &self.stages.catalog);
        }
    }

    fn deliver_until(&mut self, time: u64, slack: usize) -> Result<(), Error> {
        if S::COUNTS {
            self.sorter.release_loosely(time, slack, |entries, block| self.stages.count(entries, block))
        } else {
            self.sorter.release(time, slack, |entry, bytes| self.stages.deliver(entry, bytes))
        }
    }

    /// Delivers all that is left. `store` holds the pieces of trace that are not in memory.
    pub fn finish(mut self, store: Option<&File>, totals: &mut Totals) -> Result<(), Error> {
        totals.events = self.stages.catalog.events.iter().map(|described| described.event.clone()).collect();
        match self.stages.pt {
            Some(config) => self.finish_with_traces(config, store, totals)?,
            None => self.deliver_until(u64::MAX, 0)?,
        }
        totals.cuts = self.stages.catalog.events.iter().map(|described| described.cuts.clone()).collect();
        totals.has_unwound = self.stages.output.sink.symbolizer().is_some();
        totals.misplaced = self.sorter.misplaced;
        if self.sorter.misplaced > 0 {
            let records = counted(self.sorter.misplaced, "record");
            totals.warnings.push(format!("{records} came too late to be put in time order"));
        }
        self.stages.finish()
    }

    /// Decodes whichever trace lags most, so that few records wait at any time.
    fn finish_with_traces(
        &mut self,
        config: pt::Config,
        store: Option<&File>,
        totals: &mut Totals,
    ) -> Result<(), Error> {
        let setup = TraceSetup::new(config, &totals.events, store);
        let first_event = totals.events.iter().enumerate().find(|(_, event)| event.attr.has(attr::AUX_OUTPUT));
        let synthesizer = Synthesizer::new(config.conversion, &totals.origin.cpuid);
        let mut pebs = Pebs { traces: Vec::new(), synthesizer, items: Items::default() };
        let mut readers = Vec::new();
        for (number, trace) in (0..).zip(std::mem::take(&mut self.traces).into_vec()) {
            let counter =
                |(index, event)| (index as u32, self.stages.output.provenance.id_on(trace.buffer, index, event));
            pebs.traces.push((trace.buffer, first_event.map(counter)));
            let arrival = self.arrivals.after(ROOM_FOR_TRACE).wrapping_sub(ROOM_FOR_TRACE);
            readers.push(TraceReader::new(number, trace, setup, arrival));
        }

        let (mut scratch, waits_for_all) = (Vec::new(), self.stages.output.sink.waits_for_all());
        loop {
            let lagging =
                readers.iter_mut().filter_map(|reader| Some((reader.progress()?, reader))).min_by_key(|r| r.0);
            let deliver = |entry: &OrderEntry, bytes: &[u8]| match entry.source {
                Source::Trace => self.stages.deliver_pebs(&mut pebs, entry, bytes),
                _ => self.stages.deliver(entry, bytes),
            };
            let Some((time, reader)) = lagging else { return self.sorter.finish(deliver) };
            if let Some(settled) = time.checked_sub(1).filter(|_| !waits_for_all) {
                self.sorter.release(settled, TRACE_SLACK, deliver)?;
            }
            let mut block = self.sorter.spare_block();
            block.bytes.clear();
            reader.step(&mut scratch, &mut block, self.stages.output.sink, totals)?;
            self.sorter.push(block)?;
        }
    }
}
