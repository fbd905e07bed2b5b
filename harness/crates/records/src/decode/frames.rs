//! Framing splits the bytes of a ring into records.

use super::{Endian, Header};
use crate::abi::record_type::{self, HEADER_SIZE};
use crate::capture::SpooledBytes;
use std::io;

/// Yields each record with its header. A bad header is the last item.
pub fn frames(mut ring: &[u8]) -> impl Iterator<Item = Result<(Header, &[u8]), String>> {
    std::iter::from_fn(move || {
        let frame = (!ring.is_empty()).then(|| first_frame(ring))?;
        ring = frame.as_ref().map_or(&[], |(_, record)| &ring[record.len()..]);
        Some(frame)
    })
}

/// Passes each record of a ring to `take`. A bad header ends the ring, and then its offset and its problem are
/// returned.
pub fn each_frame<E: From<io::Error>>(
    ring: &SpooledBytes,
    mut take: impl FnMut(Header, &[u8]) -> Result<(), E>,
) -> Result<Option<(u64, String)>, E> {
    let (mut framer, mut scratch) = (Framer::new(ring), Vec::new());
    while !framer.is_done() {
        framer.step(&mut scratch, &mut take)?;
    }
    Ok(framer.damage)
}

/// A framer splits a ring into records, one chunk at a time.
pub struct Framer<'a> {
    ring: &'a SpooledBytes,
    offset: usize,
    /// The offset and the problem of a bad header.
    pub damage: Option<(u64, String)>,
}

impl<'a> Framer<'a> {
    pub fn new(ring: &'a SpooledBytes) -> Framer<'a> {
        Framer { ring, offset: 0, damage: None }
    }

    pub fn is_done(&self) -> bool {
        self.offset == self.ring.len() || self.damage.is_some()
    }

    pub fn step<E: From<io::Error>>(
        &mut self,
        scratch: &mut Vec<u8>,
        mut take: impl FnMut(Header, &[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        const STRETCH: usize = 256 << 10;
        let left = self.ring.len() - self.offset;
        let mut rest = self.ring.part(self.offset, left.min(STRETCH), scratch)?;
        // No record is longer than the margin, so one that starts before the margin lies wholly in this chunk.
        let margin = if left <= STRETCH { 0 } else { u16::MAX.into() };
        while rest.len() > margin && self.damage.is_none() {
            match first_frame(rest) {
                Ok((header, record)) => {
                    take(header, record)?;
                    (rest, self.offset) = (&rest[record.len()..], self.offset + record.len());
                }
                Err(problem) => self.damage = Some((self.offset as u64, problem)),
            }
        }
        Ok(())
    }
}

#[inline]
fn first_frame(bytes: &[u8]) -> Result<(Header, &[u8]), String> {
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
