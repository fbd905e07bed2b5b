//! A layout is what an attr says about the shape of its event's records.

use super::visitor::Skip;
use super::{Cursor, Endian};
use crate::abi::bits::{branch, sample};
use crate::abi::record_type::{self as kind, HEADER_SIZE};
use crate::abi::{Arch, Attr, attr, callchain, fields, registers};

/// The one-word fields that open a sample, in order.
pub const SAMPLE_HEAD: [u64; 9] = {
    use sample::*;
    [IDENTIFIER, IP, TID, TIME, ADDR, ID, STREAM_ID, CPU, PERIOD]
};

const MMAP2_PROT: usize = 64;

const WEIGHTS: u64 = sample::WEIGHT | sample::WEIGHT_STRUCT;

/// The known fields of a sample that are always one word.
const ONE_WORD: u64 = {
    let (mut bits, mut rows) = (0, fields::SAMPLE_BITS);
    while let [row, rest @ ..] = rows {
        if row.more_bytes.is_none() {
            bits |= row.bit;
        }
        rows = rest;
    }
    bits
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
    pub arch: Arch,
    /// The limit on the frames of a callchain, unless a sysctl has changed it.
    pub most_frames: u16,
    /// Whether the user frames are unwound from the copy of the stack.
    pub unwinds: bool,
    pub defers_callchain: bool,
    /// The period of every sample. There is none in frequency mode, after a change of period, or for a counting event.
    pub fixed_period: Option<u64>,
    /// The bits of `sample_type` that make up the trailer. No bit is set without `sample_id_all`.
    pub trailer_type: u64,
    /// The size of every sample, unless one of the fields varies in size.
    pub sample_size: Option<u16>,
    /// If only one field varies in size, the offset at which it starts, and the size of the others with the header.
    beside_one_list: Option<(u8, u8)>,
    /// Whether another tool wrote the file. Known deviations from the ABI are then accepted, since they are not bugs of
    /// a kernel under test.
    pub is_foreign: bool,
    /// Whether the samples are those of `perf record --off-cpu`, whose true fields lie in `raw`.
    pub is_off_cpu: bool,
    places: Places,
}

/// The positions of the fields that ordering and resolving need, so that neither has to decode the whole record.
#[derive(Clone, Copy, Debug, Default)]
struct Places {
    ip: Word,
    tid: Word,
    time: Word,
    addr: Word,
    id: IdPlace,
    trailer_time: Word,
}

/// The index of a word in a record: from its start for the body, and from its end for a trailer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Word(u16);

impl Default for Word {
    fn default() -> Word {
        Word::ABSENT
    }
}

impl Word {
    /// This index lies beyond any record, so the bounds check also detects an absent field.
    const ABSENT: Word = Word(u16::MAX);

    #[inline]
    fn in_body(self, record: &[u8]) -> Option<[u8; 8]> {
        record.as_chunks().0.get(usize::from(self.0)).copied()
    }

    fn in_trailer(self, record: &[u8]) -> Option<[u8; 8]> {
        record.get(HEADER_SIZE..)?.as_rchunks().1.iter().nth_back(self.0.into()).copied()
    }
}

/// The position of the event's id in its records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct IdPlace {
    sample: Word,
    trailer: Word,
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
            reg_names: registers::of_event(Arch::named(arch), attr),
            // A file that was cut short does not name its architecture, and is unwound with this machine's files.
            arch: if arch.is_empty() { Arch::native() } else { Arch::named(arch) },
            most_frames: callchain::most_frames(attr),
            unwinds: callchain::needs_unwinding(attr),
            defers_callchain: sample_type & sample::CALLCHAIN != 0 && attr.has(attr::DEFER_CALLCHAIN),
            fixed_period: Some(attr.get(attr::SAMPLE_PERIOD)).filter(|&period| period != 0 && !attr.has(attr::FREQ)),
            trailer_type: if attr.has(attr::SAMPLE_ID_ALL) { sample_type & trailer_bits } else { 0 },
            ..Layout::default()
        };
        layout.with_sample_type(sample_type)
    }

    /// Returns the layout with branch counters, if the event's group logs them.
    pub fn with_branch_counters(self, logged: bool) -> Layout {
        Layout { branch_sample_type: self.branch_sample_type | if logged { branch::COUNTERS } else { 0 }, ..self }
    }

    /// Returns the layout without a fixed period, if the period was changed.
    pub fn with_changing_period(self, changes: bool) -> Layout {
        Layout { fixed_period: self.fixed_period.filter(|_| !changes), ..self }
    }

    /// Returns the layout for a PMU that rounds its period down to a multiple of `granule`.
    pub fn with_period_rounded_to(self, granule: u64) -> Layout {
        Layout { fixed_period: self.fixed_period.map(|period| period - period % granule), ..self }
    }

    /// Returns the layout for samples with other fields.
    pub fn with_sample_type(self, sample_type: u64) -> Layout {
        // Both closures find the first of `fields` that the event records.
        let in_sample = |fields: u64| {
            let index = SAMPLE_HEAD.iter().filter(|&bit| sample_type & bit != 0).position(|bit| fields & bit != 0);
            index.map_or(Word::ABSENT, |index| Word(1 + index as u16))
        };
        let in_trailer = |fields: u64| {
            let index =
                TRAILER.iter().rev().filter(|&bit| self.trailer_type & bit != 0).position(|bit| fields & bit != 0);
            index.map_or(Word::ABSENT, |index| Word(index as u16))
        };
        let ids = sample::IDENTIFIER | sample::ID;
        let places = Places {
            ip: in_sample(sample::IP),
            tid: in_sample(sample::TID),
            time: in_sample(sample::TIME),
            addr: in_sample(sample::ADDR),
            id: IdPlace { sample: in_sample(ids), trailer: in_trailer(ids) },
            trailer_time: in_trailer(sample::TIME),
        };
        let one_word_each = sample_type & !ONE_WORD == 0 && sample_type & WEIGHTS != WEIGHTS;
        let sample_size = one_word_each.then(|| HEADER_SIZE as u16 + 8 * sample_type.count_ones() as u16);
        let bytes_of = |fields: u64| (HEADER_SIZE as u32 + 8 * (sample_type & fields).count_ones()) as u8;
        let has_one_list =
            [sample::CALLCHAIN, sample::RAW].contains(&(sample_type & !ONE_WORD)) && sample_type & WEIGHTS != WEIGHTS;
        let beside_one_list = has_one_list.then(|| (bytes_of(SAMPLE_HEAD.iter().sum()), bytes_of(ONE_WORD)));
        Layout { sample_type, sample_size, beside_one_list, places, ..self }
    }

    /// Whether a glance shows that a sample has exactly the bytes of its fields. That works for most events.
    #[inline(always)]
    pub fn is_plainly_whole(&self, sample: &[u8]) -> bool {
        let Some((start, others)) = self.beside_one_list else {
            return self.sample_size.map(usize::from) == Some(sample.len());
        };
        let list = if self.samples(sample::RAW) {
            self.endian.u32_at(sample, start.into()).map(|size| 4 + u64::from(size))
        } else {
            self.endian.u64_at(sample, start.into()).map(|count| count.saturating_add(1).saturating_mul(8))
        };
        list.is_some_and(|list| list.saturating_add(others.into()) == sample.len() as u64)
    }

    #[inline]
    pub fn samples(&self, fields: u64) -> bool {
        self.sample_type & fields != 0
    }

    pub fn trailer_size(&self) -> usize {
        8 * self.trailer_type.count_ones() as usize
    }

    /// Whether an MMAP2 has its name where `prot` should be, as before Linux 3.16.
    ///
    /// No valid `prot` is a printable character. `perf inject --jit` puts a file's mode there, which may be one. A mode
    /// is told from a name of two bytes by its file type bits, or by the `flags` that follow.
    pub fn lacks_prot(&self, mmap2: &[u8]) -> bool {
        const REGULAR_FILE: u8 = 0x80;
        self.is_foreign
            && match *mmap2.get(MMAP2_PROT..).unwrap_or_default() {
                [_, REGULAR_FILE..=u8::MAX, 0, 0, ..] | [_, _, 0, 0, 1..=u8::MAX, ..] => false,
                [first, ..] => first >= b' ',
                [] => false,
            }
    }

    /// Whether a record ends with its name and has no trailer, like the records that hiperf synthesizes.
    #[inline]
    pub fn ends_with_name(&self, record_type: u32, record: &[u8]) -> bool {
        let start = match record_type {
            _ if !self.is_foreign => return false,
            kind::COMM => 16,
            kind::MMAP => 40,
            kind::MMAP2 if self.lacks_prot(record) => MMAP2_PROT,
            kind::MMAP2 => MMAP2_PROT + 8,
            _ => return false,
        };
        let name = record.get(start..).unwrap_or_default();
        let behind = std::ffi::CStr::from_bytes_until_nul(name).map(|own| &name[own.count_bytes() + 1..]);
        let is_odd = self.trailer_type != 0 || !record.len().is_multiple_of(8);
        is_odd && behind.is_ok_and(|behind| behind.len() < 8 && behind.iter().all(|&byte| byte == 0))
    }

    /// Returns the size of the `read` field at the start of `bytes`.
    pub fn read_values_size(&self, bytes: &[u8]) -> usize {
        let mut rest = Cursor::new(bytes, self.endian);
        let is_there =
            self.samples(sample::READ) && super::sample::read_values(self.read_format, &mut rest, &mut Skip).is_ok();
        if is_there { bytes.len() - rest.rest().len() } else { 0 }
    }

    pub fn has_call_stack(&self) -> bool {
        self.samples(sample::CALLCHAIN) || self.unwinds
    }

    /// Returns the words of a sample's callchain, given that the event samples one.
    pub fn callchain<'a>(&self, record: &'a [u8]) -> Option<Cursor<'a>> {
        let head = SAMPLE_HEAD.iter().filter(|&&bit| self.samples(bit)).count();
        let rest = record.get(HEADER_SIZE + 8 * head..)?;
        Cursor::new(&rest[self.read_values_size(rest)..], self.endian).counted_words("callchain").ok()
    }

    pub fn id_place(&self) -> IdPlace {
        self.places.id
    }

    /// Returns the time by which a record is ordered.
    #[inline]
    pub fn time(&self, record_type: u32, record: &[u8]) -> Option<u64> {
        let word = match record_type {
            kind::SAMPLE => self.places.time.in_body(record),
            _ => self.sideband_time(record_type, record),
        };
        Some(self.endian.u64(word?))
    }

    /// This function stays out of line, so that [`time`](Layout::time) is small enough to be inlined for samples.
    #[inline(never)]
    fn sideband_time(&self, record_type: u32, record: &[u8]) -> Option<[u8; 8]> {
        match record_type {
            kind::FIRST_OF_TOOLS.. => None,
            _ if self.ends_with_name(record_type, record) => None,
            _ if self.trailer_type & sample::TIME != 0 => self.places.trailer_time.in_trailer(record),
            // These types have a time in their body. It is useful for ordering only if samples have a time too.
            kind::FORK | kind::EXIT if self.samples(sample::TIME) => Word(3).in_body(record),
            kind::THROTTLE | kind::UNTHROTTLE if self.samples(sample::TIME) => Word(1).in_body(record),
            _ => None,
        }
    }

    #[inline]
    pub fn ip(&self, sample: &[u8]) -> Option<u64> {
        Some(self.endian.u64(self.places.ip.in_body(sample)?))
    }

    #[inline]
    pub fn addr(&self, sample: &[u8]) -> Option<u64> {
        Some(self.endian.u64(self.places.addr.in_body(sample)?))
    }

    #[inline]
    pub fn pid_and_tid(&self, sample: &[u8]) -> Option<(u32, u32)> {
        let word = self.places.tid.in_body(sample)?;
        self.endian.u32_at(&word, 0).zip(self.endian.u32_at(&word, 4))
    }
}

impl IdPlace {
    pub fn is_in_every_record(self) -> bool {
        self.sample != Word::ABSENT && self.trailer != Word::ABSENT
    }

    #[inline]
    pub fn read(self, record_type: u32, record: &[u8], endian: Endian) -> Option<u64> {
        let word = match record_type {
            kind::SAMPLE => self.sample.in_body(record),
            _ if self.trailer != Word::ABSENT => self.trailer.in_trailer(record),
            kind::LOST => Word(1).in_body(record),
            kind::THROTTLE | kind::UNTHROTTLE => Word(2).in_body(record),
            _ => None,
        };
        Some(endian.u64(word?))
    }
}
