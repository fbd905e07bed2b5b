//! The intake finds the event and the time of each kernel record in a file, and tracks the rounds.

use crate::abi::bits::{read, sample};
use crate::abi::record_type::{self as kind, HEADER_SIZE};
use crate::abi::{Attr, attr, misc};
use crate::decode::{Catalog, Endian, Header, Layout, Router, Source};
use crate::perfdata::{Buffer, Metadata, tool};
use crate::stream::Sink;
use crate::stream::order::OrderEntry;
use crate::stream::pipeline::Pipeline;
use crate::stream::provenance::Provenance;
use crate::stream::window::Window;

/// No real record type comes near this number, so a higher one means that the header is damaged.
const HIGHEST_TYPE: u32 = 0xffff;

/// The reason why a scan stopped framing records.
pub enum ScanEnd {
    /// The next record has not been read completely yet.
    Incomplete,
    /// The next record is one of `perf`'s own, and has been read completely.
    Tool(Header),
    BadHeader(Header),
}

#[derive(Default)]
pub struct Intake {
    endian: Endian,
    router: Router,
    /// For each event, whether it has `write_backward`. The list is empty if no event has.
    backward: Vec<bool>,
    /// Whether every record comes at most one round after the records that were written at the same time.
    rounds_hold: bool,
    /// The time of the last record that had one.
    pub time: u64,
    latest: u64,
    /// The values of `latest` at the end of the last round, and of the round before.
    round_ends: (u64, Option<u64>),
    /// The number of records that came after their round.
    pub late: u64,
}

impl Intake {
    /// Sets up the intake and the stages for the file's events. Call this again whenever the metadata has changed.
    pub fn configure<S: Sink>(&mut self, metadata: &Metadata, pipeline: &mut Pipeline<S>) {
        let (events, stages) = (&metadata.events, &mut pipeline.stages);
        let any = |test: fn(&Attr) -> bool| events.iter().any(|event| test(&event.attr));
        stages.catalog = Catalog::new(events, &metadata.origin, metadata.endian).foreign();
        stages.pt = metadata.pt.filter(|_| S::WANTS_PACKETS || any(|attr| attr.has(attr::AUX_OUTPUT)));
        if let Some(config) = stages.pt {
            let samples_cpu = |attr: &Attr| attr.get(attr::SAMPLE_TYPE) & sample::CPU != 0;
            let per_cpu = match metadata.buffers.values().next() {
                Some(buffer) => matches!(buffer, Buffer::Cpu(_)),
                None => events.iter().any(|event| config.traces(event) && samples_cpu(&event.attr)),
            };
            stages.output.provenance = Provenance::Mixed { buffers: metadata.buffers.clone(), per_cpu };
        }
        if let Some(symbolizer) = stages.output.sink.symbolizer() {
            let mut whereabouts = symbolizer.whereabouts.borrow_mut();
            whereabouts.build_ids.extend(metadata.build_ids.clone());
            whereabouts.kernel_release.clone_from(&metadata.origin.kernel_release);
            whereabouts.kallsyms.clone_from(&metadata.kallsyms);
        }
        self.endian = metadata.endian;
        self.router = Router::new(&stages.catalog, 0..events.len());
        self.backward.clear();
        if any(|attr| attr.has(attr::WRITE_BACKWARD)) {
            self.backward.extend(events.iter().map(|event| event.attr.has(attr::WRITE_BACKWARD)));
        }
        // Large PEBS keeps samples in the processor's buffer for any number of rounds.
        let may_batch = any(|attr| attr.has(attr::PRECISE_IP) && !attr.has(attr::FREQ));
        self.rounds_hold = !may_batch && self.backward.is_empty() && stages.pt.is_none() && metadata.parts.is_empty();
    }

    /// Notes the end of a round. The [sorter's module](crate::stream::order) explains rounds.
    pub fn end_round(&mut self) {
        self.round_ends = (self.latest, Some(self.round_ends.0));
    }

    /// Starts another file of a folder, whose times begin again.
    pub fn start_part(&mut self) {
        (self.time, self.round_ends) = (0, (0, None));
    }

    /// Returns the time up to which every record has arrived.
    pub fn settled(&self) -> Option<u64> {
        if self.rounds_hold { self.round_ends.1 } else { None }
    }

    /// Returns how many bytes the sorter should hold back for late records. A small slack is faster, because it stays
    /// in the CPU's cache. It is used only after 5 MiB of the file have had no late record.
    pub fn slack(&self, bytes_read: u64) -> usize {
        if self.late == 0 && bytes_read > 5 << 20 { 1 << 20 } else { 12 << 20 }
    }

    /// Frames records until it meets one that it cannot handle. If `offset` is given, as it is for compressed data,
    /// every record gets that offset.
    #[inline(never)]
    pub fn scan<S: Sink>(&mut self, window: &mut Window, offset: Option<u64>, pipeline: &mut Pipeline<S>) -> ScanEnd {
        let (promised, offset_is_own) = (self.round_ends.1.unwrap_or(0), offset.is_none());
        loop {
            let unread = window.unread();
            let Some(header) = Header::read(unread, self.endian) else { return ScanEnd::Incomplete };
            if usize::from(header.size) < HEADER_SIZE || !(1..=HIGHEST_TYPE).contains(&header.kind) {
                return ScanEnd::BadHeader(header);
            }
            let Some(record) = unread.get(..header.size.into()) else { return ScanEnd::Incomplete };
            if tool::is_known(header.kind) {
                return ScanEnd::Tool(header);
            }

            let catalog = &pipeline.stages.catalog;
            let event = self.router.route(catalog, header.kind, record);
            let layout = catalog.layout(event);
            let (start, len, offset) = (window.next as u32, header.size, offset.unwrap_or(window.offset()));
            let mut entry = OrderEntry { offset, event, start, len, ..OrderEntry::for_type(header.kind) };
            if header.kind != kind::SAMPLE && is_from_perf(header.kind, record, layout) {
                entry.source = Source::Tool;
                // perf's final count of losses belongs at the end. Its other records describe the state at the start.
                entry.time = if header.kind == kind::LOST_SAMPLES { u64::MAX } else { 0 };
            } else {
                if let Some(time) = layout.time(header.kind, record) {
                    if time < promised {
                        self.late += 1;
                    }
                    (self.time, self.latest) = (time, self.latest.max(time));
                }
                entry.time = self.time;
            }
            entry.arrival = pipeline.admit(header.kind, record, entry);
            if self.backward.get(event as usize) == Some(&true) && entry.source == Source::Kernel {
                entry.arrival = pipeline.arrivals.next_backward();
            }
            window.block.entries.push(entry);
            window.next += usize::from(header.size);
            if header.kind == kind::SAMPLE && self.backward.is_empty() && offset_is_own {
                self.scan_series(window, entry, pipeline);
            }
        }
    }

    /// Frames the samples that follow `last`, as far as their ids tell their events. Most samples come in such series,
    /// and need none of the other decisions of [`scan`](Intake::scan).
    #[inline(never)]
    fn scan_series<S: Sink>(&mut self, window: &mut Window, last: OrderEntry, pipeline: &mut Pipeline<S>) {
        let (catalog, promised) = (&pipeline.stages.catalog, self.round_ends.1.unwrap_or(0));
        let (bytes, entries) = window.parts();
        let (first, mut rest) = bytes[last.start as usize..].split_at(last.len.into());
        let (Some(place), Endian::Little) = (self.router.deciding_place(first, self.endian), self.endian) else {
            return;
        };
        // Two events often take turns, as those for entering and leaving a system call do.
        let mut recent = [(place.read(kind::SAMPLE, first, Endian::Little), last.event, catalog.layout(last.event)); 2];
        let (mut entry, mut latest, mut late, before) = (last, self.latest, 0, rest.len());
        while let Some(Header { kind: kind::SAMPLE, size, .. }) = Header::read(rest, Endian::Little)
            && let Some((record, after)) = rest.split_at_checked(size.into())
        {
            let id = place.read(kind::SAMPLE, record, Endian::Little);
            let (_, event, layout) = if id == recent[0].0 {
                recent[0]
            } else if id == recent[1].0 {
                recent[1]
            } else {
                let Some(event) = id.and_then(|id| self.router.event_of(id)) else { break };
                recent = [(id, event, catalog.layout(event)), recent[0]];
                recent[0]
            };
            let Some(time) = layout.time(kind::SAMPLE, record) else { break };
            let (start, offset) = (entry.start + u32::from(entry.len), entry.offset + u64::from(entry.len));
            entry =
                OrderEntry { time, arrival: entry.arrival.wrapping_add(1), offset, event, start, len: size, ..entry };
            entries.push(entry);
            (latest, late, rest) = (latest.max(time), late + u64::from(time < promised), after);
        }
        window.next += before - rest.len();
        pipeline.arrivals.skip(entry.arrival.wrapping_sub(last.arrival));
        (self.time, self.latest, self.late) = (entry.time, latest, self.late + late);
    }
}

/// Says whether `perf record` synthesized the record. The trailer of such a record has no time and no task.
fn is_from_perf(record_type: u32, record: &[u8], layout: &Layout) -> bool {
    use kind::*;
    if !matches!(record_type, MMAP | MMAP2 | COMM | FORK | NAMESPACES | CGROUP | KSYMBOL | BPF_EVENT | LOST_SAMPLES) {
        return false;
    }
    if layout.ends_with_name(record_type, record) {
        false
    } else if record_type == LOST_SAMPLES
        && Header::read(record, layout.endian).is_some_and(|header| header.misc & misc::LOST_SAMPLES_BPF != 0)
    {
        true
    } else if layout.trailer_type & sample::TIME != 0 {
        matches!(layout.time(record_type, record), Some(0 | u64::MAX))
    } else if layout.trailer_type & sample::TID != 0 {
        let task = record.len().checked_sub(layout.trailer_size()).and_then(|at| layout.endian.u64_at(record, at));
        matches!(task, Some(0 | u64::MAX))
    } else {
        record_type == LOST_SAMPLES && layout.read_format & read::LOST != 0
    }
}
