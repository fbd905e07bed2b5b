//! The two ways to merge sorted runs: record by record, or in series for a sink that only counts.

use super::spill::Extent;
use super::{Block, OrderEntry};
use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A run is a sequence of sorted records. It has one block in memory and, if it was spilled, more on disk.
#[derive(Default)]
pub struct SortedRun {
    pub block: Block,
    /// The index of the next entry to deliver.
    pub next: usize,
    /// No record between `next` and this index is a fence.
    pub fence: Cell<usize>,
    pub on_disk: Option<Extent>,
}

impl SortedRun {
    fn rest(&self) -> &[OrderEntry] {
        &self.block.entries[self.next..]
    }

    /// Returns the key of the next fence. The block's last record counts as one, since more may follow it on disk.
    fn fence(&self) -> Option<u128> {
        let (entries, known) = (&self.block.entries, self.fence.get().max(self.next));
        let (_, ahead) = entries.get(known..)?.split_last()?;
        self.fence.set(known + ahead.iter().take_while(|entry| entry.is_inert).count());
        Some(entries[self.fence.get()].key())
    }
}

/// The key of a run's next record, and the run's slot. The key is reversed, so that the heap's top is the earliest.
pub type Head = (Reverse<u128>, usize);

/// The time of the last record that a merge delivered, and the slot of a run whose block it used up. That run is no
/// longer in the heap.
pub type Progress = (u64, Option<usize>);

/// Delivers records in order up to `last_key`, or until a run needs its next block.
pub fn until_a_block_ends<E>(
    runs: &mut [SortedRun],
    heads: &mut BinaryHeap<Head>,
    last_key: u128,
    deliver: &mut impl FnMut(&OrderEntry, &[u8]) -> Result<(), E>,
) -> Result<Progress, E> {
    let Some((_, mut slot)) = heads.pop() else { return Ok((0, None)) };
    let mut time = 0;
    loop {
        let (run, limit) = (&mut runs[slot], heads.peek().map_or(last_key, |&(Reverse(key), _)| key.min(last_key)));
        let key = loop {
            let Some(entry) = run.block.entries.get(run.next) else { return Ok((time, Some(slot))) };
            if entry.key() > limit {
                break entry.key();
            }
            deliver(entry, run.block.record(entry))?;
            (time, run.next) = (entry.time, run.next + 1);
        };
        if limit == last_key {
            heads.push((Reverse(key), slot));
            return Ok((time, None));
        }
        let mut next = heads.peek_mut().expect("the limit is another run's key");
        (_, slot) = std::mem::replace(&mut *next, (Reverse(key), slot));
    }
}

/// Delivers one series: the earliest record, and as much more of its run as passes neither a fence nor `last_key`.
pub fn one_series<E>(
    runs: &mut [SortedRun],
    heads: &mut BinaryHeap<Head>,
    last_key: u128,
    deliver: &mut impl FnMut(&[OrderEntry], &Block) -> Result<(), E>,
) -> Result<Progress, E> {
    /// With more runs than this, searching them all for a fence would cost more than a series saves.
    const MOST_RUNS: usize = 128;
    let Some(earliest @ (_, slot)) = heads.pop() else { return Ok((0, None)) };
    let rest = runs[slot].rest();
    let Some(first) = rest.first() else { return Ok((0, Some(slot))) };
    let mut count = 1;
    if first.is_inert && heads.len() < MOST_RUNS {
        let fences = heads.iter().chain([&earliest]).map(|&(Reverse(key), slot)| runs[slot].fence().unwrap_or(key));
        let limit = fences.fold(last_key, u128::min);
        count = rest.partition_point(|entry| entry.key() < limit).max(1);
    }
    deliver(&rest[..count], &runs[slot].block)?;
    let time = rest[count - 1].time;
    let Some(next) = rest.get(count) else { return Ok((time, Some(slot))) };
    heads.push((Reverse(next.key()), slot));
    runs[slot].next += count;
    Ok((time, None))
}
