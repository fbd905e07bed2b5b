//! Puts records in time order, in bounded memory.
//!
//! Records come in [`Block`]s and stay where they are: only their entries are sorted, and the blocks are then merged.
//! The caller says up to which time nothing more can arrive. When too much is waiting, as in a file without rounds,
//! it is merged into a temporary file, and that run takes part in later merges like any block.

mod block;
mod merge;
mod spill;
#[cfg(test)]
mod tests;

pub use block::{Block, Entry};

use crate::decode::Source;
use merge::{Head, SortedRun};
use spill::Spill;
use std::collections::BinaryHeap;
use std::io;

pub struct Sorter {
    /// Bytes of memory beyond which records go to a temporary file.
    budget: usize,
    heads: BinaryHeap<Head>,
    runs: Vec<SortedRun>,
    free_slots: Vec<usize>,
    spare: Vec<Block>,
    /// Memory held by the blocks that were pushed and are not used up.
    resident: usize,
    spill: Spill,
    /// The time of the last record that was released.
    released: u64,
    /// Records that were pushed after a later one had been released.
    pub misplaced: usize,
}

impl Sorter {
    pub fn new(budget: usize) -> Sorter {
        let (heads, runs, free_slots, spare, spill) = Default::default();
        Sorter { budget, heads, runs, free_slots, spare, resident: 0, spill, released: 0, misplaced: 0 }
    }

    /// A block with no entries, whose bytes may be left from an earlier use.
    pub fn spare_block(&mut self) -> Block {
        self.spare.pop().unwrap_or_default()
    }

    pub fn push(&mut self, mut block: Block) -> io::Result<()> {
        block.sort();
        let Some(first) = block.entries.first().map(Entry::key) else {
            return Ok(());
        };
        let too_late = block.entries.iter().take_while(|entry| entry.time < self.released);
        self.misplaced += too_late.filter(|entry| entry.source != Source::Tool).count();
        self.resident += block.memory();
        self.add(first, SortedRun { block, ..SortedRun::default() });
        if self.resident > self.budget { self.spill_resident() } else { Ok(()) }
    }

    /// Delivers records up to `time`, after which the caller expects no earlier one.
    /// `slack` bytes are held back all the same, for the sake of records that come later than expected.
    pub fn release<E: From<io::Error>>(
        &mut self,
        time: u64,
        slack: usize,
        mut deliver: impl FnMut(&Entry, &[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.merge(time, slack, |runs, heads, last_key| merge::until_a_block_ends(runs, heads, last_key, &mut deliver))
    }

    /// Like [`release`](Sorter::release), for a receiver to which the order of inert records among themselves means
    /// nothing. Each still comes after every earlier record that is not inert, and before every later one.
    pub fn release_loosely<E: From<io::Error>>(
        &mut self,
        time: u64,
        slack: usize,
        mut deliver: impl FnMut(&[Entry], &Block) -> Result<(), E>,
    ) -> Result<(), E> {
        self.merge(time, slack, |runs, heads, last_key| merge::one_series(runs, heads, last_key, &mut deliver))
    }

    /// Delivers everything.
    pub fn finish<E: From<io::Error>>(&mut self, deliver: impl FnMut(&Entry, &[u8]) -> Result<(), E>) -> Result<(), E> {
        self.release(u64::MAX, 0, deliver)
    }

    fn add(&mut self, first: u128, run: SortedRun) {
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.runs.push(SortedRun::default());
            self.runs.len() - 1
        });
        self.runs[slot] = run;
        self.heads.push(Head { key: first, slot });
    }

    #[inline(always)]
    fn merge<E: From<io::Error>>(
        &mut self,
        until: u64,
        slack: usize,
        mut step: impl FnMut(&[SortedRun], &mut BinaryHeap<Head>, u128) -> Result<(u64, Option<usize>), E>,
    ) -> Result<(), E> {
        let last_key = Entry { time: until, arrival: u64::MAX, ..Entry::default() }.key();
        while let Some(&Head { key, slot }) = self.heads.peek()
            && key <= last_key
            && (self.resident >= slack || self.runs[slot].on_disk.is_some())
        {
            let (time, used_up) = step(&self.runs, &mut self.heads, last_key)?;
            self.released = self.released.max(time);
            used_up.map_or(Ok(()), |slot| self.next_block(slot))?;
        }
        Ok(())
    }

    #[cold]
    fn next_block(&mut self, slot: usize) -> io::Result<()> {
        let run = &mut self.runs[slot];
        let Some(extent) = run.on_disk.as_mut().filter(|extent| !extent.is_empty()) else { return self.retire(slot) };
        self.spill.load(extent, &mut run.block)?;
        (run.next, run.fence) = Default::default();
        self.heads.push(Head { key: run.block.entries[0].key(), slot });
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
        let (on_disk, resident): (Vec<Head>, _) = heads.partition(|head| self.runs[head.slot].on_disk.is_some());
        self.heads = resident.into();
        let Some(&Head { key: first, .. }) = self.heads.peek() else { unreachable!("a block was just pushed") };
        let (mut spill, released) = (std::mem::take(&mut self.spill), self.released);
        let mut writer = spill.begin_run()?;
        self.finish(|entry, record| writer.write(entry, record))?;
        let extent = writer.finish()?;
        (self.spill, self.released) = (spill, released);
        self.heads = on_disk.into();
        // Its first block is read when its time comes.
        self.add(first, SortedRun { on_disk: Some(extent), ..SortedRun::default() });
        Ok(())
    }
}
