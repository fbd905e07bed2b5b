//! Splits a trace into packets.

pub const PSB: [u8; 16] = [2, 0x82, 2, 0x82, 2, 0x82, 2, 0x82, 2, 0x82, 2, 0x82, 2, 0x82, 2, 0x82];
/// No packet is longer than this.
pub const LONGEST: usize = PSB.len();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packet {
    Pad,
    Psb,
    Overflow,
    Tip(&'static str, Ip),
    Fup(Ip),
    Tsc(u64),
    Tma {
        ctc: u16,
        fast_counter: u16,
    },
    Mtc(u8),
    Cyc(u64),
    Cbr(u8),
    BlockBegin {
        kind: u8,
        narrow: bool,
    },
    BlockItem {
        id: u8,
        value: u64,
    },
    BlockEnd {
        ip_follows: bool,
    },
    /// A packet that the decoder ignores, and that may come within a block.
    Aside(&'static str),
    /// A packet that the decoder ignores, and that cannot come within a block.
    Other(&'static str),
}

/// An address, compressed against the previous one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ip {
    form: u8,
    bits: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoPacket {
    Incomplete,
    Bad,
}

impl Ip {
    /// Returns the whole address, or `None` if the processor suppressed it.
    pub fn expand(self, last: u64) -> Option<u64> {
        let keep_above = |width: u32| last >> width << width | self.bits;
        match self.form {
            0 => None,
            1 => Some(keep_above(16)),
            2 => Some(keep_above(32)),
            3 => Some(((self.bits << 16).cast_signed() >> 16).cast_unsigned()),
            4 => Some(keep_above(48)),
            _ => Some(self.bits),
        }
    }
}

impl Packet {
    pub fn name(self) -> &'static str {
        match self {
            Packet::Pad => "PAD",
            Packet::Psb => "PSB",
            Packet::Overflow => "OVF",
            Packet::Fup(_) => "FUP",
            Packet::Tsc(_) => "TSC",
            Packet::Tma { .. } => "TMA",
            Packet::Mtc(_) => "MTC",
            Packet::Cyc(_) => "CYC",
            Packet::Cbr(_) => "CBR",
            Packet::BlockBegin { .. } => "BBP",
            Packet::BlockItem { .. } => "BIP",
            Packet::BlockEnd { .. } => "BEP",
            Packet::Tip(name, _) | Packet::Aside(name) | Packet::Other(name) => name,
        }
    }
}

/// The splitter remembers whether a block is open, since a BIP starts like a short TNT.
#[derive(Default)]
pub struct Splitter {
    /// The size of the items in the open block, if there is one.
    item_size: Option<usize>,
}

type Split = Result<(Packet, usize), NoPacket>;

impl Splitter {
    /// Returns the packet that `bytes` starts with, and its length.
    #[inline(always)]
    pub fn next(&mut self, bytes: &[u8]) -> Split {
        let first = byte(bytes, 0)?;
        if let Some(size) = self.item_size.filter(|_| first & 7 == 4) {
            return Ok((Packet::BlockItem { id: first >> 3, value: number(bytes, 1, size)? }, 1 + size));
        }
        let (packet, len) = match first {
            0x00 => (Packet::Pad, 1),
            0x02 => extended(bytes)?,
            0x19 => (Packet::Tsc(number(bytes, 1, 7)?), 8),
            0x59 => (Packet::Mtc(byte(bytes, 1)?), 2),
            0x99 => (mode(byte(bytes, 1)?)?, 2),
            _ if first & 1 == 0 => (Packet::Other("TNT"), 1),
            _ if first & 3 == 3 => cycles(bytes)?,
            _ => with_ip(first, bytes)?,
        };
        if len > bytes.len() {
            return Err(NoPacket::Incomplete);
        }
        self.follow(packet);
        Ok((packet, len))
    }

    fn follow(&mut self, packet: Packet) {
        match packet {
            Packet::BlockBegin { narrow, .. } => self.item_size = Some(if narrow { 4 } else { 8 }),
            Packet::BlockEnd { .. } | Packet::Psb | Packet::Overflow | Packet::Tip(..) | Packet::Other(_) => {
                self.item_size = None;
            }
            _ => {}
        }
    }
}

fn byte(bytes: &[u8], index: usize) -> Result<u8, NoPacket> {
    bytes.get(index).copied().ok_or(NoPacket::Incomplete)
}

/// Reads a little-endian number of up to 8 bytes.
fn number(bytes: &[u8], start: usize, len: usize) -> Result<u64, NoPacket> {
    let rest = bytes.get(start..).ok_or(NoPacket::Incomplete)?;
    match rest.first_chunk() {
        Some(&word) => Ok(u64::from_le_bytes(word) & u64::MAX.unbounded_shr(64 - 8 * len as u32)),
        None => Ok(rest.get(..len).ok_or(NoPacket::Incomplete)?.iter().rfold(0, |sum, &b| sum << 8 | u64::from(b))),
    }
}

fn extended(bytes: &[u8]) -> Split {
    use Packet::{Aside, Other};
    Ok(match byte(bytes, 1)? {
        0x63 => byte(bytes, 2).map(|byte| (Packet::BlockBegin { kind: byte & 0x1f, narrow: byte & 0x80 != 0 }, 3))?,
        0x33 => (Packet::BlockEnd { ip_follows: false }, 2),
        0xb3 => (Packet::BlockEnd { ip_follows: true }, 2),
        0x82 if PSB.starts_with(&bytes[..bytes.len().min(PSB.len())]) => (Packet::Psb, PSB.len()),
        0x23 => (Other("PSBEND"), 2),
        0xf3 => (Packet::Overflow, 2),
        0x73 => {
            (Packet::Tma { ctc: number(bytes, 2, 2)? as u16, fast_counter: number(bytes, 5, 2)? as u16 & 0x1ff }, 7)
        }
        0x03 => (Packet::Cbr(byte(bytes, 2)?), 4),
        0xa3 => (Other("TNT"), 8),
        0x43 => (Other("PIP"), 8),
        0x83 => (Other("TraceSTOP"), 2),
        0xc8 => (Other("VMCS"), 7),
        0x12 | 0x92 => (Other("PTWRITE"), 6),
        0x32 | 0xb2 => (Other("PTWRITE"), 10),
        0xc2 => (Other("MWAIT"), 10),
        0x13 => (Other("CFE"), 4),
        0x53 => (Other("EVD"), 11),
        0x62 | 0xe2 => (Aside("EXSTOP"), 2),
        0x22 => (Aside("PWRE"), 4),
        0xa2 => (Aside("PWRX"), 7),
        0xc3 if byte(bytes, 2)? == 0x88 => (Aside("MNT"), 11),
        _ => return Err(NoPacket::Bad),
    })
}

fn mode(byte: u8) -> Result<Packet, NoPacket> {
    match (byte >> 5, byte & 3) {
        (0, 0..3) => Ok(Packet::Other("MODE.Exec")),
        (1, 0..3) => Ok(Packet::Other("MODE.TSX")),
        _ => Err(NoPacket::Bad),
    }
}

/// Reads a CYC packet. The first byte has five bits of the count, and each further byte has seven. A flag in each byte
/// says whether another follows.
fn cycles(bytes: &[u8]) -> Split {
    let (mut count, mut more, mut len) = (u64::from(bytes[0] >> 3), bytes[0] & 4 != 0, 1);
    while more {
        let shift = 7 * len - 2;
        if shift >= 64 {
            return Err(NoPacket::Bad);
        }
        let next = byte(bytes, len)?;
        (count, more, len) = (count | u64::from(next >> 1) << shift, next & 1 != 0, len + 1);
    }
    Ok((Packet::Cyc(count), len))
}

fn with_ip(first: u8, bytes: &[u8]) -> Split {
    let form = first >> 5;
    let size = match form {
        0..=3 => 2 * usize::from(form),
        4 => 6,
        6 => 8,
        _ => return Err(NoPacket::Bad),
    };
    let ip = || number(bytes, 1, size).map(|bits| Ip { form, bits });
    let packet = match first & 0x1f {
        0x0d => Packet::Tip("TIP", ip()?),
        0x11 => Packet::Tip("TIP.PGE", ip()?),
        0x01 => Packet::Tip("TIP.PGD", ip()?),
        0x1d => Packet::Fup(ip()?),
        _ => return Err(NoPacket::Bad),
    };
    Ok((packet, 1 + size))
}
