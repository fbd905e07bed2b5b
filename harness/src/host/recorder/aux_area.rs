//! An event's AUX area: the second buffer, which a trace goes to.

use super::drain::Memory;
use super::mapping::{AUX_HEAD, AUX_OFFSET, AUX_SIZE, AUX_TAIL, SharedPages};
use perfspec_arch::Target;
use perfspec_core::spec::events::Aux;
use perfspec_records::capture::AuxChunk;
use std::fs::File;
use std::io;

pub struct AuxArea {
    area: SharedPages,
    reader: Reader,
}

/// Takes the new part of a trace, given only the area's memory and its head.
enum Reader {
    Stream {
        tail: u64,
    },
    /// The head is an offset that wraps, and can return to its last value. Only the bytes then show whether there is new trace.
    Snapshot {
        last: Vec<u8>,
    },
}

impl AuxArea {
    pub fn map(event: &File, ring: &SharedPages, wanted: Aux) -> io::Result<AuxArea> {
        ring.store(AUX_OFFSET, ring.len());
        ring.store(AUX_SIZE, wanted.pages * Target::native().page());
        let area = SharedPages::aux(event, ring.len(), wanted.pages, !wanted.snapshot)?;
        let reader = if wanted.snapshot { Reader::Snapshot { last: Vec::new() } } else { Reader::Stream { tail: 0 } };
        Ok(AuxArea { area, reader })
    }

    /// Whether the area is overwritten. Such an area is safe to read only while its event is stopped, so it is not read
    /// at wakeups.
    pub fn is_snapshot(&self) -> bool {
        matches!(self.reader, Reader::Snapshot { .. })
    }

    /// Returns what is new since the last call.
    pub fn take(&mut self, ring: &SharedPages) -> Result<Option<AuxChunk>, String> {
        let head = ring.load(AUX_HEAD);
        let chunk = self.reader.take(head, &self.area)?;
        if !self.is_snapshot() {
            ring.store(AUX_TAIL, head);
        }
        Ok(Some(chunk).filter(|chunk| !chunk.bytes.is_empty()))
    }
}

impl Reader {
    fn take(&mut self, head: u64, area: &impl Memory) -> Result<AuxChunk, String> {
        let (size, mut bytes) = (area.size(), Vec::new());
        match self {
            Reader::Stream { tail } => {
                // A full area has `head - tail == size`, so the difference comes before any masking.
                let pending = head.wrapping_sub(*tail);
                if pending > size {
                    return Err(format!("its AUX head is {pending} bytes past the tail, in an area of {size}"));
                }
                area.append_wrapping(*tail, pending, &mut bytes);
                Ok(AuxChunk { offset: std::mem::replace(tail, head), snapshot: false, bytes: bytes.into() })
            }
            Reader::Snapshot { last } => {
                area.append_wrapping(head, size, &mut bytes);
                // The part of the area that the trace never reached is still zero.
                let unreached = (size - head % size) as usize;
                if bytes[..unreached].iter().all(|&byte| byte == 0) {
                    bytes.drain(..unreached);
                }
                if std::mem::replace(last, bytes.clone()) == bytes {
                    bytes.clear();
                }
                Ok(AuxChunk { offset: head.saturating_sub(bytes.len() as u64), snapshot: true, bytes: bytes.into() })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn take(reader: &mut Reader, head: u64, area: &[u8; 8]) -> Result<(u64, Vec<u8>), String> {
        reader.take(head, &area.to_vec()).map(|chunk| (chunk.offset, chunk.bytes.held))
    }

    #[test]
    fn a_stream_goes_on_across_the_end_and_can_fill_the_area() {
        let mut reader = Reader::Stream { tail: 0 };
        assert_eq!(take(&mut reader, 6, b"abcdef.."), Ok((0, b"abcdef".to_vec())));
        assert_eq!(take(&mut reader, 14, b"ijklmngh"), Ok((6, b"ghijklmn".to_vec())));
        assert_eq!(take(&mut reader, 14, b"ijklmngh"), Ok((14, Vec::new())));
        assert!(take(&mut reader, 23, b"ijklmngh").unwrap_err().contains("9 bytes past the tail"));
    }

    #[test]
    fn a_snapshot_is_taken_once_even_if_the_head_has_come_full_circle() {
        let mut reader = Reader::Snapshot { last: Vec::new() };
        let mut bytes = |head, area| take(&mut reader, head, area).unwrap().1;
        assert_eq!(bytes(0, &[0; 8]), b"");
        assert_eq!(bytes(3, b"abc\0\0\0\0\0"), b"abc");
        assert_eq!(bytes(3, b"ijkdefgh"), b"defghijk");
        assert_eq!(bytes(3, b"ijkdefgh"), b"");
    }
}
