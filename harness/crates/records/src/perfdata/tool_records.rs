//! Reads and writes `perf`'s own records, which lie among the kernel's.

use super::format::{Bytes, tool, until_nul};
use super::{Metadata, attrs, simpleperf};
use crate::abi::attr;
use crate::abi::record_type::HEADER_SIZE;
use crate::capture::{Event, Ring, TimeConversion};
use crate::decode::{Cursor, Endian, Header, Malformed};
use crate::pt;
use perf_event_open_sys::bindings::PERF_TYPE_SOFTWARE;

const NONE: u32 = u32::MAX;
const INTEL_PT: u32 = 1;

/// A buffer is a ring with its AUX area, identified by the CPU or thread that it monitors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Buffer {
    Cpu(u32),
    Thread(u32),
}

impl Buffer {
    pub fn of(ring: &Ring) -> Buffer {
        Buffer::new(ring.cpu.unwrap_or(NONE), ring.task.as_ref().map_or(NONE, |task| task.tid))
    }

    fn new(cpu: u32, tid: u32) -> Buffer {
        if cpu == NONE { Buffer::Thread(tid) } else { Buffer::Cpu(cpu) }
    }

    fn cpu_and_tid(self) -> (u32, u32) {
        match self {
            Buffer::Cpu(cpu) => (cpu, NONE),
            Buffer::Thread(tid) => (NONE, tid),
        }
    }
}

impl std::fmt::Display for Buffer {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Buffer::Cpu(cpu) => write!(f, "CPU {cpu}"),
            Buffer::Thread(tid) => write!(f, "thread {tid}"),
        }
    }
}

/// An AUXTRACE record. The trace follows the record, and is not counted in the header's size.
#[derive(Clone, Copy)]
pub struct TraceHeader {
    /// The size includes zeros that pad the trace to a multiple of 8.
    pub size: u64,
    pub offset: u64,
    /// The reference is the TSC when the trace was copied.
    pub reference: u64,
    pub buffer: Buffer,
}

impl TraceHeader {
    pub fn read(record: &[u8], endian: Endian) -> Result<TraceHeader, Malformed> {
        let mut from = body(record, endian);
        let (size, offset, reference) = (from.u64("size")?, from.u64("offset")?, from.u64("reference")?);
        let (_, tid, cpu) = (from.u32("idx")?, from.u32("tid")?, from.u32("cpu")?);
        Ok(TraceHeader { size, offset, reference, buffer: Buffer::new(cpu, tid) })
    }

    pub(super) fn write(self, queue: usize) -> Vec<u8> {
        let (cpu, tid) = self.buffer.cpu_and_tid();
        let mut body = Bytes::default();
        body.words(&[self.size, self.offset, self.reference]).u32(queue as u32).u32(tid).u32(cpu).u32(0);
        record(tool::AUXTRACE, 0, &body.0)
    }
}

/// Returns the piece of the file's one zstd stream that a record holds.
pub fn compressed_payload(kind: u32, record: &[u8], endian: Endian) -> Result<&[u8], Malformed> {
    let mut from = body(record, endian);
    if kind == tool::COMPRESSED {
        return Ok(from.rest());
    }
    let size = from.u64("data_size")?;
    from.take(size, "data")
}

fn body(record: &[u8], endian: Endian) -> Cursor<'_> {
    Cursor::new(record.get(HEADER_SIZE..).unwrap_or_default(), endian)
}

impl Metadata {
    /// Reads a record that describes the recording, and says whether the events may have changed.
    pub fn add_record(&mut self, kind: u32, offset: u64, record: &[u8]) -> Result<bool, Malformed> {
        let from = &mut body(record, self.endian);
        let (section, outcome) = match kind {
            // An event's records cannot be read without its attr, so damage here is an error and not a warning.
            tool::ATTR => {
                let attr = attrs::read_sized(from)?;
                self.events.push(attrs::unnamed_event(attr, from.words().collect()));
                return Ok(true);
            }
            tool::FEATURE => ("header", from.u64("feature").map(|id| self.add_piped_feature(id, offset, from.rest()))),
            tool::BUILD_ID => ("build id", self.read_build_ids(&mut Cursor::new(record, self.endian))),
            tool::EVENT_TYPE => ("event name", self.add_event_type(from)),
            tool::EVENT_UPDATE => ("event name", self.update_event(from)),
            tool::ID_INDEX => ("buffer", self.add_id_index(from)),
            tool::AUXTRACE_INFO => ("trace", self.add_trace_info(from)),
            simpleperf::PIECE.. => ("simpleperf", self.add_simpleperf_record(kind, offset, from)),
            _ => {
                match kind {
                    tool::AUXTRACE_ERROR => self.trace_errors.push(offset),
                    tool::SCHEDSTAT_CPU | tool::SCHEDSTAT_DOMAIN => {
                        self.skip("the figures of `perf sched stats` are left out")
                    }
                    // The rest only describe how the recording was set up.
                    _ => {}
                }
                return Ok(false);
            }
        };
        if let Err(cause) = outcome {
            self.warn_of_damage(section, offset, cause);
        }
        Ok(kind != simpleperf::PIECE)
    }

    /// Reads a TRACING_DATA record, and returns the size of the data if that follows the record. In old simpleperf
    /// files, the data is inside the record.
    pub fn tracing_data_size(&mut self, offset: u64, record: &[u8]) -> Result<Option<u64>, Malformed> {
        let mut from = body(record, self.endian);
        let size = from.u32("size")?.into();
        let Some(within) = from.take(size, "data").ok().filter(|within| within.len() > 8) else {
            return Ok(Some(size));
        };
        self.add_tracing_data(offset, within);
        Ok(None)
    }

    pub fn add_tracing_data(&mut self, offset: u64, bytes: &[u8]) {
        self.add_feature(super::format::feature::TRACING_DATA, offset, bytes);
    }

    fn add_piped_feature(&mut self, id: u64, offset: u64, bytes: &[u8]) {
        if let Ok(feature) = id.try_into() {
            self.add_feature(feature, offset, bytes);
        }
    }

    /// Names events by `config` alone, as files did before Linux 3.12.
    pub(super) fn add_event_type(&mut self, from: &mut Cursor) -> Result<(), Malformed> {
        let config = from.u64("event_id")?;
        let name = until_nul(from.rest());
        // Generic events of different types share a `config`, and have their usual names already.
        let is_its = |event: &&mut Event| {
            event.attr.get(attr::CONFIG) == config
                && event.attr.get(attr::TYPE) > u64::from(PERF_TYPE_SOFTWARE)
                && event.name == attrs::default_name(&event.attr)
        };
        if let Some(event) = self.events.iter_mut().find(is_its) {
            event.name = name;
        }
        Ok(())
    }

    fn update_event(&mut self, from: &mut Cursor) -> Result<(), Malformed> {
        const NAME: u64 = 2;
        let (what, id) = (from.u64("type")?, from.u64("id")?);
        if let Some(event) = self.events.iter_mut().find(|event| what == NAME && event.ids.contains(&id)) {
            event.name = until_nul(from.rest());
        }
        Ok(())
    }

    fn add_id_index(&mut self, from: &mut Cursor) -> Result<(), Malformed> {
        for _ in 0..from.u64("nr")? {
            let (id, _, cpu, tid) = (from.u64("id")?, from.u64("idx")?, from.u64("cpu")?, from.u64("tid")?);
            self.buffers.insert(id, Buffer::new(cpu as u32, tid as u32));
        }
        Ok(())
    }

    fn add_trace_info(&mut self, from: &mut Cursor) -> Result<(), Malformed> {
        let (kind, _) = (from.u32("type")?, from.u32("reserved")?);
        if kind != INTEL_PT {
            return Ok(());
        }
        // Older versions of perf wrote fewer words.
        let mut words = from.words();
        let [pmu_type, shift, mult, zero, has_zero, tsc_mask, noretcomp_mask, _, snapshots, _] =
            std::array::from_fn(|_| words.next().unwrap_or(0));
        let [mtc_mask, mtc_period_mask, numerator, denominator, cyc_mask, max_nonturbo_ratio] =
            std::array::from_fn(|_| words.next().unwrap_or(0));
        self.aux_snapshots = snapshots != 0;
        self.pt = Some(pt::Config {
            pmu_type: pmu_type as u32,
            conversion: (has_zero != 0).then_some(TimeConversion { shift: shift as u16, mult: mult as u32, zero }),
            tsc_mask,
            noretcomp_mask,
            mtc_mask,
            mtc_period_mask,
            cyc_mask,
            tsc_per_crystal: (numerator as u32, denominator as u32),
            max_nonturbo_ratio: max_nonturbo_ratio as u32,
        });
        Ok(())
    }
}

pub(super) fn record(kind: u32, misc: u16, body: &[u8]) -> Vec<u8> {
    [&Header { kind, misc, size: (HEADER_SIZE + body.len()) as u16 }.to_le_bytes(), body].concat()
}

/// How a trace was recorded, beyond what its [`pt::Config`] says.
pub(super) struct TraceMode {
    pub snapshots: bool,
    pub per_cpu: bool,
    /// Whether SWITCH records say which thread each CPU runs.
    pub switches: bool,
}

pub(super) fn trace_info(config: &pt::Config, mode: &TraceMode) -> Vec<u8> {
    const PER_TASK_SWITCHES: u64 = 2;
    let time = config.conversion.unwrap_or_default();
    let (numerator, denominator) = config.tsc_per_crystal;
    let mut body = Bytes::default();
    body.u32(INTEL_PT).u32(0).u64(config.pmu_type.into());
    body.words(&[time.shift.into(), time.mult.into(), time.zero, config.conversion.is_some().into()]);
    body.words(&[config.tsc_mask, config.noretcomp_mask, if mode.switches { PER_TASK_SWITCHES } else { 0 }]);
    body.words(&[mode.snapshots.into(), mode.per_cpu.into(), config.mtc_mask, config.mtc_period_mask]);
    // The last word is the length of an address filter.
    body.words(&[numerator.into(), denominator.into(), config.cyc_mask, config.max_nonturbo_ratio.into(), 0]);
    record(tool::AUXTRACE_INFO, 0, &body.0)
}

/// Makes ID_INDEX records. Each entry is an id, the number of its trace queue, and its buffer.
pub(super) fn id_index(entries: &[(u64, usize, Buffer)]) -> Vec<u8> {
    const MOST_PER_RECORD: usize = 2000;
    let one_record = |entries: &[(u64, usize, Buffer)]| {
        let mut body = Bytes::default();
        body.u64(entries.len() as u64);
        for &(id, queue, buffer) in entries {
            let widen = |number: u32| i64::from(number.cast_signed()).cast_unsigned();
            let (cpu, tid) = buffer.cpu_and_tid();
            body.words(&[id, queue as u64, widen(cpu), widen(tid)]);
        }
        record(tool::ID_INDEX, 0, &body.0)
    };
    entries.chunks(MOST_PER_RECORD).flat_map(one_record).collect()
}
