//! Notices when the kernel moves the workload's own pages. Compaction moves even locked pages, and a task that uses a page
//! while it moves takes a fault that no step asked for.

use crate::host::proc::{self, Pagemap};
use perfspec_records::capture::Mapping;

/// The counters in `/proc/vmstat`. A page is counted as isolated before it moves, and as migrated afterwards.
const COUNTERS: &[&str] = &["compact_isolated", "pgmigrate_success", "pgmigrate_fail"];

pub struct MigrationWatch {
    /// The pages, and their frames at the start. Only a privileged user can see frames.
    frames: Option<(Pagemap, Vec<u64>)>,
    /// The machine's count of migrations at the start. It is weaker evidence, for when the frames cannot be compared.
    count: Option<u64>,
}

impl MigrationWatch {
    /// Starts to watch these mappings. `may_end` says that the process may be gone by the end of the run.
    pub fn start<'a>(pid: u32, mappings: impl Iterator<Item = &'a Mapping>, may_end: bool) -> MigrationWatch {
        let frames = Pagemap::open(pid, mappings).and_then(|pages| pages.frames().map(|frames| (pages, frames)));
        MigrationWatch { count: (frames.is_none() || may_end).then(count).flatten(), frames }
    }

    /// Returns the evidence that pages have moved since the start, if there is any.
    pub fn evidence(&self) -> Option<&'static str> {
        if let Some((pages, before)) = &self.frames
            && let Some(now) = pages.frames()
        {
            let moved = now.iter().zip(before).any(|(now, before)| *before != 0 && now != before);
            return moved.then_some("pagemap shows that the kernel moved some of the workload's own pages");
        }
        (self.count.is_some() && count() != self.count).then_some("/proc/vmstat shows that the kernel was moving pages")
    }
}

/// Counts the migrations that may have hit the workload. NUMA balancing adds to the last two counters all the time, but
/// leaves the workload alone, because the workload has a memory policy.
fn count() -> Option<u64> {
    proc::memory_events(if proc::balances_numa() { &COUNTERS[..1] } else { COUNTERS })
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::hint::black_box;

    /// No machine has had this many migrations.
    const LONG_AGO: Option<u64> = Some(u64::MAX);

    /// The first store moves an anonymous page off the zero page, which looks like a migration in `pagemap`.
    #[test]
    fn a_moved_page_shows_in_pagemap_or_else_in_vmstat() {
        let mut memory = memmap2::MmapMut::map_anon(1).unwrap();
        black_box(*black_box(&memory[0]));
        let page = Mapping { start: memory.as_ptr() as u64, len: 4096, ..Mapping::default() };
        let watch =
            MigrationWatch { count: LONG_AGO, ..MigrationWatch::start(std::process::id(), [&page].into_iter(), false) };
        if watch.frames.is_none() {
            assert!(watch.evidence().unwrap().contains("vmstat"), "frames are hidden from this user");
            return;
        }
        assert_eq!(watch.evidence(), None);
        *black_box(&mut memory[0]) = 1;
        assert!(watch.evidence().unwrap().contains("pagemap"));
    }

    #[test]
    fn once_the_process_has_ended_only_vmstat_is_evidence() {
        let mut child = std::process::Command::new("sleep").arg("600").spawn().unwrap();
        let page = Mapping { start: 4096, len: 4096, ..Mapping::default() };
        let pages = Pagemap::open(child.id(), [&page].into_iter()).unwrap();
        child.kill().and_then(|()| child.wait()).unwrap();
        let watch = MigrationWatch { frames: Some((pages, vec![7])), count: None };
        assert_eq!(watch.evidence(), None);
        assert!(MigrationWatch { count: LONG_AGO, ..watch }.evidence().unwrap().contains("vmstat"));
    }
}
