//! The window is a buffer that slides over a stream of records. The sorter takes over a full buffer, so that the
//! records need not be copied.

use super::order::{Block, OrderEntry, Sorter};
use std::io;

pub struct Window {
    pub block: Block,
    /// `block.bytes[next..filled]` is read but not yet framed.
    pub next: usize,
    filled: usize,
    /// The offset of `block.bytes[0]` in the stream.
    base: u64,
}

impl Window {
    pub fn at(offset: u64) -> Window {
        Window { block: Block::default(), next: 0, filled: 0, base: offset }
    }

    /// Returns the offset in the stream of the first unread byte.
    #[inline]
    pub fn offset(&self) -> u64 {
        self.base + self.next as u64
    }

    #[inline]
    pub fn unread(&self) -> &[u8] {
        &self.block.bytes[self.next..self.filled]
    }

    /// Returns all the bytes that have been read, and the entries of the framed records.
    #[inline]
    pub fn parts(&mut self) -> (&[u8], &mut Vec<OrderEntry>) {
        (&self.block.bytes[..self.filled], &mut self.block.entries)
    }

    pub fn is_full(&self) -> bool {
        self.filled == self.block.bytes.len()
    }

    /// Lets `read` fill some of the free space, and returns how much it did.
    pub fn fill(&mut self, read: impl FnOnce(&mut [u8]) -> io::Result<usize>) -> io::Result<usize> {
        let count = read(&mut self.block.bytes[self.filled..])?;
        self.filled += count;
        Ok(count)
    }

    /// Gives the framed records to the sorter.
    pub fn hand_over(&mut self, sorter: &mut Sorter) -> io::Result<()> {
        if self.block.entries.is_empty() {
            return Ok(());
        }
        let mut records = Block::default();
        let used = |entries: &[OrderEntry]| entries.iter().map(|entry| usize::from(entry.len)).sum::<usize>();
        if self.block.entries.len() < 1024 && used(&self.block.entries) < Block::SIZE / 2 {
            // A few records among traces or compressed data are copied out, so that they do not hold on to the whole
            // buffer.
            self.block.entries.iter().for_each(|entry| records.append(*entry, self.block.record(entry)));
            self.block.entries.clear();
        } else {
            records = sorter.spare_block();
            records.bytes.resize(Block::SIZE, 0);
            let unread = self.unread();
            records.bytes[..unread.len()].copy_from_slice(unread);
            std::mem::swap(&mut records, &mut self.block);
            self.rebase();
        }
        sorter.push(records)
    }

    /// Makes space for reading, once the records are handed over.
    pub fn slide(&mut self) {
        self.block.bytes.resize(Block::SIZE, 0);
        self.block.bytes.copy_within(self.next..self.filled, 0);
        self.rebase();
    }

    fn rebase(&mut self) {
        (self.base, self.filled, self.next) = (self.offset(), self.filled - self.next, 0);
    }
}
