//! Puts records in time order, in bounded memory.
//!
//! Records come in [`Block`]s and stay where they are: only their entries are sorted, and the blocks are then merged.
//! The caller says up to which time nothing more can arrive. When too much is waiting, as in a file without rounds,
//! it is merged into a temporary file, and that run takes part in later merges like any block.

mod block;
mod spill;

pub use block::{Block, Entry};

use spill::{Extent, Spill};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::io;

/// In bytes of memory.
#[derive(Clone, Copy)]
pub struct Limits {
    /// This much is held back even when it is due, for the sake of records that break the caller's promise.
    pub slack: usize,
    /// More than this goes to a temporary file.
    pub most: usize,
}

impl Limits {
    pub const BOUNDED: Limits = Limits { slack: 8 << 20, most: 20 << 20 };
    /// For records that are in memory already.
    pub const UNBOUNDED: Limits = Limits { slack: 0, most: usize::MAX };
}

/// Sorted records: a block, and for a spilled run the blocks that follow it.
#[derive(Default)]
struct Run {
    block: Block,
    next: usize,
    on_disk: Option<Extent>,
}

/// A run's next key and its slot.
type Head = Reverse<(u128, usize)>;

pub struct Sorter {
    limits: Limits,
    heads: BinaryHeap<Head>,
    runs: Vec<Run>,
    free_slots: Vec<usize>,
    spare: Vec<Block>,
    /// Memory held by the blocks that were pushed and are not used up.
    resident: usize,
    spill: Spill,
}

impl Sorter {
    pub fn new(limits: Limits) -> Sorter {
        let (heads, runs, free_slots, spare, spill) = Default::default();
        Sorter { limits, heads, runs, free_slots, spare, resident: 0, spill }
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
        if self.resident > self.limits.most { self.spill_resident() } else { Ok(()) }
    }

    /// Delivers records up to `time`, apart from the slack. The caller promises that no earlier one will come.
    pub fn release<E: From<io::Error>>(
        &mut self,
        time: u64,
        deliver: impl FnMut(&Entry, &[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.merge(time, self.limits.slack, deliver)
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
        self.heads.push(Reverse((first, slot)));
    }

    #[inline(always)]
    fn merge<E: From<io::Error>>(
        &mut self,
        until: u64,
        slack: usize,
        mut deliver: impl FnMut(&Entry, &[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        loop {
            let Some(mut head) = self.heads.peek_mut() else { break };
            let Reverse((key, slot)) = *head;
            let run = &mut self.runs[slot];
            if Entry::time_of(key) > until || (self.resident < slack && run.on_disk.is_none()) {
                break;
            }
            if let Some(entry) = run.block.entries.get(run.next) {
                run.next += 1;
                deliver(entry, run.block.record(entry))?;
            }
            if let Some(entry) = run.block.entries.get(run.next) {
                head.0.0 = entry.key();
            } else if let Some(extent) = run.on_disk.as_mut().filter(|extent| !extent.is_empty()) {
                self.spill.load(extent, &mut run.block)?;
                run.next = 0;
                head.0.0 = run.block.entries[0].key();
            } else {
                PeekMut::pop(head);
                self.retire(slot)?;
            }
        }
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
        let (on_disk, resident): (Vec<Head>, _) = heads.partition(|head| self.runs[head.0.1].on_disk.is_some());
        self.heads = resident.into();
        let Some(&Reverse((first, _))) = self.heads.peek() else { unreachable!("a block was just pushed") };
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
