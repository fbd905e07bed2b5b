//! A block holds records in a buffer, and an entry for each.

use crate::abi::record_type;
use crate::decode::Source;

/// An entry holds what is known of a record before it is decoded, which is enough to put it in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OrderEntry {
    /// A record without a time of its own takes the time of the record before it.
    pub time: u64,
    /// The arrival number breaks ties in time. No two entries have the same.
    pub arrival: u64,
    /// The record's offset in its ring or file.
    pub offset: u64,
    pub ring: u32,
    pub event: u32,
    /// The record's offset in the block.
    pub start: u32,
    pub len: u16,
    pub source: Source,
    /// Whether the record changes no task or mapping table. A [loose](super::Sorter::release_loosely) order may reorder
    /// such records among themselves.
    pub is_inert: bool,
}

impl OrderEntry {
    /// Starts the entry of a record of this type. Only samples are inert, since any other record may change how
    /// the samples after it are resolved.
    #[inline]
    pub fn for_type(kind: u32) -> OrderEntry {
        OrderEntry { is_inert: kind == record_type::SAMPLE, ..OrderEntry::default() }
    }

    #[inline]
    pub(super) fn key(&self) -> u128 {
        u128::from(self.time) << 64 | u128::from(self.arrival)
    }
}

#[derive(Default)]
pub struct Block {
    pub bytes: Vec<u8>,
    pub entries: Vec<OrderEntry>,
}

impl Block {
    /// The usual size of `bytes`. It is large enough to need few system calls, and small enough to stay in the CPU's
    /// cache.
    pub const SIZE: usize = 256 << 10;

    /// Copies a record into the block, and sets its entry's `start` and `len`.
    pub fn append(&mut self, entry: OrderEntry, record: &[u8]) {
        self.entries.push(OrderEntry { start: self.bytes.len() as u32, len: record.len() as u16, ..entry });
        self.bytes.extend_from_slice(record);
    }

    #[inline]
    pub fn record(&self, entry: &OrderEntry) -> &[u8] {
        &self.bytes[entry.start as usize..][..entry.len.into()]
    }

    pub(super) fn sort(&mut self) {
        // The stable sort is faster here, because it merges the sequences that are already in order.
        self.entries.sort_by_key(OrderEntry::key);
    }

    pub(super) fn memory(&self) -> usize {
        size_of::<Block>() + self.bytes.capacity() + self.entries.capacity() * size_of::<OrderEntry>()
    }
}
