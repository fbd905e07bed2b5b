//! A projection is a capture's events and records, changed only as much as `perf` needs in order to read them.
//!
//! `perf` tells events apart by an id in the same place in every record, and stops at a record that it does not know.

use super::format::Bytes;
use super::tool_records::record;
use crate::abi::bits::{read, sample};
use crate::abi::record_type::{self as kind, HEADER_SIZE};
use crate::abi::{Attr, attr, misc};
use crate::capture::{Capture, Event, Mapping, Spool, SpooledBytes, Task};
use crate::decode::{Catalog, Endian, Header, Layout, Record, Router, SAMPLE_HEAD, TRAILER, each_frame};
use crate::pt;
use perf_event_open_sys::bindings::{PERF_COUNT_SW_DUMMY, PERF_TYPE_RAW, PERF_TYPE_SOFTWARE, PERF_TYPE_TRACEPOINT};
use std::borrow::Cow;
use std::io;

/// The largest attr and the last record type that perf 6.1 knows.
const LARGEST_ATTR: usize = 128;
const LAST_RECORD_TYPE: u32 = kind::AUX_OUTPUT_HW_ID;

pub struct Projection<'a> {
    capture: &'a Capture,
    recorded: Catalog,
    /// The same events as `perf` will see them.
    shown: Catalog,
}

/// The values for the fields that the kernel did not write.
#[derive(Clone, Copy, Default)]
struct Identity {
    pid: u32,
    tid: u32,
    time: u64,
    id: u64,
    cpu: u32,
}

impl<'a> Projection<'a> {
    pub fn new(capture: &'a Capture) -> Projection<'a> {
        let recorded = Catalog::new(&capture.events, &capture.origin, Endian::Little);
        let shown = Catalog::new(&shown_events(capture), &capture.origin, Endian::Little);
        Projection { capture, recorded, shown }
    }

    pub fn events(&self) -> Vec<Event> {
        self.shown.events.iter().map(|described| described.event.clone()).collect()
    }

    /// Returns the id to give an event's records in a ring, if they have none.
    pub fn id(&self, event: usize, ring: usize) -> u64 {
        self.capture.id_in_ring(event, ring).or_else(|| Some(self.shown.events.get(event)?.event.ids[0])).unwrap_or(0)
    }

    /// Makes COMM and MMAP2 records for the tasks and mappings that existed before the recording began.
    pub fn initial_state(&self) -> Vec<u8> {
        let mut trailer = Bytes::default();
        Identity::default().fill(&TRAILER, (&[], 0), self.shown.layout(0).trailer_type, &mut trailer);
        let comms = self.capture.tasks.iter().map(|task| comm(task, &trailer.0));
        comms.chain(self.capture.mappings.iter().map(|mapping| mmap2(mapping, &trailer.0))).flatten().collect()
    }

    /// Returns a ring's records, borrowed if none has to change. `keep` says which types of record to include.
    pub fn ring(
        &self,
        index: usize,
        keep: impl Fn(u32) -> bool,
        spool: &mut Spool,
    ) -> io::Result<Cow<'a, SpooledBytes>> {
        const MOST_HELD: usize = 1 << 20;
        let ring = &self.capture.rings[index];
        let router = Router::new(&self.recorded, ring.events.iter().copied());
        let each_readable = |take: &mut dyn FnMut(u32, &Record) -> io::Result<()>| -> io::Result<bool> {
            let mut are_all = true;
            let damage = each_frame(&ring.bytes, |header, bytes| {
                let event = router.route(&self.recorded, header.kind, bytes);
                let record = self.recorded.record(event, bytes, Default::default());
                let known = (1..=LAST_RECORD_TYPE).contains(&header.kind) && keep(header.kind);
                let is_readable = known && record.event.is_some() && record.check().is_ok();
                are_all &= is_readable;
                if is_readable { take(event, &record) } else { Ok(()) }
            })?;
            Ok(are_all && damage.is_none())
        };
        let shape = |layout: &Layout| (layout.sample_type, layout.trailer_type);
        let same_shape =
            |&event: &usize| shape(self.recorded.layout(event as u32)) == shape(self.shown.layout(event as u32));
        if ring.events.iter().all(same_shape) && each_readable(&mut |_, _| Ok(()))? {
            return Ok(Cow::Borrowed(&ring.bytes));
        }

        let (pid, tid) = ring.task.as_ref().map_or((u32::MAX, u32::MAX), |task| (task.pid, task.tid));
        let mut identity =
            Identity { pid, tid, time: self.earliest_time(), cpu: ring.cpu.unwrap_or(0), ..Identity::default() };
        let ids: Vec<u64> = (0..self.recorded.events.len()).map(|event| self.id(event, index)).collect();
        let (mut out, mut whole) = (Bytes::default(), SpooledBytes::default());
        each_readable(&mut |event, record| {
            let own_id = record.layout.id_place().read(record.header.kind, record.bytes, Endian::Little);
            identity.id = own_id.filter(|&id| router.knows(id)).unwrap_or(ids[event as usize]);
            identity.time = record.time().unwrap_or(identity.time);
            reshape(record, self.shown.layout(event), identity, &mut out);
            whole.held.append(&mut out.0);
            if whole.held.len() > MOST_HELD { whole.move_to(spool) } else { Ok(()) }
        })?;
        Ok(Cow::Owned(whole))
    }

    /// Returns the time to give records that have none. `perf` sets its traces up at the first record whose time gives
    /// a TSC above zero.
    fn earliest_time(&self) -> u64 {
        const A_FEW_TICKS: u64 = 1000;
        let at_reset = self.capture.time_conversion.map_or(0, |conversion| conversion.zero.cast_signed().max(0));
        at_reset.cast_unsigned() + A_FEW_TICKS
    }
}

fn shown_events(capture: &Capture) -> Vec<Event> {
    let mut events = capture.events.clone();
    if events.is_empty() {
        let mut attr = Attr::default();
        attr.set(attr::TYPE, PERF_TYPE_SOFTWARE.into());
        attr.set(attr::CONFIG, PERF_COUNT_SW_DUMMY.into());
        events.push(Event { name: "dummy".into(), attr, ..Event::default() });
    }
    events.iter_mut().for_each(fit_sample_type);
    let place = |event: &Event| Layout::new(&event.attr, "", Endian::Little).id_place();
    let told_apart =
        place(&events[0]).is_in_every_record() && events.iter().all(|event| place(event) == place(&events[0]));
    let has_trace = capture.rings.iter().any(|ring| !ring.aux.is_empty());
    let add_ids = !told_apart && (events.len() > 1 || has_trace);
    let mut unused_id = events.iter().flat_map(|event| &event.ids).max().copied().unwrap_or(0);
    let size = events.iter().map(|event| event.attr.trimmed().bytes().len()).max().unwrap_or(0).min(LARGEST_ATTR);

    for Event { attr, ids, tracepoint, .. } in &mut events {
        if ids.is_empty() {
            unused_id = unused_id.wrapping_add(1);
            ids.push(unused_id);
        }
        if add_ids {
            attr.set(attr::SAMPLE_TYPE, attr.get(attr::SAMPLE_TYPE) | sample::IDENTIFIER);
            attr.set(attr::SAMPLE_ID_ALL, 1);
        }
        // A capture's rings are oldest first.
        attr.set(attr::WRITE_BACKWARD, 0);
        if attr.get(attr::TYPE) == u64::from(PERF_TYPE_TRACEPOINT) && tracepoint.is_none() {
            attr.set(attr::TYPE, PERF_TYPE_RAW.into());
        }
        let mut bytes = attr.bytes().to_vec();
        bytes.resize(size, 0);
        *attr = Attr::from_bytes(&bytes);
        attr.set(attr::SIZE, size as u64);
    }
    events
}

fn fit_sample_type(event: &mut Event) {
    let mut sample_type = event.attr.get(attr::SAMPLE_TYPE);
    // `perf script` will not print a field that any event lacks, even an event without samples. It also requires `ip`
    // or `addr`.
    if !event.attr.has(attr::SAMPLE_PERIOD) || event.pmu.as_deref() == Some(pt::PMU_NAME) {
        sample_type |= sample::IP | sample::TID | sample::TIME;
    } else if sample_type & sample::ADDR == 0 {
        sample_type |= sample::IP;
    }
    // perf refuses a file whose read values have no ids.
    if event.attr.get(attr::READ_FORMAT) & read::ID == 0 {
        sample_type &= !sample::READ;
    }
    event.attr.set(attr::SAMPLE_TYPE, sample_type);
}

/// Appends a well-formed record in the layout `shown`. A record that would grow too large for its `size` field is left
/// out.
fn reshape(record: &Record, shown: &Layout, identity: Identity, out: &mut Bytes) {
    let (recorded, start) = (record.layout, out.0.len());
    if record.header.kind == kind::SAMPLE {
        let (header, body) = record.bytes.split_at(HEADER_SIZE);
        let rest = identity.fill(&SAMPLE_HEAD, (body, recorded.sample_type), shown.sample_type, out.raw(header));
        let dropped = if shown.samples(sample::READ) { 0 } else { recorded.read_values_size(rest) };
        out.raw(&rest[dropped..]);
    } else {
        let (front, trailer) = record.bytes.split_at(record.bytes.len() - recorded.trailer_size());
        identity.fill(&TRAILER, (trailer, recorded.trailer_type), shown.trailer_type, out.raw(front));
    }
    match u16::try_from(out.0.len() - start) {
        Ok(size) => out.0[start..][..HEADER_SIZE].copy_from_slice(&Header { size, ..record.header }.to_le_bytes()),
        Err(_) => out.0.truncate(start),
    }
}

impl Identity {
    /// Writes one word for each field of `order` that is in `shown`. The word comes from `bytes` if the field is
    /// `present`, and from this identity otherwise. Returns the rest of `bytes`.
    fn fill<'a>(self, order: &[u64], (mut bytes, present): (&'a [u8], u64), shown: u64, out: &mut Bytes) -> &'a [u8] {
        for &field in order.iter().filter(|&field| shown & field != 0) {
            match field {
                _ if present & field != 0 => out.raw(bytes.split_off(..8).expect("the record was checked")),
                sample::IP => out.u64(0),
                sample::TID => out.u32(self.pid).u32(self.tid),
                sample::TIME => out.u64(self.time),
                sample::CPU => out.u64(self.cpu.into()),
                _ => out.u64(self.id),
            };
        }
        bytes
    }
}

/// Shortens a name so that it fits in any record.
fn clipped(name: &str) -> &str {
    &name[..name.floor_char_boundary(libc::PATH_MAX as usize - 1)]
}

fn comm(task: &Task, trailer: &[u8]) -> Vec<u8> {
    record(kind::COMM, 0, &Bytes::default().u32(task.pid).u32(task.tid).name(clipped(&task.comm)).raw(trailer).0)
}

fn mmap2(mapping: &Mapping, trailer: &[u8]) -> Vec<u8> {
    let is_code = mapping.prot & libc::PROT_EXEC as u32 != 0;
    let flags = if mapping.shared { libc::MAP_SHARED } else { libc::MAP_PRIVATE };
    let mut body = Bytes::default();
    body.u32(mapping.pid).u32(mapping.pid).words(&[mapping.start, mapping.len, mapping.offset]);
    body.u32(mapping.major).u32(mapping.minor).words(&[mapping.inode, 0]).u32(mapping.prot).u32(flags as u32);
    body.name(clipped(&mapping.path)).raw(trailer);
    record(kind::MMAP2, misc::USER | if is_code { 0 } else { misc::MMAP_DATA }, &body.0)
}
