//! The log is the workload's own account of what it did. Records are judged against it.

use crate::area::Area;
use std::sync::atomic::Ordering::{Acquire, Relaxed};

pub use crate::protocol::log::*;

pub type LogEntry<Data = Vec<u8>> = Entry<Data>;

/// The step ids of the readings that are taken around the measured steps.
pub const WINDOW_START: u32 = u32::MAX - 1;
pub const WINDOW_END: u32 = u32::MAX - 2;
pub const USAGE: u32 = u32::MAX - 3;
pub const NO_STEP: u32 = u32::MAX;

/// The clocks that a mark reads, in the order of its data.
pub const CLOCKS: [i32; 5] =
    [libc::CLOCK_REALTIME, libc::CLOCK_MONOTONIC, libc::CLOCK_MONOTONIC_RAW, libc::CLOCK_BOOTTIME, libc::CLOCK_TAI];

/// The namespaces that `unshare` looks up, in the order of its data and of a NAMESPACES record.
pub const NAMESPACES: [&str; 7] = ["net", "uts", "ipc", "pid", "user", "mnt", "cgroup"];

const KINDS: [Kind; 9] = [
    Kind::Image,
    Kind::Spawned,
    Kind::Called,
    Kind::Unexpected,
    Kind::Signal,
    Kind::Crashed,
    Kind::ChildFailed,
    Kind::Pending,
    Kind::Refused,
];

pub(crate) fn has_overflowed(area: &Area) -> bool {
    area.layout().log.saturating_add(area.log_used().load(Relaxed)) > area.layout().stacks
}

/// Returns every finished entry that there was room for.
pub(crate) fn read(area: &Area) -> Vec<LogEntry> {
    let end = area.layout().log.saturating_add(area.log_used().load(Relaxed)).min(area.layout().stacks);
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
    entries
}
