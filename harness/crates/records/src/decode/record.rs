//! The borrowed form of a record, and the header and the trailer that all types of record share.

use super::visitor::Skip;
use super::{
    Cursor, DeferredFrames, Described, Endian, Layout, Locate, Malformed, Name, Nest, Visitor, sample, sideband,
};
use crate::abi::bits::sample as field;
use crate::abi::misc;
use crate::abi::record_type::{self as kind, HEADER_SIZE};

/// The kernel's `struct perf_event_header`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Header {
    pub kind: u32,
    pub misc: u16,
    pub size: u16,
}

impl Header {
    #[inline]
    pub fn read(bytes: &[u8], endian: Endian) -> Option<Header> {
        let &[a, b, c, d, e, f, g, h] = bytes.first_chunk()?;
        Some(Header { kind: endian.u32([a, b, c, d]), misc: endian.u16([e, f]), size: endian.u16([g, h]) })
    }

    pub fn to_le_bytes(self) -> [u8; HEADER_SIZE] {
        (u64::from(self.kind) | u64::from(self.misc) << 32 | u64::from(self.size) << 48).to_le_bytes()
    }
}

/// The source says who made a record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Source {
    #[default]
    Kernel,
    /// `perf record` synthesized the record, to describe what existed before it began or to repeat the losses at its
    /// end.
    Tool,
    /// The trace decoder synthesized the record from a PEBS record in Intel PT.
    Trace,
}

/// The names that the task and mapping tables had for a sample at the time when it was taken.
#[derive(Clone, Copy, Default)]
pub struct Resolved<'a> {
    pub comm: Option<&'a Name>,
    pub dso: Option<&'a Name>,
    pub addr_file: Option<&'a Name>,
    /// The symbol lookup, if the sink asked for symbols.
    pub symbols: Option<&'a dyn Locate>,
    /// The deferred user frames, if the event has such.
    pub deferred: Option<&'a dyn DeferredFrames>,
}

#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub header: Header,
    /// The whole record, with its header.
    pub bytes: &'a [u8],
    pub event: Option<&'a Described>,
    /// The layout is the event's, except that a sample from a trace has only the fields that the hardware gave.
    pub layout: &'a Layout,
    pub source: Source,
    pub resolved: Resolved<'a>,
}

impl<'a> Record<'a> {
    /// Wraps a record from the kernel, whose event is not yet known.
    #[inline]
    pub fn new(bytes: &'a [u8], layout: &'a Layout) -> Record<'a> {
        let header = Header::read(bytes, layout.endian).unwrap_or_default();
        Record { header, bytes, event: None, layout, source: Source::Kernel, resolved: Resolved::default() }
    }

    #[inline]
    pub fn time(&self) -> Option<u64> {
        self.layout.time(self.header.kind, self.bytes)
    }

    /// Checks that the record is whole, and returns the number of bytes that no field explains. Most samples need no
    /// walk for that.
    #[inline]
    pub fn check(&self) -> Result<usize, Malformed> {
        let is_usual = self.header.kind == kind::SAMPLE && self.layout.is_plainly_whole(self.bytes);
        if is_usual { Ok(0) } else { self.walk() }
    }

    fn walk(self) -> Result<usize, Malformed> {
        self.describe(&mut Skip)
    }

    /// Passes every field to `out`, and returns the number of bytes that belong to no known field.
    #[inline(always)]
    pub fn describe<V: Visitor>(&self, out: &mut V) -> Result<usize, Malformed> {
        let payload = self.bytes.get(HEADER_SIZE..).ok_or(Malformed::Short("header"))?;
        let unknown = if self.header.kind == kind::SAMPLE {
            self.describe_header(kind::SAMPLE, out);
            let mut body = Cursor::new(payload, self.layout.endian);
            sample::describe(self, &mut body, out)?;
            body.rest()
        } else {
            self.describe_sideband(payload, out)?
        };
        if !unknown.is_empty() {
            out.key("unknown").bytes(unknown);
        }
        Ok(unknown.len())
    }

    #[inline(always)]
    fn describe_header<V: Visitor>(&self, record_type: u32, out: &mut V) {
        let bits = self.header.misc;
        if !V::TERSE {
            match kind::name(record_type) {
                Some(name) => out.key("type").word(name),
                None => out.key("type").unsigned(record_type.into()),
            }
            if let Some(event) = self.event {
                out.key("event").name(&event.name);
            }
        }
        out.key("misc").hex(bits.into());
        // The common modes have their own arms, so that their names are copied as constants.
        match bits & misc::CPUMODE_MASK {
            misc::USER => out.key("cpumode").word(misc::cpumode(misc::USER)),
            misc::KERNEL => out.key("cpumode").word(misc::cpumode(misc::KERNEL)),
            _ => out.key("cpumode").word(misc::cpumode(bits)),
        }
        for &(name, bit) in misc::flags(record_type) {
            out.flag(name, bits & bit != 0);
        }
        for &(name, _) in misc::tool_flags(record_type).iter().filter(|&(_, bit)| bits & bit != 0) {
            out.flag(name, true);
        }
    }

    #[inline(never)]
    fn describe_sideband<V: Visitor>(&self, payload: &'a [u8], out: &mut V) -> Result<&'a [u8], Malformed> {
        self.describe_header(self.header.kind, out);
        if self.header.kind == kind::STAT && self.layout.is_foreign {
            return sideband::count(Cursor::new(payload, self.layout.endian), out);
        } else if self.header.kind >= kind::FIRST_OF_TOOLS {
            return Ok(payload);
        }
        if self.layout.ends_with_name(self.header.kind, self.bytes) {
            // Such a name may lack its padding too.
            let padded = [payload, &[0; 8]].concat();
            return sideband::describe(self, &mut Cursor::new(&padded, self.layout.endian), out).map(|()| &[][..]);
        }
        let Some(body_size) = payload.len().checked_sub(self.layout.trailer_size()) else {
            // A type of record that this release does not know may have no trailer.
            return kind::name(self.header.kind).map_or(Ok(payload), |_| Err(Malformed::Short("sample_id")));
        };
        let (body, trailer) = payload.split_at(body_size);
        let mut body = Cursor::new(body, self.layout.endian);
        sideband::describe(self, &mut body, out)?;
        if !trailer.is_empty() {
            let trailer = Cursor::new(trailer, self.layout.endian);
            if !V::TERSE {
                self.describe_trailer(trailer, sideband::own_trailer_fields(self.header.kind), out)?;
            }
            out.key("sample_id").open(Nest::Map);
            self.describe_trailer(trailer, if V::TERSE { field::TIME } else { 0 }, out)?;
            out.close(Nest::Map);
        }
        if self.source != Source::Tool {
            return Ok(body.rest());
        }
        out.flag("from_perf", true);
        // perf adds any amount of padding to the names in the records that it synthesizes.
        Ok(if sideband::ends_in_name(self.header.kind) { &[] } else { body.rest() })
    }

    fn describe_trailer(&self, mut trailer: Cursor, hidden: u64, out: &mut impl Visitor) -> Result<(), Malformed> {
        let trailer = &mut trailer;
        for bit in super::layout::TRAILER.into_iter().filter(|bit| self.layout.trailer_type & bit != 0) {
            match bit {
                _ if hidden & bit != 0 => drop(trailer.u64("sample_id")?),
                field::TID => task(trailer, out)?,
                field::TIME => unsigned("time", trailer, out)?,
                field::ID => unsigned("id", trailer, out)?,
                field::STREAM_ID => unsigned("stream_id", trailer, out)?,
                field::CPU => cpu(trailer, out)?,
                _ => unsigned("identifier", trailer, out)?,
            }
        }
        Ok(())
    }
}

// Each function below reads one field and passes it to the visitor under its name.

#[inline(always)]
pub fn unsigned(name: &'static str, from: &mut Cursor, out: &mut impl Visitor) -> Result<(), Malformed> {
    from.u64(name).map(|value| out.key(name).unsigned(value))
}

#[inline(always)]
pub fn hex(name: &'static str, from: &mut Cursor, out: &mut impl Visitor) -> Result<(), Malformed> {
    from.u64(name).map(|value| out.key(name).hex(value))
}

#[inline(always)]
pub fn unsigned32(name: &'static str, from: &mut Cursor, out: &mut impl Visitor) -> Result<(), Malformed> {
    from.u32(name).map(|value| out.key(name).unsigned(value.into()))
}

#[inline(always)]
pub fn pid(name: &'static str, from: &mut Cursor, out: &mut impl Visitor) -> Result<(), Malformed> {
    from.u32(name).map(|value| out.key(name).signed(value.cast_signed().into()))
}

#[inline(always)]
pub fn task(from: &mut Cursor, out: &mut impl Visitor) -> Result<(), Malformed> {
    pid("pid", from, out)?;
    pid("tid", from, out)
}

pub fn cpu(from: &mut Cursor, out: &mut impl Visitor) -> Result<(), Malformed> {
    unsigned32("cpu", from, out)?;
    let reserved = from.u32("cpu")?;
    if reserved != 0 {
        out.key("cpu_reserved").hex(reserved.into());
    }
    Ok(())
}

/// Reads a count, and then that many addresses. Returns the addresses.
#[inline(always)]
pub fn addresses<'a>(
    name: &'static str,
    from: &mut Cursor<'a>,
    out: &mut impl Visitor,
) -> Result<Cursor<'a>, Malformed> {
    let addresses = from.counted_words(name)?;
    if out.wants(name) {
        out.key(name).open(Nest::List);
        addresses.words().for_each(|address| out.hex(address));
        out.close(Nest::List);
    }
    Ok(addresses)
}
