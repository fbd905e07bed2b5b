//! Puts records in time order, in bounded memory.
//!
//! Records come in [`Block`]s and stay where they are: only their entries are sorted, and the blocks are then merged.
//! The caller says up to which time nothing more can arrive. When too much is waiting, as in a file without rounds,
//! it is merged into a temporary file, and that run takes part in later merges like any block.

mod block;
mod spill;
#[cfg(test)]
mod tests;

pub use block::{Block, Entry};

use spill::{Extent, Spill};
use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::io;

/// Sorted records: a block, and for a spilled run the blocks that follow it.
#[derive(Default)]
struct Run {
    block: Block,
    next: usize,
    on_disk: Option<Extent>,
}

/// The key of a run's next record, and the run's slot. The earliest is the greatest, as the heap wants it.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Head {
    key: u128,
    slot: usize,
}

impl Ord for Head {
    #[inline(always)]
    fn cmp(&self, other: &Head) -> Ordering {
        other.key.cmp(&self.key)
    }
}

impl PartialOrd for Head {
    #[inline(always)]
    fn partial_cmp(&self, other: &Head) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

pub struct Sorter {
    /// Bytes of memory beyond which records go to a temporary file.
    budget: usize,
    heads: BinaryHeap<Head>,
    runs: Vec<Run>,
    free_slots: Vec<usize>,
    spare: Vec<Block>,
    /// Memory held by the blocks that were pushed and are not used up.
    resident: usize,
    spill: Spill,
}

impl Sorter {
    pub fn new(budget: usize) -> Sorter {
        let (heads, runs, free_slots, spare, spill) = Default::default();
        Sorter { budget, heads, runs, free_slots, spare, resident: 0, spill }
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
        self.resident += block.memory();
        self.add(first, Run { block, next: 0, on_disk: None });
        if self.resident > self.budget { self.spill_resident() } else { Ok(()) }
    }

    /// Delivers records up to `time`, after which the caller expects no earlier one.
    /// `slack` bytes are held back all the same, for the sake of records that come later than expected.
    pub fn release<E: From<io::Error>>(
        &mut self,
        time: u64,
        slack: usize,
        deliver: impl FnMut(&Entry, &[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.merge(time, slack, deliver)
    }

    /// Delivers everything.
    pub fn finish<E: From<io::Error>>(&mut self, deliver: impl FnMut(&Entry, &[u8]) -> Result<(), E>) -> Result<(), E> {
        self.merge(u64::MAX, 0, deliver)
    }

    fn add(&mut self, first: u128, run: Run) {
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.runs.push(Run::default());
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
        mut deliver: impl FnMut(&Entry, &[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let last_key = Entry { time: until, arrival: u64::MAX, ..Entry::default() }.key();
        // The earliest run is kept out of the heap, so that its turn goes on at the cost of one comparison.
        let mut earliest = self.heads.pop();
        while let Some(Head { key, slot }) = earliest {
            let run = &mut self.runs[slot];
            if key > last_key || (self.resident < slack && run.on_disk.is_none()) {
                break;
            }
            let limit = self.heads.peek().map_or(u128::MAX, |rival| rival.key).min(last_key);
            for entry in run.block.entries[run.next..].iter().take_while(|entry| entry.key() <= limit) {
                deliver(entry, run.block.record(entry))?;
                run.next += 1;
            }
            earliest = match run.block.entries.get(run.next).map(|entry| Head { key: entry.key(), slot }) {
                Some(head) => match self.heads.peek_mut().filter(|rival| rival.key < head.key) {
                    Some(mut rival) => Some(std::mem::replace(&mut *rival, head)),
                    None => Some(head),
                },
                None => self.next_block(slot).map(|()| self.heads.pop())?,
            };
        }
        self.heads.extend(earliest);
        Ok(())
    }

    #[cold]
    fn next_block(&mut self, slot: usize) -> io::Result<()> {
        let run = &mut self.runs[slot];
        let Some(extent) = run.on_disk.as_mut().filter(|extent| !extent.is_empty()) else { return self.retire(slot) };
        self.spill.load(extent, &mut run.block)?;
        run.next = 0;
        self.heads.push(Head { key: run.block.entries[0].key(), slot });
        Ok(())
    }

    fn retire(&mut self, slot: usize) -> io::Result<()> {
        let Run { mut block, on_disk, .. } = std::mem::take(&mut self.runs[slot]);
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
        let mut spill = std::mem::take(&mut self.spill);
        let mut writer = spill.begin_run()?;
        self.finish(|entry, record| writer.write(entry, record))?;
        let extent = writer.finish()?;
        self.spill = spill;
        self.heads = on_disk.into();
        // Its first block is read when its time comes.
        self.add(first, Run { on_disk: Some(extent), ..Run::default() });
        Ok(())
    }
}
