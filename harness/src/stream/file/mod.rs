//! A perf.data file as a source.

mod intake;

use super::error::{Error, Place};
use super::pipeline::{Pipeline, Rings, Sink, Totals};
use super::rings;
use super::trace::{Piece, Storage};
use super::window::Window;
use crate::abi::record_type;
use crate::capture::Task;
use crate::decode::{Header, Malformed};
use crate::perfdata::{self, Data, Input, Metadata, TraceHeader, compressed_payload, tool};
use crate::resolve::Resolver;
use intake::{Intake, Stop};
use std::fs::File;
use std::io::{self, Read, Write};
use zstd::stream::raw::{Decoder, InBuffer, Operation, OutBuffer};

/// Bytes of memory for records that wait for their turn.
const ORDERING_BUDGET: usize = 20 << 20;
/// The most that one compressed record may unpack to. The best real case, empty stacks, stays far below.
const MOST_UNPACKED: usize = 256 << 20;
const MOST_TRACING_DATA: u64 = 64 << 20;

/// Delivers every whole record, also of a damaged file, and then returns the first error.
/// `progress` is told how far into the input the reader is.
pub fn read(mut input: Input, sink: &mut impl Sink, progress: impl Fn(u64), totals: &mut Totals) -> Result<(), Error> {
    match input.capture() {
        Ok(Some(capture)) => return rings::read(&capture, sink, totals),
        Ok(None) => {}
        Err(error) => input.metadata.warnings.push(format!("{error}; reading the records that are there for perf")),
    }
    read_records(input, ORDERING_BUDGET, sink, &progress, totals)
}

/// The records as `perf` sees them, whoever wrote the file.
pub fn read_records(
    Input { metadata, data, .. }: Input,
    budget: usize,
    sink: &mut impl Sink,
    progress: &dyn Fn(u64),
    totals: &mut Totals,
) -> Result<(), Error> {
    let Data { file, start, end, unfinished, .. } = data;
    let rings = Rings::Mixed { buffers: Default::default(), per_cpu: false };
    let resolver = Resolver::new(&[Task { pid: 0, tid: 0, comm: "swapper".into() }], &[]);
    let mut reader = Reader {
        source: file.take(end.map_or(u64::MAX, |end| end - start)),
        end,
        progress,
        metadata,
        changed: true,
        intake: Intake::default(),
        plain: Window::at(start),
        unpacked: Window::at(0),
        zstd: None,
        trace_store: None,
        pipeline: Pipeline::new(rings, resolver, budget, sink),
    };
    let mut reading = reader.run();
    match &reading {
        Err(Error::Output(_) | Error::Scratch(_)) => return reading,
        Err(error @ Error::Framing { .. }) if unfinished => {
            reader.metadata.warnings.push(error.to_string());
            reading = Ok(());
        }
        _ => {}
    }
    reader.configure();
    reader.hand_over()?;
    let Reader { metadata: Metadata { origin, facts, warnings, .. }, intake, pipeline, trace_store, .. } = reader;
    *totals = Totals { origin, facts, warnings, late: intake.late, ..Totals::default() };
    match pipeline.finish(trace_store.as_ref().map(|(file, _)| file), totals) {
        Err(error @ Error::Output(_)) => Err(error),
        delivery => delivery.and(reading),
    }
}

struct Reader<'a, S> {
    source: io::Take<File>,
    end: Option<u64>,
    progress: &'a dyn Fn(u64),
    metadata: Metadata,
    /// Whether the intake has yet to learn of a change to the metadata.
    changed: bool,
    intake: Intake,
    plain: Window,
    /// What compressed records hold. It is one stream: a record may start in one of them and end in the next.
    unpacked: Window,
    zstd: Option<Decoder<'static>>,
    /// A temporary file with the traces, and its length.
    trace_store: Option<(File, u64)>,
    pipeline: Pipeline<'a, S>,
}

impl<S: Sink> Reader<'_, S> {
    fn run(&mut self) -> Result<(), Error> {
        loop {
            // A pipe describes its events in a long series of records, and only the end of it counts.
            let next = Header::read(self.plain.unread(), self.metadata.endian);
            if next.is_some_and(|header| !tool::KNOWN.contains(&header.kind)) {
                self.configure();
            }
            match self.intake.scan(&mut self.plain, None, &mut self.pipeline) {
                Stop::Tool(header) => self.tool_record(header)?,
                Stop::BadHeader(header) => {
                    return Err(damage(self.plain.offset(), bad_header(header, self.plain.unread())));
                }
                Stop::Incomplete if self.refill()? => {}
                Stop::Incomplete => return self.check_end(),
            }
        }
    }

    fn configure(&mut self) {
        if std::mem::take(&mut self.changed) {
            self.intake.configure(&self.metadata, &mut self.pipeline);
        }
    }

    /// False at the end of the input.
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

    /// Passes on all that is framed, and delivers what is due.
    fn hand_over(&mut self) -> Result<(), Error> {
        self.plain.hand_over(&mut self.pipeline.sorter)?;
        self.unpacked.hand_over(&mut self.pipeline.sorter)?;
        let slack = self.intake.slack(self.plain.offset());
        self.intake.settled().map_or(Ok(()), |time| self.pipeline.release(time, slack))
    }

    fn check_end(&self) -> Result<(), Error> {
        let (offset, unread) = (self.plain.offset(), self.plain.unread());
        let problem = match (Header::read(unread, self.metadata.endian), self.end) {
            (Some(Header { kind, size, .. }), _) => {
                format!("truncated: {} of a {} record's {size} bytes are there", unread.len(), record_type::label(kind))
            }
            _ if !unread.is_empty() => "truncated within a record's header".into(),
            (_, Some(end)) if offset < end => format!("truncated: the records should go on to {end:#x}"),
            _ if !self.unpacked.unread().is_empty() => "truncated: the compressed data ends within a record".into(),
            _ if self.metadata.events.is_empty() => "the stream describes no event".into(),
            _ => return Ok(()),
        };
        Err(damage(offset, problem))
    }

    fn tool_record(&mut self, header: Header) -> Result<(), Error> {
        let (offset, size, endian) = (self.plain.offset(), usize::from(header.size), self.metadata.endian);
        let record = &self.plain.unread()[..size];
        let malformed =
            |cause: Malformed| Error::Record { place: Place { ring: None, offset }, kind: header.kind, size, cause };
        match header.kind {
            tool::FINISHED_ROUND => {
                self.intake.end_round();
                self.pipeline.arrivals.end_round();
            }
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
                let len = self.metadata.tracing_data_size(record).map_err(malformed)?;
                self.plain.next += size;
                let mut bytes = Vec::new();
                self.attachment(offset, len, |_, part| {
                    bytes.extend_from_slice(if len <= MOST_TRACING_DATA { part } else { b"" });
                    Ok(())
                })?;
                self.metadata.add_tracing_data(offset, &bytes);
                self.changed = true;
                return Ok(());
            }
            kind => self.changed |= self.metadata.add_record(kind, offset, record).map_err(malformed)?,
        }
        self.plain.next += size;
        Ok(())
    }

    /// Passes on, in parts, the `len` bytes that follow the record at `offset`. `take` also gets the trace store.
    fn attachment(
        &mut self,
        offset: u64,
        len: u64,
        mut take: impl FnMut(&mut Option<(File, u64)>, &[u8]) -> io::Result<()>,
    ) -> Result<(), Error> {
        let mut left = len;
        while left > 0 {
            if self.plain.unread().is_empty() && !self.refill()? {
                return Err(damage(
                    offset,
                    format!("truncated: {left} of the {len} bytes behind this record are missing"),
                ));
            }
            let unread = self.plain.unread();
            let part = &unread[..left.min(unread.len() as u64) as usize];
            take(&mut self.trace_store, part)?;
            left -= part.len() as u64;
            self.plain.next += part.len();
        }
        Ok(())
    }

    fn put_trace_aside(&mut self, offset: u64, trace: TraceHeader) -> Result<(), Error> {
        self.configure();
        if self.pipeline.stages.pt.is_none() {
            return self.attachment(offset, trace.size, |_, _| Ok(()));
        }
        if self.trace_store.is_none() {
            self.trace_store = Some((tempfile::tempfile()?, 0));
        }
        let stored = |store: &Option<(File, u64)>| store.as_ref().map_or(0, |&(_, len)| len);
        let start = stored(&self.trace_store);
        let outcome = self.attachment(offset, trace.size, |store, part| {
            let (file, len) = store.as_mut().expect("the store was just made");
            *len += part.len() as u64;
            file.write_all(part)
        });
        let (len, snapshot) = (stored(&self.trace_store) - start, self.metadata.aux_snapshots);
        let piece = Piece { offset: trace.offset, len, snapshot, storage: Storage::File(start) };
        self.pipeline.traces.add_piece(trace.buffer, piece, (0, offset), Some(trace.reference));
        outcome
    }

    fn unpack(&mut self, offset: u64, payload: &[u8]) -> Result<(), Error> {
        self.configure();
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
            if let Stop::Tool(header) | Stop::BadHeader(header) =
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
    Error::Framing { place: Place { ring: None, offset }, problem }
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
