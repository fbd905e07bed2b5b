//! The names for the parts of `union perf_mem_data_src`.

use perf_event_open_sys::bindings as sys;

/// One aspect of a memory access, such as where it hit.
pub struct Aspect {
    pub name: &'static str,
    words: &'static [Word],
    /// The words to use when none of `words` applies.
    older_words: &'static [Word],
}

/// A word applies when `data_src & mask == value`.
struct Word {
    text: &'static str,
    mask: u64,
    value: u64,
}

const fn bit(text: &'static str, shift: u32, flag: u32) -> Word {
    Word { text, mask: (flag as u64) << shift, value: (flag as u64) << shift }
}

const fn number(text: &'static str, shift: u32, width: u32, number: u32) -> Word {
    Word { text, mask: ((1 << width) - 1) << shift, value: (number as u64) << shift }
}

macro_rules! bits {
    ($($shift:ident: $($text:literal $flag:ident),*;)*) => { &[$($(bit($text, sys::$shift, sys::$flag)),*),*] };
}

macro_rules! numbers {
    ($shift:ident, $width:literal: $($text:literal $number:ident),*) => {
        &[$(number($text, sys::$shift, $width, sys::$number)),*]
    };
}

const fn aspect(name: &'static str, words: &'static [Word]) -> Aspect {
    Aspect { name, words, older_words: &[] }
}

#[rustfmt::skip]
pub const ASPECTS: &[Aspect] = &[
    aspect("op", bits!(PERF_MEM_OP_SHIFT:
        "load" PERF_MEM_OP_LOAD, "store" PERF_MEM_OP_STORE, "prefetch" PERF_MEM_OP_PFETCH, "exec" PERF_MEM_OP_EXEC;)),
    Aspect {
        name: "level",
        words: numbers!(PERF_MEM_LVLNUM_SHIFT, 4:
            "l0" PERF_MEM_LVLNUM_L0, "l1" PERF_MEM_LVLNUM_L1, "l2" PERF_MEM_LVLNUM_L2, "l3" PERF_MEM_LVLNUM_L3,
            "l4" PERF_MEM_LVLNUM_L4, "l2_mhb" PERF_MEM_LVLNUM_L2_MHB, "msc" PERF_MEM_LVLNUM_MSC,
            "uncached" PERF_MEM_LVLNUM_UNC, "cxl" PERF_MEM_LVLNUM_CXL, "io" PERF_MEM_LVLNUM_IO,
            "any_cache" PERF_MEM_LVLNUM_ANY_CACHE, "lfb" PERF_MEM_LVLNUM_LFB, "ram" PERF_MEM_LVLNUM_RAM,
            "pmem" PERF_MEM_LVLNUM_PMEM),
        older_words: bits!(PERF_MEM_LVL_SHIFT:
            "l1" PERF_MEM_LVL_L1, "lfb" PERF_MEM_LVL_LFB, "l2" PERF_MEM_LVL_L2, "l3" PERF_MEM_LVL_L3,
            "ram" PERF_MEM_LVL_LOC_RAM, "remote_ram1" PERF_MEM_LVL_REM_RAM1, "remote_ram2" PERF_MEM_LVL_REM_RAM2,
            "remote_cache1" PERF_MEM_LVL_REM_CCE1, "remote_cache2" PERF_MEM_LVL_REM_CCE2, "io" PERF_MEM_LVL_IO,
            "uncached" PERF_MEM_LVL_UNC;),
    },
    aspect("result", bits!(PERF_MEM_LVL_SHIFT: "hit" PERF_MEM_LVL_HIT, "miss" PERF_MEM_LVL_MISS;)),
    aspect("snoop", bits!(
        PERF_MEM_SNOOP_SHIFT:
            "none" PERF_MEM_SNOOP_NONE, "hit" PERF_MEM_SNOOP_HIT, "miss" PERF_MEM_SNOOP_MISS, "hitm" PERF_MEM_SNOOP_HITM;
        PERF_MEM_SNOOPX_SHIFT: "fwd" PERF_MEM_SNOOPX_FWD, "peer" PERF_MEM_SNOOPX_PEER;)),
    aspect("tlb", bits!(PERF_MEM_TLB_SHIFT:
        "l1" PERF_MEM_TLB_L1, "l2" PERF_MEM_TLB_L2, "walker" PERF_MEM_TLB_WK, "fault" PERF_MEM_TLB_OS,
        "hit" PERF_MEM_TLB_HIT, "miss" PERF_MEM_TLB_MISS;)),
    aspect("lock", bits!(PERF_MEM_LOCK_SHIFT: "locked" PERF_MEM_LOCK_LOCKED;)),
    aspect("blocked", bits!(PERF_MEM_BLK_SHIFT: "data" PERF_MEM_BLK_DATA, "addr" PERF_MEM_BLK_ADDR;)),
    aspect("remote", bits!(PERF_MEM_REMOTE_SHIFT: "remote" PERF_MEM_REMOTE_REMOTE;)),
    aspect("hops", numbers!(PERF_MEM_HOPS_SHIFT, 3:
        "core" PERF_MEM_HOPS_0, "node" PERF_MEM_HOPS_1, "socket" PERF_MEM_HOPS_2, "board" PERF_MEM_HOPS_3)),
    aspect("region", numbers!(PERF_MEM_REGION_SHIFT, 5:
        "reserved" PERF_MEM_REGION_RSVD, "local_shared" PERF_MEM_REGION_L_SHARE,
        "local_private" PERF_MEM_REGION_L_NON_SHARE, "other_io" PERF_MEM_REGION_O_IO,
        "other_shared" PERF_MEM_REGION_O_SHARE, "other_private" PERF_MEM_REGION_O_NON_SHARE,
        "mmio" PERF_MEM_REGION_MMIO, "mem0" PERF_MEM_REGION_MEM0, "mem1" PERF_MEM_REGION_MEM1,
        "mem2" PERF_MEM_REGION_MEM2, "mem3" PERF_MEM_REGION_MEM3, "mem4" PERF_MEM_REGION_MEM4,
        "mem5" PERF_MEM_REGION_MEM5, "mem6" PERF_MEM_REGION_MEM6, "mem7" PERF_MEM_REGION_MEM7)),
];

/// The kernel's `PERF_MEM_NA`, which an event reports if it knows nothing about the access.
pub const NOT_AVAILABLE: u64 = OLD_NOT_AVAILABLE | (sys::PERF_MEM_LVLNUM_NA as u64) << sys::PERF_MEM_LVLNUM_SHIFT;
const OLD_NOT_AVAILABLE: u64 = 1 << sys::PERF_MEM_OP_SHIFT
    | 1 << sys::PERF_MEM_LVL_SHIFT
    | 1 << sys::PERF_MEM_SNOOP_SHIFT
    | 1 << sys::PERF_MEM_LOCK_SHIFT
    | 1 << sys::PERF_MEM_TLB_SHIFT;

#[inline]
pub fn says_nothing(data_src: u64) -> bool {
    matches!(data_src, 0 | NOT_AVAILABLE | OLD_NOT_AVAILABLE)
}

impl Aspect {
    /// Lists every word that the aspect can have.
    pub fn vocabulary(&self) -> impl Iterator<Item = &'static str> {
        self.words.iter().chain(self.older_words).map(|word| word.text)
    }

    /// Returns the words that apply to `data_src`. There are none if the hardware did not report this aspect.
    pub fn words(&self, data_src: u64) -> impl Iterator<Item = &'static str> + Clone + use<> {
        let applies = move |word: &&Word| data_src & word.mask == word.value;
        let words = if self.words.iter().any(|word| applies(&word)) { self.words } else { self.older_words };
        words.iter().filter(applies).map(|word| word.text)
    }
}
