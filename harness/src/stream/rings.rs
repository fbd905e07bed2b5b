//! A live capture as a source. Its records arrive ring after ring.

use super::error::{Error, Place};
use super::pipeline::{Pipeline, Sink, Totals};
use crate::abi::attr;
use crate::abi::record_type::{self, HEADER_SIZE};
use crate::capture::{Capture, Ring};
use crate::decode::{Catalog, Endian, Header, Router};
use crate::order::{Block, Entry, Limits};
use crate::resolve::Resolver;

pub fn read(capture: &Capture, sink: &mut impl Sink, totals: &mut Totals) -> Result<(), Error> {
    let catalog = Catalog::new(&capture.events, &capture.origin.arch, Endian::Little);
    let resolver = Resolver::new(&capture.tasks, &capture.mappings);
    let mut pipeline = Pipeline::new(catalog, resolver, Limits::UNBOUNDED, sink);
    pipeline.stages.ring_owners = Some(capture.rings.iter().map(|ring| only_process(capture, ring)).collect());
    let mut arrival = 0;
    let mut framing = Ok(());
    for (index, ring) in capture.rings.iter().enumerate() {
        framing = framing.and(queue(index as u32, ring, &mut arrival, &mut pipeline, totals));
    }
    let delivery = pipeline.finish(totals);
    framing.and(delivery)
}

/// The process whose mappings apply to a sample without a `pid`. A child starts with the same ones.
fn only_process(capture: &Capture, ring: &Ring) -> Option<u32> {
    let inherits = ring.events.iter().filter_map(|&index| capture.events.get(index)).any(|e| e.attr.has(attr::INHERIT));
    ring.task.as_ref().filter(|_| !inherits).map(|task| task.pid)
}

fn queue<S: Sink>(
    index: u32,
    ring: &Ring,
    arrival: &mut u64,
    pipeline: &mut Pipeline<S>,
    totals: &mut Totals,
) -> Result<(), Error> {
    let catalog = &pipeline.stages.catalog;
    let router = Router::new(catalog, ring.events.iter().copied());
    let mut block = Block::default();
    let (mut offset, mut time, mut latest) = (0, 0, 0);
    let mut framing = Ok(());
    while offset < ring.bytes.len() {
        let (header, record) = match frame(&ring.bytes[offset..]) {
            Ok(framed) => framed,
            Err(problem) => {
                framing = Err(Error::Framing { place: Place { ring: Some(index), offset: offset as u64 }, problem });
                break;
            }
        };
        let event = router.route(catalog, header.kind, record);
        if let Some(own_time) = catalog.layout(event).time(header.kind, record) {
            totals.late += u64::from(own_time < latest);
            (time, latest) = (own_time, latest.max(own_time));
        }
        let entry = Entry { time, arrival: *arrival, offset: offset as u64, ring: index, event, ..Entry::default() };
        block.append(entry, record);
        *arrival += 1;
        offset += record.len();
        if block.bytes.len() >= Block::SIZE {
            pipeline.sorter.push(std::mem::take(&mut block))?;
        }
    }
    pipeline.sorter.push(block)?;
    framing
}

/// The record that `bytes` starts with.
fn frame(bytes: &[u8]) -> Result<(Header, &[u8]), String> {
    let header = Header::read(bytes, Endian::Little).ok_or("the ring ends within a record's header")?;
    let size = usize::from(header.size);
    let problem = match bytes.get(..size) {
        _ if size < HEADER_SIZE => "less than its header",
        _ if size % 8 != 0 => "not a multiple of 8",
        Some(record) => return Ok((header, record)),
        None => "more than the ring holds",
    };
    Err(format!("{} record: `size` is {size}, which is {problem}", record_type::label(header.kind)))
}
