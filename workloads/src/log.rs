//! The workload's own account of what it did: the oracle that records are judged against.
#![allow(unsafe_code)]

use crate::area::Area;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// Step ids of what happens around the measured steps.
pub const WINDOW_START: u32 = u32::MAX - 1;
pub const WINDOW_END: u32 = u32::MAX - 2;
pub const USAGE: u32 = u32::MAX - 3;
pub const NO_STEP: u32 = u32::MAX;

/// The clocks that a mark reads, in the order of its data.
pub const CLOCKS: [i32; 5] =
    [libc::CLOCK_REALTIME, libc::CLOCK_MONOTONIC, libc::CLOCK_MONOTONIC_RAW, libc::CLOCK_BOOTTIME, libc::CLOCK_TAI];

/// The namespaces that `unshare` looks up, in the order of its data and of a NAMESPACES record.
pub const NAMESPACES: [&str; 7] = ["net", "uts", "ipc", "pid", "user", "mnt", "cgroup"];

/// How much of a `siginfo_t` is kept.
pub const SIGINFO_BYTES: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Kind {
    /// An image of this executable has started; `result` is the address of its functions.
    Image = 1,
    /// `part` is the new task, `result` its tid, and `data` its pid.
    Spawned,
    /// A system call's result and the bytes it wrote.
    Called,
    /// A system call did not end as the step said. `part` is its number.
    Unexpected,
    /// `data` is the start of the `siginfo_t`.
    Signal,
    /// As `Signal`, for one that ends the workload.
    Crashed,
    /// `part` is a forked task, and `result` its wait status, which is not zero.
    ChildFailed,
}

const KINDS: [Kind; 7] =
    [Kind::Image, Kind::Spawned, Kind::Called, Kind::Unexpected, Kind::Signal, Kind::Crashed, Kind::ChildFailed];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LogEntry<Data = Vec<u8>> {
    pub kind: Kind,
    pub step: u32,
    pub task: usize,
    pub part: u32,
    /// A negated errno, if it failed.
    pub result: i64,
    pub data: Data,
}

const HEADER_SIZE: u64 = 24;

pub(crate) fn entry_size(data: usize) -> u64 {
    HEADER_SIZE + (data as u64).next_multiple_of(8)
}

/// Safe to call from any task and from a signal handler: it neither locks nor allocates.
pub(crate) fn append(area: &Area, entry: &LogEntry<&[u8]>) {
    let size = entry_size(entry.data.len());
    let at = area.layout().log + area.log_used().fetch_add(size, Relaxed);
    if at + size > area.layout().stacks {
        return;
    }
    area.word(at + 8).store(u64::from(entry.step) << 32 | u64::from(entry.part), Relaxed);
    area.word(at + 16).store(entry.result as u64, Relaxed);
    // SAFETY: the reservation above gave these bytes to this call alone.
    unsafe { area.pointer(at + HEADER_SIZE, entry.data.len()).copy_from(entry.data.as_ptr(), entry.data.len()) };
    // The first word comes last, so a reader never sees half an entry.
    area.word(at).store((entry.data.len() as u64) << 32 | (entry.task as u64) << 8 | entry.kind as u64, Release);
}

/// Every finished entry, or `None` if some did not fit.
pub(crate) fn read(area: &Area) -> Option<Vec<LogEntry>> {
    let end = area.layout().log.checked_add(area.log_used().load(Relaxed))?;
    if end > area.layout().stacks {
        return None;
    }
    let mut entries = Vec::new();
    let mut at = area.layout().log;
    while at + HEADER_SIZE <= end {
        let first = area.word(at).load(Acquire);
        let len = (first >> 32) as usize;
        let kind = KINDS.into_iter().find(|&kind| kind as u8 == first as u8);
        let Some(kind) = kind.filter(|_| at + entry_size(len) <= end) else { break };
        let second = area.word(at + 8).load(Relaxed);
        let words = (at + HEADER_SIZE..at + entry_size(len)).step_by(8).map(|offset| area.word(offset).load(Relaxed));
        entries.push(LogEntry {
            kind,
            step: (second >> 32) as u32,
            task: (first as u32 >> 8) as usize,
            part: second as u32,
            result: area.word(at + 16).load(Relaxed) as i64,
            data: words.flat_map(u64::to_ne_bytes).take(len).collect(),
        });
        at += entry_size(len);
    }
    Some(entries)
}
