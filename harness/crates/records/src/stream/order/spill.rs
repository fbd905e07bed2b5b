//! Sorted runs that do not fit in memory are spilled to an unnamed temporary file.
//!
//! A run is a series of frames. A frame has its length, and then each record preceded by its entry.

use super::{Block, OrderEntry};
use crate::decode::{Cursor, Endian, Malformed, Source};
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

/// A frame is small, because a merge holds one frame of every run.
const FRAME_SIZE: usize = 32 << 10;
const LENGTH_SIZE: usize = 4;
const SOURCES: [Source; 3] = [Source::Kernel, Source::Tool, Source::Trace];

/// An extent covers the frames of a run that are still to be read.
pub type Extent = std::ops::Range<u64>;

#[derive(Default)]
pub struct Spill {
    file: Option<File>,
    len: u64,
    runs: usize,
}

pub struct SpillWriter<'a> {
    file: &'a File,
    start: u64,
    end: &'a mut u64,
    frame: Vec<u8>,
}

impl Spill {
    pub fn begin_run(&mut self) -> io::Result<SpillWriter<'_>> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        };
        self.runs += 1;
        Ok(SpillWriter { file, start: self.len, end: &mut self.len, frame: vec![0; LENGTH_SIZE] })
    }

    /// Truncates the file once no run needs it.
    pub fn end_run(&mut self) -> io::Result<()> {
        self.runs -= 1;
        if let (0, Some(file)) = (self.runs, &self.file) {
            self.len = 0;
            file.set_len(0)?;
        }
        Ok(())
    }

    /// Replaces `block` with the next frame of a run.
    pub fn load(&self, extent: &mut Extent, block: &mut Block) -> io::Result<()> {
        let file = self.file.as_ref().expect("an extent comes from the file");
        let mut length = [0; LENGTH_SIZE];
        file.read_exact_at(&mut length, extent.start)?;
        block.bytes.resize(u32::from_le_bytes(length) as usize, 0);
        file.read_exact_at(&mut block.bytes, extent.start + LENGTH_SIZE as u64)?;
        extent.start += (LENGTH_SIZE + block.bytes.len()) as u64;

        block.entries.clear();
        let mut frame = Cursor::new(&block.bytes, Endian::Little);
        while !frame.rest().is_empty() {
            block.entries.push(read_entry(&mut frame, block.bytes.len()).map_err(io::Error::other)?);
        }
        Ok(())
    }
}

fn read_entry(frame: &mut Cursor, frame_size: usize) -> Result<OrderEntry, Malformed> {
    let mut entry = OrderEntry {
        time: frame.u64("time")?,
        arrival: frame.u64("arrival")?,
        offset: frame.u64("offset")?,
        ring: frame.u32("ring")?,
        event: frame.u32("event")?,
        len: frame.u16("len")?,
        ..OrderEntry::default()
    };
    let [source, is_inert] = frame.u16("flags")?.to_le_bytes();
    (entry.source, entry.is_inert) = (SOURCES[usize::from(source)], is_inert != 0);
    entry.start = (frame_size - frame.rest().len()) as u32;
    frame.take(entry.len.into(), "record")?;
    Ok(entry)
}

impl SpillWriter<'_> {
    pub fn write(&mut self, entry: &OrderEntry, record: &[u8]) -> io::Result<()> {
        if self.frame.len() >= FRAME_SIZE {
            self.flush()?;
        }
        for word in [entry.time, entry.arrival, entry.offset, u64::from(entry.ring) | u64::from(entry.event) << 32] {
            self.frame.extend_from_slice(&word.to_le_bytes());
        }
        let [low, high] = entry.len.to_le_bytes();
        self.frame.extend_from_slice(&[low, high, entry.source as u8, entry.is_inert.into()]);
        self.frame.extend_from_slice(record);
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<Extent> {
        self.flush()?;
        Ok(self.start..*self.end)
    }

    fn flush(&mut self) -> io::Result<()> {
        let length = (self.frame.len() - LENGTH_SIZE) as u32;
        self.frame[..LENGTH_SIZE].copy_from_slice(&length.to_le_bytes());
        self.file.write_all_at(&self.frame, *self.end)?;
        *self.end += self.frame.len() as u64;
        self.frame.truncate(LENGTH_SIZE);
        Ok(())
    }
}
