//! An event's AUX area: the second buffer, which a trace goes to.

use super::drain::Memory;
use super::mapping::{AUX_HEAD, AUX_OFFSET, AUX_SIZE, AUX_TAIL, Mapping};
use crate::capture::AuxChunk;
use crate::spec::events::Aux;
use perfspec_workloads::script::BASE_PAGE;
use std::fs::File;
use std::io;

pub struct AuxArea {
    area: Mapping,
    snapshot: bool,
    /// The head at the last drain.
    tail: u64,
}

impl AuxArea {
    pub fn map(event: &File, ring: &Mapping, wanted: Aux) -> io::Result<AuxArea> {
        ring.store(AUX_OFFSET, ring.len());
        ring.store(AUX_SIZE, wanted.pages * BASE_PAGE);
        let area = Mapping::aux(event, ring.len(), wanted.pages, !wanted.snapshot)?;
        Ok(AuxArea { area, snapshot: wanted.snapshot, tail: 0 })
    }

    /// An overwritten area is still only while its event is stopped, so it is not read at wakeups.
    pub fn is_snapshot(&self) -> bool {
        self.snapshot
    }

    /// What is new since the last call.
    pub fn take(&mut self, ring: &Mapping) -> Result<Option<AuxChunk>, String> {
        let (head, size) = (ring.load(AUX_HEAD), self.area.size());
        let tail = std::mem::replace(&mut self.tail, head);
        if head == tail {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        if self.snapshot {
            // The head is an offset that wraps. What the trace never reached is still zero.
            self.area.append_wrapping(head, size, &mut bytes);
            let unreached = (size - head % size) as usize;
            if bytes[..unreached].iter().all(|&byte| byte == 0) {
                bytes.drain(..unreached);
            }
            return Ok(Some(AuxChunk { offset: head.saturating_sub(bytes.len() as u64), snapshot: true, bytes }));
        }
        // A full area has `head - tail == size`, so the difference comes before any masking.
        let pending = head.wrapping_sub(tail);
        if pending > size {
            return Err(format!("its AUX head is {pending} bytes past the tail, in an area of {size}"));
        }
        self.area.append_wrapping(tail, pending, &mut bytes);
        ring.store(AUX_TAIL, head);
        Ok(Some(AuxChunk { offset: tail, snapshot: false, bytes }))
    }
}
