//! Reads a perf.data file or pipe.

mod counts;
mod intake;

use super::error::{Error, InputPosition};
use super::order::OrderEntry;
use super::pipeline::{ORDERING_BUDGET, Pipeline};
use super::provenance::Provenance;
use super::stages::Stages;
use super::tasks::Resolver;
use super::trace::{Piece, PieceStorage};
use super::window::Window;
use super::{Refusal, Sink, Totals, rings};
use crate::abi::record_type;
use crate::capture::{Event, Gap, Task};
use crate::decode::{Header, Malformed, Record};
use crate::perfdata::{self, Data, Input, Metadata, TraceHeader, compressed_payload, tool};
use counts::Counts;
use intake::{Intake, ScanEnd};
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::ops::ControlFlow;
use std::path::Path;
use zstd::stream::raw::{Decoder, InBuffer, Operation, OutBuffer};

/// One compressed record may decompress to this many bytes. Even empty stack copies, which compress best, stay far
/// below.
const MOST_UNPACKED: usize = 256 << 20;
const MOST_TRACING_DATA: u64 = 64 << 20;

/// Delivers every whole record, even of a damaged file, and then returns the first error. `progress` is called with the
/// reader's offset in the input.
pub fn read(mut input: Input, sink: &mut impl Sink, progress: impl Fn(u64), totals: &mut Totals) -> Result<(), Error> {
    if let Some(symbolizer) = sink.symbolizer() {
        symbolizer.whereabouts.borrow_mut().written = input.metadata.written;
    }
    match input.capture() {
        Ok(Some(capture)) => return rings::read(&capture, sink, totals),
        Ok(None) => {}
        Err(error) => {
            input.metadata.warnings.push(format!("{error}; reading the file's ordinary perf records instead"))
        }
    }
    read_records(input, ORDERING_BUDGET, sink, &progress, totals)
}

/// Returns the events that a file or a pipe describes before its first record.
pub fn first_events(input: Input) -> Result<Vec<Event>, Error> {
    struct Listener(Vec<Event>);
    impl Sink for Listener {
        fn record(&mut self, _: &Record, _: &OrderEntry) -> Result<(), Refusal> {
            Err(Refusal::Stop)
        }

        fn describe(&mut self, events: &[Event]) -> ControlFlow<()> {
            self.0 = events.to_vec();
            ControlFlow::Break(())
        }
    }
    let mut listener = Listener(Vec::new());
    match read_records(input, ORDERING_BUDGET, &mut listener, &|_| {}, &mut Totals::default()) {
        Ok(()) | Err(Error::Stopped) => Ok(listener.0),
        Err(error) => Err(error),
    }
}

/// Delivers the records of the data section, as `perf` sees them, even if the file also holds a perfspec capture.
pub fn read_records(
    Input { metadata, data, .. }: Input,
    budget: usize,
    sink: &mut impl Sink,
    progress: &dyn Fn(u64),
    totals: &mut Totals,
) -> Result<(), Error> {
    let Data { file, start, end, file_size, unfinished } = data;
    let provenance = Provenance::Mixed { buffers: Default::default(), per_cpu: false };
    let resolver = Resolver::new(&[Task { pid: 0, tid: 0, comm: "swapper".into() }], &[], sink.symbolizer());
    let mut reader = FileReader {
        source: file.take(end.map_or(u64::MAX, |end| end - start)),
        end,
        is_rereadable: file_size.is_some(),
        progress,
        metadata,
        changed: true,
        intake: Intake::default(),
        plain: Window::at(start),
        unpacked: Window::at(0),
        zstd: None,
        trace_store: None,
        counts: Counts::default(),
        pipeline: Pipeline::new(budget, Stages::new(provenance, resolver, sink)),
    };
    let mut reading = reader.run_to_end(unfinished)?;
    reader.end_counts(None)?;
    for part in reader.metadata.parts.clone() {
        let outcome = reader.run_part(&part, unfinished)?;
        let name = part.file_name().unwrap_or_default().to_string_lossy().into_owned();
        reading = reading.and(outcome.map_err(|error| Error::InPart { name, error: error.into() }));
    }
    reader.configure()?;
    reader.hand_over()?;
    let FileReader {
        metadata: Metadata { origin, facts, warnings, gaps, trace_errors, .. },
        intake,
        pipeline,
        trace_store,
        source,
        ..
    } = reader;
    *totals = Totals { origin, facts, warnings, late: intake.late, ..Totals::default() };
    gaps.into_iter().for_each(|gap| totals.add_gap(gap));
    for offset in trace_errors {
        totals.add_trace_error(|| format!("offset {offset:#x}: perf met an error in a trace (AUXTRACE_ERROR)"));
    }
    match pipeline.finish(Some(trace_store.as_ref().unwrap_or(source.get_ref())), totals) {
        Err(error @ (Error::Output(_) | Error::Stopped)) => Err(error),
        delivery => delivery.and(reading),
    }
}

struct FileReader<'a, S> {
    source: io::Take<File>,
    end: Option<u64>,
    /// Whether the source is a file that can be read again, unlike a pipe.
    is_rereadable: bool,
    progress: &'a dyn Fn(u64),
    metadata: Metadata,
    /// Whether the metadata has changed since the intake was last configured.
    changed: bool,
    intake: Intake,
    plain: Window,
    /// The decompressed contents of the compressed records. They form one stream, so a record may start in one
    /// compressed record and end in the next.
    unpacked: Window,
    zstd: Option<Decoder<'static>>,
    /// A temporary file for the traces of a pipe.
    trace_store: Option<File>,
    counts: Counts,
    pipeline: Pipeline<'a, S>,
}

impl<S: Sink> FileReader<'_, S> {
    /// Reads the rest of the source. The outer error ends all work. After the inner error, the records that were read
    /// are still delivered.
    fn run_to_end(&mut self, unfinished: bool) -> Result<Result<(), Error>, Error> {
        match self.run() {
            Err(error @ (Error::Output(_) | Error::Stopped | Error::Scratch(_))) => Err(error),
            Err(error @ Error::Framing { .. }) if unfinished => {
                self.metadata.warnings.push(error.to_string());
                Ok(Ok(()))
            }
            reading => Ok(reading),
        }
    }

    /// Reads one more file of a folder. Each file has its own compressed stream.
    fn run_part(&mut self, path: &Path, unfinished: bool) -> Result<Result<(), Error>, Error> {
        self.configure()?;
        self.hand_over()?;
        let part = match File::open(path) {
            Ok(part) => part.take(u64::MAX),
            Err(error) => return Ok(Err(perfdata::Error::Io(error).into())),
        };
        let head = std::mem::replace(&mut self.source, part);
        (self.end, self.is_rereadable, self.plain, self.unpacked, self.zstd) =
            (None, false, Window::at(0), Window::at(0), None);
        self.intake.start_part();
        let reading = self.run_to_end(unfinished);
        self.source = head;
        reading
    }

    fn end_counts(&mut self, elapsed: Option<u64>) -> Result<(), Error> {
        let (time, arrivals) = (self.intake.time, &mut self.pipeline.arrivals);
        let entry = || OrderEntry { time, arrival: arrivals.next(), ..OrderEntry::for_type(record_type::STAT) };
        let block = self.counts.end_round(elapsed, &self.metadata, entry);
        Ok(self.pipeline.sorter.push(block)?)
    }

    fn run(&mut self) -> Result<(), Error> {
        loop {
            // A pipe describes its events in a long series of records, so the intake is configured only after the last
            // of them.
            let next = Header::read(self.plain.unread(), self.metadata.endian);
            if next.is_some_and(|header| !tool::is_known(header.kind)) {
                self.configure()?;
            }
            match self.intake.scan(&mut self.plain, None, &mut self.pipeline) {
                ScanEnd::Tool(header) => self.tool_record(header)?,
                ScanEnd::BadHeader(header) => {
                    return Err(damage(self.plain.offset(), bad_header(header, self.plain.unread())));
                }
                ScanEnd::Incomplete if self.refill()? => {}
                ScanEnd::Incomplete => return self.check_end(),
            }
        }
    }

    fn configure(&mut self) -> Result<(), Error> {
        if std::mem::take(&mut self.changed) {
            self.intake.configure(&self.metadata, &mut self.pipeline);
            if self.pipeline.stages.output.sink.describe(&self.metadata.events).is_break() {
                return Err(Error::Stopped);
            }
        }
        Ok(())
    }

    /// Reads more of the input, and returns false at its end.
    fn refill(&mut self) -> Result<bool, Error> {
        if self.plain.is_full() {
            self.hand_over()?;
            self.plain.slide();
            (self.progress)(self.plain.offset());
        }
        loop {
            match self.plain.fill(|space| self.source.read(space)) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => return Ok(result.map_err(perfdata::Error::Io)? > 0),
            }
        }
    }

    /// Passes the framed records to the sorter, and delivers those that are settled.
    fn hand_over(&mut self) -> Result<(), Error> {
        for window in [&mut self.plain, &mut self.unpacked] {
            self.pipeline.foresee(&window.block);
            window.hand_over(&mut self.pipeline.sorter)?;
        }
        let slack = self.intake.slack(self.plain.offset());
        self.intake.settled().map_or(Ok(()), |time| self.pipeline.release(time, slack))
    }

    fn check_end(&self) -> Result<(), Error> {
        let (offset, unread) = (self.plain.offset(), self.plain.unread());
        let problem = match (Header::read(unread, self.metadata.endian), self.end) {
            (Some(Header { kind, size, .. }), _) => {
                format!(
                    "truncated: only {} of a {} record's {size} bytes are there",
                    unread.len(),
                    record_type::label(kind)
                )
            }
            _ if !unread.is_empty() => "truncated within a record's header".into(),
            (_, Some(end)) if offset < end => format!("truncated: the header says that the records end at {end:#x}"),
            _ if !self.unpacked.unread().is_empty() => "truncated: the compressed data ends within a record".into(),
            _ if self.metadata.events.is_empty() => "the stream describes no event".into(),
            _ => return Ok(()),
        };
        Err(damage(offset, problem))
    }

    fn tool_record(&mut self, header: Header) -> Result<(), Error> {
        let (offset, size, endian) = (self.plain.offset(), usize::from(header.size), self.metadata.endian);
        let record = &self.plain.unread()[..size];
        let malformed = |cause: Malformed| Error::Record {
            place: InputPosition { ring: None, offset },
            kind: header.kind,
            size,
            cause,
        };
        match header.kind {
            tool::FINISHED_ROUND => {
                self.intake.end_round();
                self.pipeline.arrivals.end_round();
            }
            record_type::STAT => {
                if self.counts.add(offset, record).map_err(malformed)? {
                    self.end_counts(None)?;
                }
            }
            tool::STAT_ROUND => self.end_counts(Some(Counts::elapsed(record, endian).map_err(malformed)?))?,
            tool::COMPRESSED | tool::COMPRESSED2 => {
                let payload = compressed_payload(header.kind, record, endian).map_err(malformed)?.to_vec();
                self.plain.next += size;
                return self.unpack(offset, &payload);
            }
            tool::AUXTRACE => {
                let trace = TraceHeader::read(record, endian).map_err(malformed)?;
                self.plain.next += size;
                return self.put_trace_aside(offset, trace);
            }
            tool::TRACING_DATA => {
                let len = self.metadata.tracing_data_size(offset, record).map_err(malformed)?;
                (self.plain.next, self.changed) = (self.plain.next + size, true);
                let Some(len) = len else { return Ok(()) };
                if len > MOST_TRACING_DATA {
                    return Err(damage(
                        offset,
                        format!("the tracepoint formats take {len} bytes, which is over the limit"),
                    ));
                }
                let mut bytes = Vec::new();
                self.copy_attachment(offset, len, &mut bytes)?;
                self.metadata.add_tracing_data(offset, &bytes);
                return Ok(());
            }
            kind => self.changed |= self.metadata.add_record(kind, offset, record).map_err(malformed)?,
        }
        self.plain.next += size;
        Ok(())
    }

    /// Copies the `len` bytes that follow the record at `offset`.
    fn copy_attachment(&mut self, offset: u64, len: u64, to: &mut impl Write) -> Result<(), Error> {
        let mut left = len;
        while left > 0 {
            if self.plain.unread().is_empty() && !self.refill()? {
                return Err(damage(
                    offset,
                    format!("truncated: {left} of the {len} bytes that follow this record are missing"),
                ));
            }
            let unread = self.plain.unread();
            let part = &unread[..left.min(unread.len() as u64) as usize];
            to.write_all(part)?;
            left -= part.len() as u64;
            self.plain.next += part.len();
        }
        Ok(())
    }

    fn put_trace_aside(&mut self, offset: u64, trace: TraceHeader) -> Result<(), Error> {
        self.configure()?;
        let (is_decoded, offset_in_input) = (self.pipeline.stages.pt.is_some(), self.plain.offset());
        let (start, outcome) = if is_decoded && !self.is_rereadable {
            let mut store = self.trace_store.take().map_or_else(tempfile::tempfile, Ok)?;
            let copied = (store.stream_position()?, self.copy_attachment(offset, trace.size, &mut store));
            self.trace_store = Some(store);
            copied
        } else {
            (offset_in_input, self.copy_attachment(offset, trace.size, &mut io::sink()))
        };
        if !is_decoded {
            self.metadata.add_gap(Gap::Trace { is_intel_pt: self.metadata.pt.is_some() });
            return outcome;
        }
        // A truncated trace is decoded as far as it goes.
        let (len, snapshot) = (self.plain.offset() - offset_in_input, self.metadata.aux_snapshots);
        let piece = Piece { offset: trace.offset, len, snapshot, storage: PieceStorage::File(start) };
        self.pipeline.traces.add_piece(trace.buffer, piece, (0, offset), Some(trace.reference));
        outcome
    }

    fn unpack(&mut self, offset: u64, payload: &[u8]) -> Result<(), Error> {
        self.configure()?;
        let undecodable = |error: io::Error| damage(offset, format!("damaged compressed data: {error}"));
        let mut input = InBuffer::around(payload);
        let mut total = 0;
        loop {
            if self.unpacked.is_full() {
                self.hand_over()?;
                self.unpacked.slide();
            }
            let zstd = match &mut self.zstd {
                Some(zstd) => zstd,
                none => none.insert(Decoder::new().map_err(undecodable)?),
            };
            let unpack = |space: &mut [u8]| {
                let mut output = OutBuffer::around(space);
                zstd.run(&mut input, &mut output).map(|_| output.pos())
            };
            total += self.unpacked.fill(unpack).map_err(undecodable)?;
            if let ScanEnd::Tool(header) | ScanEnd::BadHeader(header) =
                self.intake.scan(&mut self.unpacked, Some(offset), &mut self.pipeline)
            {
                return Err(damage(offset, format!("within compressed data: {}", bad_header(header, &[]))));
            }
            if total > MOST_UNPACKED {
                return Err(damage(offset, format!("a compressed record unpacks to over {} MiB", MOST_UNPACKED >> 20)));
            }
            if input.pos() == payload.len() && !self.unpacked.is_full() {
                return Ok(());
            }
        }
    }
}

fn damage(offset: u64, problem: String) -> Error {
    Error::Framing { place: InputPosition { ring: None, offset }, problem }
}

fn bad_header(header: Header, bytes: &[u8]) -> String {
    let line = bytes.trim_ascii_start().split(|&byte| byte == b'\n').next().unwrap_or_default();
    match str::from_utf8(&line[..line.len().min(60)]) {
        Ok(text) if text.len() >= 8 && !text.contains(char::is_control) => {
            format!("text follows the records, probably perf's own messages: {text:?}")
        }
        _ => format!("damaged record header: type {}, size {}", header.kind, header.size),
    }
}
