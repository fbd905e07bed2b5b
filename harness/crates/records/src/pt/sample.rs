//! A PEBS record is rebuilt as the SAMPLE that the kernel would have written, so that it is decoded like any other.

use super::memory_source::{self, Core};
use super::{Items, slot};
use crate::abi::bits::sample::*;
use crate::abi::{misc, record_type};
use crate::capture::TimeConversion;
use crate::decode::{Described, Endian, Header, Layout};
use perf_event_open_sys::bindings::{PERF_SAMPLE_REGS_ABI_32, PERF_SAMPLE_REGS_ABI_64, PERF_TXN_TRANSACTION};

/// The event, the task and the CPU of a PEBS record, which the record itself does not give.
pub struct Owner<'a> {
    pub event: &'a Described,
    pub id: Option<u64>,
    pub task: Option<(u32, u32)>,
    pub cpu: Option<u32>,
}

pub struct Synthesizer {
    conversion: Option<TimeConversion>,
    core: Option<Core>,
    /// The header and `len` words. A sample with every field has fewer than 180 words.
    words: [[u8; 8]; 256],
    len: u8,
    /// The `sample_type` bits of the fields written so far.
    fields: u64,
}

impl Synthesizer {
    pub fn new(conversion: Option<TimeConversion>, cpuid: &str) -> Synthesizer {
        Synthesizer { conversion, core: Core::of(cpuid), words: [[0; 8]; _], len: 0, fields: 0 }
    }

    /// Builds a sample with the fields that its event asks for and the record can supply. The IP, the task, the id and
    /// the CPU are included whenever they are known.
    pub fn sample(&mut self, items: &Items, owner: &Owner) -> (&[u8], Layout) {
        let recorded = &owner.event.layout;
        let asked = |field, value: Option<u64>| value.filter(|_| recorded.samples(field));
        (self.len, self.fields) = (0, 0);

        self.put(IDENTIFIER, asked(IDENTIFIER, owner.id));
        self.put(IP, items.ip());
        self.put(TID, owner.task.map(|(pid, tid)| u64::from(pid) | u64::from(tid) << 32));
        self.put(TIME, asked(TIME, self.conversion.zip(items.tsc()).map(|(clock, tsc)| clock.perf_time(tsc))));
        self.put(ADDR, asked(ADDR, items.get(slot::ADDRESS)));
        self.put(ID, owner.id);
        self.put(STREAM_ID, owner.id);
        self.put(CPU, owner.cpu.map(u64::from));
        if recorded.samples(BRANCH_STACK) {
            self.put_branches(items);
        }
        if recorded.samples(WEIGHT | WEIGHT_STRUCT) {
            self.put(recorded.sample_type & (WEIGHT | WEIGHT_STRUCT), weight(items, recorded.samples(WEIGHT_STRUCT)));
        }
        if let Some(word) = asked(DATA_SRC, items.get(slot::MEMORY_SOURCE)) {
            let core = self.core.filter(|_| memory_source::is_reported_by(&owner.event.event.attr));
            self.put(DATA_SRC, Some(memory_source::data_src(core, word)));
        }
        self.put(TRANSACTION, asked(TRANSACTION, transaction(items)));
        let registers = if recorded.samples(REGS_INTR) { self.put_registers(items, recorded.regs_intr) } else { 0 };

        let in_kernel = items.ip().is_some_and(|ip| ip >> 63 == 1);
        let misc = misc::EXACT_IP | if in_kernel { misc::KERNEL } else { misc::USER };
        let header = Header { kind: record_type::SAMPLE, misc, size: 8 * (1 + u16::from(self.len)) };
        self.words[0] = header.to_le_bytes();

        let mut layout = recorded.with_sample_type(self.fields);
        (layout.endian, layout.branch_sample_type, layout.regs_intr) = (Endian::Little, 0, registers);
        (self.words[..=self.len.into()].as_flattened(), layout)
    }

    fn put(&mut self, field: u64, value: Option<u64>) {
        if let Some(value) = value {
            self.fields |= field;
            self.len += 1;
            self.words[usize::from(self.len)] = value.to_le_bytes();
        }
    }

    fn put_branches(&mut self, items: &Items) {
        let starts = slot::BRANCHES.into_iter().flat_map(|block| (block..block + 30).step_by(3));
        let branches =
            starts.filter_map(|at| Some([items.get(at)?, items.get(at + 1)?, branch_flags(items.get(at + 2)?)]));
        self.put(BRANCH_STACK, Some(branches.clone().count() as u64));
        branches.flatten().for_each(|word| self.put(BRANCH_STACK, Some(word)));
    }

    /// Appends the requested registers, and returns the mask of those that the record has.
    fn put_registers(&mut self, items: &Items, requested: u64) -> u64 {
        let bits = (0..64).filter(|bit| requested >> bit & 1 == 1);
        let mut mask = 0;
        for (bit, value) in bits.filter_map(|bit| Some((bit, items.get(register_slot(bit)?)?))) {
            if mask == 0 {
                let narrow = items.get(slot::NARROW_REGISTERS).is_some();
                self.put(
                    REGS_INTR,
                    Some(if narrow { PERF_SAMPLE_REGS_ABI_32 } else { PERF_SAMPLE_REGS_ABI_64 }.into()),
                );
            }
            mask |= 1 << bit;
            self.put(REGS_INTR, Some(value));
        }
        mask
    }
}

/// Returns the slot for a bit of `sample_regs_intr`. PEBS has no segment registers.
fn register_slot(bit: u8) -> Option<u8> {
    const AX_TO_FLAGS: [u8; 10] = [2, 5, 3, 4, 8, 9, 7, 6, 1, 0];
    match bit {
        0..10 => Some(slot::REGISTERS + AX_TO_FLAGS[usize::from(bit)]),
        16..24 => Some(slot::REGISTERS + 10 + (bit - 16)),
        32.. => Some(slot::XMM + (bit - 32)),
        _ => None,
    }
}

fn weight(items: &Items, as_struct: bool) -> Option<u64> {
    let latency = items.get(slot::LATENCY).map(|word| match word >> 32 {
        0 => word,
        // Newer cores have the cache latency in the upper half, and the instruction latency in the lower half.
        cache => cache & 0xffff | if as_struct { (word & 0xffff) << 32 } else { 0 },
    });
    let transaction_cycles = items.get(slot::TSX).map(|word| word & 0xffff_ffff);
    latency.filter(|&latency| latency != 0).or(transaction_cycles).or(latency)
}

fn transaction(items: &Items) -> Option<u64> {
    let flags = items.get(slot::TSX)? >> 32 & 0xff;
    // After XABORT, bit 0 of AX is set and its top byte is the abort code.
    let aborted = items.get(slot::RAX).filter(|ax| flags & PERF_TXN_TRANSACTION != 0 && ax & 1 == 1);
    Some(flags | aborted.map_or(0, |ax| (ax >> 24 & 0xff) << 32))
}

/// Converts `LBR_INFO` to the flags of `struct perf_branch_entry`.
fn branch_flags(info: u64) -> u64 {
    let (mispredicted, in_transaction, abort) = (info >> 63, info >> 62 & 1, info >> 61 & 1);
    mispredicted | (1 - mispredicted) << 1 | in_transaction << 2 | abort << 3 | (info & 0xffff) << 4
}
