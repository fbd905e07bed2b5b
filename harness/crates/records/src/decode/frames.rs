//! Framing splits the bytes of a ring into records.

use super::{Endian, Header};
use crate::abi::record_type::{self, HEADER_SIZE};

/// Yields each record with its header. A bad header is the last item.
pub fn frames(mut ring: &[u8]) -> impl Iterator<Item = Result<(Header, &[u8]), String>> {
    std::iter::from_fn(move || {
        let frame = (!ring.is_empty()).then(|| first_frame(ring))?;
        ring = frame.as_ref().map_or(&[], |(_, record)| &ring[record.len()..]);
        Some(frame)
    })
}

#[inline(always)]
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
