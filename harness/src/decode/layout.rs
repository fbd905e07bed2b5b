//! What an attr says about the shape of its records.

use super::visitor::Skip;
use super::{Cursor, Endian};
use crate::abi::bits::sample;
use crate::abi::record_type::{self as kind, HEADER_SIZE};
use crate::abi::{Attr, attr, regs};

/// The one-word fields that open a sample, in order.
pub const SAMPLE_HEAD: [u64; 9] = {
    use sample::*;
    [IDENTIFIER, IP, TID, TIME, ADDR, ID, STREAM_ID, CPU, PERIOD]
};

const WEIGHTS: u64 = sample::WEIGHT | sample::WEIGHT_STRUCT;

/// The known fields of a sample that are always one word.
const ONE_WORD: u64 = {
    use sample::*;
    ((WEIGHT_STRUCT << 1) - 1) & !(READ | CALLCHAIN | RAW | BRANCH_STACK | REGS_USER | STACK_USER | REGS_INTR | AUX)
};

/// The words of the `sample_id` trailer, in order.
pub const TRAILER: [u64; 6] = {
    use sample::*;
    [TID, TIME, ID, STREAM_ID, CPU, IDENTIFIER]
};

#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    pub endian: Endian,
    pub sample_type: u64,
    pub read_format: u64,
    pub branch_sample_type: u64,
    pub regs_user: u64,
    pub regs_intr: u64,
    pub reg_names: &'static [&'static str],
    /// Absent in frequency mode and for an event that only counts.
    pub fixed_period: Option<u64>,
    /// The bits of `sample_type` that make up the trailer: none without `sample_id_all`.
    pub trailer_type: u64,
    /// The size of every sample, unless one of the fields varies in size.
    pub sample_size: Option<u16>,
    places: Places,
}

/// Where the fields lie that ordering and resolving need, so that they need not walk a record.
#[derive(Clone, Copy, Debug, Default)]
struct Places {
    ip: Option<u8>,
    tid: Option<u8>,
    time: Option<u8>,
    addr: Option<u8>,
    id: IdPlace,
    /// Counted back from the record's end.
    trailer_time: Option<u8>,
}

/// Where an event's records hold its id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct IdPlace {
    sample: Option<u8>,
    /// Counted back from the record's end.
    trailer: Option<u8>,
}

impl Layout {
    pub fn new(attr: &Attr, arch: &str, endian: Endian) -> Layout {
        let sample_type = attr.get(attr::SAMPLE_TYPE);
        let trailer_bits: u64 = TRAILER.iter().sum();
        let layout = Layout {
            endian,
            read_format: attr.get(attr::READ_FORMAT),
            branch_sample_type: attr.get(attr::BRANCH_SAMPLE_TYPE),
            regs_user: attr.get(attr::SAMPLE_REGS_USER),
            regs_intr: attr.get(attr::SAMPLE_REGS_INTR),
            reg_names: regs::names(arch),
            fixed_period: Some(attr.get(attr::SAMPLE_PERIOD)).filter(|&period| period != 0 && !attr.has(attr::FREQ)),
            trailer_type: if attr.has(attr::SAMPLE_ID_ALL) { sample_type & trailer_bits } else { 0 },
            ..Layout::default()
        };
        layout.with_sample_type(sample_type)
    }

    /// The same layout for samples with other fields.
    pub fn with_sample_type(self, sample_type: u64) -> Layout {
        let in_sample = |field| {
            let index = SAMPLE_HEAD.iter().filter(|&bit| sample_type & bit != 0).position(|&bit| bit == field)?;
            Some((HEADER_SIZE + 8 * index) as u8)
        };
        let in_trailer = |field| {
            let index =
                TRAILER.iter().rev().filter(|&bit| self.trailer_type & bit != 0).position(|&bit| bit == field)?;
            Some(8 * (index as u8 + 1))
        };
        let places = Places {
            ip: in_sample(sample::IP),
            tid: in_sample(sample::TID),
            time: in_sample(sample::TIME),
            addr: in_sample(sample::ADDR),
            id: IdPlace {
                sample: in_sample(sample::IDENTIFIER).or(in_sample(sample::ID)),
                trailer: in_trailer(sample::IDENTIFIER).or(in_trailer(sample::ID)),
            },
            trailer_time: in_trailer(sample::TIME),
        };
        let one_word_each = sample_type & !ONE_WORD == 0 && sample_type & WEIGHTS != WEIGHTS;
        let sample_size = one_word_each.then(|| HEADER_SIZE as u16 + 8 * sample_type.count_ones() as u16);
        Layout { sample_type, sample_size, places, ..self }
    }

    #[inline(always)]
    pub fn samples(&self, fields: u64) -> bool {
        self.sample_type & fields != 0
    }

    pub fn trailer_size(&self) -> usize {
        8 * self.trailer_type.count_ones() as usize
    }

    /// The size of a sample's `read` field, which `bytes` start with.
    pub fn read_values_size(&self, bytes: &[u8]) -> usize {
        let mut rest = Cursor::new(bytes, self.endian);
        let is_there =
            self.samples(sample::READ) && super::sample::read_values(self.read_format, &mut rest, &mut Skip).is_ok();
        if is_there { bytes.len() - rest.rest().len() } else { 0 }
    }

    pub fn id_place(&self) -> IdPlace {
        self.places.id
    }

    /// The time by which a record is ordered.
    #[inline(always)]
    pub fn time(&self, record_type: u32, record: &[u8]) -> Option<u64> {
        let offset = match (record_type, self.places.trailer_time) {
            (kind::SAMPLE, _) => self.places.time?.into(),
            (_, Some(back)) => from_end(record, back)?,
            // These have a time of their own, which helps only where samples have one too.
            (kind::FORK | kind::EXIT, None) if self.samples(sample::TIME) => HEADER_SIZE + 16,
            (kind::THROTTLE | kind::UNTHROTTLE, None) if self.samples(sample::TIME) => HEADER_SIZE,
            _ => return None,
        };
        self.endian.u64_at(record, offset)
    }

    #[inline(always)]
    pub fn ip(&self, sample: &[u8]) -> Option<u64> {
        self.endian.u64_at(sample, self.places.ip?.into())
    }

    #[inline(always)]
    pub fn addr(&self, sample: &[u8]) -> Option<u64> {
        self.endian.u64_at(sample, self.places.addr?.into())
    }

    #[inline(always)]
    pub fn pid_and_tid(&self, sample: &[u8]) -> Option<(u32, u32)> {
        let offset = usize::from(self.places.tid?);
        Some((self.endian.u32_at(sample, offset)?, self.endian.u32_at(sample, offset + 4)?))
    }
}

impl IdPlace {
    pub fn is_in_every_record(self) -> bool {
        self.sample.is_some() && self.trailer.is_some()
    }

    #[inline(always)]
    pub fn read(self, record_type: u32, record: &[u8], endian: Endian) -> Option<u64> {
        let offset = match (record_type, self.trailer) {
            (kind::SAMPLE, _) => self.sample?.into(),
            (_, Some(back)) => from_end(record, back)?,
            (kind::LOST, None) => HEADER_SIZE,
            (kind::THROTTLE | kind::UNTHROTTLE, None) => HEADER_SIZE + 8,
            _ => return None,
        };
        endian.u64_at(record, offset)
    }
}

#[inline(always)]
fn from_end(record: &[u8], back: u8) -> Option<usize> {
    record.len().checked_sub(back.into()).filter(|&offset| offset >= HEADER_SIZE)
}
