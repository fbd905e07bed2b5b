//! Turns the "auxiliary info" word of a PEBS memory block into a `data_src`.
//!
//! The word's meaning depends on the core. The results are those that the kernel reports for the same word in ordinary
//! PEBS.

use crate::abi::{Attr, attr, data_src};
use perf_event_open_sys::bindings::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Core {
    Gracemont,
    Crestmont,
}

impl Core {
    /// Recognises the cores that have both PEBS via PT and a data source. `cpuid` is like `GenuineIntel,6,190,0`.
    pub fn of(cpuid: &str) -> Option<Core> {
        match cpuid.strip_prefix("GenuineIntel,6,")?.split(',').next()? {
            "190" => Some(Core::Gracemont),
            "175" | "182" => Some(Core::Crestmont),
            _ => None,
        }
    }
}

/// Says whether an event fills the word in, which only `mem-loads` and `mem-stores` do.
pub fn is_reported_by(event: &Attr) -> bool {
    matches!(event.get(attr::CONFIG) & 0xffff, 0x5d0 | 0x6d0)
}

pub fn data_src(core: Option<Core>, word: u64) -> u64 {
    let Some(core) = core else { return data_src::NOT_AVAILABLE };
    let flags = word >> if core == Core::Gracemont { 4 } else { 5 };
    let (locked, tlb_missed, blocked) = (flags & 1 != 0, flags & 2 != 0, flags & 4 != 0);
    let tlb = if tlb_missed { PERF_MEM_TLB_MISS } else { PERF_MEM_TLB_HIT | PERF_MEM_TLB_L1 } | PERF_MEM_TLB_L2;
    origin(core, word as u8 & 15)
        | at(PERF_MEM_OP_SHIFT, PERF_MEM_OP_LOAD)
        | at(PERF_MEM_TLB_SHIFT, tlb)
        | at(PERF_MEM_LOCK_SHIFT, if locked { PERF_MEM_LOCK_LOCKED } else { 0 })
        | at(PERF_MEM_BLK_SHIFT, if blocked { PERF_MEM_BLK_DATA } else { PERF_MEM_BLK_NA })
}

fn at(shift: u32, value: u32) -> u64 {
    u64::from(value) << shift
}

/// Returns the level that served the access, and what snooping found.
fn origin(core: Core, code: u8) -> u64 {
    use Core::{Crestmont, Gracemont};
    let hit = |old, number| at(PERF_MEM_LVL_SHIFT, PERF_MEM_LVL_HIT | old) | at(PERF_MEM_LVLNUM_SHIFT, number);
    let remote = at(PERF_MEM_REMOTE_SHIFT, PERF_MEM_REMOTE_REMOTE);
    let level = match (code, core) {
        (0, _) => at(PERF_MEM_LVL_SHIFT, PERF_MEM_LVL_MISS) | at(PERF_MEM_LVLNUM_SHIFT, PERF_MEM_LVLNUM_L3),
        (1, _) => hit(PERF_MEM_LVL_L1, PERF_MEM_LVLNUM_L1),
        (2, _) => hit(PERF_MEM_LVL_LFB, PERF_MEM_LVLNUM_LFB),
        (3, _) => hit(PERF_MEM_LVL_L2, PERF_MEM_LVLNUM_L2),
        (4..=8, _) => hit(PERF_MEM_LVL_L3, PERF_MEM_LVLNUM_L3),
        (9, _) => hit(PERF_MEM_LVL_REM_CCE1, PERF_MEM_LVLNUM_L3) | remote,
        (10, _) | (12, Gracemont) => hit(PERF_MEM_LVL_LOC_RAM, PERF_MEM_LVLNUM_RAM),
        (11, Gracemont) => hit(PERF_MEM_LVL_REM_RAM1, PERF_MEM_LVLNUM_L3) | remote,
        (13, Gracemont) => hit(PERF_MEM_LVL_REM_RAM1, PERF_MEM_LVLNUM_RAM) | remote,
        (11..=13, Crestmont) => hit(0, PERF_MEM_LVLNUM_RAM) | remote,
        (14, _) => hit(PERF_MEM_LVL_IO, PERF_MEM_LVLNUM_NA),
        _ => hit(PERF_MEM_LVL_UNC, PERF_MEM_LVLNUM_NA),
    };
    let snoop = match (code, core) {
        (8, Gracemont) | (7 | 12, Crestmont) => return level | at(PERF_MEM_SNOOPX_SHIFT, PERF_MEM_SNOOPX_FWD),
        (0, _) => PERF_MEM_SNOOP_NA,
        (5 | 10 | 11, Gracemont) | (6, Crestmont) => PERF_MEM_SNOOP_HIT,
        (6 | 7 | 9, Gracemont) | (8 | 9 | 13, Crestmont) => PERF_MEM_SNOOP_HITM,
        (12 | 13, Gracemont) => PERF_MEM_SNOOP_NONE | PERF_MEM_SNOOP_MISS,
        (5, Crestmont) => PERF_MEM_SNOOP_MISS,
        _ => PERF_MEM_SNOOP_NONE,
    };
    level | at(PERF_MEM_SNOOP_SHIFT, snoop)
}
