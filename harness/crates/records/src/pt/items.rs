//! A PEBS record consists of the items of its blocks, and what the trace adds to them.

/// A slot is where an item is kept. Each known type of block has 32 slots, indexed by item id.
pub mod slot {
    /// The registers are in the order flags, ip, ax, cx, dx, bx, sp, bp, si, di, r8 to r15.
    pub const REGISTERS: u8 = 0;
    pub const RIP: u8 = REGISTERS + 1;
    pub const RAX: u8 = REGISTERS + 2;

    pub const IP: u8 = 32;
    pub const COUNTERS: u8 = 33;
    pub const TIMESTAMP: u8 = 34;

    pub const ADDRESS: u8 = 64;
    pub const MEMORY_SOURCE: u8 = 65;
    pub const LATENCY: u8 = 66;
    pub const TSX: u8 = 67;

    /// The branches come in three blocks, each with triples of from, to and info.
    pub const BRANCHES: [u8; 3] = [96, 128, 160];
    pub const XMM: u8 = 192;

    // The slots from here on come from no block.
    pub const TRACE_IP: u8 = 224;
    pub const TRACE_TSC: u8 = 225;
    /// This slot is filled if the registers came in 4-byte items.
    pub const NARROW_REGISTERS: u8 = 226;
    /// This slot has the pid and the tid from the covering AUX record, with the tid in the upper half.
    pub const TASK: u8 = 227;

    /// Returns the first slot for a type of block.
    pub fn of_block(kind: u8) -> Option<u8> {
        match kind {
            1 => Some(REGISTERS),
            4 => Some(IP),
            5 => Some(ADDRESS),
            8..=10 => Some(BRANCHES[usize::from(kind - 8)]),
            16 => Some(XMM),
            _ => None,
        }
    }
}

pub struct Items {
    present: [u64; 4],
    values: [u64; 256],
}

impl Default for Items {
    fn default() -> Items {
        Items { present: [0; 4], values: [0; 256] }
    }
}

impl Items {
    pub fn clear(&mut self) {
        self.present = [0; 4];
    }

    pub fn set(&mut self, slot: u8, value: u64) {
        self.present[usize::from(slot / 64)] |= 1 << (slot % 64);
        self.values[usize::from(slot)] = value;
    }

    pub fn get(&self, slot: u8) -> Option<u64> {
        (self.present[usize::from(slot / 64)] >> (slot % 64) & 1 == 1).then(|| self.values[usize::from(slot)])
    }

    /// Returns the sampled IP. The basic block's IP is preferred, since RIP and the trace's IP are already past the
    /// instruction.
    pub fn ip(&self) -> Option<u64> {
        self.get(slot::IP).or(self.get(slot::RIP)).or(self.get(slot::TRACE_IP))
    }

    pub fn tsc(&self) -> Option<u64> {
        self.get(slot::TIMESTAMP).or(self.get(slot::TRACE_TSC)).filter(|&tsc| tsc != 0)
    }

    /// Appends the compact form that the sorter holds: a bitmap of the items that are present, and then their values.
    pub fn pack(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.present.map(u64::to_le_bytes).as_flattened());
        each_slot(self.present, |slot| out.extend_from_slice(&self.values[slot].to_le_bytes()));
    }

    pub fn unpack(&mut self, packed: &[u8]) {
        let Some((present, values)) = packed.as_chunks().0.split_first_chunk() else { return self.clear() };
        let mut values = values.iter();
        self.present = present.map(u64::from_le_bytes);
        each_slot(self.present, |slot| self.values[slot] = values.next().map_or(0, |&value| u64::from_le_bytes(value)));
    }
}

fn each_slot(present: [u64; 4], mut visit: impl FnMut(usize)) {
    for (word, mut left) in present.into_iter().enumerate() {
        while left != 0 {
            visit(64 * word + left.trailing_zeros() as usize);
            left &= left - 1;
        }
    }
}
