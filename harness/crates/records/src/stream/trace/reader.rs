//! A reader decodes one trace step by step, into blocks for the sorter.

use super::{Announcement, Trace};
use crate::abi::attr;
use crate::abi::bits::{aux_flag, sample};
use crate::capture::SpooledBytes;
use crate::capture::{Event, TimeConversion};
use crate::decode::Source;
use crate::perfdata::Buffer;
use crate::pt::{self, Decoder, Items, Packet, TraceProblem, TraceReceiver, slot};
use crate::stream::arrivals::ROOM_FOR_TRACE;
use crate::stream::order::{Block, OrderEntry};
use crate::stream::{Error, Sink, Totals};
use std::collections::VecDeque;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

/// One step decodes this many bytes of trace.
const STEP: u64 = 64 << 10;

/// A piece has the bytes that were copied from an AUX area in one go.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    /// The piece starts at this offset of the trace.
    pub offset: u64,
    pub len: u64,
    pub snapshot: bool,
    pub storage: PieceStorage<'a>,
}

#[derive(Clone, Copy)]
pub enum PieceStorage<'a> {
    SpooledBytes(&'a SpooledBytes),
    /// The bytes are at this offset of the file that holds the traces.
    File(u64),
}

/// The traces of a recording share this setup.
#[derive(Clone, Copy)]
pub struct TraceSetup<'a> {
    config: pt::Config,
    mtc_shift: u32,
    /// The conversion is absent if samples have no time. They are then placed by the AUX records that cover them.
    conversion: Option<TimeConversion>,
    store: Option<&'a File>,
}

impl<'a> TraceSetup<'a> {
    pub fn new(config: pt::Config, events: &[Event], store: Option<&'a File>) -> TraceSetup<'a> {
        let mtc_shift = events.iter().find(|event| config.traces(event)).map_or(0, |event| config.mtc_shift(event));
        let mut precise = events.iter().filter(|event| event.attr.has(attr::AUX_OUTPUT));
        let has_time = precise.any(|event| event.attr.get(attr::SAMPLE_TYPE) & sample::TIME != 0);
        TraceSetup { config, mtc_shift, conversion: config.conversion.filter(|_| has_time), store }
    }
}

pub struct TraceReader<'a> {
    store: Option<&'a File>,
    decoder: Decoder,
    pieces: VecDeque<Piece<'a>>,
    /// The number of bytes of the first piece that have been decoded.
    done: u64,
    /// The decoder has reached this offset of the trace.
    position: Option<u64>,
    /// The offsets at which the trace was truncated, highest first.
    cuts: Vec<u64>,
    placer: Placer,
}

/// The placer gives each PEBS record its place in the ordered stream.
struct Placer {
    buffer: Buffer,
    /// The trace's number, which is stored in an entry's `event` because the record's events are not yet known.
    number: u32,
    conversion: Option<TimeConversion>,
    /// The announcements, sorted by `end`, highest first.
    announcements: Vec<Announcement>,
    /// The template for the entries of records that no AUX record covers.
    uncovered: OrderEntry,
    /// Earlier snapshots reached this TSC value. Snapshots overlap, so only a later record is new.
    seen_until: Option<u64>,
    latest_tsc: Option<u64>,
    latest_time: u64,
}

struct StepReceiver<'a, S> {
    placer: &'a mut Placer,
    block: &'a mut Block,
    sink: &'a mut S,
    totals: &'a mut Totals,
    output: io::Result<()>,
}

impl<'a> TraceReader<'a> {
    /// Records that no AUX record covers are numbered from `arrival` on.
    pub fn new(number: u32, mut trace: Trace<'a>, setup: TraceSetup<'a>, arrival: u64) -> TraceReader<'a> {
        let TraceSetup { config, mtc_shift, conversion, store } = setup;
        let last = trace.announcements.last().map(|announcement| announcement.entry);
        let (ring, offset) = last.map_or(trace.home, |entry| (entry.ring, entry.offset));
        let time = last.map_or(u64::MAX, |entry| entry.time);
        let near = config.conversion.zip(last).filter(|_| time != 0).map(|(clock, entry)| clock.tsc(entry.time));

        trace.announcements.retain(Announcement::is_exact);
        trace.announcements.sort_by_key(|announcement| announcement.end);
        trace.announcements.reverse();
        let truncated = trace.announcements.iter().filter(|announcement| announcement.flags & aux_flag::TRUNCATED != 0);
        let mut cuts: Vec<u64> = truncated.map(|announcement| announcement.end).collect();
        cuts.dedup();

        let placer = Placer {
            buffer: trace.buffer,
            number,
            conversion,
            announcements: trace.announcements,
            uncovered: OrderEntry { time, arrival, ring, offset, ..OrderEntry::default() },
            seen_until: None,
            latest_tsc: None,
            latest_time: 0,
        };
        let decoder = Decoder::new(config, mtc_shift, trace.reference.or(near).unwrap_or(0));
        TraceReader { store, decoder, pieces: trace.pieces.into(), done: 0, position: None, cuts, placer }
    }

    /// Returns the time of the last record found, unless the trace is used up.
    pub fn progress(&self) -> Option<u64> {
        (!self.pieces.is_empty()).then_some(self.placer.latest_time)
    }

    pub fn step<S: Sink>(
        &mut self,
        scratch: &mut Vec<u8>,
        block: &mut Block,
        sink: &mut S,
        totals: &mut Totals,
    ) -> Result<(), Error> {
        let Some(&piece) = self.pieces.front() else { return Ok(()) };
        let (offset, len) = (piece.offset.wrapping_add(self.done), self.unpadded_len(&piece));
        let mut step = StepReceiver { placer: &mut self.placer, block, sink, totals, output: Ok(()) };
        if self.done == 0 && piece.snapshot {
            self.decoder.reset();
            step.placer.seen_until = step.placer.latest_tsc;
        }
        let mut explained = piece.snapshot;
        while let Some(cut) = self.cuts.pop_if(|cut| *cut <= offset) {
            self.decoder.reset();
            step.problem(cut, TraceProblem::Truncated);
            explained = true;
        }
        if let Some(position) = self.position.filter(|&position| position != offset && !explained) {
            self.decoder.reset();
            step.problem(position, TraceProblem::Gap);
        }

        let size = (len - self.done).min(STEP).min(self.cuts.last().map_or(u64::MAX, |cut| cut - offset));
        let bytes = match piece.storage {
            PieceStorage::SpooledBytes(bytes) => bytes.part(self.done as usize, size as usize, scratch)?,
            PieceStorage::File(start) => {
                scratch.resize(size as usize, 0);
                self.store.expect("a stored piece has a file").read_exact_at(scratch, start + self.done)?;
                scratch
            }
        };
        self.decoder.feed(offset, bytes, &mut step);
        let position = *self.position.insert(offset.wrapping_add(size));
        self.done += size;
        if self.done == len {
            self.pieces.pop_front();
            self.done = 0;
        }
        if self.pieces.is_empty() {
            match (self.decoder.reset(), self.cuts.last()) {
                (_, Some(&cut)) => step.problem(cut, TraceProblem::Truncated),
                (true, None) if !piece.snapshot => step.problem(position, TraceProblem::BrokenRecord),
                _ => {}
            }
        }
        step.output.map_err(Error::Output)
    }

    /// Returns a piece's length without the zeros that perf.data pads it with, since they may fall within a packet. The
    /// next piece's offset shows where the padding starts.
    fn unpadded_len(&self, piece: &Piece) -> u64 {
        let to_next = self.pieces.get(1).filter(|_| !piece.snapshot).map(|next| next.offset.wrapping_sub(piece.offset));
        to_next.filter(|&len| len < piece.len && piece.len - len < 8).unwrap_or(piece.len)
    }
}

impl<S: Sink> TraceReceiver for StepReceiver<'_, S> {
    fn record(&mut self, offset: u64, items: &mut Items) {
        let placer = &mut *self.placer;
        let tsc = items.tsc();
        if tsc.is_some() && tsc <= placer.seen_until {
            return;
        }
        placer.latest_tsc = placer.latest_tsc.max(tsc);

        while placer.announcements.pop_if(|announcement| announcement.end <= offset).is_some() {}
        let mut entry = match placer.announcements.last() {
            Some(&Announcement { end, task, entry, .. }) => {
                if let Some((pid, tid)) = task {
                    items.set(slot::TASK, u64::from(pid) | u64::from(tid) << 32);
                }
                OrderEntry { arrival: entry.arrival.wrapping_sub((end - offset).min(ROOM_FOR_TRACE)), ..entry }
            }
            None => {
                placer.uncovered.arrival = placer.uncovered.arrival.wrapping_add(1);
                placer.uncovered
            }
        };
        if let Some((conversion, tsc)) = placer.conversion.zip(tsc) {
            entry.time = conversion.perf_time(tsc);
        }
        placer.latest_time = entry.time;
        let start = self.block.bytes.len();
        items.pack(&mut self.block.bytes);
        let (start, len) = (start as u32, (self.block.bytes.len() - start) as u16);
        self.block.entries.push(OrderEntry { start, len, event: placer.number, source: Source::Trace, ..entry });
    }

    fn problem(&mut self, offset: u64, problem: TraceProblem) {
        self.totals.add_trace_error(|| format!("trace of {}, offset {offset:#x}: {problem}", self.placer.buffer));
    }

    fn packet(&mut self, offset: u64, bytes: &[u8], packet: Packet) {
        if S::WANTS_PACKETS && self.output.is_ok() {
            self.output = self.sink.packet(self.placer.buffer, offset, bytes, packet);
        }
    }
}
