//! The bytes of a ring or a trace. A small amount stays in memory, and a large amount goes to a file.

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::sync::Arc;

/// Bytes in a file are read this many at a time.
const CHUNK: usize = 256 << 10;

#[derive(Clone, Debug, Default)]
pub struct SpooledBytes {
    /// The first `stored` bytes are in this file, at the ranges in `extents`.
    file: Option<Arc<File>>,
    extents: Vec<Range<u64>>,
    stored: usize,
    /// The bytes that follow those in the file.
    pub held: Vec<u8>,
}

/// An unnamed temporary file, which is created at the first write.
#[derive(Default)]
pub struct Spool {
    file: Option<Arc<File>>,
    len: u64,
}

impl From<Vec<u8>> for SpooledBytes {
    fn from(held: Vec<u8>) -> SpooledBytes {
        SpooledBytes { held, ..SpooledBytes::default() }
    }
}

impl PartialEq for SpooledBytes {
    fn eq(&self, other: &SpooledBytes) -> bool {
        self.to_vec().ok().is_some_and(|own| Some(own) == other.to_vec().ok())
    }
}

impl SpooledBytes {
    pub fn in_file(file: Arc<File>, extent: Range<u64>) -> SpooledBytes {
        SpooledBytes {
            file: Some(file),
            stored: (extent.end - extent.start) as usize,
            extents: vec![extent],
            held: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.stored + self.held.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Moves the bytes that are in memory to the spool. Every call must pass the same spool.
    pub fn move_to(&mut self, spool: &mut Spool) -> io::Result<()> {
        if self.held.is_empty() {
            self.held = Vec::new();
            return Ok(());
        }
        let file = match &mut spool.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?.into()),
        };
        file.write_all_at(&self.held, spool.len)?;
        self.file = Some(file.clone());
        self.extents.push(spool.len..spool.len + self.held.len() as u64);
        (spool.len, self.stored) = (spool.len + self.held.len() as u64, self.len());
        // New memory costs page faults, so the buffer is kept unless it is much larger than the ring needs.
        let needed = self.held.len();
        self.held.clear();
        if self.held.capacity() > 4 * needed {
            self.held = Vec::new();
        }
        Ok(())
    }

    /// Returns `len` bytes from `offset` on, which must all exist. Bytes from the file are read into `scratch`.
    pub fn part<'a>(&'a self, offset: usize, len: usize, scratch: &'a mut Vec<u8>) -> io::Result<&'a [u8]> {
        let Some(file) = self.file.as_ref().filter(|_| offset < self.stored) else {
            return Ok(&self.held[offset - self.stored..][..len]);
        };
        scratch.resize(len, 0);
        let (mut skipped, mut space) = (offset as u64, &mut scratch[..]);
        for extent in &self.extents {
            let start = extent.end.min(extent.start + skipped);
            let (filled, rest) = space.split_at_mut(space.len().min((extent.end - start) as usize));
            file.read_exact_at(filled, start)?;
            (skipped, space) = (skipped - (start - extent.start), rest);
        }
        space.copy_from_slice(&self.held[..space.len()]);
        Ok(scratch)
    }

    /// Passes all the bytes to `take`, one chunk at a time.
    pub fn each_chunk(&self, mut take: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        let mut scratch = Vec::new();
        (0..self.len())
            .step_by(CHUNK)
            .try_for_each(|at| take(self.part(at, CHUNK.min(self.len() - at), &mut scratch)?))
    }

    pub fn to_vec(&self) -> io::Result<Cow<'_, [u8]>> {
        Ok(if self.stored == 0 {
            self.held[..].into()
        } else {
            self.part(0, self.len(), &mut Vec::new())?.to_vec().into()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_part_is_read_across_the_spool_and_memory() {
        let (mut spool, mut own, mut other) = (Spool::default(), SpooledBytes::default(), SpooledBytes::default());
        let all: Vec<u8> = (0..20).collect();
        for piece in all.chunks(6) {
            own.move_to(&mut spool).unwrap();
            other.held.push(99);
            other.move_to(&mut spool).unwrap();
            own.held.extend(piece);
        }
        for (offset, len) in (0..=20).flat_map(|offset| (0..=20 - offset).map(move |len| (offset, len))) {
            assert_eq!(own.part(offset, len, &mut Vec::new()).unwrap(), &all[offset..][..len]);
        }
    }
}
