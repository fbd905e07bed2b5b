//! The sorter puts records in time order, in bounded memory.
//!
//! Records arrive in [`Block`]s and are never moved. Only their entries are sorted, which makes each block a sorted
//! run, and the runs are then merged. When too many records are waiting, as in a file without rounds, they are merged
//! into one run in a temporary file. That run takes part in later merges like any block.
//!
//! # Rounds
//!
//! A round is one pass of `perf record` over all rings. A ring that is drained early in a round can get a record
//! that is older than what a later ring gives in the same round. That record arrives in the next round. So when a
//! round ends, every record up to the latest time of the round before has arrived. That time is called settled, and
//! the caller passes it to [`Sorter::release`]. The numbers here are times:
//!
//! ```text
//!               round 1     round 2     round 3
//! CPU 0         1 3         4 7         8 11
//! CPU 1         2 5         6 9         10 12
//! latest time   5           9           12
//! settled       nothing     5           9
//! released                  1 2 3 4 5   6 7 8 9
//! ```
//!
//! # Slack
//!
//! Some files break that rule. The sorter therefore stops releasing once less than `slack` bytes are in memory, even
//! if their records are settled. A late record still finds its place among those. One that is older than a record
//! already released comes out next, and is counted in [`Sorter::misplaced`].
//!
//! ```text
//!                              settled time
//!                                   v
//! ---- released ----|-- held back --|-- not settled --> time
//!                   |<---- about `slack` bytes ---->|
//! ```
//!
//! # Fences
//!
//! A sample is inert: it changes nothing about how other records are resolved. Every other record is a fence. A sink
//! that only counts does not care about the order of the samples between two fences. [`Sorter::release_loosely`] gives
//! it whole series from one run, which saves a comparison and a call for each sample. Nothing passes a fence.
//!
//! ```text
//! run A      s1    s3    s5          s8
//! run B         s2    s4    MMAP6 s7    s9
//! strictly   s1, s2, s3, s4, s5, MMAP6, s7, s8, s9
//! loosely    [s1 s3 s5], [s2 s4], [MMAP6], then s7 to s9 in series again
//! ```

mod block;
mod merge;
mod spill;
#[cfg(test)]
mod tests;

pub use block::{Block, OrderEntry};

use crate::decode::Source;
use merge::{Head, Progress, SortedRun};
use spill::Spill;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io;

pub struct Sorter {
    /// Beyond this many bytes of memory, records go to a temporary file.
    budget: usize,
    heads: BinaryHeap<Head>,
    runs: Vec<SortedRun>,
    free_slots: Vec<usize>,
    spare: Vec<Block>,
    /// The memory held by blocks that still have records to deliver.
    resident: usize,
    spill: Spill,
    /// The time of the last record that was released.
    released: u64,
    /// The number of records that were pushed after a later one had been released.
    pub misplaced: usize,
}

impl Sorter {
    pub fn new(budget: usize) -> Sorter {
        let (heads, runs, free_slots, spare, spill) = Default::default();
        Sorter { budget, heads, runs, free_slots, spare, resident: 0, spill, released: 0, misplaced: 0 }
    }

    /// Returns a block with no entries, whose bytes may be left from an earlier use.
    pub fn spare_block(&mut self) -> Block {
        self.spare.pop().unwrap_or_default()
    }

    pub fn push(&mut self, mut block: Block) -> io::Result<()> {
        block.sort();
        let Some(first) = block.entries.first().map(OrderEntry::key) else {
            return Ok(());
        };
        let too_late = block.entries.iter().take_while(|entry| entry.time < self.released);
        self.misplaced += too_late.filter(|entry| entry.source != Source::Tool).count();
        self.resident += block.memory();
        self.add(first, SortedRun { block, ..SortedRun::default() });
        if self.resident > self.budget { self.spill_resident() } else { Ok(()) }
    }

    /// Delivers records up to `time`, after which the caller expects no earlier record. About `slack` bytes are still
    /// held back, in case a record comes later than expected.
    pub fn release<E: From<io::Error>>(
        &mut self,
        time: u64,
        slack: usize,
        mut deliver: impl FnMut(&OrderEntry, &[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.merge(time, slack, |runs, heads, last_key| merge::until_a_block_ends(runs, heads, last_key, &mut deliver))
    }

    /// Works like [`release`](Sorter::release), for a receiver that does not care about the order of inert records
    /// among themselves. An inert record never passes one that is not inert.
    pub fn release_loosely<E: From<io::Error>>(
        &mut self,
        time: u64,
        slack: usize,
        mut deliver: impl FnMut(&[OrderEntry], &Block) -> Result<(), E>,
    ) -> Result<(), E> {
        self.merge(time, slack, |runs, heads, last_key| merge::one_series(runs, heads, last_key, &mut deliver))
    }

    /// Delivers everything.
    pub fn finish<E: From<io::Error>>(
        &mut self,
        deliver: impl FnMut(&OrderEntry, &[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.release(u64::MAX, 0, deliver)
    }

    fn add(&mut self, first: u128, run: SortedRun) {
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.runs.push(SortedRun::default());
            self.runs.len() - 1
        });
        self.runs[slot] = run;
        self.heads.push((Reverse(first), slot));
    }

    fn merge<E: From<io::Error>>(
        &mut self,
        until: u64,
        slack: usize,
        mut step: impl FnMut(&mut [SortedRun], &mut BinaryHeap<Head>, u128) -> Result<Progress, E>,
    ) -> Result<(), E> {
        let last_key = OrderEntry { time: until, arrival: u64::MAX, ..OrderEntry::default() }.key();
        while let Some(&(Reverse(key), slot)) = self.heads.peek()
            && key <= last_key
            && (self.resident >= slack || self.runs[slot].on_disk.is_some())
        {
            let (time, used_up) = step(&mut self.runs, &mut self.heads, last_key)?;
            self.released = self.released.max(time);
            if let Some(slot) = used_up {
                self.next_block(slot)?;
            }
        }
        Ok(())
    }

    #[cold]
    fn next_block(&mut self, slot: usize) -> io::Result<()> {
        let run = &mut self.runs[slot];
        let Some(extent) = run.on_disk.as_mut().filter(|extent| !extent.is_empty()) else { return self.retire(slot) };
        self.spill.load(extent, &mut run.block)?;
        (run.next, run.fence) = Default::default();
        self.heads.push((Reverse(run.block.entries[0].key()), slot));
        Ok(())
    }

    fn retire(&mut self, slot: usize) -> io::Result<()> {
        let SortedRun { mut block, on_disk, .. } = std::mem::take(&mut self.runs[slot]);
        self.free_slots.push(slot);
        if on_disk.is_some() {
            return self.spill.end_run();
        }
        self.resident -= block.memory();
        if self.spare.len() < 8 {
            block.entries.clear();
            self.spare.push(block);
        }
        Ok(())
    }

    #[cold]
    fn spill_resident(&mut self) -> io::Result<()> {
        let heads = std::mem::take(&mut self.heads).into_iter();
        let (on_disk, resident): (Vec<Head>, _) = heads.partition(|&(_, slot)| self.runs[slot].on_disk.is_some());
        self.heads = resident.into();
        let Some(&(Reverse(first), _)) = self.heads.peek() else { unreachable!("a block was just pushed") };
        let (mut spill, released) = (std::mem::take(&mut self.spill), self.released);
        let mut writer = spill.begin_run()?;
        self.finish(|entry, record| writer.write(entry, record))?;
        let extent = writer.finish()?;
        (self.spill, self.released) = (spill, released);
        self.heads = on_disk.into();
        // The run's first block is loaded when the merge reaches it.
        self.add(first, SortedRun { on_disk: Some(extent), ..SortedRun::default() });
        Ok(())
    }
}
