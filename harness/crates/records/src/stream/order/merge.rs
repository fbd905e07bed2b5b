//! Every record passes through one of these two merges of sorted runs.

use super::spill::Extent;
use super::{Block, OrderEntry};
use std::cell::Cell;
use std::cmp::Ordering;
use std::collections::BinaryHeap;

/// A run is a sequence of sorted records. It has one block in memory and, if it was spilled, more on disk.
#[derive(Default)]
pub struct SortedRun {
    pub block: Block,
    pub next: Cell<usize>,
    /// No record between `next` and this index is a fence.
    pub fence: Cell<usize>,
    pub on_disk: Option<Extent>,
}

impl SortedRun {
    /// Returns the key of the next fence. The block's last record counts as one, since more may follow it on disk.
    fn fence(&self) -> Option<u128> {
        let (entries, known) = (&self.block.entries, self.fence.get().max(self.next.get()));
        let (_, ahead) = entries.get(known..)?.split_last()?;
        self.fence.set(known + ahead.iter().take_while(|entry| entry.is_inert).count());
        Some(entries[self.fence.get()].key())
    }
}

/// A head is the key of a run's next record, and the run's slot. The earliest is the greatest, as the heap wants it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Head {
    pub key: u128,
    pub slot: usize,
}

impl Ord for Head {
    #[inline]
    fn cmp(&self, other: &Head) -> Ordering {
        other.key.cmp(&self.key)
    }
}

impl PartialOrd for Head {
    #[inline]
    fn partial_cmp(&self, other: &Head) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// This is what is left of a run's block.
struct Rest<'a> {
    head: Head,
    entries: &'a [OrderEntry],
    block: &'a Block,
}

impl<'a> Rest<'a> {
    #[inline]
    fn of(head: Head, runs: &'a [SortedRun]) -> Rest<'a> {
        let SortedRun { block, next, .. } = &runs[head.slot];
        Rest { head, entries: &block.entries[next.get()..], block }
    }

    #[inline]
    fn put_back(&self, runs: &[SortedRun]) -> Head {
        runs[self.head.slot].next.set(self.block.entries.len() - self.entries.len());
        self.head
    }
}

/// Delivers records up to `last_key`, which the earliest must be within. Returns the last one's time, and the slot of
/// the run that stopped it by needing its next block. That run is no longer in `heads`.
///
/// The two earliest runs are kept out of the heap, so that they take turns at the cost of a comparison.
#[inline]
pub fn until_a_block_ends<E>(
    runs: &[SortedRun],
    heads: &mut BinaryHeap<Head>,
    last_key: u128,
    deliver: &mut impl FnMut(&OrderEntry, &[u8]) -> Result<(), E>,
) -> Result<(u64, Option<usize>), E> {
    let Some(mut earliest) = heads.pop().map(|head| Rest::of(head, runs)) else { return Ok((0, None)) };
    let alone = heads.is_empty();
    let mut rival = Rest::of(heads.pop().unwrap_or(Head { key: u128::MAX, ..earliest.head }), runs);
    let mut third = heads.peek().map_or(u128::MAX, |head| head.key);
    let mut time = 0;
    let used_up = loop {
        let [entry, rest @ ..] = earliest.entries else { break true };
        deliver(entry, earliest.block.record(entry))?;
        (time, earliest.entries) = (entry.time, rest);
        let [next, ..] = rest else { break true };
        earliest.head.key = next.key();
        if earliest.head.key > rival.head.key {
            std::mem::swap(&mut earliest, &mut rival);
            if rival.head.key > third
                && let Some(head) = heads.peek_mut().map(|mut top| std::mem::replace(&mut *top, rival.put_back(runs)))
            {
                rival = Rest::of(head, runs);
                third = heads.peek().map_or(u128::MAX, |head| head.key);
            }
        }
        if earliest.head.key > last_key {
            break false;
        }
    };
    if !alone {
        heads.push(rival.put_back(runs));
    }
    if !used_up {
        heads.push(earliest.put_back(runs));
    }
    Ok((time, used_up.then_some(earliest.head.slot)))
}

/// Works like [`until_a_block_ends`], but delivers one series: as much of the earliest run as passes no fence.
pub fn one_series<E>(
    runs: &[SortedRun],
    heads: &mut BinaryHeap<Head>,
    last_key: u128,
    deliver: &mut impl FnMut(&[OrderEntry], &Block) -> Result<(), E>,
) -> Result<(u64, Option<usize>), E> {
    /// Beyond this many runs, looking at them all would cost more than it saves.
    const FEW: usize = 128;
    let Some(mut earliest) = heads.pop().map(|head| Rest::of(head, runs)) else { return Ok((0, None)) };
    let Some(first) = earliest.entries.first() else { return Ok((0, Some(earliest.head.slot))) };
    let mut count = 1;
    if first.is_inert && heads.len() < FEW {
        let fences = heads.iter().chain([&earliest.head]).map(|head| runs[head.slot].fence().unwrap_or(head.key));
        let limit = fences.fold(last_key, u128::min);
        count = earliest.entries.partition_point(|entry| entry.key() < limit).max(1);
    }
    let series = earliest.entries.split_off(..count).unwrap_or_default();
    deliver(series, earliest.block)?;
    let time = series.last().map_or(0, |entry| entry.time);
    let Some(next) = earliest.entries.first() else { return Ok((time, Some(earliest.head.slot))) };
    earliest.head.key = next.key();
    heads.push(earliest.put_back(runs));
    Ok((time, None))
}
