//! The format of the log, in which the workload notes what it did.
#![allow(unsafe_code)]

use super::area::Area;
use core::sync::atomic::Ordering::{Relaxed, Release};

/// The log keeps this many words of a control page that a step reads.
pub const PAGE_WORDS: usize = 12;

/// The log keeps this much of a `siginfo_t`.
pub const SIGINFO_BYTES: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Kind {
    /// The interpreter has started, also after an exec. `result` is the address of its functions.
    Image = 1,
    /// A task has started: `part` is its index, `result` its tid, and `data` its pid.
    Spawned,
    /// A system call has returned, and `data` has the bytes that it wrote.
    Called,
    /// A system call did not end as the step said. `part` is its number.
    Unexpected,
    /// A signal has arrived, and `data` is the start of its `siginfo_t`.
    Signal,
    /// A signal has ended the workload. The entry is like that of `Signal`.
    Crashed,
    /// A forked task has failed: `part` is its index, and `result` its wait status.
    ChildFailed,
    /// A signal was still blocked when its task ended. The entry is like that of `Signal`.
    Pending,
    /// A system call that may fail has failed, and has no entry of its own.
    Refused,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry<Data> {
    pub kind: Kind,
    pub step: u32,
    pub task: usize,
    pub part: u32,
    /// The result of a failed call is a negated errno.
    pub result: i64,
    pub data: Data,
}

pub(crate) const HEADER_SIZE: u64 = 24;

pub(crate) fn entry_size(data: usize) -> u64 {
    HEADER_SIZE + (data as u64).next_multiple_of(8)
}

/// Appends an entry. It neither locks nor allocates, so any task or signal handler may call it.
#[allow(dead_code)] // The library compiles this file too, and only reads the log.
pub(crate) fn append(area: &Area, entry: &Entry<&[u8]>) {
    let size = entry_size(entry.data.len());
    let at = area.layout().log + area.log_used().fetch_add(size, Relaxed);
    if at + size > area.layout().stacks {
        return;
    }
    area.word(at + 8).store(u64::from(entry.step) << 32 | u64::from(entry.part), Relaxed);
    area.word(at + 16).store(entry.result as u64, Relaxed);
    // SAFETY: the reservation above gave these bytes to this call alone.
    unsafe {
        area.pointer(at + HEADER_SIZE, entry.data.len()).copy_from_nonoverlapping(entry.data.as_ptr(), entry.data.len())
    };
    // The first word comes last, so a reader never sees half an entry.
    area.word(at).store((entry.data.len() as u64) << 32 | (entry.task as u64) << 8 | entry.kind as u64, Release);
}
