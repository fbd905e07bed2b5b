//! Writes a capture as a perf.data file: the header, the ids, the attrs, the records and the optional sections.

use super::format::{Bytes, FILE_HEADER_SIZE, MAGIC, SECTION_SIZE, Section, tool};
use super::project::Projection;
use super::tool_records::{self, TraceMode};
use super::{Buffer, TraceHeader, features, lossless};
use crate::abi::{attr, record_type};
use crate::capture::{Capture, Event, ForeignData, Spool, SpooledBytes};
use crate::pt;
use std::borrow::Cow;
use std::io::{self, BufWriter, Write};

/// Consecutive parts of the file. The bytes of rings and traces are borrowed from the capture.
struct Parts<'a> {
    parts: Vec<Cow<'a, SpooledBytes>>,
    end: u64,
}

impl<'a> Parts<'a> {
    fn at(offset: u64) -> Parts<'a> {
        Parts { parts: Vec::new(), end: offset }
    }

    fn add(&mut self, bytes: Vec<u8>) -> Section {
        self.add_spooled(Cow::Owned(bytes.into()))
    }

    fn add_spooled(&mut self, part: Cow<'a, SpooledBytes>) -> Section {
        let section = Section { offset: self.end, size: part.len() as u64 };
        self.end = section.end();
        self.parts.push(part);
        section
    }
}

/// The data section, and what other sections need to know about it.
struct Records<'a> {
    parts: Parts<'a>,
    /// The offset of each ring and piece of trace, if the data section has it unchanged.
    places: Vec<Option<u64>>,
    trace_headers: Vec<Section>,
}

/// Writes a capture. `perf` reads the result, and [`read_capture`](super::read_capture) gives the capture back exactly.
pub fn write(capture: &Capture, out: impl Write) -> io::Result<()> {
    let (mut file, mut places) = match capture.foreign.as_ref().and_then(plain_file) {
        Some(bytes) => (Parts { parts: vec![Cow::Borrowed(bytes)], end: bytes.len() as u64 }, vec![Some(0)]),
        None => for_perf(capture)?,
    };
    places.resize(capture.spooled_bytes().count(), None);
    file.parts.extend(lossless::write(capture, file.end, &places)?);
    let mut out = BufWriter::new(out);
    file.parts.iter().try_for_each(|part| part.each_chunk(|bytes| out.write_all(bytes)))?;
    out.flush()
}

/// Returns the bytes if they are one finished file in file mode, behind which `perf` reads nothing.
fn plain_file(data: &ForeignData) -> Option<&SpooledBytes> {
    let (bytes, mut scratch) = (data.only_file()?, Vec::new());
    let start = bytes.part(0, bytes.len().min(1 << 10), &mut scratch).ok()?;
    super::is_finished_file(start, bytes.len() as u64).then_some(bytes)
}

/// Lays out what `perf` reads. Also returns the offset of each ring and piece of trace that is in it unchanged.
fn for_perf(capture: &Capture) -> io::Result<(Parts<'_>, Vec<Option<u64>>)> {
    let projection = Projection::new(capture);
    let events = projection.events();
    let mut front = Parts::at(FILE_HEADER_SIZE);
    front.add(lossless::MAGIC.to_vec());
    let attrs = add_events(&events, &mut front);
    let records = records(capture, &projection, front.end)?;
    let data = Section { offset: front.end, size: records.parts.end - front.end };

    let sections = features::write(&events, &capture.origin, &records.trace_headers);
    let mut bitmap = [0; 4];
    for &feature in sections.keys() {
        bitmap[usize::from(feature / 64)] |= 1 << (feature % 64);
    }
    let mut table = Bytes::default();
    let mut back = Parts::at(data.end() + SECTION_SIZE * sections.len() as u64);
    for bytes in sections.into_values() {
        table.section(back.add(bytes));
    }

    let mut header = Bytes::default();
    header.words(&[MAGIC, FILE_HEADER_SIZE, attrs.size / events.len() as u64]);
    header.section(attrs).section(data).section(Section::default()).words(&bitmap);

    let [header, table] = [header, table].map(|bytes| vec![Cow::Owned(bytes.0.into())]);
    let parts = [header, front.parts, records.parts.parts, table, back.parts].concat();
    Ok((Parts { parts, end: back.end }, records.places))
}

/// Returns the section of the attrs.
fn add_events(events: &[Event], file: &mut Parts) -> Section {
    let mut attrs = Bytes::default();
    for event in events {
        attrs.raw(event.attr.bytes()).section(file.add(Bytes::default().words(&event.ids).take()));
    }
    file.add(attrs.take())
}

/// Lays out the data section. The rings go in one after another, as one round, which `perf` sorts as a whole.
fn records<'a>(capture: &'a Capture, projection: &Projection<'a>, offset: u64) -> io::Result<Records<'a>> {
    let mut records = Records { parts: Parts::at(offset), places: Vec::new(), trace_headers: Vec::new() };
    // `perf` has a queue for each AUX area. A trace is written only if the file can say how to decode it.
    let config = pt::Config::of(capture);
    let traced = capture.rings.iter().filter(|ring| config.is_some() && !ring.aux.is_empty());
    let queues: Vec<Buffer> = traced.map(Buffer::of).collect();
    if let Some(config) = config
        && !queues.is_empty()
    {
        records.parts.add(trace_preamble(capture, projection, &config, &queues));
    }
    records.parts.add(projection.initial_state());

    let mut spool = Spool::default();
    for (index, ring) in capture.rings.iter().enumerate() {
        let buffer = Buffer::of(ring);
        let queue = queues.iter().position(|&queue| queue == buffer);
        // `perf` stops at an AUX_OUTPUT_HW_ID record whose trace is not in the file.
        let shown =
            projection.ring(index, |kind| kind != record_type::AUX_OUTPUT_HW_ID || queue.is_some(), &mut spool)?;
        let unchanged = matches!(shown, Cow::Borrowed(_));
        let offset = records.parts.add_spooled(shown).offset;
        records.places.push(unchanged.then_some(offset));
        for chunk in &ring.aux {
            let place = queue.filter(|_| !chunk.bytes.is_empty()).map(|queue| {
                let size = chunk.bytes.len().next_multiple_of(8);
                // `perf` takes the top bits of the time from the reference, and ignores a TSC packet without one.
                let header = TraceHeader { size: size as u64, offset: chunk.offset, reference: 1, buffer };
                records.trace_headers.push(records.parts.add(header.write(queue)));
                let place = records.parts.add_spooled(Cow::Borrowed(&chunk.bytes)).offset;
                records.parts.add(vec![0; size - chunk.bytes.len()]);
                place
            });
            records.places.push(place);
        }
    }
    records.parts.add(tool_records::record(tool::FINISHED_ROUND, 0, &[]));
    Ok(records)
}

fn trace_preamble(capture: &Capture, projection: &Projection, config: &pt::Config, queues: &[Buffer]) -> Vec<u8> {
    let mut ids = Vec::new();
    for (index, ring) in capture.rings.iter().enumerate() {
        if let Some(queue) = queues.iter().position(|&queue| queue == Buffer::of(ring)) {
            let events = ring.events.iter().filter(|&&event| event < capture.events.len());
            ids.extend(events.map(|&event| (projection.id(event, index), queue, queues[queue])));
        }
    }
    let per_cpu = matches!(queues[0], Buffer::Cpu(_));
    let mode = TraceMode {
        snapshots: capture.rings.iter().flat_map(|ring| &ring.aux).any(|chunk| chunk.snapshot),
        per_cpu,
        switches: per_cpu && capture.events.iter().any(|event| event.attr.has(attr::CONTEXT_SWITCH)),
    };
    [tool_records::id_index(&ids), tool_records::trace_info(config, &mode)].concat()
}
