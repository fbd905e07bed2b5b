//! Reads a capture that perfspec recorded. Its records get their arrival numbers ring after ring.

use super::error::{Error, InputPosition};
use super::order::OrderEntry;
use super::pipeline::{ORDERING_BUDGET, Pipeline};
use super::provenance::Provenance;
use super::stages::Stages;
use super::tasks::Resolver;
use super::trace::{Piece, PieceStorage};
use super::{Sink, Totals, file};
use crate::capture::{Capture, Event, ForeignData, Gap, Ring};
use crate::decode::{Catalog, Endian, Framer, Router, each_frame};
use crate::perfdata::{Buffer, Input};
use crate::pt;

pub fn read(capture: &Capture, sink: &mut impl Sink, totals: &mut Totals) -> Result<(), Error> {
    totals.origin = capture.origin.clone();
    let symbolizer = sink.symbolizer();
    if let Some((symbolizer, kept)) = symbolizer.as_ref().zip(capture.symbols.as_ref()) {
        symbolizer.adopt(kept);
    }
    if let Some(data) = &capture.foreign {
        return with_unpacked(data, |input| file::read_records(input, ORDERING_BUDGET, sink, &|_| {}, totals));
    }
    let resolver = Resolver::new(&capture.tasks, &capture.mappings, symbolizer);
    let mut pipeline = Pipeline::new(ORDERING_BUDGET, Stages::new(Provenance::live(capture), resolver, sink));
    pipeline.stages.catalog = Catalog::new(&capture.events, &capture.origin, Endian::Little);
    pipeline.stages.pt = pt::Config::of(capture);
    let (mut feeders, mut scratch) = (Vec::new(), Vec::new());
    for (index, ring) in (0..).zip(&capture.rings) {
        feeders.push(Feeder::new(index, ring, &mut pipeline)?);
    }
    while let Some(lagging) = feeders.iter_mut().filter(|own| !own.framer.is_done()).min_by_key(|own| own.earliest()) {
        if let Some(settled) = lagging.earliest().checked_sub(1) {
            pipeline.release(settled, 0)?;
        }
        lagging.feed(&mut scratch, &mut pipeline, totals)?;
    }
    for (index, ring) in capture.rings.iter().enumerate() {
        for chunk in &ring.aux {
            let (offset, len, snapshot) = (chunk.offset, chunk.bytes.len() as u64, chunk.snapshot);
            let piece = Piece { offset, len, snapshot, storage: PieceStorage::SpooledBytes(&chunk.bytes) };
            pipeline.traces.add_piece(Buffer::of(ring), piece, (index as u32, ring.bytes.len() as u64), None);
        }
    }
    let is_undecoded = pipeline.stages.pt.is_none() && capture.rings.iter().any(|ring| !ring.aux.is_empty());
    if is_undecoded {
        totals.add_gap(Gap::Trace { is_intel_pt: false });
    }
    let delivery = pipeline.finish(None, totals);
    let damage = feeders.into_iter().find_map(|feeder| Some((feeder.index, feeder.framer.damage?)));
    match damage {
        Some((ring, (offset, problem))) => {
            Err(Error::Framing { place: InputPosition { ring: Some(ring), offset }, problem })
        }
        None => delivery,
    }
}

/// Returns the events that are known before the first record.
pub fn first_events(capture: &Capture) -> Result<Vec<Event>, Error> {
    capture.foreign.as_ref().map_or_else(|| Ok(capture.events.clone()), |data| with_unpacked(data, file::first_events))
}

fn with_unpacked<T>(data: &ForeignData, read: impl FnOnce(Input) -> Result<T, Error>) -> Result<T, Error> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("perf.data");
    data.unpack(&path)?;
    read(Input::open(&path)?)
}

/// A feeder passes one ring to the sorter, a block at a time. The ring that is furthest behind goes next, so that few
/// records have to wait.
struct Feeder<'a> {
    index: u32,
    framer: Framer<'a>,
    router: Router,
    offset: u64,
    /// The time of the last record that had one. `latest` is the highest time so far.
    time: u64,
    latest: u64,
    /// There is no survey if the capture has traces. All records wait for the traces, so the rings are then fed one
    /// after another.
    survey: Option<Survey>,
}

/// The results of a first pass over the whole ring.
struct Survey {
    next_arrival: u64,
    /// The most by which any record's time is below that of a record before it.
    lateness: u64,
}

impl<'a> Feeder<'a> {
    fn new<S: Sink>(index: u32, ring: &'a Ring, pipeline: &mut Pipeline<S>) -> Result<Feeder<'a>, Error> {
        let catalog = &pipeline.stages.catalog;
        let router = Router::new(catalog, ring.events.iter().copied());
        let mut survey = None;
        if pipeline.stages.pt.is_none() {
            let (mut count, mut latest, mut lateness) = (0, 0, 0);
            each_frame(&ring.bytes, |header, record| -> Result<(), Error> {
                count += 1;
                if let Some(time) = catalog.layout(router.route(catalog, header.kind, record)).time(header.kind, record)
                {
                    latest = time.max(latest);
                    lateness = lateness.max(latest - time);
                }
                Ok(())
            })?;
            survey = Some(Survey { next_arrival: pipeline.arrivals.take(count), lateness });
        }
        Ok(Feeder { index, framer: Framer::new(&ring.bytes), router, offset: 0, time: 0, latest: 0, survey })
    }

    /// Returns a lower bound on the times of the records that are still to come.
    fn earliest(&self) -> u64 {
        self.survey.as_ref().map_or(0, |survey| self.latest.saturating_sub(survey.lateness))
    }

    fn feed<S: Sink>(
        &mut self,
        scratch: &mut Vec<u8>,
        pipeline: &mut Pipeline<S>,
        totals: &mut Totals,
    ) -> Result<(), Error> {
        let mut block = pipeline.sorter.spare_block();
        block.bytes.clear();
        self.framer.step(scratch, |header, record| -> Result<(), Error> {
            let catalog = &pipeline.stages.catalog;
            let event = self.router.route(catalog, header.kind, record);
            if let Some(time) = catalog.layout(event).time(header.kind, record) {
                totals.late += u64::from(time < self.latest);
                (self.time, self.latest) = (time, self.latest.max(time));
            }
            let (time, offset, ring) = (self.time, self.offset, self.index);
            let mut entry = OrderEntry { time, offset, ring, event, ..OrderEntry::for_type(header.kind) };
            match &mut self.survey {
                Some(Survey { next_arrival, .. }) => {
                    (entry.arrival, *next_arrival) = (*next_arrival, *next_arrival + 1)
                }
                None => entry.arrival = pipeline.admit(header.kind, record, entry),
            }
            block.append(entry, record);
            self.offset += record.len() as u64;
            Ok(())
        })?;
        pipeline.foresee(&block);
        Ok(pipeline.sorter.push(block)?)
    }
}
